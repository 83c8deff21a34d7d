from research_assets import schema
from research_assets.engine.creation import task_for_query
from research_assets.kinds.shopping.kind import KIND
from research_assets.kinds.shopping.phases.candidates import new_candidate_id
from research_assets.kinds.shopping.phases.verdicts import constraint_verdicts
from research_assets.settings import Settings
from research_assets_tests.support import artifacts as a


def completed(edited, before, earlier_edits):
    return next(phase for phase in KIND.phases if phase.model is type(edited)).editing.complete(
        edited.model_copy(deep=True), before, earlier_edits
    )


def test_a_candidate_added_by_name_gets_an_id_of_its_own_and_one_that_lost_its_id_gets_it_back():
    names = ("Alba", "Brisa", "Brisa")
    edited = a.candidate_list(*(schema.Candidate(name=name) for name in names))
    alba, brisa, twin = (c.id for c in completed(edited, a.candidate_list(a.candidate("Alba")), []).candidates)
    assert (alba, brisa) == ("alba", new_candidate_id("BRISA", ()))
    assert twin not in ("", brisa)


def test_a_corrected_or_added_price_is_the_users_own_in_the_series_unit():
    kept, wrong = a.snapshot(150), a.snapshot(19)
    typed = [kept, wrong.model_copy(update={"amount": 190}), schema.PriceSnapshot(amount=170, currency="EUR")]
    edited = completed(a.prices(a.series("alba", *typed, per="night")), a.prices(a.series("alba", kept, wrong)), [])
    assert [(s.kind, s.quote, s.per) for s in edited.series[0].snapshots] == [
        ("offer", "€150", "night"),
        ("user", None, "night"),
        ("user", None, "night"),
    ]


def test_a_corrected_rating_loses_its_quote():
    [rating] = completed(a.reviews(a.summary("alba", 7)), a.reviews(a.summary("alba", 9)), []).summaries[0].ratings
    assert (rating.value, rating.source_id, rating.quote) == (7, None, None)


def test_a_corrected_finding_is_the_users_own_and_loses_its_quote():
    finding = schema.Finding(constraint="pool", status="not_met", quote=a.quote("There is no pool."))
    before = a.reviews(a.summary("alba", findings=[finding]))
    edited = a.reviews(a.summary("alba", findings=[finding.model_copy(update={"status": "met"})]))
    [verdict] = constraint_verdicts(a.task(), "Alba", completed(edited, before, []).summaries[0])
    assert (verdict.reason, verdict.quote) == ("as you entered", None)


def test_an_edited_query_is_read_in_the_missions_currency(tmp_path):
    before = task_for_query(KIND, "kettle under 50", Settings(home=tmp_path, region="en-GB"))
    assert before.parsed.budget_currency == "GBP"
    assert (
        completed(before.model_copy(update={"raw_query": "kettle under 60"}), before, []).parsed.budget_currency
        == "GBP"
    )
