"""What differs between two revisions of a mission, or two missions."""

from collections.abc import Iterator
from dataclasses import dataclass

from research_assets.engine.results import Results
from research_assets.kinds.shopping.models import Prices, Ranking, RankingEntry, Reviews
from research_assets.kinds.shopping.reading.names import same_item
from research_assets.kinds.shopping.report.descriptions import average_rating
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
    old_pick, new_pick = before.pick, after.pick
    changes = []
    if (old_pick or new_pick) and (old_pick, new_pick) not in pairs:
        old, new = (pick.name if pick else None for pick in (old_pick, new_pick))
        changes.append(Change(kind="pick", name=new or old or "", before=old, after=new))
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
    moved = [
        change for old, new in pairs for change in _moves(before, old, after, new) if change.before != change.after
    ]
    return changes + sorted(moved, key=lambda change: ("price", "rating", "rank").index(change.kind))


def _moves(before: _Revision, old: RankingEntry, after: _Revision, new: RankingEntry) -> Iterator[Change]:
    yield Change(kind="price", name=new.name, before=before.price_of(old), after=after.price_of(new))
    yield Change(kind="rating", name=new.name, before=before.rating_of(old), after=after.rating_of(new))
    yield Change(kind="rank", name=new.name, before=str(old.rank), after=str(new.rank))


def _paired(olds: list[RankingEntry], news: list[RankingEntry]) -> list[tuple[RankingEntry, RankingEntry]]:
    """By id; then by name, since another mission may spell it otherwise."""
    unpaired = {old.candidate_id: old for old in olds}
    partner = {new.candidate_id: unpaired.pop(new.candidate_id, None) for new in news}
    for new in (new for new in news if partner[new.candidate_id] is None):
        if old := next((old for old in unpaired.values() if same_item(old.name, new.name)), None):
            partner[new.candidate_id] = unpaired.pop(old.candidate_id)
    return [(old, new) for new in news if (old := partner[new.candidate_id])]
