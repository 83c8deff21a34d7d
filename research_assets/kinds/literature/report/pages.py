"""What the scan's report says. `rendering.article` lays it out as Markdown and as a page."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from research_assets.engine.column_views import columns_in
from research_assets.engine.disclosure import disclosure_blocks
from research_assets.engine.results import Results
from research_assets.engine.sources import claim_id
from research_assets.kinds.literature.models.evidence import Findings, FullTexts, Packet
from research_assets.kinds.literature.models.judgements import Coverage, Score, Screen
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.phases.flow import exclusion_reasons
from research_assets.kinds.literature.pools import papers_of
from research_assets.kinds.literature.previews import check_in_words, describe, findings_summary, remaining_in_words
from research_assets.kinds.literature.report.answer import answer_blocks, key_finding_of, quote_of, table_blocks
from research_assets.kinds.literature.report.methods import PRISMA_FILE, method_blocks, prisma_svg
from research_assets.kinds.literature.table import with_table
from research_assets.models.findings import credit
from research_assets.models.sources import Gathered, Quote
from research_assets.rendering.article import Article, Bars, Block, Card, Heading, as_html, as_markdown, gap_blocks
from research_assets.rendering.spans import (
    Text,
    TitledList,
    advice,
    clipped,
    file_link,
    joined,
    line,
    link,
    note,
    quoted,
    strong,
    styled,
)
from research_assets.rendering.wording import capitalized, counted, day, listed

_MAX_YEAR_BARS = 15
_MAX_CRITERION_CHARS = 60
_VERBS = {(False, "met"): "meets", (False, "not_met"): "does not meet", (True, "met"): "ruled out as"}


def write_report(results: Results, today: date, alerts: list[str]) -> dict[str, str]:
    task = results[ScanTask]
    article = Article(
        title=capitalized(task.raw_query),
        dateline=f"Scanned on {day(today)} · {findings_summary(results[Findings])}",
        notice="This is a demo: none of these papers exists." * task.config.sample_web,
        blocks=[TitledList("Alerts", list(map(line, alerts))), *_blocks(with_table(results))],
    )
    return {"evidence.md": as_markdown(article), "report.html": as_html(article), PRISMA_FILE: prisma_svg(results)}


def _blocks(results: Results) -> Iterator[Block]:
    task, findings, coverage = results[ScanTask], results[Findings], results[Coverage]
    flow, whole = findings.flow, sum(packet.read == "full text" for packet in findings.packets)
    if findings.packets:
        yield from answer_blocks(results)
        yield from table_blocks(results)
        yield Heading("The papers")
        yield line(
            f"The best {flow.included} of {counted(flow.screened, 'paper')}, screened by title and abstract.",
            f"{whole or 'None'} of them could be read in full.",
            "Every kept paper is listed." if coverage.kept else None,
            remaining_in_words(coverage),
        )
        yield from (_card(results, packet) for packet in findings.packets)
    else:
        yield line(strong("No paper was near enough to the question."), "The searches are listed below.")
    yield Heading("Coverage")
    remarks = {(True, True): " (thin, after a second search)", (True, False): " (thin)"}
    counts = [(c.text + remarks.get((c.thin, c.searched_again), ""), c.papers) for c in coverage.criteria]
    yield Bars("Papers that score 2 or more, by sub-criterion", counts)
    if read := max((criterion.read or 0 for criterion in coverage.criteria), default=0):
        yield line(f"{read} were read against the criteria. One that does not say so is not counted, nor excluded.")
    yield from _exclusions(results)
    yield Bars("Papers that score 2 or more, by year", _by_year(results))
    yield Heading("What was asked")
    yield TitledList("The brief, as read", [line(strong(f"{label}:"), value) for label, value in describe(task)])
    yield from method_blocks(results)
    yield Heading("What failed")
    yield from gap_blocks([gap for each in results.written() if isinstance(each, Gathered) for gap in each.gaps])
    yield from disclosure_blocks(results)
    yield advice(
        f"To correct a decision, change its score in screen.json and run `research resume {task.mission_id}`. "
        f"`research verify {task.mission_id}` checks every quote against the stored texts."
    )


def _card(results: Results, packet: Packet) -> Card:
    check, texts = packet.verification, results.get(FullTexts)
    mark = styled(check_in_words(check), "not_met" if check.warning else "met" if check.verified else "unknown")
    text = next((each for each in texts.papers if each.paper_id == packet.paper_id), None) if texts else None
    read = file_link("the full text", text.source.url) if text and text.source else f"the {packet.read} only"
    is_written = packet.why and packet.why_by != "rules"
    return Card(
        title=line(f"{packet.rank}.", mark if check.warning else None, link(packet.title, packet.url)),
        about=joined(" · ", listed(packet.authors, 3), str(packet.year or ""), packet.venue, packet.method, mark),
        blocks=[
            line(key_finding_of(packet), note(credit(packet.key_finding_by, "chosen"))) if packet.key_finding else (),
            line(strong("Why:"), packet.why, note(credit(packet.why_by, "written"))) if is_written else (),
            TitledList("In its own words", _quotes(results, packet)),
            line(strong("Limits:"), *packet.limitations) if packet.limitations else (),
            line(strong("Read:"), read, note(text.reason if text else None)),
            line(strong("Not verified:"), "; ".join(check.mismatches)) if check.mismatches else (),
        ],
        anchor=packet.paper_id,
    )


def _quotes(results: Results, packet: Packet) -> list[Text]:
    """Each quote once, after the cells and the criteria that rest on it."""
    criteria = {criterion.id: criterion for criterion in results[ScanTask].criteria}
    uses, shown = defaultdict(list), {}
    for column in columns_in(results).columns:
        if (cell := column.cell(packet.paper_id)) and cell.quote:
            uses[cell.quote.text].append(column.heading)
            shown[cell.quote.text] = quote_of(column, cell)
    entry = next((entry for entry in results[Screen].scores if entry.paper_id == packet.paper_id), None)
    for found in entry.findings if entry else ():
        criterion = criteria.get(found.criterion)
        if entry and criterion and found.quote and (verb := _VERBS.get((criterion.excludes, found.status or ""))):
            uses[found.quote.text].append(f"{verb} “{clipped(criterion.text, _MAX_CRITERION_CHARS)}”")
            shown.setdefault(found.quote.text, _criterions_quote(entry, found.quote))
    return [line(strong(f"{capitalized(', '.join(names))}:"), shown[words]) for words, names in uses.items()]


def _criterions_quote(entry: Score, quote: Quote) -> Text:
    claim = claim_id(entry.paper_id, quote.source_id, quote.text) if quote.source_id else ""
    return note("by its title") if quote.text == entry.title else quoted(quote.text, claim)


def _exclusions(results: Results) -> Iterator[TitledList]:
    """The papers that the judge excluded, for a reviewer to check."""
    excluded = [entry for entry in results[Screen].scores if entry.excluded_by and not entry.is_decided]
    for key, reason in exclusion_reasons(results[ScanTask]).items():
        found = ((e, f.quote) for e in excluded if e.excluded_by == key for f in e.findings if f.criterion == key)
        yield TitledList(reason, [line(e.title, _criterions_quote(e, quote)) for e, quote in found if quote])


def _by_year(results: Results) -> list[tuple[str, int]]:
    kept = {entry.paper_id for entry in results[Screen].scores if entry.score >= 2}
    years = [paper.year for paper in papers_of(results).values() if paper.id in kept and paper.year]
    if not years:
        return []
    span = next(span for span in (1, 2, 5, 10, 50, 1000) if (max(years) - min(years)) / span < _MAX_YEAR_BARS)
    counts = Counter(year // span * span for year in years)
    firsts = range(min(counts), max(counts) + 1, span)
    return [(f"{first}" if span == 1 else f"{first}–{first + span - 1}", counts[first]) for first in firsts]
