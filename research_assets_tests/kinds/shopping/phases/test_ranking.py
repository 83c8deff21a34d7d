from datetime import date

import pytest

from research_assets import schema
from research_assets.kinds.shopping.changes import changes_between
from research_assets.kinds.shopping.phases import scores
from research_assets.kinds.shopping.phases.ranking import rank
from research_assets.kinds.shopping.phases.votes import independent_sites, votes_by_site
from research_assets_tests.support import artifacts as a

SOURCES = [a.source(site, published_at=a.TODAY) for site in ("one", "two", "three")]


def listed(source_id, position=1, **fields):
    return schema.Mention(source_id=source_id, position=position, listed=5, **fields)


def hotel(name, **positions):
    return a.candidate(name, mentions=[listed(site, position) for site, position in positions.items()])


def ranked(*candidates, reviews=(), prices=(), task=None):
    listing = a.candidate_list(*candidates, sources=SOURCES)
    transcripts = schema.Transcripts(**a.HEADER)
    return rank(task or a.task(), listing, a.reviews(*reviews), a.prices(*prices), transcripts, a.TODAY)


def order(ranking):
    return [entry.name for entry in ranking.entries]


def rating(value, scale, count):
    return schema.SiteRating(site="guests.example", value=value, scale=scale, count=count)


def test_one_publisher_counts_once_with_its_strongest_vote():
    urls = {"a": "https://guide.com/a", "b": "https://guide.com/b", "c": "https://guide.de/c"}
    sources = {key: a.source(key, url=url, published_at=a.TODAY) for key, url in urls.items()}
    assert votes_by_site([listed("a", 4), listed("b", 1), listed("c", 2)], sources, a.TODAY) == {"guide.com": 1}


@pytest.mark.parametrize(
    ("mention", "source", "vote"),
    [
        ({}, {"published_at": a.days_ago(365).date()}, 1),
        ({}, {"published_at": a.days_ago(365 + 730).date()}, 0.5),
        ({}, {"published_at": date(1999, 1, 1)}, 0.3),
        ({}, {"published_at": None}, 0.8),
        ({}, {"depth": "snippet"}, 0.7),
        ({"own_site": True}, {}, 0.15),
        ({"editorial": False}, {}, 0.5),
        ({"tested": True}, {}, 1.5),
        ({"tested": True, "own_site": True}, {}, 0.15),
        ({"for_need": True}, {}, 1.25),
    ],
)
def test_a_vote_depends_on_its_page(mention, source, vote):
    sources = {"one": a.source("one", **{"published_at": a.TODAY} | source)}
    assert votes_by_site([listed("one", **mention)], sources, a.TODAY) == {"one.example": pytest.approx(vote)}


def test_a_makers_own_site_is_not_independent():
    sources = {source.id: source for source in SOURCES}
    assert independent_sites([listed("one", own_site=True), listed("two")], sources, a.TODAY) == ["two.example"]


def test_a_perfect_rating_by_two_people_counts_for_less_than_a_good_one_by_many():
    assert scores.rating([rating(5, 5, 2)]).value < scores.rating([rating(4.5, 5, 400)]).value


def test_ratings_are_put_on_a_common_scale():
    assert scores.rating([rating(9, 10, 80)]).value == pytest.approx(scores.rating([rating(4.5, 5, 80)]).value)


def test_a_part_without_evidence_is_neutral_and_marked_unknown():
    [entry] = ranked(hotel("Alba")).entries
    assert {(part.value, part.known) for part in entry.parts} == {(0.5, False)}


def test_the_score_is_the_weighted_sum_of_its_parts():
    task = a.task(config={"weights": schema.Weights(agreement=3, rating=0, sentiment=0, fit=1)})
    assert ranked(hotel("Alba", one=1), task=task).entries[0].score == 0.75 * 1 + 0.25 * 0.5


def test_the_tasks_weights_decide_the_order():
    hotels = hotel("Alba", one=1, two=1), hotel("Brisa", one=5)
    reviews = a.summary("alba", 8.0), a.summary("brisa", 9.5)
    by_rating = a.task(config={"weights": schema.Weights(agreement=0)})
    assert order(ranked(*hotels, reviews=reviews)) == ["Alba", "Brisa"]
    assert order(ranked(*hotels, reviews=reviews, task=by_rating)) == ["Brisa", "Alba"]


@pytest.mark.parametrize(
    "evidence",
    [
        {"prices": [a.series("alba", a.snapshot(200.01, kind="dated_offer"))]},
        {"reviews": [a.summary("alba", findings=[schema.Finding(constraint="pool", status="not_met")])]},
    ],
)
def test_a_candidate_that_breaks_a_requirement_is_never_the_pick(evidence):
    task = a.task(config={"weights": schema.Weights(fit=0)})
    ranking = ranked(hotel("Alba", one=1, two=1, three=1), hotel("Brisa", one=5, two=5), task=task, **evidence)
    assert (ranking.pick, ranking.runner_up, order(ranking)) == ("brisa", None, ["Brisa", "Alba"])


def test_there_is_no_pick_when_all_break_a_requirement():
    ranking = ranked(hotel("Alba", one=1, two=1), prices=[a.series("alba", a.snapshot(300))])
    assert ranking.pick is None
    assert "`research refine mission" in ranking.explanation


def test_an_indicative_price_counts_in_the_order():
    prices = [a.series("alba", a.snapshot(210, kind="from")), a.series("brisa", a.snapshot(150, kind="from"))]
    ranking = ranked(hotel("Alba", one=1, two=1), hotel("Brisa", one=2, two=2), prices=prices)
    assert order(ranking) == ["Brisa", "Alba"]


def test_one_sites_word_makes_only_a_provisional_pick():
    ranking = ranked(hotel("Alba", one=1), hotel("Brisa", one=2))
    assert (ranking.pick, ranking.provisional) == ("alba", True)
    assert ranking.explanation.startswith("No two independent sites speak of it.")


def test_no_candidates_make_an_empty_ranking():
    ranking = ranked()
    assert (ranking.entries, ranking.pick) == ([], None)


def test_a_pick_that_survives_dropping_any_site_is_no_close_call():
    ranking = ranked(hotel("Alba", one=1, two=1, three=1), hotel("Brisa", one=4, two=4))
    assert (ranking.pick, ranking.close_call, ranking.decisive_sites) == ("alba", False, [])


def test_a_pick_that_hangs_on_one_site_names_it():
    ranking = ranked(hotel("Alba", one=2, two=2, three=1), hotel("Brisa", one=1, two=1))
    assert (ranking.pick, ranking.close_call, ranking.decisive_sites) == ("alba", True, ["three.example"])


def test_a_tie_is_a_close_call():
    ranking = ranked(hotel("Alba", one=1, two=1), hotel("Brisa", one=1, two=1))
    assert (ranking.close_call, ranking.explanation) == (True, "A close call: Brisa scores almost the same.")


@pytest.mark.parametrize(("per", "choice"), [("night", "brisa"), ("person", None)])
def test_the_budget_choice_is_cheaper_in_the_same_unit(per, choice):
    prices = [a.series("alba", a.snapshot(180)), a.series("brisa", a.snapshot(90, per=per))]
    ranking = ranked(hotel("Alba", one=1, two=1), hotel("Brisa", one=2, two=2), prices=prices)
    assert (ranking.pick, ranking.budget_choice) == ("alba", choice)


def test_a_makers_vote_for_itself_counts_for_little_even_when_it_is_the_only_vote():
    alba, brisa = a.candidate("Alba", mentions=[listed("one", own_site=True)]), hotel("Brisa")
    ranking = ranked(alba, brisa, reviews=[a.summary("alba", 7.0), a.summary("brisa", 9.6)])
    assert ranking.pick == "brisa"


def test_a_makers_own_rating_alone_is_no_independent_support():
    own = schema.SiteRating(site="alba.com", value=5, scale=5, count=60, source_id="own", quote="5")
    summary = schema.ReviewSummary(
        candidate_id="alba", ratings=[own], sources=[a.source("own", url="https://alba.com/")]
    )
    assert "No two independent sites" in ranked(hotel("Alba"), reviews=[summary]).explanation


def test_a_sold_out_offer_is_not_the_budget_choice():
    prices = [a.series("alba", a.snapshot(180)), a.series("brisa", a.snapshot(90, in_stock=False))]
    assert ranked(hotel("Alba", one=1, two=1), hotel("Brisa", one=2, two=2), prices=prices).budget_choice is None


def with_pool(candidate_id, status="met"):
    return a.summary(candidate_id, findings=[schema.Finding(constraint="pool", status=status)])


FAVOURITE, OUTSIDER = hotel("Alba", one=1, two=1, three=1), hotel("Brisa", one=5)


def test_one_shown_to_meet_the_need_beats_a_favourite_that_has_only_a_price():
    ranking = ranked(FAVOURITE, OUTSIDER, reviews=[with_pool("brisa")], prices=[a.series("alba", a.snapshot(150))])
    assert order(ranking) == ["Brisa", "Alba"]
    assert ranking.entries[1].why_not == "It ranks below Brisa because no source confirms “pool” for it."


def test_the_scores_follow_the_order():
    first, second = ranked(FAVOURITE, OUTSIDER, reviews=[with_pool("brisa"), a.summary("alba")]).entries
    assert (first.deduction, second.score) == (0, pytest.approx(0.95 * first.score, abs=1e-4))
    assert second.score + second.deduction == pytest.approx(sum(p.value * p.weight for p in second.parts), abs=1e-3)


def test_a_need_that_no_source_settles_for_anyone_decides_nothing():
    ranking = ranked(FAVOURITE, OUTSIDER)
    without = ranked(FAVOURITE, OUTSIDER, task=a.task(constraints=[], budget_max=None))
    assert (ranking.unsettled, ranking.provisional) == (["budget", "pool"], False)
    assert [entry.score for entry in ranking.entries] == [entry.score for entry in without.entries]


def test_a_hint_beats_silence_and_stays_to_be_checked():
    hinted = OUTSIDER.model_copy(update={"hints": {"pool": a.quote("We swam every morning.")}})
    ranking = ranked(FAVOURITE, hinted, reviews=[a.summary("brisa")])
    assert (ranking.pick, ranking.entries[0].verdicts[1].leaning) == ("brisa", "likely")
    assert ranking.explanation.startswith("Check before you decide: pool.")


def test_a_diff_gives_the_reason_for_each_move():
    def revision(*reviews):
        ranking = ranked(FAVOURITE, OUTSIDER, reviews=reviews)
        return {schema.Reviews: a.reviews(*reviews), schema.Prices: a.prices(), schema.Ranking: ranking}

    changes = changes_between(
        revision(with_pool("alba"), with_pool("brisa")), revision(with_pool("alba", "not_met"), with_pool("brisa"))
    )
    assert [(change.kind, change.name, change.reason) for change in changes] == [
        ("pick", "Brisa", "Alba ranks below Brisa because it fails “pool”."),
        ("rank", "Brisa", "Alba fell below it."),
        ("rank", "Alba", "Now it fails “pool”."),
    ]


def test_a_price_within_the_budget_beats_a_lists_word_for_it_which_beats_silence():
    hinted = hotel("Cedro", one=3).model_copy(update={"hints": {"budget": a.quote("Best hotels under €200")}})
    reviews = map(with_pool, ("alba", "brisa", "cedro"))
    ranking = ranked(FAVOURITE, hinted, OUTSIDER, reviews=reviews, prices=[a.series("brisa", a.snapshot(150))])
    assert order(ranking) == ["Brisa", "Cedro", "Alba"]
    assert ranking.entries[1].verdicts[0].reason == "no price was found, but a list puts it within the budget"


def test_an_unpriced_top_of_the_range_is_no_pick_under_a_budget():
    dear = FAVOURITE.model_copy(update={"hints": {"budget": a.quote("Best luxury hotel")}})
    ranking = ranked(dear, OUTSIDER, reviews=[with_pool("alba")])
    assert (order(ranking), ranking.entries[1].verdicts[0].leaning) == (["Brisa", "Alba"], "unlikely")
