"""Prices and ratings of a SerpApi reply, each with the piece of the stored reply that proves it."""

import re
from collections.abc import Callable

from research_assets.kinds.shopping.models.base import Per
from research_assets.kinds.shopping.models.page import Price, Rating
from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices, states_amount
from research_assets.providers.serpapi import is_googles_redirect
from research_assets.text.quotes import PageText

_GOOGLE_SCALE = 5
_LONGEST_PRICE = 60
_NUMBER_FIELD = re.compile(r'"(\w{1,40})"\s{0,9}:\s{0,9}(\d{1,13}(?:\.\d{1,20})?)(?=\s*+[,}])')
_WEB_ADDRESS = re.compile(r"https?://\S+")


class FigureReader:
    def __init__(self, body: bytes, hint: CurrencyHint) -> None:
        self._hint = hint
        self._holds: Callable[[str], bool] = PageText(body, "application/json").holds
        fields = _NUMBER_FIELD.finditer(body.decode("utf-8", "replace"))
        self._source_text = {(field[1], float(field[2])): field[0] for field in fields}

    def price(self, shown: str, amount: float | None, key: str, per: Per, seller: str | None) -> Price | None:
        """The price that the reply shows as text under `key`, and gives as `amount` under `extracted_<key>`."""
        shown = shown[:_LONGEST_PRICE]
        if not amount:
            return None
        if re.search(r"\d", shown):
            # If the number and the text disagree, SerpApi misread the separators.
            quote = shown if states_amount(shown, amount) and self._holds(shown) else None
        else:
            quote = self._source_text.get((f"extracted_{key}", amount))
        currency = next((price.currency for price in find_prices(shown, self._hint)), None) or self._hint.currency
        if not (quote and currency):
            return None
        return Price(amount=amount, currency=currency, per=per, quote=quote, kind="offer", seller=seller)

    def ratings(self, value: float | None, key: str, count: int | None) -> list[Rating]:
        """The rating that the reply gives under `key`, if it is a valid one."""
        if not value or value > _GOOGLE_SCALE or not (quote := self._source_text.get((key, value))):
            return []
        return [Rating(value=value, scale=_GOOGLE_SCALE, count=count, quote=quote)]


def first_link(*links: str) -> str | None:
    return next((link for link in links if _WEB_ADDRESS.fullmatch(link) and not is_googles_redirect(link)), None)
