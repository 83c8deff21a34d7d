"""Y2: the captions of the videos marked for it, one at a time."""

from collections import Counter

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Task, Transcript, Transcripts, VideoResults
from research_assets.kinds.shopping.providers import sample_web, youtube
from research_assets.models import Gap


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
