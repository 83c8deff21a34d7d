"""The named signals of repeated structure: of a series as a whole, and of each member beside the others."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median_high

from research_assets.kinds.shopping.reading.roundups.proposals import Proposal, Series
from research_assets.kinds.shopping.reading.roundups.setting import Setting
from research_assets.kinds.shopping.reading.roundups.spellings import name_key
from research_assets.kinds.shopping.reading.roundups.tables import table_of
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.word_lists import word_pattern

_PROMISE = word_pattern("roundups", "promises")
_LONGEST_TELLING = 20
_OPENING_BLOCKS = 8
_TEMPLATE_BLOCKS = 30
_TEMPLATE_SHARE = 0.6


def series_signals(series: Series, setting: Setting) -> Signals:
    """Also gives each place its section."""
    members, sections = series.places, _sections(series, setting)
    for place, section in zip(members, sections, strict=True) if series.form != "mark" else ():
        place.section = section
    usual_prose = median_high(map(setting.prose_in, sections))
    count = len({place.key for place in members})
    above = setting.heading_above(members[0].block)
    steps = [a.rank is not None and b.rank is not None and abs(a.rank - b.rank) == 1 for a, b in pairwise(members)]
    on_the_kind = (setting.names_the_kind(section[:_OPENING_BLOCKS]) for section in sections)
    return setting.title_signals | {
        "base": 1,
        "of_headings": members[0].form == "heading",
        "of_cells": members[0].form == "cell",
        "of_emphasis_in_sentences": series.form == "mark",
        "series_length": math.log(min(count, _LONGEST_TELLING)),
        "series_repeats_itself": 1 - count / len(members),
        "series_as_long_as_promised": count == setting.purpose.promised_count,
        "series_covers_the_prose": min(usual_prose * len(members) / (setting.prose_length + 1), 1),
        "series_of_bare_lines": median_high(map(len, sections)) == 1 and not usual_prose,
        "series_has_figures": fmean([setting.has_figure(section) for section in sections]),
        "series_counts": fmean(steps),
        "series_is_announced": bool(above and above.box.level > 1 and _PROMISE.search(above.text)),
        "series_off_the_kind": setting.is_general and 1 - fmean(on_the_kind),
    }


def member_signals(series: Series, members: Sequence[Proposal], setting: Setting) -> dict[Proposal, Signals]:
    """Picks are built from the same parts, such as an address or a button, which a stray heading lacks."""
    places, sections = series.places, _sections(series, setting)
    parts = [{setting.blocks[at].box.style for at in section[1:_TEMPLATE_BLOCKS]} for section in sections]
    counts = Counter(style for own in parts for style in own)
    template = {style for style, count in counts.items() if count >= _TEMPLATE_SHARE * len(places)}
    traits: dict[str, Sequence[object]] = {
        "lacks_its_lists_style": [place.block.box.style for place in places],
        "apart_from_its_list": [setting.heading_above(place.block) for place in places],
    }
    tallies = {name: Counter(values) for name, values in traits.items()}
    figures = [setting.has_figure(section) for section in sections]
    with_figure, ranked = fmean(figures), fmean([place.rank is not None for place in places])
    first = {place.key: at for at, place in reversed(list(enumerate(places)))}
    typical = sorted(member.score for member in members)[len(members) * 2 // 3]
    likely = [position for position, member in enumerate(members) if member.score >= typical - 1]
    return {
        member: {
            "in_the_list": 1,
            "score_as_a_member": member.score,
            "score_of_its_list": typical,
            "between_likely_members": likely[0] <= position <= likely[-1],
            "member_with_only_section_words": member.signals["only_section_words"],
            "member_in_an_aside": member.signals["only_in_asides"],
            "lacks_its_lists_parts": len(template - parts[at]) / (len(template) + 1),
            "lacks_its_lists_figure": with_figure * (not figures[at]),
            "lacks_its_lists_rank": ranked * (places[at].rank is None and not places[at].award),
            **{name: 1 - tally[traits[name][at]] / max(tally.values()) for name, tally in tallies.items()},
        }
        for position, member in enumerate(members)
        for at in [first[name_key(member.name)]]
    }


def _sections(series: Series, setting: Setting) -> list[range]:
    """Roughly: up to the next member or heading. Nothing marks the end of the last, so it is as long as the longest."""
    starts = [place.block.index for place in series.places]
    if series.form == "row" and starts[0] <= (table := table_of(series.places[0])).start + 1:
        # Names that head columns have their figures in the rows below.
        return [range(start, max(table.end, start + 1)) for start in starts]
    sections, edges = [], [-1, *starts, len(setting.blocks)]
    for place, before, start, following in zip(series.places, edges, starts, edges[2:], strict=False):
        card = place.block.box.parent if place.form == "heading" else None
        # A card may open with its price or badge.
        is_card = card is not None and max(before, start - _OPENING_BLOCKS) < card.start and card.end <= following
        stop = max(min(following, setting.end_of_section(place.block)), start + 1)
        sections.append(range(card.start if card and is_card else start, stop))
    return [*sections[:-1], sections[-1][: max(map(len, sections[:-1]))]]
