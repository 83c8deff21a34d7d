"""One request, as a page's function sees it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote, unquote

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, RedirectResponse, Response

from research_assets.engine.kind import MissionResults
from research_assets.rendering.escaping import safe_url
from research_assets.rendering.html import environment
from research_assets.service.background import Run, Runner
from research_assets.service.listing import overview_of
from research_assets.service.reading import results_of
from research_assets.settings import Settings
from research_assets.store.run_dir import RunDir, is_mission_id
from research_assets.store.uploads import without_upload_folders
from research_assets.web.remedies import in_words, with_buttons

WAS = "was:"
"""Before a field's name: the value that the page showed. Only what differs from it is applied."""
SAID = "research_said"
"""The cookie that carries a confirmation over a redirect."""
_SHOWN = re.compile(r">[^<]+(?=<(?!/textarea))")


@dataclass(frozen=True)
class WebRequest:
    runner: Runner
    dagster_url: str | None
    path: Mapping[str, str]
    values: Mapping[str, str]
    """The form's, or else the query string's."""
    said: str = ""
    """The confirmation that the last action left for this page."""
    body: bytes = b""
    """An upload's content."""

    @property
    def settings(self) -> Settings:
        return self.runner.settings

    @property
    def run_dir(self) -> RunDir:
        return self.mission_named(self.path["mission"])

    @cached_property
    def results(self) -> MissionResults:
        return results_of(self.run_dir)

    @property
    def here(self) -> str:
        """The address of the mission's page, if the request is about one."""
        return f"/missions/{name}" if is_mission_id(name := self.path.get("mission", "")) else ""

    def mission_named(self, name: str) -> RunDir:
        if not (is_mission_id(name) and (run_dir := RunDir.of(self.settings.runs_dir, name)).exists()):
            raise HTTPException(404, "There is no such mission.")
        return run_dir

    def text(self, name: str) -> str:
        return self.values.get(name, "").replace("\r\n", "\n").strip()

    def number(self, name: str) -> int | None:
        return int(text) if (text := self.text(name)).isdecimal() and len(text) < 10 else None

    def changes(self) -> dict[str, str]:
        shown = (name.removeprefix(WAS) for name in self.values if name.startswith(WAS))
        return {
            name: self.text(name) for name in shown if name in self.values and self.text(name) != self.text(WAS + name)
        }

    def page(self, template: str, code: int = 200, **values: Any) -> Response:
        helpers: dict[str, Any] = {"safe_url": safe_url, "was": WAS, "dagster_url": self.dagster_url, "here": self.here}
        helpers |= {"advice": lambda text: with_buttons(text, self.here), "in_words": in_words}
        text = environment(__package__).get_template(template).render(helpers | values, said=unquote(self.said))
        # An upload is shown by its name. Only links and fields keep its folder.
        text = _SHOWN.sub(lambda shown: without_upload_folders(shown[0], self.settings.runs_dir), text)
        response = HTMLResponse(text, code)
        if self.said:
            response.delete_cookie(SAID)
        return response

    def mission_page(self, template: str, code: int = 200, **values: Any) -> Response:
        return self.page(template, code, mission=overview_of(self.run_dir), **values)


def see(address: str, said: str = "") -> Response:
    """Redirects. The page there shows `said` once."""
    response = RedirectResponse(address, 303)
    if said:
        response.set_cookie(SAID, quote(said[:300]), max_age=10, httponly=True, samesite="strict")
    return response


def follow(run: Run, did: str = "") -> Response:
    """The ticket lets each tab show the outcome of its own request."""
    return see(f"/missions/{run.options.run_dir.name}?run={run.options.ticket}" + f"&did={did}" * bool(did))
