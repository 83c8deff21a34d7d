"""A quicker reading for missions, which have many pages to judge."""

from functools import partial

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints.items import Settled, settle, statements_of
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import nearest
from research_assets.text.quantities import limits_in
from research_assets.text.terms import terms_of

# Half of what the judge would read lies under this, and it seldom settles a need.
_MIN_SIMILARITY = 0.35


def confirm(item: Item, need: str, models: LocalModels | None, people: int | None, *, skim: bool = False) -> Settled:
    """As `settle`, on the statements in the need's own words and, if those leave it open, on the nearest."""
    statements, read = statements_of(item), partial(settle, item, need, models, people, skim=skim)
    if models and not skim:
        # Plans and figures differ from one statement to the next, so for those all are heard.
        literal = [] if people or limits_in(need) else in_its_words(need, statements)
        if literal and (said := read(among=literal)).quote:
            return said
        near = nearest(need, statements, models, _MIN_SIMILARITY) or nearest(need, statements, models)[:2]
        statements = [statements[at] for at in near]
    return read(among=statements)


def in_its_words(need: str, statements: list[str]) -> list[str]:
    """The statements that have every word of the need."""
    asked = set(terms_of(need))
    return [text for text in statements if asked and asked.issubset(terms_of(text))]
