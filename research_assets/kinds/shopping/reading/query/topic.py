"""Makes the topic, which is what gets searched for, from a query's spans."""

import re

from research_assets.kinds.shopping.reading.query.lexicon import pattern, subject_of
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.reading.tagger import Span, Tagged
from research_assets.text.folding import fold
from research_assets.text.terms import terms_of

MAX_PURPOSE_WORDS = 5


def thing_of(tagged: Tagged) -> str:
    """The fullest mention of the thing wanted, with the words that stand beside it: "cheap pet friendly hotel"."""
    things = tagged.marked("thing")
    surest = set(terms_of(max(things, key=lambda span: span.probability).text)) if things else set()
    mentions = [_phrase(tagged, thing) for thing in things if not surest or surest & set(terms_of(thing.text))]
    return max(mentions, key=len, default="")


def _phrase(tagged: Tagged, thing: Span) -> str:
    start, end = thing.start, thing.end
    for span in reversed(tagged.marked("thing", "excluded", "cheap", "must", "doubtful", "use")):
        if span.end <= start and tagged.text[span.end : start] in ("", " ", "-"):
            start = span.start
    for span in tagged.marked("thing", "excluded", "cheap"):
        if span.start >= end and pattern("[ -]?| <similar> ").fullmatch(fold(tagged.text[end : span.start])):
            end = span.end
    return tagged.text[start:end]


def topic_of(tagged: Tagged, category: str, named: list[str]) -> str:
    """The thing and its purpose: "laptop for students". Empty if the query names nothing to choose."""
    thing = " vs ".join(named) if len(named) > 1 else thing_of(tagged) or "".join(named)
    if not thing and category in ("hotel", "restaurant"):
        thing = words("queries", category, tagged.language)[0]
    elif not thing:
        rivals = [f"{span.text} alternatives" for span in tagged.marked("excluded")]
        needs = [span.text for span in tagged.marked("use", "must")]
        return next((words for words in (*rivals, *tagged.context, *needs) if subject_of(words)), "")
    cheap = [span.text for span in tagged.marked("cheap") if fold(span.text) in words("queries", "cheap")]
    thing = " ".join([thing, *(word for word in cheap if word not in thing)])
    for use in tagged.marked("use", "party") if category == "product" else tagged.marked("use"):
        lead = pattern("<for> (?:<articles> )?$").search(fold(tagged.text), 0, use.start)
        if lead and len(use.text.split()) <= MAX_PURPOSE_WORDS and use.text not in thing:
            return f"{thing} {tagged.text[lead.start() : use.end]}"
    return thing


def styles_of(tagged: Tagged, category: str) -> list[str]:
    """ "Rooftop" in "rooftop restaurant", which ranks places as a use does."""
    things = tagged.marked("thing") if category in ("hotel", "restaurant") and not tagged.marked("excluded") else []
    others = [[word for word in t.text.split() if fold(word) not in words("queries", category)] for t in things]
    styles = [" ".join(rest) for rest, thing in zip(others, things, strict=True) if rest != thing.text.split()]
    return [style for style in styles if re.fullmatch(r"\D{3,}", style)]
