"""Reads a search result's title and snippet, for when the page itself is refused."""

import re
from collections.abc import Iterator
from html import escape

from research_assets.kinds.shopping.models.page import Item, Page, Price, Rating
from research_assets.kinds.shopping.reading.heading import without_site
from research_assets.kinds.shopping.reading.locales import page_country
from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.kinds.shopping.reading.page import read
from research_assets.kinds.shopping.reading.ratings import ratings_in_text
from research_assets.kinds.shopping.reading.ratings.figures import VOTES, to_count
from research_assets.kinds.shopping.reading.subject.headlines import (
    announces_list,
    announces_review,
    clauses,
    is_home_page,
    looks_like_name,
    reviewed_name,
    tidy,
)
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.sentences import split_sentences
from research_assets.text.word_lists import any_of

_LONGEST_SNIPPET = 5000
_RANK = re.compile(r"(?:^|(?<=\s))#?(\d\d?)[.)]\s")
_SEPARATOR = re.compile(r"\s[·•;|]\s|;\s|\n")
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_INTRODUCTION = re.compile(rf"(?:\b{any_of(words('subject', 'enumeration'))}:?|:)\s(?=[A-Z])")
_COMMA = re.compile(rf",?\s{any_of(words('subject', 'conjunction'))}\s|,\s")
_TITLE_END = re.compile(rf"{_SEPARATOR.pattern}|(?:(?<=\w\w\w)|(?<=\d))\.(?:\s|$)|\s(?=[$€£]|\d[.,]\d\b)")
_FIGURES = re.compile(r"\s?[(\[]|\s[-–—]\s|\.\s|\s(?=[$€£]|\d[.,]\d\b)")


def read_snippet(title: str, text: str, url: str, query: str | None = None) -> Page:
    """A snippet is old and cut short, so none of its prices is an offer."""
    text = text[:_LONGEST_SNIPPET]
    page = Page(url=url, title=title, text=text, country=page_country([url], [], None))
    hint = CurrencyHint(country=page.country)
    headline = without_site(title, url)
    if word_pattern("subject", "not_a_review").search(headline):
        return page
    if announces_list(headline) or word_pattern("subject", "many").search(next(iter(clauses(headline)), "")):
        page.items = _enumerated_items(headline, text, url, query, hint)
        page.kind = "other" if not page.items else "roundup" if announces_list(headline) else "listing"
    elif subject := _subject(headline, text, url, hint):
        page.subject = subject
        page.kind = "review" if announces_review(headline) else "shop"
    return page


def _subject(headline: str, text: str, url: str, hint: CurrencyHint) -> Item | None:
    name = _name_in(headline)
    if name is None:
        return None
    ratings, prices = _sole_rating(f"{headline}\n{text}"), _own_price(headline, text, name, hint)
    if word_pattern("subject", "lodging").search(headline):
        prices = [price.model_copy(update={"per": "night"}) if _is_bare_rate(price) else price for price in prices]
    is_reviewed = any(word_pattern("subject", purpose).search(headline) for purpose in ("review", "reviews"))
    if not (ratings or is_reviewed or (prices and not is_home_page(url))):
        return None
    pieces = (piece.strip() for line in text.splitlines() for piece in _ELLIPSIS.split(line))
    return Item(name=name, ratings=ratings, prices=prices, passages=[piece for piece in pieces if len(piece) >= 60])


def _is_bare_rate(price: Price) -> bool:
    return price.kind == "from" and price.per == "item"


def _name_in(headline: str) -> str | None:
    first = next(iter(clauses(_ELLIPSIS.sub("", headline))), "")
    has_review_word = word_pattern("subject", "review").search(first) or word_pattern("subject", "reviews").search(
        first
    )
    name = (reviewed_name(headline) if has_review_word else None) or first
    # Portals append the town, a price or the year: "Casa Lumo, Sóller (updated prices 2027)".
    name = re.split(rf", |\s\((?=\D{{3}})|\s{any_of(words('subject', 'price_lead'))}\s(?=\W?\d)", name, maxsplit=1)[0]
    name = tidy(word_pattern("subject", "pricing").split(name)[0])
    if name.isupper() and len(name.split()) > 1:
        name = " ".join(word.capitalize() if word.isalpha() else word for word in name.split())
    return name if looks_like_name(name) and not _is_phrase(name) else None


def _is_phrase(text: str) -> bool:
    return 2 * sum(word.islower() for word in text.split()) > len(text.split())


def _sole_rating(text: str) -> list[Rating]:
    """Of several scores in a snippet, none can be told to be the subject's."""
    ratings = ratings_in_text(text)
    if len(ratings) != 1:
        return []
    counts = {to_count(votes[1]) for votes in VOTES.finditer(text)}
    if ratings[0].count is None and len(counts) == 1:
        ratings[0].count = counts.pop()
    return ratings


def _prices(text: str, hint: CurrencyHint) -> list[Price]:
    found = find_prices(text, hint)
    return [price.model_copy(update={"kind": "mention"}) if price.kind == "offer" else price for price in found]


def _own_price(headline: str, text: str, name: str, hint: CurrencyHint) -> list[Price]:
    named = "\n".join(sentence for sentence in split_sentences(text) if mentions(sentence, name))
    for source in (headline, text, named):
        prices = _prices(source, hint)
        if len({price.amount for price in prices}) == 1:
            return prices[:1]
    return []


def _ranks(text: str) -> list[re.Match[str]]:
    """The numbers that count upwards. In "Alto 3. A quiet one", the number belongs to the name before it."""
    found = list(_RANK.finditer(text))
    set_apart = [rank for rank in found if not text[: rank.start()].rstrip(" ")[-1:].isalpha()]
    ranks = set_apart if len(set_apart) > 1 else found
    numbers = [int(rank[1]) for rank in ranks]
    return ranks if numbers == sorted(set(numbers)) else []


def _entries(text: str) -> Iterator[list[str]]:
    """The ways in which the text may enumerate, the surest first."""
    if len(ranks := _ranks(text)) > 1:
        yield [text[rank.end() : end] for rank, end in zip(ranks, [*(r.start() for r in ranks[1:]), None], strict=True)]
    yield [line.lstrip("# ") for line in text.splitlines() if line.startswith("##")]
    yield _SEPARATOR.split(text)
    for sentence in split_sentences(text):
        start = _INTRODUCTION.search(sentence)
        if start and not word_pattern("subject", "makers").search(sentence[: start.end()][-40:]):
            yield _COMMA.split(sentence[start.end() :].removesuffix("."))


def _enumerated_items(headline: str, text: str, url: str, query: str | None, hint: CurrencyHint) -> list[Item]:
    """Sets the entries out as a page's list, for the reader of pages to name and choose."""
    for entries in _entries(text):
        # What follows an ellipsis comes from elsewhere on the page, and a name that runs into one is cut short.
        parts = [_ELLIPSIS.split(entry) for entry in entries]
        whole = [own for own, *cut in parts if not cut or _FIGURES.search(own) or own.rstrip().endswith(".")]
        is_ranked = bool(_ranks(text)[1:])
        if len(whole) < (2 if is_ranked else 3):
            continue
        markup = f"<title>{escape(headline)}</title><article><h1>{escape(headline)}</h1>"
        titled = {_TITLE_END.split(own.strip())[0].replace("**", ""): own for own in whole}
        for rank, (title, own) in enumerate(titled.items(), 1):
            markup += f"<h2>{f'{rank}. ' if is_ranked else ''}{escape(title)}</h2><p>{escape(own)}</p>"
        items = read(markup.encode(errors="replace"), url, query, "text/html; charset=utf-8").page.items
        # The shortest title that holds a name is its own: a sibling's holds it too.
        longest_first = sorted(titled, key=len, reverse=True)
        if found := {item.name: titled[title] for item in items for title in longest_first if item.name in title}:
            return [Item(name=n, ratings=_sole_rating(own), prices=_prices(own, hint)[:1]) for n, own in found.items()]
    return []
