"""Chooses which of the listed things to research: by what the lists already say of fit, and then by support."""

import re
from collections.abc import Callable, Iterator
from math import inf
from statistics import mean, median

from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import Item, MissionConfig, ParsedQuery, Task
from research_assets.kinds.shopping.phases.catalogue_rows import comparable_price, is_of_the_kind
from research_assets.kinds.shopping.phases.fetcher import Reading
from research_assets.kinds.shopping.phases.screening import ListedThing, is_another_kind, rows_of_another_kind, screen
from research_assets.kinds.shopping.phases.verdicts import BUDGET, FAR_OVER_BUDGET, budget_unit
from research_assets.kinds.shopping.phases.votes import independent_sites, votes_by_site
from research_assets.kinds.shopping.reading.constraints.figures import is_priced_under, is_top_of_range
from research_assets.kinds.shopping.reading.names import is_bundle, makers_in, mentions, same_item
from research_assets.kinds.shopping.reading.names.vocabulary import generic_words, listed, places
from research_assets.models.sources import Gap, Quote, Source
from research_assets.providers.encoders.local_models import LocalModels
from research_assets.rendering import wording
from research_assets.text.folding import fold, letters_of

_AWARD, _WITHIN_BUDGET = 0.2, 0.2
_FINALISTS, _MIN_SEARCHED = 3, 5
_EXCLUDED = "the query asks for alternatives to it"
_FEW_SITES = {0: "only its own site lists it", 1: "one site lists it"}
_ADD_CATEGORY = "Give the table a column `category`."
_FAMILY = r"(?:line|lineup|line-up|range|series|family|collection)\b"


def best_suited(task: Task, step: Step, things: list[ListedThing], sources: dict[str, Source]) -> list[ListedThing]:
    """Those shown to meet the needs, and a few favourites. Those that miss a requirement only fill the places left."""
    parsed, limit = task.parsed, task.config.max_candidates
    for thing in things:
        thing.sites = len(independent_sites(thing.mentions, sources, step.today))
        thing.votes = sum(votes_by_site(thing.mentions, sources, step.today).values())
    if task.config.sources:
        return _best_rows(task, step, things)

    def strength(thing: ListedThing) -> float:
        is_within_budget = parsed.budget_max and (_listed_price(thing, parsed) or inf) <= parsed.budget_max
        return thing.support * (1 + _appeal(thing, parsed) + (_WITHIN_BUDGET if is_within_budget else 0))

    things = _without(step, things, lambda thing: _why_no_candidate(thing, parsed, step.models()))
    things.sort(key=lambda thing: thing.support, reverse=True)
    screen([thing for thing in things if not _miss(thing, parsed)], task, step)
    things.sort(key=lambda thing: (bool(_miss(thing, parsed)), -strength(thing)))
    # The favourites' own pages may yet confirm what the lists leave open.
    favourites = things[: limit // 3]
    things.sort(key=lambda t: (bool(_miss(t, parsed)), t not in favourites, -_needs_shown(t)))
    shown = [thing.votes for thing in things[:limit] if _meets_all(thing, parsed)]
    is_decided = len(shown) >= _FINALISTS and limit <= MissionConfig().max_candidates
    for place, thing in enumerate(things):
        backing = _FEW_SITES.get(thing.sites, f"{thing.sites} sites list it")
        if place >= limit:
            reason = _miss(thing, parsed) or _why_behind(thing, things[limit - 1], backing)
            step.drop("candidate", thing.name, reason, ranked=True)
            continue
        step.keep("candidate", thing.name, backing, ranked=True)
        if hint := next(_budget_hints(thing, parsed), None):
            thing.hints[BUDGET] = hint
        if is_decided and place >= _MIN_SEARCHED:
            # Ratings and reviews do not make up for half the leader's votes.
            thing.may_win = thing.votes >= max(shown) / 2 and not _miss(thing, parsed)
    return things[:limit]


def _best_rows(task: Task, step: Step, rows: list[ListedThing]) -> list[ListedThing]:
    """Of all a catalogue's rows, those that fit best, and among equals the cheapest."""
    parsed, limit = task.parsed, task.config.max_candidates
    fits, wanted = is_of_the_kind([row.items[0] for row in rows], task), f"“{parsed.topic}” asks for"
    currency = next((p.currency for row in rows for p in row.items[0].prices if p.currency), "")
    currency = parsed.budget_currency if parsed.budget_max or parsed.budget_min else currency

    def order(row: ListedThing) -> tuple[bool, float, float]:
        price = comparable_price(row.items, currency, step.access)
        is_affordable = (parsed.budget_min or 0) <= price <= (parsed.budget_max or price)
        appeal = _needs_shown(row) + (_appeal(row, parsed) if parsed.uses else 0)
        return {"not_met"} in row.statuses.values() or not is_affordable, -appeal, price

    rows = _without(step, rows, lambda row: fits[row.name] is False and f"it is another kind of thing than {wanted}")
    rows = _without(step, rows, lambda row: _is_excluded(row, parsed) and _EXCLUDED)
    screen(rows, task, step)
    rows.sort(key=order)
    unclear = [row.name for row in rows if not fits[row.name]]
    if is_shown := any(fits[row.name] and not order(row)[0] for row in rows):
        rows = _without(step, rows, lambda row: not fits[row.name] and f"it is not shown to be what {wanted}")
    elif others := rows_of_another_kind(unclear, parsed, limit, step.models()):
        reason = f"the name suggests another kind of thing than {wanted}"
        step.note(Gap(what=wording.listed(sorted(others), 10), reason=reason, remedy=_ADD_CATEGORY))
        rows = _without(step, rows, lambda row: row.name in others and reason)
        unclear = [name for name in unclear if name not in others]
    if unclear:
        outcome = "left out" if is_shown else "compared"
        reason = f"the catalogue does not say whether these are what {wanted}, so they were {outcome}"
        step.note(Gap(what=f"The kind of {wording.listed(unclear, 10)}", reason=reason, remedy=_ADD_CATEGORY))
    for row in rows[:limit]:
        step.keep("candidate", row.name, "listed in the catalogue", ranked=True)
    for row in rows[limit:]:
        step.drop("candidate", row.name, "others fit better or cost no more", ranked=True)
    return rows[:limit]


def _without(step: Step, things: list[ListedThing], why: Callable[[ListedThing], object]) -> list[ListedThing]:
    """The things less those against which there is a reason, which is recorded."""
    kept = []
    for thing in things:
        if reason := why(thing):
            step.drop("candidate", thing.name, str(reason), ranked=True)
        else:
            kept.append(thing)
    return kept


def _is_excluded(thing: ListedThing, parsed: ParsedQuery) -> bool:
    return any(same_item(s, x) or mentions(s, x) for s in thing.spellings for x in parsed.excluded_items)


def _why_no_candidate(thing: ListedThing, parsed: ParsedQuery, models: LocalModels | None) -> str | None:
    if is_bundle(thing.name):
        return "it is a bundle of several things"
    if _is_excluded(thing, parsed):
        return _EXCLUDED
    if fold(thing.name) in (*places(), fold(parsed.location or "")):
        return "it is a place"
    if parsed.category == "product" and letters_of(thing.name) in listed("brands"):
        return "it is a brand, not one product"
    if parsed.category == "product" and all(map(_is_a_product_line, thing.items)):
        return "it is a product line, not one product"
    if parsed.category == "product" and all(map(_is_only_words, thing.items, thing.readings)):
        return "it reads as a heading, with no maker or model"
    is_another = is_another_kind(thing, parsed, models)
    return f"it is another kind of thing than “{parsed.topic}” asks for" if is_another else None


def _is_only_words(item: Item, reading: Reading) -> bool:
    """A product's name holds a maker or a model. A heading such as "Common Mistakes" has neither, and no figures."""
    if item.prices or item.ratings or makers_in(item.name) or not item.name.replace(" ", "").isalpha():
        return False
    words = [word.removesuffix("s") for word in item.name.lower().split()]
    return all(word in generic_words() or f" {word}" in reading.page.text for word in words)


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
    is_over = (_listed_price(thing, parsed) or 0) > (parsed.budget_max or inf) * FAR_OVER_BUDGET
    return "the listed price is far over the budget" if is_over else None


def _meets_all(thing: ListedThing, parsed: ParsedQuery) -> bool:
    is_affordable = (_listed_price(thing, parsed) or inf) <= (parsed.budget_max or inf)
    return is_affordable and all(thing.statuses.get(need) == {"met"} for need in parsed.constraints)


def _listed_price(thing: ListedThing, parsed: ParsedQuery) -> float | None:
    terms = parsed.budget_currency, budget_unit(parsed)
    prices = [each.amount for item in thing.items for each in item.prices[:1] if (each.currency, each.per) == terms]
    return median(prices) if prices else None


def _budget_hints(thing: ListedThing, parsed: ParsedQuery) -> Iterator[Quote]:
    """An award, or else the title of a list that describes it, that puts it within the budget. Last, a dear one."""
    for item, reading in zip(thing.items, thing.readings, strict=True):
        for text in (item.award or "", reading.page.title if item.passages else ""):
            is_under = is_priced_under(text, parsed.budget_max or 0, parsed.budget_currency)
            if is_under and budget_unit(parsed) == "item" and (quote := reading.quote(text)):
                yield quote
            if is_under is not None:
                break
    if parsed.budget_max and not is_top_of_range(" ".join([parsed.topic, *parsed.uses, *parsed.constraints])):
        dear = (each for each in thing.mentions if each.award and is_top_of_range(each.award))
        yield from (Quote(text=each.award or "", source_id=each.source_id) for each in dear)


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
