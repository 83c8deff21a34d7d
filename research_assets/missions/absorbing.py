"""Before anything runs: finds what the user edited, validates all of it, and keeps it in edits.json."""

from collections.abc import Sequence

from research_assets.errors import InvalidArtifactError
from research_assets.kinds.shopping.models import Task
from research_assets.missions.assignments import assigned
from research_assets.missions.editing import (
    DERIVED_KEYS,
    IDENTIFYING_KEYS,
    adopted,
    pointless_edits,
    with_derived,
)
from research_assets.missions.graph import GRAPH
from research_assets.missions.mission import Mission
from research_assets.missions.status import inputs_of
from research_assets.missions.stored import ledger_of, revision_as, task_of
from research_assets.missions.validation import read_mission
from research_assets.models import Edit, PhaseRecord
from research_assets.models.base import Document, now
from research_assets.store.blobs import has_blob, read_blob
from research_assets.store.documents import as_json, content_hash, read_json
from research_assets.store.edits import differences, merged
from research_assets.store.graph import Phase
from research_assets.store.history import archive
from research_assets.store.ledger import EDITS_FILE
from research_assets.store.run_dir import TASK_FILE, RunDir


def valid_documents(run_dir: RunDir, assignments: Sequence[str] = ()) -> dict[str, Document]:
    """Every file of the mission, or an error that names every problem. Changes nothing."""
    replaced = {TASK_FILE: assigned(read_json(run_dir.path / TASK_FILE), assignments)} if assignments else None
    documents, problems = read_mission(run_dir, replaced)
    if not problems:
        problems = [
            problem
            for _, edited, before in _edited(run_dir, documents)
            if before
            for problem in pointless_edits(edited, before)
        ]
    if problems:
        raise InvalidArtifactError(problems)
    return documents


def absorb_edits(mission: Mission, documents: dict[str, Document]) -> None:
    for phase, edited, before in _edited(mission.run_dir, documents):
        record = ledger_of(mission.run_dir).phases.get(phase.name, PhaseRecord())
        unfinished = revision_as(mission.run_dir, record.replacing, type(edited))
        if before is None:
            # Nothing to compare with: a new task, or phase.json or the stored copy is gone.
            document = adopted(edited, edited, [])
            mission.replace(phase.name, document, document)
        elif content_hash(edited) in (content_hash(known) for known in (before, unfinished) if known):
            # No edit: a release added a field, or a crash came between the ledger and the file.
            mission.replace(phase.name, before)
        else:
            _absorb(mission, phase, edited, before, read_blob(mission.run_dir, record.written or ""))


def absorb_late_edit(mission: Mission, phase: Phase) -> bool:
    """An edit saved while the phase ran, which its result would replace. An invalid one goes to history/."""
    record = ledger_of(mission.run_dir).phases[phase.name]
    if phase.model is None or record.output is None or mission.holds(phase.name, record.output):
        return False
    edited = read_mission(mission.run_dir)[0].get(phase.file_name)
    if edited is None or (before := revision_as(mission.run_dir, record.written, phase.model)) is None:
        return False
    with mission.lease.turn(EDITS_FILE):
        _absorb(mission, phase, edited, before, read_blob(mission.run_dir, record.written or ""))
    return True


def _edited(run_dir: RunDir, documents: dict[str, Document]) -> list[tuple[Phase, Document, Document | None]]:
    """Each artifact that is not as it was written, with the revision that was."""
    records, found = ledger_of(run_dir).phases, []
    for phase in GRAPH:
        record, document = records.get(phase.name, PhaseRecord()), documents.get(phase.file_name)
        intact = all(sha and has_blob(run_dir, sha) for sha in {record.written, record.generated})
        if document and not (intact and record.output == content_hash(document)):
            found.append((phase, document, revision_as(run_dir, record.written, type(document)) if intact else None))
    return found


def _absorb(mission: Mission, phase: Phase, edited: Document, before: Document, earlier_content: bytes) -> None:
    edits = mission.edits()
    document = adopted(edited, before, [edit for edit in edits.edits if edit.artifact == phase.name])
    # A task's searches that were planned anew are not the user's.
    new = _differences(phase, before, edited if phase.model is Task else document)
    if phase.model is not Task:
        document = with_derived(document, task_of(mission.run_dir), mission.tools_for(phase.name))
    edits.edits, edits.created_at = merged(edits.edits, new), now()
    mission.lease.write_document(EDITS_FILE, edits)
    archive(mission.lease, phase.file_name, earlier_content)
    mission.replace(phase.name, document)
    with mission.record(phase.name) as record:
        # The file already holds these edits, so they do not make its own phase stale.
        if "edits" in record.inputs:
            record.inputs["edits"] = inputs_of(phase, task_of(mission.run_dir), {}, [], edits)["edits"]
    mission.edited.append(phase.name)
    mission.log(phase.name, "edited", f"{len(new)} changes kept in {EDITS_FILE}")


def _differences(phase: Phase, before: Document, after: Document) -> list[Edit]:
    return differences(phase.name, as_json(before), as_json(after), identifying=IDENTIFYING_KEYS, ignored=DERIVED_KEYS)
