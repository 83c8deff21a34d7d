"""Reads the one thing that a shop, hotel, review or pricing page is about."""

from research_assets.reading.pros_cons import pros_and_cons_in_lines
from research_assets.reading.subject.details import address, article_passages, description_passages, features
from research_assets.reading.subject.identity import Identity, identify
from research_assets.reading.subject.outline import Outline
from research_assets.reading.subject.plans import plan_prices
from research_assets.reading.subject.scores import subject_ratings
from research_assets.reading.subject.stated_price import stated_price
from research_assets.reading.subject.user_reviews import user_reviews
from research_assets.schema.page import Item

__all__ = ["Identity", "Outline", "identify", "read_subject"]


def read_subject(outline: Outline, identity: Identity) -> Item:
    """All that the page says of the thing that `identify` found."""
    document = outline.document
    if identity.kind == "pricing":
        return Item(name=identity.name, prices=plan_prices(document))
    body = document.tree.body
    pros, cons = pros_and_cons_in_lines(outline.own_lines, [body] if body and identity.kind == "review" else [])
    is_shop = identity.kind == "shop"
    return Item(
        name=identity.name,
        prices=identity.prices if is_shop else stated_price(outline, identity),
        ratings=subject_ratings(outline, identity),
        pros=pros,
        cons=cons,
        passages=description_passages(outline, identity.entity, identity.name)
        if is_shop
        else article_passages(outline),
        features=features(outline, identity.entity),
        reviews=user_reviews(outline, identity),
        address=address(outline, identity.entity),
    )
