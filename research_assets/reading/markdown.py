"""Reads Markdown, MDX and Jupyter notebooks."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from research_assets.errors import BadInputError
from research_assets.reading.documents import Block, ParsedDocument, first_heading, outlined, stated_date, table_blocks
from research_assets.reading.plain import links_in, without_controls

_NAMED_ANCHOR = re.compile(r'(?<=\S) ?<a (?:name|id)="([^"<>]*)"></a>$')
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n([^\s#].*?)\n\1[ \t]*(?:\n|\Z)", re.DOTALL)
_TABLE_HEADER = re.compile(r"(?m)^(.*)\n(?=[ :-]*\|)[ :|]*-[ :|-]*$")
_IMPORT = re.compile(r"import [^'\"]{1,500} from ['\"][@./]")
# Inline code is matched first, so that a tag in it stays.
_JSX = re.compile(
    r"(`+[^`]*`+)|\{/\*.{0,2000}?\*/\}|^:::\w*|</?(?:[A-Za-z][\w.]*(?:\s(?:=>|[^<>])*+)?/?)?>", re.M | re.S
)
_LABEL = re.compile(r"""\b(?:label|title)=(["'])(.*?)\1""")


def read_markdown(text: str, *, is_mdx: bool = False) -> ParsedDocument:
    """Reads Markdown, with the title and date of its front matter."""
    fields, text = _front_matter(text)
    title = fields["title"].strip() if isinstance(fields.get("title"), str) else ""
    date = re.match(r"\d{4}-\d\d-\d\d", str(fields.get("date")))
    blocks = outlined(title, list(_blocks(text, is_mdx))) if title else list(_blocks(text, is_mdx))
    return ParsedDocument(first_heading(blocks), blocks, links_in(text), date[0] if date else stated_date(blocks))


def read_notebook(text: str) -> ParsedDocument:
    """Reads a notebook's prose, its code, and what that printed."""
    blocks: list[Block] = []
    try:
        for cell in json.loads(text)["cells"]:
            if cell["cell_type"] == "markdown":
                blocks += _blocks("".join(cell["source"]))
                continue
            outputs = (out.get("text") or out.get("data", {}).get("text/plain", "") for out in cell.get("outputs", ()))
            parts = (without_controls("".join(lines)).strip("\n").rstrip() for lines in (cell["source"], *outputs))
            blocks += [Block(part, is_code=True) for part in parts if part]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise BadInputError("it is a damaged notebook, or older than format 4") from None
    return ParsedDocument(first_heading(blocks), blocks)


def _front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The fields of a YAML or TOML mapping at the start, and the rest. Anything else between two rules is text."""
    if found := _FRONT_MATTER.match(text):
        with suppress(yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
            fields = yaml.load(found[2], yaml.BaseLoader) if found[1] == "---" else tomllib.loads(found[2])
            if isinstance(fields, dict):
                # YAML's aliases can nest to a vast value.
                return {key: v for key, v in fields.items() if not isinstance(v, list | dict)}, text[found.end() :]
    return {}, text


def _blocks(text: str, is_mdx: bool = False) -> Iterator[Block]:
    from markdown_it import MarkdownIt

    # In MDX, what a component holds is Markdown, however far it is indented.
    tokens = MarkdownIt("commonmark").disable(["inline", "code", "html_block"] if is_mdx else "inline").parse(text)
    for before, token in zip([None, *tokens], tokens, strict=False):
        words = (_JSX.sub(_shown_of_jsx, token.content) if is_mdx else token.content).strip()
        if token.type in ("fence", "code_block") and token.content.strip():
            yield Block(token.content.strip("\n"), is_code=True)
        elif token.type == "inline" and before and before.type == "heading_open":
            words, _, anchor = _NAMED_ANCHOR.sub(r" {#\1", words).partition(" {#")
            anchor = re.sub(r"[^\w\- ]", "", anchor or words.lower()).replace(" ", "-")
            yield Block(words, int(before.tag[1]), anchor=anchor)
        elif _IMPORT.match(words) or (is_mdx and token.level == 1 and words.startswith(("import ", "export "))):
            continue
        elif token.type in ("inline", "html_block") and words:
            table = _TABLE_HEADER.search(words)
            if prose := words[: table.start()].rstrip() if table else words:
                yield Block(prose)
            if table:
                lines = [table[1], *words[table.end() :].split("\n")]
                rows = (row.strip().removeprefix("|").removesuffix("|") for row in lines)
                yield from table_blocks([row.strip() for row in rows if row.strip(" |")], bool(table[1].strip(" |")))


def _shown_of_jsx(found: re.Match[str]) -> str:
    """Inline code, or a component's label, such as a tab's."""
    return found[1] or (f"{label[2]} " if (label := _LABEL.search(found[0])) else "")
