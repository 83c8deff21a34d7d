"""Reads a manual's page as blocks. An extractor of main text would lose the anchors, and the links to crawl."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from research_assets.kinds.answers.reading.pieces import Block, Parsed, pieces_of
from research_assets.text.markup import parse_html

_FURNITURE = (
    "script, style, svg, noscript, template, button, select, nav, footer, [role=navigation], [role=search], "
    "[aria-hidden=true], .headerlink, .linenos"
)
_INLINE = {"-text", "a", "abbr", "b", "big", "br", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd"}
_INLINE |= {"mark", "q", "s", "samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_TERM_LEVEL = 7
_LONGEST_ROW = 600
_MOST_LINKED = 0.7


def read_html(markup: str) -> Parsed:
    tree = parse_html(markup)
    title = " ".join(found.text().split()) if (found := tree.css_first("title")) else ""
    links = [
        (link.attributes.get("href") or "", link.text()[:80])
        for link in tree.css("a[href]:not([href^='#']), link[rel=next][href]")
    ]
    for node in reversed(tree.css(_FURNITURE)):
        node.decompose()
    root = tree.css_first("main, [role=main]") or tree.body
    return Parsed(title, list(pieces_of(_Walk().blocks(root))) if root else [], links)


@dataclass
class _Walk:
    anchor: str = ""
    run: list[str] = field(default_factory=list)
    linked: int = 0

    def blocks(self, node: LexborNode) -> Iterator[Block]:
        for child in node.iter(include_text=True):
            tag = child.tag or "-"
            if tag in _INLINE:
                self._add(child, tag)
            elif not tag.startswith(("-", "_")):
                yield from self._paragraph()
                if child.id and (tag != "div" or child.css_first(", ".join(_LEVELS))):
                    self.anchor = child.id
                yield from self._block(child, tag)
        yield from self._paragraph()

    def _block(self, node: LexborNode, tag: str) -> Iterator[Block]:
        if tag == "pre":
            if (code := node.text().strip("\n").rstrip()).strip():
                yield Block(code, is_code=True, anchor=self.anchor)
        elif tag in _LEVELS or (tag == "dt" and node.id):
            if inner := not node.id and node.css_first("[id], a[name]"):
                self.anchor = inner.id or inner.attributes.get("name") or ""
            if text := " ".join(node.text().split()):
                yield Block(
                    text.partition("(")[0] if tag == "dt" else text, _LEVELS.get(tag, _TERM_LEVEL), anchor=self.anchor
                )
                if tag == "dt":
                    yield Block(text, anchor=self.anchor)
        elif tag == "tr" and len(node.text()) < _LONGEST_ROW and not node.css_first("pre, table"):
            self.run = [" | ".join(cell.text(separator=" ") for cell in node.iter())]
            self.linked = sum(len(link.text()) for link in node.css("a[href]"))
            yield from self._paragraph()
        else:
            yield from self.blocks(node)

    def _add(self, node: LexborNode, tag: str) -> None:
        text = " " if tag == "br" else node.text()
        self.run.append(text)
        if tag in ("a", "span"):
            attributes = node.attributes
            self.linked += len(text) * ("href" in attributes)
            if not text.strip():
                self.anchor = attributes.get("id") or attributes.get("name") or self.anchor

    def _paragraph(self) -> Iterator[Block]:
        """A block that is mostly links is a menu or an index."""
        if self.run:
            text, linked = " ".join("".join(self.run).split()), self.linked
            self.run, self.linked = [], 0
            if any(map(str.isalnum, text)) and linked < _MOST_LINKED * len(text):
                yield Block(text, anchor=self.anchor)
