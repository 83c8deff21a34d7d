"""Why a page was read as it was: the names proposed, each signal's part in their scores, and the facts attached."""

from research_assets.kinds.shopping.models.page import Item, Page
from research_assets.kinds.shopping.reading.page import PageReading
from research_assets.kinds.shopping.reading.roundups.choice import PickList
from research_assets.kinds.shopping.reading.roundups.proposals import Proposal
from research_assets.kinds.shopping.reading.scorer import Signals, chance, score, shipped_weights, softmax
from research_assets.models.base import Model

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
