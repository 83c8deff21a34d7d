"""A scan's papers as documents, for its follow-ups."""

from collections.abc import Iterator
from urllib.parse import quote

from research_assets.engine.results import Results
from research_assets.kinds.literature.models import Expanded, Pool
from research_assets.reading.documents import Block, ParsedDocument


def abstracts_of(results: Results) -> Iterator[tuple[str, ParsedDocument]]:
    """Every paper that was found, whether or not it was kept."""
    papers = {paper.id: paper for pool in (results.get(Pool), results.get(Expanded)) if pool for paper in pool.papers}
    seen = set()
    for paper in papers.values():
        url = f"https://doi.org/{quote(paper.doi)}" if paper.doi else (paper.link or "").partition("#")[0]
        if not url or url in seen:
            url = f"{(results.run_dir.path / 'candidates.json').as_uri()}?paper={quote(paper.id)}"
        seen.add(url)
        about = {"Authors": "; ".join(paper.authors), "Published in": paper.venue, "Year": paper.year}
        blocks = [
            Block("Retracted" * paper.retracted, level=2),
            Block(paper.abstract or paper.title),
            Block("", level=2),
        ]
        blocks += [Block(f"{label}: {value}") for label, value in about.items() if value]
        yield url, ParsedDocument(paper.title, [Block(paper.title, level=1), *blocks], date=str(paper.year or ""))
