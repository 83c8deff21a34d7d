"""Screening: the next paper, the list of all of them, and one paper whose decision is to change."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.responses import Response

from research_assets.engine.results import MissingArtifactError
from research_assets.engine.screening import Decision, Screening
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.rendering.axes import Axis
from research_assets.service.screening import screening_of
from research_assets.web.visit import WebRequest, see

_PAGE_ROWS = 50
_CHART_STEPS = 5
# The address holds all that a tab is in the middle of, so that two tabs can differ and a restart loses nothing.
_PLACE = ("as", "show", "q", "page")


def screen(visit: WebRequest, problem: str = "") -> Response:
    screening, reviewer, show = _screening(visit), _reviewer(visit), visit.text("show")
    if unread := visit.text("read"):
        return visit.page("screen_abstract.html", item=screening.item(unread, read=True))
    progress = screening.progress(reviewer, visit.text("q") if show else "")
    opened = visit.text("paper")
    item_id = opened or (None if show or (progress.reviewers and not reviewer) else progress.next)
    item = screening.item(item_id) if item_id else None
    rows = [row for row in progress.rows if show in ("all", row.standing)]
    pages = -(-len(rows) // _PAGE_ROWS) or 1
    page = min(visit.number("page") or 1, pages)
    return visit.mission_page(
        "screen.html",
        409 if problem else 200,
        address=lambda **changes: _address(visit, **changes),
        reviewer=reviewer,
        # A conflict is settled, and a settled decision changed, for both reviewers at once.
        voter="" if item and opened and (item.row.standing == "conflict" or "" in item.decisions) else reviewer,
        progress=progress,
        counts=Counter(row.standing for row in progress.rows),
        chart=_chart(progress.found),
        item=item,
        opened=opened,
        reasons=screening.reasons,
        show=show,
        search=visit.text("q"),
        rows=rows[(page - 1) * _PAGE_ROWS : page * _PAGE_ROWS],
        page=page,
        pages=pages,
        problem=problem,
    )


def decide(visit: WebRequest) -> Response:
    screening, score = _screening(visit), visit.number("score")
    try:
        if visit.text("undo"):
            screening.undo(visit.text("undo"), _reviewer(visit))
        elif visit.text("claim"):
            screening.claim(_reviewer(visit))
        else:
            decision = Decision(-1 if score is None else score, visit.text("reason"), visit.text("note"))
            screening.decide(visit.text("item"), decision, visit.text("voter"), visit.text("seen") or None)
    except BadInputError as error:
        return screen(visit, str(error))
    return see(_address(visit))


def _screening(visit: WebRequest) -> Screening:
    try:
        return screening_of(visit.run_dir, visit.settings)
    except (MissingArtifactError, InvalidArtifactError):
        raise HTTPException(409, "The papers are not ready for screening. The scan's page says why.") from None


def _reviewer(visit: WebRequest) -> str:
    return " ".join(visit.text("as").split())


def _address(visit: WebRequest, **changes: object) -> str:
    values = {name: visit.text(name) for name in _PLACE} | changes
    query = urlencode({name: value for name, value in values.items() if value})
    return f"{visit.here}/screen?{query}".rstrip("?")


def _chart(found: Sequence[bool]) -> dict[str, Any]:
    """Papers kept against papers screened, and each axis's ticks, in a box of 100 by 100."""
    across, up = (Axis.covering([0, most], _CHART_STEPS, _CHART_STEPS) for most in (len(found), sum(found)))
    return {
        "line": " ".join(f"{across.x(x)},{up.y(y)}" for x, y in enumerate(accumulate(found, initial=0))),
        "across": [(round(tick), across.x(tick)) for tick in across.ticks],
        "up": [(round(tick), up.y(tick)) for tick in up.ticks],
    }
