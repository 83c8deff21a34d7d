"""The reading list as the app's table, and a scan's refinements."""

from research_assets.engine.controls import DECIDE, RESUME, Cell, Form, Row, Sheet, hidden
from research_assets.engine.kind import Amended
from research_assets.engine.results import Results
from research_assets.errors import BadInputError
from research_assets.kinds.literature.decisions import pending_votes
from research_assets.kinds.literature.exports import with_decisions
from research_assets.kinds.literature.models.evidence import Findings, Packet
from research_assets.kinds.literature.models.judgements import Screen
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.planning import planned_anew
from research_assets.kinds.literature.previews import describe
from research_assets.kinds.literature.reading.outline import in_sections, lines_of
from research_assets.kinds.literature.report.answer import key_finding_of
from research_assets.rendering.spans import joined, line, link, note
from research_assets.rendering.wording import counted, listed, shortened


def sheet_of(results: Results, _columns: object) -> Sheet:
    pending, results = {vote.paper_id for vote in pending_votes(results.run_dir)}, with_decisions(results)
    scores = {entry.paper_id: entry for entry in results[Screen].scores}
    # Named reviewers decide on the screening page, where it is known who they are.
    is_shared = any(vote.name for entry in scores.values() for vote in entry.votes)

    def row(packet: Packet) -> Row:
        key, check = packet.paper_id, packet.verification
        is_kept = key in scores and scores[key].is_kept
        read = f"{packet.read} read" if packet.read else ""
        about = note("" if check.verified else "unverified", read, listed(packet.authors, 1), packet.venue)
        details = joined(" ", packet.why, link("Open the paper", packet.url) if packet.url else None)
        cells = [
            Cell(line(packet.title, about), packet.rank, details),
            Cell(line(str(packet.year or "")), packet.year),
            Cell(key_finding_of(packet) if packet.key_finding else (), packet.key_finding),
        ]
        keep = Form(DECIDE, "Keep", hidden(item=key, score="3"))
        drop = Form(DECIDE, "Drop", hidden(item=key, score="0"))
        forms = [] if is_shared else [drop] if is_kept else [keep, drop]
        if check.warning:
            return Row(key, cells, check.warning, "out", forms)
        return Row(key, cells, "Kept" if is_kept else "", "chosen" if is_kept else "", forms)

    forms = [
        Form(DECIDE, f"Bring back “{shortened(entry.title, 50)}”", hidden(undo=key))
        for key, entry in scores.items()
        if key in pending and not (entry.is_kept or is_shared)
    ][-3:]
    if pending:
        forms.append(Form(RESUME, f"Update the report with {counted(len(pending), 'decision')}", []))
    return Sheet("Papers", ["Paper", "Year", "Key finding"], list(map(row, results[Findings].packets)), forms)


def refine(results: Results, words: str) -> Amended:
    """The words become one more line of the brief, where they can be changed later."""
    before = results[ScanTask]
    brief = before.brief or before.raw_query
    # They must not fall under the brief's last heading.
    *_, (section, _) = in_sections([*lines_of(brief), "- words"], "")
    heading = "" if section in ("", "include") else "Criteria:\n"
    task = planned_anew(before.model_copy(deep=True, update={"brief": f"{brief}\n{heading}- {words}"}), before)
    others = describe(task.model_copy(update={"criteria": [], "unused": []}))
    said = [f"{label}: {value}." for label, value in others if (label, value) not in describe(before)]
    if task.criteria != before.criteria:
        said.append(f"The criteria: {'; '.join(each.text for each in task.criteria)}.")
    if not said:
        raise BadInputError(f"“{words}” changes nothing. Give a criterion, what to leave out, years or a DOI.")
    return Amended(task, " ".join(["Understood.", *said]))
