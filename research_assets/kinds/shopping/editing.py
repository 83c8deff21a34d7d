"""Makes sense of what a user typed into an artifact: fills in ids, marks their figures as theirs, derives the rest.

The phases are imported late, as they are slow to load.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from research_assets.engine.phase import Editing
from research_assets.engine.step import Step
from research_assets.kinds.shopping.models import CandidateList, Prices, PriceSeries, Reviews, Task
from research_assets.kinds.shopping.models.query import CORRECTED
from research_assets.models.state import Edit

_PRICE_FIGURES = ("current", "current_snapshot_id", "min", "max", "median", "trend")


def _replanned(task: Task, before: Task, earlier_edits: list[Edit]) -> Task:
    """A new query is read anew, and a new reading planned anew, except for what the user has set."""
    from research_assets.kinds.shopping.phases.task import plan_searches, plan_task
    from research_assets.kinds.shopping.planning import read_query
    from research_assets.kinds.shopping.providers.catalogue import check_catalogues

    is_marked = CORRECTED in task.parsed.assumptions
    if task.raw_query != before.raw_query and task.parsed == before.parsed:
        task.parsed = read_query(task.raw_query, before.parsed.budget_currency)
    elif task.parsed != before.parsed and task.refinements == before.refinements and not is_marked:
        task.parsed.assumptions.append(CORRECTED)
    if (task.parsed, task.config.region) != (before.parsed, before.config.region):
        planned = plan_searches(task.parsed, task.config)
        set_earlier = [edit.path[-1] for edit in earlier_edits if edit.path[0] == "searches"]
        for purpose, searches in planned:
            if purpose not in set_earlier and getattr(task.searches, purpose) == getattr(before.searches, purpose):
                setattr(task.searches, purpose, searches)
    # `--id` sets the sources again as they were typed.
    known = [source for source in before.config.sources if Path(source).is_absolute()]
    if (task.config.sources, task.config.columns) != (known, before.config.columns):
        check_catalogues(task)
    return plan_task(task)


def _with_ids(edited: CandidateList, before: CandidateList, _: list[Edit]) -> CandidateList:
    from research_assets.kinds.shopping.phases.candidates import new_candidate_id

    ids = {candidate.id for candidate in edited.candidates}
    lost_its_id = {old.name: old.id for old in before.candidates if old.id not in ids}
    for candidate in edited.candidates:
        if not candidate.id:
            candidate.id = lost_its_id.pop(candidate.name, "") or new_candidate_id(candidate.name, ids)
            ids.add(candidate.id)
    return edited


def _mark_own_prices(series: PriceSeries, before: PriceSeries) -> None:
    """A corrected amount is no longer what the quote says, so it becomes the user's own."""
    from research_assets.kinds.shopping.phases.price_history import snapshot_id

    originals = {snapshot.id: snapshot for snapshot in before.snapshots}
    # Of a snapshot and its edited copy, the untouched one keeps the id.
    for snapshot in sorted(series.snapshots, key=lambda s: s != originals.get(s.id)):
        original = originals.pop(snapshot.id, None)
        if "per" not in snapshot.model_fields_set:
            snapshot.per = series.per
        if original is None:
            snapshot.id = snapshot_id(snapshot, None)
        corrected = original and (snapshot.amount, snapshot.currency) != (original.amount, original.currency)
        if corrected or snapshot.source_id is None:
            snapshot.source_id, snapshot.quote, snapshot.kind = None, None, "user"


def _with_own_prices(edited: Prices, before: Prices, _: list[Edit]) -> Prices:
    for series in edited.series:
        _mark_own_prices(series, before.of(series.candidate_id))
    return edited


def _with_own_reviews(edited: Reviews, before: Reviews, _: list[Edit]) -> Reviews:
    """A rating, a finding or a remark that was changed is no longer what its source or its reader said."""
    values = {(r.source_id, r.quote): (r.value, r.scale) for s in before.summaries for r in s.ratings}
    for summary in edited.summaries:
        old = before.of(summary.candidate_id)
        for each in summary.ratings:
            if values.get((each.source_id, each.quote)) not in (None, (each.value, each.scale)):
                each.source_id = each.quote = None
        for finding in summary.findings:
            original = next((each for each in old.findings if each.constraint == finding.constraint), None)
            if original and original.status != finding.status and original.quote == finding.quote:
                finding.quote = finding.conflict = finding.plan = None
            if original is None or (original.status, original.quote) != (finding.status, finding.quote):
                finding.by = "user"
        for remarks, earlier in ((summary.pros, old.pros), (summary.cons, old.cons)):
            for remark in remarks:
                remark.by = remark.by if remark in earlier else "user"
    return edited


def _with_price_figures(prices: Prices, task: Task, step: Step) -> Prices:
    from research_assets.kinds.shopping.phases.prices import with_derived_figures

    return with_derived_figures(prices, task, step)


def _with_averages(reviews: Reviews, _task: Task, _step: Step) -> Reviews:
    from research_assets.kinds.shopping.phases.reviews import with_average

    return reviews.model_copy(update={"summaries": list(map(with_average, reviews.summaries))})


def _added_twice(edited: CandidateList, _: CandidateList) -> list[str]:
    from research_assets.kinds.shopping.phases.dossier import names_of
    from research_assets.kinds.shopping.reading.names import name_key

    listed = {name_key(name): c.name for c in edited.candidates if c.id for name in names_of(c)}
    return [
        f"candidates.json: candidates[{index}].name: this is already listed, as {listed[key]!r}"
        for index, candidate in enumerate(edited.candidates)
        if not candidate.id and (key := name_key(candidate.name)) and key in listed
    ]


def _figures_changed_alone(edited: Prices, before: Prices) -> list[str]:
    series_before = {series.candidate_id: series for series in before.series}
    return [
        f"prices.json: series[{index}].{key}: derived from the snapshots; change or add a snapshot instead"
        for index, series in enumerate(edited.series)
        if (old := series_before.get(series.candidate_id)) and old.snapshots == series.snapshots
        for key in _PRICE_FIGURES
        if key in series.model_fields_set and getattr(old, key) != getattr(series, key)
    ]


def _averages_changed_alone(edited: Reviews, before: Reviews) -> list[str]:
    unchanged = {(s.candidate_id, str(s.ratings)): s.average_rating for s in before.summaries}
    return [
        f"reviews.json: summaries[{index}].average_rating: derived from the ratings; change or add one instead"
        for index, s in enumerate(edited.summaries)
        if unchanged.get((s.candidate_id, str(s.ratings)), s.average_rating) != s.average_rating
    ]


AS_TYPED: Editing[Any] = Editing(
    identifying_keys=("candidate_id", "video_id", "site", "topic", "constraint", "text", "use"),
    derived_keys=("converted", "average_rating", "rating_scale", *_PRICE_FIGURES),
)
TASK = replace(AS_TYPED, complete=_replanned)
CANDIDATES = replace(AS_TYPED, complete=_with_ids, problems=_added_twice)
PRICES = replace(AS_TYPED, complete=_with_own_prices, derive=_with_price_figures, problems=_figures_changed_alone)
REVIEWS = replace(
    AS_TYPED,
    identifying_keys=(*AS_TYPED.identifying_keys, "name"),
    complete=_with_own_reviews,
    derive=_with_averages,
    problems=_averages_changed_alone,
)
