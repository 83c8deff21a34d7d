"""What a mission has stored: its report, its exports and its evidence."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response

from research_assets.errors import BadInputError
from research_assets.rendering.html import csp_hash
from research_assets.service.artifacts import file_of
from research_assets.service.evidence import cited, excerpts
from research_assets.service.exporting import exported
from research_assets.service.listing import overview_of
from research_assets.service.reading import results_of
from research_assets.service.screening import only_kept
from research_assets.text_files import read_bytes
from research_assets.web.visit import WebRequest


def file(visit: WebRequest) -> Response:
    try:
        path = file_of(visit.run_dir, visit.path["name"])
    except BadInputError:
        raise HTTPException(404, "The mission has no such file.") from None
    if path.suffix != ".html":
        return Response(read_bytes(path), media_type="text/plain")
    return Response(read_bytes(path), headers={"Content-Security-Policy": _report_policy()}, media_type="text/html")


def export(visit: WebRequest) -> Response:
    results, suffix = results_of(visit.run_dir), f".{visit.path['suffix']}"
    if suffix not in (".csv", ".xlsx", *results.kind.formats):
        raise HTTPException(404, "The mission has no such export.")
    name = results.run_dir.name
    if visit.text("kept"):
        results, name = only_kept(results), f"{name}-kept"
    headers = {"Content-Disposition": f'attachment; filename="{name}{suffix}"'}
    return Response(exported(results, suffix), headers=headers, media_type="application/octet-stream")


def claims(visit: WebRequest) -> Response:
    return visit.page("claims.html", mission=overview_of(visit.run_dir), claims=cited(results_of(visit.run_dir)))


def evidence(visit: WebRequest) -> Response:
    if not (found := excerpts(results_of(visit.run_dir), visit.text("claim"))):
        raise HTTPException(404, "The mission cites no stored words for this. Its source is listed in the report.")
    return visit.page("evidence.html", mission=overview_of(visit.run_dir), excerpts=found)


@cache
def _report_policy() -> str:
    """A run directory may come from anyone, so only the scripts that we ship may run in its report."""
    scripts = Path(str(files("research_assets"))).rglob("templates/*.js")
    allowed = " ".join(f"'{csp_hash(path.read_text('utf-8'))}'" for path in scripts)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    )
