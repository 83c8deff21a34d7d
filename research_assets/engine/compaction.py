"""Removes the rounds that no phase uses any more, keeping the excerpts that are still cited and what they sent."""

from research_assets.engine.claims import EXCERPTS_FILE
from research_assets.engine.disclosure import SENT_FILE, sent_in
from research_assets.engine.mission import Mission
from research_assets.engine.stored import ledger_of, revision_as
from research_assets.models.evidence import Excerpts
from research_assets.models.sources import Source
from research_assets.store.blobs import MissingEvidenceError, all_blobs, blob_path, read_blob
from research_assets.store.evidence import entries_in
from research_assets.store.rounds import all_rounds, index_path, round_path, rounds_in_use
from research_assets.text.quotes import PageText


def compact_old_rounds(mission: Mission) -> None:
    run_dir, rounds, ledger = mission.run_dir, all_rounds(mission.run_dir), ledger_of(mission.run_dir)
    # A phase that a refresh has not reached needs its last round, should a request fail.
    last_used = {record.inputs.get("round") for record in ledger.phases.values()}
    in_use = [*rounds_in_use(run_dir), *(round_ for round_ in rounds if str(round_.number) in last_used)]
    if not (old := [round_ for round_ in rounds if round_ not in in_use]):
        return
    revisions = [(name, sha) for name, r in ledger.phases.items() for sha in (r.generated, r.written, r.replacing)]
    revisions += [(name, sha) for r in in_use for name, c in r.carried.items() for sha in (c.generated, c.written)]
    revisions += [*ledger.reported.items(), *ledger.reported_before.items()]
    whole = {sha for _, sha in revisions}
    entries = entries_in(run_dir, (round_ for round_ in rounds if round_ in in_use))
    while entries:
        whole |= {entry.sha256 for entry in entries}
        entries = [entry.earlier for entry in entries if entry.earlier]
    cited: list[tuple[Source, str]] = []
    results = mission.results()
    for name, sha in set(revisions):
        phase = mission.kind.graph.get(name)
        if phase and phase.model and (artifact := revision_as(run_dir, sha, phase.model)):
            claims = list(phase.claims(artifact, results))
            whole |= {source.evidence for source in phase.memory.rereads(artifact)}
            whole |= {claim.source.evidence for claim in claims if claim.source and claim.test}
            cited += [(claim.source, claim.quote) for claim in claims if claim.source and claim.quote]
    # Excerpts are written first, so that a crash between the two steps loses nothing.
    _keep_excerpts(mission, [(source, quote) for source, quote in cited if source.evidence not in whole])
    mission.lease.write_document(SENT_FILE, sent_in(results, old))
    for sha in set(all_blobs(run_dir)) - whole:
        mission.lease.remove(blob_path(run_dir, sha))
    for round_ in old:
        mission.lease.remove(index_path(run_dir, round_.number))
        mission.lease.remove(round_path(run_dir, round_.number))


def _keep_excerpts(mission: Mission, cited: list[tuple[Source, str]]) -> None:
    stored = mission.run_dir.read_if_present(EXCERPTS_FILE, Excerpts) or Excerpts(mission_id=mission.mission_id)
    quotes: dict[tuple[str, str | None], set[str]] = {}
    for source, quote in cited:
        quotes.setdefault((source.evidence or "", source.content_type), set()).add(quote)
    for (sha, content_type), wanted in quotes.items():
        try:
            text = PageText(read_blob(mission.run_dir, sha), content_type)
        except MissingEvidenceError:
            continue  # Only its excerpts are left.
        stored.excerpts[sha] = sorted({*stored.excerpts.get(sha, ()), *filter(None, map(text.excerpt, wanted))})
    stored.excerpts = dict(sorted(stored.excerpts.items()))
    mission.lease.write_document(EXCERPTS_FILE, stored)
