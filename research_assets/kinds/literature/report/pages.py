"""What the scan's report says. `rendering.article` lays it out as Markdown and as a page."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from research_assets.engine.disclosure import disclosure_blocks
from research_assets.engine.results import Results
from research_assets.engine.sources import claim_id
from research_assets.kinds.literature.models import (
    Coverage,
    Expanded,
    Findings,
    Packet,
    Pool,
    Queries,
    Ranked,
    ScanTask,
    Screen,
)
from research_assets.kinds.literature.previews import check_in_words, describe, findings_summary, remaining_in_words
from research_assets.models.findings import credit
from research_assets.rendering.article import Article, Bars, Block, Card, Heading, as_html, as_markdown, gap_blocks
from research_assets.rendering.spans import TitledList, advice, joined, line, link, note, quoted, strong, styled
from research_assets.rendering.wording import capitalized, counted, day, listed

_MAX_YEAR_BARS = 15


def write_report(results: Results, today: date, alerts: list[str]) -> dict[str, str]:
    task = results[ScanTask]
    article = Article(
        title=capitalized(task.raw_query),
        dateline=f"Scanned on {day(today)} · {findings_summary(results[Findings])}",
        notice="This is a demo: none of these papers exists." * task.config.sample_web,
        blocks=[TitledList("Alerts", list(map(line, alerts))), *_blocks(results)],
    )
    return {"evidence.md": as_markdown(article), "report.html": as_html(article)}


def _blocks(results: Results) -> Iterator[Block]:
    task, findings, coverage = results[ScanTask], results[Findings], results[Coverage]
    flow = findings.flow
    yield line(
        f"The best {flow.included} of {counted(flow.screened, 'paper')} screened, judged from titles and abstracts.",
        f"A reviewer has scored {coverage.reviewed} and kept {coverage.kept}." if coverage.reviewed else None,
        "Every kept paper is listed." if coverage.kept else None,
        remaining_in_words(coverage),
    )
    yield Heading("The papers")
    yield from map(_card, findings.packets)
    yield line(None if findings.packets else "No paper was near enough to the question. The searches are listed below.")
    yield Heading("From records to the reading list")
    yield Bars(
        "Papers at each step",
        [
            ("Found by searches, seeds and imports", flow.records),
            ("Found by citations, likeness and the gap round", flow.expansion_records),
            ("Merged as duplicates", flow.duplicates),
            ("Screened", flow.screened),
            ("Excluded, scoring under 2", flow.excluded),
            ("Shortlisted", flow.shortlisted),
            ("Included", flow.included),
        ],
    )
    yield Heading("Coverage")
    remarks = {(True, True): " (thin, after a second search)", (True, False): " (thin)"}
    counts = [(c.text + remarks.get((c.thin, c.searched_again), ""), c.papers) for c in coverage.criteria]
    yield Bars("Papers that score 2 or more, by sub-criterion", counts)
    yield Bars("Papers that score 2 or more, by year", _by_year(results))
    yield Heading("What was asked")
    yield TitledList("The brief, as read", [line(strong(f"{label}:"), value) for label, value in describe(task)])
    if any(c.excludes for c in task.criteria) and any(entry.by == "builtin" for entry in results[Screen].scores):
        yield line("Only a reviewer or a language model applies what to leave out. The built-in judge does not.")
    searches = [line(query.text, note(query.kind)) for query in results[Queries].queries]
    yield TitledList("Searches", searches + [line(text, note("gap round")) for text in results[Expanded].gap_queries])
    yield Heading("What failed")
    yield from gap_blocks(
        [gap for model in (Queries, Pool, Expanded, Screen, Ranked, Findings) for gap in results[model].gaps]
    )
    yield from disclosure_blocks(results)
    yield advice(
        f"To correct a decision, change its score in screen.json and run `research resume {task.mission_id}`. "
        f"`research verify {task.mission_id}` checks every key finding against the stored abstracts."
    )


def _card(packet: Packet) -> Card:
    check = packet.verification
    mark = styled(check_in_words(check), "not_met" if check.warning else "met" if check.verified else "unknown")
    claim = claim_id(packet.paper_id, packet.source_id) if packet.source_id else ""
    return Card(
        title=line(f"{packet.rank}.", mark if check.warning else None, link(packet.title, packet.url)),
        about=joined(" · ", listed(packet.authors, 3), str(packet.year or ""), packet.venue, packet.method, mark),
        blocks=[
            line(quoted(packet.key_finding, claim), note(credit(packet.key_finding_by, "chosen")))
            if packet.key_finding
            else (),
            line(strong(f"Why ({packet.relation}):"), packet.why, note(credit(packet.why_by, "written"))),
            line(strong("Limits:"), *packet.limitations),
        ],
    )


def _by_year(results: Results) -> list[tuple[str, int]]:
    kept = {entry.paper_id for entry in results[Screen].scores if entry.score >= 2}
    years = [p.year for p in (*results[Pool].papers, *results[Expanded].papers) if p.id in kept and p.year]
    if not years:
        return []
    span = next(span for span in (1, 2, 5, 10, 50, 1000) if (max(years) - min(years)) / span < _MAX_YEAR_BARS)
    counts = Counter(year // span * span for year in years)
    firsts = range(min(counts), max(counts) + 1, span)
    return [(f"{first}" if span == 1 else f"{first}–{first + span - 1}", counts[first]) for first in firsts]
