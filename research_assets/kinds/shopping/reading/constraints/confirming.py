"""A stricter reading for missions, which search so much that the judge's rare errors would choose the pick."""

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints.items import Settled, settle
from research_assets.kinds.shopping.reading.money.seats import FREE_PLAN
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import chances_of
from research_assets.text.quantities import limits_in
from research_assets.text.terms import terms_of

_SURE_IN_OTHER_WORDS = 0.95


def confirm(item: Item, need: str, models: LocalModels | None, people: int | None, *, skim: bool = False) -> Settled:
    """As `settle`, but a statement in other words than the need settles it only if the judge is nearly certain."""
    said, asked = settle(item, need, models, people, skim=skim), set(terms_of(need))
    if said.status == "unknown" or said.by != "local_model" or not said.quote or limits_in(need):
        return said
    shared = len(asked.intersection(terms_of(said.quote)))
    if shared > (len(asked) / 2 if said.plan in (None, FREE_PLAN) else 0):
        return said
    [chances] = chances_of([(said.quote, need)], item.name, models) or [(0, 0)]
    return said if chances[said.status == "met"] >= _SURE_IN_OTHER_WORDS else Settled()
