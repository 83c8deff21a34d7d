"""Chooses which of the listed things to research: by what the lists already say of fit, and then by support."""

import re
from collections.abc import Set
from dataclasses import dataclass
from statistics import mean, median

from research_assets.kinds.shopping.models import Item, Mention, ParsedQuery
from research_assets.kinds.shopping.phases.catalogue_rows import comparable_price, is_of_the_kind
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.verdicts import FAR_OVER_BUDGET
from research_assets.kinds.shopping.phases.votes import independent_sites, votes_by_site
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.constraints import settle
from research_assets.kinds.shopping.reading.names import best_spelling, is_bundle, makers_in, mentions, same_item
from research_assets.kinds.shopping.reading.suitability import suitability
from research_assets.models import Gap, Source

_MAX_EXAMINED = 120
_AWARD = 0.2
_FAMILY = r"(?:line|lineup|line-up|range|series|family|collection)\b"


@dataclass(frozen=True)
class ListedThing:
    """One thing, as each page has it."""

    items: list[Item]
    mentions: list[Mention]

    @property
    def spellings(self) -> list[str]:
        return [item.name for item in self.items]

    @property
    def name(self) -> str:
        return best_spelling(self.spellings)


def best_suited(
    fetcher: PageFetcher, listed: list[ListedThing], sources: dict[str, Source]
) -> list[tuple[list[str], list[Mention]]]:
    """Each one's names and mentions. Those that miss a requirement only fill the places left."""
    task, step = fetcher.task, fetcher.step

    def support(thing: ListedThing) -> float:
        sites = independent_sites(thing.mentions, sources, step.today)
        return sum(votes_by_site(thing.mentions, sources, step.today).values()) + (len(sites) > 1)

    if task.config.sources:
        return _best_rows(fetcher, listed)
    by_support = sorted(listed, key=support, reverse=True)
    examined, limit = by_support[:_MAX_EXAMINED], task.config.max_candidates
    misses = {id(thing): _miss(thing, fetcher) for thing in examined if len(examined) > limit}
    if len(examined) > limit:
        examined.sort(key=lambda thing: (bool(misses[id(thing)]), -support(thing) * (1 + _appeal(thing, fetcher))))
    chosen: list[tuple[list[str], list[Mention]]] = []
    for thing in (*examined, *by_support[_MAX_EXAMINED:]):
        name, sites = thing.name, len(independent_sites(thing.mentions, sources, step.today))
        backing = ("listed only by its own site", "listed by one site only", f"listed by {sites} sites")[min(sites, 2)]
        if reason := _why_no_candidate(thing, task.parsed):
            step.drop("candidate", name, reason, ranked=True)
        elif len(chosen) == limit:
            reason = misses.get(id(thing)) or f"{backing}; {limit} others fit as well and have as much support"
            step.drop("candidate", name, reason, ranked=True)
        else:
            step.keep("candidate", name, backing, ranked=True)
            chosen.append(([name, *thing.spellings], thing.mentions))
    return chosen


def _best_rows(fetcher: PageFetcher, listed: list[ListedThing]) -> list[tuple[list[str], list[Mention]]]:
    """Of all a catalogue's rows, those that fit best, and among equals the cheapest."""
    task, step, parsed = fetcher.task, fetcher.step, fetcher.task.parsed
    fits = is_of_the_kind([thing.items[0] for thing in listed], task)
    currency = next((p.currency for thing in listed for p in thing.items[0].prices if p.currency), "")
    currency = parsed.budget_currency if parsed.budget_max or parsed.budget_min else currency

    def order(thing: ListedThing) -> tuple[bool, float, float]:
        price = comparable_price(thing.items, currency, fetcher)
        is_affordable = (parsed.budget_min or 0) <= price <= (parsed.budget_max or price)
        statuses = [_statuses(thing, constraint, fetcher) for constraint in parsed.constraints]
        appeal = _appeal(thing, fetcher) if parsed.uses else statuses.count({"met"})
        return {"not_met"} in statuses or not is_affordable, -appeal, price

    for name in (name for name, fit in fits.items() if fit is False):
        step.drop("candidate", name, f"another kind of thing than “{parsed.topic}” asks for", ranked=True)
    rows = [thing for thing in listed if fits[thing.items[0].name] is not False and not _is_excluded(thing, parsed)]
    rows.sort(key=order)
    unclear = [thing.items[0].name for thing in rows if not fits[thing.items[0].name]]
    if is_shown := any(fits[thing.items[0].name] and not order(thing)[0] for thing in rows):
        rows = [thing for thing in rows if fits[thing.items[0].name]]
        for name in unclear:
            step.drop("candidate", name, f"not shown to be what “{parsed.topic}” asks for", ranked=True)
    if unclear and any(fits.values()):
        names = ", ".join(unclear[:10]) + (f" and {len(unclear) - 10} more" if unclear[10:] else "")
        outcome = "left out" if is_shown else "compared"
        reason = f"the catalogue does not say whether these are what “{parsed.topic}” asks for, so they were {outcome}"
        step.note(Gap(what=f"The kind of {names}", reason=reason, remedy="Give the table a column `category`."))
    for place, thing in enumerate(rows):
        if place < task.config.max_candidates:
            step.keep("candidate", thing.items[0].name, "listed in the catalogue", ranked=True)
        else:
            step.drop("candidate", thing.items[0].name, "others fit better or cost no more", ranked=True)
    return [(thing.spellings, thing.mentions) for thing in rows[: task.config.max_candidates]]


def _is_excluded(thing: ListedThing, parsed: ParsedQuery) -> bool:
    return any(same_item(s, x) or mentions(s, x) for s in thing.spellings for x in parsed.excluded_items)


def _why_no_candidate(thing: ListedThing, parsed: ParsedQuery) -> str | None:
    if is_bundle(thing.name):
        return "it is a bundle of several things"
    if _is_excluded(thing, parsed):
        return "the query asks for alternatives to it"
    if parsed.category == "product" and all(map(_is_a_product_line, thing.items)):
        return "it is a product line, not one product"
    return None


def _is_a_product_line(item: Item) -> bool:
    """Its name has no model code, and its text calls it a range or tells of several of its maker's models."""
    if any(map(str.isdigit, item.name)):
        return False
    text, maker = " ".join(item.passages), item.name.split()[0]
    models = set(re.findall(rf"\b{re.escape(maker)} ([A-Z\d]\w+)", text)) - set(item.name.split())
    has_models = len(models) > 1 and item.name not in text and (len(item.name.split()) <= 2 or not makers_in(item.name))
    return has_models or bool(re.search(rf" {_FAMILY}$", item.name, re.IGNORECASE))


def _miss(thing: ListedThing, fetcher: PageFetcher) -> str | None:
    parsed = fetcher.task.parsed
    for constraint in parsed.constraints:
        if _statuses(thing, constraint, fetcher) == {"not_met"}:
            return f"its lists show that it misses “{constraint}”"
    unit = parsed.budget_per or traits_of(parsed.category).units[0]
    prices = [
        price.amount
        for item in thing.items
        for price in item.prices[:1]
        if (price.currency, price.per) == (parsed.budget_currency, unit)
    ]
    is_over = parsed.budget_max is not None and prices and median(prices) > parsed.budget_max * FAR_OVER_BUDGET
    return "its lists price it far over the budget" if is_over else None


def _statuses(thing: ListedThing, constraint: str, fetcher: PageFetcher) -> Set[str]:
    models, seats = fetcher.models("Must-haves"), fetcher.task.parsed.seats
    return {settle(item, constraint, models, seats, skim=True).status for item in thing.items} - {"unknown"}


def _appeal(thing: ListedThing, fetcher: PageFetcher) -> float:
    """Confirmed must-haves and suited uses count most. Awards and ratings part the equals of a plain list."""
    parsed, models = fetcher.task.parsed, fetcher.models("Suitability")
    met = [_statuses(thing, constraint, fetcher) == {"met"} for constraint in parsed.constraints]
    suited = [
        max(
            (s.strength for item in thing.items if (s := suitability(item, use, models, skim=True))),
            default=0,
        )
        for use in parsed.uses
    ]
    rating = max((r.value / r.scale for item in thing.items for r in item.ratings[:1] if r.scale), default=0.8)
    extras = _AWARD * any(item.award for item in thing.items) + rating - 0.8
    return mean(met or [0]) + 2 * mean(suited or [0]) + extras
