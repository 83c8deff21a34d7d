"""A price, a figure and a must-have belong to one plan or variant."""

import pytest

from research_assets import api, schema
from research_assets.kinds.shopping.alerts import _real_offers
from research_assets.kinds.shopping.models import Item, Transcript, Transcripts
from research_assets.kinds.shopping.models.videos import Chunk
from research_assets.kinds.shopping.phases.articles import unread_lists
from research_assets.kinds.shopping.phases.cost import as_needed, cost_of
from research_assets.kinds.shopping.phases.dossier import Sighting
from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.phases.findings import finding_on
from research_assets.kinds.shopping.phases.verdicts import budget_verdict, constraint_verdicts
from research_assets.kinds.shopping.phases.videos import with_reviewers_word
from research_assets.kinds.shopping.reading.constraints.items import settle
from research_assets.kinds.shopping.reading.money import find_prices, states_amount
from research_assets.kinds.shopping.reading.money.seats import free_plan
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.providers.encoders.catalog import JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.quotes import PageText
from research_assets_tests.support import artifacts as a
from research_assets_tests.support.local_models import real_model

TEAM = a.task(category="software", seats=12, budget_max=5, budget_per="seat_month", constraints=["video calls"])
LAPTOP = a.task(category="product", budget_max=500, constraints=["16GB RAM"])


@pytest.fixture
def judge():
    real_model(JUDGE)
    return LocalModels()


def reading(name, html, **source):
    page = api.read_page(html.encode(), f"https://{name}.example/")
    return Reading(a.source(name, **source), page, PageText(html.encode(), "text/html; charset=utf-8"))


def found(task, judge, **pages):
    sightings = [Sighting(reading(n, f"<p>{t}</p>"), Item(name="Alto", features=[t]), False) for n, t in pages.items()]
    return finding_on(task.parsed.constraints[0], sightings, task.parsed.seats, judge)


def priced(task, finding, *snapshots):
    """The cost, and the verdict on the budget. The first snapshot is the current one."""
    series = schema.PriceSeries(candidate_id="a", snapshots=list(snapshots)).priced_by(snapshots[0].id, "EUR")
    prices = schema.Prices(mission_id="m", currency="EUR", series=[series])
    cost = cost_of(task, prices, series, schema.ReviewSummary(candidate_id="a", findings=[finding]))
    verdict = budget_verdict(task, prices, as_needed(series, cost, "EUR"), a.TODAY, cost and cost.plan)
    return cost, verdict.leaning or verdict.status


def price(amount, **fields):
    return schema.PriceSnapshot(id=str(amount), amount=amount, currency="EUR", kind="offer", **fields)


def video_calls(plan=None):
    return schema.Finding(constraint="video calls", status="met", plan=plan)


def test_a_range_of_sizes_does_not_meet_the_larger_one(judge):
    finding = found(LAPTOP, judge, list="RAM: 8–16GB")
    [verdict] = constraint_verdicts(LAPTOP, "Alto", a.summary("a", findings=[finding]))
    assert (verdict.status, verdict.quote.text) == ("unknown", "RAM: 8–16GB")
    assert "only the 16GB version" in verdict.reason


@pytest.mark.parametrize("base", ["RAM: 8–16GB", "RAM: 8GB"])
def test_the_variant_that_meets_the_need_has_its_own_price(judge, base):
    finding = found(LAPTOP, judge, list=base, shop="RAM: 16GB")
    assert (finding.status, finding.plan) == ("met", "16GB")
    low, shops = price(399), {"source_id": finding.quote.source_id, "quote": "€649"}
    assert priced(LAPTOP, finding, low, price(649, **shops))[1] == "not_met"
    assert priced(LAPTOP, finding, low, price(479, plan="16GB, 512GB"))[0].snapshot_id == "479"
    assert priced(LAPTOP, finding, low)[1] == "unlikely"


@pytest.mark.parametrize(
    "text",
    [
        "Under $50",
        "Price: under $50",
        "Price: <$50",
        "a sub-$50 pair",
        "$50 or less",
        "Best for $50: Vela",
        "Price: $50 and below",
    ],
)
def test_a_bound_is_no_price(text):
    assert find_prices(text) == []


@pytest.mark.parametrize(
    ("text", "per", "seats"),
    [
        ("Starter: $11/ 25 users/month billed annually", "month", 25),
        ("It is $199 a month for 100 users.", "month", 100),
        ("$99/month for unlimited users", "month", "unlimited"),
        ("$15/month (up to 5 members)", "month", 5),
        ("$4 per user per month for up to 50 users", "seat_month", None),
        ("$4 per user and an extra for calls", "seat", None),
        ("$4/1 user/month", "seat_month", None),
        ("$30/month, 3 users minimum", "month", None),
    ],
)
def test_a_flat_price_says_how_many_users_it_is_for(text, per, seats):
    assert [(each.per, each.seats) for each in find_prices(text)] == [(per, seats)]


def test_a_flat_price_is_the_teams_total_if_it_covers_the_team():
    cost, status = priced(TEAM, video_calls(), price(7, per="seat_month"), price(11, per="month", seats=25))
    assert (cost.total, cost.total_for, status) == (11, "12 seats a month", "met")
    cost, status = priced(TEAM, video_calls(), price(11, per="month", seats=5), price(7, per="seat_month"))
    assert (cost.total, status) == (84, "not_met")
    assert priced(TEAM, video_calls(), price(11, per="month")) == (None, "unknown")


def test_a_free_plan_is_the_total_only_if_it_has_the_must_haves_and_room_for_all():
    paid, free = price(7, per="seat_month"), price(0, per="month", plan="Free", seats="unlimited")
    assert priced(TEAM, video_calls("Free"), paid, free)[0].total == 0
    assert priced(TEAM, video_calls(), paid, free)[0].total == 84
    assert priced(TEAM, video_calls("Free"), paid, free.model_copy(update={"seats": 10}))[0].total == 84
    assert priced(TEAM, video_calls(), free) == (None, "unknown")


@pytest.mark.parametrize(
    ("said", "seats"),
    [
        ("Talko is free for unlimited users.", "unlimited"),
        ("Free plan: Up to 10 users", 10),
        ("A free trial for up to 20 users", None),
        ("Chirp's free plan stops at 5 users.", None),
        ("Free plan, or $9 a month for 50 users", None),
        ("Ad-free calls for 50 users", None),
    ],
)
def test_a_free_plan_is_read_with_its_users(said, seats):
    plan = free_plan([said], "Talko")
    assert (plan and plan.seats) == seats
    assert not plan or states_amount(plan.quote, 0)


def test_a_must_have_is_found_on_the_free_plan_or_on_the_one_that_has_it(judge):
    assert found(TEAM, judge, list="The free version includes video calls.").plan == "Free"
    assert found(TEAM, judge, list="The free version includes 1:1 video calls.").plan is None
    item = Item(name="Talko", features=["The free plan has no video calls.", "Team plan: Video calls"])
    said = settle(item, "video calls", judge, 12)
    assert (said.status, said.plan) == ("met", "Team")


def roundup(title, opening):
    picks = "".join(f"<h2>{n}. Vela Buds {n}00</h2><p>A fine pair of earbuds for $4{n}.</p>" for n in range(1, 6))
    return reading("list", f"<title>{title}</title><h1>{title}</h1><p>{opening}</p>{picks}").page.items


@pytest.mark.parametrize(
    ("title", "opening", "status"),
    [
        ("The best earbuds", "All of our picks have noise cancelling.", "met"),
        ("The best earbuds", "None of these earbuds has noise cancelling.", "not_met"),
        ("The best earbuds: noise cancelling and more", "We tried many.", "unknown"),
        ("The best earbuds", "Almost all of our picks have noise cancelling.", "unknown"),
        ("The best earbuds", "All good earbuds have noise cancelling.", "unknown"),
    ],
)
def test_what_a_page_says_of_all_its_picks_counts_for_each(judge, title, opening, status):
    assert [settle(item, "noise cancelling", judge).status for item in roundup(title, opening)] == [status] * 5


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("It has a touchscreen, which I use a lot.", "met"),
        ("Sadly there is no touchscreen on this one.", "not_met"),
        ("The Lenovo has a touchscreen, which I use a lot.", "unknown"),
    ],
)
def test_a_reviewer_settles_what_the_pages_leave_open_linked_to_the_second(judge, said, status):
    lines = ["Hello again.", "So here it is. " + " ".join(said.split()[:3]), " ".join(said.split()[3:])]
    video = Transcript(
        video_id="v",
        url="https://www.youtube.com/watch?v=v",
        title="Acer Alto 3 review",
        candidate_ids=["a"],
        language="en",
        source="yt_dlp",
        chunks=[Chunk(start_s=70 * at, duration_s=5, text=text) for at, text in enumerate(lines)],
        full_text="",
    )
    task = a.task(category="product", constraints=["touchscreen"])
    [verdict] = with_reviewers_word(
        constraint_verdicts(task, "Acer Alto 3", schema.ReviewSummary(candidate_id="a")),
        task,
        schema.Candidate(id="a", name="Acer Alto 3"),
        Transcripts(mission_id="m", transcripts=[video]),
        judge,
    )
    assert verdict.status == status
    assert status == "unknown" or (verdict.video.text, verdict.video.url) == (said, f"{video.url}&t=70s")


def test_a_page_that_promised_a_list_and_gave_none_is_named():
    titles = ("The best wireless earbuds", "How to clean wireless earbuds", "Best travel wireless mice")
    opened = [reading(f"s{at}", "<p>Turn on JavaScript.</p>", title=title) for at, title in enumerate(titles)]
    parsed = schema.ParsedQuery(topic="wireless earbuds for travel", uses=["travel"], category="product")
    assert [source.title for source in unread_lists(opened, [], parsed)] == [titles[0]]


def test_a_watch_alerts_only_on_the_variant_that_has_the_must_haves():
    shop = {"source_id": a.source("shop").id, "quote": "€"}
    snapshots = [price(399, plan="8GB", **shop), price(649, plan="16GB", **shop)]
    series = schema.PriceSeries(candidate_id="a", snapshots=snapshots, sources=[a.source("shop")])
    prices = schema.Prices(mission_id="m", currency="EUR", series=[series])
    offers = _real_offers(LAPTOP, prices, series, schema.Cost(plan="16GB", snapshot_id="649"), None)
    assert [(offer.amount, offer.low) for offer in offers] == [(649, False)]


def test_only_a_shops_price_is_watched():
    kinds = ("offer", "mention", "from", "user")
    series = schema.PriceSeries(candidate_id="a", snapshots=[price(9).model_copy(update={"kind": k}) for k in kinds])
    assert [snapshot.kind for snapshot in series.offers] == ["offer"]


@pytest.mark.parametrize(
    ("need", "said", "variant"),
    [
        ("65 inch screen", "Screen sizes: 55, 65 and 75 inches", "65 inches"),
        ("at least 1TB storage", "Storage: 256GB, 512GB or 1TB", "1TB"),
        ("capacity of at least 5 litres", "Capacity: 3.5 l / 5.7 l", "5.7 l"),
        ("weight under 1.3 kg", "Weight: 1.2–1.4 kg", "1.2 kg"),
        ("weight under 2 kg", "Weight: 2.2 lb / 1 kg", None),
        ("8 hours of battery", "Battery: 6-10 hours", None),
    ],
)
def test_a_figure_among_options_belongs_to_one_variant(need, said, variant):
    assert settle(Item(name="Alto", features=[said]), need, None).plan == variant


def test_a_shops_page_for_the_needed_size_gives_that_variant(judge):
    task = a.task(category="product", constraints=["65 inch screen"])
    finding = found(task, judge, list="Screen sizes: 55, 65 and 75 inches", shop="Screen: 65 inches")
    assert (finding.status, finding.plan, finding.quote.source_id) == ("met", "65 inches", "shop")


def test_a_number_that_counts_something_else_rules_nothing_out(judge):
    said = ["Alto lets Suite 365 users edit sheets and slides in one mobile app.", "It is blue.", "It is quick."]
    page = Sighting(reading("list", " ".join(said)), Item(name="Alto", features=said), False)
    assert finding_on("unlimited message history", [page], TEAM.parsed.seats, judge).status == "unknown"


@pytest.mark.parametrize(("rivals", "outcome"), [("It has noise cancelling.", "unknown"), ("It is small.", "met")])
def test_other_words_do_not_settle_what_the_writer_names_outright_for_its_rivals(judge, rivals, outcome):
    own = "It has active noise reduction."
    page = reading("list", f"<p>{own}</p>")
    page.page.items = [Item(name="Alto", passages=[own]), *(Item(name=n, passages=[rivals]) for n in "BCD")]
    task = a.task(category="product", constraints=["noise cancelling"])
    finding = finding_on("noise cancelling", [Sighting(page, page.page.items[0], False)], None, judge)
    [verdict] = constraint_verdicts(task, "Alto", a.summary("a", findings=[finding]))
    assert (verdict.leaning or verdict.status) == outcome


@pytest.mark.parametrize(
    ("need", "said", "status"),
    [
        ("sweatproof", "The earbuds are IP55 water and dust resistant.", "met"),
        ("sweatproof", "The earbuds are rated IPX2.", "unknown"),
    ],
)
def test_a_standards_rating_meets_a_need_in_words(judge, need, said, status):
    assert settle(Item(name="Alto", passages=[said]), need, judge).status == status


def test_what_is_said_of_all_picks_needs_a_word_of_the_need(judge):
    item = Item(name="Alto", said_of_all=["All the products listed were able to withstand various workouts."])
    assert settle(item, "waterproof", judge).status == "unknown"


def test_the_top_of_the_range_does_not_suit_a_wish_for_a_low_price():
    assert suitability(Item(name="Alto", award="Best high-end kettle"), "affordable", None).strength == -1


def test_other_words_do_not_meet_a_need_that_the_page_denies_by_its_abbreviation(judge):
    said = ["The quality of the noise-reducing microphones rivals that of earbuds costing $100 or more."]
    item = Item(name="Alto", passages=[*said, "This pair lacks ANC and a hear-through mode."])
    assert settle(item, "noise cancelling", judge).status != "met"
