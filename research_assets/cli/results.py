"""A mission's result, as the terminal shows it."""

from itertools import pairwise
from textwrap import fill

from research_assets.cli.output import shortened, table
from research_assets.kinds.shopping.models import Prices, PriceSeries, Ranking, Reviews, Verdict
from research_assets.kinds.shopping.report.descriptions import average_rating
from research_assets.rendering.wording import money
from research_assets.store.run_dir import RunDir

_LONGEST_NAME = 44


def ranked_table(run_dir: RunDir) -> str:
    """Empty if there is no ranking yet."""
    ranking = run_dir.read_if_present("ranking.json", Ranking)
    if ranking is None:
        return ""
    prices, reviews = run_dir.read_if_present("prices.json", Prices), run_dir.read_if_present("reviews.json", Reviews)
    price_of = {series.candidate_id: _price_text(series, prices.currency) for series in prices.series} if prices else {}
    rating_of = {summary.candidate_id: average_rating(summary) for summary in reviews.summaries} if reviews else {}
    rows = [
        (
            entry.rank,
            shortened(entry.name, _LONGEST_NAME),
            f"{entry.score * 100:.0f}",
            price_of.get(entry.candidate_id, "unknown"),
            rating_of.get(entry.candidate_id) or "unknown",
            len(entry.sites),
            ", ".join(map(_verdict_text, entry.verdicts)),
        )
        for entry in ranking.entries
    ]
    fit = "Fit" * any(entry.verdicts for entry in ranking.entries)
    pick = next((f"Pick: {entry.name}." for entry in ranking.entries if entry.candidate_id == ranking.pick), "No pick.")
    verdict = f"{pick} {ranking.explanation}"
    if any(above.score < below.score for above, below in pairwise(ranking.entries)):
        verdict += " Those that break a requirement or cost far more than the budget come last."
    return f"{table(['#', 'Name', 'Score', 'Price', 'Rating', 'Sites', fit], rows)}\n\n{fill(verdict, 80)}"


def _price_text(series: PriceSeries, currency: str) -> str:
    snapshot = series.current_snapshot
    if snapshot is None or series.current is None:
        return "unknown"
    before = {"from": "from ", "mention": "about "}.get(snapshot.kind, "")
    after = " (old)" if snapshot.state == "aged" else " (out of stock)" * (snapshot.in_stock is False)
    return f"{before}{money(series.current, currency, series.per)}{after}"


def _verdict_text(verdict: Verdict) -> str:
    return f"{verdict.constraint} {(verdict.leaning or verdict.status).replace('_', ' ')}"
