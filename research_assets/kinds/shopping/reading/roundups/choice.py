"""Decides which names are picks, and makes their items. Each step's signals use the scores of the step before."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import compress
from statistics import fmean
from typing import Literal

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.roundups.declared import declared_items, merged
from research_assets.kinds.shopping.reading.roundups.facts import item_of
from research_assets.kinds.shopping.reading.roundups.gathering import Picks, RoundupPick, sections_of
from research_assets.kinds.shopping.reading.roundups.proposals import Place, Proposal, Series, find_places, gather
from research_assets.kinds.shopping.reading.roundups.relevance import wish_of
from research_assets.kinds.shopping.reading.roundups.setting import Setting
from research_assets.kinds.shopping.reading.roundups.signals import NameSignals, member_signals, series_signals
from research_assets.kinds.shopping.reading.roundups.spellings import VARIANT, name_words
from research_assets.kinds.shopping.reading.scorer import Weights, chance, score

_HOPELESS = 0.008
_SHARE_OF_THE_BEST, _ALWAYS_ENOUGH, _MIN_BEST = 0.55, 0.45, 0.35
_MIN_LIST, _MIN_LIST_ON_A_GENERAL_PAGE = -0.5, 1
_MIN_PICKS, _USUAL_PICKS, _MAX_PICKS = 2, 12, 300
# The log-odds of a series being the list, from which it outweighs a doubtful subject.
_SURE_LIST = 1.5
_MIN_SHARE_OF_PROSE = 0.1
_MAX_PROSE_ON_A_CARD, _MIN_TEXT, _MAX_OPENING = 350, 80, 1500


class Choice:
    """The steps run in the order of their methods. `decide` runs them all."""

    def __init__(self, setting: Setting, declared: Sequence[str], hinted: Sequence[str]) -> None:
        """`hinted` are the names that another source lists, or that a language model proposes."""
        self.setting, self._declared, self._hinted = setting, declared, hinted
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
        self.proposals = gather(self.places, self._declared, self._hinted, self.setting)
        for series in self.series:
            # What recurs under every pick, such as "Pros", is a label.
            counts = Counter(place.key for place in series.places)
            recurring = (place for place in series.places if counts[place.key] > 1)
            labels = {place for place in recurring if self._signals.of_name(place.name)["only_section_words"]}
            series.places = [place for place in series.places if place not in labels][:_MAX_PICKS]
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
            # A table of contents and the headings may be one list, and either may lack an entry.
            for runner_up in self.series[1:2]:
                shared = {*runner_up.members} & {*leading.members}
                if runner_up.score > leading.score - 1 and 2 * len(shared) > len(runner_up.members) + 1:
                    verdicts = member_signals(runner_up, self.setting) | verdicts
        else:
            self.describe(self.proposals.values())
            self.score_names(of_names)
            hopeful = [p for p in self.proposals.values() if p.places and (chance(p.score) >= _HOPELESS or p.is_hinted)]
            verdicts = self._signals.in_prose(sorted(hopeful, key=lambda proposal: -proposal.score))
        # Structured data that shares nothing with the visible list describes a carousel beside it.
        trusts_data = not leading or any(member.is_declared for member in leading.members)
        for proposal in self.proposals.values():
            proposal.verdict = verdicts.get(proposal, {})
            if (proposal.is_declared and trusts_data) or (proposal.is_hinted and proposal.verdict):
                proposal.verdict["declared_as_an_item" if proposal.is_declared else "named_by_another_source"] = 1
        self.finalists = sorted((p for p in self.proposals.values() if p.verdict), key=lambda p: -p.score)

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


def _is_same(one: Proposal, other: Proposal, listed: Mapping[Proposal, Place]) -> bool:
    """One name is the other with words added."""
    a, b = set(name_words(one.name)), set(name_words(other.name))
    if not (a <= b or b <= a) or (one.is_declared and other.is_declared):
        return False
    if one in listed and other in listed and listed[one].is_title:
        # Two like entries of the page's own list are two things, however alike their names.
        return not any(map(VARIANT.search, a ^ b)) and listed[one].block.box.style != listed[other].block.box.style
    return True


class PickList:
    """The names that a page puts forward, whatever they are of."""

    def __init__(self, choice: Choice, declared: list[Item], weights: Mapping[str, Weights]) -> None:
        self.choice, self.declared, chosen, setting = choice, declared, choice.decide(weights), choice.setting
        # Any text has names in it. Without a list, only a query or a title says that they are picks.
        is_asked_for = choice.leading or declared or setting.promises_picks or setting.wish.stems
        self.chosen = chosen if is_asked_for and not setting.is_review else []

    @property
    def is_marked_up(self) -> bool:
        """As a list, and not only named in running text."""
        return bool(self.declared or (self.choice.leading and self.choice.leading.form != "links"))

    def outweighs(self, subject: str, is_article: bool) -> bool:
        """Whether this is the better reading of a page that may also be about one thing."""
        setting, leading = self.choice.setting, self.choice.leading
        # Cards that the prose passes by are an article's advertisements.
        share = sum(map(setting.prose_in, leading.sections[:-1] if leading else ())) / (len(setting.prose) + 1)
        is_sure = leading and leading.score >= _SURE_LIST and (share >= _MIN_SHARE_OF_PROSE or not is_article)
        if is_sure or self.declared or (setting.promises_picks and not setting.is_general):
            return True
        # A review names rivals too, but its subject is then in its headline, and among the names of the kind.
        own = set(name_words(subject))
        is_among = any(own <= pick.words or own >= pick.words for pick in self.picks.all)
        is_headed = not own.isdisjoint(name_words(" ".join(setting.headlines)))
        return bool(setting.wish.head and (not is_headed or (setting.is_general and not is_among)) and self.wanted())

    @cached_property
    def picks(self) -> Picks:
        return Picks(self.chosen, self.choice.series, self.choice.setting.blocks)

    @cached_property
    def kind(self) -> Literal["roundup", "listing"]:
        """A listing shows cards or rows, where an article has something to say about each pick."""
        setting, picks = self.choice.setting, self.picks.all
        sections = [section for pick in picks for section in pick.sections]
        prose = sum(map(setting.prose_in, sections)) / len(picks)
        # Portals call their results "the 10 best" too.
        are_cards = len(picks) >= 8 and sum(map(len, sections)) >= 4 * len(picks) and prose < _MAX_PROSE_ON_A_CARD / 3
        is_plain = self.is_marked_up and not setting.promises_picks and prose < _MAX_PROSE_ON_A_CARD
        return "listing" if are_cards or is_plain else "roundup"

    def wanted(self) -> list[RoundupPick]:
        """In the page's order; none if they are of something else than the query."""
        setting, picks, page = self.choice.setting, self.picks.all, self.choice.setting.document
        wish, leading, texts = setting.wish, self.choice.leading, [pick.text(setting.blocks) for pick in picks]
        # A general article's title does not say what it lists, so its text must.
        telling = texts if self.is_marked_up else [setting.prose]
        is_told = setting.is_general and 4 * sum(bool(wish.kind_or_sign.search(t)) for t in telling) >= len(telling)
        if is_told and (setting.promises_picks or self.is_marked_up):
            is_told = not wish.is_another_kind(setting.headlines)
        is_in_prose = not self.is_marked_up or (leading is not None and leading.places[0].form == "lead")
        is_essay = setting.promises_picks and is_in_prose
        if not (is_told or wish.fits(setting.headlines, [pick.name for pick in picks], telling, is_essay)):
            return []
        first = min((section.start for pick in picks for section in pick.sections), default=len(setting.blocks))
        opening = " ".join(b.text for b in setting.content if b.index < first and (b.text[_MIN_TEXT:] or b.box.level))
        framing = [page.title, page.headline, page.url, page.meta.get("description", ""), opening[:_MAX_OPENING]]
        are_there = wish.in_place(" ".join(framing) + ("" if self.is_marked_up else setting.prose), texts)
        return list(compress(picks, are_there))

    def items(self) -> list[Item]:
        stated = {self.picks.called(item.name): item for item in reversed(self.declared)}
        items = []
        for pick in self.wanted():
            item = item_of(pick, self.choice.setting.document, partial(self.picks.names_only_another, pick))
            if declared := stated.get(pick):
                # Structured offers have no unit, so the visible price that agrees with one says more.
                shown = {price.amount: price for price in item.prices if price.per != "item"}
                declared.name = item.name
                declared.prices = [shown.get(price.amount, price) for price in declared.prices]
                item = merged([declared, item])
            for price in (price for price in item.prices if price.kind in ("offer", "mention")):
                price.kind = "offer" if self.kind == "listing" else "mention"
            items.append(item)
        return items


def open_choice(document: ParsedPage, query: str | None, hinted: Sequence[str]) -> tuple[Choice, list[Item]]:
    """The names proposed, and the items declared."""
    setting = Setting(document, wish_of(query))
    declared = [] if setting.gives_advice else declared_items(document)
    return Choice(setting, [item.name for item in declared], hinted), declared
