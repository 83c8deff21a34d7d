"""The judge: a trained local model that says whether a statement supports a claim, contradicts it, or does neither.

It reads words only. It says which figure is the one asked about, and code compares the figures.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from research_assets.models.findings import FindingStatus, Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.text.quantities import COUNT, UNLIMITED, Quantity, limits_in, quantities_in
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
_PUNCTUATION = re.compile(r"[,;:.(&/|]")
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


@dataclass(frozen=True)
class _Reading:
    """The chance that one statement speaks for the claim, or against it."""

    index: int
    is_for: bool
    chance: float
    is_sure: bool = False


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
    readings = list(_readings(claim, hearings, chances))
    if not (limits_in(claim) or _NEGATED.match(claim) or claim.endswith(ON_SOME_PLAN)):
        agreeing = {
            each.index: _unbracketed(statements[each.index]) for each in readings if each.is_sure and each.is_for
        }
        failed = _unconfirmed(claim, agreeing, subject, models)
        readings = [_Reading(r.index, True, UNSURE) if r.is_for and r.index in failed else r for r in readings]
    readings.sort(key=lambda each: -each.chance)
    # A surer reading is disputed only by another as sure.
    readings = [each for each in readings if each.chance >= _CERTAIN] or readings
    pro, con = (next((r.index for r in readings if r.is_sure and r.is_for is side), None) for side in (True, False))
    if pro is None and con is None:
        return Verdict(doubtful=tuple(dict.fromkeys(each.index for each in readings if each.chance >= UNSURE)))
    if pro is None:
        return Verdict("not_met", con, by="local_model")
    return Verdict("met" if con is None else "unknown", pro, con, "local_model")


def _readings(claim: str, hearings: list[_Hearing], chances: list[tuple[float, float]]) -> Iterator[_Reading]:
    """The fewer of the claim's words a statement has, the surer the judge must be, most of all to rule an item out."""
    has_figure = bool(limits_in(claim))
    for each, (contradicted, supported) in zip(hearings, chances, strict=True):
        share = _share_of(claim, each.statement) if each.is_within is None else 1
        min_for, min_against = (SURE_IN_ITS_WORDS,) * 2 if share > 0.5 else (SURE if share else _CERTAIN, _CERTAIN)
        if each.is_within is None:
            yield _Reading(each.index, False, contradicted, contradicted >= min_against)
        # Only a figure meets a figure: "long battery life" does not say how long.
        if each.is_within is not None or not has_figure:
            yield _Reading(each.index, each.is_within is not False, supported, supported >= min_for)


def _unconfirmed(claim: str, agreeing: dict[int, str], subject: str, models: LocalModels | None) -> set[int]:
    """The places of the supporting statements that fail when the judge is asked in two other ways."""
    # What truly supports "pool" also contradicts "no pool". A word in another sense seldom does both.
    denial = f"is not {claim[3:]}" if claim.startswith("is ") else f"no {claim}"
    denials = chances_of([(text, denial) for text in agreeing.values()], subject, models) or ()
    weak = {
        at: text
        for (at, text), (contradicted, _) in zip(agreeing.items(), denials, strict=False)
        if contradicted < _min_denial(_share_of(claim, text))
    }
    # A statement that also follows from the claim only restates it, as "Flat-rate pricing" does "flat rate".
    converses = chances_of([(_unbracketed(claim), text) for text in weak.values()], subject, models) or ()
    return {at for at, (_, follows) in zip(weak, converses, strict=False) if follows < _CERTAIN}


def _min_denial(share: float) -> float:
    """Only some of the claim's words suggest a neighbouring feature. Under half, no denial is sure enough."""
    return 0.5 if share in (0, 1) else SURE if share >= 0.5 else 1


def _share_of(claim: str, statement: str) -> float:
    """The share of the claim's words that the statement has."""
    asked = set(terms_of(claim))
    return len(asked.intersection(terms_of(statement))) / (len(asked) or 1)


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


def nearest(
    claim: str,
    statements: Sequence[str],
    embedder: LocalModels | None,
    min_score: float = _MIN_NEARNESS,
    max_embedded: int = _MAX_EMBEDDED,
) -> list[int]:
    """The places of the distinct statements that bear on the claim, nearest first by words, figures and meaning."""
    limits = limits_in(claim)
    limit = next(iter(limits), None)
    first = {text: at for at, text in reversed(list(enumerate(statements)))}
    words = {
        at: _share_of(claim, text)
        for text, at in first.items()
        if all(any(each.is_within(other) for each in _figures(text, other, claim)) for other in limits[1:])
    }
    shared = {at: share + bool(_figures(statements[at], limit, claim)) for at, share in words.items()}
    read = sorted((at for at in shared if embedder or shared[at]), key=lambda at: (-shared[at], at))[:max_embedded]
    cosines = embedder and len(read) > _MAX_SKIMMED and embedder.nearness(claim, [statements[at] for at in read])
    if not cosines:
        return read
    # A bare number may count anything, as in "Office 365", so it brings no statement near by itself.
    telling = words if limit and limit.dimension == COUNT else shared
    near = {at: cosine for at, cosine in zip(read, cosines, strict=True) if telling[at] / 3 + cosine >= min_score}
    return sorted(near, key=lambda at: -(shared[at] / 3 + near[at]))


def _figures(statement: str, limit: Quantity | None, claim: str) -> list[Quantity]:
    """Those of the limit's dimension. "Unlimited" has none, so it must be said of the noun that the claim counts.

    That is the last of its phrase: "unlimited messages" says nothing of "unlimited message history".
    """
    if limit is None:
        return []
    return [
        each
        for each in quantities_in(statement)
        if each.dimension == limit.dimension
        if each.low < UNLIMITED or set(_counted(claim, limit)[-1:]) <= set(_counted(statement, each))
    ]


def _counted(text: str, figure: Quantity) -> list[str]:
    """The terms of the phrase that follows the figure or, as in "History: unlimited", of all before it."""
    phrase = takewhile(terms_of, words_of(_PUNCTUATION.split(text[figure.end :])[0]))
    return terms_of(" ".join(phrase) or text[: figure.start])


def _hearings(claim: str, statements: Sequence[str], embedder: LocalModels | None) -> list[_Hearing]:
    """The statements nearest to the claim. One with figures of the claim's dimension is heard once for each."""
    limit, asked = next(iter(limits_in(claim)), None), set(terms_of(claim))
    read = nearest(claim, statements, embedder)
    if not limit and (digits := set(_DIGITS.findall(claim))):
        # The model would take "1080p" for "4K", and code cannot compare those.
        read = [at for at in read if not (own := set(_DIGITS.findall(statements[at]))) or digits <= own]
    # A row of scores, such as "Sound 8.5", says nothing in words, yet the model finds in it whatever is near.
    plain = [
        _Hearing(at, _unbracketed(text))
        for at in read
        if not _figures(text := statements[at], limit, claim)
        if asked.intersection(terms_of(text)) or not _SCORE_ROW.fullmatch(text)
    ]
    figures = [
        _Hearing(at, marked(statements[at], figure), is_within)
        for at in read
        for figure in _figures(statements[at], limit, claim)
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
