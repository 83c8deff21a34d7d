"""Reads the best passages, and chooses the short answer among those that they give."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import exp

from research_assets.kinds.answers.claims import context_of
from research_assets.kinds.answers.models import Answer, Hop, Passage, PassageFinding
from research_assets.models.sources import Quote
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.answerer import (
    EFFECTS,
    SURE,
    SURE_OF_YES_OR_NO,
    YES_OR_NO,
    ShortAnswer,
    nearest_excerpts,
    read,
    word_shares,
)
from research_assets.reading.excerpts import Excerpt, without_markup
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of

MAX_PASSAGES_READ = 12
_RERANKED, _READ = 24, 10
_LIKELY_EFFECT, _LIKELY, _RIVAL = 0.2, 0.5, 0.75
_CLOSE_LAG, _MAX_LAG = 2, 4
_VOTE_LAG, _MAJORITY = 3, 0.6
_UNRELATED, _RELEVANCE_OF_STEPS, _OUTCOME_WEIGHT = -9, 3.5, 20
_OUTCOME = re.compile(r"(?i)\beffects? of .+? on (.+?)(?:,? (?:compared (?:with|to)|versus|vs)\b|\?|$)")
_NEXT_PART = re.compile(r"(?i)(?<=\?)\s+(?:and )?(?=\S.*\?)|,? and (?=(?:who|what|when|where|which|why|how)\b)")
_HOW_TO = re.compile(r"(?i)how (?:to|(?:do|can|should) (?:I|we|you))\b")
_CAPITALIZED = re.compile(r"(?<=\w )[A-Z]\w+")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


@dataclass
class Reading:
    """What the passages say to a question. An answer's `index` is its place in `passages`."""

    passages: Sequence[Passage]
    answers: dict[str, list[ShortAnswer]] = field(default_factory=dict)
    """For each part of the question: its answer, and then those of other documents that disagree."""
    likely: list[int] = field(default_factory=list)
    """The places of the passages that may well give a short answer, the likeliest first."""
    may_answer: bool = False
    """False only if the model read them, and found nothing like an answer."""

    @property
    def has_a_value(self) -> bool:
        """Whether an answer is a value, from a passage that the reranker does not find wholly unrelated."""
        values = (each for found in self.answers.values() for each in found if each.kind == "value")
        return any((self.passages[each.index].relevance or 0) > _UNRELATED for each in values)

    @property
    def _cited(self) -> list[str]:
        return [self.passages[each.index].id for found in self.answers.values() for each in found]

    def hops_to_answers(self, hops: Sequence[Hop]) -> list[Hop]:
        """Those that led to a short answer, or all where there is none."""
        reached = set(self._cited)
        for hop in reversed(hops):
            if hop.found in reached:
                reached.add(hop.led_by)
        return [hop for hop in hops if hop.found in reached or not reached]

    def best_first(self, hops: Sequence[Hop], count: int) -> list[Passage]:
        """Those that answer, even past `count`, then those likely to, then the rest. A hop follows what led to it."""
        cited, places = self._cited, [*self.likely, *range(len(self.passages))]
        by_id, leads = {each.id: each for each in self.passages}, {hop.found: hop.led_by for hop in hops}

        def chains(ids: Sequence[str]) -> list[str]:
            return list(dict.fromkeys(each for key in ids for each in (leads.get(key), key) if each and each in by_id))

        order = chains([*cited, *(self.passages[at].id for at in places)])
        return [by_id[key] for key in order[: max(count, len(chains(cited)))]]

    def add_findings(self, answer: Answer) -> None:
        """The passages must have their sources by now."""
        found = {part: list(self._findings(part)) for part in self.answers}
        if answered := [each for each in found.values() if each]:
            (answer.short_answer, *answer.disagreeing), *others = answered
            answer.further = [each for findings in others for each in findings]
            answer.unanswered = [part for part in found if not found[part]]

    def _findings(self, part: str) -> Iterator[PassageFinding]:
        for each in self.answers[part]:
            if source_id := self.passages[each.index].source_id:
                yield PassageFinding(
                    text=each.text,
                    passage=self.passages[each.index].id,
                    question=part * (len(self.answers) > 1),
                    quote=Quote(text=each.excerpt.text, source_id=source_id),
                    table_header=each.excerpt.table_header,
                    lead_in=each.excerpt.lead_in,
                    by="local_model",
                )


def read_passages(
    question: str, passages: Sequence[Passage], hops: Sequence[Hop], models: LocalModels | None
) -> Reading:
    reading, parts = Reading(passages), [f"{part.rstrip('?')}?" for part in _NEXT_PART.split(question)]
    excerpts = [Excerpt(each.text, context_of(each), each.table_header) for each in passages[:MAX_PASSAGES_READ]]
    for part in parts if len(parts) > 1 else [question]:
        ranked = _ranked(part, excerpts, models)
        given = dict.fromkeys(_conclusions(part, passages, excerpts, hops, models), 0.0)
        # The name that leads to a conclusion is a step on the way, and no rival to it.
        reached = {passages[each.index].id for each in given if each.chance >= SURE}
        steps = {hop.name for hop in hops if hop.found in reached}
        direct = zip(read(part, list(ranked), models), ranked.values(), strict=False)
        given |= {each: lag for each, lag in direct if not any(map(each.agrees_with, steps))}
        near = [each for each, lag in given.items() if each.kind in EFFECTS or lag <= _max_lag(each)]
        named = [each for each in near if each.kind in EFFECTS or _has_the_names(part, each, passages[each.index])]
        reading.may_answer |= not given or any(_may_answer(each, passages[each.index], each in named) for each in near)
        sure = [each for each in named if each.chance >= SURE and _is_borne_out(each, given, passages)]
        reading.answers[part] = [] if _is_ambiguous(sure, near) else _with_rivals(sure, given, passages)
        reading.likely += [
            each.index
            for each in sorted(near, key=partial(_weight, given), reverse=True)
            if each.kind != "passage" and _is_likely(each)
        ]
    return reading


def _max_lag(answer: ShortAnswer) -> float:
    """Among ten excerpts the answerer often finds a false answer, mostly in one that the reranker puts far behind."""
    return _CLOSE_LAG if answer.kind == "passage" else _MAX_LAG


def _is_likely(answer: ShortAnswer) -> bool:
    return answer.chance >= (_LIKELY_EFFECT if answer.kind in EFFECTS else _LIKELY)


def _may_answer(answer: ShortAnswer, passage: Passage, has_the_names: bool) -> bool:
    relevance = passage.relevance or 0
    if answer.kind == "passage":
        return relevance >= _RELEVANCE_OF_STEPS or (_is_likely(answer) and (has_the_names or relevance > 0))
    if answer.kind in YES_OR_NO and not has_the_names:
        # A rule for all flights may answer for one to Tokyo, but so may one for another product.
        return relevance > 0 and answer.chance >= SURE
    return _is_likely(answer)


def _has_the_names(question: str, answer: ShortAnswer, passage: Passage) -> bool:
    """Asked about one product, the answerer will answer for another."""
    names = set(terms_of(" ".join(_CAPITALIZED.findall(question))))
    is_in_title_case = 2 * len(names) > len(question.split()) + 2
    said = terms_of(" ".join([passage.title, *passage.headings, passage.text, *answer.excerpt]))
    return is_in_title_case or names <= set(said)


def _is_borne_out(answer: ShortAnswer, lags: Mapping[ShortAnswer, float], passages: Sequence[Passage]) -> bool:
    if answer.kind == "value" and _HOW_TO.match(answer.question):
        return False  # A few words cut from some steps are often the wrong ones.
    if answer.kind == "passage":
        # The reranker knows better than the answerer whether steps are the right ones.
        is_best = not lags[answer] and (passages[answer.index].relevance or 0) >= _RELEVANCE_OF_STEPS
        return is_best and not without_markup(answer.text).endswith(":")
    asked, said = set(terms_of(answer.question)), terms_of(answer.excerpt.as_read())
    is_on_it = 2 * len(asked.intersection(said)) >= len(asked)
    if answer.kind in YES_OR_NO and not (is_on_it and answer.chance >= SURE_OF_YES_OR_NO):
        return False
    # A document states a fact several times, among many that are like it. So its excerpts vote.
    voters = [each for each in lags if _document(passages[each.index]) == _document(passages[answer.index])]
    against = sum(_weight(lags, each) for each in voters if answer.contradicts(each))
    votes = sum(_weight(lags, each) for each in voters if answer.agrees_with(each.text))
    return votes >= _MAJORITY * (votes + against)


def _is_ambiguous(sure: Sequence[ShortAnswer], near: Sequence[ShortAnswer]) -> bool:
    """Whether the passage of the best value gives another too, such as an old and a new one."""
    values = [each for each in sure[:1] if each.kind == "value"]
    return any(a.index == b.index and b.chance >= _RIVAL and a.contradicts(b) for a in values for b in near)


def _ranked(question: str, passages: Sequence[Excerpt], models: LocalModels | None) -> dict[tuple[int, Excerpt], float]:
    """The best excerpts by the reranker, their passage's place and their words, each with its lag behind the first."""
    if outcome := _OUTCOME.search(question):
        # A trial's title, aims and methods repeat what it compared. Its result is found by the outcome's words.
        shares = word_shares(outcome[1], [each._replace(context="") for each in passages])
        best = sorted(shares, key=lambda each: (-shares[each], each[0]))[:_RERANKED]
        near = [(at, each._replace(context=passages[at].context)) for at, each in best]
        priors = [_OUTCOME_WEIGHT * (1 - shares[each]) for each in best]
    else:
        near = nearest_excerpts(question, passages, None, _RERANKED, rank_cost=0.03)
        priors = [0.3 * at + 0.15 * rank for rank, (at, _) in enumerate(near)]
    logits = models.relevance(question, [each.as_read() for _, each in near]) if models and near else None
    costs = [prior - logit for prior, logit in zip(priors, logits or [0] * len(near), strict=True)]
    return {near[at]: costs[at] - min(costs) for at in sorted(range(len(near)), key=costs.__getitem__)[:_READ]}


def _weight(lags: Mapping[ShortAnswer, float], answer: ShortAnswer) -> float:
    return answer.chance * exp(-lags[answer] / _VOTE_LAG)


def _conclusions(
    question: str, passages: Sequence[Passage], excerpts: list[Excerpt], hops: Sequence[Hop], models: LocalModels | None
) -> Iterator[ShortAnswer]:
    """What the passage that a hop reached answers, when it is read after the sentence that led to it."""
    places = {passage.id: at for at, passage in enumerate(passages[: len(excerpts)])}
    for hop in (hop for hop in hops if {hop.found, hop.led_by} <= places.keys()):
        if not (bridge := _bridge(question, passages[places[hop.led_by]], hop.name)):
            continue
        at = places[hop.found]
        nearest = nearest_excerpts(question, [excerpts[at]], None, 1)
        for each in read(question, [(at, each._replace(lead_in=bridge)) for _, each in nearest], models):
            if each.kind == "value" and each.text in each.excerpt.text and each.text not in bridge:
                yield each


def _bridge(question: str, passage: Passage, name: str) -> str:
    """The sentence that ties the name to the question, under its heading if only that has the question's words."""
    asked, naming = set(terms_of(question)), [each for each in split_sentences(passage.text) if name in each]
    headed = [f"{heading}: {each}" for heading in passage.headings[-1:] for each in naming]
    for sentences in (naming, headed):
        shared = {each: len(asked.intersection(terms_of(each))) for each in sentences}
        if any(shared.values()):
            return max(shared, key=shared.__getitem__)
    return ""


def _with_rivals(
    sure: Sequence[ShortAnswer], lags: Mapping[ShortAnswer, float], passages: Sequence[Passage]
) -> list[ShortAnswer]:
    """The best answer, and one for each document that disagrees. Dated ones take their places from the newest down."""
    if not sure:
        return []
    best = min(sure, key=lambda each: each.kind == "passage")
    kept = {_document(passages[best.index]): best}
    for each, lag in lags.items():
        is_dated = bool(_date(passages[best.index]) and _date(passages[each.index]))
        # Another version of a figure is often in other words, and so far behind.
        is_version = _is_figure(best) and _is_figure(each) and (is_dated or bool(_units(best) & _units(each)))
        is_rival = each.chance >= SURE and (lag <= _CLOSE_LAG or is_version)
        if is_rival and all(each.contradicts(other) for other in kept.values()):
            kept.setdefault(_document(passages[each.index]), each)
    dates = {each: _date(passages[each.index]) for each in kept.values()}
    newest = iter(sorted(filter(dates.get, dates), key=dates.__getitem__, reverse=True))
    return [next(newest) if date else each for each, date in dates.items()]


def _is_figure(answer: ShortAnswer) -> bool:
    return answer.kind == "value" and any(map(str.isdigit, answer.text))


def _units(answer: ShortAnswer) -> set[str]:
    """Any two dates are of one unit."""
    return set(filter(str.isalpha, terms_of(_YEAR.sub("year", answer.text))))


def _document(passage: Passage) -> str:
    return passage.url.partition("#")[0]


def _date(passage: Passage) -> str:
    """A document with no date of its own may have a year in its title."""
    return passage.date or max(_YEAR.findall(passage.title), default="")
