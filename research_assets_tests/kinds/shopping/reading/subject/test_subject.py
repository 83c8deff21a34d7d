from datetime import date

import pytest

from research_assets_tests.support.invented_pages import json_ld, prose, read

BUY = '<p class="price">$79.00</p><button>Add to cart</button>'
OFFER = {"@type": "Offer", "price": "79.00", "priceCurrency": "USD"}


def scores(page):
    return [(rating.value, rating.scale, rating.count) for rating in page.subject.ratings]


def card(name, stars, text):
    return (
        f'<div class="review-item"><span class="author">By {name}</span><i aria-label="{stars} out of 5 stars"></i>'
        f'<p>3 May 2026</p><p class="review-text">{text}</p>'
        '<div class="reply"><p>Thank you for writing, we have passed your words on to the team.</p></div></div>'
    )


CARDS = card("Ines", 2, "The lid stuck after a month.") + card("Tom", 5, "Boils fast and looks good.")
TEASERS = "".join(
    f'<li class="tile"><a href="/p/{n}"><img src="{n}.jpg">Brio {n}</a><i data-rating="3.{n}"></i> $2{n}</li>'
    for n in (1, 5, 8)
)


@pytest.mark.parametrize(
    ("headline", "name"),
    [
        ("Velmo Alto 3 review: the best kettle yet", "Velmo Alto 3"),
        ("Velmo Alto 3 Review (2027) | Example", "Velmo Alto 3"),
        ("Review: Velmo Alto 3", "Velmo Alto 3"),
        ("[Review] Velmo Alto 3 – quiet at last", "Velmo Alto 3"),
        ("My honest review of the Velmo Alto 3", "Velmo Alto 3"),
        ("Velmo Alto 3 long-term review", "Velmo Alto 3"),
        ("Quiet at last: Velmo Alto 3 reviewed", "Velmo Alto 3"),
        ("Review: The Velmo Alto 3 Is the Kettle to Beat", "Velmo Alto 3"),
        ("Review: Velmo Alto 3 Brings Calm to Breakfast", "Velmo Alto 3"),
        ("I tried the Velmo Alto 3 for a month, and here's what happened", "Velmo Alto 3"),
        ("Is the Velmo Alto 3 worth it?", "Velmo Alto 3"),
        ("Velmo Alto 3 im Test: Leiser geht es kaum", "Velmo Alto 3"),
        ("Velmo Alto 3 Test: Der beste Wasserkocher?", "Velmo Alto 3"),
        ("Velmo Alto 3, análisis: silencio en la cocina", "Velmo Alto 3"),
        ("Análisis del Velmo Alto 3", "Velmo Alto 3"),
        ("Test de la Velmo Alto 3 : enfin le silence", "Velmo Alto 3"),
        ("Harbour Lights: Ebb review – a slow tide", "Harbour Lights: Ebb"),
        ("Hotel review: Casa Lumo, Sóller", "Casa Lumo"),
        ("Restaurant Review: Osteria Nerina on the East Bank", "Osteria Nerina"),
        ("Notably Review 2027: Pros, Cons and Pricing", "Notably"),
        ("Velmo Alto 3 review: how to boil in silence", "Velmo Alto 3"),
        ("Velmo Alto 3 review (vs Brio 2)", "Velmo Alto 3"),
        ("Velmo Alto 3 - Review, Specs", "Velmo Alto 3"),
        ("Top Tide 2 review", "Top Tide 2"),
        ("Two weeks with the Velmo Alto 3", "Velmo Alto 3"),
        ("Velmo-Alto-3-Test: Leise", "Velmo Alto 3"),
        ("Der neue Velmo Alto 3 im Dauertest: Einer der besten Kocher", "Velmo Alto 3"),
        ("Velmo Alto 3, la recensione", "Velmo Alto 3"),
        ("Casa Lumo: ‘A Joy Throughout’ – restaurant review", "Casa Lumo"),
        ("Notably Pro Review: Is It the Best Notes App?", "Notably Pro"),
    ],
)
def test_a_review_names_its_subject(headline, name):
    page = read(headline, prose(name))
    assert (page.kind, page.subject.name, page.items) == ("review", name, [])


def test_a_headline_without_the_name_leaves_it_to_the_address():
    page = read("Fit for a king", prose("Osteria Nerina"), path="/food/osteria-nerina-restaurant-review")
    assert page.subject.name == "Osteria Nerina"


@pytest.mark.parametrize(
    "headline",
    [
        "Velmo Alto 3 recalled over faulty lids",
        "How to descale a Velmo Alto 3",
        "Council orders review of Velmo Alto 3 sales",
        "Velmo Alto 3 fails safety test",
        "Velmo Alto 3 vs Brio 2 review",
    ],
)
def test_news_and_advice_have_no_subject(headline):
    assert read(headline, prose("Velmo Alto 3"), head=json_ld("NewsArticle", headline=headline)).subject is None


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [("The broth is delicious, and the bread is superb.", "review"), ("It is superb, the owner said.", "other")],
)
def test_an_article_that_dwells_on_a_name_is_a_review_if_it_judges_rather_than_reports(sentence, kind):
    paragraph = (
        f"<p>On most evenings a queue forms outside Osteria Nerina well before the lamps are lit. {sentence}</p>"
    )
    assert read("Osteria Nerina Brings the Coast to Town", paragraph * 5).kind == kind


def test_a_home_page_has_no_subject():
    assert read("Velmo kettles", BUY, path="/").subject is None


def test_a_reviews_own_score_comes_before_its_readers_average():
    product = {"@type": "Product", "name": "Alto 3", "aggregateRating": {"ratingValue": 3.9, "ratingCount": 40}}
    head = json_ld("Review", itemReviewed=product, reviewRating={"ratingValue": 8, "bestRating": 10})
    page = read("Alto 3 review", prose("Alto 3"), head=head)
    assert scores(page) == [(8, 10, None), (3.9, 5, 40)]
    assert page.subject.reviews == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Design: 9/10</p><p>Value: 6/10</p><p>Overall: 8/10</p>", [(8, 10, None)]),
        (f"<p>{'It does the job. ' * 8}All told, I give it 4/5 and would buy it again.</p>", [(4, 5, None)]),
        ("<p><strong>7/10</strong></p>", [(7, 10, None)]),
        (f"<p>{'It does the job. ' * 8}The older Alto 2 scored 4.5/5 in its day.</p>", []),
        (f"<ul>{TEASERS}</ul>", []),
        (CARDS, []),
        ('<div class="post-ratings"><i data-rating="4.9"></i> (12 votes)</div>', []),
    ],
)
def test_a_reviews_visible_score_is_its_authors(body, expected):
    assert scores(read("Alto 3 review", prose("Alto 3") + body)) == expected


def test_a_reviews_price_is_a_mention_and_not_a_rivals():
    body = prose("Alto 3") + "<p>The Brio 2 costs $49. The Alto 3 costs $79 in steel.</p>"
    assert [(p.amount, p.kind) for p in read("Alto 3 review", body).subject.prices] == [(79, "mention")]


def test_a_reviews_passages_leave_out_comments_and_boxes():
    noise = "<p>" + "Something else entirely is being talked about in this place. " * 2 + "</p>"
    body = f'<div>{prose("Alto 3")}</div><div class="related-posts">{noise}</div><div id="comments">{noise}</div>'
    assert [text[:11] for text in read("Alto 3 review", body).subject.passages] == ["After three", "Nothing abo"]


def test_a_carousel_is_neither_a_listing_nor_the_subjects_score():
    page = read("Velmo Alto 3", f"{BUY}<ul>{TEASERS}</ul>")
    assert (page.kind, page.subject.name, page.items, scores(page)) == ("shop", "Velmo Alto 3", [], [])


def test_the_structured_average_is_that_of_the_product_in_the_heading():
    head = json_ld("Product", name="Brio 2", aggregateRating={"ratingValue": 3.1})
    head += json_ld("Organization", name="Example", aggregateRating={"ratingValue": 4.9})
    head += json_ld(
        "Product", name="Velmo Alto 3", offers=OFFER, aggregateRating={"ratingValue": 4.4, "reviewCount": 9}
    )
    assert scores(read("Velmo Alto 3", BUY, head=head)) == [(4.4, 5, 9)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<i class="stars-45"></i><a href="#r">31 reviews</a>' + BUY, [(4.5, 5, 31)]),
        ('<i class="stars-45"></i>' + BUY + "<p>Fact</p>" * 30 + "<p>4.6 out of 5</p>", [(4.6, 5, None)]),
        (BUY + '<div class="seller-info">4.9/5 (800 ratings)</div>', []),
        (BUY + CARDS, []),
    ],
)
def test_a_shops_visible_score_is_the_products_average(body, expected):
    assert scores(read("Velmo Alto 3", body)) == expected


def test_user_reviews_are_read_once_and_without_the_shops_reply():
    stated = {"@type": "Review", "reviewBody": "Boils fast and looks good.", "author": {"name": "Tom"}}
    head = json_ld("Product", name="Velmo Alto 3", offers=OFFER, review=[stated])
    tom, ines = read("Velmo Alto 3", BUY + CARDS, head=head).subject.reviews
    assert (tom.author, tom.text) == ("Tom", "Boils fast and looks good.")
    assert (ines.author, ines.text) == ("Ines", "The lid stuck after a month.")
    assert (ines.rating.value, ines.published) == (2, date(2026, 5, 3))


def test_a_shops_passages_are_its_description():
    delivery = "<p>Orders placed before noon leave the same day, and large parcels are carried in by two people.</p>"
    body = f"{BUY}<h2>Description</h2>{prose('kettle')}<h2>Delivery</h2>{delivery}"
    assert [text[:11] for text in read("Velmo Alto 3", body).subject.passages] == ["After three", "Nothing abo"]


def test_specifications_become_features():
    body = BUY + "<h2>Specifications</h2><table><tr><th>Weight<td>1.2 kg</table><dl><dt>Power:<dd>2 kW</dl>"
    body += "<h2>Delivery</h2><ul><li>Next day</li></ul>"
    assert read("Velmo Alto 3", body).subject.features == ["Weight: 1.2 kg", "Power: 2 kW"]


def test_a_structured_hotel_has_its_guests_score_amenities_and_address():
    head = json_ld(
        "Hotel",
        name="Casa Lumo",
        starRating={"ratingValue": 4},
        aggregateRating={"ratingValue": 8.7, "bestRating": 10, "reviewCount": 412},
        amenityFeature=[
            {"name": "Pool", "value": True},
            {"name": "Parking", "value": False},
            {"name": "Spa", "value": "False"},
        ],
        address={"streetAddress": "Carrer Nou 4", "addressLocality": "Sóller"},
    )
    page = read("Casa Lumo, Sóller - Prices & Hotel Reviews", "", head=head, heading="Casa Lumo")
    assert (page.kind, page.subject.name, scores(page)) == ("shop", "Casa Lumo", [(8.7, 10, 412)])
    assert page.subject.features == ["Pool", "Parking: no", "Spa: no", "Stars: 4"]
    assert page.subject.address == "Carrer Nou 4, Sóller"


def test_a_hotels_class_is_not_a_rating_and_a_struck_out_amenity_is_absent():
    body = '<i aria-label="4 out of 5 stars"></i><address>Carrer Nou 4, Sóller</address><p>Check-in from 15:00</p>'
    body += "<h2>Amenities</h2><ul><li>Pool</li><li><del>Parking</del></li></ul>"
    subject = read("Hotel Lumo ★★★★", body).subject
    assert (subject.name, subject.ratings, subject.features) == ("Hotel Lumo", [], ["Pool"])
    assert subject.address == "Carrer Nou 4, Sóller"


def test_a_page_of_users_reviews_has_their_average():
    page = read("Notably Reviews", "<p>4.3 out of 5</p><p>1,204 reviews</p>" + CARDS + prose("Notably"))
    assert (page.subject.name, scores(page), len(page.subject.reviews)) == ("Notably", [(4.3, 5, 1204)], 2)


@pytest.mark.parametrize(
    "title", ["Notably Pricing | Notably", "Plans and pricing – Notably", "Simple pricing | Notably"]
)
def test_a_pricing_page_is_about_its_vendor(title):
    plans = "<div><h3>Team</h3><p>$8 per user/month</p></div><div><h3>Business</h3><p>$15 per user/month</p></div>"
    page = read(title, plans, path="/pricing", heading="Choose a plan")
    assert (page.kind, page.subject.name) == ("pricing", "Notably")
    assert [(price.plan, price.amount) for price in page.subject.prices] == [("Team", 8), ("Business", 15)]


def test_a_guide_may_head_its_review_with_the_bare_name():
    page = read("Osteria Nerina", prose("restaurant Osteria Nerina"))
    assert (page.kind, page.subject.name) == ("review", "Osteria Nerina")
