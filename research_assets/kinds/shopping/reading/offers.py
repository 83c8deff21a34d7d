"""Whether a shop's offer is for the product itself: new, alone, and to own."""

import re
from itertools import takewhile

from research_assets.kinds.shopping.reading.names import is_bundle, mentions, same_item
from research_assets.kinds.shopping.reading.names.codes import model_codes
from research_assets.kinds.shopping.reading.names.mentions import words_extending_name
from research_assets.kinds.shopping.reading.names.vocabulary import listed, synonyms
from research_assets.kinds.shopping.reading.names.words import context_words, name_words
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.folding import fold
from research_assets.text.word_lists import any_of

_LONGEST_TITLE = 300
_STOCK_NUMBER_AFTER_BRAND = re.compile(r"^(\S+) [A-Z]{2,4}\d{3,}[A-Z]{2,}\w* ")
_MULTIPACK = re.compile(rf"^[2-9] ?x\b|\b(?:[2-9]|\d\d)[ -]?{any_of(words('offers', 'packs'))}\b")


def sells(title: str, name: str, *, context: str = "") -> bool:
    """Whether the title offers this very product, new: no accessory, part, bundle or other model. In doubt, no."""
    title, own = title[:_LONGEST_TITLE], f"{name} {context}"
    if is_used_or_hired(title, apart_from=name) or _is_accessory(title, own) or is_bundle(title) != is_bundle(name):
        return False
    # A plus sign leads to a grinder or a case, and not to "GPS + Cellular".
    added = {word.text for part in title.split(" + ")[1:] for word in name_words(part)[:5]} - context_words(own)
    is_multipack = set(_MULTIPACK.findall(fold(title))) - set(_MULTIPACK.findall(fold(own)))
    if is_multipack or _says(title, "bundles", own) or added & listed("accessories").union(synonyms("kinds")):
        return False
    # A stock number after the brand, or "Premium" by a model number, would read as another model.
    if not model_codes(name):
        title = _STOCK_NUMBER_AFTER_BRAND.sub(r"\1 ", title)
    elif not _says(name, "puffery", ""):
        title = word_pattern("offers", "puffery").sub("", title)
    extension = words_extending_name(title, name, context=context)
    is_sibling = extension and extension[0].text not in words("offers", "selling")
    main = " ".join(word.text for word in name_words(title) if word.place in ("main", "aside"))
    is_named = mentions(title, name, context=context) and mentions(main, name, context=context)
    return same_item(title, name, context=context) or (is_named and not is_sibling)


def is_used_or_hired(text: str, *, apart_from: str = "") -> bool:
    """Second-hand, refurbished, rented or paid in instalments."""
    return _says(text, "used", apart_from) or _says(text, "hired", apart_from)


def is_part_payment(price: str) -> bool:
    """A price written as "$21/mo" or "$0.00 now"."""
    return _says(price, "periodic", "")


def _says(text: str, purpose: str, own: str) -> bool:
    """The text has a listed word that the product's own name has not."""
    pattern = word_pattern("offers", purpose)
    return bool(set(pattern.findall(fold(text))) - set(pattern.findall(fold(own))))


def _is_accessory(title: str, own: str) -> bool:
    """An accessory is named before any word that says what kind of product this is."""
    kinds = synonyms("kinds")
    main = [word.text for word in name_words(title) if word.place == "main"]
    head = list(takewhile(lambda text: text not in kinds, main))
    # The last noun of a phrase says what it is: "espresso machine water tank".
    phrase = [word.text for word in takewhile(lambda word: not word.after_break, name_words(title)[len(head) :])]
    ending = [text for text in phrase if text in main][-2:]
    accessories = listed("accessories", "parts") - context_words(own) - kinds.keys()
    named = [*head, "|", *(() if any(text in kinds for text in ending[-1:]) else ending)]
    return not accessories.isdisjoint(named) or _says(" ".join(named), "pieces", own)
