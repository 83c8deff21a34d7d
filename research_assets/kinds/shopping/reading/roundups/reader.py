"""Decides whether a page names things to choose from, and puts its items together."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from statistics import fmean
from typing import Literal

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.roundups.choice import Choice, Hints
from research_assets.kinds.shopping.reading.roundups.declared import declared_items
from research_assets.kinds.shopping.reading.roundups.facts import item_of, merged
from research_assets.kinds.shopping.reading.roundups.gathering import Picks, RoundupPick
from research_assets.kinds.shopping.reading.roundups.proposals import Proposal
from research_assets.kinds.shopping.reading.roundups.purpose import purpose_of
from research_assets.kinds.shopping.reading.roundups.relevance import in_place, is_about, is_about_another_kind, wish_of
from research_assets.kinds.shopping.reading.roundups.setting import LONGEST_LINE, Setting
from research_assets.kinds.shopping.reading.roundups.spellings import name_words
from research_assets.kinds.shopping.reading.scorer import Weights

Kind = Literal["roundup", "listing"]

_LONE_PRICE = re.compile(r"(?:\w+:? )?[A-Z]{0,2}[$€£¥₹] ?[1-9][\d.,]*|[1-9][\d., ]*(?:[€$£]|kr|zł)\*?(?: \D{1,25})?")
# The log-odds of a series being the list, from which it outweighs a doubtful subject.
_SURE_LIST, _SURE_EMPHASIS = 1.5, 3
_MIN_PROSE = 0.1
_SHARE_OF_THE_KIND = 0.5
_LONG_LIST = 12
_BUY_BOX_BLOCKS = 12
_MAX_PROSE_ON_A_CARD = 350
_INTRODUCTION_LENGTH = 1500


@dataclass(frozen=True)
class PickList:
    """The names that a page puts forward, whatever they are of."""

    choice: Choice
    chosen: list[Proposal]
    declared: list[Item]

    @property
    def is_marked_up(self) -> bool:
        """As a list, and not only named in running text."""
        leading = self.choice.leading
        return bool(self.declared or (leading and leading.form != "mark"))

    def outweighs(self, subject: str, is_article: bool) -> bool:
        """Whether this is the better reading of a page that may also be about one thing."""
        setting, leading = self.choice.setting, self.choice.leading
        is_sure = leading is not None and leading.score >= (_SURE_LIST if self.is_marked_up else _SURE_EMPHASIS)
        is_sure = is_sure or (self.is_marked_up and len(self.chosen) >= _LONG_LIST and not is_article)
        if is_sure and leading and is_article:
            # Cards that the prose passes by are an article's advertisements.
            is_sure = leading.signals["series_covers_the_prose"] >= _MIN_PROSE
        if is_sure or self.declared or (setting.purpose.promises_picks and not setting.is_general):
            return True
        # A review names rivals too, but its subject is then among the names of the kind.
        own = set(name_words(subject))
        is_among = any(own <= set(pick.words) or own >= set(pick.words) for pick in self.chosen)
        return not is_among and setting.is_general and bool(self.wanted())

    @cached_property
    def picks(self) -> Picks:
        series = sorted(self.choice.series, key=lambda each: -each.score)
        return Picks(self.chosen, series, self.choice.setting.blocks)

    @cached_property
    def kind(self) -> Kind:
        """A listing shows cards or rows, where an article has something to say about each pick."""
        setting, picks = self.choice.setting, self.picks.all
        sections = [section for pick in picks for section in pick.sections]
        prose = sum(map(setting.prose_in, sections)) / len(picks)
        if setting.purpose.promises_picks or not self.is_marked_up:
            # Portals call their results "the 10 best" too.
            are_cards = len(picks) >= 8 and sum(map(len, sections)) >= 4 * len(picks)
            return "listing" if are_cards and prose < _MAX_PROSE_ON_A_CARD / 3 else "roundup"
        return "listing" if prose < _MAX_PROSE_ON_A_CARD else "roundup"

    def wanted(self) -> list[RoundupPick]:
        """In the page's order; none if they are of something else than the query."""
        setting, picks = self.choice.setting, self.picks.all
        texts = [pick.text(setting.blocks) for pick in picks]
        if not (picks and self._are_of_the_kind([pick.name for pick in picks], texts)):
            return []
        first = min((section.start for pick in picks for section in pick.sections), default=len(setting.blocks))
        introduction = " ".join(
            b.text for b in setting.content if b.index < first and (len(b.text) > LONGEST_LINE / 2 or b.box.level)
        )
        page = setting.document
        framing = [page.title, *setting.purpose.headlines, page.url, page.meta.get("description", "")]
        framing += [] if self.is_marked_up else [setting.prose]
        are_there = in_place(setting.wish, " ".join([*framing, introduction[:_INTRODUCTION_LENGTH]]), texts)
        return [pick for pick, is_there in zip(picks, are_there, strict=True) if is_there]

    def _are_of_the_kind(self, names: Sequence[str], texts: Sequence[str]) -> bool:
        setting, headlines = self.choice.setting, self.choice.setting.purpose.headlines
        if is_about(setting.wish, headlines, names, texts):
            return True
        # A general article's title does not say what it lists, so its text must.
        if not setting.is_general or is_about_another_kind(setting.wish, headlines):
            return False
        if self.is_marked_up:
            return fmean(bool(setting.kind_or_sign.search(text)) for text in texts) >= _SHARE_OF_THE_KIND
        return len(setting.kind_or_sign.findall(" ".join(block.text for block in setting.content))) > 1

    def items(self) -> list[Item]:
        stated = {self.picks.called(item.name): item for item in reversed(self.declared)}
        document, items = self.choice.setting.document, []
        for pick in self.wanted():
            visible = item_of(pick, document, partial(self.picks.names_only_another, pick), self.kind == "listing")
            items.append(_combined(stated[pick], visible, self.kind) if pick in stated else visible)
        return items


def open_choice(document: ParsedPage, query: str | None, hints: Hints) -> tuple[Choice, list[Item]] | None:
    """The names proposed and the items declared, unless the page says that it is about one thing."""
    purpose = purpose_of(document)
    if purpose.is_about_one_thing and not wish_of(query).is_named_by(
        purpose.headlines[0] if purpose.headlines else "?"
    ):
        return None
    declared = [] if purpose.gives_advice else declared_items(document)
    setting = Setting(document, purpose, wish_of(query))
    return Choice(setting, [item.name for item in declared], hints), declared


def find_list(document: ParsedPage, query: str | None, hints: Hints, weights: Mapping[str, Weights]) -> PickList | None:
    if not (opened := open_choice(document, query, hints)):
        return None
    choice, declared = opened
    chosen, purpose = choice.decide(weights), choice.setting.purpose
    # Any text has names in it. Without a list, only a query or a title says that they are picks.
    is_asked_for = choice.leading or declared or purpose.promises_picks or choice.setting.wish.stems
    is_neighbours = not purpose.promises_picks and _opens_with_buy_box(choice.setting, chosen)
    return PickList(choice, chosen if is_asked_for and not is_neighbours else [], declared)


def _opens_with_buy_box(setting: Setting, chosen: Sequence[Proposal]) -> bool:
    """A price tag right under the headline, well before the first name, makes the names a product's neighbours."""
    headline = next((block.index for block in setting.headings if block.box.level == 1), None)
    if headline is None:
        return False
    named = [place.block.index for proposal in chosen for place in proposal.titles if place.block.index > headline]
    stop = min(headline + _BUY_BOX_BLOCKS, min(named, default=len(setting.blocks)) - _BUY_BOX_BLOCKS // 2)
    below = (block for block in setting.blocks[headline + 1 : max(stop, 0)] if block.is_content)
    tags = takewhile(lambda block: len(block.text) < LONGEST_LINE and not block.box.level, below)
    return any(_LONE_PRICE.fullmatch(block.text) for block in tags)


def _combined(declared: Item, visible: Item, kind: Kind) -> Item:
    # Structured offers have no unit, so the visible price that agrees with one says more.
    shown = {price.amount: price for price in visible.prices if price.per != "item"}
    prices = [shown.get(price.amount, price) for price in declared.prices]
    if kind == "roundup":
        prices = [price.model_copy(update={"kind": "mention"}) if price.kind == "offer" else price for price in prices]
    return merged(visible.name, [declared.model_copy(update={"prices": prices}), visible])
