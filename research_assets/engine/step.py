"""What a phase's function is given as `step`."""

import json
from dataclasses import dataclass, replace
from datetime import date

from research_assets.engine.mission import Mission
from research_assets.engine.results import Results
from research_assets.engine.stored import D, ledger_of, revision_as
from research_assets.engine.tools import Tools
from research_assets.models import Source
from research_assets.models.task import BaseTask
from research_assets.providers.encoders.catalog import MEANING
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.store.documents import digest
from research_assets.store.evidence import Reply, Request


@dataclass(frozen=True)
class Step:
    mission: Mission
    task: BaseTask
    tools: Tools

    @property
    def today(self) -> date:
        """The day on which the round opened, which a replay keeps."""
        return self.tools.today

    def fetch(self, url: str) -> tuple[Source, str] | None:
        """A page's source and its content, kept as evidence. If it is refused, None, and a gap is noted."""
        from research_assets.engine.sources import page_source
        from research_assets.providers.pages import fetch_page
        from research_assets.text.charset import decode

        answer = fetch_page(self.tools.access, url)
        if answer.entry.failed:
            self.tools.note_failure("A page", answer.entry, url)
            return None
        return page_source(url, answer.entry), decode(answer.value, answer.entry.content_type)

    def earlier(self, model: type[D], *, edited: bool = False) -> D | None:
        """The artifact that this round builds on; by default without the user's edits."""
        carried = self.mission.round_of(self.tools.phase).carried.get(self.mission.kind.phase_of(model).name)
        if carried is None:
            return None
        return revision_as(self.mission.run_dir, carried.written if edited else carried.generated, model)

    def latest(self, model: type[D]) -> D | None:
        """The last result of a later, cumulative phase: what that phase will build on when it next runs."""
        if self.mission.replaying:
            return self.earlier(model)
        generated = ledger_of(self.mission.run_dir).phases[self.mission.kind.phase_of(model).name].generated
        return revision_as(self.mission.run_dir, generated, model) if generated else None

    def alerts(self, results: Results) -> list[str]:
        """The mission's alerts, as a report shows them. They are recorded, since a replay has no watch."""
        from research_assets.engine.alerts import alerts_for_report

        evidence, written = self.tools.access.evidence, ledger_of(self.mission.run_dir).phases
        revision = [written[name].output for name in self.mission.kind.carried]
        request = Request("alerts", "watch", digest(revision))
        lines = [] if evidence.replaying else alerts_for_report(results)
        if not (lines or evidence.peek(request)):
            return []
        entry = evidence.recorded(request, lambda: Reply("ok", json.dumps(lines).encode(), "application/json"))
        return list(json.loads(evidence.body(entry)))

    def progress(self, note: str) -> None:
        """Shows beside the phase while it runs."""
        with self.mission.record(self.tools.phase) as record:
            record.summary = note

    def models(self, what: str) -> LocalModels | None:
        """None for the demo, which downloads nothing. A model that is missing is a gap in `what`."""
        models = self.tools.models(what)
        return None if self.task.config.sample_web else replace(models, on_progress=self.progress)

    def preload_meaning_model(self) -> None:
        """During the wait for the network, if it is there to load."""
        from research_assets.providers.encoders.loading import preload

        if not (self.mission.replaying or self.task.config.sample_web):
            preload(MEANING)

    def has_run(self, name: str) -> bool:
        """Whether that phase has already run in its present round."""
        recorded = ledger_of(self.mission.run_dir).phases[name].inputs.get("round")
        return recorded == str(self.mission.round_of(name).number)
