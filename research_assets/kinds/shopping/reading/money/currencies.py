"""Which ISO currency a sign or word means on a given page. The table is `data/currencies.toml`."""

from dataclasses import dataclass
from functools import cache

from research_assets.kinds.shopping.reading.word_lists import data_file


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
def currency_of_country(country: str | None) -> str | None:
    table = data_file("currencies")["currencies"]
    return next((code for code, currency in table.items() if country in currency["countries"].split()), None)


def has_three_decimals(currency: str | None) -> bool:
    return bool(data_file("currencies")["currencies"].get(currency, {}).get("decimals") == 3)


def currency_code(stated: str | None) -> str | None:
    """The ISO code for a code or an unambiguous sign, as structured data gives them."""
    codes = meanings((stated or "").strip())
    return codes[0] if len(codes) == 1 else None


def resolve_currency(sign: str, hint: CurrencyHint) -> str | None:
    codes = meanings(sign)
    usual, preferred = data_file("currencies")["usual"], _page_currencies(hint)
    if sign != "$" or hint.country or hint.language not in usual["no_dollar"]:
        preferred += usual["any"]
    return next((code for code in preferred if code in codes), currency_code(sign))


def is_plausible_sign(written: str, hint: CurrencyHint) -> bool:
    """False for the `ft` of "6 ft" and the `Sek` of "5 Sek.", unless the page is Hungarian or Swedish."""
    sign, codes = written.lower().rstrip("."), meanings(written)
    is_lax_code = not written.isupper() and sign.upper() in codes and sign not in ("eur", "usd", "gbp", "chf")
    is_local = is_lax_code or sign in map(str.lower, data_file("currencies")["local"]["signs"])
    return not (is_local and set(_page_currencies(hint)).isdisjoint(codes))


def page_currency(hint: CurrencyHint) -> str | None:
    """The currency of an amount that has no sign."""
    return next(iter(_page_currencies(hint)), None)


def _page_currencies(hint: CurrencyHint) -> list[str]:
    by_language = data_file("currencies")["usual"].get(hint.language, ())
    return list(filter(None, [hint.currency, currency_of_country(hint.country), *by_language]))


def meanings(sign: str) -> list[str]:
    table = currencies_by_sign()
    return table.get(sign.lower()) or table.get(sign.lower().rstrip("."), [])
