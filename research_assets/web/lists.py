"""The pages about all missions: the list, the watches and the doctor."""

from typing import Any

from starlette.responses import Response

from research_assets.engine.alert_log import alert_line, alerts_of
from research_assets.engine.doctor import outlook
from research_assets.engine.watches import watch_of
from research_assets.errors import ResearchError
from research_assets.registry import all_kinds
from research_assets.service import watching
from research_assets.service.doctor import diagnose
from research_assets.service.listing import overviews
from research_assets.service.reading import results_of
from research_assets.store.run_dir import RunDir
from research_assets.web.charts import price_line
from research_assets.web.visit import WAS, WebRequest, see

_MISSIONS_A_PAGE, _WATCHES_A_PAGE = 50, 10
_ALERTS_SHOWN = 10


def missions(visit: WebRequest) -> Response:
    return visit.page("missions.html", **_paged(visit, overviews(visit.settings, visit.text("q")), _MISSIONS_A_PAGE))


def watches(visit: WebRequest) -> Response:
    watched = [mission for mission in overviews(visit.settings, visit.text("q")) if mission["watch"]]
    paged = _paged(visit, watched, _WATCHES_A_PAGE)
    for mission in paged["missions"]:
        mission |= _details(RunDir.of(visit.settings.runs_dir, mission["mission_id"]))
    notifies = bool(visit.settings.notify_urls)
    return visit.page("watches.html", price_line=price_line, notifies=notifies, no_prices=watching.NO_PRICES, **paged)


def watch(visit: WebRequest) -> Response:
    """What this tab left as it was shown stays as it is now, since another tab may have changed it."""
    same = [name for name in ("every", "below") if WAS + name in visit.values and name not in visit.changes()]
    watching.watch(
        visit.run_dir, visit.settings, visit.text("every"), visit.text("below") or None, [*same, "providers"]
    )
    return see("/watches")


def stop_watching(visit: WebRequest) -> Response:
    watching.unwatch(visit.run_dir)
    return see("/watches")


def doctor(visit: WebRequest) -> Response:
    return visit.page("doctor.html", diagnoses=[], outlook="")


def examine(visit: WebRequest) -> Response:
    diagnoses = diagnose(visit.settings)
    return visit.page("doctor.html", diagnoses=diagnoses, outlook=outlook(diagnoses, visit.settings, all_kinds()))


def _paged(visit: WebRequest, found: list[dict[str, Any]], size: int) -> dict[str, Any]:
    start = visit.number("from") or 0
    more = start + size if start + size < len(found) else None
    return {"missions": found[start : start + size], "total": len(found), "search": visit.text("q"), "more": more}


def _details(run_dir: RunDir) -> dict[str, Any]:
    try:
        results = results_of(run_dir)
        alerts = [alert_line(alert) for alert in reversed(alerts_of(run_dir))][:_ALERTS_SHOWN]
        history = results.kind.controls.history(results)
        return {
            "kind": results.kind,
            "stored": watch_of(run_dir, results.kind.watch_model),
            "alerts": alerts,
            "history": history,
            "error": "",
        }
    except ResearchError as error:
        return {"error": str(error)}
