"""The scan's phases. Their work is imported late, so that the verbs that only read stay quick."""

from typing import TYPE_CHECKING, Any

from research_assets.engine.columns import columns_phase
from research_assets.engine.lazy import LazyModule
from research_assets.engine.phase import Display, Editing, Files, Memory, Phase, Skipping
from research_assets.engine.step import Step
from research_assets.kinds.literature import editing, previews
from research_assets.kinds.literature.claims import of_findings, of_screen, of_summary
from research_assets.kinds.literature.models.evidence import Findings, FullTexts, Packets, Summary
from research_assets.kinds.literature.models.judgements import Batch, Coverage, Queries, Ranked, Screen, Shortlist
from research_assets.kinds.literature.models.papers import Expanded, Pool
from research_assets.kinds.literature.models.task import ScanTask
from research_assets.kinds.literature.pools import by_id
from research_assets.kinds.literature.table import with_table
from research_assets.models.columns import Columns
from research_assets.rendering.wording import counted

if TYPE_CHECKING:
    from research_assets.kinds.literature.phases import evidence, expansion, full_texts, listing, retrieval, screening
    from research_assets.kinds.literature.report import bibliography, pages
else:
    evidence = LazyModule(__package__, "phases.evidence")
    expansion = LazyModule(__package__, "phases.expansion")
    full_texts = LazyModule(__package__, "phases.full_texts")
    listing = LazyModule(__package__, "phases.listing")
    retrieval = LazyModule(__package__, "phases.retrieval")
    screening = LazyModule(__package__, "phases.screening")
    bibliography = LazyModule(__package__, "report.bibliography")
    pages = LazyModule(__package__, "report.pages")

_QUESTION = ("raw_query", "criteria")
_ACCESS = ("config.allow_partial", "config.sample_web", "config.max_paid_calls", "config.profile")
_READING = ("full_texts", "columns", "summary")
_YEARS = ("config.year_from", "config.year_to")


def _task(task: ScanTask) -> ScanTask:
    """The question, its sub-criteria as read, and the scan's options."""
    return task


def _brief(task: ScanTask) -> dict[str, str]:
    """The brief as it was given. Edit it and resume to ask anew."""
    return {"brief.md": task.brief.rstrip() + "\n"}


def _queries(step: Step, task: ScanTask) -> Queries:
    """The query plan: keyword, Boolean and semantic searches."""
    return retrieval.plan_queries(task, step)


def _candidates(step: Step, task: ScanTask, queries: Queries) -> Pool:
    """The papers that the queries, the seeds and the imports give, with duplicates merged. Screened ones stay."""
    step.preload_meaning_model()
    return retrieval.retrieve(step, task, queries)


def _expanded(step: Step, task: ScanTask, candidates: Pool) -> Expanded:
    """The papers that the best ones and a reviewer's lead to, and the gap round's."""
    return expansion.expand(step, task, candidates)


def _screen_batches(task: ScanTask, candidates: Pool, expanded: Expanded) -> dict[str, str]:
    """Both pools, in batches that a model can read at once."""
    return screening.batch_files(task, candidates, expanded)


def _screen(step: Step, task: ScanTask, candidates: Pool, expanded: Expanded) -> Screen:
    """A score and a reason for every paper, most promising first. It learns from a reviewer's scores."""
    return screening.screen(step, task, candidates, expanded)


def _coverage(task: ScanTask, expanded: Expanded, screen: Screen) -> Coverage:
    """Counts for each sub-criterion, the range of relevant papers left, the stopping rule and reviewers' agreement."""
    return screening.coverage_of(task, expanded, screen)


def _shortlist(task: ScanTask, screen: Screen) -> Shortlist:
    """The best-screened papers, cut for the reranker."""
    return screening.shortlist_of(task, screen)


def _ranked(
    step: Step, task: ScanTask, candidates: Pool, expanded: Expanded, screen: Screen, shortlist: Shortlist
) -> Ranked:
    """The rerank, with each paper's key finding."""
    return listing.rerank(task, by_id(candidates, expanded), screen, shortlist, step)


def _findings(
    step: Step, task: ScanTask, candidates: Pool, expanded: Expanded, screen: Screen, ranked: Ranked
) -> Findings:
    """The reading list, checked against Crossref for identity and retraction."""
    return listing.gather_findings(step, task, candidates, expanded, screen, ranked)


def _full_texts(step: Step, task: ScanTask, candidates: Pool, expanded: Expanded, findings: Findings) -> FullTexts:
    """The listed papers' full texts: your own PDFs, or the open copies at Europe PMC, arXiv or the publisher."""
    return full_texts.gather_full_texts(step, task, by_id(candidates, expanded), findings)


def _columns(
    step: Step, task: ScanTask, candidates: Pool, expanded: Expanded, findings: Findings, full_texts: FullTexts | None
) -> Columns:
    """The evidence table: the scan's questions and yours, each asked of every paper of the reading list."""
    return evidence.evidence_table(step, task, by_id(candidates, expanded), findings, full_texts)


def _summary(
    step: Step, task: ScanTask, candidates: Pool, expanded: Expanded, findings: Findings, columns: Columns | None
) -> Summary:
    """How many papers give which answer, and a language model's write-up."""
    table = columns or Columns(mission_id=task.mission_id)
    return evidence.summarise(step, task, by_id(candidates, expanded), findings, table)


def _evidence(step: Step) -> dict[str, str]:
    """evidence.json and evidence.bib: the reading list for programs and reference managers."""
    results = with_table(step.results)
    packets = Packets(results[Findings].packets).model_dump_json(indent=2)
    return {"evidence.json": packets + "\n", "evidence.bib": bibliography.export_bibtex(results)}


def _report(step: Step) -> dict[str, str]:
    """evidence.md and report.html: the answer, the evidence table, the papers, the methods, and what failed."""
    return pages.write_report(step.results, step.today, step.alerts())


PHASES: tuple[Phase[Any], ...] = (
    Phase(name="task", output=ScanTask, run=_task, refreshed=False, editing=editing.TASK, memory=Memory(carried=False)),
    Phase(name="brief", output=Files("brief.md"), run=_brief, task_fields=("brief",), refreshed=False),
    Phase(
        name="queries",
        output=Queries,
        run=_queries,
        task_fields=(*_QUESTION, *_ACCESS),
        refreshed=False,
        editing=Editing(judged=True),
        memory=Memory(carried=False),
        display=previews.QUERIES,
    ),
    Phase(
        name="candidates",
        output=Pool,
        run=_candidates,
        code_version="3",
        task_fields=(*_ACCESS, *_YEARS, "config.seeds", "imported", "import_gaps"),
        failure=retrieval.why_no_papers,
        editing=editing.POOL,
        memory=Memory(learns_from=("screen",), cumulative=True, rereads=lambda pool: pool.sources, carried=False),
        display=previews.CANDIDATES,
    ),
    Phase(
        name="expanded",
        output=Expanded,
        run=_expanded,
        code_version="4",
        task_fields=(*_QUESTION, *_ACCESS, *_YEARS, "config.excluded"),
        editing=editing.POOL,
        memory=Memory(learns_from=("screen",), cumulative=True, rereads=lambda expanded: expanded.sources),
        display=Display(summary=lambda pool: counted(len(pool.papers), "more paper"), preview=previews.papers_table),
    ),
    Phase(
        name="screen_batches",
        output=Files("screen-batches/01.json", whole_folder=True, contract=Batch),
        run=_screen_batches,
        code_version="2",
        task_fields=_QUESTION,
        display=Display(summary=lambda files: counted(len(files), "batch", "batches")),
    ),
    Phase(
        name="screen",
        output=Screen,
        run=_screen,
        code_version="4",
        task_fields=(*_QUESTION, *_ACCESS, "config.excluded", "config.top"),
        claims=of_screen,
        editing=editing.SCREEN,
        memory=Memory(learns_from=("screen",)),
        display=previews.SCREEN,
    ),
    Phase(
        name="coverage",
        output=Coverage,
        run=_coverage,
        code_version="2",
        task_fields=_QUESTION,
        display=previews.COVERAGE,
    ),
    Phase(
        name="shortlist",
        output=Shortlist,
        run=_shortlist,
        code_version="3",
        task_fields=("config.top", "criteria"),
        memory=Memory(carried=False),
        display=Display(summary=lambda shortlist: counted(len(shortlist.paper_ids), "paper")),
    ),
    Phase(
        name="ranked",
        output=Ranked,
        run=_ranked,
        code_version="4",
        task_fields=(*_QUESTION, *_ACCESS, "config.top"),
        editing=editing.RANKED,
        memory=Memory(carried=False),
        display=Display(summary=lambda ranked: counted(len(ranked.papers), "paper")),
    ),
    Phase(
        name="findings",
        output=Findings,
        run=_findings,
        code_version="6",
        task_fields=(*_ACCESS, "criteria", "config.top"),
        claims=of_findings,
        editing=editing.BY_PAPER,
        memory=Memory(cumulative=True),
        display=previews.FINDINGS,
    ),
    Phase(
        name="full_texts",
        output=FullTexts,
        run=_full_texts,
        task_fields=(*_ACCESS, "pdf_files"),
        skipping=Skipping(),
        memory=Memory(carried=False, rereads=lambda texts: texts.sources.values()),
        display=Display(summary=lambda texts: f"{len(texts.sources)} of {counted(len(texts.papers), 'paper')} in full"),
    ),
    columns_phase(_columns, ("raw_query", "config.sample_web"), code_version="4"),
    Phase(
        name="summary",
        output=Summary,
        run=_summary,
        task_fields=("raw_query", *_ACCESS),
        claims=of_summary,
        skipping=Skipping(),
        memory=Memory(carried=False),
        display=Display(summary=lambda summary: counted(len(summary.tallies), "answer")),
    ),
    Phase(
        name="evidence",
        output=Files("evidence.json", "evidence.bib", contract=Packets),
        run=_evidence,
        reads=("candidates", "expanded", "findings", "full_texts", "columns"),
        code_version="3",
        task_fields=(),
    ),
    Phase(
        name="report",
        output=Files("evidence.md", "report.html", "prisma.svg"),
        run=_report,
        reads=("queries", "candidates", "expanded", "screen", "coverage", "ranked", "findings", *_READING),
        code_version="4",
    ),
)
