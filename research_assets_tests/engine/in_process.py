"""Runs a mission's phases one after another in this process, without Dagster, sockets, pacing or a model."""

import json
import uuid
from datetime import datetime, timedelta
from types import SimpleNamespace

import httpx

from research_assets import schema
from research_assets.engine.commit import materialize
from research_assets.engine.creation import task_for_query
from research_assets.engine.kind import MissionResults
from research_assets.engine.lifecycle import create, open_mission, set_skipped
from research_assets.engine.replay import copy_for_replay, differing_files
from research_assets.engine.status import assess
from research_assets.kinds.shopping.kind import KIND
from research_assets.providers.access import Access
from research_assets.settings import Settings
from research_assets.store.run_dir import RunDir
from research_assets_tests.support.servers import Request
from research_assets_tests.support.shop_web import QUERY, ShopWeb

UP_TO_PRICES = ("task", "candidates", "reviews", "prices")
EVERY_PHASE = tuple(KIND.graph)


class InProcess:
    def __init__(self, home, monkeypatch):
        self.web = ShopWeb(SimpleNamespace(environment={}, routes={}, requests=[]))
        self.settings = Settings(
            home=home, search_providers="searxng", searxng_url="https://search.example", youtube=False, region="en-US"
        )
        self.run_dir = RunDir.of(self.settings.runs_dir, "espresso")
        self.ahead = timedelta()
        """How far the clock is set forward."""
        transport = httpx.MockTransport(self._answer)
        clock = SimpleNamespace(now=lambda zone: datetime.now(zone) + self.ahead)
        monkeypatch.setattr("research_assets.engine.mission.Access", lambda *a, **_: Access(*a, transport=transport))
        monkeypatch.setattr("research_assets.kinds.shopping.phases.opinions.sides_of", lambda *_: None)
        monkeypatch.setattr("research_assets.providers.encoders.loading.preload", lambda _: None)
        monkeypatch.setattr("research_assets.models.base.datetime", clock)
        create(self.run_dir, task_for_query(KIND, QUERY, self.settings, mission_id="espresso"), "creator")

    def open(self, kind=KIND, **options):
        return open_mission(kind, self.run_dir, self.settings, uuid.uuid4().hex, **options)

    def run(self, phases=UP_TO_PRICES, *, skip=(), force=(), **options):
        """Runs those of the phases that are not up to date."""
        self.ahead += timedelta(minutes=1)
        with self.open(**options) as mission:
            set_skipped(mission, skip, ())
            mission.forced = (*skip, *force)
            for name in phases:
                materialize(mission, name)
        return mission

    def replay_differences(self, out):
        original, self.run_dir = self.run_dir, copy_for_replay(KIND, self.run_dir, out)
        self.run(EVERY_PHASE, replaying=True)
        return differing_files(KIND, original, self.run_dir)

    def edit(self, file_name, change):
        path = self.run_dir.path / file_name
        data = json.loads(path.read_bytes())
        change(data)
        path.write_text(json.dumps(data))

    def read(self, model):
        return self.results()[model]

    def results(self):
        return MissionResults(KIND, self.run_dir)

    def ids(self):
        return {candidate.name: candidate.id for candidate in self.read(schema.CandidateList).candidates}

    def series(self, name):
        return next(s for s in self.read(schema.Prices).series if s.candidate_id == self.ids()[name])

    def summary(self, name):
        return next(s for s in self.read(schema.Reviews).summaries if s.candidate_id == self.ids()[name])

    def stale(self):
        return [s.name for s in assess(KIND, self.run_dir, self.settings) if s.state == "stale" and not s.inherited]

    def _answer(self, sent):
        request = Request(sent.method, sent.url.host, sent.url.path, dict(sent.url.params), {}, b"")
        self.web.proxy.requests.append(request)
        response = self.web.proxy.routes["*"](request)
        headers = {"content-type": response.content_type, **response.headers}
        return httpx.Response(response.status, headers=headers, stream=httpx.ByteStream(response.body.encode()))
