"""The readers with their local models, for use outside a mission."""

from research_assets.errors import BadInputError
from research_assets.kinds.shopping.models.page import Item, Page
from research_assets.kinds.shopping.reading.constraints.items import Settled, confirm
from research_assets.kinds.shopping.reading.page import read
from research_assets.providers.encoders.local_models import LocalModels

_LONGEST_REQUIREMENT = 300


def read_page(html: bytes, url: str, query: str | None = None, *, content_type: str | None = None) -> Page:
    """Any bytes give a page. `query` says which of a page's names the caller is after."""
    return read(html, url, query, content_type).page


def check_requirement(item: Item, requirement: str) -> Settled:
    """Whether the item's page says that it meets a requirement, such as "16GB RAM" or "no subscription".

    The first requirement that words cannot settle downloads two models (315 MB). Without them it stays unknown.
    """
    if not 0 < len(requirement.strip()) <= _LONGEST_REQUIREMENT:
        raise BadInputError(f"Give a requirement of 1 to {_LONGEST_REQUIREMENT} characters, such as “free parking”.")
    return confirm(item, requirement, LocalModels(), None)
