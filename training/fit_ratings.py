"""Fits the weights that tell scores from other figures, and those that choose a page's own score.

    python training/fit_ratings.py DATA

Prints how often the choice is right on sites that were left out of the fit, and writes reading/data/score_weights.json.
"""

import argparse
import gzip
import json
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

from regression import PRIORS, Rivals, fit_chances, fit_rivals

from research_assets.kinds.shopping import reading
from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.ratings.weighing import figures_in, weighed
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, score
from research_assets.kinds.shopping.reading.subject.identity import Identity, identify
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.subject.scores import rival_scores
from research_assets.text.sites import site_of

HERE = Path(__file__).parent
FOLDS = 10
ROUNDS = 3
PRIORS["penalty"] |= {"figure": 0.12, "subject_score": 0.4}
PRIORS["figure"] = {"labelled_an_aspect": -4, "labelled_no_score": -4, "on_a_ladder": -3, "before_a_noun": -2}
PRIORS["subject_score"] = {
    "reads_as_a_score": 1,
    "in_a_teaser": -2,
    "nobody_voted": -2,
    "declared_for_it": 2,
    "declared_for_another": -2,
    "editorial, declared_review": 4,
    "editorial, given_by_the_author": 2,
    "editorial, has_votes": -2,
    "editorial, named_the_readers": -2,
    "editorial, within_the_readers": -2,
    "editorial, labelled_the_readers": -2,
    "editorial, labelled_overall": 1.5,
    "editorial, announced": 1,
    "amid_prose": -1,
}


class Page(NamedTuple):
    group: str
    url: str
    signals: list[Signals]
    """Of each score, and last of giving none."""
    is_right: list[bool]

    def best(self, weights: Weights, *, right_only: bool = False) -> int:
        allowed = (at for at, is_right in enumerate(self.is_right) if is_right or not right_only)
        return max(allowed, key=lambda at: score(self.signals[at], weights))


def labelled_figures() -> Iterator[tuple[Signals, bool, float]]:
    for line in (HERE / "examples/scores.txt").read_text("utf-8").splitlines()[1:]:
        scores, _, html = line.partition(" | ")
        document = parse_document(html.encode(), "https://example.org/")
        figures = figures_in(filter(None, [document.tree.body]), document.blocks)
        for figure in figures:
            is_score = f"{figure.rating.value:g}/{figure.rating.scale:g}" in scores.split()
            yield weighed(figure), is_score, len(figures) ** -0.5


def labelled_pages(data: Path, weights: Weights) -> Iterator[Page]:
    files = {f"invented {path.stem.partition('-')[0]} {path}": path for path in sorted(HERE.glob("pages/s*/*.jsonl"))}
    files |= {
        f"saved {name} ": data / name / "gold.jsonl" for name in ("pages/offers", "pages/reviews", "more/pages/reviews")
    }
    for name, path in files.items():
        for row in map(json.loads, path.read_text("utf-8").splitlines()):
            # Where a saved shop page has no rating, it was not labelled.
            if row.get("rating") or ("rating" in row and "offers" not in name):
                html = (
                    row["html"].encode() if "html" in row else gzip.decompress((path.parent / row["file"]).read_bytes())
                )
                yield _page(" ".join(name.split()[:2]), html, row, weights)


def _page(group: str, html: bytes, row: dict[str, Any], weights: Weights) -> Page:
    regions = Regions(parse_document(html, row["url"]))
    identity = identify(regions)
    identity = identity or Identity("review" if "review" in group else "shop", row["name"] or "", True)
    rivals = rival_scores(regions, identity, weights)
    true = row["rating"] and row["rating"] / row["rating_scale"]
    is_right = [bool(true) and abs(rating.value / rating.scale - true) < 0.011 for rating, _ in rivals]
    return Page(group, row["url"], [*(signals for _, signals in rivals), {}], [*is_right, not true])


def fit_choice(pages: Sequence[Page]) -> Weights:
    """Labels give a value and not its place, so each round takes the likeliest figure of that value for the answer."""
    weights: Weights = PRIORS["subject_score"]
    for _ in range(ROUNDS):
        contests = []
        for page in (page for page in pages if any(page.is_right)):
            wrong = [signals for signals, is_right in zip(page.signals, page.is_right, strict=True) if not is_right]
            contests.append(Rivals([page.signals[page.best(weights, right_only=True)], *wrong], [1] + [0] * len(wrong)))
        weights = fit_rivals("subject_score", contests)
    return weights


def leave_sites_out(pages: Sequence[Page]) -> None:
    results: dict[str, list[bool]] = {}
    folds = [zlib.crc32(site_of(page.url).encode()) % FOLDS for page in pages]
    for fold in range(FOLDS):
        weights = fit_choice([page for page, its in zip(pages, folds, strict=True) if its != fold])
        for page in (page for page, its in zip(pages, folds, strict=True) if its == fold):
            results.setdefault(page.group, []).append(page.is_right[page.best(weights)])
    for group, right in sorted(results.items()):
        print(f"{group:28} {mean(right):.3f} ({len(right)})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the labelled pages")
    weights = {"figure": fit_chances("figure", list(labelled_figures()))}
    pages = list(labelled_pages(parser.parse_args().data, weights["figure"]))
    leave_sites_out(pages)
    weights["subject"] = fit_choice(pages)
    kept = {name: {signal: w for signal, w in each.items() if abs(w) >= 0.02} for name, each in weights.items()}
    (Path(reading.__file__).parent / "data/score_weights.json").write_text(json.dumps(kept, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
