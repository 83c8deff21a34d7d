"""Finds the element that heads a page, which is not always its `h1`, and the words of the title that are its own."""

import re
from itertools import takewhile
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from research_assets.kinds.shopping.reading.elements import ancestors
from research_assets.text.folding import fold
from research_assets.text.layout import Layout, text_of
from research_assets.text.markup import BLOCK_TAGS, HEADINGS

LONGEST_HEADLINE = 300
_MAX_LINES = 3000
_SITE_BREAK = re.compile(r"\s[|•·»–—-]{1,2}\s|\s?\|\s?|\s::?\s")
_WORD = re.compile(r"[^\W_]+")
_HOME_LINK = re.compile(r"(?:https?://[^/]+/?|/)(?:index\.\w+)?")
_PRODUCT_NAME = re.compile(r"(?:product|item|goods)[-_]{0,2}(?:name|title)(?![\w-])", re.IGNORECASE)


def word_set(text: str) -> set[str]:
    """The words of a headline or a name, for telling how far two agree."""
    folded = fold(text[:LONGEST_HEADLINE])
    found = _WORD.findall(folded)
    return set(found) if folded.isascii() else {part for word in found for part in _parts(word)}


def _parts(word: str) -> list[str]:
    """Thai, Chinese and Japanese put no spaces between words, so each pair of letters counts as one."""
    is_unspaced = not word.isascii() and ("\u0e00" <= max(word) < "\u0e80" or "\u3040" <= max(word) < "\ua000")
    return [word[at : at + 2] for at in range(max(len(word) - 1, 1))] if is_unspaced else [word]


def without_site(title: str, url: str, site_name: str | None = None) -> str:
    """A page's title without the segments that name the site, unless it has no others."""
    sites = site_labels(url, site_name)
    title = title[:LONGEST_HEADLINE]
    prefix, colon, rest = title.partition(": ")
    title = rest if colon and _letters(prefix.partition(".")[0]) in sites and "." in prefix else title
    segments = _SITE_BREAK.split(title)
    own = [each for each in segments if not {_letters(each), _letters(each.partition(".")[0])} & sites]
    if len(own) == len(segments) or not own:
        return title.split(" | ")[0].strip()
    return title[title.index(own[0]) : title.rindex(own[-1]) + len(own[-1])].split(" | ")[0].strip()


def site_labels(url: str, site_name: str | None) -> set[str]:
    """The ways in which a title may spell the site, in letters only."""
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        host = ""
    return set(map(_letters, [site_name or "", host, *host.split(".")[:-1]])) - {"", "www"}


def main_heading(tree: LexborHTMLParser, layout: Layout, title: set[str]) -> LexborNode | None:
    """The `h1` that shares most words with the title, or else the line that does. Logos and dialogs have `h1`s too."""
    innermost = [node for node in tree.css("h1")[:10] if len(node.css("h1")) <= 1 and not _is_logo(node)]
    headings = [(node, found) for node in innermost if (found := word_set(text_of(node)))]
    best, found = max(headings, key=lambda heading: len(heading[1] & title), default=(None, set()))
    if best is not None and (not title or len(found & title) >= min(2, len(found))):
        return best
    return _line_repeating(title, layout, least=0.6 if best else 0.35) or _only_product_name(tree) or best


def _is_logo(heading: LexborNode) -> bool:
    links = [node for node in (heading.parent, heading.css_first("a")) if node is not None and node.tag == "a"]
    return any(_HOME_LINK.fullmatch(link.attrs.get("href") or "") and link.text() for link in links) and (
        len(text_of(heading).split()) <= 4
    )


def _line_repeating(title: set[str], layout: Layout, least: float) -> LexborNode | None:
    """The first line that is most like the title. A link leads elsewhere, and a list item may be a breadcrumb."""
    best, best_fit = None, least
    for offset, line in layout.lines[:_MAX_LINES] if title else ():
        found = word_set(line) if len(line) <= LONGEST_HEADLINE else set()
        shared = len(found & title)
        if shared < max(min(2, len(title)), 0.6 * len(found)):
            continue
        around = ancestors(layout.element_at(offset), 6)
        tags = {node.tag for node in around}
        # A title may go on at length about the place, the category and the site.
        likeness = max(shared / len(title | found), 0.4 * (found <= title))
        fit = likeness + 0.3 * bool(tags & HEADINGS) - 0.2 * bool(tags & {"li", "nav"})
        if fit > best_fit and not tags & {"a", "option", "footer"}:
            best, best_fit = (around, line), fit
    return _holder(*best) if best else None


def _holder(around: list[LexborNode], line: str) -> LexborNode:
    """The innermost element that holds the whole line."""
    inline = len(list(takewhile(lambda node: node.tag not in BLOCK_TAGS, around)))
    return next((node for node in around[: inline + 1] if text_of(node) == line), around[0])


def _only_product_name(tree: LexborHTMLParser) -> LexborNode | None:
    candidates = tree.css("[class*=name i], [class*=title i]")[:_MAX_LINES]
    named = {node.mem_id: node for node in candidates if _PRODUCT_NAME.search(node.attrs.get("class") or "")}
    unlinked = [node for node in list(named.values())[:50] if not node.css_first("a") and node.text().strip()]
    return unlinked[0] if len(unlinked) == 1 else None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
