"""Fits the round-up reader's weights on labelled pages, or scores it on sites that were left out of the fit.

    python training/fit_reader.py DATA                   writes reading/data/weights.json
    python training/fit_reader.py DATA --leave-sites-out

DATA holds `pages/` and `more/pages/`. The invented pages in `training/pages` join every fit, and are scored apart.
"""

import argparse
import gzip
import json
import runpy
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from statistics import mean
from typing import Any

from regression import Rivals, fit_chances, fit_rivals

from research_assets.kinds.shopping import reading
from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.page import read
from research_assets.kinds.shopping.reading.roundups.choice import Choice, open_choice
from research_assets.kinds.shopping.reading.roundups.facts import amounts
from research_assets.kinds.shopping.reading.roundups.gathering import Picks
from research_assets.kinds.shopping.reading.roundups.proposals import Proposal
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, score, shipped_weights
from research_assets.text.sites import site_of

FOLDS = 5
CLOSE = 0.75
"""A name that is less like its label than this is counted neither right nor wrong."""
NO_LIST_F1 = 0.45
"""A series that agrees with the labels by less than this is worse than none."""
USUAL_COUNT = 8

Row = tuple[Signals, bool, float]


@dataclass(eq=False)
class Example:
    folder: Path
    row: dict[str, Any]
    likeness: Callable[[str, str], float]
    prices: Mapping[str, list[float]]
    """By item, where they are labelled."""

    @cached_property
    def html(self) -> bytes:
        content = (self.folder / self.row["file"]).read_bytes()
        return gzip.decompress(content) if self.row["file"].endswith(".gz") else content

    @cached_property
    def choice(self) -> Choice:
        return open_choice(parse_document(self.html, self.row["url"]), self.row["query"], ())[0]

    @cache  # noqa: B019
    def part(self, parts: int) -> int:
        """Which of so many parts its site falls in."""
        return zlib.crc32(site_of(self.row["url"]).encode()) % parts

    @cache  # noqa: B019
    def match(self, name: str, key: str = "items") -> float:
        return max((self.likeness(name, label) for label in self.row[key]), default=0)

    @cached_property
    def spellings(self) -> list[Rivals]:
        return [
            Rivals(readings, matches, min(1, USUAL_COUNT / len(self.row["items"])))
            for place, readings in self.choice.readings.items()
            if any(matches := [self.match(spelling.name) for spelling in place.spellings])
        ]

    @cached_property
    def labels(self) -> dict[Proposal, tuple[bool, float]]:
        """Whether each is a pick, and its weight: every page counts about the same, however long its list."""
        proposals = self.choice.proposals.values()
        matching = [proposal for proposal in proposals if self.match(proposal.name)]
        nearest = {max(matching, key=lambda p: self.likeness(p.name, x), default=None) for x in self.row["items"]}
        weight = USUAL_COUNT / max(len(self.row["items"]), 5)
        wrong = (p for p in proposals if not (self.match(p.name) or self.match(p.name, "also_ok")))
        right = (p for p in matching if p in nearest or self.match(p.name) >= CLOSE)
        return dict.fromkeys(wrong, (False, weight**0.5)) | dict.fromkeys(right, (True, weight))

    def series(self) -> Rivals:
        agreement = []
        for series in self.choice.series:
            names = [member.name for member in series.members]
            said = [bool(self.match(name)) for name in names if self.match(name) or not self.match(name, "also_ok")]
            agreement.append(min(1, 2 * sum(said) / (len(said) + len(self.row["items"]) or 1)))
        return Rivals([*(series.signals for series in self.choice.series), {}], [*agreement, NO_LIST_F1])

    def amounts(self) -> Iterator[Row]:
        """Each amount in the sections of the right picks, and whether it is the pick's price."""
        document = self.choice.setting.document
        right = [proposal for proposal in self.choice.finalists if self.prices and self.match(proposal.name) >= CLOSE]
        picks = Picks(right, self.choice.series, document.blocks)
        for pick in picks.all:
            true = self.prices.get(max(self.row["items"], key=partial(self.likeness, pick.name)))
            for section in pick.sections if true is not None else ():
                blocks = [block for block in document.blocks[section.start : section.stop] if block.is_content]
                found = amounts(pick.name, blocks, document.currency_hint, partial(picks.names_only_another, pick))
                yield from ((signals, price.amount in (true or ()), 0.2) for price, signals in found)


def fit_spelling(examples: Sequence[Example]) -> Weights:
    return fit_rivals("spelling", [rivals for example in examples for rivals in example.spellings])


def spell(example: Example, weights: Weights) -> None:
    """Gathers a page's signals, which is the slow step. Every fit after it reuses them."""
    example.choice.spell(weights)
    example.choice.describe(example.choice.proposals.values())


def fit(examples: Sequence[Example]) -> dict[str, Weights]:
    """One decision after the other, since each one's signals hold the scores of those before."""
    weights = {"name": fit_chances("name", [(p.signals, *label) for e in examples for p, label in e.labels.items()])}
    for example in examples:
        example.choice.score_names(weights["name"])
    weights["list"] = fit_rivals("list", [example.series() for example in examples])
    for example in examples:
        example.choice.score_series(weights["list"], weights["name"])
    for decision in ("pick", "prose"):
        reached = [example for example in examples if example.choice.last_decision == decision]
        rows = [(p.verdict, *e.labels[p]) for e in reached for p in e.choice.finalists if p in e.labels]
        weights[decision] = fit_chances(decision, rows)
    return weights


def leave_sites_out(examples: list[Example], scoring: Mapping[str, Any], verbose: bool) -> None:
    """Whole pages through `read`, scored as `bin/score` does."""
    spellings = [fit_spelling([e for e in examples if e.part(FOLDS) != fold]) for fold in range(FOLDS)]
    for example in examples:
        spell(example, spellings[example.part(FOLDS)])
    figures: dict[Example, float] = {}
    for fold in range(FOLDS):
        fitted = fit([example for example in examples if example.part(FOLDS) != fold])
        weights = shipped_weights() | fitted | {"spelling": spellings[fold]}
        for example in (e for e in examples if e.part(FOLDS) == fold):
            row, true = example.row, example.row["items"]
            page = read(example.html, row["url"], row["query"], None, (), weights).page
            names = [item.name for item in page.items]
            pairs = scoring["pair_up"](names, true, example.likeness)
            extra = [name for at, name in enumerate(names) if at not in pairs and not example.match(name, "also_ok")]
            figures[example] = scoring["f1"](len(pairs), len(pairs) + len(extra), len(true)) if true else not extra
            if verbose and figures[example] < 0.9:
                missed = [label for at, label in enumerate(true) if at not in pairs.values()]
                print(f"{figures[example]:.2f} {row['file']} ({page.kind}): extra {extra[:6]}, missed {missed[:6]}")
    real = [example for example in examples if example.folder.name == "roundups"]
    groups = {
        "all": real,
        "pages": [example for example in real if "more" not in example.folder.parts],
        "more": [example for example in real if "more" in example.folder.parts],
        "chose the signals": [example for example in real if example.part(3)],
        "set aside": [example for example in real if not example.part(3)],
        "invented": [example for example in examples if example not in real],
    }
    for name, has_picks in (("items, mean F1", True), ("pages rightly empty", False)):
        shown = {key: [figures[e] for e in group if bool(e.row["items"]) == has_picks] for key, group in groups.items()}
        print(
            f"{name:22}",
            *(f"{key} {mean(found):.3f} ({len(found)})" for key, found in shown.items() if found),
            sep="  ",
        )
    found = {example: list(example.amounts()) for example in examples}
    right: list[bool] = []
    for fold in range(FOLDS):
        price = fit_chances("price", [row for e in examples if e.part(FOLDS) != fold for row in found[e]])
        right += [
            y for e in examples if e.part(FOLDS) == fold for signals, y, _ in found[e] if score(signals, price) > 0
        ]
    print(f"amounts rightly taken  {mean(right):.3f} ({len(right)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the labelled pages, with `bin/score` beside them")
    parser.add_argument("--leave-sites-out", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    scoring = runpy.run_path(str(arguments.data.parent / "bin/score"))
    scoring["likeness"].__globals__["words"] = cache(scoring["words"])
    likeness = cache(lambda a, b: scoring["likeness"](a, b) if _may_match(a, b) else 0.0)
    invented, examples = Path(__file__).parent / "pages", []
    for folder in (
        arguments.data / "pages/roundups",
        arguments.data / "more/pages/roundups",
        invented,
        invented / "prose",
    ):
        facts = scoring["rows"](folder / "facts.jsonl") if (folder / "facts.jsonl").exists() else []
        for row in scoring["rows"](folder / "gold.jsonl"):
            own = (fact for fact in facts if fact["sure"] and fact["file"] == row["file"])
            examples.append(
                Example(folder, row, likeness, {f["item"]: [p["amount"] for p in f["prices"]] for f in own})
            )
    if arguments.leave_sites_out:
        leave_sites_out(examples, scoring, arguments.verbose)
        return
    spelling = fit_spelling(examples)
    for example in examples:
        spell(example, spelling)
    weights = shipped_weights() | {"spelling": spelling} | fit(examples)
    weights["price"] = fit_chances("price", [row for example in examples for row in example.amounts()])
    (Path(reading.__file__).parent / "data/weights.json").write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


@cache
def _trigrams(name: str) -> frozenset[str]:
    letters = "".join(filter(str.isalnum, name.casefold()))
    return frozenset(letters[at : at + 3] for at in range(max(len(letters) - 2, 1)))


def _may_match(a: str, b: str) -> bool:
    """Rules out most pairs quickly."""
    return 3 * len(_trigrams(a) & _trigrams(b)) >= min(len(_trigrams(a)), len(_trigrams(b)))


if __name__ == "__main__":
    main()
