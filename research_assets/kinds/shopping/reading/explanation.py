"""Why a page was read as it was: the names proposed, each signal's part in their scores, and the facts attached."""

from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.page import PageReading
from research_assets.kinds.shopping.reading.roundups.choice import PickList
from research_assets.kinds.shopping.reading.roundups.proposals import Proposal
from research_assets.kinds.shopping.reading.scorer import Signals, chance, parts_of, score, shipped_weights, softmax
from research_assets.models.base import Model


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
    if page.subject:
        proposed = identity.proposed if identity else {}
        shares = softmax(
            [score(signals, shipped_weights("subject_weights")["subject"]) for signals in proposed.values()] or [0]
        )
        names = [
            Scored(name=name, taken=name == page.subject.name, chance=share, found_as=[], parts=_parts(subject=signals))
            for (name, signals), share in zip(proposed.items(), shares, strict=False)
        ]
    else:
        names = _names(listed, {item.name for item in page.items}) if listed else []
    return Explanation(
        url=page.url,
        kind=page.kind,
        remarks=_remarks(reading),
        lists=sorted(_lists(listed), key=lambda each: -each.chance) if listed else [],
        names=sorted(names, key=lambda each: (not each.taken, -each.chance)),
        items=[page.subject] if page.subject else page.items,
    )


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
    parts = {
        decision: parts_of(signals, (shipped_weights() | shipped_weights("subject_weights"))[decision])
        for decision, signals in decisions.items()
    }
    return {
        decision: {name: round(part, 2) for name, part in sorted(found.items(), key=lambda pair: -abs(pair[1]))}
        for decision, found in parts.items()
        if found
    }


def _remarks(reading: PageReading) -> list[str]:
    page, listed, _ = reading
    if page.subject:
        return [f"The page is about one thing, {page.subject.name}."]
    if listed is None:
        return ["The page says that it is about one thing, but no name for that was found."]
    if not listed.chosen:
        return ["No two names are likely enough to be picks."]
    left_out = len(listed.chosen) - len(page.items)
    return [f"{left_out} picks are of another kind or place than the query asks for."] if left_out else []
