"""Compares two names, clusters the spellings of many, and chooses the spelling to show."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, pairwise

from research_assets.kinds.shopping.reading.names import words
from research_assets.kinds.shopping.reading.names.clean_names import same_clean_name
from research_assets.kinds.shopping.reading.names.codes import model_codes, same_model_number
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, synonyms

# A word shared by more names than this says too little to be worth comparing them all.
MAX_BLOCK = 40

Neighbours = dict[int, dict[int, int]]


def same_item(a: str, b: str, *, context: str = "") -> bool:
    """Whether both names mean one thing. The words of `context`, a topic and place, count as generic."""
    return distance(a, b, context) is not None


def distance(a: str, b: str, context: str) -> int | None:
    """How many words two names of one item differ by; None if they name different items."""
    a, b = words.without_slogan(a), words.without_slogan(b)
    a, b = sorted((words.umlauts_as_in(a, b), words.umlauts_as_in(b, a)))
    left, right = words.pair_words(words.name_words(a), words.name_words(b))
    if not left.partners or is_bundle(a) != is_bundle(b):
        return None
    measures_differ = not {word.unit for word in left.extra if word.unit}.isdisjoint(word.unit for word in right.extra)
    if measures_differ or _is_accessory(left, right) or _is_accessory(right, left):
        return None
    generic = words.context_words(context)
    same = same_clean_name(left, right, generic) or same_model_number(left, right, generic)
    return sum(word.text not in ("the", "and") for word in left.extra + right.extra) if same else None


@lru_cache(maxsize=20_000)
def is_bundle(name: str) -> bool:
    """The name joins two products: "Gaggia Classic and Eureka Mignon", "Espresso Machine + Molina Grinder"."""
    main = [word.text for word in words.name_words(name) if word.place == "main"]
    kinds = synonyms("kinds")
    for before, after in ((main[:i], main[i + 1 : i + 4]) for i in range(2, len(main) - 1) if main[i] == "and"):
        # Another maker follows, or another kind of thing with a name of its own: not so in "Vacuum and Mop".
        first, second = ({kinds[text] for text in part if text in kinds} for part in (before, after))
        is_other_kind = first and second and first.isdisjoint(second) and after[0] not in generic_words()
        if before[0] in listed("brands") - {after[0]} if after[0] in listed("brands") else is_other_kind:
            return True
    return False


def _is_accessory(side: words.Side, other: words.Side) -> bool:
    """This name is of something made for the other: "Case for X", "X ear pads"."""
    model = [word for word in side.shared if word.has_digit] or side.shared
    if all(word.place == "for" for word in model) and not any(word.place == "for" for word in other.words):
        return True
    own = [word.text for word in side.extra if word.place == "main"]
    if any(word.text in listed("product_lines") for word in side.shared) and not listed("peripherals").isdisjoint(own):
        return True
    add_ons = listed("accessories", "parts")
    if any(word.text in add_ons for word in other.words):
        return False
    return any(text in add_ons and text not in synonyms("kinds") for text in own)


def group_names(names: Sequence[str], *, context: str = "") -> list[list[int]]:
    """The positions of the names, grouped by item, in order of first appearance.

    Every two names of a group match. A short name that fits two different items equally well joins neither.
    """
    positions: dict[object, list[int]] = defaultdict(list)
    for position, name in enumerate(names):
        positions[words.name_words(name) or position].append(position)
    spellings = list(positions.values())
    neighbours = _neighbours([names[found[0]] for found in spellings], context)
    group_of = {i: frozenset([i]) for i in range(len(spellings))}
    for _, a, b in sorted((gap, a, b) for a, near in neighbours.items() for b, gap in near.items() if a < b):
        if group_of[a] is group_of[b] or _is_ambiguous(a, b, neighbours) or _is_ambiguous(b, a, neighbours):
            continue
        if all(neighbours[one].keys() >= group_of[b] for one in group_of[a]):
            merged = group_of[a] | group_of[b]
            group_of.update(dict.fromkeys(merged, merged))
    return sorted(sorted(position for i in group for position in spellings[i]) for group in set(group_of.values()))


def _neighbours(names: Sequence[str], context: str) -> Neighbours:
    """For each name, the distance to each name that it matches."""
    blocks: dict[str, list[int]] = defaultdict(list)
    for i, name in enumerate(names):
        for key in _blocking_keys(name, context) | _blocking_keys(words.without_umlauts(name), context):
            blocks[key].append(i)
    usable = (block for key, block in blocks.items() if len(block) <= MAX_BLOCK * (5 if key[0] == "=" else 1))
    neighbours: Neighbours = defaultdict(dict)
    for a, b in {pair for block in usable for pair in combinations(block, 2)}:
        if (gap := distance(names[a], names[b], context)) is not None:
            neighbours[a][b] = neighbours[b][a] = gap
    return neighbours


def _blocking_keys(name: str, context: str) -> set[str]:
    """Two spellings of one item share at least one of these. Keys for the whole name begin with "="."""
    texts = [word.text for word in words.name_words(name)]
    common = generic_words() | listed("brands") | words.context_words(context)
    core = [text.removesuffix("s") for text in texts if text not in common]
    joined = (a + b for a, b in pairwise(texts) if not (a in common and b in common))
    whole = ("=" + "".join(sorted("".join(part))) for part in (core, texts) if part)
    return {*core, *joined, *whole, *(code.text for code in model_codes(name))} - {""}


def _is_ambiguous(name: int, match: int, neighbours: Neighbours) -> bool:
    """The name is as near to some other item as it is to this one."""
    gap = neighbours[name][match]
    rivals = (other for other, other_gap in neighbours[name].items() if other != match and other_gap <= gap)
    return gap > 0 and any(other not in neighbours[match] for other in rivals)


def best_spelling(names: Sequence[str]) -> str:
    """The clean, complete and most used of one item's spellings. Repeats are votes."""
    votes = Counter(words.without_slogan(" ".join(name.split())) for name in names)
    word_votes = Counter(words.name_key(name) for name in votes.elements())

    def preference(name: str) -> tuple[int, ...]:
        found = words.name_words(name)
        branded = bool(found) and found[0].text in listed("brands")
        well_cased = name not in (name.upper(), name.lower())
        accents = sum(letter.isalpha() and not letter.isascii() for letter in name)
        legal_form = words.split_words(name)[len(found) :]
        clutter = listed("descriptions", "colours").union(synonyms("kinds"))  # of a shop's title
        is_plain = all(word.place == "main" and not (word.after_break or word.text in clutter) for word in found)
        clean = is_plain and all(word.attached for word in legal_form)
        # The last word of "Talko chat" only says what it is.
        clean = clean and (name.islower() or not re.search(r" [a-z]+$", name))
        key = words.name_key(name)
        return clean, branded, word_votes[key], len(key), well_cased, votes[name], accents, -len(name)

    return max(votes, key=preference, default="")
