"""A report as a row of blocks, laid out as Markdown or as a page. Its text is never markup."""

import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from research_assets.models.sources import Gap
from research_assets.rendering.escaping import (
    markdown_cell,
    markdown_inline,
    markdown_table,
    markdown_text,
    table_of_markdown,
)
from research_assets.rendering.spans import Span, Text, TitledList, advice, capped, line, link, strong
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import capitalized

_MAX_GAPS_PER_REASON = 6
_WRAPPERS = {"strong": "**{}**", "not_met": "**{}**", "note": "({})", "cite": r"\[{}\]"}


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Bars:
    title: str
    counts: Sequence[tuple[str, int]]


@dataclass(frozen=True)
class Picture:
    """An SVG image. A page holds it, and Markdown names its file."""

    description: str
    svg: str
    file_name: str

    @property
    def data_url(self) -> str:
        return f"data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}"


@dataclass(frozen=True)
class Verbatim:
    """Text whose lines and spaces matter."""

    text: str
    is_code: bool = False
    claim: str = ""


@dataclass(frozen=True)
class Card:
    title: Text
    about: Text
    blocks: "Sequence[Block]"
    anchor: str = ""


Block = Text | Heading | TitledList | Bars | Picture | Table | Verbatim | Card


@dataclass(frozen=True)
class Article:
    title: str
    dateline: str
    blocks: Sequence[Block]
    notice: str = ""


def gap_blocks(gaps: Iterable[Gap]) -> list[Block]:
    return [*gaps_by_cause(gaps)] or [line("Nothing.")]


def gaps_by_cause(gaps: Iterable[Gap]) -> list[TitledList]:
    """Each cause with its remedy."""
    by_cause: dict[tuple[str, str], dict[Text, None]] = defaultdict(dict)
    for gap in gaps:
        by_cause[gap.reason, gap.remedy][link(gap.what, gap.url)] = None
    return [
        TitledList(
            capitalized(reason),
            capped(list(missing), _MAX_GAPS_PER_REASON),
            line(strong("Remedy:"), advice(remedy)) if remedy else (),
        )
        for (reason, remedy), missing in by_cause.items()
    ]


def as_markdown(article: Article) -> str:
    """It has no raw HTML."""
    top = [article.notice and f"> {markdown_text(article.notice)}", f"# {markdown_text(article.title)}"]
    return "\n\n".join(filter(None, [*top, markdown_text(article.dateline), *_markdown(article.blocks)])) + "\n"


def as_html(article: Article) -> str:
    from research_assets.rendering.html import render_page

    return render_page(__package__, "article.html", article=article, kind_of=lambda block: type(block).__name__)


def _markdown(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Heading):
            yield f"## {markdown_text(block.text)}"
        elif isinstance(block, TitledList):
            yield from _list(block) if block.items else ()
        elif isinstance(block, Bars):
            yield markdown_table([block.title, "Count"], block.counts) if block.counts else ""
        elif isinstance(block, Picture):
            yield f"![{markdown_text(block.description)}]({block.file_name})"
        elif isinstance(block, Table):
            cells = ([_line(c) if isinstance(c, tuple) else markdown_cell(c) for c in row] for row in block.rows)
            yield table_of_markdown(list(map(markdown_text, block.headers)), cells)
        elif isinstance(block, Verbatim) and block.is_code:
            fence = "`" * (max(map(len, re.findall("`+", block.text)), default=0) + 3)
            yield f"{fence}\n{block.text}\n{fence}"
        elif isinstance(block, Verbatim):
            yield "\n>\n".join(f"> {markdown_text(text)}" for text in block.text.splitlines() if text.strip())
        elif isinstance(block, Card):
            yield from (f"### {_line(block.title)}", _line(block.about), *_markdown(block.blocks))
        else:
            yield _line(block)


def _list(block: TitledList) -> list[str]:
    marker = "{}." if block.is_numbered else "-"
    items = (f"{marker.format(number)} {_line(item)}" for number, item in enumerate(block.items, 1))
    return [_line(strong(block.title)), "\n".join(items), _line(block.note)]


def _line(text: Text) -> str:
    return "".join(map(_span, text))


def _span(span: Span) -> str:
    if span.url:
        return f"[{_span(replace(span, url=None))}]({span.url})"
    if span.style == "code":
        return f"`{span.text}`"
    return _WRAPPERS.get(span.style, "{}").format(markdown_inline(span.text))
