"""A query, as it was understood."""

from datetime import date
from typing import Annotated, Self

from pydantic import Field, model_validator

from research_assets.kinds.shopping.models.base import Category, Currency, Per
from research_assets.models.base import Amount, Count, Model, Name

CORRECTED = "You corrected this reading, which counts where it differs from the words of the query."


class ParsedQuery(Model):
    """What the person asked for."""

    topic: Name
    """What to choose, without place, dates or budget: "family hotel"."""
    category: Category = "product"
    """Decides the searches, the topics and the price unit."""
    language: Annotated[str, Field(pattern=r"^[a-z]{2}$")] = "en"
    """The language of the query."""
    location: str | None = None
    """The place, as typed."""
    period: str | None = None
    """The dates, as typed."""
    start_date: date | None = None
    """The first day. A bare month is its next occurrence, whole."""
    end_date: date | None = None
    """The last day."""
    adults: Count | None = None
    """Adults in the party."""
    children: Count | None = None
    """Children in the party."""
    child_ages: list[Annotated[int, Field(ge=0, le=17)]] = []
    """Their ages, in years."""
    rooms: Count | None = None
    """Rooms wanted."""
    seats: Count | None = None
    """Users of a piece of software."""
    budget_min: Amount | None = None
    """The lower end, if a range was given."""
    budget_max: Amount | None = None
    """The most to pay."""
    budget_currency: Currency = "EUR"
    """The budget's ISO 4217 currency."""
    budget_per: Per | None = None
    """What the budget pays for. Null means the category's usual unit."""
    constraints: list[Name] = []
    """Further requirements, each in the user's words: "free parking", "under 7 kg"."""
    uses: list[Name] = []
    """What it is for: "lattes", "small kitchen". These rank the candidates, and rule none out."""
    named_items: list[Name] = []
    """Items named outright ("A vs B"). Exactly these are compared."""
    excluded_items: list[Name] = []
    """Items to leave out ("X alternatives")."""
    assumptions: list[str] = []
    """What was assumed where the query was silent, as sentences for the report."""

    @model_validator(mode="after")
    def _dates_run_forwards(self) -> Self:
        if self.start_date and self.end_date and self.end_date < self.start_date:
            raise ValueError("end_date is before start_date")
        return self
