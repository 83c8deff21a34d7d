"""The comparison for a spreadsheet: plain numbers, with units and sources in columns of their own."""

from collections.abc import Iterable

from research_assets.kinds.shopping.report.descriptions import where_to_buy
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.citations import Citations
from research_assets.kinds.shopping.report.view.comparison import Row
from research_assets.kinds.shopping.report.view.figures import last_seen, status_words
from research_assets.kinds.shopping.report.view.report import build_report
from research_assets.kinds.shopping.report.view.specifications import names_worth_comparing
from research_assets.rendering.escaping import safe_url
from research_assets.rendering.tables import Table

COLUMNS = (
    *("rank", "name", "role", "score"),
    *("price", "currency", "per", "price_kind", "price_notes", "price_seen", "original_price", "original_currency"),
    *("rating", "rating_scale", "votes", "reviews_read", "sites"),
)
LINK_COLUMNS = ("price_source", "rating_sources", "listing_sources", "check_price_url")
COST_COLUMNS = ("link", "plan", "total", "total_for")


def comparison_table(inputs: ReportInputs) -> Table:
    report = build_report(inputs)
    rows = report.comparison.rows
    constraints = list(dict.fromkeys(verdict.constraint for row in rows for verdict in row.dossier.entry.verdicts))
    specifications = names_worth_comparing([row.dossier for row in rows], inputs.task.parsed)
    columns = [*COLUMNS, *(f"meets: {constraint}" for constraint in constraints), *LINK_COLUMNS]
    columns += [*COST_COLUMNS, *(f"{part}: {name}" for name in specifications for part in ("spec", "number", "unit"))]
    records = [_facts(row) | _price(row, inputs.prices.currency) | _links(row, report.citations) for row in rows]
    return Table(columns, [[record.get(column) for column in columns] for record in records])


def _facts(row: Row) -> dict[str, object]:
    dossier = row.dossier
    return {
        "rank": dossier.entry.rank,
        "name": dossier.entry.name,
        "role": dossier.role,
        "score": dossier.points,
        "rating": None if dossier.stars is None else round(dossier.stars, 2),
        "rating_scale": None if dossier.stars is None else 5,
        "votes": sum(rating.count or 0 for rating in dossier.reviews.ratings) or None,
        "reviews_read": dossier.reviews.total_reviews,
        "sites": len(dossier.entry.sites),
        **{f"meets: {verdict.constraint}": status_words(verdict) for verdict in dossier.entry.verdicts},
        **(dossier.entry.cost.model_dump(include={*COST_COLUMNS}) if dossier.entry.cost else {}),
        "link": where_to_buy(dossier.entry, dossier.prices, dossier.reviews),
        **{
            f"{part}: {each.name}": value
            for each in dossier.reviews.specifications
            for part, value in (("spec", each.value), ("number", each.number), ("unit", each.unit))
        },
    }


def _price(row: Row, currency: str) -> dict[str, object]:
    snapshot = row.dossier.prices.current_snapshot
    if snapshot is None:
        return {}
    return {
        "price": row.dossier.prices.current,
        "currency": currency,
        "per": row.dossier.prices.per,
        "price_kind": snapshot.kind,
        "price_notes": "".join(span.text for span in row.price.remark),
        "price_seen": last_seen(snapshot),
        "original_price": snapshot.amount,
        "original_currency": snapshot.currency,
    }


def _links(row: Row, citations: Citations) -> dict[str, object]:
    def urls(source_ids: Iterable[str | None]) -> str:
        sources = filter(None, map(citations.source, source_ids))
        return " ".join(dict.fromkeys(filter(None, (safe_url(source.url) for source in sources))))

    dossier = row.dossier
    snapshot = dossier.prices.current_snapshot
    return {
        "price_source": urls([snapshot.source_id] if snapshot else []),
        "rating_sources": urls(rating.source_id for rating in dossier.reviews.ratings),
        "listing_sources": urls(mention.source_id for mention in dossier.mentions),
        "check_price_url": safe_url(dossier.entry.check_price_url),
    }
