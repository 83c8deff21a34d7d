"""Finds the element that heads a page, which is not always its `h1`, and the words of the title that are its own."""

import re
from urllib.parse import SplitResult, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from research_assets.text.folding import fold, letters_of
from research_assets.text.layout import Layout, text_of
from research_assets.text.markup import HEADINGS, ancestors

LONGEST_HEADLINE = 300
_MAX_LINES = 3000
_SITE_BREAK = re.compile(r"\s[|•·»–—-]{1,2}\s|\s?\|\s?|\s::?\s")
# Thai, Chinese and Japanese put no spaces between words, so each pair of letters counts as one.
_WORD = re.compile(r"(?=([\u0e00-\u0e7f\u3040-\u9fff]{2})).|([^\W_\u0e00-\u0e7f\u3040-\u9fff]+)")


def word_set(text: str) -> set[str]:
    """The words of a headline or a name, for telling how far two agree."""
    return {"".join(found) for found in _WORD.findall(fold(text[:LONGEST_HEADLINE]))}


def without_site(title: str, url: str, site_name: str | None = None) -> str:
    """A page's title without the segments that name the site, unless it has no others."""
    sites = site_labels(url, site_name)
    title = title[:LONGEST_HEADLINE]
    prefix, colon, rest = title.partition(": ")
    title = rest if colon and letters_of(prefix.partition(".")[0]) in sites and "." in prefix else title
    segments = _SITE_BREAK.split(title)
    own = [each for each in segments if not {letters_of(each), letters_of(each.partition(".")[0])} & sites]
    if len(own) == len(segments) or not own:
        return title.split(" | ")[0].strip()
    return title[title.index(own[0]) : title.rindex(own[-1]) + len(own[-1])].split(" | ")[0].strip()


def site_labels(url: str, site_name: str | None) -> set[str]:
    """The ways in which a title may spell the site, in letters only."""
    host = url_parts(url).hostname or ""
    return set(map(letters_of, [site_name or "", host, *host.split(".")[:-1]])) - {"", "www"}


def url_parts(url: str) -> SplitResult:
    """In lower case. A malformed address has none."""
    try:
        return urlsplit(url.lower())
    except ValueError:
        return urlsplit("")


def main_heading(tree: LexborHTMLParser, layout: Layout, title: set[str]) -> LexborNode | None:
    """The `h1` that shares most words with the title, or else the line that does. Logos and dialogs have `h1`s too."""
    innermost = [node for node in tree.css("h1")[:10] if len(node.css("h1")) <= 1]
    headings = [(node, found) for node in innermost if (found := word_set(text_of(node)))]
    best, found = max(headings, key=lambda heading: len(heading[1] & title), default=(None, set()))
    if best is not None and (not title or len(found & title) >= min(2, len(found))):
        return best
    return _line_repeating(title, layout, least=0.6 if best else 0.35) or best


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
            best, best_fit = next((node for node in around if text_of(node) == line), around[0]), fit
    return best
