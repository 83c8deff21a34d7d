"""Starts a watch, and after each run tells its owner what is new: once per change."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from research_assets.errors import BadInputError, ResearchError
from research_assets.kinds.shopping.models import CandidateList, Prices, PriceSeries, PriceSnapshot, Ranking, Task
from research_assets.kinds.shopping.phases.price_history import is_foreign
from research_assets.kinds.shopping.phases.verdicts import cost_against_budget
from research_assets.missions.mission import Mission
from research_assets.missions.status import FINISHED
from research_assets.missions.stored import artifact, ledger_of, task_of
from research_assets.missions.watching import WATCH_FILE, next_due, save_watch, watch_of, watch_turn
from research_assets.models import Watch
from research_assets.models.base import now
from research_assets.providers.alerts import send_alert
from research_assets.rendering.escaping import plain_text
from research_assets.rendering.wording import money
from research_assets.store.documents import validated
from research_assets.store.run_dir import RunDir

FAILURES_BEFORE_ALERT = 3


@dataclass(frozen=True)
class _Offer:
    amount: float
    low: bool
    text: str


def start_watch(run_dir: RunDir, every: str, below: float | None) -> Watch:
    """What the report already says is taken as known. An offer under `below` is news even if it is not new."""
    next_due(every, now())
    if below is not None and not below > 0:
        raise BadInputError("The amount to alert below must be a number above 0, such as 400.")
    fields = {"mission_id": task_of(run_dir).mission_id, "every": every.strip(), "below": below}
    watch = validated(fields, Watch, WATCH_FILE)
    watch.last_attempt_at = watch.created_at
    with watch_turn(run_dir):
        if _has_results(run_dir):
            _, watch = _news(run_dir, watch)
        try:
            earlier = watch_of(run_dir)
        except BadInputError:
            earlier = None
        if below is not None:
            watch.alerted_prices = earlier.alerted_prices if earlier and earlier.below == below else {}
        save_watch(run_dir, watch)
    return watch


def raise_alerts(mission: Mission, *, refreshed: bool) -> None:
    run_dir = mission.run_dir
    if watch_of(run_dir) is None:
        return
    with watch_turn(run_dir):
        if (watch := watch_of(run_dir)) is None:
            return
        complete = not mission.errors and _has_results(run_dir)
        failure = _why_refresh_failed(mission, complete=complete)
        if refreshed:
            watch.last_attempt_at, watch.failures = now(), watch.failures + 1 if failure else 0
        news, told = _news(run_dir, watch) if complete else ([], watch.model_copy())
        told.alerted_failure = watch.failures >= FAILURES_BEFORE_ALERT
        if told.alerted_failure and not watch.alerted_failure:
            news.append(f"The last {watch.failures} refreshes failed: {failure}")
        # Saved first: a crash while sending must not make the mission due again at once.
        save_watch(run_dir, watch)
        if not news or _delivered(mission, news):
            save_watch(run_dir, told)


def _has_results(run_dir: RunDir) -> bool:
    records = ledger_of(run_dir).phases
    return "report" in records and all(record.state in FINISHED for record in records.values())


def _why_refresh_failed(mission: Mission, *, complete: bool) -> str | None:
    if not complete:
        recorded = (record.error for record in ledger_of(mission.run_dir).phases.values() if record.error)
        return str(mission.errors[0]) if mission.errors else next(recorded, "the run did not finish.")
    prices = artifact(mission.run_dir, Prices)
    states = {snapshot.state for series in prices.series for snapshot in series.snapshots if snapshot.source_id}
    if prices.gaps and "live" not in states and ("aged" in states or any(gap.retryable for gap in prices.gaps)):
        gap = prices.gaps[0]
        return f"no price could be checked ({gap.reason}). {gap.url or ''}".strip()
    return None


def _news(run_dir: RunDir, watch: Watch) -> tuple[list[str], Watch]:
    """What the user does not know yet, and the watch as it stands once they do."""
    task, prices, ranking = task_of(run_dir), artifact(run_dir, Prices), artifact(run_dir, Ranking)
    names = {entry.candidate_id: entry.name for entry in ranking.entries}
    told, news = watch.model_copy(deep=True), []
    for series in (series for series in prices.series if series.candidate_id in names):
        known = watch.alerted_prices.get(series.candidate_id)
        offer = min(_real_offers(task, prices, series, watch.below), key=lambda offer: offer.amount, default=None)
        if offer and offer.low:
            told.alerted_prices[series.candidate_id] = offer.amount
            if known is None or offer.amount < known:
                news.append(f"{names[series.candidate_id]} is {offer.text}")
        elif not any(snapshot.state == "aged" for snapshot in series.snapshots):
            told.alerted_prices.pop(series.candidate_id, None)
    told.alerted_pick = ranking.pick or ""
    if watch.alerted_pick is None:
        return (news if watch.below is not None else []), told
    if told.alerted_pick != watch.alerted_pick:
        news.insert(0, _about_the_pick(run_dir, ranking, names))
    return news, told


def _real_offers(task: Task, prices: Prices, series: PriceSeries, below: float | None) -> Iterator[_Offer]:
    for snapshot in series.snapshots:
        amount, source = snapshot.amount_in(prices.currency), series.source_of(snapshot)
        if amount and source and snapshot.per == series.per and _can_be_bought(snapshot, task):
            cost = (
                amount
                if below is not None
                else cost_against_budget(task, prices, series.model_copy(update={"current": amount}))
            )
            limit = below if below is not None else task.parsed.budget_max
            if cost is not None and limit is not None:
                price, under = money(snapshot.amount, snapshot.currency, snapshot.per), money(limit, prices.currency)
                yield _Offer(
                    amount, cost < limit, f"{price} at {snapshot.seller or source.site}, under {under}: {source.url}"
                )


def _can_be_bought(snapshot: PriceSnapshot, task: Task) -> bool:
    offered = snapshot.kind in ("offer", "dated_offer") and snapshot.state == "live"
    return offered and snapshot.in_stock is not False and not is_foreign(snapshot, task)


def _about_the_pick(run_dir: RunDir, ranking: Ranking, names: dict[str, str]) -> str:
    if ranking.pick is None:
        return f"There is no longer a pick. {ranking.explanation}"
    listing = artifact(run_dir, CandidateList)
    priced = [s for s in artifact(run_dir, Prices).series if s.candidate_id == ranking.pick]
    offers = [series.source_of(series.current_snapshot) for series in priced if series.current_snapshot]
    lists = [s for c in listing.candidates if c.id == ranking.pick for s in listing.sources if s.id in c.source_ids]
    link = next((f": {source.url}" for source in (*offers, *lists) if source), ".")
    return f"The pick is now {names.get(ranking.pick, ranking.pick)}{link}"


def _delivered(mission: Mission, news: list[str]) -> bool:
    """False only if every address failed; the next run then tries again."""
    lines, urls = [plain_text(mission.settings.redact(line)) for line in news], mission.settings.notify_urls
    title = f"Research Assets: {mission.run_dir.name}"
    problems = send_alert(mission.settings, title, "\n".join(lines)) if urls else []
    mission.notices += [*(f"Alert: {line}" for line in lines), *(f"Alert not delivered: {p}" for p in problems)]
    with suppress(ResearchError):
        for notice in mission.notices:
            mission.log(None, "alert", notice)
    return not urls or len(problems) < len(urls)
