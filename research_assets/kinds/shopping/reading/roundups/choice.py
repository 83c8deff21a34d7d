"""Decides which names are picks. Each step scores named signals, and the next step's signals use those scores."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from research_assets.kinds.shopping.reading.roundups.proposals import Place, Proposal, Series, find_places, gather
from research_assets.kinds.shopping.reading.roundups.sections import sections_of
from research_assets.kinds.shopping.reading.roundups.series_signals import member_signals, series_signals
from research_assets.kinds.shopping.reading.roundups.setting import Setting
from research_assets.kinds.shopping.reading.roundups.signals import NameSignals
from research_assets.kinds.shopping.reading.roundups.spellings import VARIANT, name_words
from research_assets.kinds.shopping.reading.scorer import Weights, chance, score

_HOPELESS = 0.008
_SHARE_OF_THE_BEST, _ALWAYS_ENOUGH, _MIN_BEST = 0.55, 0.45, 0.35
_MIN_LIST, _MIN_LIST_ON_A_GENERAL_PAGE = -0.5, 1
_MIN_PICKS, _USUAL_PICKS, _MAX_PICKS, _MAX_JUDGED = 2, 12, 300, 40


@dataclass(frozen=True)
class Hints:
    """What is known from outside the page."""

    judge: Callable[[str, list[str]], Sequence[float] | None] | None = None
    """How near in meaning each sentence is to a kind of thing; None if there is no model to say."""
    names: Sequence[str] = ()
    """Those that another source lists, or that a language model proposes."""


class Choice:
    """The steps run in the order of their methods. `decide` runs them all."""

    def __init__(self, setting: Setting, declared: Sequence[str], hints: Hints) -> None:
        self.setting, self._declared, self._hints = setting, declared, hints
        self.places, self.series = find_places(setting)
        self._signals = NameSignals(setting, self.places)
        doubtful = (place for place in self.places if len(place.spellings) > 1)
        self.readings = {p: [self._signals.of_spelling(p, spelling) for spelling in p.spellings] for p in doubtful}
        """The signals of each spelling, for each place that has several."""
        self.proposals: dict[str, Proposal] = {}
        self.finalists: list[Proposal] = []
        self.leading: Series | None = None
        """The page's list, if it has one."""

    def decide(self, weights: Mapping[str, Weights]) -> list[Proposal]:
        self.spell(weights["spelling"])
        self.score_names(weights["name"])
        self.score_series(weights["list"], weights["name"])
        return self.picks(weights[self.last_decision])

    def spell(self, weights: Weights) -> None:
        """Settles which name each place holds, and gathers the signals of names and series."""
        for place, readings in self.readings.items():
            scores = {each: score(signals, weights) for each, signals in zip(place.spellings, readings, strict=True)}
            place.spellings = sorted(scores, key=scores.__getitem__, reverse=True)
        self.proposals = gather(self.places, self._declared, self._hints.names, self.setting)
        for series in self.series:
            # What recurs under every pick, such as "Pros", is a label.
            counts = Counter(place.key for place in series.places)
            series.places = [p for p in series.places if counts[p.key] == 1 or not self._signals.is_label(p.name)]
        self.series = [series for series in self.series if len(series.places) > 1]
        # A place's section is that in its longest series.
        for series in sorted(self.series, key=lambda series: len(series.places)):
            series.sections = sections_of(series.places, self.setting.blocks)
            for place, section in zip(series.places, series.sections, strict=True):
                place.section = section
        for series in self.series:
            series.members = list(dict.fromkeys(self.proposals[place.key] for place in series.places))
            self.describe(series.members)
            series.signals = series_signals(series, self.setting)

    def describe(self, proposals: Iterable[Proposal]) -> None:
        """Gives them their signals. That is slow, and a page with a list needs them only for its series."""
        for proposal in proposals:
            proposal.signals = proposal.signals or self._signals.of_proposal(proposal)

    def score_names(self, weights: Weights) -> None:
        """Each name by itself, and from that what each series' members are like."""
        for proposal in self.proposals.values():
            proposal.score = score(proposal.signals, weights) if proposal.signals else -math.inf
        for series in self.series:
            scores = sorted([member.score for member in series.members])
            series.signals["members_score"] = fmean([min(max(each, -8), 2) for each in scores]) / 4
            series.signals["likely_members"] = math.log(sum(map(chance, scores[-_USUAL_PICKS:])) + 0.1)

    def score_series(self, weights: Weights, of_names: Weights) -> None:
        """Finds the page's list, if it has one, and gives each name that may be a pick its last signals."""
        for series in self.series:
            series.score = score(series.signals, weights)
        self.series.sort(key=lambda series: -series.score)
        least = _MIN_LIST_ON_A_GENERAL_PAGE if self.setting.is_general else _MIN_LIST
        self.leading = leading = next((series for series in self.series if series.score > least), None)
        if leading:
            verdicts = member_signals(leading, self.setting)
        else:
            self.describe(self.proposals.values())
            self.score_names(of_names)
            hopeful = (p for p in self.proposals.values() if p.places and (chance(p.score) >= _HOPELESS or p.is_hinted))
            verdicts = {p: p.signals | self._signals.in_context(p) for p in hopeful}
        # Structured data that shares nothing with the visible list describes a carousel beside it.
        trusts_data = not leading or any(member.is_declared for member in leading.members)
        for proposal in self.proposals.values():
            proposal.verdict = verdicts.get(proposal, {})
            if (proposal.is_declared and trusts_data) or (proposal.is_hinted and proposal.verdict):
                proposal.verdict["declared_as_an_item" if proposal.is_declared else "named_by_another_source"] = 1
        self.finalists = sorted((p for p in self.proposals.values() if p.verdict), key=lambda p: -p.score)
        if self.setting.is_general or (self.setting.promises_picks and not leading):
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
        best = fmean([proposal.chance for proposal in ranked[:_MIN_PICKS]] or [0])
        main = {self.proposals[place.key]: place for place in reversed(self.leading.places if self.leading else [])}
        likely = [proposal for proposal in ranked if proposal.chance >= min(_SHARE_OF_THE_BEST * best, _ALWAYS_ENOUGH)]
        chosen: list[Proposal] = []
        for proposal in sorted(likely, key=lambda proposal: proposal not in main)[:_MAX_PICKS]:
            if not any(_is_same(proposal, other, main) for other in chosen):
                chosen.append(proposal)
        if len(chosen) < _MIN_PICKS or best < _MIN_BEST:
            chosen = [pick for pick in chosen if pick.is_hinted and pick.chance >= _MIN_BEST]

        def position(proposal: Proposal) -> tuple[float, int]:
            place = main.get(proposal) or next(iter(proposal.titles or proposal.places), None)
            return (place.block.index, place.span.start) if place else (math.inf, self._declared.index(proposal.name))

        return sorted(chosen, key=position)

    def _judge_kinds(self) -> None:
        """The model is slow, so it is asked only where neither the title nor a list says what the names are."""
        judged, kind = [each for each in self.finalists if each.places][:_MAX_JUDGED], self.setting.wish.topic
        if not (self._hints.judge and kind and len(judged) > _MIN_PICKS):
            return
        nearness = self._hints.judge(kind, [(p.titles or p.places)[0].sentence(self.setting) for p in judged])
        if nearness and (spread := pstdev(nearness)):
            signal = "kind_by_the_model_on_a_general_page" if self.setting.is_general else "kind_by_the_model"
            for proposal, value in zip(judged, nearness, strict=True):
                proposal.verdict[signal] = (value - fmean(nearness)) / spread


def _is_same(one: Proposal, other: Proposal, listed: Mapping[Proposal, Place]) -> bool:
    """One name is the other with words added, or with a description exchanged."""
    a, b = set(name_words(one.name)), set(name_words(other.name))
    if a.isdisjoint(b) or (one.is_declared and other.is_declared):
        return False
    has_variant = any(map(VARIANT.search, a ^ b))
    if one in listed and other in listed and listed[one].is_title:
        # Two like entries of the page's own list are two things, however alike their names.
        return not has_variant and (a < b or b < a) and listed[one].block.box.style != listed[other].block.box.style
    is_reworded = len(a & b) >= max(2, min(len(a), len(b)) * 2 / 3) and not (has_variant and (one.titles or not listed))
    return a <= b or b <= a or is_reworded
