"""What the videos say of a candidate, linked to the second: opinions, and must-haves that no page settles."""

from collections.abc import Iterator, Sequence

from research_assets.kinds.shopping.models import Candidate, Item, Task, Transcript, Transcripts, Verdict, VideoPassage
from research_assets.kinds.shopping.models.videos import Chunk
from research_assets.kinds.shopping.phases.dossier import names_of, naming_context
from research_assets.kinds.shopping.phases.verdicts import BUDGET
from research_assets.kinds.shopping.providers.sentiment import model_for, sides_of
from research_assets.kinds.shopping.reading.constraints.items import settle
from research_assets.kinds.shopping.reading.names import makers_in, mentions
from research_assets.kinds.shopping.reading.videos import SENTENCE_END, passages_about, sponsored_lines
from research_assets.models.findings import Reader
from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.terms import terms_of

MAX_PASSAGES, MAX_PER_VIDEO = 3, 2
MAX_SENTENCE_WORDS = 40


def passages_of(
    task: Task, candidate: Candidate, transcripts: Transcripts, models: LocalModels | None
) -> list[VideoPassage]:
    """Praise and complaints from its own videos first, and then wherever another's names it.

    Without the model, only a passage that announces a verdict is quoted.
    """
    passages: list[VideoPassage] = []
    for video in sorted(transcripts.transcripts, key=lambda video: candidate.id not in video.candidate_ids):
        if len(passages) >= MAX_PASSAGES:
            break
        dedicated, context = video.candidate_ids == [candidate.id], naming_context(task.parsed)
        found = passages_about(video.chunks, names_of(candidate), dedicated=dedicated, context=context)
        # Captions in another language than the query's are not worth a model's download.
        may_judge = found and model_for(video.language) in (JUDGE, model_for(task.parsed.language))
        sides = sides_of([each.text for each in found], candidate.name, video.language, models) if may_judge else None
        kept = [each for at, each in enumerate(found) if (sides[at].is_sure if sides else each.has_verdict)]
        by: Reader = "local_model" if sides else "rules"
        passages += [_passage(video, start_s, text, by) for start_s, text, _ in sorted(kept[:MAX_PER_VIDEO])]
    return passages[:MAX_PASSAGES]


def with_reviewers_word(
    verdicts: list[Verdict], task: Task, candidate: Candidate, transcripts: Transcripts, models: LocalModels | None
) -> list[Verdict]:
    """The verdicts, with each must-have on which the pages are silent read from a video about this candidate alone."""
    own = own_videos(task, candidate, transcripts)

    def heard(verdict: Verdict) -> Iterator[Verdict]:
        is_open = verdict.status == "unknown" and verdict.constraint != BUDGET and not (verdict.quote or verdict.by)
        asked = set(filter(str.isalpha, terms_of(verdict.constraint)))
        for video in own if is_open else ():
            # Speech wanders, so only a sentence with most of the need's words is heard.
            seconds = {
                text: start_s
                for start_s, text in own_sentences(video, candidate)
                if len(asked.intersection(terms_of(text))) > len(asked) / 2
            }
            item = Item(name=candidate.name, passages=list(seconds))
            said = settle(item, verdict.constraint, models, task.parsed.seats)
            if said.status != "unknown" and said.quote in seconds and not said.plan:
                yield Verdict(
                    constraint=verdict.constraint,
                    status=said.status,
                    reason=f"a video's reviewer {'confirms it' if said.status == 'met' else 'says otherwise'}",
                    by=said.by,
                    video=_passage(video, seconds[said.quote], said.quote, said.by),
                )

    return [next(heard(verdict), verdict) for verdict in verdicts]


def own_videos(task: Task, candidate: Candidate, transcripts: Transcripts) -> list[Transcript]:
    """Those about this candidate alone."""
    return [
        video
        for video in transcripts.transcripts
        if video.candidate_ids == [candidate.id] and makers_in(video.title) <= makers_in(candidate.name)
        if any(mentions(video.title, name, context=naming_context(task.parsed)) for name in names_of(candidate))
    ]


def own_sentences(video: Transcript, candidate: Candidate) -> Iterator[tuple[int, str]]:
    """Those that name no other maker, each with its first second."""
    return (each for each in _sentences(video.chunks) if makers_in(each[1]) <= makers_in(candidate.name))


def url_at(video: Transcript, start_s: int) -> str:
    return f"{video.url}{'&' if '?' in video.url else '?'}t={start_s}s"


def _sentences(chunks: Sequence[Chunk]) -> Iterator[tuple[int, str]]:
    """Each with its first second, and none from a sponsor's read. Captions without punctuation are cut by length."""
    sponsored = sponsored_lines(chunks)
    words: list[str] = []
    start_s = 0
    for at, chunk in enumerate(chunks):
        if at in sponsored:
            words = []
            continue
        for word in chunk.text.split():
            start_s = start_s if words else int(chunk.start_s)
            words.append(word)
            if SENTENCE_END.search(word) or len(words) == MAX_SENTENCE_WORDS:
                yield start_s, " ".join(words)
                words = []
    if words:
        yield start_s, " ".join(words)


def _passage(video: Transcript, start_s: int, text: str, by: Reader | None) -> VideoPassage:
    return VideoPassage(video_id=video.video_id, start_s=start_s, url=url_at(video, start_s), text=text, by=by)
