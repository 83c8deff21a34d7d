"""Decides whether a page names things to choose from, and puts its items together."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress
from typing import Literal

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.roundups.choice import Choice, Hints
from research_assets.kinds.shopping.reading.roundups.declared import declared_items
from research_assets.kinds.shopping.reading.roundups.facts import item_of, merged
from research_assets.kinds.shopping.reading.roundups.gathering import Picks, RoundupPick
from research_assets.kinds.shopping.reading.roundups.proposals import Proposal
from research_assets.kinds.shopping.reading.roundups.relevance import wish_of
from research_assets.kinds.shopping.reading.roundups.setting import Setting
from research_assets.kinds.shopping.reading.roundups.spellings import name_words
from research_assets.kinds.shopping.reading.scorer import Weights

# The log-odds of a series being the list, from which it outweighs a doubtful subject.
_SURE_LIST = 1.5
_MIN_SHARE_OF_PROSE = 0.1
_MAX_PROSE_ON_A_CARD, _MIN_TEXT, _MAX_OPENING = 350, 80, 1500


@dataclass(frozen=True)
class PickList:
    """The names that a page puts forward, whatever they are of."""

    choice: Choice
    chosen: list[Proposal]
    declared: list[Item]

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
        wish, texts = setting.wish, [pick.text(setting.blocks) for pick in picks]
        # A general article's title does not say what it lists, so its text must.
        told = [bool(wish.kind_or_sign.search(text)) for text in (texts if self.is_marked_up else [setting.prose])]
        is_told = setting.is_general and 4 * sum(told) >= len(told) and not wish.is_another_kind(setting.headlines)
        if not (is_told or wish.fits(setting.headlines, [pick.name for pick in picks], texts)):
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


def open_choice(document: ParsedPage, query: str | None, hints: Hints) -> tuple[Choice, list[Item]]:
    """The names proposed, and the items declared."""
    setting = Setting(document, wish_of(query))
    declared = [] if setting.gives_advice else declared_items(document)
    return Choice(setting, [item.name for item in declared], hints), declared


def find_list(document: ParsedPage, query: str | None, hints: Hints, weights: Mapping[str, Weights]) -> PickList:
    choice, declared = open_choice(document, query, hints)
    chosen = choice.decide(weights)
    # Any text has names in it. Without a list, only a query or a title says that they are picks.
    is_asked_for = choice.leading or declared or choice.setting.promises_picks or choice.setting.wish.stems
    return PickList(choice, chosen if is_asked_for and not choice.setting.is_review else [], declared)
