"""Which ISO currency a sign or word means on a given page. The table is `data/currencies.toml`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from research_assets.kinds.shopping.reading.word_lists import data_file

_LAX_CODES = ("eur", "usd", "gbp", "chf")
_IN_SCRIPT = re.compile(r"""urrency(?:_?[cC]ode|Iso)?\\?["']?\s?[:=]\s?(?:\{"active":)?\\?["']([A-Z]{3})\\?["']""")


@dataclass(frozen=True)
class CurrencyHint:
    """What a page shows of itself that settles `$`, `kr` or `¥`."""

    currency: str | None = None
    """The ISO code that the page declares."""
    country: str | None = None
    language: str | None = None


@cache
def currencies_by_sign() -> dict[str, list[str]]:
    """Each sign, word and code, in lower case, with the currencies that it can mean."""
    table: dict[str, list[str]] = {}
    for code, currency in data_file("currencies")["currencies"].items():
        for sign in (code, *currency["signs"]):
            table.setdefault(sign.lower(), []).append(code)
    return table


@cache
def _currencies_by_country() -> dict[str, str]:
    currencies = data_file("currencies")["currencies"]
    return {country: code for code, currency in currencies.items() for country in currency["countries"].split()}


def currency_of_country(country: str | None) -> str | None:
    return _currencies_by_country().get(country or "")


def has_three_decimals(currency: str | None) -> bool:
    return bool(data_file("currencies")["currencies"].get(currency, {}).get("decimals") == 3)


def currency_code(stated: str | None) -> str | None:
    """The ISO code for a code or an unambiguous sign, as structured data gives them."""
    codes = currencies_by_sign().get((stated or "").strip().lower().rstrip("."), [])
    return codes[0] if len(codes) == 1 else None


def currency_in_scripts(scripts: Iterable[str]) -> str | None:
    """The currency that the page's scripts are set to, if they name only one."""
    codes = {code for script in scripts for code in _IN_SCRIPT.findall(script)}
    return currency_code(codes.pop()) if len(codes) == 1 else None


def resolve_currency(sign: str, hint: CurrencyHint) -> str | None:
    codes = _meanings(sign)
    if len(codes) == 1:
        return codes[0]
    usual = data_file("currencies")["usual"]
    preferred = _page_currencies(hint)
    if sign != "$" or hint.country or hint.language not in usual["no_dollar"]:
        preferred += usual["any"]
    return next((code for code in preferred if code in codes), None)


def is_plausible_sign(written: str, hint: CurrencyHint) -> bool:
    """False for the `ft` of "6 ft" and the `Sek` of "5 Sek.", unless the page is Hungarian or Swedish."""
    is_lower_case_code = (
        not written.isupper() and written.upper() in _meanings(written) and written.lower() not in _LAX_CODES
    )
    if not is_lower_case_code and written.lower() not in _local_signs():
        return True
    return not set(_page_currencies(hint)).isdisjoint(_meanings(written))


def page_currency(hint: CurrencyHint) -> str | None:
    """The currency of an amount that has no sign."""
    return next(iter(_page_currencies(hint)), None)


def _page_currencies(hint: CurrencyHint) -> list[str]:
    by_language = data_file("currencies")["usual"].get(hint.language, ())
    return list(filter(None, [hint.currency, currency_of_country(hint.country), *by_language]))


def _meanings(sign: str) -> list[str]:
    table = currencies_by_sign()
    return table.get(sign.lower()) or table.get(sign.lower().rstrip("."), [])


@cache
def _local_signs() -> frozenset[str]:
    return frozenset(sign.lower() for sign in data_file("currencies")["local"]["signs"])
