"""The reviews phase on pages that are already read, to see what attaches to a candidate."""

import pytest

from research_assets import schema
from research_assets.kinds.shopping.phases.dossier import is_own_site
from research_assets.kinds.shopping.phases.fetcher import PageFetcher, Reading
from research_assets.kinds.shopping.phases.reviews import collect_reviews
from research_assets.kinds.shopping.providers.sentiment import Side
from research_assets.text.quotes import PageText
from research_assets_tests.engine.steps import step_with
from research_assets_tests.support import artifacts as a

PRAISE, COMPLAINT = "The rooms were wonderful and very clean.", "The breakfast was awful and always cold."


def page(site, name, place="Mallorca", reviews=(), count=120):
    rating = schema.Rating(value=9, scale=10, count=count, quote="9/10")
    item = schema.Item(name=name, ratings=[rating], reviews=[schema.UserReview(text=text) for text in reviews])
    text, source = "\n".join([name, place, rating.quote, *reviews]), a.source(site)
    read = schema.Page(url=source.url, kind="shop", text=text, subject=item)
    return Reading(source, read, PageText(text.encode(), "text/plain; charset=utf-8"))


@pytest.fixture
def summary_from(new_access, monkeypatch):
    def collect(*readings, **candidate):
        by_url = {reading.source.url: reading for reading in readings}
        monkeypatch.setattr(PageFetcher, "visit", lambda _library, url, _earlier: by_url[url])
        monkeypatch.setattr(
            "research_assets.kinds.shopping.phases.opinions.sides_of",
            lambda texts, *_: [Side("positive" if text == PRAISE else "negative", 1) for text in texts],
        )
        sources = [reading.source for reading in readings]
        hotel = a.candidate("Hotel Alba Marina", source_ids=[source.id for source in sources], **candidate)
        step = step_with(new_access(), a.NOW)
        return collect_reviews(a.task(location="Mallorca"), a.candidate_list(hotel, sources=sources), step).summaries[0]

    return collect


def test_a_page_attaches_only_if_it_is_about_that_hotel_in_that_place(summary_from):
    summary = summary_from(
        page("right", "Alba Marina Hotel", count=1),
        page("namesake", "Hotel Alba Marina", place="Crete", count=2),
        page("neighbour", "Hotel Brisa Marina", count=3),
    )
    assert [rating.site for rating in summary.ratings] == ["right.example"]


def test_a_page_attaches_through_an_alias(summary_from):
    assert summary_from(page("old", "Villa Cedro"), aliases=["Villa Cedro"]).average_rating == 9


def test_a_page_that_the_user_named_attaches_whatever_it_calls_the_hotel(summary_from):
    mine = page("mine", "Casa Nueve", place="")
    assert summary_from(mine, urls=[mine.source.url]).average_rating == 9


def test_the_same_review_and_rating_on_two_sites_count_once(summary_from):
    summary = summary_from(
        page("first", "Hotel Alba Marina", reviews=[PRAISE]),
        page("copy", "Hotel Alba Marina", reviews=[PRAISE.upper(), COMPLAINT]),
    )
    assert (summary.total_reviews, len(summary.ratings)) == (2, 1)
    assert summary.sentiment == schema.SentimentCounts(positive=1, negative=1)


@pytest.mark.parametrize(("name", "site"), [("Hotel Sol Naciente", "hotel.de"), ("Mallorca Palace", "mallorca.com")])
def test_a_portal_named_for_the_category_or_place_is_not_the_candidates_own_site(name, site):
    assert not is_own_site(name, site)
