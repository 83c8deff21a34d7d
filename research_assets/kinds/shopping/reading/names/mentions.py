"""Finds a name in running text: a video's title, a search result, or captions without case or punctuation."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from research_assets.kinds.shopping.reading.names import words
from research_assets.kinds.shopping.reading.names.codes import model_codes
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, places, synonyms
from research_assets.text.folding import fold

# "xm5" of "wh1000xm5": what people call a model for short.
_CODE_TAIL = re.compile(r"(?<=\d)[a-z]{2,}\d+$")
# How far before "for" its noun may stand: "case that fits the".
ACCESSORY_REACH = 5
_text_words = lru_cache(maxsize=256)(words.split_words)


def mentions(text: str, name: str, *, context: str = "") -> bool:
    """Whether the text names this very item, rather than a sibling model or an accessory."""
    text, name = words.umlauts_as_in(text, name), words.umlauts_as_in(name, text)
    found = _text_words(text)
    own = words.name_words(name)
    return any(
        _stands_alone(found, start, end, own) and not _is_ordinary_word(text, form, own)
        for form in _forms(name, context)
        for start, end in _occurrences(found, form, own)
    )


@lru_cache(maxsize=2_000)
def _forms(name: str, context: str) -> frozenset[str]:
    """The ways to write the name, each without spaces."""
    whole = [word for word in words.name_words(name) if word.text not in listed("fillers")]
    generic = generic_words() | words.context_words(context)
    proper = [
        w for w in whole if (w.unit in (None, "inch") if w.place == "main" else w.place == "aside" and _is_suffix(w))
    ]
    core = [word for word in proper if word.text not in generic]
    forms = [whole, proper]
    if _is_distinctive(core):
        forms.append(core)
    forms += [proper[:end] for end in range(2, len(proper)) if core and set(core) <= set(proper[:end])]
    brandless = len(core) > 1 and (core[0].text in listed("brands") or any(word.has_digit for word in core[1:]))
    if brandless and _is_distinctive(core[1:]):
        forms.append(core[1:])
    spelled = {"".join(word.text for word in form) for form in forms}
    for code in model_codes(name):
        rest = "".join(word.text for word in words.name_words(name)[code.end :] if _is_suffix(word))
        spelled.add(code.text + rest)
        for tail in _CODE_TAIL.findall(code.text):
            # "The XM5s" are the XM5, whereas an "s" after most numbers makes another model.
            spelled |= {tail + rest, tail + rest + "s", code.text + rest + "s"}
    return frozenset(spelled - {""})


def _is_suffix(word: words.Word) -> bool:
    return word.text in listed("variants") or (len(word.text) == 1 and not word.unit)


def _is_distinctive(core: Sequence[words.Word]) -> bool:
    """The words could hardly turn up by chance."""
    texts = [word.text for word in core]
    own = [text for text in texts if text not in listed("variants", "brands") and not text.isdigit()]
    if len(texts) == 1:
        return bool(own) and len(own[0]) >= (3 if core[0].has_digit else 5)
    return bool(own) or (bool(texts) and texts[0] in listed("brands"))


def _occurrences(found: Sequence[words.Word], form: str, own: Sequence[words.Word]) -> Iterator[tuple[int, int]]:
    """Runs of words that spell the form, skipping fillers, and descriptions inside a numbered name."""
    skippable = generic_words() if any(word.has_digit for word in own) else listed("fillers")
    for start, first in enumerate(found):
        if not form.startswith(first.text) and first.text != form + "s":
            continue
        spelled = ""
        for end, word in enumerate(found[start : start + len(form) + 4], start + 1):
            longer = spelled + word.text
            if longer == form or (longer == form + "s" and form[-1].isalpha()):
                yield start, end
                break
            if form.startswith(longer):
                spelled = longer
            elif word.text not in skippable:
                break


def _stands_alone(found: Sequence[words.Word], start: int, end: int, own: Sequence[words.Word]) -> bool:
    texts = {word.text for word in own}
    before = found[max(start - ACCESSORY_REACH, 0) : start]
    after = found[end : end + 3]
    if texts.isdisjoint(listed("accessories")) and _is_accessory(before, after, texts):
        return False
    return not (_is_extended(after, texts) or (not found[start].after_break and _is_prefixed(before, own)))


def _is_accessory(before: Sequence[words.Word], after: Sequence[words.Word], own: set[str]) -> bool:
    """ "Case for X", or "X ear pads"."""
    texts = [word.text for word in before]
    fits = next((i for i, text in enumerate(texts) if text in listed("for")), 0)
    if not listed("accessories", "parts").isdisjoint(texts[max(fits - 2, 0) : fits]) or "compatible" in texts:
        return True
    for word in after[:2]:
        if word.after_break or word.text in listed("fillers") or word.text in own:
            break
        if word.text in listed("accessories") - {"stand"}:
            return True
    return False


def _is_extended(after: Sequence[words.Word], own: set[str]) -> bool:
    """A variant or generation follows: "X Plus", "X Mark II"."""
    word = next((word for word in after if word.text not in ("mark", "gen", "series")), None)
    if word is None or word.text in own or word.unit or (word.after_break and word.place != "aside"):
        return False
    if word.text.isdigit():
        counts_something = any(other.text in listed("counted") for other in after)
        return len(word.text) < 4 and not counts_something
    return word.text in listed("variants") or (len(word.text) == 1 and word.text not in listed("letter_words"))


def _is_prefixed(before: Sequence[words.Word], own: Sequence[words.Word]) -> bool:
    """What precedes makes it another name: a rival's brand, another code, "North"."""
    if not before:
        return False
    spelled = "".join(word.text for word in own)
    last = before[-1]
    if last.text in listed("by") and len(before) > 1:
        return before[-2].text in listed("chains")
    if last.text in spelled:
        # "WF-1000" before the "XM5" of a WH-1000XM5.
        series = before[-2].text if len(before) > 1 and last.has_digit else ""
        return len(series) == 2 and series not in spelled and series[0] in spelled and series not in listed("fillers")
    if last.text in listed("brands"):
        return own[0].text in listed("brands")
    return last.text in listed("prefixes") or (last.has_digit and not last.text.isdigit() and last.text[:2].isalpha())


def _is_ordinary_word(text: str, form: str, own: Sequence[words.Word]) -> bool:
    """A one-word name such as "Notion" is written in lower case, in a text that does use capitals."""
    if not form.isalpha() or all(word.text != form for word in own) or form in synonyms("numerals"):
        return False
    spellings = [text[hit.start() : hit.end()] for hit in re.finditer(rf"\b{re.escape(form)}\b", fold(text))]
    return bool(spellings) and not text.islower() and all(spelling.islower() for spelling in spellings)


def words_extending_name(title: str, name: str, *, context: str = "") -> Sequence[words.Word]:
    """The rest of the title, if an unknown word follows the name: the "Impulse" of "Brewer Express Impulse"."""
    own = [word.text for word in words.name_words(name)]
    generic = generic_words() | words.context_words(context)
    telling = [text for text in own if text not in generic]
    if not telling or model_codes(name):
        return ()
    found = words.name_words(title)
    end = next((i for i, word in enumerate(found, 1) if word.text == telling[-1]), len(found))
    rest = found[end:]
    if not rest or rest[0].after_break or rest[0].has_digit or rest[0].place != found[end - 1].place:
        return ()
    known = rest[0].text in generic or rest[0].text in own or rest[0].text in listed("brands")
    is_shade = len(rest) == 2 and rest[1].text in listed("colours") and not rest[1].after_break  # "Plum Red"
    is_place = any(" ".join(word.text for word in rest[:size]) in places("countries", "regions") for size in (1, 2, 3))
    return () if known or is_shade or is_place else rest
