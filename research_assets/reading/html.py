"""Reads a web page as a document. An extractor of main text would lose the anchors, and the links to crawl."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

from research_assets.reading.documents import Block, ParsedDocument
from research_assets.reading.html_blocks import HtmlBlock, HtmlBlocks
from research_assets.reading.html_head import date_of, meta_of, title_of
from research_assets.text.layout import RAISED, Layout
from research_assets.text.markup import BLOCK_TAGS, HEADINGS, parse_html

_LINK_TAGS = frozenset({"a", "area", "frame", "iframe"})
_SITEMAP = re.compile("sitemap|rss|atom")
_FURNITURE = (
    "script, style, svg, noscript, template, button, select, nav, footer, [role=navigation], [role=search], "
    "[aria-hidden=true], .headerlink, td:is(.linenos, .gutter, .rouge-gutter), a[href] > :is(div, p)"
)
_LINE_NUMBERS = (
    ".linenos, .lineno, .linenumber, .line-number, .ln, .lnt, .gutter, .hljs-ln-numbers, span[style*=user-select]"
)
_CODE_LINES = "br, div, p, li, tr, .line, .token-line, .code-line, [data-line]"
_INLINE_TAGS = {"a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "ins", "kbd", "mark", "q", "s"}
_INLINE_TAGS |= {"samp", "small", "span", "strong", "sub", "sup", "time", "tt", "u", "var"}
_KNOWN_TAGS = BLOCK_TAGS | {"tbody", "td", "tfoot", "th", "thead"}
_HEADING = ", ".join(sorted(HEADINGS))
_TERM_LEVEL = 7
_MAX_ROW_CHARS = 600
_MAX_LINKED_SHARE = 0.7


def read_html(markup: str) -> ParsedDocument:
    """The page's main text as blocks, and all of its links."""
    tree = parse_html(markup)
    meta = meta_of(tree.tags("meta"))
    title, links, date = title_of(tree, meta), list(_links(tree)), date_of(tree, meta)
    for node in reversed(tree.css(_FURNITURE)):
        node.decompose()
    root = tree.css_first("main, [role=main]") or tree.body
    if root is None:
        return ParsedDocument(title, [], links, date)
    marked = {node.mem_id: node for pre in root.css("pre") for node in pre.css(_LINE_NUMBERS)}
    numbers = [node for node in marked.values() if node.tag != "pre" and "".join(node.text().split()).isdecimal()]
    for node in reversed(numbers):
        node.decompose()
    # Without its numbers, the code is no longer found in the page's bytes.
    return ParsedDocument(title, list(_blocks(root)), links, date, is_extracted=bool(numbers))


def _with_base(base: str, href: str) -> str:
    if re.match(r"/|\w+:", base) or re.match(r"/|\w+:", href):
        return urljoin(base, href)
    # Of two relative paths, urljoin would drop a leading "..".
    return f"{base}/{href}" if base.endswith(".") else f"{base[: base.rfind('/') + 1]}{href}"


def _links(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    """Each address, joined to the page's `<base>`, with its words."""
    base = (found.attrs.get("href") or "").strip() if (found := tree.css_first("base[href]")) else ""
    for link in tree.css("[href]:not([href^='#']), frame[src], iframe[src]"):
        attributes, tag = link.attributes, link.tag
        href = attributes.get("href") or attributes.get("src") or ""
        try:
            href = _with_base(base, href.strip()) if base else href
        except ValueError:
            continue
        if tag in _LINK_TAGS or attributes.get("rel") == "next":
            yield href, link.text()[:80]
        elif _SITEMAP.search(f"{attributes.get('rel')} {attributes.get('type')}"):
            yield href, "sitemap"


def _blocks(root: LexborNode) -> Iterator[Block]:
    """The page's blocks, of which those in one heading, short row or piece of code are joined."""
    linked = _simplify(root)
    layout = Layout(root)
    blocks = HtmlBlocks(layout)
    anchors = {layout.offset_from(node): name for node, name in _anchors(root)}
    pending, anchor, end = sorted(anchors, reverse=True), "", 0
    headers, linked_chars = _table_headers(root, blocks), _linked_chars(blocks, linked)
    # In reverse, so that the outermost of them counts.
    wholes = {
        parts[0].index: (node, parts[-1].index + 1)
        for node in reversed(root.css(f"{_HEADING}, dt[id], pre, tr"))
        if (parts := blocks.within(node)) and (node.tag != "tr" or _is_short_row(node))
    }
    while (start := end) < len(blocks):
        node, end = wholes.get(start) or (None, start + 1)
        while pending and pending[-1] < (blocks[end].offset if end < len(blocks) else len(layout.text)):
            anchor = anchors[pending.pop()]
        if node is None or node.tag == "tr":
            text = _row_text(node, blocks) if node else blocks[start].text
            # A block that is mostly links is a menu or an index.
            if sum(linked_chars[start:end]) < _MAX_LINKED_SHARE * len(text) and any(map(str.isalnum, text)):
                yield Block(text, 0, False, anchor, headers.get(start, ""))
        elif node.tag == "pre":
            yield Block(node.text().strip("\n").rstrip(), is_code=True, anchor=anchor)
        elif node.tag == "dt":
            yield Block(_joined(blocks[start:end]).partition("(")[0], _TERM_LEVEL, anchor=anchor)
            yield Block(_joined(blocks[start:end]), anchor=anchor)
        else:
            yield Block(_joined(blocks[start:end]), blocks[start].box.level, anchor=anchor)


def _simplify(root: LexborNode) -> dict[int, int]:
    """Turns line breaks, highlighted code, links and styled words into plain text, which is quicker to lay out.

    Returns how many characters were links, by the `mem_id` of the element that held them.
    """
    linked: dict[int, int] = defaultdict(int)
    for pre in reversed(root.css("pre")):
        if next(pre.iter(), None):
            pre.inner_html = escape(_code(pre))
    for node in reversed(list(root.traverse())[1:]):
        if (tag := node.tag) == "br":
            node.replace_with("\n")
        elif tag == "sup" and node.text().isdecimal():
            node.replace_with(node.text().translate(RAISED))
        elif tag in _INLINE_TAGS:
            attributes = node.attrs
            if "href" in attributes and (parent := node.parent):
                linked[parent.mem_id] += len(node.text().strip())
            if "id" not in attributes and "name" not in attributes:
                node.unwrap()
        elif tag not in _KNOWN_TAGS and node.first_child and not _text_after(node).strip():
            # A site's own element is a block, unless a sentence goes on after it.
            node.insert_before(root.parser.create_node("hr"))
    root.merge_text_nodes()
    return linked


def _code(pre: LexborNode) -> str:
    """The text of highlighted code, whose lines may be elements with no line break between them."""
    for node in reversed(pre.css(_CODE_LINES)):
        if node.tag == "br" or (node.tag != "pre" and "\n" not in (node.text()[-1:], _text_after(node)[:1])):
            node.insert_after("\n")
    return pre.text()


def _text_after(node: LexborNode) -> str:
    return (node.next.text_content or "") if node.next else ""


def _linked_chars(blocks: HtmlBlocks, linked: Mapping[int, int]) -> list[float]:
    """For each block, its share of the linked characters of the element that holds it."""
    holders = [block.box.node.mem_id for block in blocks]
    lengths: dict[int, int] = defaultdict(int)
    for holder, block in zip(holders, blocks, strict=True):
        lengths[holder] += len(block.text)
    return [linked.get(key, 0) * len(block.text) / lengths[key] for key, block in zip(holders, blocks, strict=True)]


def _anchors(root: LexborNode) -> Iterator[tuple[LexborNode, str]]:
    """The elements that a link may lead to, with their names. The id of a word or a layout's box is not one."""
    for node in root.css("[id], a[name]"):
        tag, name = node.tag, node.id or node.attrs.get("name")
        if name and (node.css_first(_HEADING) if tag == "div" else tag != "a" or node.attrs.get("href") is None):
            yield node, name


def _table_headers(root: LexborNode, blocks: HtmlBlocks) -> dict[int, str]:
    """By a block's index, the header of the table that it is in: the last row of headings above it."""
    headers, by_table = dict[int, str](), dict[int, str]()
    for row in root.css("tr"):
        group = row.parent or row
        table = (group.parent or group).mem_id
        cells = [cell.tag for cell in row.iter() if cell.tag == "th" or cell.text(strip=True)]
        if len(cells) > 1 and (group.tag == "thead" or set(cells) == {"th"}) and _is_short_row(row):
            by_table[table] = _row_text(row, blocks)
        elif header := by_table.get(table):
            headers |= {block.index: header for block in blocks.within(row)}
    return headers


def _is_short_row(row: LexborNode) -> bool:
    return len(row.text()) < _MAX_ROW_CHARS and not row.css_first("pre, table")


def _row_text(row: LexborNode, blocks: HtmlBlocks) -> str:
    cells = (_joined(blocks.within(cell)) for cell in row.iter() if cell.is_element_node)
    return " ".join(" | ".join(cells).split())


def _joined(blocks: Iterable[HtmlBlock]) -> str:
    return " ".join([block.text for block in blocks])
