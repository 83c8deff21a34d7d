"""The rule for shops' titles: a shared model number outweighs the words that each shop adds around it."""

from research_assets.kinds.shopping.reading.names.codes import SHOP_TITLE_WORDS, Code, codes_among, shared_code
from research_assets.kinds.shopping.reading.names.pairing import Side, kinds_among
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed

# So many words make a shop's title even if none is known to name a kind of thing.
LONG_TITLE_WORDS = 8


def same_model_number(a: Side, b: Side, context: frozenset[str]) -> bool:
    """One name at least is a shop's title, both hold one model number, and nothing beside it says otherwise."""
    codes = shared_code(a.words, b.words)
    if codes is None or _makers_differ(a, b):
        return False
    sides = tuple(zip((a, b), codes, strict=True))
    if any(_code_is_modified(*side) for side in sides) or all(_has_rival_code(*side) for side in sides):
        return False
    titles = [_is_shop_title(*side) for side in sides]
    goes_on = [_name_goes_on(*side, context) for side in sides]
    if any(_ends_in_article_number(*side) for side in sides) or all(titles):
        return any(titles) and not all(goes_on)
    return any(titles) and not any(goes_on)


def _is_shop_title(side: Side, code: Code) -> bool:
    is_described = bool(kinds_among(side.words)) or _ends_in_article_number(side, code)
    return len(side.words) >= (SHOP_TITLE_WORDS if is_described else LONG_TITLE_WORDS)


def _ends_in_article_number(side: Side, code: Code) -> bool:
    """Shops, unlike people, put the model number last, after the description."""
    is_last = code.end == len(side.words) or any(own.end == len(side.words) for own in codes_among(side.words))
    return is_last and len(side.words) >= SHOP_TITLE_WORDS and code.end - code.start <= len(side.words) - 3


def _makers_differ(a: Side, b: Side) -> bool:
    return all(0 not in side.partners and side.words[0].text in listed("brands") for side in (a, b))


def _has_rival_code(side: Side, shared: Code) -> bool:
    return any(code.start not in side.partners and code.text[:4] not in shared.text for code in codes_among(side.words))


def _name_goes_on(side: Side, code: Code, context: frozenset[str]) -> bool:
    """A word of unknown meaning, which the other name lacks, directly follows the model's name."""
    for position in range(code.end, len(side.words)):
        word = side.words[position]
        if word.after_break or word.unit or (word.text != "and" and word.text in generic_words() | context):
            return False
        if position not in side.partners and word.text != "and":
            return word.text not in listed("brands")
    return False


def _code_is_modified(side: Side, code: Code) -> bool:
    """A variant, generation or suffix that only this name has follows the model number: "KX-200 Pro"."""
    for position in range(code.end, len(side.words)):
        word = side.words[position]
        if position in side.partners or word.text in listed("fillers"):
            continue
        if word.unit or word.text in generic_words():
            return False
        return word.text in listed("variants") or len(word.text) <= 2 or word.attached
    return False
