"""Money in running text: amounts, currencies, and the words around them that say what is being priced."""

from research_assets.kinds.shopping.reading.money.amounts import parse_amount, states_amount
from research_assets.kinds.shopping.reading.money.currencies import CurrencyHint
from research_assets.kinds.shopping.reading.money.prices import find_prices

__all__ = ["CurrencyHint", "find_prices", "parse_amount", "states_amount"]
