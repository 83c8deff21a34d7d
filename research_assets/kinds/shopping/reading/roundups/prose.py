"""The last resort: model names that an article recommends in its running text, with no markup at all."""

import re

from research_assets.kinds.shopping.reading.roundups.outline import Outline
from research_assets.kinds.shopping.reading.roundups.titles import TitleReader
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.word_lists import any_of

# "the Nimbus Air 3, which" or "the Nimbus Air 3 offers": a brand, a model with a number, and something said of it.
_RECOMMENDED = re.compile(
    r"\b[Tt]he ([A-Z][\w-]{1,20}(?: [A-Z\d][\w-]{0,20}){1,4})"
    rf"(?=,? (?:\w+ly |also )?{any_of(words('roundups', 'predicates'))}\b)"
)
_COMPONENT = word_pattern("roundups", "components")
_FEWEST = 3


def names_in_prose(outline: Outline, reader: TitleReader, asides: list[bool]) -> list[str]:
    paragraphs = (line.text for line in outline.lines if len(line.text) > 120 and not asides[line.index])
    found = dict.fromkeys(name for text in paragraphs for name in _RECOMMENDED.findall(text))
    names = [
        name
        for name in found
        if re.search(r"\d", name) and reader.shape_of(name) >= 0.75 and not _COMPONENT.search(name)
    ]
    return names if len(names) >= _FEWEST else []
