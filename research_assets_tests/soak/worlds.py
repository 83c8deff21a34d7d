"""For each kind: its sources on loopback, how they change, and what a user does to its mission."""

import json
import os
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from huggingface_hub import constants

from research_assets.kinds.literature.decisions import PendingVote, changing_votes
from research_assets.providers.encoders import loading
from research_assets.settings import Settings
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.library import QUESTION, Library
from research_assets_tests.support.servers import Proxy, Response, Server
from research_assets_tests.support.shop_web import BRISA, NOVA, QUERY, ShopWeb

KEY = "planted-soak-key"


class Shopping:
    name, query, assignments = "shopping", QUERY, ()
    # A catalogue would stand in for the search, and leave the providers' faults nothing to strike.
    column, upload = "How long does it take to heat up?", None

    def __init__(self, stack):
        self.server = stack.enter_context(Proxy())
        self._web = ShopWeb(self.server)
        stack.enter_context(patch.dict(os.environ, self.server.environment))
        self.settings = {
            "search_providers": "searxng",
            "searxng_url": f"https://me:{KEY}@search.example",
            "allow_private_hosts": True,
            "youtube": False,
            "region": "en-US",
        }

    def set_day(self, later):
        self._web.prices[BRISA] = 399.0 if later else 549.0

    def edit(self, mission, mark):
        with mission.editing("prices") as prices:
            mission.series(NOVA, prices)["snapshots"].append({"amount": 300 + mark, "currency": "USD"})

    def has_edit(self, mission, mark):
        return [s["amount"] for s in mission.series(NOVA)["snapshots"]].count(300 + mark) == 1

    def history(self, mission):
        return {
            (s["id"], s["amount"])
            for series in mission.read("prices")["series"]
            for s in series["snapshots"]
            if "id" in s
        }


class Literature:
    name, query, assignments = "literature", QUESTION, ()
    column = "How many streets were measured?"
    upload = "mine.ris", "TY  - JOUR\nTI  - Street trees cool a square\nAB  - They cooled 14 streets in summer.\nER  -"

    def __init__(self, stack):
        self.server = stack.enter_context(Server())
        self._library = Library(self.server)
        self.settings = self._library.settings | {"openalex_api_key": KEY}

    def set_day(self, later):
        self._library.hidden = set() if later else {"W1"}

    def edit(self, mission, mark):
        """The first waits in decisions.json, as the app leaves it. The second is typed into screen.json."""
        if mark == 1:
            with changing_votes(RunDir(mission.path)) as votes:
                votes.append(PendingVote(paper_id=self._chosen(mission.read("screen"), mark)["paper_id"], score=0))
        else:
            with mission.editing("screen") as screen:
                self._chosen(screen, mark).update(score=0, by="reviewer")

    def has_edit(self, mission, mark):
        chosen = self._chosen(mission.read("screen"), mark)
        return (chosen["score"], chosen["by"]) == (0, "reviewer")

    def history(self, _mission):
        return set()

    def _chosen(self, screen, mark):
        return next(s for s in screen["scores"] if s["title"].startswith(("Which species", "Cooling by")[mark - 1]))


class Answers:
    name, query = "answers", "How long are backups kept?"
    column = "Where are backups kept?"
    upload = "our notes.md", "# Notes\n\nOur own backups are kept in the cellar, and the key is at the desk."

    def __init__(self, stack):
        self.server = stack.enter_context(Server())
        self.settings, self.assignments = {"tavily_api_key": KEY}, [f"sources={json.dumps([self.server.url])}"]

    def set_day(self, later):
        pages = {
            "/": "<a href=keeping>Keeping</a> <a href=restoring>Restoring</a> <a href=storage>Storage</a> Start here.",
            "/keeping": f"Backups are kept for {60 if later else 30} days, and are then removed from the vault.",
            "/restoring": "To restore one of the backups, name its day. The files are kept as they were.",
            "/storage": "The vault holds all backups that are kept, and it can be moved to another disk.",
        }
        for path, text in pages.items():
            self.server.routes[path] = Response(body=f"<title>{path}</title><main><h1>{path}</h1><p>{text}</p></main>")

    def edit(self, mission, mark):
        with mission.editing(("task", "answer")[mark - 1]) as data:
            if mark == 1:
                data["config"]["passages"] = 4
            else:
                data["answered"], data["documents"] = True, 77

    def has_edit(self, mission, mark):
        return (
            mission.read("task")["config"]["passages"] == 4 if mark == 1 else mission.read("answer")["documents"] == 77
        )

    def history(self, _mission):
        return set()


@contextmanager
def without_models(folder):
    with (
        patch.object(constants, "HF_HUB_CACHE", str(folder / "no-models")),
        patch.dict(loading._loaded, clear=True),
        patch.dict(loading._failures, clear=True),
    ):
        yield


@contextmanager
def all_worlds():
    """Yields them by name. Each has `settings_in(home)`, and `alerts`, the server that receives those."""
    with ExitStack() as stack:
        stack.enter_context(patch.object(constants, "HF_HUB_OFFLINE", True))
        alerts = stack.enter_context(Server({"*": Response()}))
        common = {"notify": f"json://127.0.0.1:{alerts.port}/{KEY}", "request_timeout_s": 3}
        worlds = [each(stack) for each in (Shopping, Literature, Answers)]
        for world in worlds:
            world.alerts = alerts
            world.settings_in = lambda home, own=world.settings: Settings(home=home, **own, **common)
        yield {world.name: world for world in worlds}
