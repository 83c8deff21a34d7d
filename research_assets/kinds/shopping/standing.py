"""What sets one candidate behind another, or behind its earlier self."""

from research_assets.kinds.shopping.models import RankingEntry, Verdict

_COMPARED = {
    "agreement": "the sites recommend it {} strongly",
    "rating": "its ratings speak {} strongly for it",
    "sentiment": "reviews praise it {}",
    "fit": "it is {} sure to meet your requirements",
    "use": "it is {} recommended for your use",
}


def shortfall(verdict: Verdict) -> float:
    """How far a requirement is from being shown met. A must-have of which nothing is known is a whole step."""
    if verdict.status != "unknown":
        return 0 if verdict.status == "met" else 2
    if verdict.constraint == "budget":
        # A verdict with a reader rests on words such as "under $50", and not on a price.
        return {"likely": 0.25 if verdict.by else 0, None: 0.5, "unlikely": 1}[verdict.leaning]
    return 0.5 if verdict.leaning == "likely" or verdict.conflict else 1


def difference(entry: RankingEntry, other: RankingEntry, *, rising: bool = False) -> str | None:
    """A clause on what most sets the entry behind the other, or ahead: a requirement, or else a part of the score."""
    sign, theirs = -1 if rising else 1, {verdict.constraint: shortfall(verdict) for verdict in other.verdicts}
    gaps = [(sign * (shortfall(v) - theirs.get(v.constraint, 1 if rising else 0)), v) for v in entry.verdicts]
    if sum(gap for gap, _ in gaps) > 0:
        verdict = max(gaps, key=lambda pair: pair[0])[1]
        return verdict.reason if verdict.constraint == "budget" else _said_of(verdict)
    points = {part.name: part.value * part.weight for part in other.parts}
    lost = [(sign * (points.get(part.name, 0) - part.value * part.weight), part.name) for part in entry.parts]
    most, name = max(lost, default=(0, ""))
    return _COMPARED[name].format("more" if rising else "less") if most > 0 else None


def _said_of(verdict: Verdict) -> str:
    need = f"“{verdict.constraint}”"
    if verdict.status != "unknown":
        return f"it {'meets' if verdict.status == 'met' else 'fails'} {need}"
    who = "the sources disagree on" if verdict.conflict else "a source only suggests" if verdict.leaning else None
    return f"{who or 'no source confirms'} {need} for it"
