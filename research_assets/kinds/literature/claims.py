"""What `verify` checks. A quote must stand in the abstract that a stored reply gives its paper."""

from collections.abc import Iterator
from functools import lru_cache, partial

from research_assets.engine.results import Results
from research_assets.engine.sources import Assertion, Claim
from research_assets.kinds.literature.models import Expanded, Findings, Paper, Pool, Ranked, ScanTask, Screen, Summary
from research_assets.kinds.literature.reading.abstracts import says
from research_assets.models import Source
from research_assets.reading.findings import supports


def of_screen(screened: Screen, results: Results) -> Iterator[Claim]:
    from research_assets.kinds.literature.reading.criteria import has_status

    pools = [pool for pool in (results.get(Pool), results.get(Expanded)) if pool]
    papers, sources = {p.id: p for pool in pools for p in pool.papers}, {s.id: s for p in pools for s in p.sources}
    criteria = {criterion.id: criterion for criterion in results[ScanTask].criteria}
    for said in screened.scores:
        if said.by == "model" and said.reason and (paper := papers.get(said.paper_id)):
            label = f"“{paper.title[:80]}”, “{said.reason}”"
            yield Assertion(label, by="language_model", is_supported=partial(says, paper, said.reason))
    for entry, found in ((score, each) for score in screened.scores for each in score.findings):
        if found.quote and (paper := papers.get(entry.paper_id)) and (criterion := criteria.get(found.criterion)):
            label = f"“{paper.title[:80]}”, “{criterion.text[:80]}”"
            if found.quote.text != entry.title and (source := sources.get(found.quote.source_id)):
                yield _in_abstract(label, source, paper.id, paper.title, found.quote.text)
            judge = partial(has_status, paper, criterion, found.status)
            yield Assertion(f"{label} {found.status}", by=found.by, is_supported=judge)


def of_findings(findings: Findings, results: Results) -> Iterator[Claim]:
    sources = {source.id: source for source in findings.sources}
    for packet in (packet for packet in findings.packets if packet.key_finding):
        label, source = f"“{packet.title[:80]}”, key finding", sources.get(packet.source_id or "")
        if packet.source_id is None:
            yield Claim(label, None, None)
        else:
            yield _in_abstract(label, source, packet.paper_id, packet.title, packet.key_finding or "")
    papers = {paper.id: paper for pool in (results.get(Pool), results.get(Expanded)) if pool for paper in pool.papers}
    ranked = results.get(Ranked)
    # Earlier releases did not store who wrote the reason.
    by_model = {each.paper_id for each in ranked.papers if each.by == "model"} if ranked else set()
    for packet in (packet for packet in findings.packets if packet.paper_id in papers):
        why_by = packet.why_by or ("language_model" if packet.paper_id in by_model else None)
        said = [(packet.key_finding, packet.key_finding_by), (packet.why * (why_by == "language_model"), why_by)]
        for text, by in said:
            if text:
                judge = partial(says, papers[packet.paper_id], text)
                yield Assertion(f"“{packet.title[:80]}”, “{text}”", by=by, is_supported=judge)


def of_summary(summary: Summary, results: Results) -> Iterator[Claim]:
    """Its quotes are those of the table, and are checked there."""
    titles = {packet.paper_id: packet.title for packet in results[Findings].packets}
    for said in summary.prose:
        quote, title = said.quote.text if said.quote else "", titles.get(said.paper_id, "")
        judge = partial(supports, quote, said.text or "", subject=title)
        yield Assertion(f"The write-up, “{said.text}”", by=said.by, is_supported=judge)


def _in_abstract(label: str, source: Source | None, paper_id: str, title: str, words: str) -> Claim:
    about = (source.provider if source else "", title, words)
    test, as_text = partial(_problem, *about), partial(_abstract, *about)
    return Claim(label, source, words, test=test, as_text=as_text, subject=paper_id, context=title)


def _problem(provider: str, title: str, finding: str, reply: bytes) -> str | None:
    return None if _abstract(provider, title, finding, reply) else "the stored abstract does not have this sentence"


def _abstract(provider: str, title: str, finding: str, reply: bytes) -> str:
    papers = sorted(_papers_in(provider, reply), key=lambda paper: paper.title != title)
    return next((f"{p.title}\n{p.abstract}" for p in papers if finding in (p.abstract or "")), "")


@lru_cache(maxsize=32)
def _papers_in(provider: str, reply: bytes) -> list[Paper]:
    from research_assets.kinds.literature.phases.library import SEARCHERS
    from research_assets.kinds.literature.providers import crossref

    return list(SEARCHERS.get(provider, crossref).parse(reply) or ())
