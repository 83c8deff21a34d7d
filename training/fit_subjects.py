"""Fits the weights that read a page about one thing, or scores them on sites that were left out of the fit.

    python training/fit_subjects.py DATA                   writes reading/data/subject_weights.json
    python training/fit_subjects.py DATA --leave-sites-out

It fits on `DATA/pages` and the invented pages in `training/pages`. `DATA/more/pages` is only ever scored.
"""

import argparse
import gzip
import json
import runpy
import tomllib
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import regression

from research_assets.kinds.shopping import reading
from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.document import parse_document
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, choose, score
from research_assets.kinds.shopping.reading.subject.details import quoted_prices
from research_assets.kinds.shopping.reading.subject.identity import Rivals, propose
from research_assets.kinds.shopping.reading.subject.plans import vendor_of
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.text.sites import site_of

FOLDS = 5
HERE = Path(__file__).parent
KINDS = {"offers": "shop", "shops": "shop", "reviews": "review"}


class Example(NamedTuple):
    source: str
    url: str
    kind: str | None
    is_list: bool
    amounts: list[float] | None
    """The right prices, or None if they are not labelled."""
    likeness: dict[str, float]
    """Of each proposed name to the right one."""
    rivals: Rivals
    quoted: list[tuple[Price, Signals]]

    def is_right(self, price: Price | None) -> bool:
        return any(abs(price.amount - each) < 0.011 for each in self.amounts or ()) if price else not self.amounts


def labelled_pages(data: Path) -> Iterator[tuple[str, str | None, bytes, dict[str, Any]]]:
    """Each page's source, kind, markup and labels."""
    for path in sorted(HERE.glob("pages/subjects/*.jsonl")):
        for row in map(json.loads, path.read_text("utf-8").splitlines()):
            yield "invented", KINDS.get(path.stem.partition("-")[0]), row["html"].encode(), row
    for source, root in (("invented", HERE / "pages"), ("pages", data / "pages"), ("more", data / "more/pages")):
        for gold in sorted(root.rglob("gold.jsonl")):
            rows = {row.get("file"): row for row in map(json.loads, gold.read_text("utf-8").splitlines())}
            for name, row in rows.items():
                if gold.parent.name in KINDS or "items" in row:
                    html = (gold.parent / name).read_bytes()
                    yield (
                        source,
                        KINDS.get(gold.parent.name),
                        gzip.decompress(html) if name.endswith(".gz") else html,
                        row,
                    )


def examples(data: Path) -> Iterator[Example]:
    likeness = runpy.run_path(str(data.parent / "bin/score"))["likeness"]
    for source, kind, html, row in labelled_pages(data):
        regions = Regions(parse_document(html, row["url"]))
        if not vendor_of(regions):
            rivals = propose(regions)
            amounts = list(filter(None, [row["price"], *row.get("price_also_ok", ())])) if "price" in row else None
            names = {name: likeness(name, row["name"]) for name in rivals.names if kind == "review"}
            quoted = quoted_prices(regions, row["name"]) if kind == "review" else []
            yield Example(source, row["url"], kind, bool(row.get("items")), amounts, names, rivals, quoted)


def fit(pages: Sequence[Example]) -> dict[str, Weights]:
    """The kind comes last, since its signals hold those of the best name and price."""
    names = [regression.Rivals(list(e.rivals.names.values()), list(e.likeness.values())) for e in pages if e.likeness]
    asked = [(e, [(a.price, signals) for a, signals in e.rivals.prices.items()]) for e in pages if e.kind == "shop"]
    weights = {
        "subject": regression.fit_rivals("subject", names),
        "price": _fit_prices("price", asked),
        "quoted": _fit_prices("quoted", [(e, e.quoted) for e in pages if e.amounts is not None]),
    }
    contests = []
    for example in pages:
        kinds = {None: {}, **example.rivals.rank(weights)[2]}
        # A round-up reads like a review, and its list overrules one that is not announced.
        is_overruled = example.is_list and not kinds.get("review", {"announced": 1})["announced"]
        merits = [kind == example.kind for kind in kinds]
        contests.append(regression.Rivals(list(kinds.values()), merits, 0.25 if is_overruled else 1))
    return weights | {"kind": regression.fit_rivals("kind", contests)}


def _fit_prices(decision: str, pages: Sequence[tuple[Example, list[tuple[Price, Signals]]]]) -> Weights:
    """A page may show the right amount several times. Only the likeliest of those has to win."""
    weights: Weights = regression.PRIORS[decision]
    for _ in range(2):
        contests = []
        for example, found in pages:
            rivals: list[tuple[Price | None, Signals]] = [*found, (None, {})]
            right = [(score(signals, weights), signals) for price, signals in rivals if example.is_right(price)]
            wrong = [signals for price, signals in rivals if not example.is_right(price)]
            if right and wrong:
                best = max(right, key=lambda pair: pair[0])[1]
                contests.append(regression.Rivals([best, *wrong], [1] + [0] * len(wrong)))
        weights = regression.fit_rivals(decision, contests)
    return weights


def outcomes(example: Example, weights: dict[str, Weights]) -> Iterator[tuple[str, bool, object]]:
    """What was asked of the page, whether the answer is right, and the answer."""
    name, asking, kinds = example.rivals.rank(weights)
    kind, probability = choose(list(kinds.items()), weights["kind"])
    yield f"{example.kind or 'other'} pages known", kind == example.kind, (kind, round(probability, 2))
    if example.kind == "review":
        yield "reviewed item named", kind == "review" and bool(example.likeness.get(name)), name
        if example.amounts is not None:
            price, _ = choose(example.quoted, weights["quoted"])
            yield "review's price right", example.is_right(price), price and price.amount
    elif example.kind == "shop":
        price = (asking.price if asking else next(iter(example.rivals.rates), None)) if kind == "shop" else None
        yield "shop's price right", example.is_right(price), price and price.amount


def leave_sites_out(pages: Sequence[Example], report: Callable[[str], None]) -> None:
    figures: dict[tuple[str, str], list[bool]] = defaultdict(list)
    folds = [zlib.crc32(site_of(example.url).encode()) % FOLDS for example in pages]
    for fold in range(FOLDS):
        weights = fit([e for e, own in zip(pages, folds, strict=True) if own != fold and e.source != "more"])
        for example in (e for e, own in zip(pages, folds, strict=True) if own == fold):
            for figure, is_right, said in outcomes(example, weights):
                figures[figure, example.source].append(is_right)
                if not is_right and example.source != "more":
                    report(f"{figure}: {example.url[:90]} gave {said}")
    for (figure, source), values in sorted(figures.items()):
        print(f"{figure:24} {source:9} {mean(values):.3f} ({len(values)})")


def load_priors() -> None:
    priors = tomllib.loads((HERE / "subject_priors.toml").read_text("utf-8"))
    regression.PRIORS["penalty"] |= priors.pop("penalty")
    regression.PRIORS.update(priors)


def write(pages: Sequence[Example]) -> None:
    weights = fit([example for example in pages if example.source != "more"])
    target = Path(reading.__file__).parent / "data/subject_weights.json"
    target.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the labelled pages, with `bin/score` beside them")
    parser.add_argument("--leave-sites-out", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misses")
    arguments = parser.parse_args()
    load_priors()
    pages = list(examples(arguments.data))
    if arguments.leave_sites_out:
        leave_sites_out(pages, print if arguments.verbose else lambda _: None)
    else:
        write(pages)


if __name__ == "__main__":
    main()
