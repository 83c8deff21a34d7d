"""Shopping's phases. Each function imports its work late, so that the verbs that only read stay quick."""

from typing import TYPE_CHECKING, Any

from research_assets.engine.columns import columns_phase
from research_assets.engine.lazy import LazyModule
from research_assets.engine.phase import Display, Files, Memory, Phase, Skipping
from research_assets.engine.step import Step
from research_assets.kinds.shopping import checks, editing, previews, skipping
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
from research_assets.models.columns import Columns

if TYPE_CHECKING:
    from research_assets.kinds.shopping import claims
else:
    claims = LazyModule(__package__, "claims")

_SUBJECT = ("parsed.topic", "parsed.category", "parsed.language", "parsed.location", "parsed.excluded_items")
_WEB = ("config.allow_partial", "config.region", "config.exclude_sites", "config.max_paid_calls", "config.sample_web")
_STAY = tuple(
    f"parsed.{name}"
    for name in ("start_date", "end_date", "adults", "children", "child_ages", "rooms", "budget_currency")
)
_TABLES = ("config.sources", "config.columns")
_VIDEO = ("config.allow_partial", "config.sample_web")
_SELECTION = ("parsed.named_items", "parsed.budget_max", "config.max_candidates")
_NEED = ("parsed.constraints", "parsed.uses", "parsed.seats")


def _task(step: Step, task: Task) -> Task:
    """The query, how it was read, the mission's options and the planned searches."""
    from research_assets.kinds.shopping.phases.task import plan_task
    from research_assets.kinds.shopping.query_reading import with_models_reading

    return with_models_reading(plan_task(task), step)


def _candidates(step: Step, task: Task) -> CandidateList:
    """The things to choose between: what round-ups and listings name, merged across sites."""
    from research_assets.kinds.shopping.phases.candidates import find_candidates

    _preload_model(step, task)
    earlier = (step.earlier(CandidateList), step.earlier(CandidateList, edited=True))
    return find_candidates(task, step, [listing for listing in earlier if listing])


def _reviews(step: Step, task: Task, candidates: CandidateList) -> Reviews:
    """Each candidate's ratings, sentiment, topics, pros and cons."""
    from research_assets.kinds.shopping.phases.reviews import collect_reviews

    _preload_model(step, task)
    return collect_reviews(task, candidates, step, step.earlier(Reviews))


def _prices(step: Step, task: Task, candidates: CandidateList) -> Prices:
    """What each candidate costs, and how that has moved."""
    from research_assets.kinds.shopping.phases.prices import collect_prices

    return collect_prices(task, candidates, step, step.earlier(Prices))


def _youtube_search(step: Step, task: Task, candidates: CandidateList) -> VideoResults:
    """The most relevant videos about each candidate."""
    from research_assets.kinds.shopping.phases.youtube import find_videos

    return find_videos(task, candidates, step)


def _transcripts(step: Step, task: Task, youtube_search: VideoResults) -> Transcripts:
    """The captions of the leading candidates' best videos."""
    from research_assets.kinds.shopping.phases.youtube import collect_transcripts

    return collect_transcripts(task, youtube_search, step)


def _ranking(
    step: Step, task: Task, candidates: CandidateList, reviews: Reviews, prices: Prices, transcripts: Transcripts
) -> Ranking:
    """Scores with their parts, a verdict on the budget and each constraint, and the pick."""
    from research_assets.kinds.shopping.phases.ranking import rank

    return rank(task, candidates, reviews, prices, transcripts, step.today, step.models())


def _columns(step: Step, task: Task, candidates: CandidateList, reviews: Reviews, transcripts: Transcripts) -> Columns:
    """Your questions, each asked of every candidate's stored pages and videos."""
    from research_assets.kinds.shopping.columns import candidate_columns

    return candidate_columns(step, task, candidates, reviews, transcripts)


def _synthesis(
    step: Step, task: Task, candidates: CandidateList, reviews: Reviews, prices: Prices, ranking: Ranking
) -> Synthesis:
    """A language model's narrative for the top candidates, checked against the evidence. Absent without a provider."""
    from research_assets.kinds.shopping.phases.synthesis import write_narratives

    return write_narratives(task, candidates, reviews, prices, ranking, step)


def _report(step: Step) -> dict[str, str]:
    """report.md and report.html: the decision, with a source for every figure and a remedy for every gap."""
    from research_assets.kinds.shopping.phases.report import write_report

    return write_report(step.results, step.alerts())


def _why_no_candidates(found: CandidateList, step: Step) -> str | None:
    from research_assets.kinds.shopping.phases.candidates import why_no_candidates

    return None if found.candidates else why_no_candidates(found, step)


def _preload_model(step: Step, task: Task) -> None:
    """Loads the sentiment model during the waits for the web, if this round has sentences yet to judge."""
    from research_assets.kinds.shopping.providers.sentiment import model_for
    from research_assets.providers.encoders.loading import preload

    if not (step.replaying or task.config.sample_web or step.has_run("reviews")):
        preload(model_for(task.parsed.language))


PHASES: tuple[Phase[Any], ...] = (
    Phase(
        name="task",
        output=Task,
        run=_task,
        refreshed=False,
        checks=[checks.searches_planned],
        editing=editing.TASK,
        display=Display(short_code="F0", summary=previews.task_summary, preview=previews.task_table),
        memory=Memory(carried=False),
    ),
    Phase(
        name="candidates",
        output=CandidateList,
        run=_candidates,
        task_fields=(*_SUBJECT, *_WEB, *_STAY, *_SELECTION, *_NEED, "searches.candidates", *_TABLES),
        claims=claims.of_candidates,
        code_version="8",
        refreshed=False,
        failure=_why_no_candidates,
        checks=[checks.sites_agree],
        editing=editing.CANDIDATES,
        display=Display(short_code="F1", summary=previews.candidates_summary, preview=previews.candidates_table),
        memory=Memory(cumulative=True, rereads=lambda found: found.sources),
    ),
    Phase(
        name="reviews",
        output=Reviews,
        run=_reviews,
        task_fields=(*_SUBJECT, *_WEB, *_STAY, *_NEED, "searches.reviews", *_TABLES),
        code_version="8",
        claims=claims.of_reviews,
        editing=editing.REVIEWS,
        display=Display(short_code="F2", summary=previews.reviews_summary, preview=previews.reviews_table),
        memory=Memory(
            rereads=lambda reviews: [s for one in reviews.summaries for s in (*one.sources, one.picture) if s]
        ),
        skipping=Skipping(empty=skipping.no_reviews),
    ),
    Phase(
        name="prices",
        output=Prices,
        run=_prices,
        task_fields=(*_SUBJECT, *_WEB, *_STAY, "parsed.budget_max", "searches.prices", *_TABLES),
        code_version="5",
        claims=claims.of_prices,
        checks=[checks.most_priced],
        editing=editing.PRICES,
        display=Display(short_code="F4", summary=previews.prices_summary, preview=previews.prices_table),
        memory=Memory(cumulative=True),
        skipping=Skipping(empty=skipping.no_prices),
    ),
    Phase(
        name="youtube_search",
        output=VideoResults,
        run=_youtube_search,
        task_fields=(*_SUBJECT, *_VIDEO, "searches.videos"),
        code_version="2",
        refreshed=False,
        editing=editing.AS_TYPED,
        display=Display(short_code="Y1", summary=previews.videos_summary, preview=previews.videos_table),
        memory=Memory(carried=False),
        skipping=Skipping(empty=skipping.no_videos, unavailable=skipping.without_youtube),
    ),
    Phase(
        name="transcripts",
        output=Transcripts,
        run=_transcripts,
        task_fields=(*_VIDEO, "parsed.language"),
        refreshed=False,
        editing=editing.AS_TYPED,
        display=Display(short_code="Y2", summary=previews.transcripts_summary, preview=previews.transcripts_table),
        memory=Memory(carried=False),
        skipping=Skipping(empty=skipping.no_transcripts, unavailable=skipping.without_youtube),
    ),
    Phase(
        name="ranking",
        output=Ranking,
        run=_ranking,
        task_fields=("parsed", "config.weights", "config.region"),
        code_version="7",
        claims=claims.of_ranking,
        checks=[checks.has_pick],
        editing=editing.AS_TYPED,
        display=Display(summary=previews.ranking_summary, preview=previews.ranking_table),
    ),
    columns_phase(_columns),
    Phase(
        name="synthesis",
        output=Synthesis,
        run=_synthesis,
        task_fields=(*_VIDEO, "raw_query", "config.max_synthesis_tokens", "config.max_paid_calls"),
        code_version="4",
        claims=claims.of_synthesis,
        checks=[checks.grounded],
        editing=editing.AS_TYPED,
        display=Display(short_code="P3", summary=previews.synthesis_summary, preview=previews.synthesis_table),
        memory=Memory(carried=False),
        skipping=Skipping(unavailable=skipping.without_language_model, absent="no language model is in use"),
    ),
    Phase(
        name="report",
        output=Files("report.md", "report.html"),
        run=_report,
        reads=("candidates", "reviews", "prices", "youtube_search", "transcripts", "ranking", "columns", "synthesis"),
        task_fields=("raw_query", "parsed", "config", "refinements"),
        code_version="8",
        display=Display(short_code="F6"),
    ),
)
