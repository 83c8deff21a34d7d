"""Which praise and complaints are quoted, given what the judge says."""

from types import SimpleNamespace

from research_assets import schema
from research_assets.kinds.shopping.phases.dossier import Sighting
from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.phases.opinions import judge_reviews, remarks, sentiment_counts
from research_assets.kinds.shopping.phases.ranking import rank
from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.quotes import PageText
from research_assets_tests.support import artifacts as a
from research_assets_tests.support.local_models import real_model

NAME, EXTRA, TRAY = "Kelvo Alto", "You also get pre-infusion", "Shallow tray"


class Judge:
    """Gives the chances that are set for a word of the statement, and otherwise has no opinion."""

    def __init__(self, **chances):
        self.chances, self.heard = chances, []

    def inference(self, pairs):
        self.heard += pairs
        odds = [next((each for word, each in self.chances.items() if word in text), (0, 0)) for text, _ in pairs]
        return [each[::-1] if "problem" in claim else each for each, (_, claim) in zip(odds, pairs, strict=True)]


def page(site="lab", own_site=False, **said):
    item, source = schema.Item(name=NAME, **said), a.source(site)
    text = "\n".join([*item.pros, *item.cons, *item.passages, *(review.text for review in item.reviews)])
    read = schema.Page(url=source.url, kind="review", text=text, subject=item)
    return Sighting(Reading(source, read, PageText(text.encode(), "text/plain; charset=utf-8")), item, own_site)


def judged(judge, *pages):
    return judge_reviews(a.task(), SimpleNamespace(models=lambda: judge), a.candidate(NAME), list(pages))


def quoted(found, side):
    return [(remark.text, remark.by) for remark in remarks(found, side)]


def test_a_listed_con_is_quoted_only_if_the_judge_agrees():
    found = judged(Judge(infusion=(0, 0.6), tray=(0.6, 0)), page(cons=[EXTRA, "Colour", TRAY]))
    assert (quoted(found, "negative"), quoted(found, "positive")) == ([(TRAY, "local_model")], [])


def test_prose_is_quoted_only_if_the_judge_is_sure():
    found = judged(Judge(leaks=(0.95, 0), hums=(0.6, 0)), page(passages=["The pump hums a lot. The tank leaks daily."]))
    assert quoted(found, "negative") == [("The tank leaks daily.", "local_model")]
    assert sentiment_counts(found).negative == 2


def test_an_editors_figure_of_speech_is_no_complaint():
    real_model(JUDGE)
    prose = ["It sounds like it costs far more.", "The lid cracked within a week."]

    assert quoted(judged(LocalModels(), page(passages=prose)), "negative") == [(prose[1], "local_model")]


def test_without_a_model_only_the_pages_own_lists_are_quoted():
    prose = ["It is a terrible, awful machine.", "Drawbacks: it is slow to heat."]
    found = judged(None, page(pros=["Quiet"], cons=[TRAY], passages=prose), page("kelvo", True, pros=["The finest"]))
    assert quoted(found, "negative") == [(TRAY, "rules"), (prose[1], "rules")]
    assert quoted(found, "positive") == [("Quiet", "rules")]


def test_a_late_fault_is_found_although_few_sentences_are_judged():
    fault, judge = "The wand doesn't swivel.", Judge(swivel=(0.95, 0))
    prose = [f"We pulled shot number {number} that day." for number in range(500)]
    reviews = [schema.UserReview(text=f"Parcel {number} came on Monday.") for number in range(500)]
    found = judged(judge, page(passages=[*prose, fault], reviews=reviews))
    assert (quoted(found, "negative"), sentiment_counts(found).negative) == ([(fault, "local_model")], 0)
    assert len(judge.heard) <= 72


def test_a_video_is_quoted_only_where_the_judge_hears_an_opinion():
    candidate, filler = a.candidate(NAME), "and then " * 10
    lines = [f"overall i recommend a good grinder {filler}.", f"the pump is too noisy for us {filler}."]
    chunks = [schema.Chunk(start_s=60 * at, duration_s=9, text=line) for at, line in enumerate(lines)]
    video = {"video_id": "v", "url": "https://video.example/v", "language": "en", "source": "yt_dlp", "full_text": ""}
    said = schema.Transcript(candidate_ids=[candidate.id], chunks=chunks, **video)
    inputs = (
        a.candidate_list(candidate),
        a.reviews(),
        a.prices(),
        schema.Transcripts(mission_id="m", transcripts=[said]),
    )
    (passage,) = rank(a.task(), *inputs, a.TODAY, Judge(noisy=(0.95, 0))).entries[0].passages
    assert (passage.text, passage.by) == (lines[1], "local_model")
