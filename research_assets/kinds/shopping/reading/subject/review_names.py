"""The name of the thing that an article reviews: proposed by its headlines, and confirmed by its prose."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from research_assets.kinds.shopping.reading.heading import LONGEST_HEADLINE
from research_assets.kinds.shopping.reading.subject.headlines import (
    clauses,
    looks_like_name,
    reviewed_name,
    tidy,
    words_in,
)
from research_assets.kinds.shopping.reading.word_lists import words

_JOINTS = (" ", "'s ", "’s ", ": ")
_LONGEST_NAME = 8
_MOST_WORDS = 30


def name_of_reviewed(headlines: Sequence[str], prose: str) -> str | None:
    """`headlines` come in order of trust. One that is a sentence, or a pun, may still hold the name."""
    proposed = [(name, headline) for headline in headlines if (name := reviewed_name(headline))]
    for name, headline in proposed:
        if confirmed := _confirmed(_with_subtitle(name, headline, prose), prose):
            return confirmed
    recurring = recurring_name(" | ".join(headlines), prose)
    return recurring or next((name for name, _ in proposed), None)


def recurring_name(headline: str, prose: str) -> str | None:
    """The run of a headline's words that the prose keeps writing with capitals, in the prose's spelling."""
    found = [re.sub("['’]s$", "", word) for word in words_in(headline[: 2 * LONGEST_HEADLINE])][:_MOST_WORDS]
    folded = prose.lower()
    if len(folded) != len(prose):
        folded = "".join(character.lower()[0] for character in prose)
    best, best_weight = None, 0.0
    for start in range(len(found)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(found)) + 1):
            uses = [] if _is_filler(found[start]) else _capitalized_uses(found[start:end], prose, folded)
            if not uses:
                break
            weight = (end - start) ** 2 * len(uses) ** 0.5
            if not _is_filler(found[end - 1]) and weight > max(best_weight, 1):
                best, best_weight = uses[0], weight
    return best


def _is_filler(word: str) -> bool:
    plain = word.casefold().replace("’", "'")
    return plain == "&" or any(plain in words("subject", purpose) for purpose in ("function", "review", "reviews"))


def _capitalized_uses(run: list[str], prose: str, folded: str) -> list[str]:
    """A lone word counts only inside a sentence, and only if it is mostly written so."""
    lowered = [word.lower() for word in run]
    # Compiling the pattern costs far more than finding that it cannot match.
    are_adjacent = (any(one + joint + other in folded for joint in _JOINTS) for one, other in pairwise(lowered))
    if lowered[-1] not in folded or not all(are_adjacent):
        return []
    pattern = f"(?:{'|'.join(_JOINTS)})".join(map(re.escape, lowered)) + r"(?!\w)"
    spans = [
        found.span() for found in re.finditer(pattern, folded) if not prose[found.start() - 1 : found.start()].isalnum()
    ]
    if len(run) == 1:
        spans = [(start, end) for start, end in spans if re.match(r"[\w,] ", prose[max(start - 2, 0) : start])]
    uses = [prose[start:end] for start, end in spans]
    proper = [use for use in uses if not use.split()[0].islower() and not use[0].isdigit()]
    proper = [use for use in proper if all(not word.islower() or _is_filler(word) for word in use.split())]
    return proper if 2 * len(proper) > len(uses) else []


def _with_subtitle(name: str, headline: str, prose: str) -> str:
    """Puts "Harbour Lights: Ebb" together again, if the prose shows that the colon is part of the name."""
    parts = [tidy(reviewed_name(part) or part) for part in clauses(headline)]
    joined = (f"{first}: {second}" for first, second in pairwise(parts) if name in (first, second))
    return next((whole for whole in joined if whole in prose and looks_like_name(whole)), name)


def _confirmed(name: str, prose: str) -> str | None:
    """The name without a tail that the prose never uses, or None if the prose does not know it at all."""
    # German joins a name to its noun with hyphens: "Alto-3-Test".
    if spelled := next((each for each in (name, name.replace("-", " ")) if each in prose), None):
        return spelled
    core = recurring_name(name, prose)
    start = name.lower().find(core.lower()) if core else -1
    if core is None or start < 0:
        return core
    head, tail = name[:start].split(), name[start + len(core) :].split()
    if any(map(_is_filler, head)):
        return core
    if len(tail) < 3 and not any(map(_is_filler, tail)) and not name.startswith(",", start + len(core)):
        return name
    is_complete = len(head) + len(core.split()) > 1
    kept = takewhile(lambda word: _is_model_word(word, prose) if is_complete else not _is_filler(word), tail)
    return tidy(" ".join([name[: start + len(core)], *kept]))


def _is_model_word(word: str, prose: str) -> bool:
    """The word may tell one model from another, as "65L", "Pro" and a word that the prose capitalizes do."""
    is_code = any(map(str.isdigit, word)) or word.isupper() or word.lower() in words("names", "variants")
    return is_code or (word.istitle() and not _is_filler(word) and f" {word}" in prose)
