"""What the reader finds in one page or sentence. These are results of `research_assets.api`, not files."""

from datetime import date
from typing import Literal

from research_assets.kinds.shopping.models.base import Billing, Currency, Per, Seats, Sentiment
from research_assets.models.base import Amount, Count, Model


class Price(Model):
    """A price as a page states it."""

    amount: Amount
    currency: Currency | None
    """Null when the page leaves it open."""
    per: Per = "item"
    quote: str
    """One unbroken piece of the page's text or markup that holds the amount."""
    kind: Literal["offer", "from", "mention"] = "mention"
    """`offer`: this page sells at that price. `from`: a lower bound. `mention`: an article states it."""
    seller: str | None = None
    in_stock: bool | None = None
    plan: str | None = None
    billing: Billing | None = None
    seats: Seats | None = None
    """How many users a flat price is for, where the page says."""


class Rating(Model):
    """A score as a page states it."""

    value: Amount
    scale: Amount
    """The best possible value."""
    count: Count | None = None
    """How many people voted."""
    quote: str
    """One unbroken piece of the page's text or markup that holds the value."""


class UserReview(Model):
    """One person's review."""

    text: str
    rating: Rating | None = None
    author: str | None = None
    published: date | None = None


class Item(Model):
    """One thing that can be chosen, with what one page says of it."""

    name: str
    prices: list[Price] = []
    """The main price comes first."""
    ratings: list[Rating] = []
    """The main rating comes first."""
    pros: list[str] = []
    cons: list[str] = []
    passages: list[str] = []
    """The page's own paragraphs about the item, verbatim."""
    features: list[str] = []
    """Amenities and specifications, verbatim: "Free parking", "Weight: 6.2 kg"."""
    said_of_all: list[str] = []
    """What its round-up says of all its picks, verbatim."""
    reviews: list[UserReview] = []
    url: str | None = None
    """Where the page links the item's name to."""
    address: str | None = None
    award: str | None = None
    """What the page names it best for, verbatim: "Best for travel"."""
    image: str | None = None
    """The address of its picture."""


class Page(Model):
    """A page, read."""

    url: str
    kind: Literal["roundup", "listing", "shop", "review", "pricing", "other"] = "other"
    """`roundup`: an article's picks. `listing`: a shop's or portal's results. `shop` includes hotel pages."""
    title: str = ""
    language: str | None = None
    country: str | None = None
    """The ISO 3166 country that the page sells in or addresses, where it shows."""
    site_name: str | None = None
    published: date | None = None
    modified: date | None = None
    text: str = ""
    """The visible text, a block to a line."""
    items: list[Item] = []
    """What a round-up or listing offers for the query, in the page's order. Empty for any other page."""
    subject: Item | None = None
    """The one thing that a shop, hotel, pricing or review page is about."""


class Opinion(Model):
    """One sentence, judged."""

    sentiment: Sentiment
    topics: list[str] = []
