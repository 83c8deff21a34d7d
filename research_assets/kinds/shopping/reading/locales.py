"""A page's language and country, from its declarations, its address and its commonest words."""

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import urlsplit

from research_assets.kinds.shopping.reading.money.currencies import currency_of_country
from research_assets.kinds.shopping.reading.word_lists import data_file

_LOCALE = re.compile(r"([a-z]{2})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?![a-z])")
_LOCALE_IN_PATH = re.compile(r"/[a-z]{2}[-_]([a-z]{2})(?:/|$)|/([a-z]{2})/[a-z]{2}/|/(us|uk|gb|au|nz|ca|mx|sg)/")
# Sold to the whole world for their spelling.
_GENERIC_ENDINGS = frozenset({"ai", "cc", "co", "fm", "gg", "io", "la", "ly", "me", "sh", "so", "to", "tv", "ws"})


def page_language(declared: Iterable[str], text: str) -> str | None:
    """Themes ship with `lang="en"`, so the words of the text overrule that one declaration."""
    locales = (_LOCALE.match(locale.strip().lower()) for locale in declared)
    language = next((locale[1] for locale in locales if locale), None)
    return language if language not in (None, "en") else _language_of_common_words(text) or language


def _language_of_common_words(text: str) -> str | None:
    counts = Counter(text[:20_000].lower().split())
    hits = Counter({code: sum(counts[w] for w in table["common"]) for code, table in data_file("locales").items()})
    (language, most), (_, second) = hits.most_common(2)
    return language if most >= 5 and most >= 2 * second else None


def page_country(urls: Iterable[str], declared: Iterable[str], language: str | None) -> str | None:
    """The address counts for more than the declared locale, which is often a theme's `en-US`."""
    candidates = [code for url in urls for code in _countries_in_address(url)]
    for locale in declared:
        if (parts := _LOCALE.match(locale.strip().lower())) and parts[2] and parts[1] == language:
            candidates.append(parts[2])
    countries = ("GB" if code == "uk" else code.upper() for code in candidates)
    return next(filter(currency_of_country, countries), None)


def _countries_in_address(url: str) -> list[str]:
    try:
        parts = urlsplit(url.lower())
    except ValueError:
        return []
    labels = (parts.hostname or "").split(".")
    is_national = labels[-1] not in _GENERIC_ENDINGS or labels[-2:-1] == ["com"]
    codes = [labels[-1]] if is_national else []
    if in_path := _LOCALE_IN_PATH.match(parts.path):
        codes += filter(None, in_path.groups())
    if len(labels) > 2 and labels[0] in ("us", "uk", "au", "nz", "ca", "mx", "sg"):
        codes.append(labels[0])
    return codes
