"""The context that a phase's function is given as `step`."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TypedDict

from research_assets.engine.results import Results
from research_assets.engine.stored import D, ledger_of, revision_as
from research_assets.models.base import Document
from research_assets.models.evidence import Entry, Providers, Round
from research_assets.models.sources import Gap, Source
from research_assets.models.state import Decision, Edits, Phases
from research_assets.models.task import BaseTask
from research_assets.providers.access import Access
from research_assets.providers.asking import LanguageModel
from research_assets.providers.encoders.catalog import EMBEDDER, EncoderSpec
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.settings import Settings
from research_assets.store.evidence import Evidence
from research_assets.store.lease import Lease
from research_assets.store.ledger import EDITS_FILE, PHASE_FILE, changing
from research_assets.store.rounds import all_rounds, round_covering
from research_assets.store.run_dir import RunDir

_RESUME = re.compile("`research resume(?=`| --)")


class Completeness(TypedDict):
    partial: bool
    gaps: list[Gap]


@dataclass(frozen=True)
class Step:
    """Gives one phase the network, the models and earlier artifacts, and collects its gaps and decisions."""

    phase: str
    task: BaseTask
    access: Access
    providers: Providers
    round: Round
    results: Results
    code_version: str = "1"
    ancestors: Sequence[str] = ()
    alerts: Callable[[], list[str]] = list
    """The mission's alerts, as a report shows them."""
    kept: list[Decision] = field(default_factory=list)
    dropped: list[Decision] = field(default_factory=list)
    _gaps: list[Gap] = field(default_factory=list)
    _ranked: set[str] = field(default_factory=set)

    @property
    def today(self) -> date:
        """The day on which the round opened, which a replay keeps."""
        return self.round.today

    @property
    def mission_id(self) -> str:
        return self.task.mission_id

    @property
    def settings(self) -> Settings:
        return self.access.settings

    @property
    def evidence(self) -> Evidence:
        return self.access.evidence

    @property
    def replaying(self) -> bool:
        return self.evidence.replaying

    @property
    def lease(self) -> Lease:
        return self.evidence.lease

    @property
    def run_dir(self) -> RunDir:
        return self.lease.run_dir

    @cached_property
    def language_model(self) -> LanguageModel:
        """The configured language model. Its failures are gaps of this phase."""
        return LanguageModel(self.access, self.providers, self.note)

    def fetch(self, url: str) -> tuple[Source, str] | None:
        """A page's source and content, or a PDF's or Office file's text. If it is refused, None, and a gap is noted."""
        from research_assets.engine.sources import fetched

        found = fetched(self.access, url)
        if isinstance(found, Entry):
            self.note_failure("A page", found, url)
            return None
        return found

    def earlier(self, model: type[D], *, edited: bool = False) -> D | None:
        """The artifact that this round builds on; by default without the user's edits."""
        is_own = self.results.kind.models.get(self.phase) is model
        carried = self.round.carried.get(self.phase if is_own else self.results.name_of(model))
        if carried is None:
            return None
        return revision_as(self.run_dir, carried.written if edited else carried.generated, model)

    def latest(self, model: type[D]) -> D | None:
        """The last result of a later, cumulative phase: what that phase will build on when it next runs."""
        if self.replaying:
            return self.earlier(model)
        generated = ledger_of(self.run_dir).phases[self.results.name_of(model)].generated
        return revision_as(self.run_dir, generated, model)

    def upstream(self) -> list[Document | None]:
        """The artifacts of all the phases that this one depends on."""
        return list(map(self.results.of_phase, self.ancestors))

    def edits(self) -> Edits:
        return self.run_dir.read_if_present(EDITS_FILE, Edits) or Edits(mission_id=self.mission_id)

    def has_run(self, name: str) -> bool:
        """Whether that phase has already run in its present round."""
        round_ = round_covering(all_rounds(self.run_dir), name)
        return ledger_of(self.run_dir).phases[name].inputs.get("round") == str(round_ and round_.number)

    def progress(self, note: str) -> None:
        """Shows the note beside the phase while it runs."""
        with changing(self.lease, PHASE_FILE, Phases, self.mission_id) as ledger:
            if (record := ledger.phases[self.phase]).state == "running":
                record.summary = note

    def show_found(self, names: list[str]) -> None:
        """Shows the names to whoever follows the run, until it ends."""
        self.lease.write(_found_file(self.run_dir), json.dumps(names).encode(), durable=False)

    def models(self, what: str | None = None) -> LocalModels | None:
        """The local models, or None for the demo, which downloads nothing. A missing model is a gap in any `what`."""

        def note(reason: str) -> None:
            if what:
                self.note(Gap(what=what, reason=f"it went by words alone. {reason}".removesuffix(".")))

        if self.task.config.sample_web:
            return None
        return LocalModels(self.evidence, note, cache_dir=self.settings.cache_dir, on_progress=self.progress)

    def preload_meaning_model(self, *others: EncoderSpec) -> None:
        """Loads the embedder and any others during the wait for the network, if they are downloaded."""
        from research_assets.providers.encoders.loading import preload

        if not (self.replaying or self.task.config.sample_web):
            for spec in (EMBEDDER, *others):
                preload(spec)

    def keep(self, kind: str, name: str, reason: str, *, ranked: bool = False) -> None:
        """`ranked` says that decisions of this kind are made one after another, in an order worth keeping."""
        self.kept.append(self._decision(kind, name, reason, ranked))

    def drop(self, kind: str, name: str, reason: str, *, ranked: bool = False) -> None:
        self.dropped.append(self._decision(kind, name, reason, ranked))

    def in_stable_order(self, decisions: list[Decision]) -> list[Decision]:
        """Each once. Those that are not ranked were made in parallel, and are sorted."""
        distinct = {(d.kind, d.name, d.reason): d for d in decisions}
        return [distinct[key] for key in sorted(distinct, key=lambda key: () if key[0] in self._ranked else key)]

    def note(self, gap: Gap) -> None:
        """A command in its remedy gets the mission's id, ready to paste."""
        remedy = _RESUME.sub(f"`research resume {self.mission_id}", gap.remedy)
        self._gaps.append(gap.model_copy(update={"remedy": remedy}))

    def note_failure(self, what: str, entry: Entry, url: str | None = None) -> None:
        self.note(entry.gap(what, url))

    def may_search_local(self, what: str) -> bool:
        """Whether words from a local source may go to a search provider. If not, `what` is noted as a gap."""
        return self._may_share(what, "a search provider")

    def may_prompt_local(self, what: str) -> bool:
        """Whether the language model may read words from a local source. If not, `what` is noted as a gap."""
        return not self.providers.remote_model or self._may_share(what, "a model on another machine")

    def completeness(self) -> Completeness:
        """The gaps so far, each once, in an order that does not depend on timing."""
        distinct = {gap.model_dump_json(): gap for gap in self._gaps}
        return {"partial": bool(distinct), "gaps": [distinct[key] for key in sorted(distinct)]}

    def _may_share(self, what: str, recipient: str) -> bool:
        if not self.providers.share_local:
            reason = f"words from your own sources are not sent to {recipient}"
            self.note(Gap(what=what, reason=reason, remedy="To allow it, `research resume --set share_local=true`."))
        return self.providers.share_local

    def _decision(self, kind: str, name: str, reason: str, ranked: bool) -> Decision:
        if ranked:
            self._ranked.add(kind)
        return Decision(phase=self.phase, kind=kind, name=name, reason=reason)


def found_so_far(run_dir: RunDir) -> list[str]:
    try:
        return list(json.loads(_found_file(run_dir).read_bytes()))
    except (OSError, ValueError):
        return []


def _found_file(run_dir: RunDir) -> Path:
    return run_dir.locks / "turns" / "found"
