"""The app with its runs in this process, without Dagster or models, and a client that fills in its forms."""

import json
from contextlib import contextmanager, nullcontext
from types import SimpleNamespace
from unittest.mock import patch

from selectolax.lexbor import LexborHTMLParser
from starlette.testclient import TestClient

from research_assets.providers.encoders.local_models import LocalModels
from research_assets.service.background import Runner
from research_assets.web.app import build_app
from research_assets_tests.support.command import Mission, wait_for
from research_assets_tests.support.direct import without_dagster


@contextmanager
def runs_in_process():
    worker = SimpleNamespace(call=lambda function, *arguments: function(*arguments), stop=lambda: None)
    workers = SimpleNamespace(one=lambda: nullcontext(worker), close=lambda: None)
    with (
        patch("research_assets.service.background.Workers", return_value=workers),
        patch.object(LocalModels, "_answer", return_value=None),
        without_dagster(),
    ):
        yield


class App:
    def __init__(self, settings):
        self.settings, self.runner = settings, Runner(settings)
        self.client = TestClient(build_app(self.runner), "http://127.0.0.1", follow_redirects=False)

    def page(self, address):
        return LexborHTMLParser(self.client.get(address).text)

    def upload(self, name, content):
        return self.client.post("/uploads", params={"name": name}, content=content)

    def read(self, **form):
        return LexborHTMLParser(self.client.post("/read", data=_as_sent(form)).text)

    def post(self, address, **form):
        """The mission that it led to, once that has run, or else the page that refused."""
        reply = self.client.post(address, data=_as_sent(form))
        if "/missions/" not in reply.headers.get("location", ""):
            return LexborHTMLParser(reply.text)
        wait_for(lambda: not self.runner._open)
        return Mission(self.settings.runs_dir / reply.headers["location"].partition("?")[0].rpartition("/")[2])


def values_of(form):
    """What a browser would send."""

    def value(node):
        if node.tag == "select":
            node = node.css_first("[selected]") or node.css_first("option")
        return node.text() if node.tag == "textarea" else node.attributes.get("value") or ""

    return {node.attributes["name"]: value(node) for node in form.css("input[name], textarea, select")}


def problem_on(page):
    return " ".join(line.text() for line in page.css(".problem p"))


def _as_sent(form):
    return {name: json.dumps(value) if isinstance(value, list) else value for name, value in form.items()}
