"""`verify` asks whether the words are there, and apart from that whether they support the findings."""

import json

import pytest

from research_assets.engine.claims import verify
from research_assets.engine.creation import demo_task
from research_assets.kinds.shopping.claims import of_summary, of_synthesis, of_videos
from research_assets.kinds.shopping.models import (
    CandidateList,
    Finding,
    Narrative,
    Prices,
    RankingEntry,
    Remark,
    Reviews,
    Specification,
    Suitability,
    Synthesis,
    Topic,
    Verdict,
    VideoPassage,
)
from research_assets.models.sources import Quote
from research_assets.providers.encoders import local_models
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.registry import kind_named
from research_assets.service import running
from research_assets.service.reading import results_of
from research_assets.settings import Settings
from research_assets_tests.engine.test_stored_missions import stored  # noqa: F401
from research_assets_tests.support import artifacts as a
from research_assets_tests.support.direct import without_dagster
from research_assets_tests.support.judges import Credulous, Doubting

old_demo = pytest.mark.parametrize("stored", ["format-1-1de1b5c/demo"], indirect=True)


@old_demo
def test_unsupported_findings_of_an_earlier_release_are_reported_and_fail_nothing(stored, monkeypatch):  # noqa: F811
    monkeypatch.setattr(LocalModels, "inference", Doubting.inference)
    found = verify(results_of(stored), support=True)
    assert (found.failed, found.faults, found.unjudged) == ([], 0, len(found.unsupported))
    assert all(any(kind in line for line in found.unsupported) for kind in (": met, by", ", praise", ", complaint"))
    assert "an earlier release" in found.advice[0]


@old_demo
def test_without_the_judge_support_is_unchecked_and_nothing_is_downloaded(stored, monkeypatch):  # noqa: F811
    def missing(_spec, *, download):
        assert not download
        raise ModelUnavailableError("It is not downloaded.")

    monkeypatch.setattr(local_models, "load_encoder", missing)
    found = verify(results_of(stored), support=True)
    assert (found.unsupported, found.faults, found.unchecked > 0) == ([], 0, True)
    assert "Support was not checked" in found.advice[0]


def test_an_altered_finding_fails_until_a_resume_makes_it_the_users(tmp_path, monkeypatch):
    monkeypatch.setattr(LocalModels, "inference", Doubting.inference)
    settings = Settings(home=tmp_path)
    with without_dagster():
        options = running.create(demo_task(kind_named("answers"), settings), settings)
        path = running.run(options, settings).run_dir.path / "answer.json"
        answer = json.loads(path.read_bytes())
        first = answer["passages"][0]
        quote = {"text": first["text"], "source_id": first["source_id"]}
        answer["short_answer"] = {"text": "for ever", "passage": first["id"], "quote": quote, "by": "local_model"}
        path.write_text(json.dumps(answer))
        found = verify(results_of(options.run_dir), support=True)
        assert (found.failed, found.faults) == ([], 1)
        assert found.unsupported == ["The short answer, “for ever” (read by a local model)"]

        running.run(running.RunOptions(options.run_dir), settings)
    found = verify(results_of(options.run_dir), support=True)
    assert (found.faults, found.entered) == (0, ["The short answer, “for ever”"])
    assert "“for ever” (as you entered)" in (options.run_dir.path / "report.md").read_text("utf-8")


def verdicts(models, **fields):
    summary = a.summary("alba", **{"pros": [], "cons": [], "findings": [], "topics": [], **fields})
    return [each.is_supported(models) for each in of_summary(summary, "Alba", a.task())]


def must_have(need, status, text, **quote):
    return Finding(constraint=need, status=status, quote=Quote(text=text, source_id="s", **quote), by="rules")


def test_a_must_have_is_read_again_with_its_label_and_its_arithmetic():
    cell, heavy = must_have("sauna", "met", "Yes", label="Sauna"), must_have("under 7 kg", "met", "It weighs 9 kg.")
    assert verdicts(Doubting(), findings=[cell, must_have("sauna", "met", "Yes")]) == [True, False]
    assert verdicts(Credulous(), findings=[heavy, heavy.model_copy(update={"status": "not_met"})]) == [False, True]


def test_both_sides_of_a_conflict_are_read_again():
    def conflict(denial):
        return must_have("sauna", "unknown", "Sauna: yes").model_copy(update={"conflict": a.quote(denial)})

    assert verdicts(Doubting(), findings=[conflict("Sauna: no"), conflict("Gym: no")]) == [True, True, True, False]


def test_a_topics_quote_must_be_on_the_topics_side():
    quote = Remark(text="The rooms are lovely.", source_id="s", by="local_model")
    topics = [Topic(topic="room", count=1, sentiment=side, quote=quote) for side in ("positive", "negative", "neutral")]
    assert verdicts(Credulous(), topics=topics) == [True, False]


def test_what_was_heard_in_a_video_is_read_again():
    heard = VideoPassage(video_id="v", start_s=0, url="u", text="I love its sauna.", by="local_model")
    said = [Verdict(constraint="sauna", status=s, reason="", by=heard.by, video=heard) for s in ("met", "not_met")]
    found = list(of_videos(RankingEntry.model_construct(verdicts=said, passages=[heard]), "Alba", a.task(), []))
    assert [each.is_supported(Credulous()) for each in found] == [True, False, True]
    assert not any(each.is_supported(Doubting()) for each in found)


def test_a_use_keeps_its_side_and_a_specification_from_prose_its_figure():
    uses = [Suitability(use="hiking", strength=n, quote=a.quote("A fine base for hiking.")) for n in (0.8, -0.8)]
    weights = [("9 kg", "It weighs 9 kg."), ("2 kg", "It weighs 9 kg."), ("9 kg", "Weight: 9 kg")]
    stated = [Specification(name="Weight", value=value, quote=a.quote(text)) for value, text in weights]
    assert verdicts(Credulous(), uses=uses, specifications=stated) == [True, False, True, False]


def test_each_sentence_of_a_narrative_is_checked_by_itself():
    told = Narrative(candidate_id="alba", summary="It is rated 8.7. It is rated 9.7.", source_ids=["guests"])
    results = {
        CandidateList: a.candidate_list(a.candidate("Alba")),
        Reviews: a.reviews(a.summary("alba", 8.7)),
        Prices: a.prices(),
    }
    found = of_synthesis(Synthesis(mission_id="m", summaries=[told]), results)
    assert [each.is_supported(Credulous()) for each in found] == [True, False]
