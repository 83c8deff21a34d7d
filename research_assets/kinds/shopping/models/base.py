"""The value types that shopping's models share."""

from typing import Annotated, Literal

from pydantic import Field

Currency = Annotated[str, Field(pattern=r"^[A-Z]{3}$")]
Category = Literal["hotel", "restaurant", "product", "software", "service"]
Sentiment = Literal["positive", "neutral", "negative"]
Billing = Literal["monthly", "annual"]
Seats = Annotated[int, Field(ge=0)] | Literal["unlimited"]
Per = Literal[
    "item", "night", "stay", "person", "hour", "day", "week", "month", "year", "seat", "seat_month", "seat_year"
]
