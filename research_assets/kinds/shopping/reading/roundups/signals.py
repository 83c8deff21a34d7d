"""The named signals of a proposed name, by its spelling, place and context, and those of a series of names."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from research_assets.kinds.shopping.reading.names import makers_in
from research_assets.kinds.shopping.reading.names.vocabulary import places
from research_assets.kinds.shopping.reading.roundups.proposals import Place, Proposal, Series
from research_assets.kinds.shopping.reading.roundups.relevance import stems
from research_assets.kinds.shopping.reading.roundups.roles import similarities, sounds_like
from research_assets.kinds.shopping.reading.roundups.setting import Setting, WordCases
from research_assets.kinds.shopping.reading.roundups.spellings import Spelling, name_key, name_words
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.reading.tagger import is_english_word
from research_assets.text.word_lists import COMMON, any_of

_SECTION_WORDS, _PARTICLES = (frozenset(words("roundups", purpose)) for purpose in ("sections", "particles"))
_MODEL_CODE = re.compile(r"[^\W\d_]-?\d|\d[A-Z]|[a-z][A-Z]|[a-z]\.[a-zA-Z]{2}|^[A-Z].*[a-z] \d{1,3}$")
_SECOND_MODEL = re.compile(r" (?:and|with) [A-Z]\w+ (?:\w+ )?\w*\d")
_TOWN = re.compile(r", [A-Z][^\W\d]+(?: [A-Z][^\W\d]+)?(?:$|\W{2})")
_MAKER_AND_CODE = re.compile(r"[A-Z]\S+ [-–] [A-Z]+-?\d")
_PREDICATE = re.compile(rf",? (?:\w+ly |also )?{any_of(words('roundups', 'predicates'))}\b")
_NOUN = re.compile(rf"[ -](?!{any_of(COMMON.words('sentences', 'function_words'))} )[a-z]{{3,}}(?<!s)(?<!ed)\b")
_SENTENCE_END = re.compile(r"(?:[a-z]{3}|[\d)])[.!?] [A-Z]")
_CONTACT = re.compile(r"(?:, [A-Z][\w ]{0,25})?,? \([^()]{0,90}(?:\d[ -]\d{3}[ -]\d{2,4}|[a-z]\.[a-z]{2,7}\b)")
_MAX_PLACES, _CARD_BLOCKS, _NEARBY_BLOCKS, _REACH = 6, 8, 30, 100
_OF_MEMBERS = (
    *("links_to_another_site", "only_in_asides", "lower_case_words", "model_code", "names_the_kind"),
    *("sounds_like_a_label", "sounds_like_a_place"),
)
_MAX_TELLING, _MAX_COMPARED = 20, 40
_BEFORE, _AFTER = 40, 130


def spelling_signals(name: str, vocabulary: WordCases) -> Signals:
    """What the name alone says, given how its page spells."""
    spelled, tokens = name_words(name) or ("",), name.split() or [""]
    telling = [word for word in spelled if word not in _PARTICLES] or spelled
    return sounds_like(name) | {
        "base": 1,
        "one_word": len(spelled) == 1,
        "many_words": min(max(len(spelled) - 5, 0), 8) / 4,
        "lower_case_words": sum([t.islower() and t.isalpha() and t not in _PARTICLES for t in tokens]) / len(tokens),
        "opens_with_a_common_word": telling[0] in _SECTION_WORDS or vocabulary.is_common(telling[0]),
        "only_section_words": all(word in _SECTION_WORDS or word.isdigit() for word in telling) and not name.isdigit(),
        "model_code": bool(_MODEL_CODE.search(name)),
        "opens_with_a_year": len(tokens) > 1 and tokens[0][:2] in ("19", "20") and len(tokens[0]) == 4,
        "place_name": " ".join(spelled) in places(),
        "capitalized_in_prose": math.log1p(min([vocabulary.capitalized[word] for word in telling[:2]])),
    }


class NameSignals:
    """For the names of one page."""

    def __init__(self, setting: Setting, found: Sequence[Place]) -> None:
        self._setting, self.of_name = setting, cache(self._of_name)
        self._topic = setting.wish.stems | set(stems(" ".join(setting.headlines)))
        self._uses = Counter(name_key(spelling.name) for place in found for spelling in place.spellings)
        self._firsts = {place.block: place for place in reversed(found)}

    def of_spelling(self, place: Place, spelling: Spelling) -> Signals:
        """For choosing among the readings of one place."""
        text, first, last = place.block.text, place.start + spelling.start, place.start + spelling.end
        exact = [m for m, (start, end) in place.block.marks.items() if abs(start - first) <= 4 and abs(end - last) <= 2]
        return self.of_name(spelling.name) | {
            f"cut_{spelling.cut.replace(' ', '_')}": 1,
            "cut_before_a_town": spelling.cut == "before a comma" and bool(_TOWN.match(text, last)),
            "maker_joined_to_its_code": spelling.cut == "joined" and bool(_MAKER_AND_CODE.match(spelling.name)),
            "whole_in_the_prose": spelling.cut == "joined" and spelling.name in self._setting.prose,
            "leaves_out_a_second_model": spelling.cut == "before a word" and bool(_SECOND_MODEL.match(text, last)),
            "leaves_out_its_maker": text.startswith(" by ", last) and bool(makers_in(text[last:])),
            "later_part_of_its_title": spelling.position > 0,
            "later_part_says_what_it_is_for": spelling.position > 0 and " for " in text[first:].lower(),
            "exactly_a_link": any(mark.href for mark in exact),
            "exactly_in_italics": any(mark.tag in ("em", "i", "cite") for mark in exact),
            "named_elsewhere": self._uses[name_key(spelling.name)] > 1,
            "opens_many_titles": math.log(max(self._uses[name_key(spelling.name)] - 2, 1)),
        }

    def of_proposal(self, proposal: Proposal) -> Signals:
        """Of the signals of its places, each at its highest."""
        setting, main = self._setting, proposal.titles or proposal.places
        found = self.of_name(proposal.name) | setting.title_signals
        found["only_in_asides"] = bool(main) and all(place.block.index in setting.asides for place in main)
        told = [self._in_sentence(place) for place in proposal.places[:_MAX_PLACES] if not place.is_title]
        for signals in told + [self._as_title(proposal, place) for place in proposal.titles[:_MAX_PLACES]]:
            found |= {signal: value for signal, value in signals.items() if value > found.get(signal, 0)}
        return found

    def in_prose(self, likeliest_first: Sequence[Proposal]) -> dict[Proposal, Signals]:
        """Adds what the text around each name's first use says. Only a page without a list needs that."""
        setting, found = self._setting, {}
        for proposal in likeliest_first:
            first = proposal.places[0]
            before = first.block.text[: first.span.start]
            found[proposal] = proposal.signals | {
                "names_another_kind": setting.is_general and setting.wish.names_another_kind(first.name),
                "in_brackets": before.count("(") > before.count(")"),
                "first_in_its_paragraph": self._firsts.get(first.block) is first,
                "in_a_short_paragraph": len(first.block.text) < 1.5 * _REACH,
            }
        places = [(proposal.titles or proposal.places)[0] for proposal in likeliest_first[:_MAX_COMPARED]]
        sentences = [p.block.text[max(p.span.start - _BEFORE, 0) : p.span.stop + _AFTER] for p in places]
        for signals, similarity in zip(found.values(), similarities(setting.wish.topic, sentences), strict=False):
            signals["near_the_kind_on_a_general_page" if setting.is_general else "near_the_kind"] = similarity
        return found

    def _of_name(self, name: str) -> Signals:
        return spelling_signals(name, self._setting.vocabulary) | {
            "only_words_of_the_topic": self._topic.issuperset(stems(name)),
            "names_the_kind": bool(self._setting.wish.kind.search(name)),
            "name_of_the_site": name_key(name) in self._setting.site,
        }

    def _as_title(self, proposal: Proposal, place: Place) -> Signals:
        setting, block, tokens = self._setting, place.block, proposal.name.split()
        nearby = (place.section or range(block.index, block.index + 1))[:_NEARBY_BLOCKS]
        is_titled = any(box.is_titled for box in (block.box, block.box.parent, place.mark) if box)
        is_card = bool(place.href) and (is_titled or place.form == "heading")
        # The prose below may use the name, or a word that only the name has.
        proper = (t for t in tokens[:4] if len(t) > 2 and setting.vocabulary.is_proper(t.lower()))
        own = (t for t in proper if setting.wish.rivals or not setting.wish.stems.issuperset(stems(t)))
        telling = [" ".join(tokens[:3]), *own]
        below = (b for b in setting.blocks[nearby.start : nearby.stop] if len(b.text) > len(proposal.name) + 30)
        prose = " ".join(b.text[place.span.stop :] if b is block else b.text for b in below)
        return {
            f"as_a_{place.form}": 1,
            "title_class": is_titled,
            "ranked": place.rank is not None,
            "awarded": bool(place.award),
            "price_or_score_nearby": setting.has_figure(nearby),
            "card_with_a_price": is_card and setting.has_figure(nearby[:_CARD_BLOCKS]),
            "named_in_its_section": not proposal.name.islower()
            and any(t in prose or t.title() in prose for t in telling),
            "links_to_another_site": setting.leads_away(place.href),
        }

    def _in_sentence(self, place: Place) -> Signals:
        setting, text, span = self._setting, place.block.text, place.span
        start = max(text.rfind(". ", 0, span.start), span.start - _REACH, 0)
        stop = _SENTENCE_END.search(text, span.stop, span.stop + 2 * _REACH)
        sentence = text[start : stop.end() if stop else span.stop + 2 * _REACH]
        own = setting.is_general and bool(setting.wish.kind_or_sign.search(sentence))
        return {
            "subject_of_a_sentence": bool(_PREDICATE.match(text, span.stop)),
            "describes_the_next_word": " " not in place.name and bool(_NOUN.match(text, span.stop)),
            "contact_follows": bool(_CONTACT.match(text, span.stop)),
            "kind_in_its_sentence": own,
            "another_kind_in_its_sentence": setting.is_general
            and not own
            and setting.wish.hints_at_another_kind(sentence),
            "emphasized": place.mark is not None and not place.href,
            "links_to_another_site": setting.leads_away(place.href),
        }


def series_signals(series: Series, setting: Setting) -> Signals:
    places, sections, members = series.places, series.sections, series.members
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
    }


def member_signals(series: Series, setting: Setting) -> dict[Proposal, Signals]:
    """Picks stand together and have the same parts, such as a price, which a stray heading lacks."""
    members, own = series.members, zip(series.places[::-1], series.sections[::-1], strict=True)
    figures = {place.key: setting.has_figure(section) for place, section in own}
    with_figure, typical = fmean(figures.values()), sorted(member.score for member in members)[len(members) * 2 // 3]
    likely = [position for position, member in enumerate(members) if member.score >= typical - 1]
    is_english = setting.document.language in ("en", None)  # Its section headings are then in English words.
    return {
        member: {
            "in_the_list": 1,
            "score_as_a_member": member.score,
            "between_likely_members": likely[0] <= position <= likely[-1],
            "member_with_only_section_words": member.signals["only_section_words"],
            "member_named_in_its_section": member.signals.get("named_in_its_section", 0),
            "member_sounds_like_a_place": member.signals["sounds_like_a_place"] * (not member.signals["place_name"]),
            "member_in_no_english_words": is_english and not any(map(is_english_word, name_words(member.name))),
            "member_in_an_aside": member.signals["only_in_asides"],
            "lacks_its_lists_figure": with_figure * (not figures[name_key(member.name)]),
        }
        for position, member in enumerate(members)
    }
