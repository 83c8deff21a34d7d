"""What a methods section needs: the PRISMA 2020 flow diagram, who screened, what is left, and the search log."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import wrap

from research_assets.engine.results import Results
from research_assets.kinds.literature.models.evidence import Findings, Flow
from research_assets.kinds.literature.models.judgements import Coverage, Screen
from research_assets.kinds.literature.models.papers import Expanded, Pool, Search
from research_assets.kinds.literature.phases.flow import JUDGES
from research_assets.kinds.literature.previews import progress_in_words
from research_assets.rendering.article import Block, Heading, Picture
from research_assets.rendering.html import environment
from research_assets.rendering.spans import TitledList, line, note, strong
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import counted, day, shortened

PRISMA_FILE = "prisma.svg"
_WAYS = {
    "query": "{}",
    "similar": "Papers like: {}",
    "citation": "Papers that cite {}",
    "reference": "References of {}",
    "seed": "The known papers, by DOI",
    "import": "An imported file",
}
_SOURCES = {
    "openalex": "OpenAlex",
    "semanticscholar": "Semantic Scholar",
    "arxiv": "arXiv",
    "europepmc": "Europe PMC",
    "crossref": "Crossref",
}
_METHODS = {"seed": "Known papers", "import": "Imported files", "citation": "Citation searching"}
_LINE_CHARS, _MAX_REASON_CHARS = 50, 130
_LINE_HEIGHT, _PADDING, _GAP = 17, 10, 28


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
    conflicts = [(e.title, [f"{vote.name} gave {vote.score}" for vote in e.votes]) for e in scores if e.is_conflict]
    yield TitledList("Conflicts that are not settled", [line(title, note(*votes)) for title, votes in conflicts])
    yield Heading("Search log")
    yield Table(["Source", "Query", "Date", "Records"], list(map(_logged, searches)))


def _logged(search: Search) -> tuple[str, ...]:
    source, query = _SOURCES.get(search.source, search.source), _WAYS[search.way].format(search.query)
    return source, query, day(search.searched_on), f"{search.records:,}{' (a request failed)' if search.failed else ''}"


@dataclass(frozen=True)
class Count:
    """A count, and the counts that it is the sum of."""

    label: str
    n: int
    parts: "Sequence[Count]" = ()

    def lines(self, depth: int = 0) -> list[tuple[int, str]]:
        """Wrapped to a box's width, each with its depth."""
        text = f"{shortened(self.label, _MAX_REASON_CHARS)} (n\xa0=\xa0{self.n:,})"
        own = [(depth, line) for line in wrap(text, _LINE_CHARS - 2 * depth - 5 * (not depth))]
        return own + [line for part in self.parts for line in part.lines(depth + 1)]


def steps_of(flow: Flow, searches: Sequence[Search]) -> list[tuple[str, Count, Count | None]]:
    """Each step's stage, the records that reach it, and those that it removes."""

    def judged(label: str, *steps: str) -> Count:
        parts = []
        for judge, name in JUDGES.items():
            own = [each for each in flow.outcomes if each.by == judge and each.step in steps]
            reasons = [Count(each.reason, each.papers) for each in own if len(steps) == 1 and each.reason]
            who = f"By {name}, {'human' if judge == 'reviewer' else 'automated'}"
            parts.append(Count(who, sum(each.papers for each in own), reasons))
        return _sum(label, parts, always=parts[0])

    found = Counter[str]()
    for search in searches:
        method = _METHODS.get("citation" if search.way == "reference" else search.way)
        found[method or _SOURCES.get(search.source, search.source)] += search.records
    found["Kept from earlier searches, or added"] = flow.records + flow.expansion_records - found.total()
    removed = [Count("Duplicate records", flow.duplicates), Count("Not scored", flow.unscreened)]
    identified = _sum("Records identified", [Count(*each) for each in found.items()])
    screened = judged("Records screened", "screening", "eligibility", "included")
    assessed = Count("Assessed for eligibility, by title and abstract", flow.shortlisted)
    return [
        ("Identification", identified, _sum("Records removed before screening", removed)),
        ("Screening", screened, judged("Records excluded", "screening")),
        ("Screening", assessed, judged("Reports excluded", "eligibility")),
        ("Included", judged("Studies included in the reading list", "included"), None),
    ]


def prisma_svg(results: Results) -> str:
    rows, top = [], _PADDING
    for stage, *counts in steps_of(results[Findings].flow, [*results[Pool].searches, *results[Expanded].searches]):
        boxes = [count.lines() for count in counts if count]
        heights = [max(len(lines), 4) * _LINE_HEIGHT + 2 * _PADDING for lines in boxes]
        rows.append({"stage": stage, "top": top, "boxes": list(zip(boxes, heights, strict=True))})
        top += max(heights) + _GAP
    template = environment(__package__).get_template("prisma.svg")
    return template.render(rows=rows, height=top - _GAP + _PADDING, line_height=_LINE_HEIGHT)


def _sum(label: str, parts: Sequence[Count], always: Count | None = None) -> Count:
    return Count(label, sum(part.n for part in parts), [part for part in parts if part.n or part is always])
