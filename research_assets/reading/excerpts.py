"""Cuts a passage into excerpts that are short enough for the answerer, each with what is needed to understand it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from research_assets.text.sentences import split_sentences

MAX_WORDS = 40
_MAX_CONTEXT_WORDS, _MAX_LEAD_IN_WORDS, _MAX_SENTENCES_BEFORE = 16, 25, 8
_MARKDOWN = re.compile(r"\\(?=[^\w\s\\])|\[(?=[^\[\]]*\]\()|\]\([^()\s]*\)|</?a\b[^<>]*>|\*\*|[`¶]")


class Excerpt(NamedTuple):
    """Words as they stand in a source."""

    text: str
    context: str = ""
    """What they are about: the headings above them, joined by ` / `, or the name of a product."""
    table_header: str = ""
    """Of a table's row, the names of its columns, joined by ` | `."""
    lead_in: str = ""
    """Of a list's item or some code, the sentence that introduces it."""

    def as_read(self) -> str:
        """What the model reads, in the form of its examples."""
        cells, names = _cells(self.text), _cells(self.table_header.rpartition("\n")[2])
        if len(names) == len(cells) > 1:
            cells = [f"{name}: {cell}".strip(": ") for name, cell in zip(names, cells, strict=True) if cell]
        context = " ".join(without_markup(self.context).split()[-_MAX_CONTEXT_WORDS:])
        return " :: ".join(
            filter(None, [context, without_markup(f"{self.lead_in} {'; '.join(cells).replace(':;', ':')}")])
        )


def context_under(title: str, headings: Sequence[str]) -> str:
    return " / ".join(dict.fromkeys([*headings[:1], *headings[-2:]])) or title


def without_markup(text: str) -> str:
    return " ".join(_MARKDOWN.sub("", text).split())


def excerpts_of(passage: Excerpt) -> Iterator[Excerpt]:
    """Each row of a table, and each sentence with as much before it as fits. A list's item keeps its lead-in."""
    text, header, lead_in = passage.text, passage.table_header, passage.lead_in
    starts: list[int] = []
    end = led_from = 0
    for block in text.split("\n\n"):
        if "\n" not in block and len(cells := _cells(block)) > 1:
            is_row = len(_cells(header.rpartition("\n")[2])) == len(cells)
            yield Excerpt(block, passage.context, header * is_row)
            header, starts, end = header if is_row or ": " in block else block, [], text.index(block, end) + len(block)
            continue
        for sentence in (sentences := split_sentences(block)):
            starts = [*starts[-_MAX_SENTENCES_BEFORE:], text.index(sentence, end)]
            end = starts[-1] + len(sentence)
            start = next((at for at in starts if _length(text[at:end]) <= MAX_WORDS), starts[-1])
            yield Excerpt(text[start:end], passage.context, lead_in=lead_in * (start >= led_from))
        if sentences and without_markup(block).endswith(":"):
            lead_in, led_from = " ".join(sentences[-1].split()[-_MAX_LEAD_IN_WORDS:]), end
            starts = starts[-1:]
        elif len(sentences) > 1:
            lead_in = ""


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\S)\|(?!\S)", row)]


def _length(text: str) -> int:
    return len(without_markup(text).split())
