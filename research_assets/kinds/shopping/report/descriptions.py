"""How ratings, prices, queries and stays are put into words, for the reports and the terminal."""

from collections.abc import Sequence

from research_assets.kinds.shopping.models import ParsedQuery, PriceSeries, ReviewSummary, Stay, Task
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.wording import counted, days, money, sentence


def stars(value: float) -> str:
    """To one decimal. A half rounds up, which binary fractions such as 4.35 would not."""
    return f"{value + 1e-9:.1f}"


def out_of_five(summary: ReviewSummary) -> float | None:
    """The average rating, so that candidates rated on different scales compare."""
    average, scale = summary.average_rating, summary.rating_scale
    return average / scale * 5 if average is not None and scale else None


def average_rating(summary: ReviewSummary) -> str | None:
    return None if (average := out_of_five(summary)) is None else f"{stars(average)}/5"


def describe_query(task: Task) -> list[tuple[str, str]]:
    """How the query was read, as labels and values. What it did not mention is left out."""
    query = task.parsed
    rows = [
        ("Looking for", query.topic if query.category in query.topic else f"{query.topic} ({query.category})"),
        ("Comparing", ", ".join(query.named_items)),
        ("Leaving out", ", ".join(query.excluded_items)),
        ("Place", query.location or ""),
        ("Dates", _dates(query)),
        ("Party", _party(query.adults, query.children, query.child_ages, query.rooms)),
        ("Seats", str(query.seats or "")),
        ("Budget", describe_budget(query)),
        ("Must have", ", ".join(query.constraints)),
        ("For", ", ".join(query.uses)),
        ("Region", task.config.region),
        ("Sites left out", ", ".join(task.config.exclude_sites)),
        ("Assumed", " ".join(map(sentence, query.assumptions))),
    ]
    return [(label, plain_text(value)) for label, value in rows if value]


def title_of(task: Task) -> str:
    """The query as typed, until a refinement or a correction outdates it."""
    if not task.is_corrected:
        return task.raw_query
    query = task.parsed
    thing = f"{query.topic} in {query.location}" if query.location else query.topic
    uses = [f"for {use}" for use in query.uses if use not in query.topic]
    return ", ".join(filter(None, [thing, _dates(query), describe_budget(query), *query.constraints, *uses]))


def price_in_brief(series: PriceSeries, currency: str) -> str:
    snapshot = series.current_snapshot
    if snapshot is None or series.current is None:
        return "unknown"
    before = {"from": "from ", "mention": "about "}.get(snapshot.kind, "")
    after = " (old)" if snapshot.state == "aged" else " (out of stock)" * (snapshot.in_stock is False)
    return f"{before}{money(series.current, currency, series.per)}{after}"


def describe_budget(query: ParsedQuery) -> str:
    low, high, currency = query.budget_min, query.budget_max, query.budget_currency
    if high is None:
        return f"at least {money(low, currency, query.budget_per)}" if low else ""
    return f"{money(low, currency) if low else 'up'} to {money(high, currency, query.budget_per)}"


def describe_stay(stay: Stay) -> str:
    party = _party(stay.adults, len(stay.child_ages), stay.child_ages, stay.rooms)
    return f"{days(stay.check_in, stay.check_out)} ({counted(stay.nights, 'night')}), {party}"


def _dates(query: ParsedQuery) -> str:
    if query.start_date is None:
        return query.period or ""
    return days(query.start_date, query.end_date or query.start_date)


def _party(adults: int | None, children: int | None, ages: Sequence[int], rooms: int | None) -> str:
    aged = f" (aged {', '.join(map(str, ages))})" if ages else ""
    children = children or len(ages)
    parts = [
        counted(adults, "adult") if adults else "",
        counted(children, "child", "children") + aged if children else "",
        counted(rooms, "room") if rooms else "",
    ]
    return ", ".join(filter(None, parts))
