"""Decides which names are picks. Each step scores named signals, and the next step's signals use those scores."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from research_assets.kinds.shopping.reading.roundups.proposals import (
    Place,
    Proposal,
    Series,
    find_places,
    gather,
    places_of,
)
from research_assets.kinds.shopping.reading.roundups.series_signals import member_signals, series_signals
from research_assets.kinds.shopping.reading.roundups.setting import Setting
from research_assets.kinds.shopping.reading.roundups.signals import NameSignals
from research_assets.kinds.shopping.reading.roundups.spellings import VARIANT, name_key
from research_assets.kinds.shopping.reading.scorer import Signals, Weights, chance, score, softmax

KindJudge = Callable[[str, list[str]], Sequence[float] | None]
"""How near in meaning each sentence is to a kind of thing; None if there is no model to say."""

_OF_MEMBERS = (
    *("named_in_its_section", "links_to_another_site", "only_in_asides", "opens_with_a_common_word"),
    *("lower_case_words", "capitalized_in_prose", "model_code", "reads_as_a_sentence"),
)
_HOPELESS = 0.008
_SHARE_OF_THE_BEST = 0.5
_ALWAYS_ENOUGH = 0.45
_MIN_BEST_CHANCE = {"pick": 0.28, "prose": 0.35}
_DOUBT_ON_A_GENERAL_PAGE = 0.3
_FEWEST = 2
_USUAL_LIST = 12
_MAX_ALIKE = 30
_MAX_JUDGED = 40


@dataclass(frozen=True)
class Hints:
    """What is known from outside the page."""

    judge: KindJudge | None = None
    names: Sequence[str] = ()
    """Those that another source lists, or that a language model proposes."""


class Choice:
    """The steps run in the order of their methods. `decide` runs them all."""

    def __init__(self, setting: Setting, declared: Sequence[str], hints: Hints) -> None:
        self.setting, self._declared, self._hints = setting, declared, hints
        self._signals = NameSignals(setting)
        self.places, self.series = find_places(setting)
        self.proposals: dict[str, Proposal] = {}
        self.finalists: list[Proposal] = []
        self.leading: Series | None = None
        """The page's list, if it has one."""

    def decide(self, weights: Mapping[str, Weights]) -> list[Proposal]:
        self.spell(weights["spelling"])
        self.score_names(weights["name"])
        self.score_series(weights["list"])
        return self.picks(weights[self.last_decision])

    def readings(self) -> Iterator[tuple[Place, list[Signals]]]:
        """Each place that can be read in several ways, with the signals of each way."""
        uses = Counter(name_key(spelling.name) for place in self.places for spelling in place.spellings)
        for place in self.places:
            if len(place.spellings) > 1:
                yield (
                    place,
                    [self._signals.of_spelling(place, spelling, uses) for spelling in place.spellings],
                )

    def spell(self, weights: Weights) -> None:
        """Settles which name each place holds, and gathers the signals of names and series."""
        for place, readings in self.readings():
            scores = [score(signals, weights) for signals in readings]
            place.spellings = [place.spellings[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at])]
        known = {place.key for place in self.places}
        hinted = [p for name in self._hints.names if name_key(name) not in known for p in places_of(name, self.setting)]
        self.proposals = gather([*self.places, *hinted], self._declared)
        for series in self.series:
            # What recurs under every pick, such as "Pros", is a label.
            counts = Counter(place.key for place in series.places)
            series.places = [p for p in series.places if counts[p.key] == 1 or not self._signals.is_label(p.name)]
        self.series = [series for series in self.series if len(series.places) > 1]
        # A place's section ends at the next member of its longest series.
        for series in sorted(self.series, key=lambda series: len(series.places)):
            series.signals = series_signals(series, self.setting)
        for proposal in self.proposals.values():
            proposal.signals = self._signals.of_proposal(proposal)

    def score_names(self, weights: Weights) -> None:
        """Each name by itself, and from that what each series' members are like."""
        _rescore(self.proposals.values(), weights)
        for series in self.series:
            members = self.members(series)
            chances = sorted([chance(member.score) for member in members])
            is_backed = self.setting.purpose.promises_picks or series.signals["series_has_figures"] > 0.5
            series.signals |= {
                "nothing_says_they_are_picks": not (
                    is_backed or any(m.signals.get("named_in_its_section") for m in members)
                ),
                "members_are_likely": fmean(chances),
                "members_score": fmean([min(max(member.score, -8), 2) for member in members]) / 4,
                "likely_members": math.log(sum(chances[-_USUAL_LIST:]) + 0.1),
                **{f"members_{name}": fmean([m.signals.get(name, 0) for m in members]) for name in _OF_MEMBERS},
            }

    def score_series(self, weights: Weights) -> None:
        """The series compete to be the page's list, with each other and with there being none."""
        _rescore(self.series, weights)
        *shares, no_list = softmax([*(series.score for series in self.series), 0])
        listed: dict[Proposal, float] = defaultdict(float)
        for series, share in zip(self.series, shares, strict=True):
            for member in self.members(series) if share > _HOPELESS else ():
                listed[member] += share
        likeliest = max(self.series, key=lambda series: series.score, default=None)
        # The headings of a general article are seldom its picks.
        self.leading = likeliest if no_list < (_DOUBT_ON_A_GENERAL_PAGE if self.setting.is_general else 0.5) else None
        members = member_signals(self.leading, self.members(self.leading), self.setting) if self.leading else {}
        hinted = set(map(name_key, self._hints.names))
        # Structured data that shares nothing with the visible list describes a carousel beside it.
        trusts_data = not members or any(member.is_declared for member in members)
        self.finalists = []
        for proposal in sorted(self.proposals.values(), key=lambda proposal: -proposal.score):
            outside = {
                "declared_as_an_item": proposal.is_declared and trusts_data,
                "named_by_another_source": name_key(proposal.name) in hinted,
            }
            if proposal in members:
                proposal.verdict = (
                    members[proposal]
                    | outside
                    | {"in_lists_that_agree": listed[proposal], "its_list_is_doubtful": no_list}
                )
            elif not (any(outside.values()) or chance(proposal.score) >= _HOPELESS):
                continue
            elif members:
                proposal.verdict = outside | {
                    "outside_the_list": 1,
                    "score_by_itself": proposal.score,
                    "page_has_a_list": 1 - no_list,
                    "in_a_rival_list": listed[proposal],
                    "only_in_sentences": not proposal.titles,
                }
            else:
                proposal.verdict = outside | proposal.signals | {"in_a_rival_list": listed[proposal]}
            self.finalists.append(proposal)
        purpose = self.setting.purpose
        if self.setting.is_general or (purpose.promises_picks and not members):
            self._judge_kinds()

    @property
    def last_decision(self) -> str:
        """Without a list, the same signals weigh otherwise: a heading says little, and a sentence much."""
        return "pick" if self.leading else "prose"

    def picks(self, weights: Weights) -> list[Proposal]:
        """The best names that do not clash, in the page's order."""
        for proposal in self.finalists:
            proposal.chance = chance(score(proposal.verdict, weights))
        ranked = sorted(self.finalists, key=lambda proposal: -proposal.chance)
        best = fmean([proposal.chance for proposal in ranked[:_FEWEST]] or [0])
        main = {self.proposals[place.key]: place for place in reversed(self.leading.places if self.leading else [])}
        chosen: list[Proposal] = []
        by_word: dict[str, list[Proposal]] = defaultdict(list)
        for proposal in sorted(ranked, key=lambda proposal: proposal not in main):
            alike = (other for word in proposal.words for other in by_word[word][:_MAX_ALIKE])
            if proposal.chance >= min(_SHARE_OF_THE_BEST * best, _ALWAYS_ENOUGH) and not any(
                _is_same(proposal, o, main) for o in alike
            ):
                chosen.append(proposal)
                for word in set(proposal.words):
                    by_word[word].append(proposal)
        order = {proposal: at for at, proposal in enumerate(self.proposals.values())}

        def position(proposal: Proposal) -> tuple[float, int]:
            place = main.get(proposal) or next(iter(proposal.titles or proposal.places), None)
            return (place.block.index, place.span.start) if place else (math.inf, order[proposal])

        least = _MIN_BEST_CHANCE[self.last_decision]
        if len(chosen) < _FEWEST or best < least:
            chosen = [pick for pick in chosen if pick.verdict["named_by_another_source"] and pick.chance >= least]
        return sorted(chosen, key=position)

    def members(self, series: Series) -> list[Proposal]:
        return list(dict.fromkeys(self.proposals[place.key] for place in series.places))

    def _judge_kinds(self) -> None:
        """The model is slow, so it is asked only where neither the title nor a list says what the names are."""
        judged = [proposal for proposal in self.finalists if proposal.places][:_MAX_JUDGED]
        kind = self.setting.wish.topic
        if not (self._hints.judge and kind and len(judged) > _FEWEST):
            return
        nearness = self._hints.judge(kind, [(p.titles or p.places)[0].sentence(self.setting) for p in judged])
        if nearness and (spread := pstdev(nearness)):
            for proposal, value in zip(judged, nearness, strict=True):
                name = "member_of_the_kind_by_the_model" if "in_the_list" in proposal.verdict else "kind_by_the_model"
                proposal.verdict[name] = (value - fmean(nearness)) / spread


def _rescore(scored: Iterable[Proposal | Series], weights: Weights) -> None:
    for each in scored:
        each.score = score(each.signals, weights)


def _is_same(one: Proposal, other: Proposal, listed: Mapping[Proposal, Place]) -> bool:
    """One name is the other with words added, or with a description exchanged."""
    a, b = set(one.words), set(other.words)
    has_variant = any(map(VARIANT.search, a ^ b))
    if one in listed and other in listed and listed[one].form != "mark":
        # Two like entries of the page's own list are two things, however alike their names.
        return not has_variant and (a < b or b < a) and listed[one].block.box.style != listed[other].block.box.style
    if one.is_declared and other.is_declared:
        return False
    is_reworded = len(a & b) >= max(2, min(len(a), len(b)) * 2 / 3) and not (has_variant and (one.titles or not listed))
    return a <= b or b <= a or is_reworded
