"""The named signals of repeated structure: of a series as a whole, and of each member beside the others."""

import math
from statistics import fmean

from research_assets.kinds.shopping.reading.roundups.proposals import Proposal, Series
from research_assets.kinds.shopping.reading.roundups.setting import Setting
from research_assets.kinds.shopping.reading.roundups.spellings import name_key
from research_assets.kinds.shopping.reading.scorer import Signals

_OF_MEMBERS = (
    *("links_to_another_site", "only_in_asides", "lower_case_words", "model_code", "names_the_kind"),
    *("sounds_like_a_label", "sounds_like_a_place"),
)
_OPENING_BLOCKS, _MAX_TELLING = 8, 20


def series_signals(series: Series, setting: Setting) -> Signals:
    places, sections, members = series.places, series.sections, series.members
    openings = (" ".join(setting.blocks[at].text for at in section[:_OPENING_BLOCKS]) for section in sections)
    return {
        **setting.title_signals,
        **{f"members_{name}": fmean([each.signals.get(name, 0) for each in members]) for name in _OF_MEMBERS},
        "base": 1,
        "of_headings": places[0].form == "heading",
        "series_length": math.log(min(len(members), _MAX_TELLING)),
        "of_links": series.form == "links",
        "series_repeats_itself": 1 - len(members) / len(places),
        "series_as_long_as_promised": any(str(len(members)) in line.split() for line in setting.headlines),
        "series_has_figures": fmean([setting.has_figure(section) for section in sections]),
        "series_off_the_kind": setting.is_general and fmean([not setting.wish.kind.search(text) for text in openings]),
    }


def member_signals(series: Series, setting: Setting) -> dict[Proposal, Signals]:
    """Picks stand together and have the same parts, such as a price, which a stray heading lacks."""
    members, own = series.members, zip(series.places[::-1], series.sections[::-1], strict=True)
    figures = {place.key: setting.has_figure(section) for place, section in own}
    with_figure, typical = fmean(figures.values()), sorted(member.score for member in members)[len(members) * 2 // 3]
    likely = [position for position, member in enumerate(members) if member.score >= typical - 1]
    return {
        member: {
            "in_the_list": 1,
            "score_as_a_member": member.score,
            "between_likely_members": likely[0] <= position <= likely[-1],
            "member_with_only_section_words": member.signals["only_section_words"],
            "member_named_in_its_section": member.signals.get("named_in_its_section", 0),
            "member_in_an_aside": member.signals["only_in_asides"],
            "lacks_its_lists_figure": with_figure * (not figures[name_key(member.name)]),
        }
        for position, member in enumerate(members)
    }
