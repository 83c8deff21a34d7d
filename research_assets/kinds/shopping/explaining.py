"""`research explain`: the names that a page proposes, each signal's part in their scores, and the facts attached."""

from collections.abc import Iterator
from textwrap import wrap

from research_assets.engine.kind import PageExplanation
from research_assets.kinds.shopping.models.page import Item, Page
from research_assets.kinds.shopping.reading.page import PageReading, read
from research_assets.kinds.shopping.reading.roundups.choice import PickList
from research_assets.kinds.shopping.reading.roundups.proposals import Proposal
from research_assets.kinds.shopping.reading.scorer import Signals, chance, score, shipped_weights, softmax
from research_assets.models.base import Model

_WIDTH = 100
_LISTS_SHOWN, _REJECTED_SHOWN = 3, 12
_DECISIONS = {"name": "by itself", "list": "as a list", "subject": "as the subject"}
_WEIGHTS = shipped_weights() | {"subject": shipped_weights("subject_weights")["subject"]}


class Scored(Model):
    name: str
    taken: bool
    chance: float
    found_as: list[str]
    parts: dict[str, dict[str, float]]
    """By decision and signal, largest first. A decision's parts add up to its log-odds."""


class Explanation(Model):
    url: str
    kind: str
    remarks: list[str]
    lists: list[Scored]
    """The repeated structures that compete to be the page's list, each by its first names."""
    names: list[Scored]
    items: list[Item]


def explain_page(body: bytes, url: str, query: str | None, content_type: str | None) -> PageExplanation:
    found = explain(read(body, url, query, content_type))
    return PageExplanation(found.model_dump(mode="json"), "\n".join(_lines(found)))


def explain(reading: PageReading) -> Explanation:
    page, listed, identity = reading
    items = [page.subject] if page.subject else page.items
    taken = {item.name for item in items}
    if identity and page.subject:
        names = _subjects(identity.proposed, taken)
    else:
        names = _names(listed, taken) if listed else []
    return Explanation(
        url=page.url,
        kind=page.kind,
        remarks=_remarks(page, listed),
        lists=sorted(_lists(listed), key=lambda each: -each.chance) if listed else [],
        names=sorted(names, key=lambda each: (not each.taken, -each.chance)),
        items=items,
    )


def _subjects(proposed: dict[str, Signals], taken: set[str]) -> list[Scored]:
    shares = softmax([score(signals, _WEIGHTS["subject"]) for signals in proposed.values()] or [0])
    return [
        Scored(name=name, taken=name in taken, chance=share, found_as=[], parts=_parts(subject=signals))
        for (name, signals), share in zip(proposed.items(), shares, strict=False)
    ]


def _names(listed: PickList, taken: set[str]) -> list[Scored]:
    def decisions(proposal: Proposal) -> dict[str, Signals]:
        last = listed.choice.last_decision
        is_rescored = last == "prose" and proposal.verdict
        return {last: proposal.verdict} if is_rescored else {"name": proposal.signals, last: proposal.verdict}

    return [
        Scored(
            name=proposal.name,
            taken=proposal.name in taken,
            chance=proposal.chance if proposal.verdict else chance(proposal.score),
            found_as=[*dict.fromkeys(place.form for place in proposal.places), *["data"] * proposal.is_declared],
            parts=_parts(**decisions(proposal)),
        )
        for proposal in listed.choice.proposals.values()
    ]


def _lists(listed: PickList) -> list[Scored]:
    choice = listed.choice
    shares = softmax([*(series.score for series in choice.series), 0])
    return [
        Scored(
            name=" | ".join(place.name for place in series.places[:3]) + f" ({len(series.places)} in all)",
            taken=series is choice.leading,
            chance=share,
            found_as=[series.form],
            parts=_parts(list=series.signals),
        )
        for series, share in zip(choice.series, shares, strict=False)
    ]


def _parts(**decisions: Signals) -> dict[str, dict[str, float]]:
    parts = {}
    for decision, signals in decisions.items():
        weights = _WEIGHTS[decision]
        found = {name: round(value * weights[name], 2) for name, value in signals.items() if value and name in weights}
        if found:
            parts[decision] = dict(sorted(found.items(), key=lambda pair: -abs(pair[1])))
    return parts


def _remarks(page: Page, listed: PickList | None) -> list[str]:
    if page.subject:
        return [f"The page is about one thing, {page.subject.name}."]
    if not (listed and listed.chosen):
        return ["No two names are likely enough to be picks."]
    left_out = len(listed.chosen) - len(page.items)
    return [f"{left_out} picks are of another kind or place than the query asks for."] if left_out else []


def _lines(found: Explanation) -> Iterator[str]:
    yield from (f"{found.url}\nRead as: {found.kind}", *found.remarks)
    rejected = [name for name in found.names if not name.taken]
    items = {item.name: item for item in found.items}
    parts = {
        "Lists": found.lists[:_LISTS_SHOWN],
        "Taken": [name for name in found.names if name.taken],
        f"Not taken, the likeliest of {len(rejected)} (--json has all)": rejected[:_REJECTED_SHOWN],
    }
    for title, entries in parts.items():
        if entries:
            yield f"\n{title}"
        for entry in entries:
            yield from _scored(entry)
            yield from _facts(items.pop(entry.name)) if entry.name in items else ()
    for item in items.values():
        yield from (f"\n{item.name}", *_facts(item))


def _scored(entry: Scored) -> Iterator[str]:
    yield f"  {entry.chance:.2f}  {entry.name}" + (f"  [{', '.join(entry.found_as)}]" if entry.found_as else "")
    for decision, parts in entry.parts.items():
        terms = ", ".join(f"{signal} {part:+.1f}" for signal, part in parts.items() if abs(part) >= 0.05)
        yield from _indented(f"{_DECISIONS.get(decision, 'as a pick')} {sum(parts.values()):+.1f}: {terms}")


def _facts(item: Item) -> Iterator[str]:
    facts = {
        "prices": [f"“{each.quote}” ({each.amount:g} {each.currency or '?'} per {each.per})" for each in item.prices],
        "ratings": [f"“{rating.quote[:60]}” ({rating.value:g} of {rating.scale:g})" for rating in item.ratings],
        "pros": item.pros,
        "cons": item.cons,
        "features": item.features[:8],
        "address": [item.address] if item.address else [],
        "passages": [str(len(item.passages))] if item.passages else [],
    }
    for name, values in facts.items():
        yield from _indented(f"{name}: {'; '.join(values)}") if values else ()


def _indented(text: str) -> list[str]:
    return wrap(text, _WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 10)
