"""The rule for short, clean names: a word that only one of them has makes another item, unless it is explained.

A name reads "maker, stem, what it is": "Garmin | Forerunner 55 | GPS running watch". The stem is what both names
share. A word is explained by its role and by standing where that role belongs, so a description may follow the stem,
but not split it.
"""

import re
from dataclasses import dataclass

from research_assets.kinds.shopping.reading.names.codes import MIN_CODE_CHARS, codes_among
from research_assets.kinds.shopping.reading.names.pairing import Side, kinds_among
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, places, synonyms
from research_assets.kinds.shopping.reading.names.words import Word

_YEAR = re.compile(r"20[0-3]\d")


def same_clean_name(a: Side, b: Side, context: frozenset[str]) -> bool:
    """The names share what identifies them, and each adds only words that say nothing new."""
    left, right = (_Name(side, other, _stem(side, context), context) for side, other in ((a, b), (b, a)))
    if not a.partners or _is_reordered(left, right):
        return False
    if not (left.model and right.model) or _additions_conflict(a, b):
        return not (left.adds_a_word or right.adds_a_word)
    return all(name.explains(i) for name in (left, right) for i in name.side.unpaired)


def _stem(side: Side, context: frozenset[str]) -> list[int]:
    """The positions of the shared words that tell which thing this is."""
    ignored = listed("fillers", "descriptions").union(context, synonyms("kinds", "trades"))
    return [i for i in sorted(side.partners) if side.words[i].text not in ignored]


@dataclass(frozen=True)
class _Name:
    side: Side
    other: Side
    stem: list[int]
    context: frozenset[str]

    @property
    def model(self) -> list[Word]:
        """The stem without its maker."""
        return [self.side.words[i] for i in self.stem if not _is_brand(self.side.words[i])]

    @property
    def end(self) -> int:
        """The position of the model's last word."""
        return max(i for i in self.stem if not _is_brand(self.side.words[i]))

    @property
    def is_numbered(self) -> bool:
        return any(word.has_digit and not word.unit for word in self.model)

    @property
    def places(self) -> set[int]:
        """The positions of the words that name a well-known place."""
        texts = [word.text for word in self.side.words]
        runs = (range(start, start + size) for start in range(len(texts)) for size in (1, 2, 3))
        return {i for run in runs if " ".join(texts[run.start : run.stop]) in places() for i in run}

    @property
    def adds_a_word(self) -> bool:
        return not all(map(self._is_filler, self.side.unpaired))

    def explains(self, position: int) -> bool:
        """Whether a word that only this name has leaves the item the same."""
        word = self.side.words[position]
        if word.text in listed("variants") or self._names_an_edition(position):
            return False
        if word.text in self.context or self._is_filler(position) or self._is_maker(position):
            return True
        if word.text in synonyms("trades"):
            return self._is_own_trade(position)
        if word.place == "aside":
            return self._is_plain_aside(position)
        if _is_year(word):
            return self.is_numbered
        return self._describes(position) if position > self.end else self._announces_the_model(position)

    def _is_filler(self, position: int) -> bool:
        """A last word links nothing: the "LE" of "Camry LE" is no article."""
        text = self.side.words[position].text
        return text in listed("fillers") and (position + 1 < len(self.side.words) or len(text) > 2)

    def _names_an_edition(self, position: int) -> bool:
        """True for the "Digital" of "5 Digital Edition" and the "GPS" of "Watch 4 with GPS"."""
        word, following = self.side.words[position], self.side.words[position + 1 : position + 2]
        if word.text in listed("fillers") or word.unit or _is_year(word):
            return False
        is_option = word.place == "with" and word.text in listed("descriptions")
        return is_option or any(other.text in listed("editions") for other in following)

    def _is_maker(self, position: int) -> bool:
        """A maker, or its family of models, before a stem that needs neither; or the owner that follows "by"."""
        words = self.side.words
        word = words[position]
        if position > 1 and words[position - 1].text in listed("by") and word.text in listed("brands", "hotel_groups"):
            return True
        if self._is_vendor(position):
            return True
        if position > self.end or listed("premises") & {*kinds_among(words), *(other.text for other in words)}:
            return False
        if word.text in listed("brands", "families"):
            return any(not own.text.isdigit() and own.text not in listed("variants") for own in self.model)
        return self._is_unlisted_maker(word) if position == 0 else self._is_line_before_code(position)

    def _is_vendor(self, position: int) -> bool:
        """The last words of "Chatterly by Acme.com", unless the other name has an owner of its own."""
        texts = [word.text for word in self.side.words]
        by = next((i for i, text in enumerate(texts) if text in listed("by")), len(texts))
        is_unowned = listed("by").isdisjoint(word.text for word in self.other.words)
        is_company = len(texts) - by <= 3 and texts[by + 1 : by + 2] != ["the"]
        return self.end < by < position and is_unowned and is_company and texts[by - 1] not in listed("chains")

    def _is_line_before_code(self, position: int) -> bool:
        """A long model number needs no line: "Dell UltraSharp U2723QE" is the "Dell U2723QE"."""
        if self.other.words[0].text != self.side.words[0].text or position != 1 or 1 not in self.other.partners:
            return False
        codes = codes_among(self.side.words)
        is_word = not (self.side.words[1].has_digit or self.side.words[1].text in listed("options"))
        return is_word and any(code.start == 2 and len(code.text) > MIN_CODE_CHARS for code in codes)

    def _is_unlisted_maker(self, first: Word) -> bool:
        """A word and a number, such as "Forerunner 55", identify a model whoever makes it."""
        line, *rest = (self.side.words[i] for i in self.stem)
        is_model = len(line.text) > 3 and not _is_brand(line) and any(word.has_digit for word in rest)
        is_other_role = first.has_digit or first.text in generic_words() | listed("prefixes", "chains")
        return is_model and not is_other_role

    def _is_own_trade(self, position: int) -> bool:
        """ "Hotel Sol" is the Sol. A second trade, or a sideline such as a cafe, is another business."""
        words, trades = self.side.words, synonyms("trades")
        trade = trades[words[position].text]
        stated = {trades[text] for text in self.context.union(w.text for w in self.side.shared) if text in trades}
        is_joined = position > 1 and words[position - 1].text == "and"
        if trade in stated or is_joined or trade in listed("broad_trades"):
            return not self._is_whole_line
        is_brands_hotel = trade == "hotel" and position == 1 and len(self.other.words) == 1  # "Nobu Hotel"
        return not (stated or trade in listed("sidelines") or is_brands_hotel or self._is_whole_line)

    @property
    def _is_whole_line(self) -> bool:
        return all(word.text in listed("product_lines", "ranges") for word in self.model)

    def _is_plain_aside(self, position: int) -> bool:
        """A bracket holds a town, a year, a size, a colour or an article number."""
        word = self.side.words[position]
        if word.text in listed("descriptions"):
            return self.is_numbered and not self._is_option(word)
        is_article_number = word.has_digit and len(word.text) >= MIN_CODE_CHARS
        return not _is_telling_aside(word) or is_article_number or position in self.places

    def _is_option(self, word: Word) -> bool:
        """The description may name another model. "Wireless" need not, after a bare number: "Momentum 4 Wireless"."""
        if word.text == "wireless":
            makers = {self.side.words[0].text, self.other.words[0].text}
            return not (self.model[-1].text.isdigit() and makers.isdisjoint(listed("gaming_makers")))
        return word.text in listed("options")

    def _announces_the_model(self, position: int) -> bool:
        """What the thing is, before its maker or between maker and code: "Kärcher Hochdruckreiniger K5"."""
        word, first = self.side.words[position], self.side.words[self.stem[0]]
        is_kind_or_size = bool(word.unit) or word.text in synonyms("kinds")
        if position < self.stem[0]:
            has_maker = _is_brand(first) or (self.is_numbered and len(self.stem) > 2)
            return has_maker and (is_kind_or_size or word.text in listed("descriptions") - listed("options"))
        code = self.model[0]
        return is_kind_or_size and position < self.side.words.index(code) and code.has_digit and not code.text.isdigit()

    def _describes(self, position: int) -> bool:
        """A word after the stem says what the thing is, or gives a detail once that has been said."""
        word, tail = self.side.words[position], self.side.words[self.end + 1 :]
        before, after = tail[: position - self.end], tail[position - self.end :]
        is_set_off = any(other.after_break or other.place != "main" for other in before)
        is_named = bool(kinds_among(before[:-1]))
        if word.text in listed("options") and not self.is_numbered:
            return False
        if word.text in synonyms("kinds"):
            return self.is_numbered or self._is_of_one_kind
        if word.unit or word.text in listed("colours"):
            return self.is_numbered or is_named or (is_set_off and word.unit != "inch")
        if word.text in listed("descriptions"):
            is_detail = is_named and is_set_off
            return is_detail or bool(kinds_among(after)) or (self.is_numbered and not self._is_option(word))
        if word.has_digit or not self.is_numbered:
            return False
        is_inside_description = before[0].text in listed("descriptions") and bool(kinds_among(after))
        return is_inside_description or (is_named and (word.after_break or word.place != "main"))

    @property
    def _is_of_one_kind(self) -> bool:
        """Not so for a range such as "Foodi", which holds blenders and fryers, nor for one word with no maker."""
        own = [word.text for word in self.model if word.text not in listed("variants")] or [self.model[0].text]
        return len(self.stem) > 1 and not listed("ranges").issuperset(own)


def _is_reordered(a: _Name, b: _Name) -> bool:
    """ "Central Park" is not "Park Central". A maker, a town, a bracket or a model's number may move."""

    def fixed(name: _Name) -> set[int]:
        words = name.side.words
        if name.is_numbered:
            return {i for i in name.stem if words[i].text.isdigit()}
        return {i for i in name.stem if words[i].place == "main" and not _is_brand(words[i])} - name.places

    fixed_in_b = fixed(b)
    moved_to = [a.side.partners[i] for i in sorted(fixed(a)) if a.side.partners[i] in fixed_in_b]
    return moved_to != sorted(moved_to)


def _additions_conflict(a: Side, b: Side) -> bool:
    """Each adds its own first word, maker, year, bracket or kind of thing: "Hotel Sol" and "Hostal Sol"."""
    kinds_a, kinds_b = kinds_among(a.extra), kinds_among(b.extra)
    if kinds_a and kinds_b and kinds_a[-1] not in kinds_b and kinds_b[-1] not in kinds_a:
        return True
    if all(0 not in side.partners and side.words[0].text not in generic_words() for side in (a, b)):
        return True
    tests = (_is_brand, _is_year, _is_telling_aside, _is_colour_in_name)
    return any(all(any(map(test, side.extra)) for side in (a, b)) for test in tests)


def _is_telling_aside(word: Word) -> bool:
    return word.place == "aside" and not (word.text in generic_words() or word.unit or _is_year(word))


def _is_colour_in_name(word: Word) -> bool:
    """Not set off by a comma or bracket, a colour may be a grade: "Card Gold" and "Card Platinum"."""
    return word.text in listed("colours") and word.place == "main" and not word.after_break


def _is_brand(word: Word) -> bool:
    return word.text in listed("brands")


def _is_year(word: Word) -> bool:
    return bool(_YEAR.fullmatch(word.text)) and not word.unit
