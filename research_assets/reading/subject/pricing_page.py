"""Recognises a vendor's page of plans and prices."""

import re

from research_assets.reading.folding import fold
from research_assets.reading.subject.declarations import may_be_an_article
from research_assets.reading.subject.headlines import (
    announces_list,
    announces_review,
    clauses,
    gives_advice,
    tidy,
    url_path,
)
from research_assets.reading.subject.identity import Identity
from research_assets.reading.subject.outline import Outline
from research_assets.reading.word_lists import word_pattern


def pricing_page(outline: Outline) -> Identity | None:
    pricing = word_pattern("subject", "pricing")
    last_step = url_path(outline.document.url).rstrip("/").rpartition("/")[2].partition(".")[0]
    in_url = bool(pricing.fullmatch(last_step.replace("-", " ")))
    parts = clauses(outline.document.title)
    in_title = bool(parts) and re.search(r"\bpricing\b", parts[0], re.IGNORECASE) and len(parts[0].split()) <= 6
    is_other_genre = announces_list(outline.title) or announces_review(outline.title) or gives_advice(outline.headline)
    if not (in_url or in_title) or is_other_genre:
        return None
    named = [tidy(part[: found.start()]) for part in parts if (found := pricing.search(part))]
    candidates = [name for name in named if 0 < len(name.split()) <= 3 and _is_vendor(name, outline)]
    if in_url or not may_be_an_article(outline.document):
        others = [part for part in reversed(parts) if not pricing.search(part) and len(part.split()) <= 3]
        host = re.search(r"//(?:www\.)?([^./:]+)\.", outline.document.url)
        candidates += [outline.document.site_name or "", *others, host[1].capitalize() if host else ""]
    return Identity("pricing", tidy(next(filter(None, candidates), "")), {}, is_certain=in_url or bool(candidates))


def _is_vendor(name: str, outline: Outline) -> bool:
    """The word is a name, not an adjective as in "Simple pricing"."""
    host = outline.document.url.partition("//")[2].partition("/")[0]
    return fold(name.split()[0]) in host or outline.document.text.count(f" {name} ") >= 2
