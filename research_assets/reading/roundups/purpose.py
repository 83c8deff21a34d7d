"""What a page says of itself in its title and markup: a choice of things, advice, or one product."""

import re
from dataclasses import dataclass

from research_assets.reading.document import Document
from research_assets.reading.roundups.outline import Line, Outline
from research_assets.reading.roundups.titles import name_words
from research_assets.reading.structured import of_type, string
from research_assets.reading.word_lists import word_pattern

SINGLE_THINGS = ("Product", "ProductGroup", "Hotel", "Resort", "LodgingBusiness", "Restaurant", "SoftwareApplication")

_PROMISE = word_pattern("roundups", "promises")
_ADVICE = word_pattern("roundups", "advice")
_VERDICT = word_pattern("roundups", "verdicts")
_BUY_BUTTON = word_pattern("roundups", "buy_buttons")
_COUNT = re.compile(
    r"(?<![\w$€£.,/-])(?<![$€£] )([2-9]|[1-9]\d|100)\+?(?= [^\W\d]|:)(?! (?:euro|dollar|inch|zoll))", re.I
)
_OPENING_COUNT = re.compile(r"(?:\w+ )?(?:[2-9]|[1-9]\d)\+? [^\W\d]+\b.")
_ARTICLE_FIRST = re.compile(r"(?:\d|(?:the|our|my|these|die|los|las|les) )", re.IGNORECASE)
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


def purpose_of(document: Document, outline: Outline) -> Purpose:
    heading = _main_heading(outline, document.title)
    title = _SITE_SUFFIX.sub("", document.title[:300])
    headlines = tuple(filter(None, (heading.text[:300] if heading else "", title)))
    advises = any(_ADVICE.search(headline) for headline in headlines)
    promises = any(_promises_picks(headline) or (_VERSUS.search(headline) and not advises) for headline in headlines)
    counts = (int(count[1]) for headline in headlines if (count := _COUNT.search(headline)))
    return Purpose(
        headlines,
        promises_picks=promises,
        promised_count=next(counts, None),
        gives_advice=advises and not promises,
        is_about_one_thing=any(map(_reviews_one_thing, headlines[:1]))
        or (not promises and _sells_one_thing(document, outline, headlines))
        or _is_declared_product(document, headlines, promises),
    )


def _main_heading(outline: Outline, title: str) -> Line | None:
    """The `h1` that agrees best with the title: some sites put their logo in another."""
    title_words = set(name_words(title))
    headings = [line for line in outline.lines if line.box.heading == 1][:3]
    return max(headings, key=lambda line: len(title_words.intersection(name_words(line.text))), default=None)


def _promises_picks(headline: str) -> bool:
    """ "10 best tents (and how to choose)" promises picks; "Top 10 camping tips" and "How to pick the best" do not."""
    for clause in re.split(r"[:?(|]|\s[–—-]\s|\s(?:and|&|\+)\s(?=[Hh]ow|[Ww]h)", headline):
        counted = _OPENING_COUNT.match(clause.strip()) and _ARTICLE_FIRST.match(clause.strip())
        if (counted or _PROMISE.search(clause)) and not _ADVICE.search(clause):
            return True
    return False


def _reviews_one_thing(headline: str) -> bool:
    """ "Nimbus X2 review: the best tent yet" names its verdict before any promise."""
    verdict, promise = _VERDICT.search(headline), _PROMISE.search(headline)
    if verdict is None or (promise and promise.start() < verdict.start()) or _ARTICLE_FIRST.match(headline[:1]):
        return False
    # "Tents im Test: the best models" reviews a kind of thing, which has no brand before it.
    return not promise or len(headline[: verdict.start()].split()) > 1


def _sells_one_thing(document: Document, outline: Outline, headlines: tuple[str, ...]) -> bool:
    buttons = sum(len(line.text) < 40 and bool(_BUY_BUTTON.search(line.text)) for line in outline.lines)
    return bool(headlines) and (
        0 < buttons < 3 or document.meta.get("og:type", "").lower() in ("product", "og:product")
    )


def _is_declared_product(document: Document, headlines: tuple[str, ...], promises: bool) -> bool:
    """Whether structured data describes the thing in the headline. Articles do that too, to get stars in search."""
    if not headlines or promises:
        return False
    headline = set(name_words(headlines[0]))
    names = (set(name_words(string(entity, "name") or "")) for entity in of_type(document.entities, *SINGLE_THINGS))
    return any(name and len(name & headline) >= 0.7 * max(len(name), len(headline)) for name in names)
