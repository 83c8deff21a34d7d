"""For "A vs B": the sentences that compare the two."""

import re
from collections.abc import Sequence

from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.models import Quote, Source
from research_assets.text.sentences import split_sentences

_MAX_SENTENCES = 6
_SENTENCE_CHARS = range(50, 400)


def comparing_sentences(names: Sequence[str], readings: Sequence[Reading]) -> tuple[list[Quote], list[Source]]:
    """Those that name two of them, the ones with a word of comparison first, and the pages that they stand on."""
    patterns = [pattern for name in names if (pattern := _short_forms(name, names))]
    found = {
        text: reading
        for reading in (readings if len(patterns) > 1 else ())
        for line in reading.page.text.split("\n")
        if any(pattern.search(line) for pattern in patterns)
        for text in split_sentences(line)
        if len(text) in _SENTENCE_CHARS
        and text.endswith((".", "!"))
        and sum(bool(p.search(text)) for p in patterns) > 1
        if reading.text.holds(text)
    }
    best = sorted(found, key=lambda text: not word_pattern("needs", "comparing").search(text))[:_MAX_SENTENCES]
    return [Quote(text=text, source_id=found[text].source.id) for text in best], [found[text].source for text in best]


def _short_forms(name: str, names: Sequence[str]) -> re.Pattern[str] | None:
    """Prose cuts a name to its maker or its model. Only words that the others lack tell it apart."""
    others = {word.casefold() for other in names if other != name for word in other.split()}
    own = [word for word in name.split() if word.casefold() not in others][:2]
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, own))})\b", re.IGNORECASE) if own else None
