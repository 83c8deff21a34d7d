"""Decides whether a page lists things for the query, and puts its items together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import fmean, mode
from typing import Literal

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.roundups.choice import Choice, GroupScorer, completed
from research_assets.kinds.shopping.reading.roundups.declared import declared_items
from research_assets.kinds.shopping.reading.roundups.entries import Group, entry_groups, lines_in_asides
from research_assets.kinds.shopping.reading.roundups.facts import merged
from research_assets.kinds.shopping.reading.roundups.gathering import Pick, Picks, item_of, locate
from research_assets.kinds.shopping.reading.roundups.outline import Outline, outline_of
from research_assets.kinds.shopping.reading.roundups.prose import names_in_prose
from research_assets.kinds.shopping.reading.roundups.purpose import Purpose, purpose_of
from research_assets.kinds.shopping.reading.roundups.relevance import in_place, is_about, wish_of
from research_assets.kinds.shopping.reading.roundups.tables import comparison_tables
from research_assets.kinds.shopping.reading.roundups.titles import TitleReader

Kind = Literal["roundup", "listing"]

_LONE_PRICE = re.compile(r"(?:\w+:? )?[A-Z]{0,2}[$€£¥₹] ?[1-9][\d.,]*|[1-9][\d., ]*(?:[€$£]|kr|zł)\*?(?: \D{1,25})?")
_MOST_PROSE_ON_A_CARD = 350
_INTRODUCTION_LENGTH = 1500


@dataclass(frozen=True)
class PickList:
    """The list that a page holds, whatever it is of."""

    document: ParsedPage
    purpose: Purpose
    outline: Outline
    picks: Picks
    declared: list[Item]

    @property
    def kind(self) -> Kind:
        return _kind(self.purpose, self.picks.all, self.outline)

    def items_for(self, query: str | None) -> list[Item]:
        """The items in the page's order; none if the list is of something else than the query."""
        picks, outline, kind = self.picks, self.outline, self.kind
        wanted = picks.all if query is None else _wanted(picks.all, query, self.purpose, outline, self.document)
        stated = {picks.called(item.name): item for item in reversed(self.declared)}
        return [
            _combined(stated.get(pick), item_of(pick, picks, outline, self.document, kind == "listing"), kind)
            for pick in wanted
        ]


def find_list(document: ParsedPage) -> PickList | None:
    purpose = purpose_of(document)
    outline = None if purpose.is_about_one_thing else outline_of(document)
    if outline is None:
        return None
    reader = TitleReader([line.text for line in outline.lines])
    asides = lines_in_asides(outline.lines)
    tables = comparison_tables(outline, reader, asides)
    groups = [*entry_groups(outline, reader, asides), *(table.group for table in tables)]
    choice = _best_choice(groups, outline, asides, purpose)
    if choice and not purpose.promised_count and _opens_with_buy_box(outline, choice):
        return None
    declared = [] if purpose.gives_advice else declared_items(document, reader)
    picks, chosen = _picks(choice, declared)
    if not picks.all and purpose.promises_picks:
        picks = Picks(names_in_prose(outline, reader, asides))
    locate(picks, chosen, groups, tables, outline)
    return PickList(document, purpose, outline, picks, declared) if picks.all else None


def _best_choice(groups: list[Group], outline: Outline, asides: list[bool], purpose: Purpose) -> Choice | None:
    judge = GroupScorer(outline, groups, asides, purpose.promised_count)
    choices = [choice for group in groups if (choice := judge.weigh(group)) and _is_convincing(choice, purpose)]
    choices.sort(key=lambda choice: choice.score, reverse=True)
    return completed(choices, purpose.promised_count) if choices else None


def _is_convincing(choice: Choice, purpose: Purpose) -> bool:
    """The less the title promises, the more the group itself must show."""
    count = len(choice.group.entries)
    if purpose.promises_picks:
        return choice.score >= 0.3 and choice.standing >= 0.55
    if purpose.gives_advice:
        awarded = fmean(entry.title.has_award for entry in choice.group.entries)
        return count >= 3 and choice.standing >= 0.85 and max(choice.with_figures, awarded) >= 0.6
    if choice.with_figures >= 0.6:
        return count >= 3 and choice.coverage >= (0.25 if count < 8 else 0.15) and choice.standing >= 0.55
    return count >= 4 and choice.coverage >= 0.35 and choice.standing >= 0.7 and _are_told_apart(choice)


def _are_told_apart(choice: Choice) -> bool:
    """Whether the names have capitals, which is all that marks them here, and do not all end the same."""
    names = [entry.name.split() for entry in choice.group.entries]
    has_capitals = all(name[0].upper() != name[0].lower() or name[0][0].isdigit() for name in names[:3])
    return has_capitals and len({tuple(name[-2:]) for name in names}) > 1


def _opens_with_buy_box(outline: Outline, choice: Choice) -> bool:
    """A price tag right under the headline, well before the first entry, makes the entries a product's neighbours."""
    headline = next((line for line in outline.lines if line.box.heading == 1), None)
    if headline is None:
        return False
    entries = (entry.line.index for entry in choice.group.entries if entry.line.index > headline.index)
    stop = min(headline.index + 12, next(entries, len(outline.lines)) - 6)
    below = outline.lines[headline.index + 1 : max(stop, 0)]
    tags = takewhile(lambda line: len(line.text) < 150 and not line.box.heading, below)
    return any(_LONE_PRICE.fullmatch(line.text) for line in tags)


def _picks(choice: Choice | None, declared: Sequence[Item]) -> tuple[Picks, Group | None]:
    """Structured data names the picks, unless it is only part of the visible list, or a carousel beside it."""
    stated = Picks([item.name for item in declared])
    if choice is None:
        return stated, None
    visible = Picks([*_names_once(choice.group), *choice.rest])
    shared = {stated.called(pick.name) for pick in visible.all} - {None}
    if shared and len(stated.all) >= len(visible.all):
        return stated, choice.group
    if declared and not shared and choice.score < 1:
        return stated, None
    return visible, choice.group


def _names_once(group: Group) -> list[str]:
    """The group's names, less those that only repeat one in another spelling and style, as a summary box does."""
    usual = mode(entry.line.box.style for entry in group.entries)
    main = Picks([entry.name for entry in group.entries if entry.line.box.style == usual])
    repeated = [None if entry.line.box.style == usual else main.called(entry.name) for entry in group.entries]
    return [pick.name if pick else entry.name for entry, pick in zip(group.entries, repeated, strict=True)]


def _wanted(picks: list[Pick], query: str, purpose: Purpose, outline: Outline, document: ParsedPage) -> list[Pick]:
    wish = wish_of(query)
    texts = [pick.text(outline) for pick in picks]
    if not is_about(wish, purpose.headlines, [pick.name for pick in picks], texts):
        return []
    first = min((section.start for pick in picks for section in pick.sections), default=len(outline.lines))
    introduction = " ".join(line.text for line in outline.lines[:first] if len(line.text) > 80 or line.box.heading)
    description = document.meta.get("description", "")
    framing = " ".join(
        [document.title, *purpose.headlines, document.url, description, introduction[:_INTRODUCTION_LENGTH]]
    )
    return [pick for pick, is_there in zip(picks, in_place(wish, framing, texts), strict=True) if is_there]


def _kind(purpose: Purpose, picks: Sequence[Pick], outline: Outline) -> Kind:
    """A listing shows cards or rows, where an article has something to say about each pick."""
    lines = [line for pick in picks for part in pick.sections for line in outline.lines[part.start : part.stop]]
    prose = sum(len(line.text) for line in lines if len(line.text) > 120) / len(picks)
    if purpose.promises_picks:
        # Portals call their results "the 10 best" too.
        are_cards = len(picks) >= 8 and len(lines) >= 4 * len(picks) and prose < _MOST_PROSE_ON_A_CARD / 3
        return "listing" if are_cards else "roundup"
    return "listing" if prose < _MOST_PROSE_ON_A_CARD else "roundup"


def _combined(declared: Item | None, visible: Item, kind: Kind) -> Item:
    if declared is None:
        return visible
    # Structured offers have no unit, so the visible price that agrees with one says more.
    shown = {price.amount: price for price in visible.prices if price.per != "item"}
    prices = [shown.get(price.amount, price) for price in declared.prices]
    if kind == "roundup":
        prices = [price.model_copy(update={"kind": "mention"}) if price.kind == "offer" else price for price in prices]
    return merged(visible.name, [declared.model_copy(update={"prices": prices}), visible])
