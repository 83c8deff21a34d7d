"""Starts a watch, and after each run tells its owner what is new: once per change."""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from research_assets.engine.kind import MissionKind, MissionResults
from research_assets.engine.mission import Mission
from research_assets.engine.status import has_results, providers_from
from research_assets.engine.step import Step
from research_assets.engine.stored import ledger_of
from research_assets.engine.watches import (
    alert_line,
    alerts_of,
    keep_alerts,
    next_due,
    save_settings,
    save_watch,
    watch_lock,
    watch_of,
    watch_settings,
)
from research_assets.errors import BadInputError, ResearchError
from research_assets.models.base import now
from research_assets.models.state import FAILURES_BEFORE_ALERT, Alert, Watch
from research_assets.providers.alerts import UNANSWERED, send_alert
from research_assets.rendering.escaping import plain_text
from research_assets.settings import Settings
from research_assets.store.documents import digest, validated
from research_assets.store.evidence import Reply, Request
from research_assets.store.ledger import WATCH_FILE
from research_assets.store.rounds import all_rounds

MAX_THRESHOLD = 1e12


def checked_watch(kind: MissionKind[Any], mission_id: str, every: str, below: float | None) -> Watch:
    next_due(every, now())
    if below is not None and not (kind.alerting and kind.alerting.read_amount):
        raise BadInputError(f"A {kind.name} mission has no prices to alert below.")
    if below is not None and not 0 < below <= MAX_THRESHOLD:
        raise BadInputError("The amount to alert below must be a number above 0, such as 400.")
    return validated({"mission_id": mission_id, "every": every.strip()}, kind.watch_model, WATCH_FILE)


def start_watch(
    results: MissionResults,
    settings: Settings,
    every: str,
    below: float | None,
    unit: str | None = None,
    keep: Collection[str] = (),
) -> Watch:
    """Starts or changes the watch. One that exists keeps those of `every`, `below` and `providers` named in `keep`.

    What the report already says is taken as known.
    """
    run_dir, watch = results.run_dir, checked_watch(results.kind, results.task.mission_id, every, below)
    watch.last_attempt_at = watch.created_at
    with watch_lock(run_dir):
        try:
            earlier = watch_of(run_dir, type(watch))
        except BadInputError:
            earlier = None
        if earlier and "every" in keep:
            watch.every = earlier.every
        if earlier and "below" in keep:
            below, unit = earlier.threshold or (None, None)
        if earlier and "providers" in keep:
            watch.providers, watch.notifies = earlier.providers, earlier.notifies
        else:
            watch.providers = providers_from(settings, results.task, results.kind.switches)
            watch.notifies = bool(settings.notify_urls)
            save_settings(run_dir, settings)
        if has_results(run_dir):
            _, watch = _news(results, watch)
        if below is not None:
            watch.set_threshold(below, unit, earlier)
        save_watch(run_dir, watch)
    return watch


def raise_alerts(mission: Mission, *, refreshed: bool) -> None:
    run_dir, results = mission.run_dir, mission.results()
    if watch_of(run_dir) is None:
        return
    with watch_lock(run_dir):
        if (watch := watch_of(run_dir, mission.kind.watch_model)) is None:
            return
        complete = not mission.errors and has_results(run_dir)
        failure = _why_refresh_failed(mission, results, complete=complete)
        if refreshed:
            watch.last_attempt_at, watch.failures = now(), watch.failures + 1 if failure else 0
        news, told = _news(results, watch) if complete else ([], watch.model_copy())
        told.alerted_failure = watch.failures >= FAILURES_BEFORE_ALERT
        if told.alerted_failure and not watch.alerted_failure:
            news.append(f"The last {watch.failures} refreshes failed: {failure}")
        lines = [plain_text(mission.settings.redact(line)) for line in news]
        alerts = alerts_of(run_dir)
        waiting = {alert.text for alert in alerts if alert.pending}
        alerts += [Alert(raised_at=now(), text=line, pending=True) for line in lines if line not in waiting]
        # In this order, a crash neither loses an alert nor raises it twice.
        if lines:
            keep_alerts(run_dir, watch.mission_id, alerts)
        save_watch(run_dir, told)
        if pending := [alert.text for alert in alerts if alert.pending]:
            notifies = bool(watch_settings(run_dir, mission.settings).notify_urls)
            for alert in alerts:
                alert.sent |= alert.pending and notifies
            # Marked first: after a crash, an alert is only in the mission rather than sent twice.
            keep_alerts(run_dir, watch.mission_id, [alert.model_copy(update={"pending": False}) for alert in alerts])
            if not _delivered(mission, watch, pending):
                keep_alerts(run_dir, watch.mission_id, alerts)


def alerts_for_report(results: MissionResults) -> list[str]:
    """The latest first, with the news that this run is about to raise."""
    watch = watch_of(results.run_dir, results.kind.watch_model)
    news = _news(results, watch)[0] if watch and results.kind.alerting else []
    return [*(f"New: {line}" for line in news), *map(alert_line, reversed(alerts_of(results.run_dir)))]


def recorded_alerts(kind: MissionKind[Any], step: Step) -> list[str]:
    """The report's alerts, kept as evidence, since a replay has no watch."""
    evidence, records = step.evidence, ledger_of(step.run_dir).phases
    request = Request("alerts", "watch", digest([records[name].output for name in kind.carried]))
    results = MissionResults(kind, step.run_dir, step.results.loaded)
    lines = [] if step.replaying else alerts_for_report(results)
    for text in [] if step.replaying else _outgoing(results, step.access.settings):
        evidence.recorded(Request("alerts", "RESEARCH_NOTIFY", text), lambda: Reply("empty"))
    if not (lines or evidence.peek(request)):
        return []
    entry = evidence.recorded(request, lambda: Reply("ok", json.dumps(lines).encode(), "application/json"))
    return list(json.loads(evidence.body(entry)))


def _outgoing(results: MissionResults, settings: Settings) -> list[str]:
    """The alerts that have been sent, and those that this run is about to send."""
    alerts, watch = alerts_of(results.run_dir), watch_of(results.run_dir, results.kind.watch_model)
    texts = [alert.text for alert in alerts if alert.sent]
    if watch and watch_settings(results.run_dir, settings).notify_urls:
        texts += [alert.text for alert in alerts if alert.pending]
        with suppress(ResearchError):  # A kind's result may need a phase that comes after its report.
            texts += [plain_text(settings.redact(line)) for line in _news(results, watch)[0]]
    return texts


def _why_refresh_failed(mission: Mission, results: MissionResults, *, complete: bool) -> str | None:
    records = ledger_of(mission.run_dir).phases
    if not complete:
        recorded = (record.error for record in records.values() if record.error)
        return str(mission.errors[0]) if mission.errors else next(recorded, "the run did not finish.")
    refreshed = all_rounds(mission.run_dir)[-1].scope
    outage = next((record.outage for name, record in records.items() if name in refreshed and record.outage), None)
    return (mission.kind.alerting and mission.kind.alerting.failure(results)) or outage


def _news(results: MissionResults, watch: Watch) -> tuple[list[str], Watch]:
    """What the user does not know yet, and the watch as it stands once they do."""
    if alerting := results.kind.alerting:
        return alerting.news(results, watch)
    result = results.kind.result(results)
    told = watch.model_copy(update={"alerted_result": digest([result.headline, result.table])})
    changed = watch.alerted_result not in (None, told.alerted_result)
    return [f"The result changed. {result.headline}"] if changed else [], told


def _delivered(mission: Mission, watch: Watch, lines: list[str]) -> bool:
    """False if every address failed, or this run lacks those that the watch was set with."""
    settings = watch_settings(mission.run_dir, mission.settings)
    urls = settings.notify_urls
    title = f"Research Assets: {mission.run_dir.name}"
    unset = ["RESEARCH_NOTIFY is not set."] if watch.notifies else []
    problems = send_alert(settings, title, "\n".join(lines)) if urls else unset
    # One that got no answer has most likely arrived, and would arrive again at every run.
    failed = [problem for problem in problems if UNANSWERED not in problem]
    mission.notices += [*(f"Alert: {line}" for line in lines), *(f"Alert not delivered: {p}" for p in failed)]
    mission.notices += [f"Alert sent, but not confirmed: {p}" for p in problems if p not in failed]
    with suppress(ResearchError):
        for notice in mission.notices:
            mission.log(None, "alert", notice)
    return len(failed) < (len(urls) or 1)
