"""Asks the scholarly services for a phase or for `research doctor`, and keeps what they gave with its origin."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from research_assets.engine.doctor import diagnosis_of
from research_assets.engine.step import Step
from research_assets.kinds.literature.models.judgements import Query
from research_assets.kinds.literature.models.papers import Origin, Paper, Search, Way
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.providers import arxiv, crossref, europe_pmc, openalex, semantic_scholar
from research_assets.kinds.literature.providers.service import Found, Years
from research_assets.models.diagnosis import Diagnosis
from research_assets.models.sources import Source
from research_assets.providers.access import Access, concurrently

SEARCHERS = {"openalex": openalex, "semanticscholar": semantic_scholar, "arxiv": arxiv, "europepmc": europe_pmc}
_AT_ONCE = 4
_KNOWN_DOI = "10.1038/171737a0"


@dataclass(frozen=True)
class Effort:
    queries: int
    pages: int
    """Of a search that fills its first page."""
    second_pages: int
    """How many searches go on past their first page."""
    elsewhere: int
    """How many queries go to each source but OpenAlex. They are slow."""
    seeds: int
    similar: int
    """How many pages of papers with the best ones' words, and how many searches by their meaning."""
    gap_queries: int


PROFILES = {
    "quick": Effort(queries=4, pages=1, second_pages=0, elsewhere=1, seeds=5, similar=1, gap_queries=1),
    "standard": Effort(queries=10, pages=2, second_pages=2, elsewhere=3, seeds=15, similar=4, gap_queries=3),
    "deep": Effort(queries=24, pages=5, second_pages=8, elsewhere=8, seeds=50, similar=10, gap_queries=6),
}


class Library:
    def __init__(self, task: ScanTask, step: Step) -> None:
        self.task, self.step = task, step
        self.profile, self.years = PROFILES[task.config.profile], Years(task.config.year_from, task.config.year_to)
        self.searches: list[Search] = []
        self._sources: list[Source] = []

    def has(self, source: str) -> bool:
        return source in self.step.providers.papers

    def search(
        self,
        queries: Sequence[Query],
        way: Way = "query",
        *,
        paged: int = 0,
        pages: int = 0,
        elsewhere: int = 1,
        prefix: str = "",
    ) -> list[Paper]:
        """OpenAlex gets every query, and the other sources the first few. The first `paged` may take more pages.

        `prefix` goes before each query in the papers' origins and the search log.
        """
        long = [query for query in queries if query.kind != "semantic"][:paged]
        plain_first = sorted(queries, key=lambda query: query.kind != "keyword")
        first_few = plain_first[:elsewhere] if self.has("openalex") else plain_first

        def pages_of(name: str, query: Query) -> list[Found]:
            searcher, found = SEARCHERS[name], list[Found]()
            for page in range(1, (pages or self.profile.pages) + 1 if query in long else 2):
                found.append(searcher.search(self.step.access, query, self.years, page))
                if len(found[-1].papers) < searcher.PAGE * 0.9:
                    break
            return found

        def replies_of(name: str) -> list[tuple[Query, list[Found]]]:
            own, at_once = (queries, _AT_ONCE) if name == "openalex" else (first_few, 1)
            return concurrently(lambda query: (query, pages_of(name, query)), own, at_once=at_once)

        # Each source in its own thread, so that a slow one holds up no other and is never asked twice at once.
        answered = chain.from_iterable(concurrently(replies_of, self.step.providers.papers))
        return [paper for query, found in answered for paper in self.taken(found, way, prefix + query.text)]

    def taken(self, replies: Sequence[Found], way: Way, via: str) -> list[Paper]:
        papers: list[Paper] = []
        for found in replies:
            if found.entry.failed:
                self.step.note_failure(f"{found.entry.provider}: {found.entry.target[:120]}", found.entry)
            if found.source:
                self._sources.append(found.source)
            for paper in found.papers:
                origin = Origin(source=found.entry.provider, way=way, via=via[:200], rank=len(papers) + 1)
                if way == "seed" or self.years.hold(paper.year):
                    papers.append(paper.model_copy(update={"origins": [origin]}))
                else:
                    self.step.drop("paper", paper.title[:200], "it is outside the years asked for")
        if replies:
            first, failed = replies[0].entry, any(found.entry.failed for found in replies)
            day = first.retrieved_at.date()
            self.searches.append(
                Search(source=first.provider, way=way, query=via, searched_on=day, records=len(papers), failed=failed)
            )
        return papers

    def sources_of(self, papers: Iterable[Paper], earlier: Iterable[Source] = ()) -> list[Source]:
        """Two searches with the same reply are one source. Timing must not decide which of them names it."""
        known = {source.id: source for source in (*earlier, *sorted(self._sources, key=Source.model_dump_json))}
        used = {paper.source_id for paper in papers}
        return [known[source_id] for source_id in sorted(known) if source_id in used]


def probe(name: str, access: Access) -> Diagnosis:
    """Whether the service answers. OpenAlex is charged one credit."""
    if name == "crossref":
        found = crossref.registered(access, [_KNOWN_DOI])[0][1]
    elif name not in access.settings.paper_sources:
        return Diagnosis(name, "off", "RESEARCH_PAPER_SOURCES leaves it out.")
    elif name == "openalex":
        found = openalex.listed(access, "doi", [_KNOWN_DOI], Years())
    else:
        found = SEARCHERS[name].search(access, Query(text="nucleic acids"), Years())
    if found.entry.status == "empty" and found.entry.sha256 is None:
        return Diagnosis(name, "warning", "It answered “not found”. Check its address, and any proxy.")
    return diagnosis_of(name, found.entry, "It answers.")
