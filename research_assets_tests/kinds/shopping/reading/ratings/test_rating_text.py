import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.ratings.quotes import states_rating
from research_assets.kinds.shopping.reading.ratings.weighing import ratings_in_text
from research_assets.text.quotes import PageText

FORMS = [
    ("4.5/5", 4.5, 5, None),
    ("4.5 / 5.0 stars", 4.5, 5, None),
    ("4.5 out of 5", 4.5, 5, None),
    ("4 out of 5 stars", 4, 5, None),
    ("4.5 stars out of 5 (310)", 4.5, 5, 310),
    ("Rated 4.6 out of 5 based on 2,310 reviews", 4.6, 5, 2310),
    ("4.0 of 5 bubbles\n812 reviews", 4, 5, 812),
    ("G2: 4.7 (1,200 reviews)", 4.7, 5, 1200),
    ("G2 rating: 4.4/5 (9,000+ reviews)", 4.4, 5, 9000),
    ("Capterra - 4.6", 4.6, 5, None),
    ("Google Rating: 4.8 ⭐ (1.2k reviews)", 4.8, 5, 1200),
    ("Google reviews: 4.9 stars, 640 reviews", 4.9, 5, 640),
    ("Yelp: 4 stars", 4, 5, None),
    ("It holds a 4.7-star rating on Amazon.", 4.7, 5, None),
    ("It has an average rating of 4.3 from 88 reviews.", 4.3, 5, 88),
    ("Guests rate it 9.1 on Booking.com", 9.1, 10, None),
    ("Our score: 9/10", 9, 10, None),
    ("Verdict\n7/10", 7, 10, None),
    ("Rating: 4", 4, 5, None),
    ("Rating (out of 10): 4.5", 4.5, 10, None),
    ("Score 8,6", 8.6, 10, None),
    ("Overall Score\n87", 87, 100, None),
    ("87\nOverall Score", 87, 100, None),
    ("9.4\nOur rating", 9.4, 10, None),
    ("4.5\nKettleWatch rating", 4.5, 5, None),
    ("8.9Excellent 31 reviews", 8.9, 10, 31),
    ("Capterra 4.6", 4.6, 5, None),
    ("Customer reviews: 4.4", 4.4, 5, None),
    ("The Alto 3 (8/10, recommended) is quiet.", 8, 10, None),
    ("Score: 92%", 92, 100, None),
    ("88/100", 88, 100, None),
    ("4.8 (2,114)", 4.8, 5, 2114),
    ("4.8 · 96 reviews", 4.8, 5, 96),
    ("8.9\nExcellent\n1,034 reviews", 8.9, 10, 1034),
    ("Fabuloso 8,7 · 412 comentarios", 8.7, 10, 412),
    ("Sehr gut 8,2 (310 Bewertungen)", 8.2, 10, 310),
    ("4,4 von 5 Sternen (1.204)", 4.4, 5, 1204),
    ("5,6 / 6 bei 230 Bewertungen", 5.6, 6, 230),
    ("Wertung: 84 von 100 Punkten", 84, 100, None),
    ("Puntuación: 9,2 sobre 10", 9.2, 10, None),
    ("4,3 de 5 estrellas", 4.3, 5, None),
    ("Note : 16/20", 16, 20, None),
    ("4,5 sur 5 (87 avis)", 4.5, 5, 87),
    ("★★★★☆", 4, 5, None),
    ("★★★½", 3.5, 5, None),
    ("Rating: ★★★★★", 5, 5, None),
    ("Rating: ⭐⭐⭐⭐", 4, 5, None),
    ("★★★★★ 4.6", 4.6, 5, None),
    ("★★★★☆ (4/5)", 4, 5, None),
    ("⭐ 4.7 (85)", 4.7, 5, 85),
    ("Design: 9/10\nValue: 6/10\nOverall: 8/10", 8, 10, None),
    ("Grip 9.1/10\nBraking 7.5/10\nSteering 8.5/10\nOur score 8.2/10", 8.2, 10, None),
    ("Price: $49 | Rating: 4.2/5 | Weight: 2 kg", 4.2, 5, None),
    ("Quality Lodge Brio: 4.2/5", 4.2, 5, None),
]


@pytest.mark.parametrize(("text", "value", "scale", "count"), FORMS)
def test_a_score_is_read_with_its_scale_and_count(text, value, scale, count):
    assert [(r.value, r.scale, r.count) for r in ratings_in_text(text)] == [(value, scale, count)]


@pytest.mark.parametrize("text", [form[0] for form in FORMS])
def test_a_quote_proves_its_own_value_and_no_other(text):
    [rating] = ratings_in_text(text)
    assert PageText(text.encode(), "text/plain").holds(rating.quote)
    assert states_rating(rating.quote, rating.value, rating.scale)
    for other in {rating.value - 0.1, rating.scale, 2, rating.count or 1} - {rating.value}:
        assert not states_rating(rating.quote, other, rating.scale)


def test_an_altered_scale_fails_where_the_quote_names_one():
    assert not states_rating("4.5 out of 5", 4.5, 10)


@pytest.mark.parametrize(
    "text",
    [
        "Support is open 24/7",
        "Reviewed 4/5/2026",
        "Review posted on 3/10",
        "2026/4/5",
        "Image 2 of 10",
        "1/10",
        "Add 3/4 cup of water",
        "A 4.5/5 mm cable",
        "4 out of 5 dentists agree",
        "9 out of 10 Britons own one",
        "A 4-star hotel by the sea",
        "A 3.5-star hotel",
        "Hotel Brio ★★★★",
        "Thousands of 5-star reviews",
        "Star rating: 4 stars\nHotel class",
        "5 stars 71%\n4 stars 20%",
        "Battery life: 8.5/10",
        "Location 9.4\nCleanliness 9.1",
        "Couples rated the location 9.6",
        "Seller rating: 4.9/5",
        "Energy rating: 4",
        "Waterproof rating: 7",
        "Rated 1200 W",
        "Rated 40 hours",
        "Rating: 0/5",
        "Version 4.5 (2026)",
        "Bluetooth 5.3",
        "Amazon 5.5 inch reader",
        "9.1\nComfort score",
        "Overall: 31.5 x 20 in",
        "Amazon: $4.50",
        "Reviews 12",
        "We rode the 19/20 board all winter",
        "Rating: 7/5",
        "Wi-Fi at 2.4/5 GHz",
    ],
)
def test_other_figures_are_no_scores(text):
    assert ratings_in_text(text) == []


def test_each_platforms_score_is_kept():
    ratings = ratings_in_text("G2: 4.7/5 (120 reviews)\nCapterra: 4.5/5 (80 reviews)\nTrustRadius: 8.8/10")
    assert [(r.value, r.count) for r in ratings] == [(4.7, 120), (4.5, 80), (8.8, None)]


PIECES = [
    "4",
    "4.5",
    "10",
    "5",
    "92",
    ",",
    ".",
    "/",
    " out of ",
    " stars",
    "Rating",
    ": ",
    "★",
    "☆",
    "%",
    "(",
    ")",
    "\n",
    " ",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, " reviews", "G2", "٣"]), max_size=12).map("".join))
def test_whatever_is_found_is_proved_by_its_quote(text):
    for rating in ratings_in_text(text):
        assert states_rating(rating.quote, rating.value, rating.scale)
        assert PageText(text.encode(), "text/plain").holds(rating.quote)
