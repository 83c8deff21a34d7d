"""The key findings that `verify` checks: each must stand in the abstract that a stored reply gives its paper."""

from collections.abc import Iterator
from functools import lru_cache, partial

from research_assets.engine.results import Results
from research_assets.engine.sources import Assertion, Claim
from research_assets.kinds.literature.models import Expanded, Findings, Paper, Pool, Ranked
from research_assets.kinds.literature.reading.abstracts import says


def of_findings(findings: Findings, results: Results) -> Iterator[Claim]:
    sources = {source.id: source for source in findings.sources}
    for packet in (packet for packet in findings.packets if packet.key_finding):
        label, source = f"“{packet.title[:80]}”, key finding", sources.get(packet.source_id or "")
        if packet.source_id is None:
            yield Claim(label, None, None)
        else:
            about = (source.provider if source else "", packet.title, packet.key_finding or "")
            yield Claim(
                label,
                source,
                packet.key_finding,
                test=partial(_problem, *about),
                as_text=partial(_abstract, *about),
                subject=packet.paper_id,
                context=packet.title,
            )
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
