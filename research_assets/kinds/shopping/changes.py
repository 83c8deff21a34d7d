"""What differs between two revisions of a mission, or two missions."""

from dataclasses import dataclass

from research_assets.engine.results import Results
from research_assets.kinds.shopping.models import Prices, Ranking, RankingEntry, Reviews
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.report.descriptions import average_rating
from research_assets.kinds.shopping.standing import difference
from research_assets.models.changes import Change
from research_assets.rendering.wording import money


@dataclass(frozen=True)
class _Revision:
    reviews: Reviews
    prices: Prices
    ranking: Ranking

    def price_of(self, entry: RankingEntry) -> str | None:
        series = next((s for s in self.prices.series if s.candidate_id == entry.candidate_id), None)
        if series is None or (snapshot := series.current_snapshot) is None:
            return None
        return money(snapshot.amount, snapshot.currency, snapshot.per) + " (out of stock)" * (
            snapshot.in_stock is False
        )

    def rating_of(self, entry: RankingEntry) -> str | None:
        return average_rating(next((s for s in self.reviews.summaries if s.candidate_id == entry.candidate_id), None))

    @property
    def pick(self) -> RankingEntry | None:
        return next((entry for entry in self.ranking.entries if entry.candidate_id == self.ranking.pick), None)


def changes_between(earlier: Results, later: Results) -> list[Change]:
    before, after = (_Revision(one[Reviews], one[Prices], one[Ranking]) for one in (earlier, later))
    pairs = _paired(before.ranking.entries, after.ranking.entries)
    changes = []
    if (before.pick or after.pick) and (before.pick, after.pick) not in pairs:
        was, now = (pick.name if pick else None for pick in (before.pick, after.pick))
        reason = next(
            (new.why_not for old, new in pairs if old is before.pick), "It is no longer listed." if was else ""
        )
        reason = f"{was}{reason.removeprefix('It')}" if reason else ""
        changes.append(Change(kind="pick", name=now or was or "", before=was, after=now, reason=reason))
    stayed = {entry.candidate_id for entry, _ in pairs}, {entry.candidate_id for _, entry in pairs}
    changes += [
        Change(kind="added", name=e.name, before=None, after=str(e.rank))
        for e in after.ranking.entries
        if e.candidate_id not in stayed[1]
    ]
    changes += [
        Change(kind="removed", name=e.name, before=str(e.rank), after=None)
        for e in before.ranking.entries
        if e.candidate_id not in stayed[0]
    ]
    for kind, value_of in (("price", _Revision.price_of), ("rating", _Revision.rating_of)):
        changes += [
            Change(kind=kind, name=new.name, before=value_of(before, old), after=value_of(after, new))
            for old, new in pairs
            if value_of(before, old) != value_of(after, new)
        ]
    return changes + [
        Change(kind="rank", name=new.name, before=str(old.rank), after=str(new.rank), reason=_why(old, new, pairs))
        for old, new in pairs
        if old.rank != new.rank
    ]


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
