"""alerts.json: every alert that a mission has raised, whether or not it could be sent."""

from research_assets.models.state import Alert, Alerts
from research_assets.store.atomic import write_atomically
from research_assets.store.documents import serialised
from research_assets.store.ledger import ALERTS_FILE
from research_assets.store.run_dir import RunDir

_MAX_KEPT = 200


def alerts_of(run_dir: RunDir) -> list[Alert]:
    stored = run_dir.read_if_present(ALERTS_FILE, Alerts)
    return stored.alerts if stored else []


def keep_alerts(run_dir: RunDir, mission_id: str, alerts: list[Alert]) -> None:
    """Only while the watch's lock is held."""
    document = Alerts(mission_id=mission_id, alerts=alerts[-_MAX_KEPT:])
    write_atomically(run_dir.path / ALERTS_FILE, serialised(document, ALERTS_FILE))


def alert_line(alert: Alert) -> str:
    return f"{alert.raised_at:%Y-%m-%d %H:%M} UTC: {alert.text}" + " (not yet delivered)" * alert.pending
