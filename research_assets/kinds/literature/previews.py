"""A scan in brief: for the terminal, for Dagster's UI, for `diff` and for a watch."""

from collections.abc import Iterator

from research_assets.engine.results import Result, Results
from research_assets.kinds.literature.models import Coverage, Findings, Pool, Queries, ScanTask, Screen, Verification
from research_assets.kinds.literature.models.evidence import Summary
from research_assets.kinds.literature.progress_words import remaining_in_words
from research_assets.kinds.literature.table import answer_in_words
from research_assets.models import Watch
from research_assets.models.changes import Change
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import counted, shortened

_LONGEST_TITLE = 70
_MAX_NEWS = 20


def describe(task: ScanTask) -> list[tuple[str, str]]:
    config = task.config
    years = f"{config.year_from or 'any'} to {config.year_to or 'now'}" if config.year_from or config.year_to else ""
    rows = [
        ("Question", task.raw_query),
        *((f"{'Leave out' if c.excludes else 'Criterion'} {c.id}", c.text) for c in task.criteria),
        ("Years", years),
        ("Seeds", ", ".join(config.seeds)),
        ("Papers left out", ", ".join(config.excluded)),
        *(("Not used", text) for text in task.unused),
        ("Imported", counted(len(task.imported), "record") if task.imported else ""),
        ("Your PDFs", counted(len(task.pdf_files), "file") if config.pdfs else ""),
        ("Profile", config.profile),
    ]
    return [(label, value) for label, value in rows if value]


def check_in_words(check: Verification) -> str:
    return check.warning.upper() or ("verified" if check.verified else "unverified")


def result_of(results: Results) -> Result:
    findings = results[Findings]
    rows = [
        (p.rank, shortened(p.title, _LONGEST_TITLE), p.year or "", check_in_words(p.verification))
        for p in findings.packets
    ]
    headline = (
        f"{findings_summary(findings)}, of {findings.flow.screened:,} screened. {remaining_in_words(results[Coverage])}"
    )
    if (summary := results.get(Summary)) and summary.tallies:
        headline = f"{answer_in_words(summary)} That is a count, not a meta-analysis. {headline}"
    first = findings.packets[0].title if findings.packets else ""
    return Result(headline, Table(["#", "Title", "Year", "Check"], rows), {"pick": first})


def findings_summary(findings: Findings) -> str:
    retracted = sum(packet.verification.retracted for packet in findings.packets)
    verified = sum(packet.verification.verified for packet in findings.packets)
    return f"{counted(len(findings.packets), 'paper')}, {verified} verified" + f", {retracted} retracted" * bool(
        retracted
    )


def screen_summary(screened: Screen) -> str:
    return f"{sum(entry.score >= 2 for entry in screened.scores)} of {len(screened.scores)} score 2 or more"


def queries_table(plan: Queries, _: Results) -> Table:
    return Table(["Kind", "Query", "Criterion"], [(query.kind, query.text, query.criterion) for query in plan.queries])


def papers_table(pool: Pool, _: Results) -> Table:
    rows = [("RETRACTED: " * paper.retracted + paper.title, paper.year, paper.doi) for paper in pool.papers]
    return Table(["Title", "Year", "DOI"], rows)


def screen_table(screened: Screen, _: Results) -> Table:
    return Table(["Title", "Score", "By", "Reason"], [(s.title, s.score, s.by, s.reason) for s in screened.scores])


def coverage_table(coverage: Coverage, _: Results) -> Table:
    return Table(["Criterion", "Papers", "Thin"], [(c.text, c.papers, "yes" * c.thin) for c in coverage.criteria])


def changes_between(earlier: Results, later: Results) -> list[Change]:
    before, after = ({packet.paper_id: packet for packet in one[Findings].packets} for one in (earlier, later))
    changes = [
        Change(kind="added", name=p.title, before=None, after=str(p.rank)) for k, p in after.items() if k not in before
    ]
    changes += [
        Change(kind="removed", name=p.title, before=str(p.rank), after=None)
        for k, p in before.items()
        if k not in after
    ]
    for old, new in ((before[key], packet) for key, packet in after.items() if key in before):
        values = {
            "check": (check_in_words(old.verification), check_in_words(new.verification)),
            "rank": (old.rank, new.rank),
        }
        changes += [
            Change(kind=kind, name=new.title, before=str(a), after=str(b)) for kind, (a, b) in values.items() if a != b
        ]
    return changes


def news_of(results: Results, watch: Watch) -> tuple[list[str], Watch]:
    """New papers that score 2 or more, and retractions. A paper that was in the pool before is not new."""
    known, seen = watch.alerted_items, dict(_items(results))
    news = [text for key, text in seen.items() if text and known is not None and key not in set(known)]
    if len(news) > _MAX_NEWS:
        news[_MAX_NEWS:] = [f"And {len(news) - _MAX_NEWS} more; screen.json has them."]
    return news, watch.model_copy(update={"alerted_items": sorted({*(known or ()), *seen})})


def why_nothing_was_searched(results: Results) -> str | None:
    gaps = results[Pool].gaps
    return gaps[0].reason if gaps and not results[Pool].sources else None


def _items(results: Results) -> Iterator[tuple[str, str]]:
    for packet in results[Findings].packets:
        if warning := packet.verification.warning:
            yield f"{warning.lower()} {packet.paper_id}", f"{warning}: {packet.title} {packet.url or ''}".strip()
    for entry in results[Screen].scores:
        yield entry.paper_id, f"New paper, scoring {entry.score}: {entry.title}" if entry.score >= 2 else ""
