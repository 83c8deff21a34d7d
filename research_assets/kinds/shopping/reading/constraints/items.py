"""Whether one page's item meets a requirement."""

import re
from dataclasses import dataclass, replace

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.constraints import figures
from research_assets.kinds.shopping.reading.names import makers_in
from research_assets.models.findings import FindingStatus, Reader
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.reading.judge import ON_SOME_PLAN, verdict_on
from research_assets.text.quantities import limits_in
from research_assets.text.sentences import split_sentences
from research_assets.text.terms import terms_of

_REFUSAL = re.compile(r"(?:no|not|nothing from|nothing by) (.+)", re.IGNORECASE)
# The judge would read "needs a grinder" as a remark on the item.
_LEAD_IN = re.compile(r"^(?:(?:i|it|needs?|must|should|wants?|has|have|to|be) )+", re.IGNORECASE)
_PARTY = re.compile(r",? (?:for a )?team of (\d{1,5})$", re.IGNORECASE)
_TIER = r"(?!The |Its |Our |All |Every |Each )([A-Z][\w+]*(?: [A-Z][\w+]*)?)"
_PLAN = re.compile(
    rf"\b{_TIER} (?:[Pp]lan|[Tt]ier|[Ee]dition)\b|^{_TIER}(?::| [–-]| \() ?(?:[Ff]rom )?(?:[$€£]\d|[Cc]ustom)"
)
_MAX_STATEMENTS = 300


@dataclass(frozen=True)
class Settled:
    status: FindingStatus = "unknown"
    quote: str | None = None
    """The words that decide it, as the item has them."""
    plan: str | None = None
    """The plan that the quote says it comes with."""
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
    if known := (figures.by_price if is_price else figures.by_rating)(requirement, item) or _by_name(item, requirement):
        return Settled("met" if known[0] else "not_met", known[1], by="rules")
    statements = [] if is_price else statements_of(item)
    statements += [item.name] * (not is_price and not set(terms_of(requirement)).isdisjoint(terms_of(item.name)))
    found = _judged(requirement, statements, item.name, models, skim)
    if found.quote is None and (plans := list(filter(_PLAN.search, statements))):
        on_a_plan = _judged(requirement + ON_SOME_PLAN, plans, item.name, models, skim)
        found = on_a_plan if on_a_plan.status == "met" else found
    if found.status != "met" or found.quote is None:
        return found
    plan = _PLAN.search(found.quote)
    for_all = f"{requirement} for at least {people} people"
    if people and limits_in(found.quote) and verdict_on(for_all, [found.quote], item.name, models).status == "not_met":
        # Another plan may take more.
        return Settled() if plan or "free" in found.quote.lower() else replace(found, status="not_met")
    return replace(found, plan=plan and (plan[1] or plan[2]))


def _judged(claim: str, statements: list[str], name: str, models: LocalModels | None, skim: bool) -> Settled:
    said = verdict_on(claim, statements, name, models, skim=skim)
    quote, conflict = (None if at is None else statements[at] for at in (said.index, said.against))
    return Settled(said.status, quote, None, said.by, conflict, tuple(statements[at] for at in said.doubtful))


def _by_name(item: Item, requirement: str) -> tuple[bool, str] | None:
    """For a requirement that refuses a maker or a product line, as "no ThinkPads" does."""
    if not (refusal := _REFUSAL.fullmatch(requirement)):
        return None
    if refusal[1][0].isupper() and set() < set(terms_of(refusal[1])) <= set(terms_of(item.name)):
        return False, item.name
    refused, own = makers_in(refusal[1]), makers_in(item.name)
    return (refused.isdisjoint(own), item.name) if own and 0 < len(refusal[1].split()) <= 2 * len(refused) else None
