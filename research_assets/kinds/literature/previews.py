"""A scan in brief: for the terminal, the app, Dagster's UI, `diff` and a watch."""

from collections.abc import Iterator

from research_assets.engine.phase import Display
from research_assets.engine.results import Result, Results
from research_assets.kinds.literature.models.evidence import Findings, Summary, Verification
from research_assets.kinds.literature.models.judgements import Coverage, Queries, Screen
from research_assets.kinds.literature.models.papers import Expanded, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.table import answer_in_words
from research_assets.models.changes import Change
from research_assets.models.state import Watch
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import counted, shortened

_MAX_TITLE_CHARS = 70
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
    findings, left = results[Findings], remaining_in_words(results[Coverage])
    rows = [
        (p.rank, shortened(p.title, _MAX_TITLE_CHARS), p.year or "", check_in_words(p.verification))
        for p in findings.packets
    ]
    headline = f"{findings_summary(findings)}, of {findings.flow.screened:,} screened. {left}"
    if (summary := results.get(Summary)) and summary.tallies:
        headline = f"{answer_in_words(summary)} That is a count, not a meta-analysis. {headline}"
    first = findings.packets[0].title if findings.packets else ""
    return Result(headline, Table(["#", "Title", "Year", "Check"], rows), {"pick": first})


def findings_summary(findings: Findings) -> str:
    checks = [packet.verification for packet in findings.packets]
    summary = f"{counted(len(checks), 'paper')}, {sum(check.verified for check in checks)} verified"
    retracted = sum(check.retracted for check in checks)
    return f"{summary}, {retracted} retracted" if retracted else summary


def papers_table(pool: Pool, _: Results) -> Table:
    rows = [(f"RETRACTED: {p.title}" if p.retracted else p.title, p.year, p.doi) for p in pool.papers]
    return Table(["Title", "Year", "DOI"], rows)


QUERIES: Display[Queries] = Display(
    summary=lambda plan: counted(len(plan.queries), "query", "queries"),
    preview=lambda plan, _: Table(
        ["Kind", "Query", "Criterion"], [(q.kind, q.text, q.criterion) for q in plan.queries]
    ),
)
CANDIDATES: Display[Pool] = Display(
    summary=lambda pool: f"{counted(len(pool.papers), 'paper')} from {counted(pool.records, 'record')}",
    preview=papers_table,
)
SCREEN: Display[Screen] = Display(
    summary=lambda screen: (
        f"{sum(entry.score >= 2 for entry in screen.scores)} of {len(screen.scores)} score 2 or more"
    ),
    preview=lambda screen, _: Table(
        ["Title", "Score", "By", "Reason"],
        [(entry.title, entry.score, entry.by, entry.reason) for entry in screen.scores],
    ),
)
COVERAGE: Display[Coverage] = Display(
    summary=lambda coverage: f"{sum(c.thin for c in coverage.criteria)} of {len(coverage.criteria)} criteria thin",
    preview=lambda coverage, _: Table(
        ["Criterion", "Papers", "Thin"], [(c.text, c.papers, "yes" if c.thin else "") for c in coverage.criteria]
    ),
)
FINDINGS: Display[Findings] = Display(summary=findings_summary, preview=lambda _, results: result_of(results).table)


def changes_between(earlier: Results, later: Results) -> list[Change]:
    before, after = ({packet.paper_id: packet for packet in one[Findings].packets} for one in (earlier, later))
    changes = []
    for key, packet in (after | before).items():
        old, new = (str(side[key].rank) if key in side else None for side in (before, after))
        if old and new:
            checks = [check_in_words(side[key].verification) for side in (before, after)]
            values = {"check": checks, "rank": [old, new]}
            changes += [
                Change(kind=k, name=after[key].title, before=a, after=b) for k, (a, b) in values.items() if a != b
            ]
        else:
            changes.append(Change(kind="added" if new else "removed", name=packet.title, before=old, after=new))
    return sorted(changes, key=lambda change: (change.kind != "added", change.kind != "removed"))


def news_of(results: Results, watch: Watch) -> tuple[list[str], Watch]:
    """New papers that score 2 or more, and retractions. A paper that was in the pool before is not new."""
    known, seen = watch.alerted_items, dict(_items(results))
    news = [text for key, text in seen.items() if text and known is not None and key not in set(known)]
    if known is not None and any(each.partial for each in results.written() if isinstance(each, Pool | Expanded)):
        # A new paper may score higher once the failed searches are made, and must still be news then.
        seen = {key: text for key, text in seen.items() if text}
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


def remaining_in_words(coverage: Coverage) -> str:
    if (left := coverage.remaining) is None:
        return "How many relevant papers are unscreened is not known until 30 have been screened."
    if not left.high:
        return "Probably no relevant paper of the pool is still unscreened."
    count = f"{left.low} to {left.high}, most likely {left.likely}" if left.low < left.high else left.likely
    return f"Relevant papers of the pool that are still unscreened, going by the decisions: {count}."


def progress_in_words(coverage: Coverage) -> Iterator[tuple[str, str, str]]:
    """Each figure's name, what it says, and what that assumes."""
    assumed = (
        "A 90% interval. It assumes that papers were screened in about the order offered, and that the built-in judge "
        "is as reliable on those left as on those screened. It cannot count papers that no search found."
    )
    yield "Papers left", remaining_in_words(coverage), assumed if coverage.remaining else ""
    if rule := coverage.stopping:
        target = f"at least {rule.recall:.0%} of the pool's relevant papers are found (p = {rule.p:.3f})."
        more = f"It would be after {counted(rule.exclusions_needed, 'more exclusion')} in a row."
        yield (
            "Stopping rule",
            f"You may stop: {target}" if rule.may_stop else f"Not met. It is not yet shown that {target} {more}",
            "The hypergeometric test of Callaghan and Müller-Hansen (2020), met when p is under 0.05. It assumes that "
            "the decisions are right, and that the latest papers were no less likely to be relevant than those left.",
        )
    for pair in coverage.agreement:
        kappa = "undefined, as every decision was the same" if pair.kappa is None else f"{pair.kappa:.2f}"
        both = f"{' and '.join(pair.reviewers)} both screened {counted(pair.papers, 'paper')}"
        yield "Agreement", f"{both}, and disagreed on {pair.disagreed}. Cohen's kappa is {kappa}.", ""
