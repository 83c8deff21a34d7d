"""A page, parsed once. Every other reader of pages starts from a `ParsedPage`."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from research_assets.kinds.shopping.reading.heading import (
    LONGEST_HEADLINE,
    main_heading,
    site_labels,
    without_site,
    word_set,
)
from research_assets.kinds.shopping.reading.locales import page_country, page_language
from research_assets.kinds.shopping.reading.money import CurrencyHint
from research_assets.kinds.shopping.reading.money.currencies import currency_code, currency_in_scripts
from research_assets.kinds.shopping.reading.structured import Entity, of_type, read_entities, string
from research_assets.reading.html_blocks import HtmlBlocks
from research_assets.reading.html_head import meta_of, title_of
from research_assets.text.charset import decode
from research_assets.text.layout import Layout, text_of
from research_assets.text.markup import parse_html

_CURRENCY_META = ("product:price:currency", "og:price:currency", "product:sale_price:currency", "pricecurrency")


@dataclass(frozen=True)
class ParsedPage:
    url: str
    markup: str
    """The page's source, decoded."""
    tree: LexborHTMLParser
    """Without scripts and styles. Shared by all readers, so none may change it."""
    title: str
    meta: dict[str, str]
    entities: list[Entity]
    """Structured data; see `structured.py`."""
    scripts: list[str]
    """The source of the inline scripts, where shops keep the data of prices that they draw later."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.tree.body)

    @cached_property
    def blocks(self) -> HtmlBlocks:
        return HtmlBlocks(self.layout)

    @property
    def text(self) -> str:
        """The visible text, a block to a line."""
        return self.layout.text

    @cached_property
    def own_title(self) -> str:
        """The title without the site's name."""
        return without_site(self.title, self.url, self.site_name)

    @cached_property
    def heading(self) -> LexborNode | None:
        shared_title = without_site(self.meta.get("og:title", ""), self.url, self.site_name)
        title = (word_set(self.own_title) | word_set(shared_title)) - site_labels(self.url, self.site_name)
        return main_heading(self.tree, self.layout, title)

    @cached_property
    def heading_offset(self) -> int:
        """Where the heading stands in the text, or 0."""
        return (self.layout.offset_of(self.heading) if self.heading else None) or 0

    @cached_property
    def headline(self) -> str:
        return text_of(self.heading)[:LONGEST_HEADLINE] or self.own_title

    @cached_property
    def canonical_url(self) -> str | None:
        link = self.tree.css_first('link[rel="canonical"]')
        return (link.attrs.get("href") if link else None) or self.meta.get("og:url")

    @cached_property
    def language(self) -> str | None:
        return page_language(self._declared_locales, self.text)

    @cached_property
    def country(self) -> str | None:
        return page_country([self.url, self.canonical_url or ""], self._declared_locales, self.language)

    @cached_property
    def site_name(self) -> str | None:
        names = [string(site, "name") for site in of_type(self.entities, "WebSite")]
        return next(filter(None, [self.meta.get("og:site_name"), *names, self.meta.get("application-name")]), None)

    @cached_property
    def currency_hint(self) -> CurrencyHint:
        stated = [string(entity, "priceCurrency") for entity in self.entities]
        stated += map(self.meta.get, _CURRENCY_META)
        declared = next(filter(None, map(currency_code, stated)), None) or currency_in_scripts(self.scripts)
        return CurrencyHint(currency=declared, country=self.country, language=self.language)

    @property
    def _declared_locales(self) -> list[str]:
        root = self.tree.root.attributes if self.tree.root else {}
        declared = [root.get("lang"), root.get("xml:lang"), *map(self.meta.get, ("og:locale", "content-language"))]
        return list(filter(None, declared))


def parse_document(html: bytes, url: str, content_type: str | None = None) -> ParsedPage:
    """Any bytes give a document, though it may be empty."""
    markup = decode(html, content_type)
    tree = parse_html(markup)
    # Each search walks the whole tree, so one serves all three.
    found: dict[str | None, list[LexborNode]] = defaultdict(list)
    for node in tree.css("script, style, meta"):
        found[node.tag].append(node)
    sources = [("ld+json" in (script.attrs.get("type") or "").lower(), script.text()) for script in found["script"]]
    entities = read_entities(tree, [source for is_linked_data, source in sources if is_linked_data])
    scripts = [source for is_linked_data, source in sources if source and not is_linked_data]
    meta = meta_of(found["meta"])
    for node in found["script"] + found["style"]:
        node.decompose(recursive=False)
    return ParsedPage(url, markup, tree, title_of(tree, meta), meta, entities, scripts)
