"""The key findings that `verify` checks: each must stand in the abstract that a stored reply gives its paper."""

from collections.abc import Iterator
from functools import lru_cache, partial

from research_assets.engine.results import Results
from research_assets.engine.sources import Claim
from research_assets.kinds.literature.models import Findings, Paper


def of_findings(findings: Findings, _: Results) -> Iterator[Claim]:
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
            )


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
