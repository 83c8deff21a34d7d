"""What differs between two revisions of a mission, or two missions."""

from research_assets.engine.results import Results
from research_assets.kinds.shopping.models import Prices, Ranking, RankingEntry, Reviews
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.report.descriptions import average_rating
from research_assets.kinds.shopping.standing import difference
from research_assets.models.changes import Change
from research_assets.rendering.wording import money


def changes_between(before: Results, after: Results) -> list[Change]:
    olds, news = before[Ranking].entries, after[Ranking].entries
    pairs = _paired(olds, news)
    old_pick, new_pick = before[Ranking].picked, after[Ranking].picked
    changes = []
    if (old_pick or new_pick) and (old_pick, new_pick) not in pairs:
        was, now = (pick.name if pick else None for pick in (old_pick, new_pick))
        reason = next((new.why_not for old, new in pairs if old is old_pick), "It is no longer listed." if was else "")
        reason = f"{was}{reason.removeprefix('It')}" if reason else ""
        changes.append(Change(kind="pick", name=now or was or "", before=was, after=now, reason=reason))
    kept = {id(entry) for pair in pairs for entry in pair}
    changes += [Change(kind="added", name=e.name, before=None, after=str(e.rank)) for e in news if id(e) not in kept]
    changes += [Change(kind="removed", name=e.name, before=str(e.rank), after=None) for e in olds if id(e) not in kept]
    for kind, value_of in (("price", _price), ("rating", _rating)):
        values = ((new.name, value_of(before, old), value_of(after, new)) for old, new in pairs)
        changes += [Change(kind=kind, name=name, before=a, after=b) for name, a, b in values if a != b]
    return changes + [
        Change(kind="rank", name=new.name, before=str(old.rank), after=str(new.rank), reason=_why(old, new, pairs))
        for old, new in pairs
        if old.rank != new.rank
    ]


def _price(results: Results, entry: RankingEntry) -> str | None:
    now = results[Prices].of(entry.candidate_id).current_snapshot
    return money(now.amount, now.currency, now.per) + " (out of stock)" * (now.in_stock is False) if now else None


def _rating(results: Results, entry: RankingEntry) -> str | None:
    return average_rating(results[Reviews].of(entry.candidate_id))


def _why(old: RankingEntry, new: RankingEntry, pairs: list[tuple[RankingEntry, RankingEntry]]) -> str:
    """Its own change, if that points the way it moved, and otherwise the others' moves."""
    fell = new.rank > old.rank
    crossed = [b.name for a, b in pairs if (a.rank < old.rank) != (b.rank < new.rank) == fell]
    if not crossed:
        return "New candidates stand above it." if fell else "Candidates above it left the list."
    if own := difference(new, old, rising=not fell):
        return f"Now {own}."
    return f"{', '.join(crossed)} {'rose above' if fell else 'fell below'} it."


def _paired(olds: list[RankingEntry], news: list[RankingEntry]) -> list[tuple[RankingEntry, RankingEntry]]:
    """By id; then by name, since another mission may spell it otherwise."""
    unpaired = {old.candidate_id: old for old in olds}
    partner = {new.candidate_id: unpaired.pop(new.candidate_id, None) for new in news}
    for new in (new for new in news if partner[new.candidate_id] is None):
        if old := next((old for old in unpaired.values() if same_item(old.name, new.name)), None):
            partner[new.candidate_id] = unpaired.pop(old.candidate_id)
    return [(old, new) for new in news if (old := partner[new.candidate_id])]
