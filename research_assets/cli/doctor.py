"""The verbs that find out what is wrong: doctor and explain."""

from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import Annotated

from typer import Argument, Option

from research_assets.cli.arguments import AsJson, settings_for_dagster
from research_assets.cli.output import WIDTH, respond, table
from research_assets.engine.doctor import outlook, scratch_access
from research_assets.errors import BadInputError, ResearchError
from research_assets.models.base import DEFAULT_KIND
from research_assets.models.diagnosis import Diagnosis
from research_assets.providers.pages import fetch_page
from research_assets.registry import all_kinds, kind_named
from research_assets.service.doctor import diagnose
from research_assets.settings import load_settings
from research_assets.text_files import read_bytes

_MAX_PAGE_BYTES = 16 * 2**20


class UnhealthyError(ResearchError):
    exit_code = 3


def run_doctor(
    download: Annotated[bool, Option("--download", help="First download the local models.")] = False,
    as_json: AsJson = False,
) -> None:
    try:
        settings = settings_for_dagster()
    except BadInputError as error:
        diagnoses, expectation = [Diagnosis("settings", "problem", str(error))], "Nothing runs until this is corrected."
    else:
        diagnoses = diagnose(settings, download=download)
        expectation = outlook(diagnoses, settings, all_kinds())
    healthy = all(diagnosis.state != "problem" for diagnosis in diagnoses)
    about = {"status": "ok" if healthy else "problem", "checks": list(map(asdict, diagnoses)), "outlook": expectation}
    checks = table(None, [(d.state, d.subject, d.detail) for d in diagnoses])
    respond(as_json, about, f"{checks}\n\n{fill(expectation, WIDTH)}")
    if not healthy:
        raise UnhealthyError("A mission could not succeed. Fix each line marked `problem`.")
    if download and any(d.state != "ok" and d.subject.endswith(" model") for d in diagnoses):
        raise UnhealthyError("Not every model could be downloaded. Run it again to continue.")


def explain(
    target: Annotated[str, Argument(metavar="URL_OR_FILE", help="A page on the web, or one that was saved.")],
    query: Annotated[str | None, Option(help="What a mission would be looking for.")] = None,
    url: Annotated[str | None, Option(help="Where a file was saved from.")] = None,
    as_json: AsJson = False,
) -> None:
    explain_page = kind_named(DEFAULT_KIND).explain
    assert explain_page is not None
    if target.lower().startswith(("http://", "https://")):
        with scratch_access(load_settings()) as access:
            answer = fetch_page(access, target)
        if answer.entry.failed:
            raise ResearchError(f"{target} could not be read: {answer.entry.reason}. Save it, and give the file.")
        found = explain_page(answer.value, answer.entry.final_url or target, query, answer.entry.content_type)
    else:
        path = Path(target)
        body = read_bytes(path, _MAX_PAGE_BYTES)
        if b"\0" in body[:1000] and not body.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise BadInputError(f"{path.name} is not a web page. Save the page as HTML, and unpack it if it is packed.")
        content_type = "text/markdown; charset=utf-8" if path.suffix.lower() in (".md", ".markdown") else None
        found = explain_page(body, url or path.resolve().as_uri(), query, content_type)
    respond(as_json, found.data, found.text)
