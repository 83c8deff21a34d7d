import re
from datetime import date

import pytest

from research_assets import schema
from research_assets.kinds.shopping.report.layout import render_markdown
from research_assets.models.changes import Change
from research_assets.models.columns import AnsweredColumn, ColumnCell, Columns
from research_assets_tests.support import artifacts as build


def report(**fields):
    return render_markdown(build.report_inputs(**fields))


def section(markdown, title):
    """Its words, without emphasis, and with each link reduced to its text."""
    body = next(part for part in markdown.split("\n## ") if part.startswith(title))
    return (
        re.sub(r"\[((?:\\.|[^]])*)\]\(\S+?\)", r"\1", body)
        .replace("**", "")
        .replace("\\", "")
        .partition("\n\n")[2]
        .strip()
    )


def verdict(**fields):
    return section(report(**fields), "# ")


def test_the_verdict_comes_first_and_the_sources_last():
    assert re.findall(r"^## (.*)", report(), re.MULTILINE) == [
        *("Comparison", "All candidates", "How the query was read", "The evidence", "Sources")
    ]


def test_the_verdict_is_three_finalists_and_whole_sentences():
    reviews = build.reviews(
        build.summary("alba", 9.0, cons=[build.remark("The lift is slow."), build.remark("Walls are thin.")]),
        build.summary("brisa", 9.4),
        build.summary("cedro", 8.0),
    )
    first = build.entry("Alba", 1, sites=["guide.example", "paper.example"])
    ranking = build.ranking(
        first, build.entry("Brisa", 2), build.entry("Cedro", 3), runner_up="brisa", budget_choice="cedro"
    )
    assert verdict(reviews=reviews, ranking=ranking).split("\n\n")[1:] == [
        "- The pick: Alba · €150 per night [1] · See it at shop.example\n"
        "- Runner-up: Brisa · €190 per night [1] · See it at shop.example\n"
        "- Budget choice: Cedro · €95 per night [1] · See it at shop.example",
        "Why: Alba meets your need for “pool”, and fits your budget [1]. It is recommended by 2 independent sites [2]. "
        "guests.example writes: “The rooms are bright.” [3] It beats Brisa because more sites list it (2 against 1).",
        "The catch: guests.example warns: “Walls are thin.” [3]",
        "Or instead: Take Brisa if you want a higher rating, at 4.7 [3] against 4.5 [3]. "
        "Take Cedro if you want to pay €55 less per night [1].",
        "Good to know: A typical price among those compared is €150 per night, in a range from €95 [1] to €190 [1].",
    ]


def test_a_complaint_that_every_finalist_shares_is_no_catch():
    assert "The catch: The sources name no drawback that its rivals do not share." in verdict()


def test_a_need_that_nobody_settles_is_said_once_and_has_no_column():
    entries = [build.entry(n, at, verdicts=[build.verdict("sauna", "unknown")]) for at, n in enumerate("AB", 1)]
    top = report(ranking=build.ranking(*entries)).partition("## The evidence")[0]
    assert top.lower().count("sauna") == 1
    assert "No source settles “sauna” for any candidate" in top


def test_a_pages_turn_of_phrase_or_a_second_rating_is_no_heading():
    def specifications(weight, words):
        said = build.quote("a row")
        return [
            schema.Specification(name="Weight", value=f"{weight} kg", number=weight, unit="kg", quote=said),
            schema.Specification(name="Standout", value=words, quote=said),
            schema.Specification(name="Puntuacion", value=f"8,{weight}", quote=said),
            schema.Specification(name="Average rating", value=f"3.{weight}", quote=said),
        ]

    reviews = build.reviews(
        build.summary("alba", specifications=specifications(5, "So very calm")),
        build.summary("brisa", specifications=specifications(9, "Never a dull hour")),
    )
    headings = section(report(reviews=reviews), "Comparison").splitlines()[0]
    assert headings == "| Candidate | Price | In budget | Pool | Rating | Weight |"


def test_the_verdict_says_when_its_sources_are_years_old():
    old = build.candidate_list(build.candidate("Alba"), sources=[build.source("guide", published_at=date(2021, 5, 4))])
    assert "All of the lists are from 2021 or earlier" in verdict(candidates=old)
    assert "or earlier" not in verdict()


def test_a_price_that_is_not_firm_only_seems_to_fit_and_can_be_checked():
    likely = build.verdict("budget", "unknown", leaning="likely")
    entry = build.entry("Alba", 1, verdicts=[likely], check_price_url="https://rooms.example/?in=2027-07-10")
    markdown = report(ranking=build.ranking(entry))
    assert "Alba seems to fit your budget" in markdown
    assert "[Check the price for your dates](https://rooms.example/?in=2027-07-10)" in markdown


def test_without_a_pick_the_verdict_says_why_and_the_command_stands_further_down():
    ranking = build.ranking(build.entry("Alba", 1), pick=None, explanation="All are level. Run `research add m X`.")
    assert verdict(ranking=ranking).endswith("No pick: All are level.")
    assert "`research add m X`" in section(report(ranking=ranking), "All candidates")


def test_only_the_demo_opens_by_saying_that_its_data_is_invented():
    assert "invented" in report(task=build.task(config={"sample_web": True})).splitlines()[0]
    assert "invented" not in report()


IN_EUROS = schema.Conversion(amount=117.5, currency="EUR", rate=1.175, rate_date=date(2027, 3, 1))


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"kind": "from"}, "from €100 per night [1]"),
        ({"kind": "mention"}, "€100 per night [1] (from an article)"),
        ({"currency": "GBP", "converted": IN_EUROS}, "≈ €117.50 per night [1] (£100 at the rate of 1 Mar 2027)"),
        ({"state": "aged", "last_seen_at": build.days_ago(12)}, "€100 per night [1] (last seen 12 days ago)"),
        ({"kind": "user", "source_id": None, "quote": None}, "€100 per night (your entry)"),
        ({"per": "month", "plan": "Team", "billing": "annual"}, "€100 per month [1] (the Team plan, billed annually)"),
        ({"per": "item", "in_stock": False, "country": "DE"}, "€100 [1] (out of stock, sold in DE)"),
    ],
)
def test_a_price_carries_its_caveats(fields, expected):
    prices = build.prices(build.series("alba", build.snapshot(100, **fields)))
    assert f"· {expected} ·" in verdict(prices=prices)


def test_a_candidate_that_other_artifacts_lack_is_shown_as_unknown():
    markdown = report(ranking=build.ranking(build.entry("Duna", 1)))
    assert "The pick: Duna · No price found" in section(markdown, "# ")
    assert "Not ranked yet: Alba, Brisa, Cedro." in section(markdown, "Gaps")


def test_a_rating_of_the_users_own_is_marked_as_theirs():
    summary = build.summary("alba", ratings=[schema.SiteRating(site="our stay", value=9, scale=10)])
    assert "9/10 on our stay (your entry)" in section(report(reviews=build.reviews(summary)), "The evidence")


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
    assert "by guide.example [2, snippet]" in section(markdown, "# ")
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
    assert "Written by a language model\n\n- A calm place. [3]" in section(markdown, "The evidence")
    assert "did not support 2 of" in section(markdown, "Gaps")


def test_exclusions_give_their_evidence_and_long_lists_are_capped():
    broken = build.verdict("pool", "not_met", reason="A page denies it.", quote=build.quote("There is no pool."))
    dropped = [schema.Decision(phase="candidates", kind="candidate", name=f"H{i}", reason="weak") for i in range(300)]
    markdown = report(
        ranking=build.ranking(build.entry("Alba", 1), build.entry("Brisa", 2, verdicts=[broken])),
        manifest=schema.Manifest(**build.HEADER, dropped=dropped),
    )
    assert "Brisa. Pool: No – A page denies it. “There is no pool.” [3]" in section(markdown, "Why not")
    assert "H98, H99 and 200 more. Weak." in section(markdown, "Why not")


def test_gaps_with_one_cause_are_grouped_and_told_once():
    gaps = [schema.Gap(what=f"Page {n}", reason="timed out", retryable=True, url=f"https://{n}.example/") for n in "ab"]
    markdown = report(reviews=build.reviews(gaps=gaps), prices=build.prices(gaps=gaps[:1]))
    assert section(markdown, "Gaps") == (
        "Timed out\n\n- Page a\n- Page b\n\nRemedy: Run `research resume mission` to try again."
    )


def test_the_report_says_when_no_model_read_the_reviews():
    summary = build.summary("alba", cons=[schema.Remark(text="Thin walls", source_id="guests", by="rules")])
    assert "no local model read the reviews" in section(report(reviews=build.reviews(summary)), "Gaps")


def test_changes_are_listed():
    changes = [Change(kind="price", name="Alba", before="€160", after="€150")]
    assert "Alba: price went from €160 to €150." in section(report(changes=changes), "What changed")


def test_empty_sections_are_left_out():
    markdown = report(candidates=build.candidate_list(), ranking=build.ranking(), changes=[])
    assert section(markdown, "What changed") == "Nothing has changed since the previous run."
    assert not re.search("## (Comparison|Why not|Gaps|Sources)", markdown)


def test_a_poor_rating_is_a_catch_and_no_reason():
    why, _, catch = verdict(reviews=build.reviews(build.summary("alba", 6, cons=[]))).partition("The catch")
    assert ("3.0" in why, "It is rated only 3.0 out of 5" in catch) == (False, True)


@pytest.mark.parametrize(("kind", "expected"), [("mention", "article of May 2021"), ("from", "page of May 2021")])
def test_an_indicative_price_from_an_old_page_shows_its_date(kind, expected):
    old = build.source("shop", published_at=date(2021, 5, 4))
    prices = build.prices(build.series("alba", build.snapshot(100, kind=kind), sources=[old]))
    assert f"{expected})" in verdict(prices=prices)


def test_a_rating_that_ends_in_a_half_rounds_up():
    assert "4.4/5" in report(reviews=build.reviews(build.summary("alba", 8.7), build.summary("brisa")))


def test_a_must_have_that_only_one_finalist_is_known_to_meet_has_its_column():
    statuses = {"Alba": "met", "Brisa": "unknown", "Cedro": "unknown"}
    entries = [build.entry(n, at, verdicts=[build.verdict("sauna", statuses[n])]) for at, n in enumerate(statuses, 1)]
    assert "| Sauna |" in section(report(ranking=build.ranking(*entries)), "Comparison")


def test_a_need_that_nobody_settles_gets_no_column_through_a_specification_of_its_name():
    names = ("Alba", "Brisa", "Cedro")
    size = schema.Specification(name="Pool", value="25 m", quote=build.quote("Pool: 25 m"))
    unknown = [build.entry(name, at, verdicts=[build.verdict("pool", "unknown")]) for at, name in enumerate(names, 1)]
    reviews = build.reviews(build.summary("alba", specifications=[size]))
    assert "Pool" not in section(report(ranking=build.ranking(*unknown), reviews=reviews), "Comparison")


def test_a_price_band_is_a_column_only_where_there_are_no_prices():
    def banded(id_, band):
        return build.summary(
            id_, specifications=[schema.Specification(name="Price band", value=band, quote=build.quote(band))]
        )

    reviews = build.reviews(banded("alba", "€€"), banded("brisa", "€€€"))
    assert "Price band" not in section(report(reviews=reviews), "Comparison")
    assert "Price band" in section(report(reviews=reviews, prices=build.prices()), "Comparison")


def test_a_runner_up_without_a_price_is_to_be_checked_against_the_budget():
    prices = build.prices(build.series("alba", build.snapshot(150)), build.series("cedro", build.snapshot(95)))
    assert "No source gives a price for Brisa, so check it against your budget." in verdict(prices=prices)


def test_a_listed_phrase_becomes_part_of_a_sentence():
    reviews = build.reviews(build.summary("alba", cons=[build.remark("Thin walls")]))
    assert "The catch: guests.example lists “Thin walls” [3] as a drawback." in verdict(reviews=reviews)


def test_a_column_that_was_asked_for_stands_in_both_tables_however_little_is_known():
    asked = AnsweredColumn(id="c1", question="Is there a lift?", cells=[ColumnCell.entered("alba", "two of them")])
    markdown = report(columns=Columns(**build.HEADER, columns=[asked]))
    assert all("| two of them |" in section(markdown, title) for title in ("Comparison", "All candidates"))


def test_a_lead_that_rests_on_a_suggestion_says_so():
    likely, unknown = (build.verdict("quiet", "unknown", leaning=each) for each in ("likely", None))
    entries = build.entry("Alba", 1, verdicts=[likely]), build.entry("Brio", 2, verdicts=[unknown])
    assert "Brio because only it seems to meet “quiet”" in report(ranking=build.ranking(*entries))
