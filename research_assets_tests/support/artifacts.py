"""Builders of small valid artifacts. Keyword arguments replace fields."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from urllib.parse import urlsplit

from research_assets import schema
from research_assets.kinds.shopping.report.inputs import ReportInputs

TODAY = date(2027, 3, 10)
NOW = datetime(2027, 3, 10, 9, tzinfo=UTC)
HEADER = {"mission_id": "mission", "created_at": NOW}


def days_ago(days):
    return NOW - timedelta(days)


def task(raw_query="family hotel with pool under 200 EUR", config=None, **parsed):
    defaults = {"topic": "family hotel", "category": "hotel", "budget_max": 200, "constraints": ["pool"]}
    return schema.Task(
        **HEADER,
        raw_query=raw_query,
        parsed=schema.ParsedQuery(**defaults | parsed),
        config=schema.MissionConfig(**config or {}),
    )


def source(source_id, **fields):
    url = fields.get("url", f"https://{source_id}.example/page")
    defaults = {"url": url, "depth": "page", "site": urlsplit(url).hostname or "", "title": f"Page of {source_id}"}
    return schema.Source(id=source_id, **defaults | {"retrieved_at": NOW} | fields)


def remark(*args, **options):
    return schema.Remark(**quote(*args, **options).model_dump(), by="local_model")


def quote(text, source_id="guests"):
    return schema.Quote(text=text, source_id=source_id)


def candidate(name, **fields):
    mentions = [schema.Mention(source_id="guide", position=1, listed=5)]
    return schema.Candidate(name=name, **{"id": name.lower(), "source_ids": ["guide"], "mentions": mentions} | fields)


def snapshot(amount, **fields):
    defaults = {"id": f"price-{amount}", "currency": "EUR", "per": "night", "kind": "offer", "observed_at": NOW}
    return schema.PriceSnapshot(amount=amount, **defaults | {"source_id": "shop", "quote": f"€{amount}"} | fields)


def series(candidate_id, *snapshots, **fields):
    """The last snapshot is the current one."""
    last = snapshots[-1]
    defaults = {"per": last.per, "current": last.amount_in("EUR"), "current_snapshot_id": last.id}
    defaults |= {"sources": [source("shop")]}
    return schema.PriceSeries(candidate_id=candidate_id, snapshots=list(snapshots), **defaults | fields)


def summary(candidate_id, rating=9.0, **fields):
    defaults = {
        "average_rating": rating,
        "rating_scale": 10,
        "ratings": [
            schema.SiteRating(site="guests.example", value=rating, scale=10, count=120, source_id="guests", quote="9")
        ],
        "topics": [
            schema.Topic(
                topic="room", count=4, sentiment="positive", positive=3, negative=1, quote=remark("Big rooms.")
            )
        ],
        "pros": [remark("The rooms are bright.")],
        "cons": [remark("The lift is slow.")],
        "sources": [source("guests")],
    }
    return schema.ReviewSummary(candidate_id=candidate_id, **defaults | fields)


def verdict(constraint, status, **fields):
    return schema.Verdict(
        constraint=constraint, status=status, **{"reason": f"the {constraint} was looked up"} | fields
    )


def entry(name, rank, **fields):
    score = 0.9 / rank
    defaults = {
        "candidate_id": name.lower(),
        "score": score,
        "parts": [schema.ScorePart(name="agreement", value=score, weight=1, known=True, detail="one site lists it")],
        "verdicts": [verdict("budget", "met"), verdict("pool", "met")],
        "sites": ["guide.example"],
    }
    return schema.RankingEntry(name=name, rank=rank, **defaults | fields)


def video(candidate_id, **fields):
    defaults = {"video_id": "abcdefghijk", "title": "A week there", "channel": "Trips", "relevance_score": 0.9}
    url = "https://videos.example/watch?v=abcdefghijk"
    return schema.Video(candidate_id=candidate_id, **defaults | {"url": url} | fields)


def candidate_list(*candidates, **fields):
    return schema.CandidateList(**HEADER, candidates=list(candidates), **{"sources": [source("guide")]} | fields)


def reviews(*summaries, **fields):
    return schema.Reviews(**HEADER, summaries=list(summaries), **fields)


def prices(*all_series, **fields):
    return schema.Prices(**HEADER, series=list(all_series), **{"currency": "EUR"} | fields)


def videos(*results, **fields):
    return schema.VideoResults(**HEADER, results=list(results), **fields)


def ranking(*entries, **fields):
    pick = entries[0].candidate_id if entries else None
    return schema.Ranking(**HEADER, entries=list(entries), **{"pick": pick} | fields)


def report_inputs(**fields):
    """Three hotels: Alba is the pick, Brisa the runner-up, and Cedro the budget choice."""
    inputs = ReportInputs(
        task=task(),
        candidates=candidate_list(candidate("Alba"), candidate("Brisa"), candidate("Cedro")),
        reviews=reviews(summary("alba", 9.0), summary("brisa", 9.4), summary("cedro", 8.0)),
        prices=prices(series("alba", snapshot(150)), series("brisa", snapshot(190)), series("cedro", snapshot(95))),
        videos=videos(),
        transcripts=schema.Transcripts(**HEADER),
        ranking=ranking(
            entry("Alba", 1),
            entry("Brisa", 2),
            entry("Cedro", 3),
            runner_up="brisa",
            budget_choice="cedro",
            explanation="The pick survives dropping any one site.",
        ),
        synthesis=None,
        manifest=schema.Manifest(**HEADER),
        changes=None,
        today=TODAY,
    )
    return replace(inputs, **fields)
