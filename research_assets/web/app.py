"""The routes, and the guard before them."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from research_assets.errors import BadInputError, ResearchError
from research_assets.rendering.html import static
from research_assets.service.background import Runner
from research_assets.store.uploads import MAX_UPLOAD_MB, forget_uploads
from research_assets.web import actions, asking, documents, lists, missions, screening
from research_assets.web.visit import SAID, WebRequest

Handler = Callable[[WebRequest], Response]

_MAX_FORM_MB = 1
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, a browser would send a form's Origin as null.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_MISSION, _UPLOADS = "/missions/{mission}", "/uploads"


def _static(media_type: str, suffix: str, first: str = "") -> Handler:
    """Every static file of that type as one, in the order of their names."""
    paths = sorted(Path(__file__).parent.glob(f"static/*{suffix}"))
    content = "\n".join([first, *(path.read_text("utf-8") for path in paths)])
    return lambda _visit: Response(content, media_type=media_type)


_ROUTES: dict[str, Handler] = {
    "GET /": asking.front,
    "POST /read": asking.read,
    "POST /start": asking.start,
    "POST /demo": asking.demo,
    f"POST {_UPLOADS}": actions.upload,
    "GET /models": lists.models,
    "POST /models": lists.download_models,
    "GET /missions": lists.missions,
    "GET /watches": lists.watches,
    "GET /doctor": lists.doctor,
    "POST /doctor": partial(lists.doctor, examines=True),
    f"GET {_MISSION}": missions.mission,
    f"GET {_MISSION}/progress": missions.progress,
    f"POST {_MISSION}/resume": actions.resume,
    f"POST {_MISSION}/refresh": actions.refresh,
    f"POST {_MISSION}/cancel": actions.cancel,
    f"POST {_MISSION}/amend/{{verb}}": actions.amend,
    f"POST {_MISSION}/undo": actions.undo,
    f"POST {_MISSION}/read": actions.read,
    f"POST {_MISSION}/go-on": actions.go_on,
    f"POST {_MISSION}/inputs": actions.change_inputs,
    f"GET {_MISSION}/tables": actions.tables,
    f"POST {_MISSION}/rename": actions.rename,
    f"POST {_MISSION}/delete": actions.delete,
    f"POST {_MISSION}/watch": lists.watch,
    f"POST {_MISSION}/unwatch": lists.stop_watching,
    f"GET {_MISSION}/screen": screening.screen,
    f"POST {_MISSION}/screen": screening.decide,
    f"GET {_MISSION}/claims": documents.claims,
    f"GET {_MISSION}/evidence": documents.evidence,
    f"GET {_MISSION}/cell": documents.cell,
    f"GET {_MISSION}/source": documents.source,
    f"GET {_MISSION}/original": documents.original,
    f"GET {_MISSION}/export.{{suffix}}": documents.export,
    f"GET {_MISSION}/files/{{name:path}}": documents.file,
    "GET /app.css": _static("text/css", ".css", static("research_assets.rendering", "report.css")),
    "GET /app.js": _static("text/javascript", ".js"),
}


def build_app(runner: Runner, dagster_url: str | None = None) -> Starlette:
    def route(way: str, handler: Handler) -> Route:
        async def endpoint(request: Request) -> Response:
            if not (response := _refusal(request)):
                is_form = request.method == "POST" and path != _UPLOADS
                given = await request.form(max_files=0) if is_form else request.query_params
                values, said = {k: str(v) for k, v in given.items()}, request.cookies.get(SAID, "")
                body = await request.body() if path == _UPLOADS else b""
                visit = WebRequest(runner, dagster_url, request.path_params, values, said, body)
                response = await run_in_threadpool(_answer, handler, visit)
            for name, value in _HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        method, path = way.split()
        return Route(path, endpoint, methods=[method])

    app = Starlette(routes=[route(way, handler) for way, handler in _ROUTES.items()])
    app.router.redirect_slashes = False
    forget_uploads(runner.settings.runs_dir)
    runner.resume_queued()
    return app


def _refusal(request: Request) -> Response | None:
    """Another site's page must neither read the app, through a name of its own, nor act in it."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", host):
        return PlainTextResponse("This app answers only as 127.0.0.1 or localhost.", 403)
    is_post = request.method == "POST"
    is_foreign = is_post and request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
    if is_foreign or origin not in (None, f"http://{host}"):
        return PlainTextResponse("This request came from another site.", 403)
    length = request.headers.get("content-length", "0")
    what, most = ("file", MAX_UPLOAD_MB) if request.url.path == _UPLOADS else ("form", _MAX_FORM_MB)
    if is_post and ("transfer-encoding" in request.headers or int(length) > most * 2**20):
        return PlainTextResponse(f"A {what} may hold at most {most} MB, and must state its length.", 413)
    return None


def _answer(handler: Handler, visit: WebRequest) -> Response:
    try:
        return handler(visit)
    except HTTPException as error:
        return visit.page("error.html", error.status_code, message=error.detail)
    except ResearchError as error:
        return visit.page("error.html", 400 if isinstance(error, BadInputError) else 409, message=str(error))
