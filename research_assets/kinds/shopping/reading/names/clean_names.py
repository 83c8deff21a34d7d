"""The rule for short, clean names: a word that only one of them has makes another item, unless it is explained.

A name reads "maker, stem, what it is": "Garmin | Forerunner 55 | GPS running watch". The stem is what both names
share. A word is explained by its role and by standing where that role belongs, so a description may follow the stem,
but not split it.
"""

import re

from research_assets.kinds.shopping.reading.names.codes import MIN_CODE_CHARS, codes_among
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, places, synonyms
from research_assets.kinds.shopping.reading.names.words import Side, Word, kinds_among


def same_clean_name(a: Side, b: Side, context: frozenset[str]) -> bool:
    """The names share what identifies them, and each adds only words that say nothing new."""
    left, right = _Name(a, b, context), _Name(b, a, context)
    if left.is_reordered():
        return False
    if not (left.model and right.model) or _additions_conflict(a, b):
        return all(name.is_filler(i) for name in (left, right) for i in name.side.unpaired)
    return all(name.explains(i) for name in (left, right) for i in name.side.unpaired)


class _Name:
    def __init__(self, side: Side, other: Side, context: frozenset[str]) -> None:
        self.side, self.other, self.context = side, other, context
        ignored = listed("fillers", "descriptions").union(context, synonyms("kinds", "trades"))
        self.stem = [i for i in sorted(side.partners) if side.words[i].text not in ignored]
        """The positions of the shared words that tell which thing this is. The `model` is those without the maker."""
        own = [i for i in self.stem if not _is_brand(side.words[i])]
        self.model, self.end = [side.words[i] for i in own], max(own, default=0)
        self.is_numbered = any(word.has_digit and not word.unit for word in self.model)

    def explains(self, position: int) -> bool:
        """Whether a word that only this name has leaves the item the same."""
        word = self.side.words[position]
        is_option = word.place == "with" and word.text in listed("descriptions")  # "Watch 4 with GPS"
        if word.text in listed("variants") or is_option:
            return False
        if word.text in self.context or self.is_filler(position) or self._is_maker(position):
            return True
        if word.text in synonyms("trades"):
            return self._is_own_trade(position)
        if word.place == "aside":
            # A bracket may hold a town, a year, a size or a colour.
            if word.text in listed("descriptions"):
                return self.is_numbered and not self._is_option(word)
            return not _is_telling_aside(word) or word.text in places()
        if _is_year(word):
            return self.is_numbered
        if position > self.end:
            return self._describes(position)
        # What the thing is may stand before its code or its maker: "Kärcher Hochdruckreiniger K5".
        if self.side.words[position + 1] is self.model[0] and re.search(r"\d\D|\D\d", self.model[0].text):
            return bool(word.unit) or word.text in synonyms("kinds")
        has_maker = _is_brand(self.side.words[self.stem[0]]) or (self.is_numbered and len(self.stem) > 2)
        return position < self.stem[0] and has_maker and word.text in generic_words() - listed("options", "colours")

    def is_reordered(self) -> bool:
        """ "Central Park" is not "Park Central". A maker, a town or a bracket may move."""
        pairs = ((self.side.words[i], self.side.partners[i]) for i in self.stem)
        in_main = ((word, at) for word, at in pairs if word.place == self.other.words[at].place == "main")
        moved_to = [at for word, at in in_main if not (_is_brand(word) or word.text in places())]
        return moved_to != sorted(moved_to)

    def is_filler(self, position: int) -> bool:
        """A last word links nothing: the "LE" of "Camry LE" is no article."""
        text = self.side.words[position].text
        return text in listed("fillers") and (position + 1 < len(self.side.words) or len(text) > 2)

    def _is_maker(self, position: int) -> bool:
        """A maker, or its family of models, before a stem that needs neither; or the owner that follows "by"."""
        word, texts = self.side.words[position], [word.text for word in self.side.words]
        by = next((i for i, text in enumerate(texts) if i and text in listed("by")), len(texts))
        if by == position - 1 and word.text in listed("brands", "hotel_groups"):
            return True
        if position > self.end:
            is_unowned = listed("by").isdisjoint(other.text for other in self.other.words)
            is_chain = not {"the", *listed("chains")}.isdisjoint(texts[by - 1 : by + 2])
            return by < position and len(texts) - by <= 3 and is_unowned and not is_chain
        if listed("premises") & {*kinds_among(self.side.words), *texts}:
            return False
        if word.text in listed("brands", "families"):
            return any(not own.text.isdigit() and own.text not in listed("variants") for own in self.model)
        if position == 1 and {0, 2} <= self.side.partners.keys():
            # A long model number needs no line: "Dell UltraSharp U2723QE" is the "Dell U2723QE".
            is_coded = any(code.start == 2 and code.text[MIN_CODE_CHARS:] for code in codes_among(self.side.words))
            return is_coded and 1 in self.other.partners and not (word.has_digit or word.text in listed("options"))
        # A word and a number, such as "Forerunner 55", identify a model whoever makes it.
        line, *rest = (self.side.words[i] for i in self.stem)
        is_model = len(line.text) > 3 and not _is_brand(line) and any(other.has_digit for other in rest)
        is_maker_like = not (word.has_digit or word.text in generic_words() | listed("prefixes", "chains"))
        return is_model and position == 0 and is_maker_like

    def _is_own_trade(self, position: int) -> bool:
        """ "Hotel Sol" is the Sol. A second trade, or a sideline such as a cafe, is another business."""
        words, trades = self.side.words, synonyms("trades")
        trade = trades[words[position].text]
        stated = {trades[text] for text in self.context.union(w.text for w in self.side.shared) if text in trades}
        is_joined = position > 1 and words[position - 1].text == "and"
        if all(word.text in listed("product_lines", "ranges") for word in self.model):
            return False
        if trade in stated or is_joined or trade in listed("broad_trades"):
            return True
        is_brands_hotel = trade == "hotel" and position == 1 and len(self.other.words) == 1  # "Nobu Hotel"
        return not (stated or trade in listed("sidelines") or is_brands_hotel)

    def _is_option(self, word: Word) -> bool:
        """The description may name another model. "Wireless" need not, after a bare number: "Momentum 4 Wireless"."""
        if word.text == "wireless":
            makers = {self.side.words[0].text, self.other.words[0].text}
            return not (self.model[-1].text.isdigit() and makers.isdisjoint(listed("gaming_makers")))
        return word.text in listed("options")

    def _describes(self, position: int) -> bool:
        """A word after the stem says what the thing is, or gives a detail once that has been said."""
        word, tail = self.side.words[position], self.side.words[self.end + 1 :]
        before, after = tail[: position - self.end], tail[position - self.end :]
        is_set_off = any(other.after_break or other.place != "main" for other in before)
        is_named = bool(kinds_among(before[:-1]))
        if word.text in listed("options") and not self.is_numbered:
            return False
        if word.text in synonyms("kinds"):
            # A range such as "Foodi" holds blenders and fryers, and one word with no maker may name anything.
            is_range = all(each.text in listed("ranges", "variants") for each in self.model)
            return self.is_numbered or (len(self.stem) > 1 and not is_range)
        if word.unit or word.text in listed("colours"):
            return self.is_numbered or is_named or (is_set_off and word.unit != "inch")
        if word.text in listed("descriptions"):
            return bool(kinds_among(after)) or (self.is_numbered and not self._is_option(word))
        if word.has_digit or not self.is_numbered:
            return False
        is_inside_description = before[0].text in listed("descriptions") and bool(kinds_among(after))
        return is_inside_description or (is_named and (word.after_break or word.place != "main"))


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
    return bool(re.fullmatch(r"20[0-3]\d", word.text)) and not word.unit
