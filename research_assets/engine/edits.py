"""Before anything runs: finds what the user edited, validates all of it, and keeps it in edits.json."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from research_assets.engine.assignments import assigned
from research_assets.engine.column_changes import VERB, ColumnChange, with_change
from research_assets.engine.controls import REFINE
from research_assets.engine.kind import Amended, Amendment, MissionKind
from research_assets.engine.mission import Mission
from research_assets.engine.phase import TASK, Phase
from research_assets.engine.results import MissingArtifactError
from research_assets.engine.status import edits_hash
from research_assets.engine.stored import ledger_of, record_of, revision_as
from research_assets.engine.undoing import EDIT, EditChange, inverse_of
from research_assets.engine.validation import read_mission
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.models.base import Document, now
from research_assets.models.state import EditCommit, PhaseRecord
from research_assets.settings import password_in, without_password
from research_assets.store.blobs import has_blob, put_blob, read_blob
from research_assets.store.documents import Json, as_json, content_hash, read_json, serialised, stored_hash, validated
from research_assets.store.edits import applied, merged
from research_assets.store.history import archive
from research_assets.store.ledger import EDITS_FILE
from research_assets.store.queue import queued, read_queued, serving
from research_assets.store.run_dir import TASK_FILE, RunDir

URL = re.compile(r'\w+://[^\s,"]+')


def valid_documents(
    kind: MissionKind[Any], run_dir: RunDir, assignments: Sequence[str] = (), files: Mapping[str, Json] | None = None
) -> dict[str, Document]:
    """Every file of the mission, or an error that names every problem. `files` stand in for those on disk."""
    replaced = dict(files or {})
    if assignments:
        replaced[TASK_FILE] = assigned(kind.task_model, read_json(run_dir.path / TASK_FILE), assignments)
    documents, problems = read_mission(kind, run_dir, replaced)
    problems = problems or [
        problem
        for phase, edited, before in _changed_files(kind, run_dir, documents)
        if before and not _is_being_replaced(run_dir, phase, edited)
        for problem in phase.editing.problems(edited, before)
    ]
    if problems:
        raise InvalidArtifactError(problems)
    return documents


def finish_edit(mission: Mission) -> None:
    """Completes an edit that a stopped run wrote to edits.json, but not to its artifact."""
    with suppress(InvalidArtifactError):  # Validation comes next, and names every problem.
        run_dir, edits = mission.run_dir, mission.edits()
        if not ((latest := edits.latest) and (phase := mission.kind.graph.get(latest.artifact)) and phase.model):
            return
        record = record_of(run_dir, phase.name)
        is_halfway = (record.replacing, record.written) == (latest.before, latest.after)
        is_seen = record.inputs.get("edits") == edits_hash(edits.edits, phase.name)
        is_due = record.written == latest.before != latest.after and not is_seen
        if (is_halfway or is_due) and all(has_blob(run_dir, sha) for sha in (latest.read, latest.after)):
            # What was typed into the file since is carried over, so it must be valid.
            run_dir.read_if_present(phase.file_name, phase.model)
            mission.as_read[phase.name] = read_blob(run_dir, latest.read)
            _save(mission, phase, phase.model.model_validate_json(read_blob(run_dir, latest.after)))


def take_in_queued(mission: Mission, before: str | None) -> bool:
    """Takes in the changes that wait ahead of that ticket, or all. Returns whether there were any."""
    kind, run_dir = mission.kind, mission.run_dir
    tickets = [each for each in queued(run_dir) if before is None or each < before]
    for ticket in tickets:
        try:
            with serving(run_dir, ticket):
                change = read_queued(run_dir, ticket)
                mission.note_as_read()
                record_edits(mission, valid_documents(kind, run_dir, change.assignments))
                if change.amendment:
                    amend(mission, Amendment(*change.amendment))
        except (BadInputError, MissingArtifactError) as error:
            mission.notices.append(f"An earlier change was not made. {error}")
            mission.log(None, "refused", str(error))
    return bool(tickets)


def record_edits(mission: Mission, documents: dict[str, Document]) -> None:
    run_dir = mission.run_dir
    for phase, edited, before in _changed_files(mission.kind, run_dir, documents):
        if before is None:
            # Nothing to compare with: a new task, or phase.json or the stored copy is gone.
            document = phase.editing.complete(edited.model_copy(deep=True), edited, [])
            mission.save(phase.name, document, document)
        elif _same_values(edited, before) or _is_being_replaced(run_dir, phase, edited):
            # No edit: a default was typed or deleted, or a crash came between the ledger and the file.
            mission.write_over(phase.name, _as_written(run_dir, phase), None)
            with mission.record(phase.name) as restored:
                restored.replacing = None
        else:
            _record(mission, phase, edited, before)


def amend(mission: Mission, amendment: Amendment) -> None:
    """Made under the lease, on the files as they are then, so that two amendments cannot undo each other."""
    kind = mission.kind
    if amendment.verb == VERB:
        take_in(mission, with_change(mission.results(), ColumnChange.model_validate_json(amendment.words)))
    elif amendment.verb == EDIT:
        _change_edits(mission, EditChange.model_validate_json(amendment.words))
    elif amendment.verb == REFINE and kind.controls.refine:
        take_in(mission, Amended(*kind.controls.refine(mission.results(), amendment.words)))
    elif amendment.verb in kind.amendments:
        take_in(mission, kind.amendments[amendment.verb](mission, amendment.words))
    else:
        raise BadInputError(f"A {kind.name} mission has no `{amendment.verb}`. Edit its files and resume it.")


def take_in(mission: Mission, amended: Amended) -> None:
    kind, (document, mission.understood) = mission.kind, amended
    files = {kind.graph[mission.results().name_of(type(document))].file_name: as_json(document)}
    mission.note_as_read(*(name for name, phase in kind.graph.items() if phase.file_name not in files))
    record_edits(mission, valid_documents(kind, mission.run_dir, files=files))


def _change_edits(mission: Mission, change: EditChange) -> None:
    """The phase is then stale, and makes its artifact anew from the evidence. Only the task is edited in place."""
    edits = mission.edits()
    if change.artifact == TASK:
        task = as_json(mission.task())
        if applied(task, change.withdrawn) != task:
            raise BadInputError("That has been changed again since, so it was not undone.")
        earlier = validated(applied(task, change.added), mission.kind.task_model, TASK_FILE)
        take_in(mission, Amended(earlier, change.said))
        return
    remaining = [edit for edit in merged(edits.edits, change.withdrawn) if edit not in change.withdrawn]
    kept = merged(remaining, change.added)
    if kept == edits.edits:
        raise BadInputError("That has been done already. Nothing was changed.")
    mission.understood, mission.undo = change.said, inverse_of(change.artifact, edits.edits, kept)
    edits.edits, edits.created_at, edits.latest = kept, now(), None
    mission.lease.write_document(EDITS_FILE, edits)


def record_late_edit(mission: Mission, phase: Phase[Any]) -> bool:
    """An edit saved while the phase ran, which its result would replace. An invalid one goes to history/."""
    record = ledger_of(mission.run_dir).phases[phase.name]
    if phase.model is None or record.output is None or mission.file_matches(phase.name, record.output):
        return False
    mission.note_as_read(phase.name)
    edited = read_mission(mission.kind, mission.run_dir)[0].get(phase.file_name)
    if edited is None or (before := revision_as(mission.run_dir, record.written, phase.model)) is None:
        return False
    with mission.lease.turn(EDITS_FILE):
        _record(mission, phase, edited, before)
    return True


def without_passwords(text: str) -> str:
    return URL.sub(lambda url: without_password(url[0]) if password_in(url[0]) else url[0], text)


def _changed_files(
    kind: MissionKind[Any], run_dir: RunDir, documents: dict[str, Document]
) -> list[tuple[Phase[Any], Document, Document | None]]:
    """Each artifact that is not as it was written, with the revision that was."""
    records, found = ledger_of(run_dir).phases, []
    for phase in kind.graph.values():
        record, document = records.get(phase.name, PhaseRecord()), documents.get(phase.file_name)
        intact = all(sha and has_blob(run_dir, sha) for sha in {record.written, record.generated})
        if document and not (intact and record.output == stored_hash(document)):
            found.append((phase, document, revision_as(run_dir, record.written, type(document)) if intact else None))
    return found


def _is_being_replaced(run_dir: RunDir, phase: Phase[Any], document: Document) -> bool:
    replaced = revision_as(run_dir, record_of(run_dir, phase.name).replacing, type(document))
    return replaced is not None and _same_values(document, replaced)


def _as_written(run_dir: RunDir, phase: Phase[Any]) -> bytes:
    return read_blob(run_dir, record_of(run_dir, phase.name).written or "")


def _same_values(one: Document, other: Document) -> bool:
    return content_hash(as_json(one)) == content_hash(as_json(other))


def _record(mission: Mission, phase: Phase[Any], edited: Document, before: Document) -> None:
    edits, rules, earlier_content = mission.edits(), phase.editing, _as_written(mission.run_dir, phase)
    earlier_edits = [edit for edit in edits.edits if edit.artifact == phase.name]
    document = rules.complete(edited.model_copy(deep=True), before, earlier_edits)
    # What was planned anew in a task is not the user's edit.
    typed = json.loads(without_passwords(edited.model_dump_json())) if phase.name == TASK else as_json(document)
    new = [edit for edit in phase.differences(as_json(before), typed) if rules.keeps_order or edit.action != "order"]
    if phase.name == TASK:
        back = phase.differences(typed, as_json(before))
        mission.undo = EditChange(artifact=TASK, withdrawn=new, added=back).amendment
    else:
        mission.undo = inverse_of(phase.name, edits.edits, merged(edits.edits, new))
    if rules.derive:
        document = rules.derive(document, mission.task(), mission.step_for(phase.name))
    # Writing edits.json commits the edit: `finish_edit` can do all the rest from the revisions that it names.
    read = without_passwords((mission.as_read.get(phase.name) or earlier_content).decode(errors="replace")).encode()
    contents = {"before": earlier_content, "read": read, "after": serialised(document, phase.file_name)}
    blobs = {key: put_blob(mission.lease, content, durable=True) for key, content in contents.items()}
    edits.edits, edits.created_at = merged(edits.edits, new), now()
    edits.latest = EditCommit(artifact=phase.name, **blobs)
    archive(mission.lease, phase.file_name, earlier_content)
    mission.lease.write_document(EDITS_FILE, edits)
    _save(mission, phase, document)
    mission.log(phase.name, "edited", f"{len(new)} changes kept in {EDITS_FILE}")


def _save(mission: Mission, phase: Phase[Any], document: Document) -> None:
    mission.save(phase.name, document)
    with mission.record(phase.name) as record:
        # The file already holds these edits, so they do not make its own phase stale.
        if "edits" in record.inputs:
            record.inputs["edits"] = edits_hash(mission.edits().edits, phase.name)
    mission.edited.append(phase.name)
