"""What a methods section needs: the flow, who screened, what is left, and the search log."""

from collections import Counter
from collections.abc import Iterator

from research_assets.engine.results import Results
from research_assets.kinds.literature.models import Coverage, Expanded, Findings, Pool, Screen
from research_assets.kinds.literature.phases.flow import JUDGES
from research_assets.kinds.literature.progress_words import progress_in_words
from research_assets.kinds.literature.report.prisma import SOURCES, prisma_svg, steps_of
from research_assets.rendering.article import Block, Heading, Picture
from research_assets.rendering.spans import TitledList, line, note, strong
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import counted, day

PRISMA_FILE = "prisma.svg"
_WAYS = {
    "query": "{}",
    "similar": "Papers like: {}",
    "citation": "Papers that cite {}",
    "reference": "References of {}",
    "seed": "The known papers, by DOI",
    "import": "An imported file",
}


def method_blocks(results: Results) -> Iterator[Block]:
    scores, searches = results[Screen].scores, [*results[Pool].searches, *results[Expanded].searches]
    yield Heading("Methods")
    counts = [count for _, *pair in steps_of(results[Findings].flow, searches) for count in pair if count]
    described = "; ".join(f"{count.label}: {count.n:,}" for count in counts)
    yield Picture(f"PRISMA 2020 flow diagram. {described}.", prisma_svg(results), PRISMA_FILE)
    judges = Counter[str](entry.by for entry in scores)
    named = Counter(vote.name for entry in scores for vote in entry.votes if vote.name)
    yield line(
        strong("Who screened:"),
        "; ".join(f"{name} scored {counted(judges[by], 'paper')}" for by, name in JUDGES.items() if judges[by]) + ".",
        *(f"{name} decided on {count}." for name, count in sorted(named.items())),
        None if judges["reviewer"] else "No person has screened any.",
    )
    for title, said, assumed in progress_in_words(results[Coverage]):
        yield line(strong(f"{title}:"), said, note(assumed or None))
    yield TitledList(
        "Conflicts that are not settled",
        [
            line(entry.title, note(*(f"{vote.name} gave {vote.score}" for vote in entry.votes)))
            for entry in scores
            if entry.is_conflict
        ],
    )
    yield Heading("Search log")
    yield Table(
        ["Source", "Query", "Date", "Records"],
        [
            (
                SOURCES.get(search.source, search.source),
                _WAYS[search.way].format(search.query),
                day(search.searched_on),
                f"{search.records:,}" + " (a request failed)" * search.failed,
            )
            for search in searches
        ],
    )
