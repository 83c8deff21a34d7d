"""A page, parsed once, with its language and country. Every other reader of pages starts from a `ParsedPage`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from research_assets.kinds.shopping.reading import heading as titles
from research_assets.kinds.shopping.reading.money import CurrencyHint
from research_assets.kinds.shopping.reading.money.currencies import currency_code, currency_of_country
from research_assets.reading.html_blocks import HtmlBlocks
from research_assets.reading.html_head import meta_of, title_of
from research_assets.reading.structured_data import Entity, of_type, read_entities, string
from research_assets.text.charset import decode
from research_assets.text.layout import Layout, text_of
from research_assets.text.markup import parse_html
from research_assets.text.sentences import guess_language

_CURRENCY_IN_CODE = re.compile(
    r"""urrency(?:_?[cC]ode|Iso)?\\?["']?\s?[:=]\s?(?:\{"active":)?\\?["']([A-Z]{3})\\?["']"""
)
_CURRENCY_META = ("product:price:currency", "og:price:currency", "product:sale_price:currency", "pricecurrency")
_LOCALE = re.compile(r"([a-z]{2})(?:[-_][a-z]{4})?(?:[-_]([a-z]{2}))?(?![a-z])")
_LOCALE_IN_PATH = re.compile(r"/[a-z]{2}[-_]([a-z]{2})(?:/|$)|/([a-z]{2})/[a-z]{2}/|/(us|uk|gb|au|nz|ca|mx|sg)/")
_LANGUAGE_SAMPLE = 8000
# Sold to the whole world for their spelling.
_GENERIC_ENDINGS = frozenset({"ai", "cc", "co", "fm", "gg", "io", "la", "ly", "me", "sh", "so", "to", "tv", "ws"})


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
    """Structured data; see `reading.structured_data`."""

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
        return titles.without_site(self.title, self.url, self.site_name)

    @cached_property
    def heading(self) -> LexborNode | None:
        shared_title = titles.without_site(self.meta.get("og:title", ""), self.url, self.site_name)
        title = titles.word_set(f"{self.own_title} {shared_title}") - titles.site_labels(self.url, self.site_name)
        return titles.main_heading(self.tree, self.layout, title)

    @cached_property
    def heading_offset(self) -> int:
        """Where the heading stands in the text, or 0."""
        return (self.layout.offset_of(self.heading) if self.heading else None) or 0

    @cached_property
    def headline(self) -> str:
        return text_of(self.heading)[: titles.LONGEST_HEADLINE] or self.own_title

    @cached_property
    def path(self) -> str:
        """That of its address, in lower case."""
        return titles.url_parts(self.url).path

    @cached_property
    def language(self) -> str | None:
        """Themes ship with `lang="en"`, so the words of the text overrule that one declaration."""
        declared = self._locales[0][1] if self._locales else ""
        return (guess_language(self.text[:_LANGUAGE_SAMPLE], declared) if declared in ("", "en") else declared) or None

    @cached_property
    def country(self) -> str | None:
        """The address counts for more than the declared locale, which is often a theme's `en-US`."""
        link = self.tree.css_first('link[rel="canonical"]')
        canonical = (link.attrs.get("href") if link else None) or self.meta.get("og:url", "")
        regions = (locale[2] for locale in self._locales if locale[2] and locale[1] == self.language)
        return country_of(self.url) or country_of(canonical) or _first_country(regions)

    @cached_property
    def site_name(self) -> str | None:
        names = [string(site, "name") for site in of_type(self.entities, "WebSite")]
        return next(filter(None, [self.meta.get("og:site_name"), *names, self.meta.get("application-name")]), None)

    @cached_property
    def currency_hint(self) -> CurrencyHint:
        stated = [string(entity, "priceCurrency") for entity in self.entities]
        stated += map(self.meta.get, _CURRENCY_META)
        scripted = set(_CURRENCY_IN_CODE.findall(self.markup))
        declared = next(filter(None, map(currency_code, [*stated, *(scripted if len(scripted) == 1 else ())])), None)
        return CurrencyHint(currency=declared, country=self.country, language=self.language)

    @cached_property
    def _locales(self) -> list[re.Match[str]]:
        """The declared ones, each with its language and region."""
        root = self.tree.root.attributes if self.tree.root else {}
        declared = [root.get("lang"), root.get("xml:lang"), *map(self.meta.get, ("og:locale", "content-language"))]
        return list(filter(None, (_LOCALE.match(locale.strip().lower()) for locale in declared if locale)))


def parse_document(html: bytes, url: str, content_type: str | None = None) -> ParsedPage:
    """Any bytes give a document, though it may be empty."""
    markup = decode(html, content_type)
    tree = parse_html(markup)
    entities, meta = read_entities(tree), meta_of(tree.tags("meta"))
    tree.strip_tags(["script", "style"])
    return ParsedPage(url, markup, tree, title_of(tree, meta), meta, entities)


def country_of(url: str) -> str | None:
    """The country that an address names, by its ending, its path or its subdomain."""
    parts = titles.url_parts(url)
    labels = (parts.hostname or "").split(".")
    is_national = labels[-1] not in _GENERIC_ENDINGS or labels[-2:-1] == ["com"]
    codes = [labels[-1]] if is_national else []
    if in_path := _LOCALE_IN_PATH.match(parts.path):
        codes += filter(None, in_path.groups())
    if len(labels) > 2 and labels[0] in ("us", "uk", "au", "nz", "ca", "mx", "sg"):
        codes.append(labels[0])
    return _first_country(codes)


def _first_country(codes: Iterable[str]) -> str | None:
    return next(filter(currency_of_country, ("GB" if code == "uk" else code.upper() for code in codes)), None)
