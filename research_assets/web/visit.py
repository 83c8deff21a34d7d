"""One request, as a page's function sees it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, RedirectResponse, Response

from research_assets.rendering.escaping import safe_url
from research_assets.rendering.html import environment
from research_assets.rendering.spans import advice
from research_assets.service.background import Runner
from research_assets.settings import Settings
from research_assets.store.run_dir import RunDir, is_mission_id

WAS = "was:"
"""Before a field's name: the value that the page showed. Only what differs from it is applied."""


@dataclass(frozen=True)
class WebRequest:
    runner: Runner
    dagster_url: str | None
    path: Mapping[str, str]
    values: Mapping[str, str]
    """The form's, or else the query string's."""

    @property
    def settings(self) -> Settings:
        return self.runner.settings

    @property
    def run_dir(self) -> RunDir:
        name = self.path["mission"]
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
        helpers = {"advice": advice, "safe_url": safe_url, "was": WAS, "dagster_url": self.dagster_url}
        return HTMLResponse(environment(__package__).get_template(template).render(helpers | values), code)


def see(address: str) -> Response:
    return RedirectResponse(address, 303)
