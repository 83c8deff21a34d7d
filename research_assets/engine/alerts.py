"""Starts a watch, and after each run tells its owner what is new: once per change."""

from contextlib import suppress

from research_assets.engine.mission import Mission
from research_assets.engine.results import Results
from research_assets.engine.status import FINISHED
from research_assets.engine.stored import ledger_of
from research_assets.engine.watches import next_due, save_watch, watch_lock, watch_of
from research_assets.errors import BadInputError, ResearchError
from research_assets.models import Watch
from research_assets.models.base import now
from research_assets.providers.alerts import send_alert
from research_assets.rendering.escaping import plain_text
from research_assets.store.documents import digest, validated
from research_assets.store.ledger import WATCH_FILE
from research_assets.store.run_dir import RunDir

FAILURES_BEFORE_ALERT = 3


def start_watch(results: Results, every: str, below: float | None) -> Watch:
    """What the report already says is taken as known. An offer under `below` is news even if it is not new."""
    run_dir = results.run_dir
    next_due(every, now())
    if below is not None and not below > 0:
        raise BadInputError("The amount to alert below must be a number above 0, such as 400.")
    fields = {"mission_id": results.task.mission_id, "every": every.strip(), "below": below}
    watch = validated(fields, Watch, WATCH_FILE)
    watch.last_attempt_at = watch.created_at
    with watch_lock(run_dir):
        if _has_results(run_dir):
            _, watch = _news(results, watch)
        try:
            earlier = watch_of(run_dir)
        except BadInputError:
            earlier = None
        if below is not None:
            watch.alerted_prices = earlier.alerted_prices if earlier and earlier.below == below else {}
        save_watch(run_dir, watch)
    return watch


def raise_alerts(mission: Mission, *, refreshed: bool) -> None:
    run_dir, results = mission.run_dir, mission.results()
    if watch_of(run_dir) is None:
        return
    with watch_lock(run_dir):
        if (watch := watch_of(run_dir)) is None:
            return
        complete = not mission.errors and _has_results(run_dir)
        failure = _why_refresh_failed(mission, results, complete=complete)
        if refreshed:
            watch.last_attempt_at, watch.failures = now(), watch.failures + 1 if failure else 0
        news, told = _news(results, watch) if complete else ([], watch.model_copy())
        told.alerted_failure = watch.failures >= FAILURES_BEFORE_ALERT
        if told.alerted_failure and not watch.alerted_failure:
            news.append(f"The last {watch.failures} refreshes failed: {failure}")
        # Saved first: a crash while sending must not make the mission due again at once.
        save_watch(run_dir, watch)
        if not news or _delivered(mission, news):
            save_watch(run_dir, told)


def _has_results(run_dir: RunDir) -> bool:
    records = ledger_of(run_dir).phases
    return bool(records) and all(record.state in FINISHED for record in records.values())


def _why_refresh_failed(mission: Mission, results: Results, *, complete: bool) -> str | None:
    if not complete:
        recorded = (record.error for record in ledger_of(mission.run_dir).phases.values() if record.error)
        return str(mission.errors[0]) if mission.errors else next(recorded, "the run did not finish.")
    return mission.kind.alerting.failure(results) if mission.kind.alerting else None


def _news(results: Results, watch: Watch) -> tuple[list[str], Watch]:
    """What the user does not know yet, and the watch as it stands once they do."""
    if alerting := results.kind.alerting:
        return alerting.news(results, watch)
    result = results.kind.result(results)
    told = watch.model_copy(update={"alerted_result": digest([result.headline, result.table])})
    changed = watch.alerted_result not in (None, told.alerted_result)
    return [f"The result changed. {result.headline}"] if changed else [], told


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
