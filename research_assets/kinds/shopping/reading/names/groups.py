"""Clusters the spellings of many names, and chooses the spelling to show."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise

from research_assets.kinds.shopping.reading.names.codes import model_codes
from research_assets.kinds.shopping.reading.names.matching import distance
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, synonyms
from research_assets.kinds.shopping.reading.names.words import (
    Word,
    context_words,
    name_words,
    split_words,
    without_slogan,
    without_umlauts,
)

# A word shared by more names than this says too little to be worth comparing them all.
MAX_BLOCK = 40

Neighbours = dict[int, dict[int, int]]


def group_names(names: Sequence[str], *, context: str = "") -> list[list[int]]:
    """The positions of the names, grouped by item, in order of first appearance.

    Every two names of a group match. A short name that fits two different items equally well joins neither.
    """
    positions: dict[object, list[int]] = defaultdict(list)
    for position, name in enumerate(names):
        positions[name_words(name) or position].append(position)
    spellings = list(positions.values())
    neighbours = _neighbours([names[found[0]] for found in spellings], context)
    group_of = {i: frozenset([i]) for i in range(len(spellings))}
    for _, a, b in sorted((gap, a, b) for a, near in neighbours.items() for b, gap in near.items() if a < b):
        if group_of[a] is group_of[b] or _is_torn(a, b, neighbours) or _is_torn(b, a, neighbours):
            continue
        if all(neighbours[one].keys() >= group_of[b] for one in group_of[a]):
            merged = group_of[a] | group_of[b]
            group_of.update(dict.fromkeys(merged, merged))
    return sorted(sorted(position for i in group for position in spellings[i]) for group in set(group_of.values()))


def _neighbours(names: Sequence[str], context: str) -> Neighbours:
    """For each name, the distance to each name that it matches."""
    blocks: dict[str, list[int]] = defaultdict(list)
    for i, name in enumerate(names):
        for key in _blocking_keys(name, context) | _blocking_keys(without_umlauts(name), context):
            blocks[key].append(i)
    usable = (block for key, block in blocks.items() if len(block) <= MAX_BLOCK * (5 if key[0] == "=" else 1))
    neighbours: Neighbours = defaultdict(dict)
    for a, b in {pair for block in usable for pair in combinations(block, 2)}:
        if (gap := distance(names[a], names[b], context)) is not None:
            neighbours[a][b] = neighbours[b][a] = gap
    return neighbours


def _blocking_keys(name: str, context: str) -> set[str]:
    """Two spellings of one item share at least one of these. Keys for the whole name begin with "="."""
    texts = [word.text for word in name_words(name)]
    common = generic_words() | listed("brands") | context_words(context)
    core = [text.removesuffix("s") for text in texts if text not in common]
    joined = (a + b for a, b in pairwise(texts) if not (a in common and b in common))
    whole = ("=" + "".join(sorted("".join(part))) for part in (core, texts) if part)
    return {*core, *joined, *whole, *(code.text for code in model_codes(name))} - {""}


def _is_torn(name: int, suitor: int, neighbours: Neighbours) -> bool:
    """The name is as near to some other item as it is to this one."""
    gap = neighbours[name][suitor]
    rivals = (other for other, other_gap in neighbours[name].items() if other != suitor and other_gap <= gap)
    return gap > 0 and any(other not in neighbours[suitor] for other in rivals)


def best_spelling(names: Sequence[str]) -> str:
    """The clean, complete and most used of one item's spellings. Repeats are votes."""
    votes = Counter(without_slogan(" ".join(name.split())) for name in names)
    word_votes = Counter(_wording(name) for name in votes.elements())

    def merit(name: str) -> tuple[int, ...]:
        found = name_words(name)
        branded = bool(found) and found[0].text in listed("brands")
        well_cased = name not in (name.upper(), name.lower())
        accents = sum(letter.isalpha() and not letter.isascii() for letter in name)
        legal_form = split_words(name)[len(found) :]
        clean = not any(map(_is_clutter, found)) and all(word.attached for word in legal_form)
        # The last word of "Talko chat" only says what it is.
        clean = clean and (name.islower() or not re.search(r" [a-z]+$", name))
        return clean, branded, word_votes[_wording(name)], len(_wording(name)), well_cased, votes[name], accents

    return max(votes, key=lambda name: (*merit(name), -len(name)), default="")


def _wording(name: str) -> str:
    return "".join(word.text for word in name_words(name))


def _is_clutter(word: Word) -> bool:
    """A word of a shop's title rather than of the name."""
    described = word.text in listed("descriptions", "colours") or word.text in synonyms("kinds")
    return described or word.place != "main" or word.after_break
