"""A mission's result, as the terminal shows it."""

from research_assets.engine.results import Result, Results
from research_assets.kinds.shopping.models import (
    CandidateList,
    Prices,
    PriceSeries,
    Ranking,
    Reviews,
    ReviewSummary,
    Verdict,
)
from research_assets.kinds.shopping.phases.cost import as_needed
from research_assets.kinds.shopping.report.descriptions import average_rating, main_reason, price_in_brief
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import shortened

_LONGEST_NAME = 30
_LONGEST_FIT = 17


def candidate_names(results: Results) -> dict[str, str]:
    found = results.get(CandidateList)
    return {candidate.id: candidate.name for candidate in found.candidates} if found else {}


def result_of(results: Results) -> Result:
    ranking, prices, reviews = results[Ranking], results.get(Prices), results.get(Reviews)
    costs = {entry.candidate_id: entry.cost for entry in ranking.entries}
    currency = prices.currency if prices else ""
    series = (
        {s.candidate_id: as_needed(s, costs.get(s.candidate_id), currency) for s in prices.series} if prices else {}
    )
    summaries = {summary.candidate_id: summary for summary in reviews.summaries} if reviews else {}
    rows = [
        (
            entry.rank,
            shortened(entry.name, _LONGEST_NAME),
            f"{entry.score * 100:.0f}",
            _price_text(series.get(entry.candidate_id), currency),
            average_rating(summaries.get(entry.candidate_id)) or "unknown",
            len(entry.sites),
            _fit_text(entry.verdicts),
        )
        for entry in ranking.entries
    ]
    fit = "Fit" * any(entry.verdicts for entry in ranking.entries)
    table = Table(["#", "Name", "Score", "Price", "Rating", "Sites", fit], rows)
    pick = next((entry for entry in ranking.entries if entry.candidate_id == ranking.pick), None)
    if pick is None:
        return Result(f"No pick. {ranking.explanation}", table, {"pick": ""})
    found, own = results.get(CandidateList), series.get(pick.candidate_id)
    listings = [m for c in (found.candidates if found else ()) if c.id == pick.candidate_id for m in c.mentions]
    reason = main_reason(pick, listings, summaries.get(pick.candidate_id) or ReviewSummary(candidate_id=""))
    verdict = f"{'Provisional pick' if ranking.provisional else 'Pick'}: {pick.name}. {reason} {ranking.explanation}"
    if found and found.broadened_to:
        verdict += f" The search was broadened to “{found.broadened_to}”."
    priced = {"price": own.current, "currency": currency, "per": own.per} if own and own.current is not None else {}
    return Result(verdict.strip(), table, {"pick": pick.name, **priced})


def _price_text(series: PriceSeries | None, currency: str) -> str:
    return price_in_brief(series, currency).replace(" per ", "/") if series else "unknown"


def _fit_text(verdicts: list[Verdict]) -> str:
    if broken := next((verdict.constraint for verdict in verdicts if verdict.status == "not_met"), None):
        return shortened(f"fails {broken}", _LONGEST_FIT)
    if len(verdicts) == 1:
        return verdicts[0].leaning or verdicts[0].status
    return f"{sum(verdict.status == 'met' for verdict in verdicts)} of {len(verdicts)} met" if verdicts else ""
