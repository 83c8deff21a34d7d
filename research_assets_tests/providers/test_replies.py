import pytest

from research_assets.providers.replies import Number, ReplyModel, Text, Texts, WholeNumber


class Offer(ReplyModel):
    title: Text = ""
    tags: Texts | None = None
    price: Number | None = None
    reviews: WholeNumber | None = None


def test_fields_are_cleaned_and_unknown_keys_are_ignored():
    body = rb'{"title": " A\n kettle\ud800", "tags": ["new", 5, " "], "price": 20, "reviews": 7.9, "other": 1}'
    assert Offer.from_body(body) == Offer(title="A kettle", tags=["new"], price=20, reviews=7)


@pytest.mark.parametrize("value", ["true", '"5"', "-1", "1e13", "NaN", "Infinity", "9" * 400, "[]", "null"])
def test_an_invalid_number_costs_only_its_own_field(value):
    offer = Offer.from_body(f'{{"title": "Kettle", "price": {value}, "reviews": {value}}}'.encode())
    assert (offer.title, offer.price, offer.reviews) == ("Kettle", None, None)


@pytest.mark.parametrize("body", [b"", b"[]", b"<p>Log in", b"\xff", pytest.param(b"[" * 100_000, id="deep")])
def test_a_body_that_is_no_json_object_gives_the_defaults(body):
    assert Offer.from_body(body) == Offer()
