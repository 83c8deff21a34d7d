"""What a page says of itself in its title and markup: a choice of things, advice, or one product."""

import re
from dataclasses import dataclass

from research_assets.kinds.shopping.reading.document import ParsedPage
from research_assets.kinds.shopping.reading.roundups.spellings import name_words
from research_assets.kinds.shopping.reading.structured import children, of_type, string
from research_assets.kinds.shopping.reading.word_lists import word_pattern, words

_SINGLE_THINGS = ("Product", "ProductGroup", "Hotel", "Resort", "LodgingBusiness", "Restaurant", "SoftwareApplication")

_PROMISE = word_pattern("roundups", "promises")
_ADVICE = word_pattern("roundups", "advice")
_VERDICT = word_pattern("roundups", "verdicts")
_COUNT = re.compile(
    r"(?<![\w$€£.,/-])(?<![$€£] )([2-9]|[1-9]\d|100)\+?(?= [^\W\d]|:)(?! (?:euro|dollar|inch|zoll))", re.I
)
_OPENING_COUNT = re.compile(
    r"(?:(?:the|our|my|these|die|los|las|les) )?(?:[2-9]|[1-9]\d)\+? (?:\S+ ){0,5}\S{3,}(?:s|en|x)\b", re.IGNORECASE
)
_BEST_PRICE = re.compile(r"(?:best|beste[nr]?|mejor|meilleur) (?:price|preis|precio|prix)\b(?!-)", re.IGNORECASE)
_ASKS_FOR_THE_BEST = re.compile(r"\bwh(?:at|ich) (?:is|are) the (?=best)", re.IGNORECASE)
_VERSUS = re.compile(r"\s(?:vs\.?|versus)\s", re.IGNORECASE)
_SITE_SUFFIX = re.compile(r"\s[|–—-]\s[^|–—-]*$")


@dataclass(frozen=True, slots=True)
class Purpose:
    headlines: tuple[str, ...]
    """The main heading and the title, without the site's name."""
    promises_picks: bool
    promised_count: int | None
    gives_advice: bool
    is_about_one_thing: bool


def purpose_of(document: ParsedPage) -> Purpose:
    heading = document.headline if document.heading else ""
    title = _SITE_SUFFIX.sub("", document.title[:300])
    headlines = tuple(filter(None, (heading, title)))
    advises = any(_ADVICE.search(headline) for headline in headlines)
    promises = any(_promises_picks(headline) or (_VERSUS.search(headline) and not advises) for headline in headlines)
    counts = (int(count[1]) for headline in headlines if (count := _COUNT.search(headline)))
    return Purpose(
        headlines,
        promises_picks=promises,
        promised_count=next(counts, None),
        gives_advice=advises and not promises,
        is_about_one_thing=any(map(_reviews_one_thing, headlines[:1]))
        or (not promises and (_is_declared_product(document, headlines) or _sells_one_thing(document))),
    )


def _promises_picks(headline: str) -> bool:
    """ "10 best tents (and how to choose)" promises picks; "Top 10 camping tips" and "How to pick the best" do not."""
    for clause in re.split(r"[:?(|]|\s[–—-]\s|\s(?:and|&|\+)\s(?=[Hh]ow|[Ww]h)", headline):
        if (
            _OPENING_COUNT.match(clause.strip()) or _PROMISE.search(_BEST_PRICE.sub("", clause))
        ) and not _ADVICE.search(_ASKS_FOR_THE_BEST.sub("", clause)):
            return True
    return False


def _reviews_one_thing(headline: str) -> bool:
    """ "Nimbus X2 review: the best tent yet" names its verdict before any promise."""
    verdict, promise = _VERDICT.search(headline), _PROMISE.search(headline)
    if verdict is None or (promise and promise.start() < verdict.start()) or _OPENING_COUNT.match(headline):
        return False
    # "Tents im Test: the best models" reviews a kind of thing, which has no brand before it.
    return not promise or len(headline[: verdict.start()].split()) > 1


def _sells_one_thing(document: ParsedPage) -> bool:
    if document.meta.get("og:type", "").lower() in ("product", "og:product", "product.item"):
        return True
    products = of_type(document.entities, "Product")
    if len(products) == 1 and of_type(children(products[0], "offers"), "Offer"):
        return True
    text = document.text.lower()
    return 0 < sum(map(text.count, words("roundups", "buy_buttons"))) < 3


def _is_declared_product(document: ParsedPage, headlines: tuple[str, ...]) -> bool:
    """Whether structured data describes the thing in the headline. Articles do that too, to get stars in search."""
    if not headlines:
        return False
    if len(headlines[0].split()) > 14 and headlines[0].count(",") > 1:
        return True  # A marketplace's product title, stuffed with keywords.
    headline = set(name_words(headlines[0]))
    names = (set(name_words(string(entity, "name") or "")) for entity in of_type(document.entities, *_SINGLE_THINGS))
    return any(name and len(name & headline) >= 0.7 * max(len(name), len(headline)) for name in names)
