"""Decides whether a page is about one thing, what kind of page it is, and what the thing is called."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, chance, score
from research_assets.kinds.shopping.reading.structured import Entity, of_type, string
from research_assets.kinds.shopping.reading.subject import entities, headlines
from research_assets.kinds.shopping.reading.subject.buy_box import BuyBox
from research_assets.kinds.shopping.reading.subject.offers import declared_prices
from research_assets.kinds.shopping.reading.subject.page_kinds import is_announced, review_signals, shop_signals
from research_assets.kinds.shopping.reading.subject.prices import Asking, lowest_rate, propose_prices
from research_assets.kinds.shopping.reading.subject.pricing_page import vendor_of
from research_assets.kinds.shopping.reading.subject.ranker import choose, subject_weights
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.subject.review_names import propose_subjects
from research_assets.text.error_titles import is_error_title
from research_assets.text.folding import fold

_MIN_CERTAINTY = 0.7
# "Kettle reviews" heads a round-up too, and a listing may describe itself as one product.
_OF_A_LIST = ("name_may_be_a_kind", "price_in_a_series", "declares_a_range_of_offers")
_OF_ONE_THING = ("announced", "declares_the_thing", "cart_at_the_heading", "price_right_at_the_heading")
_OF_THE_PRICE = ("named_price", "right_at_the_heading", "in_a_series", "after_words")
_OF_THE_NAME = ("times_in_the_prose", "set_as_a_works_title", "may_be_a_kind", "lead_over_other_names")


@dataclass(frozen=True)
class Identity:
    kind: Literal["shop", "review", "pricing"]
    name: str
    entity: Entity
    """The thing in the page's structured data, or an empty entity."""
    is_certain: bool
    """If not, a list of items on the page is the better reading of it."""
    prices: list[Price] = field(default_factory=list)
    proposed: dict[str, Signals] = field(default_factory=dict)
    """The names that a review may be about."""


@dataclass
class Rivals:
    """The readings of one page that the ranker chooses among."""

    kinds: dict[str, Signals] = field(default_factory=dict)
    names: dict[str, Signals] = field(default_factory=dict)
    prices: dict[Asking, Signals] = field(default_factory=dict)
    rates: list[Price] = field(default_factory=list)
    """A hotel's lowest, which needs no ranking."""

    def rank(self, weights: Mapping[str, Weights]) -> tuple[str, Asking | None, dict[str, Signals]]:
        """The best name and price, and the kinds of page with what those two add to their signals."""
        name = max(self.names, key=lambda name: score(self.names[name], weights["subject"]), default="")
        asking, _ = choose(self.prices, weights["price"])
        kinds = {kind: dict(signals) for kind, signals in self.kinds.items() if name or kind == "shop"}
        if asking or self.rates:
            tag = self.prices[asking] if asking else {}
            kinds["shop"] |= {f"price_{signal}": tag.get(signal, 0) for signal in _OF_THE_PRICE}
            kinds["shop"]["price"] = chance(score(tag, weights["price"])) if asking else 1
        if name:
            review, named = kinds["review"], self.names[name]
            review |= {f"name_{signal}": named[signal] for signal in _OF_THE_NAME if signal in named}
            is_headlined = named["in_the_headline"] == 1 and not named["may_be_a_kind"]
            review["judges_what_the_headline_names"] = is_headlined * review["judgements"]
        return name, asking, kinds


def propose(regions: Regions, entity: Entity, box: BuyBox) -> Rivals:
    """A home page can only be a venue's. An article, or a "Best Friends Mug", needs a cart to be a shop's page."""
    document, rivals = regions.document, Rivals()
    is_home, is_list = headlines.is_home_page(document.url), headlines.announces_list(regions.headline)
    is_venue, is_article = of_type([entity], *entities.VENUE_TYPES), entities.declares_an_article(document)
    if is_error_title(document.title, "missing") or (is_home and not is_venue):
        return rivals
    is_on_sale = box.has_cart_at_heading or ("offers" in entity and not is_article)
    if is_on_sale or not (is_list or (is_article and not is_venue)):
        rivals.kinds["shop"] = shop_signals(regions, entity, box)
        declared = declared_prices(entity, document)
        is_hotel = bool(of_type([entity], *entities.LODGING_TYPES) or rivals.kinds["shop"]["hotel_page"])
        if is_hotel or (not declared and box.labelled("book")):
            rivals.rates = declared or lowest_rate(box, is_hotel=is_hotel)
        if not (is_hotel or rivals.rates):
            rivals.prices = propose_prices(regions, box, declared)
    # Reading a plain shop's prose for names would only cost time.
    is_shop = is_on_sale and not (is_article or document.meta.get("og:type") == "article" or is_announced(regions))
    if not (is_list or is_home or is_shop or headlines.gives_advice(regions.headline)):
        rivals.kinds["review"], rivals.names = review_signals(regions, entity, box), propose_subjects(regions, entity)
    return rivals


def identify(regions: Regions) -> Identity | None:
    if vendor := vendor_of(regions):
        return Identity("pricing", vendor, {}, is_certain=True)
    entity, box = entities.main_entity(regions.document), BuyBox(regions.document)
    rivals = propose(regions, entity, box)
    name, asking, kinds = rivals.rank(subject_weights())
    kind, probability = choose(kinds, subject_weights()["kind"])
    signals = kinds.get(kind or "", {})
    is_certain = probability >= _MIN_CERTAINTY and any(map(signals.get, _OF_ONE_THING))
    is_certain = is_certain and not any(map(signals.get, _OF_A_LIST))
    if kind == "review":
        return Identity("review", name, entity, is_certain, proposed=rivals.names)
    if kind and (name := _name_on_sale(regions, entity, is_hotel=bool(signals["hotel_page"]))):
        return Identity("shop", name, entity, is_certain, asking.prices(box) if asking else rivals.rates)
    return None


def _name_on_sale(regions: Regions, entity: Entity, *, is_hotel: bool) -> str:
    """Structured names often carry the site's name or a variant's code, so an agreeing heading is cleaner."""
    stated = headlines.tidy(string(entity, "name") or "")
    headline = headlines.tidy(headlines.clauses(regions.headline)[0] if is_hotel else regions.headline)
    if regions.heading is None or not stated or of_type([entity], *entities.VENUE_TYPES):
        return stated or headline
    is_cleaner = fold(stated).startswith(fold(headline)) and len(headline.split()) > 2
    return headline if is_cleaner or (fold(stated) in fold(headline) and len(stated.split()) < 3) else stated
