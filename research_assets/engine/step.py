"""What a phase's function is given as `step`."""

from dataclasses import dataclass
from datetime import date

from research_assets.engine.mission import Mission
from research_assets.engine.stored import D, ledger_of, revision_as
from research_assets.engine.tools import Tools
from research_assets.models import Source
from research_assets.models.task import BaseTask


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

    def has_run(self, name: str) -> bool:
        """Whether that phase has already run in its present round."""
        recorded = ledger_of(self.mission.run_dir).phases[name].inputs.get("round")
        return recorded == str(self.mission.round_of(name).number)
