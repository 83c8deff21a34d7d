"""What the signals of all names on a page share: its title's promise, its prose, its spelling and its asides."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.heading import site_labels
from research_assets.kinds.shopping.reading.headlines import announces_review, reviewed_name
from research_assets.kinds.shopping.reading.roundups.relevance import Wish
from research_assets.kinds.shopping.reading.roundups.spellings import FIGURE, read_title
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.word_lists import COMMON

PROMISE, _ASIDE, _ADVICE = (word_pattern("roundups", purpose) for purpose in ("promises", "asides", "advice"))
_COUNTED = re.compile(r"^\s*(?:\w{2,5} )?(?:[2-9]|[1-9]\d)\+? (?:\S+ ){0,5}\S{3,}(?:s|en|x)\b|\s(?:vs\.?|versus)\s")
_CLAUSE_END = re.compile(r"[:?(|]|\s[–—-]\s|\s(?:and|&|\+)\s(?=[Hh]ow|[Ww]h)|(?i:wh(?:at|ich) is the (?=best))")
_PHONE = re.compile(r"(?:\+\d\d|\(\d{3}\)|\b0\d\d|\b\d{3}[-.]\d{3}[-.])[\d ./()-]{4,14}\d{3}\b")
_FUNCTION_WORDS = frozenset(COMMON.words("sentences", "function_words") + words("roundups", "openers"))
_DIGIT = re.compile(r"\d")
_PUNCTUATION = ".,;:!?()[]\"“”„‘’'"
_MIN_PROSE, _MAX_BLOCKS, _MAX_CHARACTERS = 100, 6000, 200_000
LONGEST_LINE = 160
"""A longer block is a paragraph, and no title."""


class WordCases:
    """How a text spells its words. One that it also writes in lower case is hardly a name."""

    def __init__(self, texts: Sequence[str]) -> None:
        tokens = (token.strip(_PUNCTUATION) for token in set(" ".join(texts).split()))
        self._lower = {word.removesuffix("s") for word in tokens if word.islower() and word.isalpha()}
        prose = " ".join(text for text in texts if len(text) > _MIN_PROSE).split()
        inside = (b.strip(_PUNCTUATION) for a, b in pairwise(prose) if not b.islower() and a[-1] not in ".!?:")
        self.capitalized = Counter(word.casefold().removesuffix("’s").removesuffix("'s") for word in inside)
        """How often the prose gives each word a capital inside a sentence."""

    def is_common(self, word: str) -> bool:
        return word in _FUNCTION_WORDS or word.removesuffix("s") in self._lower

    def is_proper(self, word: str) -> bool:
        return word in self.capitalized and not self.is_common(word)


class Setting:
    def __init__(self, document: ParsedPage, wish: Wish) -> None:
        self.document, self.wish, self.blocks = document, wish, document.blocks
        self.site = site_labels(document.url, document.site_name)
        self.headlines = list(filter(None, [document.headline, document.own_title[:300]]))
        # "10 best tents (and how to choose)" promises picks; "Top 10 camping tips" and "How to pick the best" do not.
        clauses = [each for line in self.headlines for each in _CLAUSE_END.split(line) if not _ADVICE.search(each)]
        self.promises_picks = any(_COUNTED.search(each) or PROMISE.search(each) for each in clauses)
        self.gives_advice = not self.promises_picks and any(map(_ADVICE.search, self.headlines))
        reviewed = (reviewed_name(line) or "" for line in self.headlines if announces_review(line))
        self.is_review = any(" " in name and not (PROMISE.search(name) or wish.is_named_by(name)) for name in reviewed)
        self.is_general = wish.is_wider(self.headlines)
        self.title_signals: Signals = {
            "title_promises_picks": self.promises_picks,
            "title_gives_advice": self.gives_advice,
            "title_is_about_more_than_the_kind": self.is_general,
        }
        self.content = content = [block for block in self.blocks if block.is_content][:_MAX_BLOCKS]
        del content[bisect_right(list(accumulate(len(block.text) for block in content)), _MAX_CHARACTERS) :]
        self.vocabulary = WordCases([block.text for block in content])
        self.prose = "\n".join(block.text for block in content if len(block.text) > _MIN_PROSE)
        self.asides = self._asides()
        with_digits = (block for block in content if _DIGIT.search(block.text))
        self._with_figure = {b.index for b in with_digits if FIGURE.search(b.text) or _PHONE.search(b.text)}

    def prose_in(self, span: range) -> int:
        paragraphs = (b for b in self.blocks[span.start : span.stop] if b.is_content and not b.box.level)
        return sum(len(block.text) for block in paragraphs if len(block.text) > _MIN_PROSE)

    def has_figure(self, span: range) -> bool:
        """A price, a score or a phone number."""
        return not self._with_figure.isdisjoint(span)

    def leads_away(self, href: str | None) -> bool:
        host = (href or "").partition("//")[2].partition("/")[0]
        return bool(host) and self.site.isdisjoint(host.lower().replace("-", "").split("."))

    def _asides(self) -> set[int]:
        """The blocks under a heading such as "How to choose" or "Related articles"."""
        inside, level, until = set(), 0, 0
        for block in self.content:
            if 0 < block.box.level <= level or block.index >= until:
                level = 0
            aside = block.box.level > 1 and not level and _ASIDE.search(block.text, 0, _MIN_PROSE)
            if aside and not (PROMISE.search(block.text, 0, aside.start()) or read_title(block.text[:_MIN_PROSE]).rank):
                level = block.box.level
                until = next((box.end for box in block.box.lineage(6) if box.end > block.index + 2), len(self.blocks))
            if level:
                inside.add(block.index)
        return inside
