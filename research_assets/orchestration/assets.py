"""The assets. Each is wiring; the work is in `phases`."""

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
from research_assets.kinds.shopping.phases.candidates import find_candidates
from research_assets.kinds.shopping.phases.changes import Findings
from research_assets.kinds.shopping.phases.prices import collect_prices
from research_assets.kinds.shopping.phases.ranking import rank
from research_assets.kinds.shopping.phases.report import Report, write_report
from research_assets.kinds.shopping.phases.reviews import collect_reviews
from research_assets.kinds.shopping.phases.synthesis import write_narratives
from research_assets.kinds.shopping.phases.task import plan_task
from research_assets.kinds.shopping.phases.transcripts import collect_transcripts
from research_assets.kinds.shopping.phases.youtube_search import find_videos
from research_assets.missions.comparing import report_inputs
from research_assets.missions.steps import Step
from research_assets.missions.stored import task_of
from research_assets.orchestration.mission_asset import mission_asset


@mission_asset
def task(step: Step) -> Task:
    """The query, how it was read, the mission's options and the planned searches."""
    return plan_task(task_of(step.mission.run_dir))


@mission_asset
def candidates(step: Step, task: Task) -> CandidateList:
    """The things to choose between: what round-ups and listings name, merged across sites."""
    earlier = (step.earlier(CandidateList), step.earlier(CandidateList, edited=True))
    return find_candidates(task, step.tools, [listing for listing in earlier if listing])


@mission_asset
def reviews(step: Step, task: Task, candidates: CandidateList) -> Reviews:
    """Each candidate's ratings, sentiment, topics, pros and cons."""
    return collect_reviews(task, candidates, step.tools, step.earlier(Reviews))


@mission_asset
def prices(step: Step, task: Task, candidates: CandidateList) -> Prices:
    """What each candidate costs, and how that has moved."""
    return collect_prices(task, candidates, step.tools, step.earlier(Prices))


@mission_asset
def youtube_search(step: Step, task: Task, candidates: CandidateList) -> VideoResults:
    """The most relevant videos about each candidate."""
    return find_videos(task, candidates, step.tools)


@mission_asset
def transcripts(step: Step, task: Task, youtube_search: VideoResults) -> Transcripts:
    """The captions of the leading candidates' best videos."""
    return collect_transcripts(task, youtube_search, step.tools)


@mission_asset
def ranking(
    step: Step, task: Task, candidates: CandidateList, reviews: Reviews, prices: Prices, transcripts: Transcripts
) -> Ranking:
    """Scores with their parts, a verdict on the budget and each constraint, and the pick."""
    return rank(task, candidates, reviews, prices, transcripts, step.today)


@mission_asset
def synthesis(
    step: Step, task: Task, candidates: CandidateList, reviews: Reviews, prices: Prices, ranking: Ranking
) -> Synthesis:
    """A language model's narrative for the top candidates, checked against the evidence. Absent without a provider."""
    return write_narratives(task, candidates, reviews, prices, ranking, step.tools)


@mission_asset
def report(
    step: Step,
    task: Task,
    candidates: CandidateList,
    reviews: Reviews,
    prices: Prices,
    youtube_search: VideoResults,
    transcripts: Transcripts,
    ranking: Ranking,
    synthesis: Synthesis | None,
) -> Report:
    """report.md and report.html: the decision, with a source for every figure and a remedy for every gap."""
    findings, run_dir = Findings(reviews, prices, ranking), step.mission.run_dir
    return write_report(report_inputs(run_dir, task, candidates, findings, youtube_search, transcripts, synthesis))


ASSETS = [task, candidates, reviews, prices, youtube_search, transcripts, ranking, synthesis, report]
