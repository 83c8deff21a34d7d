"""What a mission has stored: its report, its exports and its evidence."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from starlette.exceptions import HTTPException
from starlette.responses import Response

from research_assets.engine.claims import verify
from research_assets.errors import BadInputError
from research_assets.rendering.html import csp_hash
from research_assets.service.artifacts import file_of, files_of
from research_assets.service.evidence import cited, cited_file, excerpts, place_in
from research_assets.service.exporting import exported
from research_assets.service.screening import only_kept
from research_assets.service.sheets import sheet_of
from research_assets.text_files import read_bytes
from research_assets.web.reports import linked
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
    results, suffix = visit.results, f".{visit.path['suffix']}"
    name, report = results.run_dir.name, next((path for path in results.files if path.suffix == suffix), None)
    if visit.text("kept"):
        results, name = only_kept(results), f"{name}-kept"
    if suffix in (".csv", ".xlsx", *results.kind.formats):
        return _download(exported(results, suffix), name + suffix)
    if report and report.name in files_of(visit.run_dir):
        return _download(read_bytes(report), name + suffix)
    raise HTTPException(404, "The mission has no such export.")


def claims(visit: WebRequest) -> Response:
    return visit.mission_page("claims.html", claims=cited(visit.results), checked=verify(visit.results))


def evidence(visit: WebRequest) -> Response:
    if not (found := excerpts(visit.results, *visit.text("claim").split(","))):
        raise HTTPException(404, "The mission cites no stored words for this. Its source is listed in the report.")
    return visit.mission_page("evidence.html", excerpts=found, cell=None)


def cell(visit: WebRequest) -> Response:
    """A cell of the table with its sources and its corrections."""
    sheet = sheet_of(visit.results)
    row = next((row for row in sheet.rows if row.id == visit.text("row")), None) if sheet else None
    if not (sheet and row and visit.text("column") in sheet.headers):
        raise HTTPException(404, "That is no longer in the table.")
    # Two columns may have one heading, and another tab may have removed the one before.
    at = min(visit.number("at") or 0, len(sheet.headers) - 1)
    at = at if sheet.headers[at] == visit.text("column") else sheet.headers.index(visit.text("column"))
    found = excerpts(visit.results, *(claim for span in row.cells[at].text for claim in span.claim.split(",")))
    values: dict[str, Any] = {"row": row, "cell": row.cells[at], "header": sheet.headers[at], "is_name": at == 0}
    return visit.mission_page("evidence.html", excerpts=found, linked=linked, **values)


def source(visit: WebRequest) -> Response:
    """A cited local file as text, at the page of the address or of the words."""
    path, anchor = _cited_file(visit)
    blocks, at = place_in(path, anchor, visit.text("words"))
    return visit.mission_page("source.html", name=path.name, url=path.as_uri(), blocks=blocks, at=at)


def original(visit: WebRequest) -> Response:
    """Only a PDF is shown, as nothing in it can act in the app."""
    content = read_bytes(path := _cited_file(visit)[0])
    if content.startswith(b"%PDF-"):
        return Response(content, media_type="application/pdf")
    return _download(content, path.name)


def _cited_file(visit: WebRequest) -> tuple[Path, str]:
    url, _, anchor = visit.text("url").partition("#")
    if not (path := cited_file(visit.results, url)):
        raise HTTPException(404, "The mission cites no such file, or it has been moved or deleted since.")
    return path, unquote(anchor)


def _download(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


@cache
def _report_policy() -> str:
    """A run directory may come from anyone, so only the scripts that we ship may run in its report."""
    scripts = Path(str(files("research_assets"))).rglob("templates/*.js")
    allowed = " ".join(f"'{csp_hash(path.read_text('utf-8'))}'" for path in scripts)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    )
