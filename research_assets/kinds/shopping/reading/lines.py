"""Tells what the blocks about an item are: prose, a listed feature, a named value or an address."""

import re
from collections.abc import Iterator, Sequence

from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.reading.html_blocks import HtmlBlock
from research_assets.text.word_lists import any_of

_LINE = re.compile(r"[^\W\d][^:.!?]{1,30}: ?\S.{0,100}")
_LABEL = re.compile(r"[^\W\d][^:.!?]{1,30}:?")
_CREDIT = word_pattern("roundups", "credits")
_PRICING = re.compile("pricing|price range", re.IGNORECASE)
_STREET, _WHERE = (any_of(words("roundups", purpose)) for purpose in ("streets", "address_labels"))
# Only German joins the word to the name. "Best" is no street.
_NAMED = rf"\b(?:{_STREET}|\w+{any_of(words('roundups', 'streets', 'de'))})"
ADDRESS = re.compile(
    rf"\d{{1,5}}\w?,? (?:[\w.'’-]+ ){{0,4}}{_STREET}\b|{_NAMED}\b\.? [^\d:$€£]{{0,30}}\d{{1,4}}\b", re.I
)
_ADDRESS_LABEL = re.compile(rf"\W*{_WHERE} ?: ?(.{{6,150}})", re.IGNORECASE)
_MIN_PROSE, _LONGEST_VALUE = 60, 100


def labelled_values(blocks: Sequence[HtmlBlock]) -> Iterator[str]:
    """From lines ("Weight: 2 kg | Colours: 3"), definition lists, and table rows of a label and a value."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if "://" in block.text or (_CREDIT.match(block.text) and not _PRICING.match(block.text)):
            continue
        if following and _labels(block, following):
            yield f"{block.text.rstrip(': ')}: {following.text}"
        elif ":" in block.text and not block.box.level:
            yield from filter(_LINE.fullmatch, block.text.split(" | "))


def _labels(block: HtmlBlock, value: HtmlBlock) -> bool:
    if value.index != block.index + 1 or len(value.text) > _LONGEST_VALUE or not _LABEL.fullmatch(block.text):
        return False
    if value.text.endswith(":") or value.box.level:
        return False
    row = block.box.parent
    is_pair = row is not None and row.tag == "tr" and len(row.children) == 2 and value.box.parent is row
    is_term = (block.box.tag, value.box.tag) == ("dt", "dd")
    return is_term or (is_pair and value.box.tag == "td") or (block.text.endswith(":") and value.box.tag != "li")


def is_prose(block: HtmlBlock) -> bool:
    text = block.text
    if len(text) < _MIN_PROSE or block.box.level or block.box.role in ("caption", "control") or text[0] in "{[":
        return False
    is_link = not block.box.href and any(m.href and b - a >= len(text) for m, (a, b) in block.marks.items())
    return not (is_link or " | " in text)


def is_bullet(block: HtmlBlock) -> bool:
    is_short = block.box.tag == "li" and 2 < len(block.text) < _LONGEST_VALUE and " | " not in block.text
    return is_short and not (block.href or _CREDIT.match(block.text) or "://" in block.text)


def address_in(blocks: Sequence[HtmlBlock], *, by_words: bool = True) -> str | None:
    """A line that is labelled or marked up as an address, or `by_words` one that reads like it."""
    for block in blocks:
        if labelled := _ADDRESS_LABEL.fullmatch(block.text):
            return labelled[1]
        is_marked = any(box.tag == "address" or "address" in box.classes for box in block.box.lineage(2))
        if len(block.text) < _LONGEST_VALUE and (is_marked or (by_words and ADDRESS.match(block.text))):
            return block.text
    return None
