"""Whether one page's item meets a requirement."""

import re
from dataclasses import dataclass, replace
from functools import partial

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints import figures, variants
from research_assets.kinds.shopping.reading.money.seats import FREE_PLAN
from research_assets.kinds.shopping.reading.money.wording import mentions
from research_assets.kinds.shopping.reading.names import makers_in
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.models.findings import FindingStatus, Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import ON_SOME_PLAN, SURE_IN_ITS_WORDS, chances_of, marked, nearest, verdict_on
from research_assets.text.quantities import limits_in
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of, words_of
from research_assets.text.word_lists import any_of

_REFUSAL = re.compile(rf"(?:nothing from|nothing by|not|{any_of(words('queries', 'without'))}) (.+)", re.IGNORECASE)
# The judge would read "needs a grinder" as a remark on the item.
_LEAD_IN = re.compile(r"^(?:(?:i|it|needs?|must|should|wants?|has|have|to|be) )+", re.IGNORECASE)
_PARTY = re.compile(r",? (?:for a )?team of (\d{1,5})$", re.IGNORECASE)
_TIER = r"(?!The |Its |Our |All |Every |Each )([A-Z][\w+]*(?: [A-Z][\w+]*)?)"
_PLAN = re.compile(
    rf"\b{_TIER} (?:[Pp]lan|[Tt]ier|[Ee]dition)\b|^{_TIER}(?::| [–-]| \() ?(?:[Ff]rom )?(?:[$€£]\d|[Cc]ustom)"
)
_PLAN_OR_FREE = re.compile(rf"{_PLAN.pattern}|\b[Ff]ree (?:plan|tier|version|account|users)")
_FOR_TWO = re.compile(r"\b(?:1|one)[ -]?(?::|on|to)[ -]?(?:1|one)\b", re.IGNORECASE)
_MAX_STATEMENTS = 300
# Half of what the judge would read lies under this, and it seldom settles a need.
_MIN_SIMILARITY = 0.35


@dataclass(frozen=True)
class Settled:
    status: FindingStatus = "unknown"
    quote: str | None = None
    """The words that decide it, as the item has them."""
    plan: str | None = None
    """The plan that it comes with. With `unknown`: the only variant that has it, as "16GB" of "8-16GB"."""
    by: Reader | None = None
    conflict: str | None = None
    """With `unknown`: the words that deny what `quote` says."""
    doubtful: tuple[str, ...] = ()
    """With `unknown`: statements that the judge was unsure of."""


def statements_of(item: Item) -> list[str]:
    """What the page lists of the item, and then the sentences that it writes."""
    texts = (*item.features, *item.cons, *item.pros, item.award or "", *item.passages, *(r.text for r in item.reviews))
    return [sentence for text in texts for sentence in split_sentences(text)][:_MAX_STATEMENTS]


def settle(
    item: Item,
    requirement: str,
    models: LocalModels | None,
    people: int | None = None,
    *,
    skim: bool = False,
    among: list[str] | None = None,
) -> Settled:
    """`people` is how many must be able to use what is required. `among` are the statements to read, if not all."""
    requirement = _LEAD_IN.sub("", requirement.strip())
    if party := _PARTY.search(requirement):
        requirement, people = requirement[: party.start()], int(party[1])
    is_price = figures.is_about_a_price(requirement)
    by_figure = figures.by_price if is_price else figures.by_rating
    if known := by_figure(requirement, item) or by_name(item.name, requirement):
        return Settled("met" if known[0] else "not_met", known[1], by="rules")
    if is_price:
        return Settled()
    asked, statements = set(terms_of(requirement)), statements_of(item) if among is None else list(among)
    statements += [item.name] * (not asked.isdisjoint(terms_of(item.name)))
    found = _judged(requirement, statements, item.name, models, skim)
    if variant := _variant(requirement, found, statements, item.name, models):
        return variant
    if found.quote is None and (figure := figures.implied_by(requirement)):
        found = rated if (rated := _judged(figure, statements, item.name, models, skim)).status == "met" else found
    denial = found.quote if found.status == "not_met" else found.conflict
    if denial and _PLAN_OR_FREE.search(denial) and not mentions(requirement, "free"):
        # Another plan may have what this one lacks.
        found = replace(found, status="met", conflict=None) if found.conflict else Settled()
    if found.quote is None and (plans := list(filter(_PLAN.search, statements))):
        on_a_plan = _judged(requirement + ON_SOME_PLAN, plans, item.name, models, skim)
        found = on_a_plan if on_a_plan.status == "met" else found
    # One loose reading of a sentence on all the picks would hold for every one, so it needs a word of the need.
    if found.quote is None and (general := [text for text in item.said_of_all if asked & set(terms_of(text))]):
        of_all = _judged(requirement, general, item.name, models, skim)
        # The judge has doubts where the pick's own section may make an exception.
        found = of_all if of_all.quote and not found.doubtful else found
    if found.status != "met" or found.quote is None:
        return found
    if not asked.issubset(terms_of(found.quote)) and _is_denied_in_short(requirement, item, models):
        return Settled()
    if people and not skim and (free := [s for s in statements if mentions(s, "free") and not _FOR_TWO.search(s)]):
        on_free = _judged(f"{requirement} on the free plan", free, item.name, models, skim=True)
        if on_free.status == "met" and _is_for(people, requirement, on_free.quote or "", item.name, models):
            return replace(on_free, plan=FREE_PLAN)
    plan = _PLAN.search(found.quote)
    if people and not _is_for(people, requirement, found.quote, item.name, models):
        # Another plan may take more.
        return Settled() if plan or mentions(found.quote, "free") else replace(found, status="not_met")
    name = plan and (plan[1] or plan[2])
    return replace(found, plan=None if people and name == FREE_PLAN and _FOR_TWO.search(found.quote) else name)


def confirm(item: Item, need: str, models: LocalModels | None, people: int | None, *, skim: bool = False) -> Settled:
    """A quicker `settle`, on the statements in the need's own words and, if those leave it open, on the nearest."""
    statements, read = statements_of(item), partial(settle, item, need, models, people, skim=skim)
    if models and not skim:
        # Plans and figures differ from one statement to the next, so for those all are heard.
        literal = [] if people or limits_in(need) else in_its_words(need, statements)
        if literal and (said := read(among=literal)).quote:
            return said
        near = nearest(need, statements, models, _MIN_SIMILARITY) or nearest(need, statements, models)[:2]
        statements = [statements[at] for at in near]
    return read(among=statements)


def in_its_words(need: str, statements: list[str]) -> list[str]:
    """The statements that have every word of the need."""
    asked = set(terms_of(need))
    return [text for text in statements if asked and asked.issubset(terms_of(text))]


def _variant(need: str, found: Settled, statements: list[str], name: str, models: LocalModels | None) -> Settled | None:
    """Where the page gives several sizes, as "RAM: 8-16GB" does, its price is not that of the one that is needed."""
    for text in statements:
        if option := variants.option_for(need, text):
            is_named = any(map(str.isalpha, set(terms_of(need)) & set(terms_of(text)) - set(terms_of(option[0]))))
            [(_, supported)] = chances_of([(marked(text, option[1]), need)], name, models) or [(0, 0)]
            if is_named or supported >= SURE_IN_ITS_WORDS:
                return Settled("unknown", text, option[0], "rules")
    size = variants.variant_for(need, found.quote) if found.quote and found.conflict else None
    return Settled("unknown", found.quote, size, "rules") if size else None


def _is_denied_in_short(need: str, item: Item, models: LocalModels | None) -> bool:
    """Whether the page denies an abbreviation that ends in the need's initials, as "ANC" for "noise cancelling"."""
    initials = "".join(word[0] for word in words_of(need) if word.isalpha()).upper()
    statements = statements_of(item) if len(initials) > 1 else []
    short = sorted(set(re.findall(rf"\b[A-Z]?{initials}\b", " ".join(statements))))[:1]
    return any(_judged(each, statements, item.name, models, skim=True).status == "not_met" for each in short)


def _is_for(people: int, requirement: str, quote: str, name: str, models: LocalModels | None) -> bool:
    for_all = f"{requirement} for at least {people} people"
    return not limits_in(quote) or verdict_on(for_all, [quote], name, models).status != "not_met"


def _judged(claim: str, statements: list[str], name: str, models: LocalModels | None, skim: bool) -> Settled:
    said = verdict_on(claim, statements, name, models, skim=skim)
    quote, conflict = (None if at is None else statements[at] for at in (said.index, said.against))
    return Settled(said.status, quote, None, said.by, conflict, tuple(statements[at] for at in said.doubtful))


def by_name(name: str, requirement: str) -> tuple[bool, str] | None:
    """For a requirement that refuses a maker or a product line, as "no ThinkPads" does."""
    if not (refusal := _REFUSAL.fullmatch(requirement)):
        return None
    if refusal[1][0].isupper() and set() < set(terms_of(refusal[1])) <= set(terms_of(name)):
        return False, name
    refused, own = makers_in(refusal[1]), makers_in(name)
    return (refused.isdisjoint(own), name) if own and 0 < len(refusal[1].split()) <= 2 * len(refused) else None
