"""What the signals of all names on a page share: its prose, its habits of spelling, and its asides."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.heading import site_labels
from research_assets.kinds.shopping.reading.roundups.purpose import Purpose
from research_assets.kinds.shopping.reading.roundups.relevance import Wish, is_about_the_kind, kind_pattern, other_signs
from research_assets.kinds.shopping.reading.roundups.spellings import FIGURE, split_rank
from research_assets.kinds.shopping.reading.scorer import Signals
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.word_lists import COMMON

_ASIDE = word_pattern("roundups", "asides")
_PROMISE = word_pattern("roundups", "promises")
_SUBHEADING = word_pattern("roundups", "subheadings")
_PHONE = re.compile(r"(?:\+\d\d|\(\d{3}\)|\b0\d\d|\b\d{3}[-.]\d{3}[-.])[\d ./()-]{4,14}\d{3}\b")
_FUNCTION_WORDS = frozenset(COMMON.words("sentences", "function_words") + words("roundups", "openers"))
_DIGIT = re.compile(r"\d")
_PUNCTUATION = ".,;:!?()[]\"“”„‘’'"
_SHORTEST_PROSE = 100
_MAX_HEADINGS = 60
_MAX_BLOCKS = 6000
_MAX_CHARACTERS = 200_000
LONGEST_LINE = 160
"""A longer block is a paragraph, and no title."""


class WordCases:
    """How a text spells its words. One that it also writes in lower case is hardly a name."""

    def __init__(self, texts: Sequence[str]) -> None:
        tokens = set(" ".join(texts).split())
        self._lower = {word for token in tokens if (word := token.strip(_PUNCTUATION)).islower() and word.isalpha()}
        prose = " ".join(text for text in texts if len(text) > _SHORTEST_PROSE).split()
        inside = (b for a, b in pairwise(prose) if not b.islower() and a[-1] not in ".!?:")
        self.capitalized = Counter(
            word.strip(_PUNCTUATION).casefold().removesuffix("’s").removesuffix("'s") for word in inside
        )
        """How often the prose gives each word a capital inside a sentence."""

    def is_common(self, word: str) -> bool:
        return (
            word in self._lower
            or word in _FUNCTION_WORDS
            or f"{word}s" in self._lower
            or word.removesuffix("s") in self._lower
        )


class Setting:
    def __init__(self, document: ParsedPage, purpose: Purpose, wish: Wish) -> None:
        self.document, self.purpose, self.wish = document, purpose, wish
        self.kind, self.kind_or_sign = kind_pattern(wish), kind_pattern(wish, or_signs=True)
        self.other_signs = other_signs(wish)
        self.site = site_labels(document.url, document.site_name)
        self.capitalizes_nouns = document.language == "de"
        self.is_general = bool(wish.kind) and not is_about_the_kind(wish, purpose.headlines)
        self.title_signals: Signals = {
            "title_promises_picks": purpose.promises_picks,
            "title_gives_advice": purpose.gives_advice,
            "title_is_about_more_than_the_kind": self.is_general,
        }
        blocks = document.blocks
        content = [block for block in blocks if block.is_content][:_MAX_BLOCKS]
        del content[bisect_right(list(accumulate(len(block.text) for block in content)), _MAX_CHARACTERS) :]
        self.blocks, self.content = blocks, content
        self.vocabulary = WordCases([block.text for block in content])
        self.headings = [block for block in content if block.box.level]
        self._heading_starts = [block.index for block in self.headings]
        prose, figures, verdicts = ([0] * len(blocks) for _ in range(3))
        for block in content:
            text = block.text
            prose[block.index] = len(text) if len(text) > _SHORTEST_PROSE and not block.box.level else 0
            figures[block.index] = bool(_DIGIT.search(text) and (FIGURE.search(text) or _PHONE.search(text)))
            verdicts[block.index] = len(text) < _SHORTEST_PROSE // 2 and bool(_SUBHEADING.match(text))
        self._prose, self._figures, self._verdicts = ([0, *accumulate(each)] for each in (prose, figures, verdicts))
        self.prose_length = self._prose[-1]

    def prose_in(self, span: range) -> int:
        return self._prose[span.stop] - self._prose[span.start]

    def has_figure(self, span: range) -> bool:
        """A price, a score or a phone number."""
        return self._figures[span.stop] > self._figures[span.start]

    def has_verdict(self, span: range) -> bool:
        """A label such as "Pros" or "Key features"."""
        return self._verdicts[span.stop] > self._verdicts[span.start]

    def names_the_kind(self, span: range) -> bool:
        return any(self.kind.search(block.text) for block in self.blocks[span.start : span.stop])

    def leads_away(self, href: str | None) -> bool:
        host = (href or "").partition("//")[2].partition("/")[0]
        return bool(host) and self.site.isdisjoint(host.lower().replace("-", "").split("."))

    def heading_above(self, block: HtmlBlock) -> HtmlBlock | None:
        """The nearest one of a higher level."""
        at = bisect_right(self._heading_starts, block.index - 1)
        above = reversed(self.headings[max(at - _MAX_HEADINGS, 0) : at])
        return next((each for each in above if each.box.level < (block.box.level or 7)), None)

    def end_of_section(self, block: HtmlBlock) -> int:
        """The next heading that is not below this block."""
        at = bisect_right(self._heading_starts, block.index + 1)
        below = (each for each in self.headings[at : at + _MAX_HEADINGS] if each.box.level <= (block.box.level or 6))
        return next((each.index for each in below if not _SUBHEADING.match(each.text)), len(self.blocks))

    @cached_property
    def prose(self) -> str:
        return "\n".join(block.text for block in self.content if len(block.text) > LONGEST_LINE)

    @cached_property
    def headline_index(self) -> int:
        """Where the content starts: at the first `h1`, unless most of the prose comes before that."""
        headline = next((block.index for block in self.headings if block.box.level == 1), 0)
        is_late = 2 * self._prose[headline] > self.prose_length > LONGEST_LINE * 3
        return 0 if is_late else headline

    @cached_property
    def asides(self) -> set[int]:
        """The blocks under a heading such as "How to choose" or "Related articles"."""
        inside, level, until = set(), 0, 0
        for block in self.content:
            heading = block.box.level
            if level and (0 < heading <= level or block.index >= until):
                level = 0
            if heading > 1 and not level and _opens_aside(block.text[:_SHORTEST_PROSE]):
                level = heading
                until = next((box.end for box in block.box.lineage(6) if box.end > block.index + 2), len(self.blocks))
            if level:
                inside.add(block.index)
        return inside


def _opens_aside(heading: str) -> bool:
    aside = _ASIDE.search(heading)
    return aside is not None and not _PROMISE.search(heading, 0, aside.start()) and split_rank(heading)[0] is None
