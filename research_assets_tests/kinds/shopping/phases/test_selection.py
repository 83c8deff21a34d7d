from types import SimpleNamespace

import pytest

from research_assets import schema
from research_assets.kinds.shopping.phases.candidates import _merged
from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.phases.selection import best_suited
from research_assets.kinds.shopping.phases.votes import is_tested, names_a_need
from research_assets.providers.encoders.catalog import EMBEDDER, JUDGE
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.quotes import PageText
from research_assets_tests.support import artifacts as a
from research_assets_tests.support.local_models import real_model


@pytest.fixture
def judge():
    real_model(JUDGE)
    real_model(EMBEDDER)


def listing(site, title, texts):
    items = [schema.Item(name=name, passages=[text]) for name, text in texts.items()]
    page = schema.Page(url=f"https://{site}.example/", kind="roundup", items=items, text="\n".join(texts.values()))
    return Reading(a.source(site, title=title), page, PageText(page.text.encode(), "text/plain; charset=utf-8"))


def select(*readings, **parsed):
    """The names chosen, and the reason for each that is not."""
    task = a.task(
        config={"max_candidates": 3}, **{"category": "product", "budget_max": None, "constraints": []} | parsed
    )
    reasons = {}
    step = SimpleNamespace(
        today=a.TODAY, keep=lambda *_, **__: None, drop=lambda _, name, reason, **__: reasons.update({name: reason})
    )
    step.models = lambda *_: LocalModels()
    sources = {reading.source.id: reading.source for reading in readings}
    return [thing.name for thing in best_suited(task, step, _merged(readings, task.parsed), sources)], reasons


KETTLES = {f"Korvax K{number}0": "It boils quickly and pours without a drip." for number in range(1, 9)}


@pytest.mark.usefixtures("judge")
def test_the_last_on_a_list_is_researched_if_only_it_meets_the_need():
    last = {"Ondel T5": "Once it has boiled, it holds the water hot for half an hour."}
    chosen, reasons = select(listing("one", "Best kettles", KETTLES | last), topic="kettle", constraints=["keeps warm"])
    assert chosen == ["Korvax K10", "Ondel T5", "Korvax K20"]
    assert {*chosen, *reasons} == {*KETTLES, *last}


@pytest.mark.usefixtures("judge")
def test_a_brand_and_a_neighbouring_kind_are_no_candidates():
    earbuds = {"Auralis B3": "These earbuds fit well.", "Sony": "It makes many good pairs."}
    others = {"Tonwerk H9": "These over-ear headphones have deep pads.", "Tonwerk E2": "Tonwerk E2 are tiny earbuds."}
    chosen, reasons = select(
        listing("one", "Best earbuds", earbuds), listing("two", "Best headphones", others), topic="earbuds"
    )
    assert (chosen, set(reasons)) == (["Auralis B3", "Tonwerk E2"], {"Sony", "Tonwerk H9"})


@pytest.mark.usefixtures("judge")
def test_earbuds_are_a_kind_of_headphones():
    earbuds = listing("one", "Best earbuds", {"Sony WF-C9": "They fit well."})
    assert select(earbuds, topic="workout headphones") == (["Sony WF-C9"], {})


@pytest.mark.usefixtures("judge")
def test_a_place_is_no_hotel():
    texts = {"Casa Alba": "The hotel has 20 rooms.", "Lisbon": "The capital has much to see."}
    assert select(listing("one", "Hotels", texts), topic="hotel", category="hotel") == (
        ["Casa Alba"],
        {"Lisbon": "it is a place"},
    )


def test_a_heading_stands_for_the_full_name_that_its_text_gives():
    one = listing("one", "Chat apps", {"Plover": "Next is Plover Talk, which is free."})
    two = listing("two", "Chat apps", {"Plover Talk": "It is simple."})
    assert len(_merged([one, two], a.task(topic="chat app", category="software").parsed)) == 1


@pytest.mark.parametrize(
    ("text", "tested"),
    [("We've personally tested nine.", True), ("In our lab tests it won.", True), ("It is tested to IPX4.", False)],
)
def test_only_a_pages_own_testing_counts(text, tested):
    assert is_tested(schema.Page(url="https://one.example/", kind="roundup", text=text)) is tested


@pytest.mark.parametrize(
    ("award", "need", "named"),
    [("Best for travel", "travelling", True), ("Best with pods", "no pods", False), ("Best overall", "quiet", False)],
)
def test_an_award_names_a_need_by_its_words(award, need, named):
    assert names_a_need(award, [need]) is named


def chosen(*readings, **parsed):
    task = a.task(**{"category": "product", "topic": "kettle", "budget_max": None, "constraints": []} | parsed)
    step = SimpleNamespace(
        today=a.TODAY, keep=lambda *_, **__: None, drop=lambda *_, **__: None, models=lambda *_: None
    )
    return best_suited(task, step, _merged(readings, task.parsed), {each.source.id: each.source for each in readings})


def test_those_far_behind_are_not_searched_for_once_three_meet_every_need():
    lists = [
        listing("one", "Best kettles", KETTLES),
        *(listing(s, "Best kettles", {"Korvax K10": "Fine."}) for s in "bc"),
    ]
    assert [thing.may_win for thing in chosen(*lists)] == [True] * 5 + [False] * 3
    assert all(thing.may_win for thing in chosen(*lists, constraints=["keeps warm"]))
    assert all(thing.may_win for thing in chosen(lists[0]))


@pytest.mark.parametrize(
    ("title", "award", "hint"),
    [
        ("Best kettles under €50", None, "Best kettles under €50"),
        ("Best kettles", "Best below €40", "Best below €40"),
        ("Best kettles under €50", "Best for €100", None),
        ("Best kettles under €50 and €100", None, None),
        ("Best kettles under £50", None, None),
    ],
)
def test_a_list_can_put_a_pick_within_the_budget_without_a_price(title, award, hint):
    reading = listing("one", title, {"Korvax K10": f"{title}. {award}."})
    reading.page.title, reading.page.items[0].award = title, award
    [thing] = chosen(reading, budget_max=50)
    assert [quote.text for quote in thing.hints.values()] == [hint] * bool(hint)


@pytest.mark.parametrize(("amount", "overtakes"), [(45, True), (55, False)])
def test_a_price_within_the_budget_comes_before_an_unknown_one_among_equals(amount, overtakes):
    reading = listing("one", "Best kettles", KETTLES)
    reading.page.items[3].prices = [schema.Price(amount=amount, currency="EUR", quote=f"€{amount}")]
    names = [thing.name for thing in chosen(reading, budget_max=50)]
    assert (names.index("Korvax K40") < names.index("Korvax K30")) is overtakes


def test_a_heading_that_names_a_need_suggests_it():
    heading = "8. Best gooseneck kettle: Korvax K80"
    things = chosen(listing("one", "Best kettles", KETTLES | {"Korvax K80": heading}), constraints=["gooseneck"])
    assert [(thing.name, quote.text) for thing in things for quote in thing.hints.values()] == [("Korvax K80", heading)]


@pytest.mark.parametrize(("topic", "hints"), [("kettle", ["Best high-end kettle"]), ("high-end kettle", [])])
def test_an_award_for_the_top_of_the_range_bears_on_the_budget_unless_that_is_asked_for(topic, hints):
    reading = listing("one", "Best kettles", {"Korvax K10": "Best high-end kettle. It is steel."})
    reading.page.items[0].award = "Best high-end kettle"
    [thing] = chosen(reading, budget_max=50, topic=topic)
    assert [quote.text for quote in thing.hints.values()] == hints


@pytest.mark.usefixtures("judge")
def test_a_pick_awarded_as_another_kind_and_a_bare_description_are_no_candidates():
    texts = {"Acer Vela 3": "It is quick.", "Apple Slate 2": "If you want a tablet", "Gaming Laptop": "See more."}
    reading = listing("one", "Best laptops", texts)
    reading.page.items[1].award = "If you want a tablet"
    assert select(reading, topic="laptop")[0] == ["Acer Vela 3"]
