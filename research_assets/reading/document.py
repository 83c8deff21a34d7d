"""A page, parsed once. Every other reader of pages starts from a `Document`."""

from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser

from research_assets.reading.charset import decode
from research_assets.reading.layout import Layout, lines_of, text_of
from research_assets.reading.locales import page_country, page_language
from research_assets.reading.markup import parse_html
from research_assets.reading.money import CurrencyHint
from research_assets.reading.money.currencies import currency_code, currency_in_scripts
from research_assets.reading.structured import Entity, of_type, read_entities, string

__all__ = ["Document", "lines_of", "parse_document", "text_of"]

_CURRENCY_META = ("product:price:currency", "og:price:currency", "product:sale_price:currency", "pricecurrency")


@dataclass(frozen=True)
class Document:
    url: str
    markup: str
    """The page's source, decoded."""
    tree: LexborHTMLParser
    """Without scripts and styles. Shared by all readers, so none may change it."""
    title: str
    meta: dict[str, str]
    """The first content of each `<meta>`, by its name, property, itemprop or http-equiv in lower case."""
    entities: list[Entity]
    """Structured data; see `structured.py`."""
    scripts: list[str]
    """The source of the inline scripts, where shops keep the data of prices that they draw later."""

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.tree.body)

    @property
    def text(self) -> str:
        """The visible text, a block to a line."""
        return self.layout.text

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


def parse_document(html: bytes, url: str, content_type: str | None = None) -> Document:
    """Any bytes give a document, though it may be empty."""
    markup = decode(html, content_type)
    tree = parse_html(markup)
    entities = read_entities(tree)
    scripts = [source for script in tree.css('script:not([type*="ld+json" i])') if (source := script.text())]
    tree.strip_tags(["script", "style"])
    meta = _meta(tree)
    title = text_of(tree.css_first("title:not(svg title)")) or meta.get("og:title", "")
    return Document(url, markup, tree, title, meta, entities, scripts)


def _meta(tree: LexborHTMLParser) -> dict[str, str]:
    meta: dict[str, str] = {}
    for node in tree.css("meta[content]"):
        attributes = node.attributes
        if content := " ".join((attributes["content"] or "").split()):
            for key in filter(None, map(attributes.get, ("property", "name", "itemprop", "http-equiv"))):
                meta.setdefault(key.strip().lower(), content)
    return meta
