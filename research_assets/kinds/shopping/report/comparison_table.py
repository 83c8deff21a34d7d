"""The comparison for a spreadsheet: plain numbers, with units and sources in columns of their own."""

from collections.abc import Iterable

from research_assets.kinds.shopping.models import Verdict
from research_assets.kinds.shopping.report.candidate import CandidateView, candidate_views, last_seen
from research_assets.kinds.shopping.report.comparison import attributes_of
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.rendering.escaping import safe_url
from research_assets.rendering.tables import Table


def comparison_table(inputs: ReportInputs) -> Table:
    views = candidate_views(inputs)
    needs = list(dict.fromkeys(need for view in views for need in view.needs))
    attributes = attributes_of(views, min_share=0.3)
    records = [_record(view, needs, attributes) for view in views]
    return Table(list(records[0]) if records else ["rank", "name"], [list(record.values()) for record in records])


def _record(view: CandidateView, needs: list[str], attributes: list[str]) -> dict[str, object]:
    def urls(source_ids: Iterable[str | None]) -> str:
        sources = filter(None, map(view.citations.sources.get, source_ids))
        return " ".join(dict.fromkeys(filter(None, (safe_url(source.url) for source in sources))))

    entry, reviews, snapshot = view.entry, view.reviews, view.snapshot
    specifications = {each.name: each for each in reviews.specifications}
    return {
        "rank": entry.rank,
        "name": entry.name,
        "role": view.role,
        "score": view.points,
        "price": snapshot and view.prices.current,
        "currency": snapshot and view.inputs.prices.currency,
        "per": snapshot and view.prices.per,
        "price_kind": snapshot and snapshot.kind,
        "price_notes": snapshot and "".join(span.text for span in view.price() if span.style == "note"),
        "price_seen": snapshot and last_seen(snapshot),
        "original_price": snapshot and snapshot.amount,
        "original_currency": snapshot and snapshot.currency,
        "rating": view.stars and round(view.stars, 2),
        "rating_scale": None if view.stars is None else 5,
        "votes": view.votes or None,
        "reviews_read": reviews.total_reviews,
        "sites": len(entry.sites),
        **{f"meets: {need}": _status(view.needs[need]) if need in view.needs else None for need in needs},
        "price_source": urls([snapshot.source_id] if snapshot else []),
        "rating_sources": urls(rating.source_id for rating in reviews.ratings),
        "listing_sources": urls(mention.source_id for mention in view.mentions),
        "check_price_url": safe_url(entry.check_price_url),
        "link": view.shop_url,
        **{field: getattr(entry.cost, field, None) for field in ("plan", "total", "total_for")},
        **{
            f"{part}: {name}": getattr(specifications.get(name), field, None)
            for name in attributes
            for part, field in (("spec", "value"), ("number", "number"), ("unit", "unit"))
        },
    }


def _status(verdict: Verdict) -> str:
    if verdict.conflict:
        return "conflict"
    return f"{verdict.leaning}, unconfirmed" if verdict.leaning else verdict.status.replace("_", " ")
