"""Matches the user's own PDFs to their records, by the title or the DOI on the first page."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from research_assets.engine.step import Step
from research_assets.errors import BadInputError
from research_assets.kinds.literature.models import Paper
from research_assets.kinds.literature.reading.brief import dois_in
from research_assets.models import Gap
from research_assets.models.evidence import Entry
from research_assets.reading.documents import ParsedDocument
from research_assets.reading.pdf import MAX_PAGES, read_pdf
from research_assets.store.evidence import Reply, Request
from research_assets.text.folding import letters_of
from research_assets.text_files import read_bytes

_OPENING_LETTERS = 1000
_MIN_TITLE_LETTERS = 20


def own_pdfs(step: Step, sizes: Mapping[str, int], papers: Sequence[Paper]) -> dict[str, str]:
    """Each matched file's address by its paper's id. Of two, the larger is taken. A file without a paper is a gap."""
    matched, titles = {}, [(letters_of(paper.title), paper) for paper in papers] if sizes else []
    for url in sorted(sizes, key=sizes.__getitem__):
        request = Request("documents", "reader", url, {"size": sizes[url]})
        entry, what = read_once(step, request, partial(_first_page, url)), f"Your file {_path_of(url).name}"
        if entry.failed:
            step.note_failure(what, entry, url)
        elif paper := _paper_of(titles, *json.loads(step.evidence.body(entry))):
            matched[paper.id] = url
        else:
            reason = "its first page has neither the title nor the DOI of a paper of this scan"
            remedy = "Add its reference with `research resume --set imports=FILE`."
            step.note(Gap(what=what, reason=reason, remedy=remedy, url=url))
    return matched


def read_once(step: Step, request: Request, read: Callable[[], Reply]) -> Entry:
    """The recorded reading, even of an earlier round. So nothing is parsed twice, and a replay needs no file."""

    def reply() -> Reply:
        earlier = step.evidence.earlier(request)
        return Reply("ok", step.evidence.body(earlier), earlier.content_type) if earlier else read()

    return step.evidence.recorded(request, reply)


def document_at(url: str, pages: int = MAX_PAGES) -> ParsedDocument:
    return read_pdf(read_bytes(_path_of(url)), pages)


def _path_of(url: str) -> Path:
    return Path(url2pathname(urlsplit(url).path))


def _first_page(url: str) -> Reply:
    """Its opening letters and its DOIs."""
    try:
        page = document_at(url, pages=1)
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
