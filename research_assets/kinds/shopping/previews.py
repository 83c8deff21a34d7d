"""Each artifact in a few words, for the terminal, and as a table, for Dagster's UI."""

from research_assets.engine.results import Results
from research_assets.kinds.shopping import models
from research_assets.kinds.shopping.report.descriptions import average_rating, describe_query, price_in_brief
from research_assets.kinds.shopping.result import candidate_names
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import counted

_PRICE_KINDS = {
    "offer": "a shop's offer",
    "dated_offer": "an offer for the dates",
    "from": "a “from” price",
    "mention": "a mention in an article",
    "user": "your own entry",
}


def task_summary(task: models.Task) -> str:
    return f"{counted(len(task.searches.candidates), 'search', 'searches')} planned"


def task_table(task: models.Task, _: Results) -> Table:
    return Table(["Field", "Value"], [*describe_query(task), *(("Search", s) for s in task.searches.candidates)])


def candidates_summary(found: models.CandidateList) -> str:
    sites = {source.site for source in found.sources}
    return f"{counted(len(found.candidates), 'candidate')} from {counted(len(sites), 'site')}"


def candidates_table(found: models.CandidateList, _: Results) -> Table:
    rows = [(c.name, len(c.source_ids), c.confidence, c.id) for c in found.candidates]
    return Table(["Name", "Pages", "Confidence", "Id"], rows)


def reviews_summary(reviews: models.Reviews) -> str:
    read = sum(summary.total_reviews for summary in reviews.summaries)
    return f"{counted(read, 'review')} read, {sum(bool(s.ratings) for s in reviews.summaries)} rated"


def reviews_table(reviews: models.Reviews, results: Results) -> Table:
    names = candidate_names(results)
    rows = [
        (names.get(s.candidate_id), average_rating(s) or "unknown", s.total_reviews, len(s.pros), len(s.cons))
        for s in reviews.summaries
    ]
    return Table(["Candidate", "Rating", "Reviews read", "Praise", "Complaints"], rows)


def prices_summary(prices: models.Prices) -> str:
    return f"{sum(series.current is not None for series in prices.series)} of {len(prices.series)} priced"


def prices_table(prices: models.Prices, results: Results) -> Table:
    names = candidate_names(results)
    kinds = {s.candidate_id: _PRICE_KINDS[now.kind] for s in prices.series if (now := s.current_snapshot)}
    rows = [
        (names.get(s.candidate_id), price_in_brief(s, prices.currency), kinds.get(s.candidate_id), s.trend)
        for s in prices.series
    ]
    return Table(["Candidate", "Price", "Which is", "Trend"], rows)


def videos_summary(videos: models.VideoResults) -> str:
    return counted(len(videos.results), "video")


def videos_table(videos: models.VideoResults, results: Results) -> Table:
    names = candidate_names(results)
    rows = [(names.get(v.candidate_id), v.title, v.channel, v.relevance_score) for v in videos.results]
    return Table(["Candidate", "Video", "Channel", "Relevance"], rows)


def transcripts_summary(found: models.Transcripts) -> str:
    return counted(len(found.transcripts), "transcript")


def transcripts_table(found: models.Transcripts, _: Results) -> Table:
    rows = [(t.title, t.language, len(t.chunks), t.source) for t in found.transcripts]
    return Table(["Video", "Language", "Lines", "Source"], rows)


def ranking_summary(ranking: models.Ranking) -> str:
    return f"pick: {ranking.picked.name}" if ranking.picked else "no pick"


def ranking_table(ranking: models.Ranking, _: Results) -> Table:
    rows = [(e.rank, e.name, f"{e.score:.2f}", len(e.sites)) for e in ranking.entries]
    return Table(["Rank", "Name", "Score", "Sites"], rows)


def synthesis_summary(synthesis: models.Synthesis) -> str:
    return f"{counted(len(synthesis.summaries), 'narrative')}, {counted(synthesis.tokens_used, 'token')}"


def synthesis_table(synthesis: models.Synthesis, results: Results) -> Table:
    names = candidate_names(results)
    return Table(["Candidate", "Summary"], [(names.get(n.candidate_id), n.summary) for n in synthesis.summaries])
