"""What `verify` checks. A quote must stand in the abstract that a stored reply gives its paper."""

from collections.abc import Iterator
from functools import lru_cache, partial

from research_assets.engine.results import Results
from research_assets.engine.sources import Assertion, Claim
from research_assets.kinds.literature.models.evidence import Findings, Summary
from research_assets.kinds.literature.models.judgements import Screen
from research_assets.kinds.literature.models.papers import Expanded, Paper, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.pools import papers_of
from research_assets.kinds.literature.reading.abstracts import says
from research_assets.models.findings import Reader
from research_assets.models.sources import Source
from research_assets.reading.findings import supports


def of_screen(screened: Screen, results: Results) -> Iterator[Claim]:
    from research_assets.kinds.literature.reading.criteria import has_status

    papers, pools = papers_of(results), filter(None, (results.get(Pool), results.get(Expanded)))
    sources = {source.id: source for pool in pools for source in pool.sources}
    criteria = {criterion.id: criterion for criterion in results[ScanTask].criteria}
    for entry in (entry for entry in screened.scores if entry.paper_id in papers):
        paper = papers[entry.paper_id]
        if entry.by == "model" and entry.reason:
            yield _supported(paper, entry.reason, "language_model")
        for found in entry.findings:
            if found.quote and (criterion := criteria.get(found.criterion)):
                label = f"“{paper.title[:80]}”, “{criterion.text[:80]}”"
                if found.quote.text != entry.title and (source := sources.get(found.quote.source_id)):
                    yield _in_abstract(label, source, paper.id, paper.title, found.quote.text)
                judge = partial(has_status, paper, criterion, found.status)
                yield Assertion(f"{label} {found.status}", by=found.by, is_supported=judge)


def of_findings(findings: Findings, results: Results) -> Iterator[Claim]:
    papers, sources = papers_of(results), {source.id: source for source in findings.sources}
    for packet in findings.packets:
        label, paper = f"“{packet.title[:80]}”, key finding", papers.get(packet.paper_id)
        if packet.key_finding and packet.source_id:
            yield _in_abstract(label, sources.get(packet.source_id), packet.paper_id, packet.title, packet.key_finding)
        elif packet.key_finding:
            yield Claim(label, None, None)
        if paper and packet.key_finding:
            yield _supported(paper, packet.key_finding, packet.key_finding_by)
        if paper and packet.why and packet.why_by == "language_model":
            yield _supported(paper, packet.why, packet.why_by)


def of_summary(summary: Summary, results: Results) -> Iterator[Claim]:
    """Its quotes are those of the table, and are checked there."""
    titles = {packet.paper_id: packet.title for packet in results[Findings].packets}
    for said in summary.prose:
        quote, title = said.quote.text if said.quote else "", titles.get(said.paper_id, "")
        judge = partial(supports, quote, said.text or "", subject=title)
        yield Assertion(f"The write-up, “{said.text}”", by=said.by, is_supported=judge)


def _supported(paper: Paper, text: str, by: Reader | None) -> Assertion:
    return Assertion(f"“{paper.title[:80]}”, “{text}”", by=by, is_supported=partial(says, paper, text))


def _in_abstract(label: str, source: Source | None, paper_id: str, title: str, words: str) -> Claim:
    def abstract(reply: bytes) -> str:
        papers = sorted(_papers_in(source.provider if source else "", reply), key=lambda paper: paper.title != title)
        return next((f"{p.title}\n{p.abstract}" for p in papers if words in (p.abstract or "")), "")

    def problem(reply: bytes) -> str | None:
        return None if abstract(reply) else "the stored abstract does not have this sentence"

    return Claim(label, source, words, test=problem, as_text=abstract, subject=paper_id, context=title)


@lru_cache(maxsize=32)
def _papers_in(provider: str, reply: bytes) -> list[Paper]:
    from research_assets.kinds.literature.phases.library import SEARCHERS
    from research_assets.kinds.literature.providers import crossref

    return list(SEARCHERS.get(provider, crossref).parse(reply) or ())
