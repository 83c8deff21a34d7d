"""Catches a sibling model that no word list knows: the "Impulse" of "Brewer Express Impulse" in a title."""

from collections.abc import Sequence

from research_assets.kinds.shopping.reading.names.codes import model_codes
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed
from research_assets.kinds.shopping.reading.names.words import Word, context_words, name_words
from research_assets.kinds.shopping.reading.word_lists import word_pattern


def words_extending_name(title: str, name: str, *, context: str = "") -> Sequence[Word]:
    """The rest of the title, if a word of unknown meaning directly follows the name. A model number needs no more."""
    own = [word.text for word in name_words(name)]
    generic = generic_words() | context_words(context)
    telling = [text for text in own if text not in generic]
    if not telling or model_codes(name):
        return ()
    found = name_words(title)
    end = next((i for i, word in enumerate(found, 1) if word.text == telling[-1]), len(found))
    rest = found[end:]
    if not rest or rest[0].after_break or rest[0].has_digit or rest[0].place != found[end - 1].place:
        return ()
    known = rest[0].text in generic or rest[0].text in own or rest[0].text in listed("brands")
    return () if known or _is_a_place(rest) or _is_a_shade(rest) else rest


def _is_a_place(rest: Sequence[Word]) -> bool:
    text = " ".join(word.text for word in rest)
    return any(word_pattern("places", purpose).match(text) for purpose in ("countries", "regions"))


def _is_a_shade(rest: Sequence[Word]) -> bool:
    """The "Plum" of "Plum Red"."""
    return len(rest) == 2 and rest[1].text in listed("colours") and not rest[1].after_break
