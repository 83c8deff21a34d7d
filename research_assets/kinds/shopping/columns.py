"""The rows of a shopping mission's columns: each candidate, with what its stored pages and videos say of it alone."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from research_assets.engine.columns import Row, RowPassage, read_columns
from research_assets.engine.sources import stored_text
from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Candidate, CandidateList, Reviews, Task, Transcripts
from research_assets.kinds.shopping.phases.dossier import Dossier, names_of, naming_context
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.google import is_google
from research_assets.kinds.shopping.phases.task import as_searched
from research_assets.kinds.shopping.phases.videos import own_sentences, own_videos, url_at
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.models.columns import Columns
from research_assets.models.sources import Source
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import ShortAnswer, answers_in
from research_assets.reading.excerpts import Excerpt


def candidate_columns(
    step: Step, task: Task, listing: CandidateList, reviews: Reviews, transcripts: Transcripts
) -> Columns:
    def names_a_rival(excerpt: Excerpt) -> bool:
        rivals = (each.name for each in listing.candidates if each.name != excerpt.context)
        return any(mentions(excerpt.text, name, context=naming_context(task.parsed)) for name in rivals)

    def own_answers(question: str, excerpts: Sequence[Excerpt], models: LocalModels) -> list[ShortAnswer]:
        return [each for each in answers_in(question, excerpts, models) if not names_a_rival(each.excerpt)]

    return read_columns(step, _rows(step, task, listing, reviews, transcripts), answerer=own_answers)


def _rows(step: Step, task: Task, listing: CandidateList, reviews: Reviews, transcripts: Transcripts) -> Iterator[Row]:
    fetcher = PageFetcher(as_searched(task, listing.broadened_to), step)
    reviewed = {summary.candidate_id: summary.sources for summary in reviews.summaries}

    def passages(candidate: Candidate, sources: list[Source]) -> list[RowPassage]:
        dossier = Dossier(fetcher, candidate)
        dossier.reread(sources)
        found = [
            RowPassage(Excerpt(text, candidate.name), seen.source.model_copy)
            for seen, item in ((each, each.item) for each in dossier.sightings)
            for text in (*item.features, *item.passages, *item.pros, *item.cons, *(r.text for r in item.reviews))
        ]
        for video in own_videos(task, candidate, transcripts):
            for start_s, text in own_sentences(video, candidate):
                url = url_at(video, start_s)
                source = Source(id="", url=url, depth="api", title=video.title, retrieved_at=video.retrieved_at)
                stored = partial(stored_text, step.lease, source, video.full_text)
                found.append(RowPassage(Excerpt(text, candidate.name), stored))
        return found

    for candidate in listing.candidates:
        listed = [source for source in listing.sources if source.id in candidate.source_ids]
        sources = [source for source in reviewed.get(candidate.id) or listed if not is_google(source)]
        videos = [video.evidence for video in own_videos(task, candidate, transcripts)]
        version = [names_of(candidate), [source.id for source in sources], videos]
        yield Row(candidate.id, candidate.name, cache(partial(passages, candidate, sources)), version)
