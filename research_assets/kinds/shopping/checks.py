"""Shopping's asset checks. Each returns what is wrong, and none stops the run."""

from research_assets.engine.results import Results
from research_assets.kinds.shopping.models import CandidateList, Prices, Ranking, Synthesis, Task


def searches_planned(task: Task, _: Results) -> list[str]:
    """There is something to search for."""
    return [] if task.searches.candidates or task.parsed.named_items else ["No search for candidates is planned."]


def sites_agree(found: CandidateList, _: Results) -> list[str]:
    """Some candidate is listed by more than one site."""
    site_of = {source.id: source.site for source in found.sources}
    agreed = any(len({site_of.get(source_id) for source_id in c.source_ids}) > 1 for c in found.candidates)
    return [] if agreed else ["No candidate is listed by two sites."]


def most_priced(prices: Prices, _: Results) -> list[str]:
    """At least half of the candidates have a price."""
    priced = sum(series.current is not None for series in prices.series)
    return [] if 2 * priced >= len(prices.series) else [f"Only {priced} of {len(prices.series)} have a price."]


def has_pick(ranking: Ranking, _: Results) -> list[str]:
    """The evidence is enough for a pick."""
    return [] if ranking.pick else [ranking.explanation]


def grounded(synthesis: Synthesis, _: Results) -> list[str]:
    """The model stayed within the evidence."""
    dropped = synthesis.dropped_statements
    return [f"{dropped} statements were dropped."] if dropped else []
