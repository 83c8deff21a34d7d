"""Reads the files that list a site's pages: sitemaps and their indexes, in XML or text, feeds, and llms.txt."""

import re
from html import unescape
from urllib.parse import urlsplit

from research_assets.errors import BadInputError
from research_assets.providers.http.bodies import BodyError, read_body
from research_assets.providers.pages.urls import UnusableUrlError, parse_url
from research_assets.text.charset import decode

SITEMAP = "sitemap"
"""Stands for the words of a link to another list."""
SITEMAP_NAMES = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "sitemap.xml.gz", "sitemap.txt")
# The sitemap protocol's limits.
_MAX_BYTES, _MAX_LINKS, _MAX_LINK_CHARS = 50 * 2**20, 50_000, 2048
# Not an XML parser, which would refuse a whole sitemap for one bare ampersand.
_LINK = re.compile(
    r"<(?:\w+:)?(?:loc|link)>\s*(?:<!\[CDATA\[\s*)?([^<\s\]]+)"  # a sitemap, RSS
    r"""|<link\s[^<>]{0,300}?href=["']([^"'<>]+)"""  # Atom
    r"|\[(?P<words>[^\[\]]{0,200})\]\(([^()\s]+)"  # Markdown
    r"|(?:^|(?<=[-:*] ))[ \t]{0,20}(https?://[^\s<]+)",  # plain text
    re.MULTILINE,
)
_HTML = re.compile(r"<(?:!doctype html|html|head|body|script)\b", re.IGNORECASE)
_LIST_NAME = re.compile(r"(?:\.xml(?:\.gz)?|/llms\.txt|sitemap[^/]*\.txt)(?:\?|$)")


def listed_in(url: str, body: bytes, content_type: str | None) -> dict[str, str]:
    """The words of each link, by its address. An HTML page is refused: many sites answer any address with one."""
    try:
        text = decode(read_body([body], "gzip" * body.startswith(b"\x1f\x8b"), _MAX_BYTES, truncate=True), content_type)
    except BodyError:
        raise BadInputError("it is a damaged archive") from None
    if _HTML.match(text.lstrip()):
        raise BadInputError("it is a web page, and no list")
    is_index, links = "sitemapindex" in text[:2000], dict[str, str]()
    for found, _ in zip(_LINK.finditer(text), range(_MAX_LINKS), strict=False):
        link = on_site(unescape(found[found.lastindex or 0][:_MAX_LINK_CHARS]), url)
        links.setdefault(link, SITEMAP if is_index or _LIST_NAME.search(link) else found["words"] or "")
    return links


def on_site(link: str, base: str) -> str:
    """The absolute address, or "". Lists often name their own site with another scheme, or with or without `www`."""
    try:
        url, site = parse_url(link, base), urlsplit(base)
    except UnusableUrlError:
        return ""
    is_same = url.host.removeprefix("www.") == site.netloc.removeprefix("www.")
    return f"{site.scheme}://{site.netloc}{url.target}" if is_same else str(url)
