"""Reads a search result's title and snippet, for when the page itself is refused."""

import re
from collections.abc import Iterator

from research_assets.errors import ResearchError
from research_assets.kinds.shopping.models.page import Item, Page, Price, Rating
from research_assets.kinds.shopping.reading.heading import without_site
from research_assets.kinds.shopping.reading.locales import page_country
from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.kinds.shopping.reading.query import parse_query
from research_assets.kinds.shopping.reading.ratings import ratings_in_text
from research_assets.kinds.shopping.reading.ratings.figures import VOTES, to_count
from research_assets.kinds.shopping.reading.roundups.relevance import in_place, is_about, wish_of
from research_assets.kinds.shopping.reading.roundups.setting import WordCases
from research_assets.kinds.shopping.reading.roundups.signals import is_name
from research_assets.kinds.shopping.reading.roundups.spellings import read_title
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
        page.items = _enumerated_items(headline, text, query, hint)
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


def _enumerated_items(headline: str, text: str, query: str | None, hint: CurrencyHint) -> list[Item]:
    vocabulary = WordCases([headline.lower(), text])
    for entries in _entries(text):
        named = {name: entry for entry in reversed(entries) if (name := _entry_name(entry, vocabulary))}
        if len(named) >= max(2 if _RANK.search(text) else 3, len(entries) / 2):
            names, sections = list(named)[::-1], list(named.values())[::-1]
            break
    else:
        return []
    wanted = [True] * len(names)
    if query is not None:
        wish = wish_of(query)
        if not is_about(wish, [headline], names, sections):
            return []
        wanted = in_place(wish, f"{headline} {text}", sections)
        if _wants_products(query):
            # One plain word is a maker, not a model.
            wanted = [is_there and not name.isalpha() for name, is_there in zip(names, wanted, strict=True)]
    return [
        Item(name=name, ratings=_sole_rating(own), prices=_prices(own, hint)[:1])
        for name, section, is_wanted in zip(names, sections, wanted, strict=True)
        if is_wanted
        # What follows an ellipsis comes from elsewhere on the page.
        for own in _ELLIPSIS.split(section)[:1]
    ]


def _wants_products(query: str) -> bool:
    try:
        return parse_query(query).category == "product"
    except ResearchError:
        return False


def _entry_name(entry: str, vocabulary: WordCases) -> str | None:
    first = _SEPARATOR.split(entry.strip(), maxsplit=1)[0].replace("**", "")
    lead, colon, rest = first.rpartition(": ")
    head, *cut = _ELLIPSIS.split(rest if colon and _is_phrase(lead) else first, maxsplit=1)
    if cut and not (_FIGURES.search(head) or head.rstrip().endswith(".")):
        return None
    title = read_title(re.split(r"(?:(?<=\w\w\w)|(?<=\d))\.(?:\s|$)|\s(?=[$€£]|\d[.,]\d\b)", head)[0].strip())
    names = (spelling.name for spelling in title.spellings if spelling.cut in ("part", "before a comma"))
    name = next((name for name in names if is_name(name, vocabulary) and not _is_phrase(name)), "")
    return name if name and name.casefold() not in words("subject", "more") else None
