"""Y1 and Y2: finds each candidate's most relevant videos, and fetches the captions of the best. Downloads no video."""

from collections import Counter

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import (
    Candidate,
    CandidateList,
    Task,
    Transcript,
    Transcripts,
    Video,
    VideoResults,
)
from research_assets.kinds.shopping.phases.dossier import names_of, naming_context
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.task import searches_for
from research_assets.kinds.shopping.providers import sample_web, youtube
from research_assets.kinds.shopping.reading.videos import video_relevance
from research_assets.models.sources import Gap

_VIDEOS_PER_CANDIDATE = 3
_MIN_RELEVANCE = 0.25
# YouTube blocks addresses that ask for much, so only the leading candidates get videos, and fewer get captions.
_CANDIDATES_SEARCHED = 10
_CANDIDATES_TRANSCRIBED = 6


def find_videos(task: Task, candidates: CandidateList, step: Step) -> VideoResults:
    leading = (c for c in candidates.candidates if c.researched and (c.found_rank or 0) <= _CANDIDATES_SEARCHED)
    may_search = PageFetcher(task, step).may_search_names()
    results = [video for candidate in leading if may_search for video in _videos_of(task, candidate, step)]
    return VideoResults(mission_id=task.mission_id, results=results, **step.completeness())


def _videos_of(task: Task, candidate: Candidate, step: Step) -> list[Video]:
    search = sample_web.search_videos if task.config.sample_web else youtube.search_videos
    videos: dict[str, Video] = {}
    names = names_of(candidate)
    for query in searches_for(candidate, task.searches.videos):
        answer = search(step.access, query, task.parsed.language)
        if answer.entry.failed:
            step.note_failure(f"Videos of {candidate.name}", answer.entry)
        for found in answer.value:
            video = videos[found.video_id] = found.about(candidate.id)
            video.relevance_score = video_relevance(video, found.description, names, naming_context(task.parsed))
    relevant = (video for video in videos.values() if video.relevance_score >= _MIN_RELEVANCE)
    best = sorted(relevant, key=lambda video: -video.relevance_score)[:_VIDEOS_PER_CANDIDATE]
    if best and (candidate.found_rank or 0) <= _CANDIDATES_TRANSCRIBED:
        best[0].transcribe = True
    return best


def collect_transcripts(task: Task, videos: VideoResults, step: Step) -> Transcripts:
    fetch = sample_web.fetch_transcript if task.config.sample_web else youtube.fetch_transcript
    wanted = {video.video_id: video for video in videos.results if video.transcribe}
    transcripts = []
    failures: Counter[tuple[str, str, bool]] = Counter()
    for video in wanted.values():
        answer = fetch(step.access, video.video_id, language=task.parsed.language)
        entry, captions = answer.entry, answer.value
        if entry.failed:
            failures[entry.reason, entry.remedy, entry.retryable] += 1
        elif captions:
            transcript = Transcript(
                **dict(captions),
                video_id=video.video_id,
                url=video.url,
                title=video.title,
                candidate_ids=[same.candidate_id for same in videos.results if same.video_id == video.video_id],
                retrieved_at=entry.retrieved_at,
                evidence=entry.sha256,
                full_text=" ".join(chunk.text for chunk in captions.chunks),
            )
            transcripts.append(transcript)
    for (reason, remedy, retryable), count in failures.items():
        step.note(Gap(what=f"{count} of {len(wanted)} transcripts", reason=reason, remedy=remedy, retryable=retryable))
    return Transcripts(mission_id=task.mission_id, transcripts=transcripts, **step.completeness())
