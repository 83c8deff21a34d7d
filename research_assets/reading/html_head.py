"""What a page says of itself: its title, its `<meta>` elements and its date."""

import re
from collections.abc import Iterable, Mapping

from selectolax.lexbor import LexborHTMLParser, LexborNode

from research_assets.reading.structured_data import articles_among, read_entities, string
from research_assets.text.layout import text_of

DATE_META = {
    "published": (
        *("article:published_time", "og:published_time", "datepublished", "pubdate", "publishdate", "publish-date"),
        *("publish_date", "pub_date", "parsely-pub-date", "sailthru.date", "dc.date.issued", "dcterms.created"),
        *("dc.date", "date"),
    ),
    "modified": ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified", "last-modified"),
}
_ISO_DATE = re.compile(r"[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])")


def meta_of(elements: Iterable[LexborNode]) -> dict[str, str]:
    """The first content of each `<meta>`, by its name, property, itemprop or http-equiv in lower case."""
    meta: dict[str, str] = {}
    for node in elements:
        attributes = node.attributes
        if content := " ".join((attributes.get("content") or "").split()):
            for key in filter(None, map(attributes.get, ("property", "name", "itemprop", "http-equiv"))):
                meta.setdefault(key.strip().lower(), content)
    return meta


def title_of(tree: LexborHTMLParser, meta: Mapping[str, str]) -> str:
    return text_of(tree.css_first("title:not(svg title)")) or meta.get("og:title", "")


def date_of(tree: LexborHTMLParser, meta: Mapping[str, str]) -> str:
    """The day on which the page says it was last changed or published, in ISO 8601, or nothing."""
    stated = [meta.get(key, "") for keys in DATE_META.values() for key in keys]
    articles = articles_among(read_entities(tree))
    stated += (string(article, key) or "" for article in articles for key in ("datePublished", "dateModified"))
    if not any(stated) and (shown := tree.css_first("time:is(article [datetime], header [datetime], [pubdate])")):
        stated = [shown.attrs.get("datetime") or ""]
    return max((found[0] for text in stated if (found := _ISO_DATE.match(text))), default="")
