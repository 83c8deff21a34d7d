"""Keeps manifest.json: each phase replaces its own entries."""

from typing import Any, TypeVar

from research_assets import __version__
from research_assets.engine.kind import MissionKind
from research_assets.engine.mission import Mission
from research_assets.engine.step import Step
from research_assets.models.evidence import Entry
from research_assets.models.state import Decision, Failure, Manifest, SearchRecord, Usage
from research_assets.store.evidence import entries_in
from research_assets.store.ledger import MANIFEST_FILE, changing
from research_assets.store.rounds import rounds_in_use
from research_assets.store.run_dir import RunDir

Record = TypeVar("Record", SearchRecord, Failure, Decision)


def record_in_manifest(mission: Mission, step: Step) -> None:
    name, used = step.phase, step.evidence.used
    searches = [
        SearchRecord(phase=name, kind=e.kind, provider=e.provider, query=e.target, status=e.status)
        for e in used
        if e.kind in ("search", *mission.kind.searches)
    ]
    # A robots.txt that fails shows as the failure of the page that it guards.
    failures = [
        Failure(phase=name, url=_address(e), reason=e.reason, retryable=e.retryable)
        for e in used
        if e.failed and e.kind != "robots"
    ]
    order = list(mission.kind.graph)

    def replaced(records: list[Record], new: list[Record]) -> list[Record]:
        merged = [record for record in records if record.phase != name and record.phase in order] + new
        return sorted(merged, key=lambda record: order.index(record.phase))

    with changing(mission.lease, MANIFEST_FILE, Manifest, mission.mission_id) as manifest:
        manifest.searches = replaced(manifest.searches, searches)
        manifest.failures = replaced(manifest.failures, failures)
        manifest.kept = replaced(manifest.kept, step.in_stable_order(step.kept))
        manifest.dropped = replaced(manifest.dropped, step.in_stable_order(step.dropped))
        manifest.usage = usage_of(mission.kind, mission.run_dir)
        versions = {**manifest.versions, "research-assets": __version__, name: mission.kind.graph[name].code_version}
        manifest.versions = dict(sorted(versions.items()))


def usage_of(kind: MissionKind[Any], run_dir: RunDir) -> Usage:
    rounds = rounds_in_use(run_dir)
    sent = [entry for entry in entries_in(run_dir, rounds) if entry.status != "not_sent"]
    return Usage(
        searches=sum(entry.kind in ("search", *kind.searches) for entry in sent),
        pages=sum(entry.kind == "page" for entry in sent),
        paid_calls=sum(round_.paid_calls for round_ in rounds),
        credits=sum(entry.credits for entry in sent),
        tokens=sum(entry.tokens for entry in sent),
    )


def search_is_blocked(run_dir: RunDir) -> bool:
    """Some search of the mission was refused, for now, by every provider."""
    manifest = run_dir.read_if_present(MANIFEST_FILE, Manifest)
    searches = [search for search in manifest.searches if search.kind == "search"] if manifest else []
    refused = {search.query for search in searches if search.status in ("blocked", "retry", "needs_user")}
    return bool(refused - {search.query for search in searches if search.status in ("ok", "empty")})


def _address(entry: Entry) -> str:
    return entry.target if entry.kind in ("page", "transcript") else f"{entry.provider}:{entry.target}"
