"""What a page about one thing is, and what the thing is called."""

from dataclasses import dataclass, field
from typing import Literal

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.structured import Entity

Kind = Literal["shop", "review", "pricing"]


@dataclass(frozen=True)
class Identity:
    kind: Kind
    name: str
    entity: Entity
    """The thing in the page's structured data, or an empty entity."""
    is_certain: bool
    """If not, a list of items on the page is the better reading of it."""
    prices: list[Price] = field(default_factory=list)
    """What a shop page asks, which is also the best sign that it is one."""
    proposed: dict[str, Signals] = field(default_factory=dict)
    """The names that a review may be about."""
