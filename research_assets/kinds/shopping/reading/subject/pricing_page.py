"""Recognises a vendor's page of plans, and reads what each plan includes."""

import re
from collections.abc import Sequence

from research_assets.kinds.shopping.models.page import Price
from research_assets.kinds.shopping.reading.subject import headlines
from research_assets.kinds.shopping.reading.subject.entities import declares_an_article
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.word_lists import word_pattern
from research_assets.text.folding import fold

_MAX_FEATURES = 150


def vendor_of(regions: Regions) -> str | None:
    """Whose pricing page this is, if it is one."""
    document, pricing = regions.document, word_pattern("subject", "pricing")
    last_step = headlines.url_path(document.url).rstrip("/").rpartition("/")[2].partition(".")[0]
    in_url = pricing.fullmatch(last_step.replace("-", " "))
    parts = headlines.clauses(document.title)
    in_title = parts and re.search(r"\bpricing\b", parts[0], re.IGNORECASE) and len(parts[0].split()) <= 6
    if not (in_url or in_title) or headlines.gives_advice(regions.headline):
        return None
    if headlines.announces_list(regions.title) or headlines.announces_review(regions.title):
        return None
    host = document.url.partition("//")[2].partition("/")[0].removeprefix("www.")
    named = (headlines.tidy(part[: found.start()]) for part in parts if (found := pricing.search(part)))
    # "Simple pricing" names nobody.
    names = [name for name in named if 0 < len(name.split()) <= 3]
    names = [name for name in names if fold(name.split()[0]) in host or document.text.count(f" {name} ") >= 2]
    if in_url or not (declares_an_article(document) or document.meta.get("og:type") == "article"):
        others = [part for part in reversed(parts) if not pricing.search(part) and len(part.split()) <= 3]
        names += [document.site_name or "", *others, host.partition(".")[0].capitalize()]
    return headlines.tidy(next(filter(None, names), ""))


def plan_features(regions: Regions, prices: Sequence[Price]) -> list[str]:
    """Such as "Business plan: Single sign-on". A plan without a price is known by a title like the others'."""
    priced = {price.plan for price in prices}
    titles = {(block.box.tag, block.box.classes) for block in regions.own_blocks if block.text in priced}
    plan, found = None, []
    for block in regions.own_blocks:
        if (block.box.tag, block.box.classes) in titles and len(block.text) <= 24:
            plan = block.text
        elif block.box.level:
            plan = None
        elif plan and len(block.text) <= 120 and any(box.tag == "li" for box in block.box.lineage(3)):
            found.append(f"{plan} plan: {block.text}")
    return found[:_MAX_FEATURES]
