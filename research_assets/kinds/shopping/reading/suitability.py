"""How well a page says that an item suits a use, such as "lattes" or "date night"."""

from dataclasses import dataclass

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints.figures import is_top_of_range
from research_assets.kinds.shopping.reading.constraints.items import statements_of
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.models.findings import Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import nearest, verdict_on
from research_assets.text.quantities import limits_in
from research_assets.text.terms import terms_of

_PASSING_MENTION = 0.8
_MAX_JUDGED = 3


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
    if item.award and use in words("queries", "cheap") and is_top_of_range(item.award):
        return Suited(-1, item.award, "rules")
    # The judge would take any figure for the one in "a 1 bedroom".
    claim, statements = f"good for {use}", [] if limits_in(use) else statements_of(item)
    statements = [statements[at] for at in nearest(claim, statements, None if skim else models)[:_MAX_JUDGED]]
    said = verdict_on(claim, statements, item.name, models, skim=skim)
    if said.index is None or said.status == "unknown":
        return None
    strength = 1 if statements[said.index] == item.award else _PASSING_MENTION
    return Suited(strength if said.status == "met" else -strength, statements[said.index], said.by)
