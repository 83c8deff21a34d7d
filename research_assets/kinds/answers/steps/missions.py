"""Reads what an earlier mission knows: its documents, its pages and its findings."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from research_assets.engine.claims import claims_of
from research_assets.engine.kind import MissionResults
from research_assets.engine.results import MissingArtifactError
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import AskTask, Documents, Passages
from research_assets.kinds.answers.providers.cache import DocumentCache
from research_assets.kinds.answers.providers.folders import read_one_file, read_path
from research_assets.kinds.answers.references import MAX_NAME_CHARS
from research_assets.kinds.answers.sources import sort_of
from research_assets.kinds.answers.steps.corpora import opened
from research_assets.models.sources import Gap
from research_assets.reading.documents import Block, ParsedDocument
from research_assets.reading.formats import PLAIN, read_document
from research_assets.reading.index import ChunkedDocument, chunked
from research_assets.registry import kind_of
from research_assets.store.blobs import MissingEvidenceError, read_blob
from research_assets.store.evidence import Index
from research_assets.store.rounds import index_path, rounds_in_use
from research_assets.store.run_dir import RunDir

Read = Iterator[ChunkedDocument | Gap]


def read_source(path: Path, cache: DocumentCache, progress: Callable[[str], None], about: Collection[str] = ()) -> Read:
    """The documents of a file, a folder or a mission. A question `about` a scan's papers gets only those."""
    if not (run_dir := RunDir(path)).exists():
        yield from read_path(path, cache, progress)
        return
    results = MissionResults(kind_of(run_dir), run_dir)
    documents = list(results.kind.documents(results))
    meant = {each.title for _, each in documents if any(each.title[:MAX_NAME_CHARS] in name for name in about)}
    found = [_chunked(results, url, each) for url, each in documents if each.title in meant or not meant]
    is_question = isinstance(results.task, AskTask)
    texts = {each.url: each for each in (*found, *(_corpora(results, cache) if is_question else _pages(run_dir)))}
    yield from texts.values()
    with suppress(MissingArtifactError):
        yield from _quotes(results, {each.url for each in texts.values() if not isinstance(each, Gap)})
        if not is_question:
            yield _findings(results, meant)


def _corpora(results: MissionResults, cache: DocumentCache) -> Read:
    """All that a question searched. Of a file it kept only the hashes, so that is read again."""
    artifacts = results.written()
    listed = {document.url for each in artifacts if isinstance(each, Documents) for document in each.documents}
    corpora = [corpus for each in artifacts if isinstance(each, Documents | Passages) for corpus in each.shelves]
    left_out = {url for corpus in corpora for url in corpus.left_out} - listed
    # A follow-up has the databases as sources of its own.
    kept = (corpus.source for corpus in corpora if corpus.searched or sort_of(corpus.source.url) != "database")
    for evidence in dict.fromkeys(source.evidence or "" for source in kept):
        texts, gaps, _ = opened(results.run_dir, evidence)
        yield from (gap for gap in gaps if gap.url and not gap.retryable)
        for text in (text for text in texts if text.url not in left_out):
            path = Path(url2pathname(urlsplit(text.url).path))
            again = read_one_file(path, path, cache) if text.withheld else text
            if isinstance(again, ChunkedDocument) and again.sha256 == text.sha256:
                yield again
            else:
                reason = "it has changed or gone since the mission read it"
                yield Gap(
                    what=f"The file {text.file_name}", reason=reason, remedy="Refresh that mission.", url=text.url
                )


def _pages(run_dir: RunDir) -> Read:
    """As they were when they were fetched."""
    entries = (
        each for round_ in rounds_in_use(run_dir) for each in Index(index_path(run_dir, round_.number)).entries()
    )
    answers = (entry.earlier or entry if entry.failed else entry for entry in entries)
    pages = {entry.target: entry for entry in answers if entry.kind == "page" and entry.status == "ok"}
    for url, entry in sorted(pages.items()):
        if entry.sha256 and not entry.final_url:
            try:
                body = read_blob(run_dir, entry.sha256)
                text = chunked(url, body, entry.content_type, read_document(body, entry.content_type))
            except (MissingEvidenceError, BadInputError) as error:
                yield Gap(what=f"A page of the mission {run_dir.name}", reason=str(error).removesuffix("."), url=url)
                continue
            yield text._replace(retrieved_at=entry.retrieved_at.isoformat())


def _quotes(results: MissionResults, read: Collection[str]) -> Read:
    """What the mission cites of sources that it does not have whole, such as a search result's snippet."""
    quoted: dict[tuple[str, str], list[Block]] = {}
    for claim in claims_of(results):
        if (source := claim.source) and claim.quote and source.depth != "api" and source.url not in read:
            blocks = quoted.setdefault((source.url, source.title), [])
            if (quote := Block(claim.quote)) not in blocks:
                blocks += [Block("".join(claim.names[:1]), level=1), quote]
    for (url, title), blocks in quoted.items():
        yield _chunked(results, url, ParsedDocument(title, blocks))._replace(is_snippet=True)


def _findings(results: MissionResults, meant: Collection[str]) -> ChunkedDocument:
    """The verdict, and each row's cells under its name. Where the result words a cell, that replaces the export's."""
    result, export = results.kind.result(results), results.table()
    blocks = [] if meant else [Block(line) for line in result.headline.splitlines()]
    shown = result.table.rows if len(result.table.rows) == len(export.rows) else [()] * len(export.rows)
    for name, row, worded in zip(results.row_names(), export.rows, shown, strict=True):
        pairs = [*zip(export.headers, row, strict=True), *zip(result.table.headers, worded, strict=False)]
        said = ((header.replace("_", " "), "" if cell is None else str(cell)) for header, cell in pairs)
        cells = {
            header.lower(): Block(f"{header}: {cell}")
            for header, cell in said
            if header[:1].isalpha() and cell not in ("", name) and "://" not in cell and not cell.endswith("…")
        }
        if name in meant or not meant:
            blocks += [Block(name, level=1), *cells.values()]
    url = next(iter(results.files), results.run_dir.path).as_uri()
    return _chunked(results, url, ParsedDocument("The mission's findings", blocks))


def _chunked(results: MissionResults, url: str, document: ParsedDocument) -> ChunkedDocument:
    body = "\n\n".join(block.text for block in document.blocks).encode("utf-8", "replace")
    return chunked(url, body, PLAIN, document)._replace(retrieved_at=results.task.created_at.isoformat())
