"""Requirements that a thing has or lacks something: "heated pool", "free parking", "no subscription"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from research_assets.kinds.shopping.reading.constraints.assertion import (
    is_complete,
    is_described_as_there,
    is_introduced,
)
from research_assets.kinds.shopping.reading.constraints.terms import (
    Term,
    Tokens,
    Verdict,
    is_doubtful,
    listed,
    meanings,
    phrases_among,
    terms_of,
    tokens_of,
)
from research_assets.kinds.shopping.reading.word_lists import word_pattern

# How many tokens away a negation, or a word that narrows a feature, still bears on it.
REACH = 6
NEAR_MINUTES = 15

Stance = Literal["present", "absent", "disputed", "unclear"]

_SENTENCE_END = re.compile(r"[.!;](?!\w)|(?<=\?)|[\n|•·]")
_CURRENCY_SIGNS = frozenset("€$£")
_CROSSES = frozenset("✗✘❌")


@dataclass(frozen=True)
class Feature:
    head: str | None
    narrowed_by: frozenset[str]
    """Terms that must stand near the head: the `heated` of "heated pool"."""
    is_wanted: bool
    must_be_free: bool

    def verdicts(self, statement: str) -> Iterator[Verdict]:
        for clause in _clauses(statement):
            for term in terms_of(clause):
                stance = self._stance(clause, term) if term.meaning == self.head else "unclear"
                if stance == "disputed":
                    yield "disputed"
                elif stance != "unclear":
                    yield "met" if (stance == "present") == self.is_wanted else "not_met"

    def _stance(self, clause: Tokens, head: Term) -> Stance:
        start, end = _phrase_span(clause, head)
        phrase = clause[start:end]
        is_location = "near" in self.narrowed_by
        if _is_far(phrase) if is_location else phrases_among(phrase, "elsewhere"):
            return "unclear"
        stance = _stance_on(clause, head, self.narrowed_by | ({"free"} if self.must_be_free else set()))
        if stance == "present" and phrases_among(phrase, "out_of_order"):
            return "disputed"
        if not is_complete(clause, self._with_narrowing(clause, head)):
            return "unclear"
        if stance != "present" and not head.is_opposite:
            return "unclear" if _is_partial_denial(phrase, clause[head.end : end]) else stance
        if not (is_location or is_introduced(clause[start : head.start])):
            return "unclear"
        if stance != "present":
            return stance
        stance = self._narrowed_stance(clause, head)
        return "unclear" if stance == "present" and not is_described_as_there(clause[head.end :]) else stance

    def _with_narrowing(self, clause: Tokens, head: Term) -> Term:
        """The "shuttle" of "airport shuttle" where that is asked for, else the head."""
        following = (term for term in terms_of(clause) if term.start == head.end and term.meaning in self.narrowed_by)
        return next(following, head)

    def _narrowed_stance(self, clause: Tokens, head: Term) -> Stance:
        for meaning in sorted(self.narrowed_by):
            narrowing = _nearest(clause, head, meaning)
            stance = _stance_on(clause, narrowing, frozenset()) if narrowing else "unclear"
            if stance != "present":
                return stance
        return _price_stance(clause, head) if self.must_be_free else "present"


@lru_cache(maxsize=256)
def read_feature(constraint: str) -> Feature:
    tokens = tokens_of(constraint)
    features = set(meanings("features").values())
    terms = [term for term in terms_of(tokens) if tokens[term.start].isalnum()]
    single = {tokens[term.start] for term in terms if term.meaning not in features}
    is_free_of = len(terms) > 1 and tokens[-1] == "free" and "free" in single  # "ad-free"
    skipped = listed("fillers", "negations", "free")
    content = [term for term in terms if term.meaning in features or tokens[term.start] not in skipped]
    if not content:
        return Feature(None, frozenset(), is_wanted=True, must_be_free=False)
    head = next((term for term in content if term.meaning in features), content[-1])
    is_negated = is_free_of or not single.isdisjoint(listed("negations"))
    return Feature(
        head.meaning,
        frozenset(term.meaning for term in content) - {head.meaning},
        is_wanted=is_negated == head.is_opposite,
        must_be_free=not is_negated and not single.isdisjoint(listed("free")),
    )


@lru_cache(maxsize=4096)
def _clauses(statement: str) -> tuple[Tokens, ...]:
    """The clauses of the sentences that state something as a fact."""
    contrast = word_pattern("constraints", "contrasts")
    stated = (sentence for sentence in _SENTENCE_END.split(statement) if not is_doubtful(sentence))
    return tuple(tokens_of(clause) for sentence in stated for clause in contrast.split(sentence))


def _is_partial_denial(phrase: Tokens, after: Tokens) -> bool:
    """ "Some rooms have no balcony", "no parking fee", "no wifi in the lobby"."""
    spots = (after[i + 2] for i in range(len(after) - 2) if after[i] in ("in", "to") and after[i + 1] == "the")
    is_of_one_spot = not listed("wholes").issuperset(spots)
    return is_of_one_spot or bool(phrases_among(phrase, "partly") or phrases_among(after[:1], "paid"))


def _is_far(phrase: Tokens) -> bool:
    figures = [int(token) for token in phrase if token.isdecimal() and len(token) < 5]
    minutes = any(token.startswith("min") for token in phrase) and max(figures, default=0) > NEAR_MINUTES
    return minutes or bool(phrases_among(phrase, "far"))


def _phrase_span(clause: Tokens, term: Term) -> tuple[int, int]:
    """The stretch between commas and conjunctions that holds the term."""
    breaks = listed("conjunctions") | {","}
    before = range(term.start - 1, max(term.start - 2 * REACH, 0) - 1, -1)
    after = range(term.end, min(term.end + 2 * REACH, len(clause)))
    start = next((i + 1 for i in before if clause[i] in breaks), before.stop + 1)
    return start, next((i for i in after if clause[i] in breaks), after.stop)


def _nearest(clause: Tokens, head: Term, meaning: str) -> Term | None:
    start, end = _phrase_span(clause, head)
    near = (term for term in terms_of(clause) if term.meaning == meaning and start <= term.start < end)
    return min(near, key=lambda term: abs(term.start - head.start), default=None)


def _stance_on(clause: Tokens, term: Term, narrowed_by: frozenset[str]) -> Stance:
    stance = "absent" if _is_denied_after(clause, term) else _stance_from_before(clause, term, narrowed_by)
    if term.is_opposite:
        return "absent" if stance == "present" else "unclear"
    return stance


def _is_denied_after(clause: Tokens, term: Term) -> bool:
    """ "Pool: no", "pets are not allowed", "ad-free"."""
    after = clause[term.end : term.end + REACH]
    if after[:1] == ("free",) and term.meaning not in listed("often_free"):
        return after[1:2] != ("of",)
    while after and (after[0] in listed("copulas", "verbs_to_be") or after[0] in ":("):
        after = after[1:]
    if after[:1] and after[0] in _CROSSES:
        return True
    denial = next((end for end in range(len(after), 0, -1) if " ".join(after[:end]) in listed("denials_after")), 0)
    # A lone "no" must end the phrase: "parking: no charge" denies nothing.
    return denial > 1 or (denial == 1 and not (after[1:] and after[1].isalnum()))


def _stance_from_before(clause: Tokens, term: Term, narrowed_by: frozenset[str]) -> Stance:
    if " ".join(clause[max(term.start - 2, 0) : term.start]) in listed("free_of"):
        return "absent"
    nearby = range(term.start - 1, max(term.start - REACH, 0) - 1, -1)
    alone = {other.start for other in terms_of(clause) if other.end - other.start == 1}
    negations = listed("negations") | _CROSSES
    negation = next((i for i in nearby if clause[i] in negations and i in alone), None)
    if negation is None or clause[negation + 1] in listed("only"):
        return "present"
    between = [other for other in terms_of(clause) if negation < other.start < term.start]
    rest = [other for other in between if clause[other.start] not in listed("bridges")]
    rest = [other for other in rest if other.meaning not in narrowed_by]
    if not rest:
        return "absent"
    return _stance_in_a_list([clause[other.start] for other in rest], clause[term.end :])


def _stance_in_a_list(between: Sequence[str], after: Tokens) -> Stance:
    """ "No gym, spa or pool" denies the pool; "no gym, great pool" does not; "no fun at the pool" says too little."""
    if between[-1] in listed("alternatives"):
        return "absent"
    if between[-1] == ",":
        return "absent" if not listed("alternatives").isdisjoint(after[:3]) else "unclear"
    return "present" if "," in between or not listed("conjunctions").isdisjoint(between[:-1]) else "unclear"


def _price_stance(clause: Tokens, head: Term) -> Stance:
    """Whether the feature is free: "present" if so."""
    start, end = _phrase_span(clause, head)
    rivals = {*meanings("features").values(), *listed("lookalikes")} - {head.meaning}
    if any(start <= term.start < head.start and term.meaning in rivals for term in terms_of(clause)):
        start = head.start  # "free shuttle to the car park"
    elif (start, end) == (head.start, head.end) and start and clause[start - 1] != ",":
        start = max(start - 3, 0)  # "free wifi and parking"
    phrase = clause[start:end]
    said = phrases_among(phrase, "free", "paid")
    is_paid = not _CURRENCY_SIGNS.isdisjoint(phrase) or not listed("paid").isdisjoint(said)
    is_free = not listed("free").isdisjoint(said)
    if is_paid == is_free or (
        is_paid and any(word in listed("negations") for word in phrase) and " " not in "".join(said)
    ):
        return "unclear"
    if is_free and phrases_among(clause[start : head.start] + clause[head.end : end], "conditions"):
        return "unclear"
    return "present" if is_free else "absent"
