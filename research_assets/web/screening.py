"""Screening, one item at a time."""

from starlette.responses import Response

from research_assets.errors import BadInputError
from research_assets.service.listing import overview_of
from research_assets.service.screening import screening_of
from research_assets.web.charts import found_line
from research_assets.web.visit import WebRequest, see


def screen(visit: WebRequest) -> Response:
    screening = screening_of(visit.run_dir, visit.settings)
    state = screening.state()
    return visit.page(
        "screen.html",
        mission=overview_of(visit.run_dir),
        state=state,
        last=screening.last(),
        line=found_line(state.kept),
    )


def decide(visit: WebRequest) -> Response:
    screening, score = screening_of(visit.run_dir, visit.settings), visit.number("score")
    if visit.text("undo"):
        screening.undo(visit.text("undo"))
    elif score is None:
        raise BadInputError("Give a score from 0 to 3.")
    else:
        screening.decide(visit.text("item"), score)
    return see(f"/missions/{visit.run_dir.name}/screen")
