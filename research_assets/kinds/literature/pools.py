"""The papers of both pools: by their ids, and as documents for a scan's follow-ups."""

from collections.abc import Iterator
from urllib.parse import quote

from research_assets.engine.results import Results
from research_assets.kinds.literature.models.papers import Expanded, Paper, Pool
from research_assets.reading.documents import Block, ParsedDocument


def by_id(*pools: Pool | None) -> dict[str, Paper]:
    return {paper.id: paper for pool in pools if pool for paper in pool.papers}


def papers_of(results: Results) -> dict[str, Paper]:
    """Every paper that was found, whether or not it was kept."""
    return by_id(results.get(Pool), results.get(Expanded))


def abstracts_of(results: Results) -> Iterator[tuple[str, ParsedDocument]]:
    seen = set()
    for paper in papers_of(results).values():
        url = f"https://doi.org/{quote(paper.doi)}" if paper.doi else (paper.link or "").partition("#")[0]
        if not url or url in seen:
            url = f"{(results.run_dir.path / 'candidates.json').as_uri()}?paper={quote(paper.id)}"
        seen.add(url)
        about = {"Authors": "; ".join(paper.authors), "Published in": paper.venue, "Year": paper.year}
        blocks = [Block(paper.title, level=1), Block("Retracted" if paper.retracted else "", level=2)]
        blocks += [Block(paper.abstract or paper.title), Block("", level=2)]
        blocks += [Block(f"{label}: {value}") for label, value in about.items() if value]
        yield url, ParsedDocument(paper.title, blocks, date=str(paper.year or ""))
