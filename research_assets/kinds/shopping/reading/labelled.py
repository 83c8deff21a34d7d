"""The named values of a page, each as "Name: value", however the page sets them out."""

import re
from collections.abc import Iterator, Sequence

from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.reading.html_blocks import HtmlBlock

_LINE = re.compile(r"[^\W\d][^:.!?]{1,30}: ?\S.{0,100}")
_LABEL = re.compile(r"[^\W\d][^:.!?]{1,30}:?")
_CREDIT = word_pattern("roundups", "credits")
_PRICING = re.compile("pricing|price range", re.IGNORECASE)
_LONGEST_VALUE = 100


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
