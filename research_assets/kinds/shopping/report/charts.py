"""The geometry of the HTML report's charts.

Positions are percentages of the plot, so a chart fits any width while its text keeps its size.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from statistics import mode

from research_assets.kinds.shopping.models import Topic
from research_assets.kinds.shopping.report import descriptions
from research_assets.kinds.shopping.report.candidate import CandidateView, last_seen
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.rendering import wording
from research_assets.rendering.axes import Axis

MAX_CANDIDATES = 12
MAX_TOPICS = 7
MARK_WIDTH, MARK_HEIGHT = 5, 8.5


@dataclass(frozen=True)
class Dot:
    view: CandidateView
    x: float
    y: float
    mark_y: float
    """Where its numbered mark is drawn: at `y`, unless that would hide another."""
    label: str


@dataclass(frozen=True)
class Scatter:
    dots: list[Dot]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    unit: str
    budget: tuple[float, str] | None
    left_out: int


@dataclass(frozen=True)
class TopicGrid:
    topics: list[str]
    rows: list[tuple[CandidateView, list[Topic | None]]]
    most: int
    """The count that fills a bar."""


@dataclass(frozen=True)
class History:
    view: CandidateView
    lines: list[list[tuple[float, float]]]
    """One for each seller."""
    y_ticks: list[tuple[float, str]]
    first_day: str
    last_day: str


def price_against_rating(views: list[CandidateView], inputs: ReportInputs) -> Scatter | None:
    """None unless two candidates have a rating and a price in one unit."""
    known = [(v, v.prices.current, v.stars) for v in views if v.prices.current is not None and v.stars is not None]
    currency, query = inputs.prices.currency, inputs.task.parsed
    per = mode([view.prices.per for view, _, _ in known] or ["item"])
    known = [(view, price, stars) for view, price, stars in known if view.prices.per == per][:MAX_CANDIDATES]
    if len(known) < 2:
        return None
    budget = query.budget_max if query.budget_currency == currency and query.budget_per in (None, per) else None
    amounts = [price for _, price, _ in known] + ([budget] if budget else [])
    prices = Axis.covering(amounts, least_span=max(1, max(amounts) / 5))
    ratings = Axis.covering([stars for _, _, stars in known], least_span=0.4, ceiling=5)
    dots: list[Dot] = []
    for view, price, stars in known:
        x, y = prices.x(price), ratings.y(stars)
        label = f"{wording.money(price, currency)} · {descriptions.stars(stars)}"
        dots.append(Dot(view, x, y, _free_height(x, y, dots), label))
    return Scatter(
        dots=dots,
        x_ticks=[(prices.x(tick), wording.money(tick, currency)) for tick in prices.ticks],
        y_ticks=[(ratings.y(tick), f"{tick:.1f}") for tick in ratings.ticks],
        unit=wording.unit(per),
        budget=(prices.x(budget), wording.money(budget, currency)) if budget else None,
        left_out=len(views) - len(dots),
    )


def topics_by_candidate(views: list[CandidateView]) -> TopicGrid | None:
    judged = [(view, {t.topic: t for t in view.reviews.topics if t.positive or t.negative}) for view in views]
    judged = [(view, topics) for view, topics in judged if topics][:MAX_CANDIDATES]
    if not judged:
        return None
    names = [name for name, _ in Counter(name for _, topics in judged for name in topics).most_common(MAX_TOPICS)]
    rows = [(view, [topics.get(name) for name in names]) for view, topics in judged]
    most = max(max(topic.positive, topic.negative) for _, topics in rows for topic in topics if topic)
    return TopicGrid(names, rows, most)


def price_histories(views: list[CandidateView], currency: str) -> list[History]:
    """For each candidate with a price that was seen on more than one day."""
    return [history for view in views if (history := _history(view, currency))][:MAX_CANDIDATES]


def _free_height(x: float, y: float, placed: list[Dot]) -> float:
    taken = [dot.mark_y for dot in placed if abs(dot.x - x) < MARK_WIDTH]
    free = (height for height in range(101) if all(abs(height - other) >= MARK_HEIGHT for other in taken))
    hides_another = any(abs(y - other) < MARK_HEIGHT * 0.75 for other in taken)
    return min(free, key=lambda height: abs(height - y), default=y) if hides_another else y


def _history(view: CandidateView, currency: str) -> History | None:
    by_offer: dict[tuple[object, ...], list[tuple[date, float]]] = defaultdict(list)
    for s in view.prices.snapshots:
        amount, source = s.amount_in(currency), view.prices.source_of(s)
        if amount is not None and s.per == view.prices.per and s.kind != "mention" and not s.unconfirmed:
            offer = source and source.url, s.seller, s.kind, s.plan, s.billing, s.seats, s.check_in
            by_offer[offer] += [(s.observed_at.date(), amount), (last_seen(s), amount)]
    days = [day for points in by_offer.values() for day, _ in points]
    if len(set(days)) < 2:
        return None
    amounts = [amount for points in by_offer.values() for _, amount in points]
    prices = Axis.covering(amounts, least_span=max(1, max(amounts) / 10), steps=2)
    time = Axis(min(days).toordinal(), max(days).toordinal(), 1)
    return History(
        view=view,
        lines=[[(time.x(day.toordinal()), prices.y(amount)) for day, amount in line] for line in by_offer.values()],
        y_ticks=[(prices.y(tick), wording.money(tick, currency)) for tick in prices.ticks],
        first_day=wording.day(min(days)),
        last_day=wording.day(max(days)),
    )
