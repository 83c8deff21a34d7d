"""Chooses which of the listed things to research: by what the lists already say of fit, and then by support."""

import re
from statistics import mean, median

from research_assets.kinds.shopping.models import Item, ParsedQuery
from research_assets.kinds.shopping.phases.catalogue_rows import comparable_price, is_of_the_kind
from research_assets.kinds.shopping.phases.fetcher import PageFetcher
from research_assets.kinds.shopping.phases.screening import ListedThing, is_another_kind, screen
from research_assets.kinds.shopping.phases.verdicts import FAR_OVER_BUDGET
from research_assets.kinds.shopping.phases.votes import independent_sites, votes_by_site
from research_assets.kinds.shopping.reading.categories import traits_of
from research_assets.kinds.shopping.reading.names import is_bundle, makers_in, mentions, same_item
from research_assets.kinds.shopping.reading.names.vocabulary import listed, places
from research_assets.models import Gap, Source
from research_assets.text.folding import fold, letters_of

_AWARD = 0.2
_FAMILY = r"(?:line|lineup|line-up|range|series|family|collection)\b"


def best_suited(fetcher: PageFetcher, things: list[ListedThing], sources: dict[str, Source]) -> list[ListedThing]:
    """Those shown to meet the needs, and a few favourites. Those that miss a requirement only fill the places left."""
    task, step, parsed, limit = fetcher.task, fetcher.step, fetcher.task.parsed, fetcher.task.config.max_candidates
    if task.config.sources:
        return _best_rows(fetcher, things)

    def sites(thing: ListedThing) -> int:
        return len(independent_sites(thing.mentions, sources, step.today))

    def support(thing: ListedThing) -> float:
        return sum(votes_by_site(thing.mentions, sources, step.today).values()) + (sites(thing) > 1)

    models, fitting = step.models(), []
    for thing in things:
        if not (reason := _why_no_candidate(thing, parsed)) and is_another_kind(thing, parsed, models):
            reason = f"it is another kind of thing than “{parsed.topic}” asks for"
        if reason:
            step.drop("candidate", thing.name, reason, ranked=True)
        else:
            fitting.append(thing)
    things = sorted(fitting, key=support, reverse=True)
    screen([thing for thing in things if not _miss(thing, parsed)], fetcher)
    things.sort(key=lambda thing: (bool(_miss(thing, parsed)), -support(thing) * (1 + _appeal(thing, parsed))))
    # The favourites' own pages may yet confirm what the lists leave open.
    favourites = {id(thing) for thing in things[: limit // 3]}
    things.sort(key=lambda t: (bool(_miss(t, parsed)), id(t) not in favourites, -_needs_shown(t)))
    for place, thing in enumerate(things):
        backing = ("only its own site lists it", "one site lists it", f"{sites(thing)} sites list it")[
            min(sites(thing), 2)
        ]
        if place < limit:
            step.keep("candidate", thing.name, backing, ranked=True)
        else:
            reason = _miss(thing, parsed) or _why_behind(thing, things[limit - 1], backing)
            step.drop("candidate", thing.name, reason, ranked=True)
    return things[:limit]


def _best_rows(fetcher: PageFetcher, listed: list[ListedThing]) -> list[ListedThing]:
    """Of all a catalogue's rows, those that fit best, and among equals the cheapest."""
    task, step, parsed = fetcher.task, fetcher.step, fetcher.task.parsed
    fits = is_of_the_kind([thing.items[0] for thing in listed], task)
    currency = next((p.currency for thing in listed for p in thing.items[0].prices if p.currency), "")
    currency = parsed.budget_currency if parsed.budget_max or parsed.budget_min else currency

    def order(thing: ListedThing) -> tuple[bool, float, float]:
        price = comparable_price(thing.items, currency, fetcher)
        is_affordable = (parsed.budget_min or 0) <= price <= (parsed.budget_max or price)
        appeal = _needs_shown(thing) + (_appeal(thing, parsed) if parsed.uses else 0)
        return {"not_met"} in thing.statuses.values() or not is_affordable, -appeal, price

    for name in (name for name, fit in fits.items() if fit is False):
        step.drop("candidate", name, f"it is another kind of thing than “{parsed.topic}” asks for", ranked=True)
    rows = [thing for thing in listed if fits[thing.items[0].name] is not False and not _is_excluded(thing, parsed)]
    screen(rows, fetcher)
    rows.sort(key=order)
    unclear = [thing.items[0].name for thing in rows if not fits[thing.items[0].name]]
    if is_shown := any(fits[thing.items[0].name] and not order(thing)[0] for thing in rows):
        rows = [thing for thing in rows if fits[thing.items[0].name]]
        for name in unclear:
            step.drop("candidate", name, f"it is not shown to be what “{parsed.topic}” asks for", ranked=True)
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
    return rows[: task.config.max_candidates]


def _is_excluded(thing: ListedThing, parsed: ParsedQuery) -> bool:
    return any(same_item(s, x) or mentions(s, x) for s in thing.spellings for x in parsed.excluded_items)


def _why_no_candidate(thing: ListedThing, parsed: ParsedQuery) -> str | None:
    if is_bundle(thing.name):
        return "it is a bundle of several things"
    if _is_excluded(thing, parsed):
        return "the query asks for alternatives to it"
    if fold(thing.name) in (*places(), fold(parsed.location or "")):
        return "it is a place"
    if parsed.category == "product" and letters_of(thing.name) in listed("brands"):
        return "it is a brand, not one product"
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


def _miss(thing: ListedThing, parsed: ParsedQuery) -> str | None:
    if need := next((need for need, said in thing.statuses.items() if said == {"not_met"}), None):
        return f"its lists show that it misses “{need}”"
    unit = parsed.budget_per or traits_of(parsed.category).units[0]
    prices = [
        price.amount
        for item in thing.items
        for price in item.prices[:1]
        if (price.currency, price.per) == (parsed.budget_currency, unit)
    ]
    is_over = parsed.budget_max is not None and prices and median(prices) > parsed.budget_max * FAR_OVER_BUDGET
    return "its lists price it far over the budget" if is_over else None


def _needs_shown(thing: ListedThing) -> float:
    """How many must-haves it meets. A hint, or a conflict, counts half."""
    return sum(
        1 if said == {"met"} else ("met" in said or need in thing.hints) / 2 for need, said in thing.statuses.items()
    )


def _appeal(thing: ListedThing, parsed: ParsedQuery) -> float:
    """Suited uses count most. Awards and ratings part the equals of a plain list."""
    rating = max((r.value / r.scale for item in thing.items for r in item.ratings[:1] if r.scale), default=0.8)
    extras = _AWARD * any(item.award for item in thing.items) + rating - 0.8
    return 2 * mean([thing.suited.get(use, 0) for use in parsed.uses] or [0]) + extras


def _why_behind(thing: ListedThing, last: ListedThing, backing: str) -> str:
    if _needs_shown(thing) < _needs_shown(last):
        open_needs = " or ".join(f"“{need}”" for need, said in thing.statuses.items() if said != {"met"})
        return f"others are shown to meet more of your needs, and nothing that was read confirms {open_needs} for it"
    return f"{backing}, and others that fit as well are recommended more strongly"
