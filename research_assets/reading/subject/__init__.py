"""Reads the one thing that a shop, hotel, review or pricing page is about."""

from research_assets.reading.pros_cons import pros_and_cons_in_lines
from research_assets.reading.subject.details import address, features, passages
from research_assets.reading.subject.identity import Identity, identify
from research_assets.reading.subject.outline import Outline
from research_assets.reading.subject.prices import subject_prices
from research_assets.reading.subject.scores import subject_ratings
from research_assets.reading.subject.stated_price import stated_price
from research_assets.reading.subject.user_reviews import user_reviews
from research_assets.schema.page import Item

__all__ = ["Identity", "Outline", "identify", "read_subject"]


def read_subject(outline: Outline, identity: Identity) -> Item:
    """All that the page says of the thing that `identify` found."""
    document = outline.document
    if identity.kind == "pricing":
        return Item(name=identity.name, prices=[])
    body = document.tree.body
    pros, cons = pros_and_cons_in_lines(outline.own_lines, [body] if body and identity.kind == "review" else [])
    return Item(
        name=identity.name,
        prices=subject_prices(document) if identity.kind == "shop" else stated_price(outline, identity),
        ratings=subject_ratings(outline, identity),
        pros=pros,
        cons=cons,
        passages=passages(outline, identity.entity),
        features=features(outline, identity.entity),
        reviews=user_reviews(outline, identity),
        address=address(outline, identity.entity),
    )
