"""The routes, and the guard before them."""

from collections.abc import Callable
from importlib.resources import files

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from research_assets.errors import BadInputError, ResearchError
from research_assets.service.background import Runner
from research_assets.web import asking, documents, lists, missions, screening
from research_assets.web.visit import WebRequest

Handler = Callable[[WebRequest], Response]

_MAX_BODY_BYTES = 2**20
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
_MISSION = "/missions/{mission}"


def _static(media_type: str, *names: str) -> Handler:
    content = b"\n".join(files("research_assets").joinpath(name).read_bytes() for name in names)
    return lambda _visit: Response(content, media_type=media_type)


_ROUTES: dict[str, Handler] = {
    "GET /": asking.front,
    "POST /read": asking.read,
    "POST /start": asking.start,
    "POST /demo": asking.demo,
    "GET /missions": lists.missions,
    "GET /watches": lists.watches,
    "GET /doctor": lists.doctor,
    "POST /doctor": lists.examine,
    f"GET {_MISSION}": missions.mission,
    f"GET {_MISSION}/progress": missions.progress,
    f"POST {_MISSION}/resume": missions.resume,
    f"POST {_MISSION}/refresh": missions.refresh,
    f"POST {_MISSION}/cancel": missions.cancel,
    f"POST {_MISSION}/amend/{{verb}}": missions.amend,
    f"POST {_MISSION}/watch": lists.watch,
    f"POST {_MISSION}/unwatch": lists.stop_watching,
    f"GET {_MISSION}/screen": screening.screen,
    f"POST {_MISSION}/screen": screening.decide,
    f"GET {_MISSION}/claims": documents.claims,
    f"GET {_MISSION}/evidence": documents.evidence,
    f"GET {_MISSION}/export.{{suffix}}": documents.export,
    f"GET {_MISSION}/files/{{name:path}}": documents.file,
    "GET /app.css": _static("text/css", "rendering/templates/report.css", "web/static/app.css"),
    "GET /app.js": _static("text/javascript", "web/static/app.js"),
}


def build_app(runner: Runner, dagster_url: str | None = None) -> Starlette:
    def route(way: str, handler: Handler) -> Route:
        async def endpoint(request: Request) -> Response:
            if not (response := _refusal(request)):
                given = await request.form(max_files=0) if request.method == "POST" else request.query_params
                visit = WebRequest(runner, dagster_url, request.path_params, {k: str(v) for k, v in given.items()})
                response = await run_in_threadpool(_answer, handler, visit)
            for name, value in _HEADERS.items():
                response.headers.setdefault(name, value)
            return response

        method, path = way.split()
        return Route(path, endpoint, methods=[method])

    app = Starlette(routes=[route(way, handler) for way, handler in _ROUTES.items()])
    app.router.redirect_slashes = False
    runner.resume_queued()
    return app


def _refusal(request: Request) -> Response | None:
    """Another site's page must neither read the app, through a name of its own, nor act in it."""
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if host.partition(":")[0] not in ("127.0.0.1", "localhost") or (
        not host.partition(":")[2].isdecimal() and ":" in host
    ):
        return PlainTextResponse("This app answers only as 127.0.0.1 or localhost.", 403)
    is_post = request.method == "POST"
    is_foreign = is_post and request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
    if is_foreign or origin not in (None, f"http://{host}"):
        return PlainTextResponse("This request came from another site.", 403)
    length = request.headers.get("content-length", "0")
    if is_post and ("transfer-encoding" in request.headers or int(length) > _MAX_BODY_BYTES):
        return PlainTextResponse("A form may hold at most 1 MB, and must state its length.", 413)
    return None


def _answer(handler: Handler, visit: WebRequest) -> Response:
    try:
        return handler(visit)
    except HTTPException as error:
        return visit.page("error.html", error.status_code, message=error.detail)
    except ResearchError as error:
        return visit.page("error.html", 400 if isinstance(error, BadInputError) else 409, message=str(error))
