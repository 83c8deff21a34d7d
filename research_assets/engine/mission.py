"""A mission while a run holds it: its ledger, its rounds, and the writing of its artifacts."""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any

from research_assets.engine.creation import local_today
from research_assets.engine.kind import Amendment, MissionKind, MissionResults
from research_assets.engine.phase import TASK, Phase
from research_assets.engine.results import MissingArtifactError
from research_assets.engine.status import first_record, providers_from
from research_assets.engine.step import Step
from research_assets.engine.stored import ledger_of, revision_as
from research_assets.errors import InvalidArtifactError, ResearchError
from research_assets.models.base import Document, now
from research_assets.models.evidence import Carried, Entry, Providers, Round
from research_assets.models.state import Edits, PhaseRecord, Phases
from research_assets.models.task import DEFAULT_REGION, BaseTask
from research_assets.providers.access import Access
from research_assets.settings import Settings
from research_assets.store.atomic import content_of, explained
from research_assets.store.blobs import has_blob, put_blob, read_blob
from research_assets.store.documents import as_json, as_stored, content_hash, serialised, stored_hash, validated
from research_assets.store.edits import applied
from research_assets.store.evidence import Evidence
from research_assets.store.history import archive
from research_assets.store.lease import Lease
from research_assets.store.ledger import EDITS_FILE, PHASE_FILE, changing
from research_assets.store.rounds import all_rounds, changing_round, round_covering, save_round
from research_assets.store.run_dir import RunDir

_ROTATE_LOG_AT_BYTES = 2**20


@dataclass
class Mission:
    kind: MissionKind[Any]
    lease: Lease
    settings: Settings
    replaying: bool = False
    mission_id: str = field(init=False)
    forced: Collection[str] = ()
    """The assets that run even if they are up to date."""
    cancelled: bool = False
    edited: list[str] = field(default_factory=list)
    """The artifacts whose edits this run took in."""
    understood: str = ""
    """What an amendment was taken to mean."""
    undo: Amendment | None = None
    """What takes back the latest edit."""
    errors: list[ResearchError] = field(default_factory=list)
    """Why steps in this process failed. A full disk can keep that out of phase.json."""
    unrecorded: list[Entry] = field(default_factory=list)
    """The requests that a replay found no recording for."""
    as_read: dict[str, bytes | None] = field(default_factory=dict)
    """By phase, its file as it was when this run looked for edits."""
    notices: list[str] = field(default_factory=list)
    """Alerts raised when the run ended, and trouble in sending them."""

    def __post_init__(self) -> None:
        try:
            self.mission_id = self.task().mission_id  # A copy of a run directory keeps its id, whatever it is called.
        except (InvalidArtifactError, MissingArtifactError):
            self.mission_id = self.run_dir.name

    @property
    def run_dir(self) -> RunDir:
        return self.lease.run_dir

    def results(self) -> MissionResults:
        return MissionResults(self.kind, self.run_dir)

    def task(self) -> BaseTask:
        return self.results().task

    def log(self, asset: str | None, event: str, message: str = "") -> None:
        """Appends to logs/: mission.log for people, and one JSON Lines file per asset for programs."""
        time, message = now().isoformat(), self.settings.redact(message)
        # One line each, whatever a page put into the message.
        printable = "".join(char if char.isprintable() else " " for char in message)
        lines = {"mission.log": f"{time} {asset or 'mission':<14} {event:<16} {printable}".rstrip()}
        if asset:
            record = {"time": time, "run": self.lease.token, "asset": asset, "event": event, "message": message}
            lines[f"{asset}.log.jsonl"] = json.dumps(record)
        with self.lease.turn("logs"):
            for name, line in lines.items():
                with explained(path := self.run_dir.logs / name):
                    if path.exists() and path.stat().st_size > _ROTATE_LOG_AT_BYTES:
                        path.replace(path.with_name(f"{name}.1"))
                    self.lease.append(path, line)

    def edits(self) -> Edits:
        return self.run_dir.read_if_present(EDITS_FILE, Edits) or Edits(mission_id=self.mission_id)

    @contextmanager
    def ledger(self) -> Iterator[Phases]:
        with changing(self.lease, PHASE_FILE, Phases, self.mission_id) as ledger:
            ledger.kind = self.kind.name
            ledger.phases = {
                name: ledger.phases.get(name) or first_record(phase, ledger.phases)
                for name, phase in self.kind.graph.items()
            }
            yield ledger

    @contextmanager
    def record(self, name: str) -> Iterator[PhaseRecord]:
        with self.ledger() as ledger:
            yield ledger.phases[name]

    def open_round(self, scope: Collection[str]) -> None:
        rounds, records = all_rounds(self.run_dir), ledger_of(self.run_dir).phases
        carried = {
            name: Carried(generated=record.generated, written=record.written)
            for name, record in records.items()
            if name in self.kind.carried and record.generated and record.written
        }
        number = rounds[-1].number + 1 if rounds else 1
        round_ = Round(
            mission_id=self.mission_id, number=number, today=local_today(), scope=list(scope), carried=carried
        )
        save_round(self.lease, round_)
        self.log(None, "round", f"round {number} opened for {', '.join(scope)}")

    def limit_paid_calls(self, calls_left: int | None) -> None:
        """A batch's allowance, which holds until the next run. None lifts it."""
        with changing_round(self.lease, all_rounds(self.run_dir)[-1].number) as round_:
            round_.paid_call_limit = None if calls_left is None else round_.paid_calls + calls_left

    def round_of(self, name: str) -> Round:
        if (round_ := round_covering(all_rounds(self.run_dir), name)) is None:
            raise ResearchError(f"evidence/rounds has no round for {name}. Run the query again to open one.")
        return round_

    def changing_round_of(self, name: str) -> AbstractContextManager[Round]:
        return changing_round(self.lease, self.round_of(name).number)

    def providers_for(self, name: str, task: BaseTask) -> Providers:
        """Those configured now, or on replay those that the phase had."""
        configured = providers_from(self.settings, task, self.kind.switches)
        return self.round_of(name).providers.get(name, configured) if self.replaying else configured

    def step_for(self, name: str, in_hand: Mapping[str, Document | None] | None = None) -> Step:
        """The context of that phase. The artifacts `in_hand`, by name, are not read again."""
        results = MissionResults(self.kind, self.run_dir, dict(in_hand or {}))
        task, round_ = results.task, self.round_of(name)
        settings, transport = self.settings, None
        if task.config.sample_web and (demo := self.kind.demo):
            settings = Settings(home=settings.home, searxng_url=demo.search_url)
            transport = demo.transport(round_.today)
        lines = round_.lines_seen.get(name) if self.replaying else None
        evidence = Evidence(
            self.lease, round_.number, replaying=self.replaying, secrets=settings.secrets(), lines=lines
        )
        region = getattr(task.config, "region", DEFAULT_REGION)
        access = Access(settings, evidence, task.config.max_paid_calls, transport=transport, region=region)
        providers, version = self.providers_for(name, task), self.kind.graph[name].code_version
        return Step(name, task, access, providers, round_, results, version, self.kind.ancestors(name))

    def save(self, name: str, document: Document, generated: Document | None = None) -> None:
        """Writes an artifact. The ledger names it first, so that a crash halfway can be completed."""
        file_name = self.kind.graph[name].file_name
        content, output = serialised(document, file_name), content_hash(as_json(document))
        written = put_blob(self.lease, content, durable=True)
        as_generated = generated and (written if generated is document else self.keep_revision(name, generated))
        with self.ledger() as ledger:
            record = ledger.phases[name]
            if name == TASK:
                self._rehash_task_fields(ledger)
            replaced, record.written, record.output = record.written, written, output
            record.replacing = record.replacing if replaced == written else replaced
            record.generated = as_generated or record.generated
        if generated and not self.file_matches(name, output):
            self.archive(file_name)
        self.write_over(name, content, replaced)
        with self.record(name) as record:
            record.replacing = None

    def keep_revision(self, name: str, document: Document) -> str:
        """Stores a copy in the evidence, and returns its hash."""
        return put_blob(self.lease, serialised(document, self.kind.graph[name].file_name), durable=True)

    def note_as_read(self, *names: str) -> None:
        """Comes before reading artifacts for their edits, so that a later edit can be told from them. Default: all."""
        phases = (phase for phase in self.kind.graph.values() if phase.model and (phase.name in names or not names))
        self.as_read |= {phase.name: content_of(self.run_dir.path / phase.file_name) for phase in phases}

    def write_over(self, name: str, content: bytes, replaced: str | None) -> None:
        """Keeps an edit that was saved since the file was read or, failing that, since `replaced` was written."""
        phase, base = self.kind.graph[name], self.as_read.pop(name, None)
        if base is None and replaced and has_blob(self.run_dir, replaced):
            base = read_blob(self.run_dir, replaced)
        while True:
            seen, merged = content_of(path := self.run_dir.path / phase.file_name), None
            if seen and base and seen != base and (merged := _rebased(phase, base, seen, content)) is None:
                archive(self.lease, phase.file_name, seen)
            if self.lease.replace(path, seen, merged or content):
                return

    def archive(self, file_name: str) -> None:
        if (path := self.run_dir.path / file_name).exists():
            archive(self.lease, file_name, path.read_bytes())

    def file_matches(self, name: str, output: str) -> bool:
        """Whether the file, as it is now, has that content hash."""
        phase = self.kind.graph[name]
        try:
            return phase.model is not None and stored_hash(self.run_dir.read(phase.file_name, phase.model)) == output
        except InvalidArtifactError:
            return False

    def _rehash_task_fields(self, ledger: Phases) -> None:
        """Saving the task spells out the fields that a later release added, which must make no phase stale."""
        if before := revision_as(self.run_dir, ledger.phases[TASK].written, self.kind.task_model):
            stored, whole = as_stored(before), as_json(before)
            for name, phase in self.kind.graph.items():
                if ledger.phases[name].inputs.get(TASK) == phase.task_hash(stored):
                    ledger.phases[name].inputs[TASK] = phase.task_hash(whole)


def _rebased(phase: Phase[Any], base: bytes, edited: bytes, new: bytes) -> bytes | None:
    """`new`, as if the user had edited it as they did `base`. The next run takes that in. None if it is invalid."""
    assert phase.model is not None
    try:
        before, after = (as_json(validated(json.loads(each), phase.model, phase.file_name)) for each in (base, edited))
        edits = phase.differences(before, after)
        validated(merged := applied(json.loads(new), edits), phase.model, phase.file_name)
    except (ValueError, RecursionError):
        return None
    return json.dumps(merged, indent=2, ensure_ascii=False).encode() + b"\n" if edits else new
