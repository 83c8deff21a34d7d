"""Gathers a mission's results for a report, an export or a comparison."""

from research_assets.kinds.shopping.models import (
    CandidateList,
    Prices,
    Ranking,
    Reviews,
    Synthesis,
    Task,
    Transcripts,
    VideoResults,
)
from research_assets.kinds.shopping.models.ranking import Change
from research_assets.kinds.shopping.phases.changes import Findings, changes_between
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.missions.stored import artifact, ledger_of, revision_as, task_of
from research_assets.models import Manifest
from research_assets.store.ledger import MANIFEST_FILE
from research_assets.store.rounds import all_rounds
from research_assets.store.run_dir import RunDir


def report_inputs(
    run_dir: RunDir,
    task: Task,
    candidates: CandidateList,
    findings: Findings,
    videos: VideoResults,
    transcripts: Transcripts,
    synthesis: Synthesis | None,
) -> ReportInputs:
    """Adds the manifest, the day, and what has changed since the latest round opened."""
    rounds = all_rounds(run_dir)
    carried = {name: revision.written for name, revision in rounds[-1].carried.items()} if rounds else {}
    before = _stored_findings(run_dir, carried)
    return ReportInputs(
        task=task,
        candidates=candidates,
        reviews=findings.reviews,
        prices=findings.prices,
        videos=videos,
        transcripts=transcripts,
        ranking=findings.ranking,
        synthesis=synthesis,
        manifest=run_dir.read_if_present(MANIFEST_FILE, Manifest) or Manifest(mission_id=task.mission_id),
        changes=None if before is None else changes_between(before, findings),
        today=rounds[-1].today if rounds else task.created_at.date(),
    )


def results_of(run_dir: RunDir) -> ReportInputs:
    return report_inputs(
        run_dir,
        task_of(run_dir),
        artifact(run_dir, CandidateList),
        findings_of(run_dir),
        artifact(run_dir, VideoResults),
        artifact(run_dir, Transcripts),
        run_dir.read_if_present("synthesis.json", Synthesis),
    )


def findings_of(run_dir: RunDir) -> Findings:
    return Findings(artifact(run_dir, Reviews), artifact(run_dir, Prices), artifact(run_dir, Ranking))


def changes_since_last_revision(run_dir: RunDir) -> list[Change] | None:
    """None if there is no earlier one. A revision is what one report was made from."""
    ledger = ledger_of(run_dir)
    reported = all(
        ledger.reported.get(name) == record.written for name, record in ledger.phases.items() if name in ledger.reported
    )
    before = _stored_findings(run_dir, ledger.reported_before if reported else ledger.reported)
    current = findings_of(run_dir)
    return None if before is None else changes_between(before, current)


def _stored_findings(run_dir: RunDir, hashes: dict[str, str]) -> Findings | None:
    reviews = revision_as(run_dir, hashes.get("reviews"), Reviews)
    prices = revision_as(run_dir, hashes.get("prices"), Prices)
    ranking = revision_as(run_dir, hashes.get("ranking"), Ranking)
    return Findings(reviews, prices, ranking) if reviews and prices and ranking else None
