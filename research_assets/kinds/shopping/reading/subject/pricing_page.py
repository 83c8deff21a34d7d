"""Recognises a vendor's page of plans and prices."""

import re

from research_assets.kinds.shopping.reading.subject.declarations import may_be_an_article
from research_assets.kinds.shopping.reading.subject.headlines import (
    announces_list,
    announces_review,
    clauses,
    gives_advice,
    tidy,
    url_path,
)
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.folding import fold


def pricing_page(regions: Regions) -> Identity | None:
    pricing = word_pattern("subject", "pricing")
    last_step = url_path(regions.document.url).rstrip("/").rpartition("/")[2].partition(".")[0]
    in_url = bool(pricing.fullmatch(last_step.replace("-", " ")))
    parts = clauses(regions.document.title)
    in_title = bool(parts) and re.search(r"\bpricing\b", parts[0], re.IGNORECASE) and len(parts[0].split()) <= 6
    is_other_genre = announces_list(regions.title) or announces_review(regions.title) or gives_advice(regions.headline)
    if not (in_url or in_title) or is_other_genre:
        return None
    named = [tidy(part[: found.start()]) for part in parts if (found := pricing.search(part))]
    candidates = [name for name in named if 0 < len(name.split()) <= 3 and _is_vendor(name, regions)]
    if in_url or not may_be_an_article(regions.document):
        others = [part for part in reversed(parts) if not pricing.search(part) and len(part.split()) <= 3]
        host = re.search(r"//(?:www\.)?([^./:]+)\.", regions.document.url)
        candidates += [regions.document.site_name or "", *others, host[1].capitalize() if host else ""]
    return Identity("pricing", tidy(next(filter(None, candidates), "")), {}, is_certain=in_url or bool(candidates))


def _is_vendor(name: str, regions: Regions) -> bool:
    """The word is a name, not an adjective as in "Simple pricing"."""
    host = regions.document.url.partition("//")[2].partition("/")[0]
    return fold(name.split()[0]) in host or regions.document.text.count(f" {name} ") >= 2
