"""The named signals of a proposed name: its spelling, where it stands, and what is said around it."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from research_assets.kinds.shopping.reading.names.vocabulary import listed, places
from research_assets.kinds.shopping.reading.roundups.proposals import Place, Proposal
from research_assets.kinds.shopping.reading.roundups.relevance import stems
from research_assets.kinds.shopping.reading.roundups.setting import Setting, WordCases
from research_assets.kinds.shopping.reading.roundups.spellings import Spelling, name_key, name_words
from research_assets.kinds.shopping.reading.scorer import Signals, score, shipped_weights
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.text.word_lists import COMMON, any_of

_SECTION_WORDS = frozenset(words("roundups", "sections"))
_PARTICLES = frozenset(words("roundups", "particles"))
_ADDRESSEES = frozenset(words("roundups", "addressees"))
_STREETS = frozenset(words("roundups", "streets"))
_COMMON_ENDINGS = words("roundups", "common_endings")
_OPENER = re.compile(rf"{any_of(words('roundups', 'openers'))}(?:[ ,:]|$)", re.IGNORECASE)
_MODEL_CODE = re.compile(r"[^\W\d_]-?\d|\d[A-Z]|[a-z][A-Z]|[a-z]\.[a-zA-Z]{2}|^[A-Z].*[a-z] \d{1,3}$")
_SECOND_MODEL = re.compile(r" (?:and|with) [A-Z]\w+ (?:\w+ )?\w*\d")
_TOWN = re.compile(r", [A-Z][^\W\d]+(?: [A-Z][^\W\d]+)?(?:$|\W{2})")
_MAKER_AND_CODE = re.compile(r"[A-Z]\S+ [-–] [A-Z]+-?\d")
_TIME = re.compile(r"\d\s?(?:[ap]\.?m\b|uhr\b|min\b|%)|\d:\d\d|\b(?:19|20)\d\d\b", re.IGNORECASE)
_DOMAIN = re.compile(r"[a-z\d-]+(?:\.[a-z]{2,7}){1,2}")
_CREDIT = re.compile(r"author|byline|credit|caption|profile|user-?name|badge|label|tag|categor|meta|date|btn|button")
_AFTER = {
    word: f"after_{signal}"
    for signal, purpose in (("a_place_word", "locatives"), ("a_pointer", "pointers"), ("a_person_word", "persons"))
    for word in words("roundups", purpose)
}
_PREDICATE = re.compile(rf",? (?:\w+ly |also )?{any_of(words('roundups', 'predicates'))}\b")
_NOUN = re.compile(rf"[ -](?!{any_of(COMMON.words('sentences', 'function_words'))} )[a-z]{{3,}}(?<!s)(?<!ed)\b")
_SENTENCE_END = re.compile(r"(?:[a-z]{3}|[\d)])[.!?] [A-Z]")
_CONTACT = re.compile(
    r"(?:, [A-Z][\w ]{0,25})?,? \([^()]{0,90}(?:\d[ -]\d{3}[ -]\d{2,4}|[a-z]\.[a-z]{2,7}\b)",
)
_MIN_SPELLING_SCORE = -1.2
_MAX_PLACES = 6
_CARD_BLOCKS = 8
_NEARBY_BLOCKS = 30
_SENTENCE_REACH = 100


def spelling_signals(name: str, vocabulary: WordCases) -> Signals:
    """What the name alone says, given how its page spells."""
    spelled, tokens = name_words(name) or ("",), name.split()
    telling = [word for word in spelled if word not in _PARTICLES] or spelled
    empty = [word in _SECTION_WORDS or word.isdigit() for word in telling]
    lower_case = sum([token.islower() and token.isalpha() and token not in _PARTICLES for token in tokens])
    is_plain = name.replace(" ", "").isalpha()
    return {
        "base": 1,
        "one_word": len(spelled) == 1,
        "many_words": min(max(len(spelled) - 5, 0), 8) / 4,
        "lower_case_words": lower_case / len(tokens),
        "opens_with_a_common_word": empty[0] or vocabulary.is_common(telling[0]),
        "only_section_words": all(empty) and not name.isdigit(),
        "reads_as_a_sentence": name[-1] == "?" or bool(_OPENER.match(name)) or not _ADDRESSEES.isdisjoint(spelled),
        "abstract_word": any(len(word) > 6 and word.endswith(_COMMON_ENDINGS) for word in (telling[0], telling[-1])),
        "model_code": bool(_MODEL_CODE.search(name)),
        "web_address": not is_plain and bool(_DOMAIN.fullmatch(name)),
        "time_or_date": not is_plain and bool(_TIME.search(name)),
        "place_name": " ".join(spelled) in places() or (len(spelled) > 1 and spelled[-1] in _STREETS),
        "maker_and_model": len(spelled) > 1 and spelled[0] in listed("brands"),
        "capitalized_in_prose": math.log1p(min([vocabulary.capitalized[word] for word in telling[:2]])),
    }


def is_name(text: str, vocabulary: WordCases | None = None) -> bool:
    """By its spelling alone, where there is no page around it to say more."""
    signals = spelling_signals(text, vocabulary or WordCases([])) | {"base": 0, "one_word": 0}
    return score(signals, shipped_weights()["name"]) > _MIN_SPELLING_SCORE


class NameSignals:
    """For the names of one page."""

    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._topic = setting.wish.stems | set(stems(" ".join(setting.purpose.headlines)))
        self._known: dict[str, Signals] = {}

    def of_spelling(self, place: Place, spelling: Spelling, uses: Counter[str]) -> Signals:
        """For choosing among the readings of one place. `uses` counts the places that each key may be read in."""
        first, last = place.start + spelling.start, place.start + spelling.end
        marks = place.block.marks.items()
        exact = [mark for mark, (start, end) in marks if abs(start - first) <= 4 and abs(end - last) <= 2]
        return self._of_name(spelling.name) | {
            "cut_before_a_comma": spelling.cut == "before a comma",
            "cut_before_a_town": spelling.cut == "before a comma" and bool(_TOWN.match(place.block.text, last)),
            "maker_joined_to_its_code": spelling.cut == "joined" and bool(_MAKER_AND_CODE.match(spelling.name)),
            "cut_before_a_word": spelling.cut == "before a word",
            "spans_a_separator": spelling.cut == "joined",
            "whole_in_the_prose": spelling.cut == "joined" and spelling.name in self._setting.prose,
            "leaves_out_a_second_model": spelling.cut == "before a word"
            and bool(_SECOND_MODEL.match(place.block.text, last)),
            "later_part_of_its_title": spelling.position > 0,
            "exactly_a_link": any(mark.href for mark in exact),
            "exactly_in_italics": any(mark.tag in ("em", "i", "cite") for mark in exact),
            "named_elsewhere": uses[name_key(spelling.name)] > 1,
            "opens_many_titles": math.log(max(uses[name_key(spelling.name)] - 2, 1)),
        }

    def of_proposal(self, proposal: Proposal) -> Signals:
        setting, titles = self._setting, proposal.titles
        found = self._of_name(proposal.name) | setting.title_signals
        if not proposal.places:
            return found
        main = titles or proposal.places
        labels = Counter([place.block.box.style for place in titles if not place.span.start]) if titles[2:] else {}
        found |= {
            "model_named_in_sentences": not titles and found["model_code"] and not found["one_word"],
            "times_named": math.log(len({place.block for place in proposal.places})),
            "only_in_asides": all(place.block.index in setting.asides for place in main),
            "only_above_the_headline": proposal.places[-1].block.index <= setting.headline_index,
            "only_in_captions_or_credits": all(map(_is_credit, main)),
            "only_among_capitalized_nouns": setting.capitalizes_nouns and all(p.form == "prose" for p in main),
            "repeated_as_a_label": math.log(max(labels.values(), default=1)),
        }
        for signals in self._at_places(proposal):
            for signal, value in signals.items():
                if value and value > found.get(signal, 0):
                    found[signal] = value
        return found

    def is_label(self, name: str) -> bool:
        return bool(self._of_name(name)["only_section_words"])

    def _of_name(self, name: str) -> Signals:
        if name not in self._known:
            self._known[name] = spelling_signals(name, self._setting.vocabulary) | {
                "only_words_of_the_topic": self._topic.issuperset(stems(name)),
                "names_the_kind": bool(self._setting.kind.search(name)),
                "name_of_the_site": name_key(name) in self._setting.site,
            }
        return self._known[name]

    def _at_places(self, proposal: Proposal) -> Iterator[Signals]:
        in_sentences = [place for place in proposal.places if place.form in ("mark", "prose")]
        for place in proposal.titles[:_MAX_PLACES]:
            yield self._as_title(proposal, place)
        for place in in_sentences[:_MAX_PLACES]:
            # Of a name that is used often, some use follows any word.
            yield self._in_sentence(place, is_rare=len(in_sentences) <= _MAX_PLACES)

    def _as_title(self, proposal: Proposal, place: Place) -> Signals:
        setting, block = self._setting, place.block
        nearby = (place.section or range(block.index, setting.end_of_section(block)))[:_NEARBY_BLOCKS]
        is_titled = any(box.is_titled for box in (block.box, block.box.parent, place.mark) if box)
        is_card = bool(place.href) and (is_titled or place.form == "heading")
        return {
            "heading": place.form == "heading",
            "opens_a_paragraph": place.form == "lead",
            "table_cell": place.form == "cell",
            "title_class": is_titled,
            "ranked": place.rank is not None,
            "awarded": bool(place.award),
            "price_or_score_nearby": setting.has_figure(nearby),
            "card_with_a_price": is_card and setting.has_figure(nearby[:_CARD_BLOCKS]),
            "verdict_nearby": setting.has_verdict(nearby[1:]),
            "named_in_its_section": self._is_echoed(proposal, place, nearby),
            "links_to_another_site": setting.leads_away(place.href),
        }

    def _in_sentence(self, place: Place, *, is_rare: bool) -> Signals:
        setting, text, span = self._setting, place.block.text, place.span
        start = max(text.rfind(". ", 0, span.start), span.start - _SENTENCE_REACH, 0)
        stop = _SENTENCE_END.search(text, span.stop, span.stop + 2 * _SENTENCE_REACH)
        sentence = text[start : stop.end() if stop else span.stop + 2 * _SENTENCE_REACH]
        near_kind = setting.kind_or_sign.search(sentence)
        signals: Signals = {
            "subject_of_a_sentence": bool(_PREDICATE.match(text, span.stop)),
            "describes_the_next_word": is_rare and " " not in place.name and bool(_NOUN.match(text, span.stop)),
            "contact_follows": bool(_CONTACT.match(text, span.stop)),
            "kind_in_its_sentence": bool(near_kind),
            "kind_in_its_sentence_on_a_general_page": bool(near_kind) and setting.is_general,
            "another_kind_in_its_sentence": setting.is_general and bool(setting.other_signs.search(sentence)),
            "emphasized": place.mark is not None and not place.href,
            "links_to_another_site": setting.leads_away(place.href),
        }
        word_before = text[max(span.start - 16, 0) : span.start].rstrip(", ").rpartition(" ")[2].lower()
        if is_rare and word_before in _AFTER:
            signals[_AFTER[word_before]] = True
        return signals

    def _is_echoed(self, proposal: Proposal, place: Place, section: range) -> bool:
        """Whether the prose under a title uses the name, or a word that only the name has."""
        setting, vocabulary, tokens = self._setting, self._setting.vocabulary, proposal.name.split()
        telling = [" ".join(tokens[:3])] + [
            token
            for token in tokens[:4]
            if len(word := token.lower()) > 2 and vocabulary.capitalized[word] and not vocabulary.is_common(word)
            if setting.wish.rivals or not setting.wish.stems.issuperset(stems(word))
        ]
        below = setting.blocks[section.start : section.stop]
        texts = [
            b.text[place.span.stop :] if b is place.block else b.text
            for b in below
            if len(b.text) > len(proposal.name) + 30
        ]
        return not proposal.name.islower() and any(t in text or t.title() in text for text in texts for t in telling)


def _is_credit(place: Place) -> bool:
    box = place.block.box
    return box.role == "caption" or bool(box.classes and not box.is_titled and _CREDIT.search(box.classes))
