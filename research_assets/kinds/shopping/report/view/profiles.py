"""One candidate in full: prices, ratings, praise, complaints and videos."""

from collections.abc import Sequence
from dataclasses import dataclass

from research_assets.kinds.shopping.models import (
    Mention,
    PriceSnapshot,
    Remark,
    ScorePart,
    Specification,
    Suitability,
    Video,
    VideoPassage,
)
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.citations import Citations
from research_assets.kinds.shopping.report.view.dossier import CandidateView
from research_assets.kinds.shopping.report.view.figures import Figures, check_price_link
from research_assets.kinds.shopping.report.view.specifications import shown
from research_assets.models.findings import READERS
from research_assets.rendering import wording
from research_assets.rendering.spans import Text, TitledList, capped, line, link, note, quoted, strong

PART_LABELS = {"agreement": "Agreement", "rating": "Rating", "sentiment": "Reviews", "fit": "Fit", "use": "Use"}
TREND_REMARKS = {"up": "The latest move was up.", "down": "The latest move was down."}
MAX_PRICES = 5
MAX_QUOTES = 4
MAX_TOPICS = 6
MAX_VIDEOS = 3
MAX_SPECIFICATIONS = 8


@dataclass(frozen=True)
class Profile:
    dossier: CandidateView
    standing: str
    narrative: TitledList | None
    facts: list[TitledList]
    opinions: list[TitledList]
    videos: list[TitledList]
    score: TitledList
    missing: Text


def build_profile(dossier: CandidateView, inputs: ReportInputs, figures: Figures) -> Profile:
    reviews, citations = dossier.reviews, figures.citations
    narrative = _narrative(dossier, inputs, citations)
    prices = TitledList(
        "Prices", _prices(dossier, figures), line(_price_range(dossier, inputs), check_price_link(dossier))
    )
    ratings = TitledList("Ratings", [figures.rating(rating) for rating in reviews.ratings])
    requirements = TitledList("Requirements", [figures.verdict(verdict) for verdict in dossier.entry.verdicts])
    listings = TitledList("Listed by", [_listing(mention, citations) for mention in dossier.mentions])
    praise, complaints = (
        TitledList(title, [citations.quote(quote) for quote in remarks], _readers(remarks))
        for title, remarks in (("Praise", reviews.pros[:MAX_QUOTES]), ("Complaints", reviews.cons[:MAX_QUOTES]))
    )
    videos = TitledList("Videos", _videos(dossier, citations))
    uses = TitledList(
        "Your use", [line(strong(f"{u.use}:"), citations.quote(u.quote)) for u in reviews.uses], _readers(reviews.uses)
    )
    specifications = TitledList(
        "Specifications",
        [line(strong(f"{s.name}:"), shown(s, citations)) for s in reviews.specifications[:MAX_SPECIFICATIONS]],
        _readers(reviews.specifications[:MAX_SPECIFICATIONS]),
    )
    # Opinions may be counted although none of them can be quoted alone.
    counted = {"Praise": reviews.sentiment.positive, "Complaints": reviews.sentiment.negative}
    groups = (prices, ratings, praise, complaints, videos)
    absent = [group.title.lower() for group in groups if not (group.items or counted.get(group.title))]
    return Profile(
        dossier=dossier,
        standing=f"Score {dossier.points} of 100",
        narrative=narrative,
        facts=_filled(prices, ratings, requirements, uses, listings, specifications),
        opinions=_filled(praise, complaints),
        videos=_filled(videos),
        score=TitledList("How the score adds up", [_part(part) for part in dossier.entry.parts], _topics(dossier)),
        missing=line(
            f"Nothing gathered: {', '.join(absent)}." if absent else None, None if prices.items else prices.note
        ),
    )


def part_sources(part: ScorePart, dossier: CandidateView, figures: Figures) -> Text:
    if part.name == "agreement":
        return figures.citations.cite_all(mention.source_id for mention in dossier.mentions)
    return figures.citations.ratings(dossier.reviews.ratings)


def _readers(findings: Sequence[Remark | Specification | Suitability]) -> Text:
    readers = dict.fromkeys(READERS[each.by] for each in findings if each.by)
    return note(f"Read by {' and '.join(readers)}." if readers else None)


def _filled(*groups: TitledList) -> list[TitledList]:
    return [group for group in groups if group.items]


def _prices(dossier: CandidateView, figures: Figures) -> list[Text]:
    series = dossier.prices
    standing = [snapshot for snapshot in series.snapshots if snapshot.state != "ended"]
    standing.sort(key=lambda s: (s.id != series.current_snapshot_id, s.kind == "mention", (s.converted or s).amount))
    shown = [_offer(snapshot, figures) for snapshot in standing[:MAX_PRICES]]
    hidden = len(standing) - len(shown)
    return [*shown, line(f"… and {hidden:,} more in prices.json")] if hidden else shown


def _offer(snapshot: PriceSnapshot, figures: Figures) -> Text:
    price = figures.price(snapshot)
    source = figures.citations.source(snapshot.source_id)
    seller = snapshot.seller or (source.site if source else None)
    return line(price.value, f"at {seller}" if seller else None, price.remark)


def _price_range(dossier: CandidateView, inputs: ReportInputs) -> str | None:
    series = dossier.prices
    if series.min is None or series.max is None or all(snapshot.state != "ended" for snapshot in series.snapshots):
        return None
    low, high = (wording.money(amount, inputs.prices.currency) for amount in (series.min, series.max))
    return f"Seen from {low} to {high} so far. {TREND_REMARKS.get(series.trend, '')}"


def _listing(mention: Mention, citations: Citations) -> Text:
    source = citations.source(mention.source_id)
    return line(
        strong(f"No. {mention.position} of {mention.listed}" if mention.ranked else f"One of {mention.listed}"),
        f"on {source.site}" if source and source.site else None,
        quoted(mention.award, citations.claim(mention.source_id, mention.award)) if mention.award else None,
        citations.cite(mention.source_id, mention.award),
        note(
            str(source.published_at.year) if source and source.published_at else None,
            "its maker's own site" if mention.own_site else None,
            None if mention.editorial else "a listing, not a recommendation",
        ),
    )


def _part(part: ScorePart) -> Text:
    points = f"{PART_LABELS[part.name]} {part.value * part.weight * 100:.0f} of {part.weight * 100:.0f}."
    return line(strong(points), wording.sentence(part.detail), None if part.known else note("no evidence"))


def _topics(dossier: CandidateView) -> Text:
    topics = [f"{topic.topic} (+{topic.positive} −{topic.negative})" for topic in dossier.reviews.topics[:MAX_TOPICS]]
    return line(f"Most discussed, with sentences for and against: {', '.join(topics)}." if topics else None)


def _videos(dossier: CandidateView, citations: Citations) -> list[Text]:
    passages: dict[str, list[Text]] = {}
    for passage in dossier.entry.passages:
        passages.setdefault(passage.video_id, []).append(_passage(passage, citations))
    quoted_first = sorted(dossier.videos, key=lambda video: video.video_id not in passages)
    items = []
    for video in quoted_first[:MAX_VIDEOS]:
        items += [_video(video), *capped(passages.pop(video.video_id, []), MAX_QUOTES)]
    # What is left was said in a video about another candidate.
    return items + [line(said[0], note("in another video")) for said in list(passages.values())[:MAX_VIDEOS]]


def _video(video: Video) -> Text:
    return line(
        link(video.title, video.url),
        note(
            video.channel,
            wording.clock(video.duration_s) if video.duration_s else None,
            wording.counted(video.view_count, "view") if video.view_count else None,
            f"about {video.published_at.year}" if video.published_at else None,
        ),
    )


def _passage(passage: VideoPassage, citations: Citations) -> Text:
    said = quoted(passage.text, citations.claim(passage.video_id, passage.text))
    return line(said, link(f"at {wording.clock(passage.start_s)}", passage.url))


def _narrative(dossier: CandidateView, inputs: ReportInputs, citations: Citations) -> TitledList | None:
    told = dossier.narrative
    if told is None or inputs.synthesis is None:
        return None
    items = [line(told.summary, citations.cite_all(told.source_ids))] if told.summary else []
    for label, statements in (("For:", told.highlights), ("Against:", told.caveats)):
        items += [line(strong(label), said.text, citations.cite_all(said.source_ids)) for said in statements]
    credit = line(f"Model: {inputs.synthesis.model}" if inputs.synthesis.model else None)
    return TitledList("Written by a language model", items, credit) if items else None
