"""The pages about all missions: the list, the watches, the doctor and the models' download."""

from typing import Any

from starlette.responses import Response

from research_assets.engine.controls import PriceHistory
from research_assets.engine.doctor import verdict_for
from research_assets.engine.watches import alerts_of, watch_of
from research_assets.errors import ResearchError
from research_assets.registry import all_kinds
from research_assets.rendering.axes import Axis
from research_assets.service import downloads, watching
from research_assets.service.doctor import diagnose
from research_assets.service.listing import matches, overviews, source_name
from research_assets.service.reading import results_of
from research_assets.store.run_dir import RunDir
from research_assets.web.visit import WAS, WebRequest, see

_MISSIONS_A_PAGE, _WATCHES_A_PAGE = 50, 10
_ALERTS_SHOWN = 10


def rows_of(visit: WebRequest, *, follow_ups: bool = False) -> list[dict[str, Any]]:
    """The missions that fit the search, with their kind and source in words. A follow-up is found as its mission."""
    controls = {kind.name: kind.controls for kind in all_kinds()}
    rows = {row["mission_id"]: row for row in overviews(visit.settings)}
    for row in rows.values():
        own = controls.get(row["kind"])
        row["kind_title"] = (own and own.title) or row["kind"]
        row["source"] = ", ".join(map(source_name, row["sources"])) or (own.inputs.without_sources if own else "")
    return [
        row
        for row in rows.values()
        if follow_ups or row["follows"] not in rows
        if matches(row, visit.text("q"), row["kind_title"], row["source"], *(f["query"] for f in row["follow_ups"]))
    ]


def missions(visit: WebRequest) -> Response:
    return visit.page("missions.html", **_paged(visit, rows_of(visit), _MISSIONS_A_PAGE))


def watches(visit: WebRequest) -> Response:
    paged = _paged(visit, [row for row in rows_of(visit, follow_ups=True) if row["watch"]], _WATCHES_A_PAGE)
    for mission in paged["missions"]:
        mission |= _details(RunDir.of(visit.settings.runs_dir, mission["mission_id"]))
    return visit.page("watches.html", notifies=bool(visit.settings.notify_urls), no_prices=watching.NO_PRICES, **paged)


def watch(visit: WebRequest) -> Response:
    """What this tab left as it was shown stays as it is now, since another tab may have changed it."""
    same = [name for name in ("every", "below") if WAS + name in visit.values and name not in visit.changes()]
    every, below = visit.text("every"), visit.text("below") or None
    watching.watch(visit.run_dir, visit.settings, every, below, keep=[*same, "providers"])
    return see("/watches", "The watch is saved.")


def stop_watching(visit: WebRequest) -> Response:
    watching.unwatch(visit.run_dir)
    return see("/watches", "It is no longer watched.")


def doctor(visit: WebRequest, *, examines: bool = False) -> Response:
    diagnoses = diagnose(visit.settings) if examines else []
    verdicts = [verdict_for(kind, diagnoses, visit.settings) for kind in all_kinds() if examines]
    return visit.page("doctor.html", diagnoses=diagnoses, verdicts=verdicts, model=visit.settings.synthesis_model)


def models(visit: WebRequest) -> Response:
    """No content once all are there."""
    if not (missing := downloads.missing_models(visit.settings)):
        return Response(status_code=204)
    state = {"is_downloading": downloads.is_downloading(), "error": downloads.download_error()}
    return visit.page("models.html", 200, missing=missing, offers=bool(visit.text("offer")), **state)


def download_models(visit: WebRequest) -> Response:
    downloads.start_download(visit.settings)
    return Response(status_code=204)


def _paged(visit: WebRequest, found: list[dict[str, Any]], size: int) -> dict[str, Any]:
    start = visit.number("from") or 0
    more = start + size if start + size < len(found) else None
    return {"missions": found[start : start + size], "total": len(found), "search": visit.text("q"), "more": more}


def _details(run_dir: RunDir) -> dict[str, Any]:
    try:
        results = results_of(run_dir)
        return {
            "kind": results.kind,
            "stored": watch_of(run_dir, results.kind.watch_model),
            "alerts": alerts_of(run_dir)[::-1][:_ALERTS_SHOWN],
            "charts": list(map(_price_chart, results.kind.controls.history(results))),
            "error": "",
        }
    except ResearchError as error:
        return {"error": str(error)}


def _price_chart(history: PriceHistory) -> dict[str, Any]:
    """In percentages of its plot. The line goes in steps, since a price holds until it is seen to change."""
    times, amounts = [when.timestamp() for when, _ in history.points], [amount for _, amount in history.points]
    prices = Axis.covering(amounts, least_span=max(1, max(amounts) / 10), steps=2)
    if times[0] == times[-1]:
        times, amounts = [0, 1], amounts[-1:] * 2
    time = Axis(times[0], times[-1], 1)
    steps = [(when, each) for at, when in enumerate(times) for each in (amounts[max(at - 1, 0)], amounts[at])]
    line = [(time.x(when), prices.y(amount)) for when, amount in steps]
    ticks = [(prices.y(tick), history.money(tick)) for tick in prices.ticks]
    return {"history": history, "line": line, "ticks": ticks}
