"""Reads the one thing that a shop, hotel, review or pricing page is about."""

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.pros_cons import pros_and_cons
from research_assets.kinds.shopping.reading.ratings.sub_scores import sub_scores
from research_assets.kinds.shopping.reading.roundups.facts import absolute_url
from research_assets.kinds.shopping.reading.structured import picture_of, string
from research_assets.kinds.shopping.reading.subject import details
from research_assets.kinds.shopping.reading.subject.identity import Identity, identify
from research_assets.kinds.shopping.reading.subject.plans import plan_prices
from research_assets.kinds.shopping.reading.subject.pricing_page import plan_features
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.subject.scores import subject_ratings
from research_assets.kinds.shopping.reading.subject.stated_price import stated_price
from research_assets.kinds.shopping.reading.subject.user_reviews import user_reviews

__all__ = ["Identity", "Regions", "identify", "read_subject"]


def read_subject(regions: Regions, identity: Identity) -> Item:
    """All that the page says of the thing that `identify` found."""
    document = regions.document
    if identity.kind == "pricing":
        prices = plan_prices(document)
        return Item(name=identity.name, prices=prices, features=plan_features(regions, prices))
    body = document.tree.body
    pros, cons = pros_and_cons([body] if body and identity.kind == "review" else [], regions.own_blocks)
    is_shop = identity.kind == "shop"
    partial_scores = [] if is_shop else sub_scores(regions.own_blocks, identity.name)
    declared = string(identity.entity, "name") or ""
    return Item(
        # The variant in brackets says which one was tested.
        name=declared if declared.startswith(f"{identity.name} (") and declared.endswith(")") else identity.name,
        prices=identity.prices if is_shop else stated_price(regions, identity.entity, identity.name),
        ratings=subject_ratings(regions, identity),
        pros=pros,
        cons=cons,
        passages=details.description_passages(regions, identity.entity, identity.name)
        if is_shop
        else details.article_passages(regions),
        features=details.features(regions, identity.entity, is_article=not is_shop)
        + [f"{score.label}: {score.score}" for score in partial_scores],
        reviews=user_reviews(regions, identity),
        address=details.address(regions, identity.entity),
        image=absolute_url(picture_of(identity.entity) or document.meta.get("og:image"), document.url),
    )
