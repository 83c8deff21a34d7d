"""A mission's result, as the terminal shows it."""

from itertools import pairwise

from research_assets.engine.results import Result, Results
from research_assets.kinds.shopping.models import CandidateList, Prices, PriceSeries, Ranking, Reviews, Verdict
from research_assets.kinds.shopping.report.descriptions import average_rating
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import money, shortened

_LONGEST_NAME = 44


def candidate_names(results: Results) -> dict[str, str]:
    found = results.get(CandidateList)
    return {candidate.id: candidate.name for candidate in found.candidates} if found else {}


def result_of(results: Results) -> Result:
    ranking, prices, reviews = results[Ranking], results.get(Prices), results.get(Reviews)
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
    table = Table(["#", "Name", "Score", "Price", "Rating", "Sites", fit], rows)
    return Result(verdict, table, _summary(ranking, prices))


def _summary(ranking: Ranking, prices: Prices | None) -> dict[str, object]:
    pick = next((entry.name for entry in ranking.entries if entry.candidate_id == ranking.pick), "")
    for series in prices.series if prices else ():
        if prices and series.candidate_id == ranking.pick and series.current is not None:
            return {"pick": pick, "price": series.current, "currency": prices.currency, "per": series.per}
    return {"pick": pick}


def _price_text(series: PriceSeries, currency: str) -> str:
    snapshot = series.current_snapshot
    if snapshot is None or series.current is None:
        return "unknown"
    before = {"from": "from ", "mention": "about "}.get(snapshot.kind, "")
    after = " (old)" if snapshot.state == "aged" else " (out of stock)" * (snapshot.in_stock is False)
    return f"{before}{money(series.current, currency, series.per)}{after}"


def _verdict_text(verdict: Verdict) -> str:
    return f"{verdict.constraint} {(verdict.leaning or verdict.status).replace('_', ' ')}"
