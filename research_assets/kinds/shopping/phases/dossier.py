"""Gathers the pages about one candidate. Evidence attaches only when it is about that candidate, in the right place.

What is requested for one candidate never depends on the others, so dropping one costs no request.
"""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

from research_assets.kinds.shopping.models import Candidate, CandidateList, Item, ParsedQuery
from research_assets.kinds.shopping.phases.fetcher import PageFetcher, Reading, SearchResult, distinct_readings
from research_assets.kinds.shopping.phases.google import SHOPPING, google_listing, is_google
from research_assets.kinds.shopping.phases.task import searches_for
from research_assets.kinds.shopping.providers.catalogue import CATALOGUE
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.names import mentions, same_item
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, places
from research_assets.kinds.shopping.reading.offers import sells
from research_assets.kinds.shopping.reading.places import names_place
from research_assets.models.sources import Source
from research_assets.providers.access import concurrently
from research_assets.text.folding import letters_of
from research_assets.text.sites import owner_of, site_of

R = TypeVar("R")
_PAGES_PER_SEARCH = 4
_PAGE_TOP_CHARS = 2000


@dataclass(frozen=True)
class Sighting:
    """What one page says of the candidate."""

    reading: Reading
    item: Item
    own_site: bool

    @property
    def source(self) -> Source:
        return self.reading.source

    @property
    def is_subject(self) -> bool:
        return self.item is self.reading.page.subject


@dataclass(eq=False)
class Dossier:
    fetcher: PageFetcher
    candidate: Candidate
    readings: list[Reading] = field(default_factory=list)
    _found: dict[str, list[Sighting]] = field(default_factory=dict)
    _vouched: set[str] = field(default_factory=set)

    def revisit(self, candidates: CandidateList, known: Iterable[Source]) -> None:
        """The user's URLs, the pages that listed the candidate, and those known from the last round."""
        listing = [source for source in candidates.sources if source.id in self.candidate.source_ids]
        earlier = {source.url: source for source in (*listing, *known) if not is_google(source)}
        urls = list(dict.fromkeys([*self.candidate.urls, *earlier]))
        readings = concurrently(lambda url: self.fetcher.visit(url, earlier.get(url)), urls)
        self._vouched = {reading.source.url for reading in readings[: len(self.candidate.urls)] if reading}
        self._add(self.fetcher.with_names(reading, names_of(self.candidate)) for reading in readings if reading)

    def reread(self, sources: list[Source]) -> None:
        """The stored pages on which the candidate was found before. No request is made."""
        self._vouched = {source.url for source in sources}
        readings = filter(None, map(self.fetcher.reread, sources))
        self._add(self.fetcher.with_names(reading, names_of(self.candidate)) for reading in readings)

    @property
    def sightings(self) -> list[Sighting]:
        return [sighting for reading in self.readings for sighting in self._found[reading.source.id]]

    @property
    def may_search(self) -> bool:
        return self.candidate.researched and self.fetcher.may_search_names()

    @property
    def fresh(self) -> list[Sighting]:
        return [sighting for sighting in self.sightings if self.fetcher.is_fresh(sighting.source)]

    @property
    def is_on_offer(self) -> bool:
        return any(price.kind == "offer" and price.in_stock is not False for s in self.fresh for price in s.item.prices)

    @property
    def is_well_reviewed(self) -> bool:
        rating_sites = {sighting.source.site for sighting in self.fresh if sighting.item.ratings}
        written = sum(len(s.item.reviews) + bool(s.item.pros or s.item.passages) for s in self.fresh)
        return len(rating_sites) >= 2 and written >= 3

    def ask_google(self, *, shops: bool) -> None:
        """Its hotels are asked by name only if the listing for the whole topic has no price for it."""
        self._add([google_listing(self.fetcher)])
        if self.may_search and not any(is_google(each.source) and each.item.prices for each in self.sightings):
            self._add([google_listing(self.fetcher, self.candidate.name, shops=shops)])

    def open_best(self, results: list[SearchResult]) -> None:
        """Reads the most promising hits, one from each site."""

        def named_in(text: str) -> bool:
            context = naming_context(self.fetcher.task.parsed)
            return any(mentions(text, name, context=context) for name in names_of(self.candidate))

        def priority(result: SearchResult) -> tuple[bool, bool]:
            return is_own_site(self.candidate.name, site_of(result.hit.url)), named_in(result.hit.title)

        in_hand = {reading.source.url for reading in self.readings if self.fetcher.is_fresh(reading.source)}
        fitting = [r for r in results if r.hit.url not in in_hand and (any(priority(r)) or named_in(r.hit.snippet))]
        by_site: dict[str, SearchResult] = {}
        for result in sorted(fitting, key=priority, reverse=True):
            by_site.setdefault(site_of(result.hit.url), result)
        self._add(concurrently(self.fetcher.open, list(by_site.values())[:_PAGES_PER_SEARCH]))

    def _add(self, readings: Iterable[Reading | None]) -> None:
        self.readings = distinct_readings([*self.readings, *readings])
        for reading in self.readings:
            if reading.source.id not in self._found:
                self._found[reading.source.id] = self._sightings_in(reading)

    def _sightings_in(self, reading: Reading) -> list[Sighting]:
        page, source, names = reading.page, reading.source, names_of(self.candidate)
        own_site = is_own_site(self.candidate.name, source.site, page.site_name)
        if source.provider == CATALOGUE:
            rows = {item.name: item for item in page.items}
            return [Sighting(reading, rows[name], own_site) for name in names if name in rows][:1]
        # The site is the product's own, not that of a maker with many products.
        is_vendor = own_site and page.kind == "pricing" and letters_of(owner_of(source.site)) in map(letters_of, names)
        if page.subject and (source.url in self._vouched or is_vendor):
            return [Sighting(reading, page.subject, own_site)]
        parsed, context = self.fetcher.task.parsed, naming_context(self.fetcher.task.parsed)
        by_shop_title = page.kind in ("shop", "listing") and not traits_of(parsed.category).local
        items = [
            item
            for item in ([page.subject] if page.subject else page.items)
            if any(same_item(item.name, name, context=context) for name in names)
            or (by_shop_title and any(sells(item.name, name, context=context) for name in names[:2]))
        ]
        items.sort(key=lambda item: item.name not in names)
        if items and not is_in_place(reading, parsed):
            self.fetcher.step.drop("page", source.url, f"it names {self.candidate.name}, but not the place")
            return []
        # Only a comparison of shops lists one thing many times.
        return [Sighting(reading, item, own_site) for item in (items if source.provider == SHOPPING else items[:1])]


def for_each_dossier(
    fetcher: PageFetcher,
    candidates: list[Candidate],
    templates: list[str],
    is_answered: Callable[[Dossier], bool],
    conclude: Callable[[Dossier], R],
) -> list[R]:
    """Searches for each candidate whose known pages, which `is_answered` gathers, leave something open.

    The searches go in rank order, so that a provider that stops early has answered for the best. One candidate is
    concluded while the next one's pages arrive.
    """
    dossiers, step = [Dossier(fetcher, candidate) for candidate in candidates], fetcher.step
    at_once = 1 if step.providers.search[:1] == ["duckduckgo"] else step.settings.searxng_at_once
    with ThreadPoolExecutor(at_once) as pool:
        searches = {
            dossier: pool.submit(fetcher.search, searches_for(dossier.candidate, templates))
            for dossier, answered in zip(dossiers, concurrently(is_answered, dossiers), strict=True)
            if dossier.may_search and not answered
        }

        def finish(dossier: Dossier) -> R:
            dossier.open_best(searches[dossier].result() if dossier in searches else [])
            return conclude(dossier)

        return concurrently(finish, dossiers)


def names_of(candidate: Candidate) -> list[str]:
    return list(dict.fromkeys([candidate.name, *candidate.aliases]))


def naming_context(parsed: ParsedQuery) -> str:
    """Words that do not tell one candidate from another."""
    topic = parsed.topic
    for name in (*parsed.named_items, *parsed.excluded_items):
        topic = re.sub(re.escape(name), " ", topic, flags=re.IGNORECASE)
    return f"{topic} {parsed.location or ''}".strip()


def is_own_site(name: str, site: str, site_name: str | None = None) -> bool:
    """The name, or its leading words, is the site's: a maker or vendor speaking of itself."""
    words = [letters_of(word) for word in name.split()]
    # A portal may be named for the trade or the place that a name starts with.
    leads = {"".join(words[:count]) for count in range(1, len(words) + 1)} - generic_words() - places() - {""}
    return any(letters_of(label) in leads for label in (owner_of(site), site, site_name or ""))


def is_in_place(reading: Reading, parsed: ParsedQuery) -> bool:
    if not (parsed.location and traits_of(parsed.category).local):
        return True
    page, subject = reading.page, reading.page.subject
    # A chain's footer names every town, so a single subject must name the place up front.
    body = [page.text[:_PAGE_TOP_CHARS], subject.address or "", *subject.passages] if subject else [page.text]
    return names_place("\n".join([reading.source.title, page.url, *body]), parsed.location)
