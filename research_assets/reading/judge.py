"""The judge: a trained local model that says whether a statement supports a claim, contradicts it, or does neither.

It reads words only. It says which figure is the one asked about, and code compares the figures.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from research_assets.models.findings import FindingStatus, Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.quantities import UNLIMITED, Quantity, limits_in, quantities_in
from research_assets.text.terms import terms_of, words_of

PRAISE = "the writer is pleased with it"
"""The claim that praise supports and a complaint contradicts."""
TONE = "the tone is positive"
"""The same where no subject is named, so that an opinion of anything counts."""
ON_SOME_PLAN = " on some plan"
"""Ends a claim that a dearer plan may meet."""
SURE = 0.9
"""The probability from which the judge's word is published. docs/accuracy.md says how it was chosen."""
SURE_IN_ITS_WORDS = 0.8
"""The same for a statement that has most of the claim's words, where it errs less often."""
UNSURE = 0.2

_SUBJECT = "ITEM"
_CERTAIN = 0.95
_MAX_EMBEDDED, _MAX_JUDGED, _MAX_SKIMMED = 60, 5, 2
_MIN_NEARNESS = 0.12
_NEGATED = re.compile(r"(?:no|not|without|ohne|keine?|sin|sans)\b", re.IGNORECASE)
_SCORE_ROW = re.compile(r"(?:\S+ ){1,3}[\d.,/]+")
_DIGITS = re.compile(r"\d+")
_TICKS: dict[str, FindingStatus] = {"": "met", "yes": "met", "no": "not_met"}


@dataclass(frozen=True)
class Verdict:
    status: FindingStatus = "unknown"
    index: int | None = None
    """The statement that decides. In a conflict, the one that supports the claim."""
    against: int | None = None
    """In a conflict, the statement that contradicts the claim."""
    by: Reader | None = None
    doubtful: tuple[int, ...] = ()
    """With `unknown`: statements that may settle it, for a better reader to look at."""


@dataclass(frozen=True)
class _Hearing:
    index: int
    statement: str
    is_within: bool | None = None
    """For a statement with one figure marked, what the arithmetic says of that figure."""


def verdict_on(
    claim: str, statements: Sequence[str], subject: str, models: LocalModels | None, *, skim: bool = False
) -> Verdict:
    """What the statements say of a claim about the subject, such as "free parking" or "under 7 kg".

    Both sides are heard. To `skim` is to read only two statements that have the claim's words, which is much quicker.
    Without the model, only a statement in the claim's very words settles it.
    """
    hearings = _hearings(claim, statements, None if skim else models)
    chances = chances_of([(each.statement, claim) for each in hearings], subject, models)
    if chances is None:
        return _by_the_letter(claim, statements, hearings)
    asked, has_figure = set(terms_of(claim)), bool(limits_in(claim))
    heard: list[tuple[float, bool, bool, int]] = []
    for each, (contradicted, supported) in zip(hearings, chances, strict=True):
        is_literal = each.is_within is not None or len(asked.intersection(terms_of(each.statement))) > len(asked) / 2
        least = SURE_IN_ITS_WORDS if is_literal else SURE
        if each.is_within is None:
            heard.append((contradicted, contradicted >= least, False, each.index))
        # Only a figure meets a figure: "long battery life" does not say how long.
        if each.is_within is not None or not has_figure:
            heard.append((supported, supported >= least, each.is_within is not False, each.index))
    if not (has_figure or _NEGATED.match(claim) or claim.endswith(ON_SOME_PLAN)):
        # What truly supports "pool" also contradicts "no pool". A word in another sense seldom does both.
        denial = f"is not {claim[3:]}" if claim.startswith("is ") else f"no {claim}"
        agreeing = [at for _, is_sure, is_for, at in heard if is_sure and is_for]
        denials = chances_of([(_unbracketed(statements[at]), denial) for at in agreeing], subject, models) or ()
        failed = {at for at, (contradicted, _) in zip(agreeing, denials, strict=False) if contradicted < 0.5}
        heard = [(UNSURE, False, *each[2:]) if each[2] and each[3] in failed else each for each in heard]
    heard.sort(key=lambda each: -each[0])
    if heard and heard[0][0] >= _CERTAIN:
        # A surer reading is disputed only by another as sure.
        heard = [each for each in heard if each[0] >= _CERTAIN]
    pro, con = (
        next((at for _, is_sure, is_for, at in heard if is_sure and is_for is side), None) for side in (True, False)
    )
    if pro is None and con is None:
        return Verdict(doubtful=tuple(dict.fromkeys(at for chance, *_, at in heard if chance >= UNSURE)))
    if pro is None:
        return Verdict("not_met", con, by="local_model")
    return Verdict("met" if con is None else "unknown", pro, con, "local_model")


def chances_of(
    pairs: Sequence[tuple[str, str]], subject: str, models: LocalModels | None
) -> list[tuple[float, float]] | None:
    """For each statement and claim about the subject, the chances that it is contradicted and that it is supported."""
    if models is None:
        return None
    return models.inference([as_input(statement, claim, subject) for statement, claim in pairs]) if pairs else []


def marked(statement: str, figure: Quantity) -> str:
    """The statement with one figure in brackets. The judge supports it if that is the figure asked about."""
    before, after = (_unbracketed(part) for part in (statement[: figure.start], statement[figure.end :]))
    return f"{before}[{statement[figure.start : figure.end]}]{after}"


def as_input(statement: str, claim: str, subject: str) -> tuple[str, str]:
    """The two texts that the model reads, in training too.

    The subject's name is hidden. A marked figure takes the place of the claim's own, so that there is none to compare.
    """
    if figure := re.search(r"\[.*?\]", statement):
        own = next(iter(limits_in(claim)), None)
        claim = f"{claim[: own.start]}{figure[0]}{claim[own.end :]}" if own else f"{claim} {figure[0]}"
    return _without_name(statement, subject, claim), f"{_SUBJECT}: {claim}"


def _without_name(statement: str, name: str, claim: str) -> str:
    """Replaces each run of the name's words that starts near the name's start, where the maker and the model stand."""
    asked = set(terms_of(claim))
    words = [word for word in re.findall(r"[\w+]+(?:[-.'’][\w+]+)*", name) if asked.isdisjoint(terms_of(word))]
    starts = [word for word in words[:3] if len(word) > 1 and not word.isdigit() and terms_of(word)]
    if not starts:
        return statement
    first, rest = ("|".join(map(re.escape, sorted(each, key=len, reverse=True))) for each in (starts, words))
    return re.sub(rf"(?<![\w-])(?:{first})(?: (?:{rest})(?![\w-]))*(?![\w-])", _SUBJECT, statement)


def _hearings(claim: str, statements: Sequence[str], embedder: LocalModels | None) -> list[_Hearing]:
    """The statements nearest to the claim. One with figures of the claim's dimension is heard once for each."""
    limits = limits_in(claim)
    limit = next(iter(limits), None)

    def figures_in(at: int, limit: Quantity | None) -> list[Quantity]:
        alike = [each for each in quantities_in(statements[at]) if limit and each.dimension == limit.dimension]
        # "Unlimited calls" says nothing of how many people.
        return [
            each for each in alike if each.low < UNLIMITED or asked.issuperset(terms_of(statements[at][each.end :])[:1])
        ]

    asked, first = set(terms_of(claim)), {text: at for at, text in reversed(list(enumerate(statements)))}
    shared = {
        at: len(asked.intersection(terms_of(text))) / (len(asked) or 1) + bool(figures_in(at, limit))
        for text, at in first.items()
        if all(any(each.is_within(other) for each in figures_in(at, other)) for other in limits[1:])
    }
    read = sorted((at for at in shared if embedder or shared[at]), key=lambda at: (-shared[at], at))[:_MAX_EMBEDDED]
    if embedder and len(read) > _MAX_SKIMMED and (cosines := embedder.nearness(claim, [statements[at] for at in read])):
        near = {at: shared[at] / 3 + cosine for at, cosine in zip(read, cosines, strict=True)}
        read = sorted((at for at in read if near[at] >= _MIN_NEARNESS), key=lambda at: -near[at])
    if not limit and (digits := set(_DIGITS.findall(claim))):
        # The model would take "1080p" for "4K", and code cannot compare those.
        read = [at for at in read if not (own := set(_DIGITS.findall(statements[at]))) or digits <= own]
    # A row of scores, such as "Sound 8.5", says nothing in words, yet the model finds in it whatever is near.
    read = [at for at in read if shared[at] or not _SCORE_ROW.fullmatch(statements[at])]
    plain = [_Hearing(at, _unbracketed(statements[at])) for at in read if not figures_in(at, limit)]
    figures = [
        _Hearing(at, marked(statements[at], figure), is_within)
        for at in read
        for figure in figures_in(at, limit)
        if limit and (is_within := figure.is_within(limit)) is not None
    ]
    depth = _MAX_JUDGED if embedder else _MAX_SKIMMED
    return figures[: depth + 2] + plain[: depth // 2 if limit else depth]


def _by_the_letter(claim: str, statements: Sequence[str], hearings: list[_Hearing]) -> Verdict:
    """Settled by "Free parking" for "free parking", and by "RAM: 8 GB" for "16GB RAM"."""
    for at, statement in enumerate(statements):
        label, _, value = statement.partition(":")
        if label.strip(" .").casefold() == claim.casefold() and (status := _TICKS.get(value.strip(" .").lower())):
            return Verdict(status, at, by="rules")
    for each in hearings:
        label, _, value = each.statement.partition(": ")
        is_bare = each.is_within is not None and re.fullmatch(r"\[.*\]", value)
        if is_bare and set() < set(words_of(label)) <= set(words_of(claim)):
            return Verdict("met" if each.is_within else "not_met", each.index, by="rules")
    return Verdict()


def _unbracketed(text: str) -> str:
    return text.replace("[", "(").replace("]", ")")
