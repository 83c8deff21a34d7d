"""Reads the place of a query: after "in" or "near", or a name that stands beside the topic."""

import re

from research_assets.kinds.shopping.models.base import Category
from research_assets.kinds.shopping.reading.names.vocabulary import places
from research_assets.kinds.shopping.reading.query.category import category_words
from research_assets.kinds.shopping.reading.query.draft import Draft
from research_assets.kinds.shopping.reading.query.lexicon import phrases_in, vocabulary

MAX_PLACE_WORDS = 7

_WORD = re.compile(r" ?([^\W_][\w'.-]*|&)")
_ENDS_A_PLACE = ("with", "without", "for", "near", "at_most", "closers", "features", "kept_leads", "versus")


def read_location(draft: Draft, category: Category | None) -> None:
    is_local = category in ("hotel", "restaurant", "service")
    for purpose in ("in", "near", "at"):
        for lead in draft.find_all(rf"(?<![\w-])<{purpose}>(?: |(?<='))"):
            if _is_other_phrase(draft, lead):
                continue
            if _read_here(draft, lead) or _read_place_after(draft, lead, is_local, must_be_name=purpose == "at"):
                return
    if category not in ("product", "software") and not _read_known_place(draft, is_local) and is_local:
        _read_unknown_name(draft, category)


def _is_other_phrase(draft: Draft, lead: re.Match[str]) -> bool:
    """The preposition only begins "in der Nähe von", or ends "alternative à"."""
    is_longer = (draft.word_after(lead.start(), "near") or 0) > lead.end()
    follows_noun = draft.word_before(draft.back_over(lead.start(), "alternative_qualifiers"), "alternative_after")
    ends_phrase = draft.word_before(lead.end(), "alternative_before", "similar") is not None
    return is_longer or ends_phrase or (follows_noun is not None and lead[0].strip() in draft.words("to"))


def _read_here(draft: Draft, lead: re.Match[str]) -> bool:
    end = draft.word_after(lead.end(), "here")
    if end is None or draft.text[lead.end() : end].isupper() or lead[0].strip() not in draft.words("near", "in"):
        return False
    typed = draft.take(lead.start(), end)
    draft.assumptions.append(f'"{typed}" names no place, so none is used. Name a town to narrow the search.')
    return True


def _read_place_after(draft: Draft, lead: re.Match[str], is_local: bool, *, must_be_name: bool) -> bool:
    start = lead.end()
    name = draft.word_after(start, "articles") or start
    first = _WORD.match(draft.rest, name)
    if not first or draft.word_before(lead.start(), "before_in") is not None:
        return False
    name = first.start(1)
    known = _known_place_end(draft, start) or _known_place_end(draft, name)
    end = _place_end(draft, known or first.end())
    is_name = draft.is_capitalised(name) and draft.language != "de"
    if not known or (first[1] in draft.words("not_places") and not draft.is_capitalised(name)):
        if first[1] in draft.words("not_places", "amenities") and not (is_name and is_local):
            return _read_place_inside(draft, name, end)
        is_plausible = is_local or draft.is_capitalised(name)
        if (
            not is_plausible
            or first[1][0].isdigit()
            or (must_be_name and not (is_local and draft.text[name].isupper()))
        ):
            return False
    if not (draft.is_capitalised(start) or _known_place_end(draft, start)):
        start = name
    _take_location(draft, lead.start(), start, end)
    return True


def _read_place_inside(draft: Draft, start: int, end: int) -> bool:
    """ "In the old town of Tallinn" is a requirement and a place."""
    inner = draft.find(r" <of|of_place> (?=\w)", start, end)
    if not inner or not (draft.is_capitalised(inner.end()) or _known_place_end(draft, inner.end())):
        return False
    _take_location(draft, inner.start(), inner.end(), end)
    return True


def _take_location(draft: Draft, lead: int, start: int, end: int) -> None:
    if bracket := draft.at(r" \([^\W\d]+\)", end):
        end = bracket.end() if draft.is_capitalised(end + 2) else end
    typed = draft.text[start:end].strip()
    draft.fields["location"] = typed if typed[-3:-2] == "." else typed.rstrip(".")
    draft.take(lead, end)


def _known_place_end(draft: Draft, start: int) -> int | None:
    opening = (end for phrase, at, end in phrases_in(draft.rest[start : start + 40]) if not at and phrase in places())
    return next((start + end for end in opening), None)


def _place_end(draft: Draft, end: int) -> int:
    """Extends a place over the rest of its name, and over ", Texas"."""
    for _ in range(MAX_PLACE_WORDS):
        if draft.rest.startswith(",", end):
            word = _WORD.match(draft.rest, end + 1)
            if not word or not _is_wider_area(draft, word):
                break
        elif not (word := _WORD.match(draft.rest, end)) or not _continues_name(draft, word):
            break
        end = max(word.end(), _known_place_end(draft, word.start(1)) or 0)
    return end


def _is_wider_area(draft: Draft, word: re.Match[str]) -> bool:
    is_name = draft.is_capitalised(word.start(1)) and draft.language != "de"
    is_abbreviation = len(word[1].replace(".", "")) == 2 and not _WORD.match(draft.rest, word.end())
    is_new_name = (is_name or is_abbreviation) and not _is_known(draft, word[1].replace(".", ""))
    return is_new_name or bool(_known_place_end(draft, word.start(1)))


def _continues_name(draft: Draft, word: re.Match[str]) -> bool:
    start = word.start(1)
    if draft.word_after(start, *_ENDS_A_PLACE) is not None or word[1][0].isdigit():
        return False
    if word[1] in draft.words("links", "in", "at", "name_links"):
        following = _WORD.match(draft.rest, word.end())
        joins = word[1] in draft.words("name_links") or (following and draft.is_capitalised(following.start(1)))
        return bool(following and joins and word[1] not in draft.words("in"))
    if draft.is_capitalised(start) and draft.language != "de":
        return word[1] not in draft.words("hotel", "restaurant", "amenities")
    return word[1] in draft.words("name_endings") or not _is_known(draft, word[1])


def _is_known(draft: Draft, word: str) -> bool:
    parts = re.findall(r"[^\W\d_]+", word)
    return all(part in vocabulary(draft.language) or part in vocabulary("en") for part in parts)


def _read_known_place(draft: Draft, is_local: bool) -> bool:
    said = phrases_in(draft.rest)
    if not is_local and all(p not in draft.words("restaurant_if_placed", "hotel_if_placed") for p, _, _ in said):
        return False
    for phrase, start, end in said:
        if phrase not in places() or (phrase in places("ambiguous") and _WORD.match(draft.rest, end)):
            continue
        if draft.word_after(end + draft.rest.startswith("-", end), "in_the_manner") is not None:
            continue
        start = _place_start(draft, start)
        if (following := _WORD.match(draft.rest, end)) is None or _adds_to_place(draft, following):
            end = _place_end(draft, end)
        _take_location(draft, start, start, end)
        return True
    return False


def _place_start(draft: Draft, start: int) -> int:
    """Extends a known place back over "central", or over the "Las Palmas de" of a longer name."""
    start = draft.back_over(start, "place_prefixes")
    noun_end = max((end for _, _, end in category_words(draft) if end < start), default=None)
    if noun_end is not None and draft.word_before(start, "name_links") and draft.is_capitalised(noun_end + 1):
        return noun_end + 1 if "\0" not in draft.rest[noun_end:start] else start
    return start


def _adds_to_place(draft: Draft, word: re.Match[str]) -> bool:
    """A district or a country after a known town, rather than the rest of the topic."""
    is_district = draft.is_capitalised(word.start(1)) and all(
        end <= word.start() for _, _, end in category_words(draft)
    )
    return is_district or bool(_known_place_end(draft, word.start(1)))


def _read_unknown_name(draft: Draft, category: Category | None) -> None:
    """Words that no list holds, beside the noun: "hotel Bad Ischl", "Ericeira surf hostels"."""
    nouns = category_words(draft)
    if not nouns:
        return
    after = draft.at(r"[ ,\0]+(?=\w)", nouns[-1][2])
    word = _WORD.match(draft.rest, after.end()) if after else None
    if word and not _is_known(draft, word[1]):
        adjectives_follow = draft.language in ("es", "fr") or category != "hotel"
        if draft.text[word.start(1)].isupper() or not adjectives_follow:
            _take_location(draft, word.start(1), word.start(1), _place_end(draft, word.end()))
            return
    for word in _WORD.finditer(draft.rest, 0, nouns[0][1]):
        is_name = draft.is_capitalised(word.start(1)) and not _is_known(draft, word[1]) and draft.language == "en"
        if category == "hotel" and is_name and not word[1].endswith(("ed", "ly", "ful", "ous", "ive", "ble", "ing")):
            _take_location(draft, word.start(1), word.start(1), min(_place_end(draft, word.end()), nouns[0][1]))
            return
