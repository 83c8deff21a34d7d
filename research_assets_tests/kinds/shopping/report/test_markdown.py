import re
from datetime import date

import pytest

from research_assets import schema
from research_assets.kinds.shopping.report.markdown import render_markdown
from research_assets.models.changes import Change
from research_assets_tests.support import artifacts as build


def report(**fields):
    return render_markdown(build.report_inputs(**fields))


def section(markdown, title):
    """Its words, without emphasis, and with each link reduced to its text."""
    body = next(part for part in markdown.split("\n## ") if part.startswith(title))
    return (
        re.sub(r"\[((?:\\.|[^]])*)\]\(\S+\)", r"\1", body)
        .replace("**", "")
        .replace("\\", "")
        .partition("\n\n")[2]
        .strip()
    )


def test_the_answer_comes_first_and_the_sources_last():
    assert re.findall(r"^## (.*)", report(), re.MULTILINE) == [
        *("The pick: Alba", "How the query was read", "Comparison", "The candidates"),
        *("What was excluded", "What changed", "Gaps", "Sources"),
    ]


def test_the_answer_gives_reasons_firmness_and_alternatives():
    answer = section(report(), "The pick")
    for words in ("One site lists it. [3]", "survives dropping", "Runner-up: Brisa", "Budget choice: Cedro"):
        assert words in answer


def test_the_answer_names_what_is_unconfirmed_and_how_to_check_it():
    verdict = build.verdict("budget", "unknown", leaning="likely", reason="only a from price was found")
    entry = build.entry("Alba", 1, verdicts=[verdict], check_price_url="https://rooms.example/?in=2027-07-10")
    markdown = report(ranking=build.ranking(entry, close_call=True))
    assert "Budget: likely – Only a from price was found." in section(markdown, "The pick")
    assert "close call" in section(markdown, "The pick")
    assert "[Check the price for your dates](https://rooms.example/?in=2027-07-10)" in markdown


def test_without_a_pick_the_answer_says_what_would_help():
    ranking = build.ranking(build.entry("Alba", 1), pick=None, explanation="Name a larger town.")
    assert section(report(ranking=ranking), "No pick") == "Name a larger town."


def test_only_the_demo_opens_by_saying_that_its_data_is_invented():
    assert "invented" in report(task=build.task(config={"sample_web": True})).splitlines()[0]
    assert "invented" not in report()


IN_EUROS = schema.Conversion(amount=117.5, currency="EUR", rate=1.175, rate_date=date(2027, 3, 1))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"kind": "from"}, "from €100 per night [1] (indicative)"),
        ({"kind": "mention"}, "€100 per night [1] (indicative, from an article)"),
        ({"currency": "GBP", "converted": IN_EUROS}, "≈ €117.50 per night [1] (£100 at the rate of 1 Mar 2027)"),
        ({"state": "aged", "last_seen_at": build.days_ago(12)}, "€100 per night [1] (last seen 12 days ago)"),
        ({"kind": "user", "source_id": None, "quote": None}, "€100 per night (your entry)"),
        ({"per": "month", "plan": "Team", "billing": "annual"}, "€100 per month [1] (plan: Team, billed annually)"),
        ({"per": "item", "in_stock": False, "country": "DE"}, "€100 [1] (out of stock, sold in DE)"),
    ],
)
def test_a_price_carries_its_caveats(fields, expected):
    prices = build.prices(build.series("alba", build.snapshot(100, **fields)))
    assert f"| {expected} |" in section(report(prices=prices), "Comparison")


def test_a_candidate_that_other_artifacts_lack_is_shown_as_unknown():
    comparison = section(report(ranking=build.ranking(build.entry("Duna", 1))), "Comparison")
    assert "| Duna (the pick) | unknown | unknown |" in comparison
    assert "Not ranked yet: Alba, Brisa, Cedro." in comparison


def test_a_rating_of_the_users_own_is_marked_as_theirs():
    summary = build.summary("alba", ratings=[schema.SiteRating(site="our stay", value=9, scale=10)])
    assert "9/10 on our stay (your entry)" in section(report(reviews=build.reviews(summary)), "The candidates")


def test_the_assumed_stay_is_stated():
    stay = schema.Stay(check_in=date(2027, 7, 10), check_out=date(2027, 7, 17), adults=2, assumptions=["A guess."])
    query = section(report(prices=build.prices(stay=stay)), "How the query")
    assert "10 to 17 Jul 2027 (7 nights), 2 adults, 1 room. A guess." in query


def test_a_page_read_by_two_phases_has_one_number_and_a_snippet_is_marked():
    guests = build.source("guests", url="https://shop.example/page", published_at=date(2026, 5, 4))
    markdown = report(
        reviews=build.reviews(build.summary("alba", sources=[guests])),
        candidates=build.candidate_list(build.candidate("Alba"), sources=[build.source("guide", depth="snippet")]),
    )
    assert "One site lists it. [2, snippet]" in section(markdown, "The pick")
    assert section(markdown, "Sources").splitlines()[2:] == [
        "1. Page of shop (shop.example, published 4 May 2026, retrieved 10 Mar 2027)",
        "2. Page of guide (guide.example, search snippet only, undated, retrieved 10 Mar 2027)",
    ]


def test_a_video_passage_links_to_its_second():
    passage = schema.VideoPassage(video_id="abcdefghijk", start_s=94, url="https://v.example/?t=94", text="so quiet")
    ranking = build.ranking(build.entry("Alba", 1, passages=[passage]))
    markdown = report(ranking=ranking, videos=build.videos(build.video("alba")))
    assert "“so quiet” [at 1:34](https://v.example/?t=94)" in markdown


def test_a_narrative_is_marked_as_a_models_and_cited():
    narrative = schema.Narrative(candidate_id="alba", summary="A calm place.", source_ids=["guests"])
    markdown = report(synthesis=schema.Synthesis(**build.HEADER, summaries=[narrative], dropped_statements=2))
    assert "Written by a language model\n\n- A calm place. [2]" in section(markdown, "The candidates")
    assert "did not support 2 of" in section(markdown, "Gaps")


def test_exclusions_give_their_evidence_and_long_lists_are_capped():
    verdict = build.verdict("pool", "not_met", reason="A page denies it.", quote=build.quote("There is no pool."))
    dropped = [schema.Decision(phase="candidates", kind="candidate", name=f"H{i}", reason="weak") for i in range(300)]
    markdown = report(
        ranking=build.ranking(build.entry("Alba", 1), build.entry("Brisa", 2, verdicts=[verdict])),
        manifest=schema.Manifest(**build.HEADER, dropped=dropped),
    )
    assert "Brisa. Pool: not met – A page denies it. “There is no pool.” [2]" in section(markdown, "What was excluded")
    assert "Weak: H0, H1, H2, H3, H4, H5, H6, H7 and 292 more" in section(markdown, "What was excluded")


def test_gaps_with_one_cause_are_grouped_and_told_once():
    gaps = [schema.Gap(what=f"Page {n}", reason="timed out", retryable=True, url=f"https://{n}.example/") for n in "ab"]
    markdown = report(reviews=build.reviews(gaps=gaps), prices=build.prices(gaps=gaps[:1]))
    assert section(markdown, "Gaps") == (
        "Timed out\n\n- Page a\n- Page b\n\nRemedy: Run `research resume mission` to try again."
    )


def test_the_report_says_when_a_word_list_judged_the_reviews():
    assert "word list" in section(report(reviews=build.reviews(sentiment_models=["lexicon"])), "Gaps")


def test_changes_are_listed():
    changes = [Change(kind="price", name="Alba", before="€160", after="€150")]
    assert "Alba: price went from €160 to €150." in section(report(changes=changes), "What changed")


def test_empty_sections_shrink_to_a_line():
    markdown = report(candidates=build.candidate_list(), ranking=build.ranking(), changes=[])
    assert [section(markdown, title) for title in ("Comparison", "What was", "What changed", "Gaps", "Sources")] == [
        "There are no candidates to compare.",
        "Nothing was excluded.",
        "Nothing has changed since the previous run.",
        "Nothing is missing.",
        "No source is cited.",
    ]


def test_a_poor_rating_is_not_given_as_a_reason_for_the_pick():
    part = schema.ScorePart(name="rating", value=0.1, weight=1, known=True, detail="rated 3 out of 5")
    ranking = build.ranking(build.entry("Alba", 1, parts=[part]))
    why, _, catch = section(report(ranking=ranking), "The pick").partition("The catch")
    assert ("Rated 3 out of 5." in why, "Rated 3 out of 5." in catch) == (False, True)


@pytest.mark.parametrize(("kind", "expected"), [("mention", "article of May 2021"), ("from", "page of May 2021")])
def test_an_indicative_price_from_an_old_page_shows_its_date(kind, expected):
    old = build.source("shop", published_at=date(2021, 5, 4))
    prices = build.prices(build.series("alba", build.snapshot(100, kind=kind), sources=[old]))
    assert f"(indicative, {expected})" in section(report(prices=prices), "Comparison")


def test_a_rating_that_ends_in_a_half_rounds_up():
    assert "4.4/5" in section(report(reviews=build.reviews(build.summary("alba", 8.7))), "Comparison")
