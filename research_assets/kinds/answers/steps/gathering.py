"""The steps `crawl`, `files` and `search`. Without an option of its own, each takes what `--in` named."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from research_assets.engine.step import Step
from research_assets.errors import BadInputError
from research_assets.kinds.answers.models import AskTask, Corpus, Documents
from research_assets.kinds.answers.providers.cache import Visit, open_cache
from research_assets.kinds.answers.providers.crawler import Crawl
from research_assets.kinds.answers.providers.site import Site
from research_assets.kinds.answers.sources import named
from research_assets.kinds.answers.steps.corpora import documents_in, store_corpus
from research_assets.kinds.answers.steps.missions import read_source
from research_assets.kinds.answers.steps.options import CrawlOptions, FilesOptions, SearchOptions
from research_assets.kinds.answers.steps.querying import rows_to_search
from research_assets.models.sources import Gap
from research_assets.providers.access import concurrently
from research_assets.providers.encoders.catalog import ANSWERER, RERANKER
from research_assets.providers.pages import fetch_page
from research_assets.providers.pages.urls import parse_url
from research_assets.providers.search import Hit, search
from research_assets.reading.formats import MARKDOWN, PLAIN, TABLES, read_document
from research_assets.reading.index import ChunkedDocument, chunked

_PAGES_PER_SEARCH = 6
_PROGRESS_EVERY_S = 2


def crawl(step: Step, task: AskTask, options: CrawlOptions, _inputs: Sequence[object]) -> Documents:
    most = options.max_pages or task.config.max_pages

    def read(url: str) -> list[ChunkedDocument | Gap | str]:
        step.preload_meaning_model(RERANKER, ANSWERER)
        start, is_refresh = parse_url(url), step.round.number > 1
        with open_cache(step.access) as cache:
            site = Site.named(start, step.access, cache, asks_again=is_refresh)
            (found := Crawl(site, task.raw_query, most, _now_and_then(step))).run(str(start))
        return [*sorted(found.older_versions), *found.texts, *found.gaps]

    def is_gone(url: str) -> bool:
        with open_cache(step.access) as cache:
            return bool((visit := cache.get(url)) and not visit.text)

    urls = [options.url] if options.url else named(task, "site")
    return documents_in(
        step, [store_corpus(step, url, partial(read, url), most, task.raw_query, is_gone=is_gone) for url in urls]
    )


def files(step: Step, task: AskTask, options: FilesOptions, _inputs: Sequence[object]) -> Documents:
    def read(path: str) -> Iterator[ChunkedDocument | Gap]:
        step.preload_meaning_model(RERANKER, ANSWERER)
        source = Path(path).expanduser().resolve()
        with open_cache(step.access) as cache:
            yield from read_source(source, cache, _now_and_then(step), task.meanings.values())

    def read_table(name: str) -> Iterable[ChunkedDocument]:
        """A sheet is searched whole. Of one that is too long, and of a database, the rows with the question's words."""
        sheets = read(name) if name.lower().endswith(TABLES) and "://" not in name else ()
        return [each for each in sheets if not isinstance(each, Gap)] or rows_to_search(step, task, name)

    paths = [str(Path(task.graph_folder, Path(options.path).expanduser()))] if options.path else named(task, "files")
    corpora = [store_corpus(step, path, partial(read, path)) for path in paths]
    if not (task.graph or task.config.sql):
        corpora += [store_corpus(step, name, partial(read_table, name)) for name in named(task, "database")]
    return documents_in(step, corpora)


def web(step: Step, task: AskTask, options: SearchOptions, _inputs: Sequence[object]) -> Documents:
    if options.query is None and task.config.sources:
        return documents_in(step, [])
    return documents_in(step, [searched(step, (options.query or "{query}").replace("{query}", task.raw_query))])


def searched(step: Step, query: str) -> Corpus | None:
    access, gone = step.access.live, set[str]()

    def read_hit(hit: Hit) -> list[ChunkedDocument | Gap]:
        """If the page is refused, the provider's copy or else its snippet."""
        answer, gaps = fetch_page(access, hit.url, files=True), []
        body, content_type, entry = answer.value, answer.entry.content_type, answer.entry
        if entry.code == "gone":
            gone.add(hit.url)
        try:
            parsed = None if entry.failed else read_document(body, content_type)
        except BadInputError as error:
            parsed, entry = None, entry.model_copy(update={"status": "give_up", "reason": str(error)})
        if parsed is None:
            body, content_type = (hit.markdown or hit.snippet).encode(), MARKDOWN if hit.markdown else PLAIN
            parsed = read_document(body, content_type)
        if is_snippet := entry.failed and not hit.markdown:
            gaps = [
                Gap(what=hit.title, reason=entry.reason, remedy=entry.remedy, retryable=entry.retryable, url=hit.url)
            ]
        text = chunked(entry.final_url or hit.url, body, content_type, parsed._replace(title=parsed.title or hit.title))
        text = text._replace(is_snippet=is_snippet, retrieved_at=entry.retrieved_at.isoformat())
        with open_cache(step.access) as cache:
            cache.put(f"search {text.url}", Visit(text), body)
        return [text, *gaps]

    def read() -> Iterator[ChunkedDocument | Gap]:
        step.preload_meaning_model(RERANKER, ANSWERER)
        answer = search(access, query, chain=step.providers.search, region=step.access.region)
        if (entry := answer.entry).failed:
            yield Gap(what=f"The search “{query}”", reason=entry.reason, remedy=entry.remedy, retryable=entry.retryable)
        yield from (each for found in concurrently(read_hit, answer.value[:_PAGES_PER_SEARCH]) for each in found)

    corpus = store_corpus(step, f"search:{query}", read, is_gone=gone.__contains__)
    return corpus and corpus.model_copy(update={"searched": True})


def _now_and_then(step: Step) -> Callable[[str], None]:
    shown_at = time.monotonic()

    def show(note: str) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > _PROGRESS_EVERY_S:
            shown_at = time.monotonic()
            step.progress(note)

    return show
