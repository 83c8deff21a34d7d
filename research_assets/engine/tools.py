"""What a phase is given besides its inputs, and where it notes gaps and decisions."""

import json
import re
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import TypedDict

from research_assets.models import Decision, Gap
from research_assets.models.evidence import Entry, Providers
from research_assets.providers.access import Access
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.store.run_dir import RunDir

_RESUME = re.compile("`research resume(?=`| --)")


class Completeness(TypedDict):
    partial: bool
    gaps: list[Gap]


@dataclass(frozen=True)
class Tools:
    """A phase reads no clock and no setting: all that varies is here, and is recorded for replay."""

    phase: str
    access: Access
    providers: Providers
    today: date
    round_opened_at: datetime
    mission_id: str = ""
    kept: list[Decision] = field(default_factory=list)
    dropped: list[Decision] = field(default_factory=list)
    _gaps: list[Gap] = field(default_factory=list)
    _ranked: set[str] = field(default_factory=set)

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
        remedy = _RESUME.sub(f"`research resume {self.mission_id}", gap.remedy) if self.mission_id else gap.remedy
        self._gaps.append(gap.model_copy(update={"remedy": remedy}))

    def note_failure(self, what: str, entry: Entry, url: str | None = None) -> None:
        self.note(Gap(what=what, reason=entry.reason, remedy=entry.remedy, retryable=entry.retryable, url=url))

    def may_search_local(self, what: str) -> bool:
        """Whether words from a local source may go to a search provider. If not, `what` is noted as a gap."""
        return self._may_share(what, "a search provider")

    def may_prompt_local(self, what: str) -> bool:
        """Whether the language model may read words from a local source. If not, `what` is noted as a gap."""
        return not self.providers.remote_model or self._may_share(what, "a model on another machine")

    def show_found(self, names: list[str]) -> None:
        """For whoever follows the run. It is gone when the run ends."""
        lease = self.access.evidence.lease
        lease.write(_found_file(lease.run_dir), json.dumps(names).encode(), durable=False)

    def models(self, what: str) -> LocalModels:
        def note(reason: str) -> None:
            self.note(Gap(what=what, reason=f"it went by words alone. {reason}".removesuffix(".")))

        return LocalModels(self.access.evidence, note, cache_dir=self.access.settings.cache_dir)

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
