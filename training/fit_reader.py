"""Fits the reader's weights on labelled pages, or scores it on sites that were left out of the fit.

    python training/fit_reader.py DATA                   writes reading/data/weights.json
    python training/fit_reader.py DATA --leave-sites-out

DATA holds `pages/` and `more/pages/`. The invented pages in `training/pages` join every fit, and are never scored.
"""

import argparse
import gzip
import json
import runpy
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from statistics import mean
from typing import Any

from regression import Rivals, fit_chances, fit_rivals

from research_assets.kinds.shopping import reading
from research_assets.kinds.shopping.reading.document import ParsedPage, parse_document
from research_assets.kinds.shopping.reading.page import read
from research_assets.kinds.shopping.reading.roundups.choice import Choice, Hints
from research_assets.kinds.shopping.reading.roundups.proposals import Proposal
from research_assets.kinds.shopping.reading.roundups.reader import open_choice
from research_assets.kinds.shopping.reading.scorer import Signals, Weights
from research_assets.kinds.shopping.reading.subject import Regions
from research_assets.kinds.shopping.reading.subject.entities import main_entity
from research_assets.kinds.shopping.reading.subject.review_names import propose_subjects
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.sites import site_of

FOLDS = 5
CLOSE = 0.75
"""A name that is less like its label than this is counted neither right nor wrong."""
NO_LIST_F1 = 0.45
"""A series that agrees with the labels by less than this is worse than none."""
USUAL_COUNT = 8


WITH_MODEL = Hints(judge=LocalModels().nearness)


@dataclass(eq=False)
class Example:
    folder: Path
    row: dict[str, Any]
    likeness: Callable[[str, str], float]

    @cached_property
    def html(self) -> bytes:
        content = (self.folder / self.row["file"]).read_bytes()
        return gzip.decompress(content) if self.row["file"].endswith(".gz") else content

    @cached_property
    def document(self) -> ParsedPage:
        return parse_document(self.html, self.row["url"])

    def part(self, parts: int) -> int:
        """Which of so many parts its site falls in."""
        return zlib.crc32(site_of(self.row["url"]).encode()) % parts

    @cache  # noqa: B019
    def match(self, name: str, key: str = "items") -> float:
        return max((self.likeness(name, label) for label in self.row[key]), default=0)

    def labels(self, proposals: Sequence[Proposal]) -> Iterator[tuple[Proposal, bool, float]]:
        """Whether each is a pick, and its weight: every page counts about the same, however long its list."""
        matching = [proposal for proposal in proposals if self.match(proposal.name)]
        nearest = {max(matching, key=lambda p: self.likeness(p.name, x), default=None) for x in self.row["items"]}
        weight = USUAL_COUNT / max(len(self.row["items"]), 5)
        for proposal in proposals:
            if proposal in nearest or self.match(proposal.name) >= CLOSE:
                yield proposal, True, weight
            elif not (self.match(proposal.name) or self.match(proposal.name, "also_ok")):
                yield proposal, False, weight**0.5


def fit(lists: Sequence[Example], reviews: Sequence[Example]) -> dict[str, Weights]:
    """One decision after the other, since each one's signals hold the scores of those before."""
    opened = ((example, open_choice(example.document, example.row["query"], WITH_MODEL)) for example in lists)
    choices = {example: found[0] for example, found in opened if found}
    weights = {"spelling": fit_rivals("spelling", [r for pair in choices.items() for r in _spellings(*pair)])}
    for choice in choices.values():
        choice.spell(weights["spelling"])
    rows = [(p.signals, y, w) for e, c in choices.items() for p, y, w in e.labels(list(c.proposals.values()))]
    weights["name"] = fit_chances("name", rows)
    for choice in choices.values():
        choice.score_names(weights["name"])
    weights["list"] = fit_rivals("list", [_series(*pair) for pair in choices.items()])
    for choice in choices.values():
        choice.score_series(weights["list"])
    for decision in ("pick", "prose"):
        reached = {example: choice for example, choice in choices.items() if choice.last_decision == decision}
        rows = [(p.verdict, y, w) for e, c in reached.items() for p, y, w in e.labels(c.finalists)]
        weights[decision] = fit_chances(decision, rows)
    weights["subject"] = fit_rivals("subject", list(map(_subjects, reviews)))
    return weights


def _spellings(example: Example, choice: Choice) -> Iterator[Rivals]:
    for place, readings in choice.readings():
        if any(matches := [example.match(spelling.name) for spelling in place.spellings]):
            yield Rivals(readings, matches, min(1, USUAL_COUNT / len(example.row["items"])))


def _series(example: Example, choice: Choice) -> Rivals:
    agreement = []
    for series in choice.series:
        names = [member.name for member in choice.members(series)]
        said = [
            bool(example.match(name)) for name in names if example.match(name) or not example.match(name, "also_ok")
        ]
        agreement.append(min(1, 2 * sum(said) / (len(said) + len(example.row["items"]) or 1)))
    none: Signals = {}
    return Rivals([*(series.signals for series in choice.series), none], [*agreement, NO_LIST_F1])


def _subjects(example: Example) -> Rivals:
    regions = Regions(example.document)
    proposed = propose_subjects(regions, main_entity(regions))
    return Rivals(list(proposed.values()), [example.likeness(name, example.row["name"]) for name in proposed])


def leave_sites_out(
    lists: list[Example], reviews: list[Example], invented: list[Example], scoring: Mapping[str, Any], verbose: bool
) -> None:
    """Whole pages through `read`, scored as `bin/score` does."""
    figures: dict[str, dict[Example, float]] = {}
    for fold in range(FOLDS):
        weights = fit(
            *(
                [e for e in examples if e.part(FOLDS) != fold] + extra
                for examples, extra in ((lists, invented), (reviews, []))
            )
        )
        for example in (e for e in lists if e.part(FOLDS) == fold):
            row = example.row
            for label, hints in (("", WITH_MODEL), (", without the model", Hints()))[: 1 if verbose else 2]:
                found = read(example.html, row["url"], row["query"], None, hints, weights)
                names = [item.name for item in found.page.items]
                pairs = scoring["pair_up"](names, row["items"])
                extra = [
                    name for at, name in enumerate(names) if at not in pairs and not example.match(name, "also_ok")
                ]
                value = (
                    scoring["f1"](len(pairs), len(pairs) + len(extra), len(row["items"])) if row["items"] else not extra
                )
                figures.setdefault(("items, mean F1" if row["items"] else "pages rightly empty") + label, {})[
                    example
                ] = value
                if verbose and value < 0.9 and not label:
                    missed = [label for at, label in enumerate(row["items"]) if at not in pairs.values()]
                    print(f"{value:.2f} {row['file']}: extra {extra[:6]}, missed {missed[:6]}")
        for example in (e for e in reviews if e.part(FOLDS) == fold):
            subject = read(example.html, example.row["url"], weights=weights).page.subject
            is_right = bool(subject and example.likeness(subject.name, example.row["name"]))
            figures.setdefault("reviewed item named", {})[example] = is_right
            if verbose and not is_right:
                print(f"{example.row['name']}: said {subject and subject.name}")
    groups: dict[str, Callable[[Example], bool]] = {
        "all": lambda _: True,
        "pages": lambda example: "more" not in example.folder.parts,
        "more": lambda example: "more" in example.folder.parts,
        "third set aside": lambda example: not example.part(3),
    }
    for name, values in sorted(figures.items()):
        shown = ((group, [v for e, v in values.items() if holds(e)]) for group, holds in groups.items())
        print(f"{name:40}", *(f"{group} {mean(found):.3f} ({len(found)})" for group, found in shown if found), sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the labelled pages, with `bin/score` beside them")
    parser.add_argument("--leave-sites-out", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    scoring = runpy.run_path(str(arguments.data.parent / "bin/score"))
    scoring["likeness"].__globals__["words"] = cache(scoring["words"])
    likeness = cache(lambda a, b: scoring["likeness"](a, b) if _may_match(a, b) else 0.0)

    def examples(*folders: Path) -> list[Example]:
        return [Example(folder, row, likeness) for folder in folders for row in scoring["rows"](folder / "gold.jsonl")]

    lists, reviews = (
        examples(*(arguments.data / part / kind for part in ("pages", "more/pages")))
        for kind in ("roundups", "reviews")
    )
    invented = examples(Path(__file__).parent / "pages")
    if arguments.leave_sites_out:
        leave_sites_out(lists, reviews, invented, scoring, arguments.verbose)
    else:
        target = Path(reading.__file__).parent / "data/weights.json"
        target.write_text(json.dumps(fit(lists + invented, reviews), indent=1) + "\n", "utf-8")


@cache
def _trigrams(name: str) -> frozenset[str]:
    letters = "".join(filter(str.isalnum, name.casefold()))
    return frozenset(letters[at : at + 3] for at in range(max(len(letters) - 2, 1)))


def _may_match(a: str, b: str) -> bool:
    """Rules out most pairs quickly."""
    return not _trigrams(a).isdisjoint(_trigrams(b))


if __name__ == "__main__":
    main()
