"""How well a page says that an item suits a use, such as "lattes" or "date night"."""

from dataclasses import dataclass

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints import statements_of
from research_assets.models.findings import Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import verdict_on
from research_assets.text.quantities import limits_in
from research_assets.text.terms import terms_of

_PASSING_MENTION = 0.8


@dataclass(frozen=True)
class Suited:
    strength: float
    """From -1, where a page advises against it, to 1, where it is the page's award."""
    statement: str
    by: Reader | None


def suitability(item: Item, use: str, models: LocalModels | None, *, skim: bool = False) -> Suited | None:
    """None if the page does not say, or says both."""
    if item.award and set() < set(terms_of(use)) <= set(terms_of(item.award)):
        return Suited(1, item.award, "rules")
    # The judge would take any figure for the one in "a 1 bedroom".
    statements = [] if limits_in(use) else statements_of(item)
    said = verdict_on(f"good for {use}", statements, item.name, models, skim=skim)
    if said.index is None or said.status == "unknown":
        return None
    strength = 1 if statements[said.index] == item.award else _PASSING_MENTION
    return Suited(strength if said.status == "met" else -strength, statements[said.index], said.by)
