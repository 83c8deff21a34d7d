"""Whether a phrase says that a feature is there. A mere mention does not: "they are building a pool"."""

from itertools import dropwhile

from research_assets.kinds.shopping.reading.constraints.terms import Term, Tokens, listed, meanings, terms_of
from research_assets.kinds.shopping.reading.names import vocabulary as names
from research_assets.kinds.shopping.reading.opinions.lexicon import is_opinion_word

MAX_ADJECTIVES = 4


def is_introduced(before: Tokens) -> bool:
    """Only adjectives and an article part the feature from the start of its phrase, or from a verb of having."""
    for count in range(min(len(before), MAX_ADJECTIVES) + 1):
        lead, adjectives = before[: len(before) - count], before[len(before) - count :]
        if adjectives and adjectives[0] in listed("function_words"):
            return False
        if _ends_affirming(lead) or (not lead and not (adjectives and _looks_like_a_verb(adjectives[0]))):
            return True
        if lead and (lead[-1] in listed("determiners") or lead[-1].isdigit()):
            return len(lead) == 1 or _ends_affirming(lead[:-1])
    return False


def _ends_affirming(lead: Tokens) -> bool:
    is_sign = bool(lead) and not lead[-1].isalnum()
    return is_sign or any(" ".join(lead[-size:]) in listed("affirming") for size in (1, 2, 3))


def _looks_like_a_verb(word: str) -> bool:
    """The first word of "Blocks ads", but not of "Spacious terrace" or "Kids pool"."""
    is_inflected = word.endswith(("s", "ing")) and not word.endswith(("ss", "ous"))
    is_known = word in listed("free", "paid") or terms_of((word,))[0].meaning in meanings("modifiers").values()
    return is_inflected and not (is_known or is_opinion_word(word, "en"))


def is_complete(clause: Tokens, head: Term) -> bool:
    """Nothing follows that makes the feature part of another noun, as in "waterproof case" and "no pool towels"."""
    following = clause[head.end : head.end + 1]
    if not following or not following[0].isalpha() or following[0] in meanings("modifiers"):
        return True
    known = listed(
        "after_features", "fillers", "copulas", "verbs_to_be", "conjunctions", "alternatives", "free", "paid"
    )
    return following[0] in known | listed("negations") or following[0] in names.synonyms("kinds")


def is_described_as_there(after: Tokens) -> bool:
    """Where "is" follows the feature, a quality or price comes next: not so in "a grinder is essential"."""
    if not after or after[0] not in listed("verbs_to_be"):
        return True
    predicate = next(dropwhile(listed("degrees").__contains__, after[1:]), "")
    if predicate in listed("predicates", "free", "paid"):
        return after[1] not in listed("negations")
    return predicate in meanings("modifiers") or predicate.isdigit() or is_opinion_word(predicate, "en")
