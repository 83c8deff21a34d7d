"""Whether one page's item meets a requirement."""

import re
from dataclasses import dataclass, replace

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints import figures
from research_assets.kinds.shopping.reading.money.seats import FREE_PLAN
from research_assets.kinds.shopping.reading.money.wording import mentions
from research_assets.kinds.shopping.reading.names import makers_in
from research_assets.kinds.shopping.reading.word_lists import words
from research_assets.models.findings import FindingStatus, Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import ON_SOME_PLAN, verdict_on
from research_assets.text.quantities import Quantity, limits_in, quantities_in
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of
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
# The dimension in which one model is sold in several sizes.
_CONFIGURABLE = "data"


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
    item: Item, requirement: str, models: LocalModels | None, people: int | None = None, *, skim: bool = False
) -> Settled:
    """`people` is how many must be able to use what is required."""
    requirement = _LEAD_IN.sub("", requirement.strip())
    if party := _PARTY.search(requirement):
        requirement, people = requirement[: party.start()], int(party[1])
    is_price = figures.is_about_a_price(requirement)
    if known := (figures.by_price if is_price else figures.by_rating)(requirement, item) or by_name(
        item.name, requirement
    ):
        return Settled("met" if known[0] else "not_met", known[1], by="rules")
    if is_price:
        return Settled()
    asked, statements = set(terms_of(requirement)), statements_of(item)
    statements += [item.name] * (not asked.isdisjoint(terms_of(item.name)))
    found = _judged(requirement, statements, item.name, models, skim)
    if variant := _variant(requirement, found, statements):
        return variant
    denial = found.quote if found.status == "not_met" else found.conflict
    if denial and _PLAN_OR_FREE.search(denial) and not mentions(requirement, "free"):
        # Another plan may have what this one lacks.
        found = replace(found, status="met", conflict=None) if found.conflict else Settled()
    if found.quote is None and (plans := list(filter(_PLAN.search, statements))):
        on_a_plan = _judged(requirement + ON_SOME_PLAN, plans, item.name, models, skim)
        found = on_a_plan if on_a_plan.status == "met" else found
    if found.quote is None and item.said_of_all:
        of_all = _judged(requirement, item.said_of_all, item.name, models, skim)
        # The judge has doubts where the pick's own section may make an exception.
        found = of_all if of_all.quote and not found.doubtful else found
    if found.status != "met" or found.quote is None:
        return found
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


def variant_in(text: str) -> str | None:
    """The memory and storage that a title or a statement names: "16GB, 512GB"."""
    return ", ".join(_size(each) for each in quantities_in(text) if each.dimension == _CONFIGURABLE) or None


def variant_for(requirement: str, text: str) -> str | None:
    """The least size in the text that meets the requirement. Of a range, its upper end."""
    limit = next((each for each in limits_in(requirement) if each.dimension == _CONFIGURABLE), None)
    sizes = [each for each in quantities_in(text) if limit and each.dimension == limit.dimension]
    enough = [each for each in sizes if limit and each.is_within(limit) is not False]
    return _size(min(enough, key=lambda each: each.high)) if enough else None


def _size(figure: Quantity) -> str:
    return f"{figure.number:g}{figure.unit.upper()}"


def _variant(requirement: str, found: Settled, statements: list[str]) -> Settled | None:
    """Where the page gives several sizes, as "RAM: 8-16GB" does, its price is not that of the one that is needed."""
    limit = next((each for each in limits_in(requirement) if each.dimension == _CONFIGURABLE), None)
    if limit is None:
        return None
    ranges = (
        text
        for text in statements
        for each in quantities_in(text)
        if each.dimension == limit.dimension and each.low and each.is_within(limit) is None
    )
    quote = next(ranges, found.quote if found.conflict else None)
    return Settled("unknown", quote, variant_for(requirement, quote), "rules") if quote else None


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
