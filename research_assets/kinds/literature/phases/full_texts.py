"""full_texts.json: the listed papers' texts, from the user's own PDFs or from wherever they are open."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from research_assets.engine.sources import identified
from research_assets.engine.step import Step
from research_assets.errors import BadInputError
from research_assets.kinds.literature.models.evidence import Findings, FullText, FullTexts
from research_assets.kinds.literature.models.papers import Paper
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.judging import shareable
from research_assets.kinds.literature.providers import arxiv, europe_pmc
from research_assets.kinds.literature.reading.brief import dois_in
from research_assets.models.evidence import Entry
from research_assets.models.sources import Gap, Source
from research_assets.providers.access import concurrently
from research_assets.providers.pages import fetch_page
from research_assets.reading.chunks import chunks_of
from research_assets.reading.documents import ParsedDocument
from research_assets.reading.excerpts import Excerpt
from research_assets.reading.formats import PLAIN, read_document
from research_assets.reading.pdf import MAX_PAGES, read_pdf
from research_assets.store.evidence import Reply, Request
from research_assets.text.folding import letters_of
from research_assets.text.terms import terms_of
from research_assets.text_files import read_bytes

_HEADING, _HEADING_CHARS = "\n\n## ", 200
# A page about a paper has its abstract, menus and references, but little running text.
_MIN_PROSE_WORDS, _MIN_PARAGRAPH_WORDS = 800, 50
_MIN_TITLE_SHARE, _OPENING_BLOCKS = 0.6, 40
_OPENING_LETTERS = 1000
_MIN_TITLE_LETTERS = 20


def gather_full_texts(step: Step, task: ScanTask, papers: dict[str, Paper], findings: Findings) -> FullTexts:
    step.show_found([packet.title for packet in findings.packets])
    listed = [papers[packet.paper_id] for packet in findings.packets if packet.paper_id in papers]
    own = _own_pdfs(step, task.pdf_files, list(papers.values()))
    public = shareable(step, [paper for paper in listed if paper.id not in own])
    is_wanted = "europepmc" in step.providers.papers or step.access.settings.europepmc_url
    pmcids, failures = europe_pmc.open_copies(step.access, public if is_wanted else [])
    for entry in failures:
        step.note_failure("The search for full texts at Europe PMC", entry)

    def downloads(paper: Paper) -> Iterator[tuple[str, str, Entry]]:
        """The provider, address and reply of each open copy. The next is asked for only if it is needed."""
        if pmcid := pmcids.get(paper.id):
            yield "europepmc", f"https://europepmc.org/article/PMC/{pmcid}", europe_pmc.full_text(step.access, pmcid)
        if (number := arxiv.number_of(paper)) and "arxiv" in step.providers.papers:
            yield "arxiv", f"https://arxiv.org/pdf/{number}", arxiv.full_text(step.access, number)
        if (url := paper.open_access_url) and not url.startswith(("https://arxiv.org/", "https://europepmc.org/")):
            yield "web", url, fetch_page(step.access, url, files=True).entry

    def full_text(paper: Paper) -> FullText:
        if paper.id in own:
            return _of_own_pdf(step, paper, own[paper.id], task.pdf_files[own[paper.id]])
        if paper not in public:
            return FullText(paper_id=paper.id, reason="no service is told of a record that only you gave")
        reason = "Europe PMC could not be asked" if failures else "no open copy is known"
        for provider, url, entry in downloads(paper):
            if entry.retryable:
                step.note_failure("A full text", entry, url)
            text = _of_download(step, paper, entry) if entry.status == "ok" else entry
            if text.status == "ok":
                return FullText(paper_id=paper.id, source=_source(paper, provider, url, text))
            reason = f"its open copy was not read: {text.reason or 'it is not there'}"
        return FullText(paper_id=paper.id, reason=reason)

    texts = concurrently(full_text, listed, at_once=4)
    return FullTexts(mission_id=task.mission_id, papers=texts, **step.completeness())


def passages_in(text: str) -> list[Excerpt]:
    """Of a full text as it is stored, each under its section's name."""
    sections = (section.partition("\n\n") for section in text.split(_HEADING)[1:])
    return [Excerpt(words, heading) for heading, _, words in sections]


def _of_own_pdf(step: Step, paper: Paper, url: str, size: int) -> FullText:
    text = _extracted(step, paper, f"{url} {size}", lambda: _document_at(url))
    if text.status == "ok":
        return FullText(paper_id=paper.id, source=_source(paper, "import", url, text))
    step.note(Gap(what=f"Your PDF of “{paper.title[:80]}”", reason=text.reason))
    return FullText(paper_id=paper.id, reason=f"your PDF was not read: {text.reason}")


def _of_download(step: Step, paper: Paper, entry: Entry) -> Entry:
    def document() -> ParsedDocument:
        read = read_document(step.evidence.body(entry), entry.content_type)
        opening = " ".join([read.title, *(block.text for block in read.blocks[:_OPENING_BLOCKS])])
        title, lengths = set(terms_of(paper.title)), (len(block.text.split()) for block in read.blocks)
        if len(title.intersection(terms_of(opening))) < _MIN_TITLE_SHARE * len(title):
            raise BadInputError("it has another title")
        if sum(length for length in lengths if length >= _MIN_PARAGRAPH_WORDS) < _MIN_PROSE_WORDS:
            raise BadInputError("it holds little more than the abstract")
        return read

    return _extracted(step, paper, entry.sha256 or "", document).model_copy(update={"retrieved_at": entry.retrieved_at})


def _extracted(step: Step, paper: Paper, version: str, document: Callable[[], ParsedDocument]) -> Entry:
    """The document as plain text, under the names of its sections."""

    def reply() -> Reply:
        try:
            read = document()
        except BadInputError as error:
            return Reply("give_up", reason=str(error).removesuffix("."))
        text, heading = paper.title, None
        for chunk in chunks_of(read.blocks):
            names = [" ".join(name.split()) for name in chunk.headings if name != read.title[:_HEADING_CHARS]]
            above, heading = heading, " / ".join(dict.fromkeys([*names[:1], *names[-1:]])) or "Text"
            text += f"{_HEADING}{heading}" * (heading != above) + f"\n\n{chunk.text}"
        return Reply("ok", text.encode("utf-8", "replace"), PLAIN)

    return _read_once(step, Request("documents", "reader", paper.id, {"of": version}), reply)


def _source(paper: Paper, provider: str, url: str, text: Entry) -> Source:
    source = Source(id="", url=url, depth="page", title=paper.title, provider=provider, content_type=PLAIN)
    return identified(source.model_copy(update={"retrieved_at": text.retrieved_at, "evidence": text.sha256}))


def _own_pdfs(step: Step, sizes: Mapping[str, int], papers: Sequence[Paper]) -> dict[str, str]:
    """Each matched file's address by its paper's id. Of two, the larger is taken. A file without a paper is a gap."""
    matched, titles = {}, [(letters_of(paper.title), paper) for paper in papers] if sizes else []
    for url in sorted(sizes, key=sizes.__getitem__):
        request = Request("documents", "reader", url, {"size": sizes[url]})
        entry, what = _read_once(step, request, partial(_first_page, url)), f"Your file {_path_of(url).name}"
        if entry.failed:
            step.note_failure(what, entry, url)
        elif paper := _paper_of(titles, *json.loads(step.evidence.body(entry))):
            matched[paper.id] = url
        else:
            reason = "its first page has neither the title nor the DOI of a paper of this scan"
            remedy = "Add its reference with `research resume --set imports=FILE`."
            step.note(Gap(what=what, reason=reason, remedy=remedy, url=url))
    return matched


def _read_once(step: Step, request: Request, read: Callable[[], Reply]) -> Entry:
    """The recorded reading, even of an earlier round. So nothing is parsed twice, and a replay needs no file."""

    def reply() -> Reply:
        earlier = step.evidence.earlier(request)
        return Reply("ok", step.evidence.body(earlier), earlier.content_type) if earlier else read()

    return step.evidence.recorded(request, reply)


def _document_at(url: str, pages: int = MAX_PAGES) -> ParsedDocument:
    return read_pdf(read_bytes(_path_of(url)), pages)


def _path_of(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))


def _first_page(url: str) -> Reply:
    """Its opening letters and its DOIs."""
    try:
        page = _document_at(url, pages=1)
    except BadInputError as error:
        return Reply("give_up", reason=str(error).removesuffix("."))
    text = "\n".join([page.title, *(block.text for block in page.blocks)])
    return Reply("ok", json.dumps([letters_of(text)[:_OPENING_LETTERS], dois_in(text)]).encode(), "application/json")


def _paper_of(titles: Sequence[tuple[str, Paper]], opening: str, dois: list[str]) -> Paper | None:
    """A first page may cite other papers, but below its own title and after its own DOI."""
    named = [(title, paper) for title, paper in titles if len(title) >= _MIN_TITLE_LETTERS and title in opening]
    named.sort(key=lambda each: (opening.index(each[0]), -len(each[0]), each[1].doi not in dois))
    by_doi = (paper for _, paper in titles if dois and dois[0] in (paper.doi, *paper.also_known_as))
    return named[0][1] if named else next(by_doi, None)
