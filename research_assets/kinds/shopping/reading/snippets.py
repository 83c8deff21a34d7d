"""Reads a search result's title and snippet, for when the page itself is refused."""

import re
from collections.abc import Iterator
from html import escape

from research_assets.kinds.shopping.models.page import Item, Page, Rating
from research_assets.kinds.shopping.reading import headlines
from research_assets.kinds.shopping.reading.declared import as_nightly_rate
from research_assets.kinds.shopping.reading.document import country_of, parse_document
from research_assets.kinds.shopping.reading.heading import without_site
from research_assets.kinds.shopping.reading.money import CurrencyHint, find_prices
from research_assets.kinds.shopping.reading.names import mentions
from research_assets.kinds.shopping.reading.ratings.text import VOTES, to_count
from research_assets.kinds.shopping.reading.ratings.weighing import ratings_in_text
from research_assets.kinds.shopping.reading.roundups.choice import PickList, open_choice
from research_assets.kinds.shopping.reading.scorer import shipped_weights
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.sentences import split_sentences
from research_assets.text.word_lists import any_of

_LONGEST_SNIPPET = 5000
_REVIEWS = re.compile(rf"\b{any_of(words('subject', 'review') + words('subject', 'reviews'))}(?!\w)", re.IGNORECASE)
_RANK = r"(?<!\S)#?(\d\d?)[.)]\s"
_SEPARATOR = re.compile(r"\s[·•;|]\s|;\s|\n")
_ELLIPSIS = re.compile(r"\[?(?:\.\.\.|…)\]?")
_TITLE_END = re.compile(rf"{_SEPARATOR.pattern}|(?:(?<=\w\w\w)|(?<=\d))\.(?:\s|$)|\s(?=[$€£]|\d[.,]\d\b)")
_FIGURES = re.compile(r"\s?[(\[]|\s[-–—]\s|\.\s|\s(?=[$€£]|\d[.,]\d\b)")


def read_snippet(title: str, text: str, url: str, query: str | None = None) -> Page:
    """A snippet is old and cut short, so none of its prices is an offer."""
    text = text[:_LONGEST_SNIPPET]
    page = Page(url=url, title=title, text=text, country=country_of(url))
    hint = CurrencyHint(country=page.country)
    headline = without_site(title, url)
    if word_pattern("subject", "not_a_review").search(headline):
        return page
    is_roundup = headlines.announces_list(headline)
    if is_roundup or word_pattern("subject", "many").search(headlines.first_clause(headline)):
        page.items = _enumerated_items(headline, text, url, query, hint)
        page.kind = "other" if not page.items else "roundup" if is_roundup else "listing"
    elif subject := _subject(headline, text, url, hint):
        page.subject = subject
        page.kind = "review" if headlines.announces_review(headline) else "shop"
    return page


def _subject(headline: str, text: str, url: str, hint: CurrencyHint) -> Item | None:
    if (name := _name_in(headline)) is None:
        return None
    named = "\n".join(sentence for sentence in split_sentences(text) if mentions(sentence, name))
    found = (find_prices(source, hint) for source in (headline, text, named))
    prices = next((each[:1] for each in found if len({price.amount for price in each}) == 1), [])
    ratings = _sole_rating(f"{headline}\n{text}")
    if word_pattern("subject", "lodging").search(headline):
        prices = [as_nightly_rate(price) if price.kind == "from" else price for price in prices]
    if not (ratings or _REVIEWS.search(headline) or (prices and not headlines.is_home_page(url))):
        return None
    pieces = (piece.strip() for line in text.splitlines() for piece in _ELLIPSIS.split(line))
    return Item(name=name, ratings=ratings, prices=prices, passages=[piece for piece in pieces if len(piece) >= 60])


def _name_in(headline: str) -> str | None:
    first = headlines.first_clause(_ELLIPSIS.sub("", headline))
    name = (headlines.reviewed_name(headline) if _REVIEWS.search(first) else None) or first
    # Portals append the town, a price or the year: "Casa Lumo, Sóller (updated prices 2027)".
    name = re.split(rf", |\s\((?=\D{{3}})|\s{any_of(words('subject', 'price_lead'))}\s(?=\W?\d)", name, maxsplit=1)[0]
    name = headlines.tidy(word_pattern("subject", "pricing").split(name)[0])
    if name.isupper() and len(name.split()) > 1:
        name = " ".join(word.capitalize() if word.isalpha() else word for word in name.split())
    is_phrase = 2 * sum(word.islower() for word in name.split()) > len(name.split())
    return name if headlines.looks_like_name(name) and not is_phrase else None


def _sole_rating(text: str) -> list[Rating]:
    """Of several scores in a snippet, none can be told to be the subject's."""
    if len(ratings := ratings_in_text(text)) != 1:
        return []
    counts = {to_count(votes[1]) for votes in VOTES.finditer(text)}
    if ratings[0].count is None and len(counts) == 1:
        ratings[0].count = counts.pop()
    return ratings


def _entries(text: str) -> Iterator[tuple[list[str], bool]]:
    """The ways in which the text may enumerate, the surest first, and whether each is a ranking."""
    # In "Alto 3. A quiet one", the number belongs to the name before it.
    for pattern in (rf"(?<![^\W\d] ){_RANK}", _RANK):
        _, *parts = re.split(pattern, text)
        if len(ranks := list(map(int, parts[::2]))) > 1 and ranks == sorted(set(ranks)):
            yield parts[1::2], True
    yield [line.lstrip("# ") for line in text.splitlines() if line.startswith("##")], False
    yield _SEPARATOR.split(text), False


def _enumerated_items(headline: str, text: str, url: str, query: str | None, hint: CurrencyHint) -> list[Item]:
    """Sets the entries out as a page's list, for the reader of pages to name and choose."""
    for entries, is_ranked in _entries(text):
        # What follows an ellipsis comes from elsewhere on the page, and a name that runs into one is cut short.
        parts = [_ELLIPSIS.split(entry) for entry in entries]
        whole = [own for own, *cut in parts if not cut or _FIGURES.search(own) or own.rstrip().endswith(".")]
        if len(whole) < (2 if is_ranked else 3):
            continue
        markup = f"<title>{escape(headline)}</title><article><h1>{escape(headline)}</h1>"
        titled = {_TITLE_END.split(own.strip())[0].replace("**", ""): own for own in whole}
        for rank, (title, own) in enumerate(titled.items(), 1):
            markup += f"<h2>{f'{rank}. ' if is_ranked else ''}{escape(title)}</h2><p>{escape(own)}</p>"
        document = parse_document(markup.encode(errors="replace"), url, "text/html; charset=utf-8")
        listed = PickList(*open_choice(document, query, ()), shipped_weights())
        items = listed.wanted() if listed.chosen else []
        # The shortest title that holds a name is its own: a sibling's holds it too.
        longest_first = sorted(titled, key=len, reverse=True)
        if found := {item.name: titled[title] for item in items for title in longest_first if item.name in title}:
            return [
                Item(name=n, ratings=_sole_rating(own), prices=find_prices(own, hint)[:1]) for n, own in found.items()
            ]
    return []
