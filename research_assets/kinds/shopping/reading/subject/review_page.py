"""Recognises a review of one thing, whether or not it calls itself one."""

import re
from collections import Counter

from research_assets.kinds.shopping.reading.scorer import Weights, score
from research_assets.kinds.shopping.reading.structured import Entity
from research_assets.kinds.shopping.reading.subject.declarations import may_be_an_article
from research_assets.kinds.shopping.reading.subject.entities import editorial_review, is_for_sale, is_venue
from research_assets.kinds.shopping.reading.subject.headlines import (
    announces_list,
    announces_review,
    clauses,
    gives_advice,
    has_product_path,
    has_review_path,
    is_home_page,
    looks_like_name,
    tidy,
)
from research_assets.kinds.shopping.reading.subject.identity import Identity
from research_assets.kinds.shopping.reading.subject.regions import Regions
from research_assets.kinds.shopping.reading.subject.review_names import propose_subjects
from research_assets.kinds.shopping.reading.subject.shop_page import is_hotel_page
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words
from research_assets.text.markup import HEADINGS

_FIRST_PERSON = re.compile(
    r"\b(?:I|[Mm]y|[Ww]e (?:had|went|were|visited|booked|found)|[Ii]ch|mir|[Jj]['’]ai|[Jj]e|[Mm]i)\b"
)
_PROSE_REACH = 8000
_DWELLING = 4
_SHORTEST_CRITIQUE = 2000
_SOME_OPINION, _SURE_OPINION = 2, 4


def review_page(regions: Regions, entity: Entity, weights: Weights) -> Identity | None:
    document = regions.document
    if announces_list(regions.headline) or gives_advice(regions.headline) or is_home_page(document.url):
        return None
    headlines = [regions.headline, regions.title, document.meta.get("og:title", "")]
    is_announced = any(map(announces_review, headlines))
    if is_for_sale(entity, document) and (not is_announced or _quotes_prices(regions)):
        return None
    is_marked_up = bool(entity) and "itemReviewed" in editorial_review(document, entity)
    if not is_announced and is_venue(entity) and not (is_marked_up and may_be_an_article(document)):
        return None
    is_filed = is_announced or is_marked_up or _is_filed_as_review(regions)
    opinion = _SURE_OPINION if is_filed else _signs_of_a_review(regions)
    if opinion is None or (opinion < _SOME_OPINION and len(regions.prose) < _SHORTEST_CRITIQUE):
        return None
    proposed = propose_subjects(regions, entity)
    name = max(proposed, key=lambda name: score(proposed[name], weights), default="")
    uses = max((regions.prose.count(word) for word in name.split() if len(word) > 2), default=0)
    # A critic need not praise or blame in everyday words, but sets the work's title apart.
    is_judged = opinion >= _SOME_OPINION or "set_as_a_works_title" in proposed.get(name, {})
    if not (name and is_judged) or uses < (0 if is_filed else 1 if opinion >= _SURE_OPINION else _DWELLING):
        return None
    # "Kettle reviews" and "Wasserkocher Test" head round-ups too.
    is_one_thing = bool(entity) or (" " in name and not name.split()[-1].islower() and uses > 0)
    return Identity("review", name, entity, is_announced and is_one_thing, proposed=proposed)


def _quotes_prices(regions: Regions) -> bool:
    """Shops and price comparisons promise a "review" in their titles too."""
    promises_price = word_pattern("subject", "price_label").search(regions.title) and not announces_review(
        regions.headline
    )
    return bool(promises_price or regions.buy_box.buy_buttons)


def _bare_name(headline: str) -> str | None:
    first = next(iter(clauses(headline)), "")
    return tidy(first) if looks_like_name(first) and not announces_review(first) else None


def _is_filed_as_review(regions: Regions) -> bool:
    """The address, the section or the title puts the page among reviews."""
    document = regions.document
    if has_review_path(document.url):
        return True
    filing = f"{document.title[:300]} {regions.headline} {document.meta.get('article:section', '')}"
    site = document.site_name or "\0"
    if word_pattern("subject", "reviews").search(filing.replace(site, "")):
        return not has_product_path(document.url) and not is_hotel_page(regions)
    # A guide heads its page on a hotel or a restaurant with the bare name.
    opening = f"{filing} {regions.prose[:400]}"
    is_on_venue = any(word_pattern("subject", purpose).search(opening) for purpose in ("lodging", "eatery"))
    return is_on_venue and _is_named_only(regions) and (may_be_an_article(document) or not is_hotel_page(regions))


def _is_named_only(regions: Regions) -> bool:
    """The headline is a name and no more, as news never is."""
    name = _bare_name(regions.headline)
    return name is not None and len(name.split()) > 1 and name in regions.prose


def _signs_of_a_review(regions: Regions) -> int | None:
    """The author tells of trying the thing, passes judgement on it, or ends on a verdict. None for news and shops."""
    document = regions.document
    if has_product_path(document.url) or word_pattern("subject", "news").search(regions.headline):
        return None
    trial = word_pattern("subject", "trial")
    if trial.search(regions.headline) or word_pattern("subject", "trial_in_headline").search(regions.headline):
        return _SURE_OPINION
    verdicts = {*words("subject", "verdict"), *words("pros_cons", "cons")}
    if any(heading.text().strip().casefold() in verdicts for heading in document.tree.css(",".join(HEADINGS))[:100]):
        return _SURE_OPINION
    prose = regions.prose[:_PROSE_REACH]
    is_personal = len(_FIRST_PERSON.findall(prose)) >= 3
    if is_personal and _is_named_only(regions):
        return _SURE_OPINION
    # A shop praises its goods, and its customers tell of trying them.
    if regions.buy_box.adds_to_cart_at_heading or (not may_be_an_article(document) and regions.asking.prices):
        return None
    return _signs_of_opinion(prose, is_personal=is_personal)


def _signs_of_opinion(prose: str, *, is_personal: bool) -> int | None:
    """The author judges, where news reports what others said."""
    counts = Counter(re.findall(r"\w+", prose.lower()))
    if sum(counts[word] for word in words("subject", "reporting")) > max(3, len(prose) / 1000):
        return None
    judgements = sum(word in counts for word in words("subject", "judging"))
    trials = len({phrase.lower() for phrase in word_pattern("subject", "trial").findall(prose)})
    names_its_genre = any(word in counts for word in words("subject", "review"))
    return judgements + 2 * (trials + is_personal + names_its_genre)
