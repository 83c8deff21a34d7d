"""The evidence on one candidate: prices, ratings, praise, complaints and videos."""

from collections.abc import Iterator, Sequence

from research_assets.engine.sources import claim_id
from research_assets.kinds.shopping.models import Mention, Remark, SiteRating, Specification, Suitability, Verdict
from research_assets.kinds.shopping.report.candidate import CandidateView
from research_assets.kinds.shopping.report.comparison import answer
from research_assets.models.findings import READERS, credit
from research_assets.models.sources import Quote
from research_assets.rendering import wording
from research_assets.rendering.spans import Text, TitledList, line, link, note, quoted, strong

MAX_PRICES, MAX_QUOTES, MAX_VIDEOS, MAX_SPECIFICATIONS = 5, 4, 3, 8


def profile_of(view: CandidateView) -> list[TitledList]:
    reviews, specifications = view.reviews, view.reviews.specifications[:MAX_SPECIFICATIONS]
    rows = [line(strong(f"{each.name}:"), each.value, view.proof(each.quote)) for each in specifications]
    synthesis = view.inputs.synthesis
    groups = [
        TitledList("Written by a language model", list(_narrative(view)), note(synthesis.model if synthesis else None)),
        TitledList("Prices", _prices(view)),
        TitledList("Ratings", [_rating(view, rating) for rating in reviews.ratings]),
        TitledList("Requirements", [requirement(view, verdict) for verdict in view.entry.verdicts]),
        TitledList("Your use", [line(f"{u.use}:", view.quote(u.quote)) for u in reviews.uses], _readers(reviews.uses)),
        TitledList("Listed by", [_listing(view, mention) for mention in view.mentions]),
        TitledList("Specifications", rows, _readers(specifications)),
        TitledList("Praise", list(map(view.quote, reviews.pros[:MAX_QUOTES])), _readers(reviews.pros)),
        TitledList("Complaints", list(map(view.quote, reviews.cons)), _readers(reviews.cons)),
        TitledList("What else to pay for", list(map(view.quote, reviews.extras))),
        TitledList("Videos", list(_videos(view))),
        TitledList(f"Score: {view.points} of 100", list(_score(view))),
    ]
    return [group for group in groups if group.items]


def requirement(view: CandidateView, verdict: Verdict) -> Text:
    """A budget's reason states the price already, and its quote is often markup, so it is only cited."""
    evidence = view.proof(verdict.quote) if verdict.constraint == "budget" else view.quote(verdict.quote)
    return line(
        f"{wording.capitalized(verdict.constraint)}:",
        answer(verdict),
        "–",
        wording.sentence(verdict.reason),
        view.evidence(verdict.constraint) if verdict.video else evidence,
        line("But:", view.quote(verdict.conflict)) if verdict.conflict else None,
        note(credit(verdict.by)),
    )


def _readers(findings: Sequence[Remark | Specification | Suitability]) -> Text:
    readers = dict.fromkeys(READERS[each.by] for each in findings if each.by)
    return note(f"Read by {' and '.join(readers)}." if readers else None)


def _prices(view: CandidateView) -> list[Text]:
    standing = [snapshot for snapshot in view.prices.snapshots if snapshot.state != "ended"]
    current = view.prices.current_snapshot_id
    standing.sort(key=lambda s: (s.id != current, s.kind == "mention", (s.converted or s).amount))
    sellers = [s.seller or (s.source_id and view.citations.site(s.source_id)) for s in standing[:MAX_PRICES]]
    return list(map(view.offer, standing, sellers))


def _rating(view: CandidateView, rating: SiteRating) -> Text:
    votes = wording.counted(rating.count, "vote") if rating.count else None
    figure = line(strong(f"{round(rating.value, 2):g}/{rating.scale:g}"), f"on {rating.site}")
    origin = None if rating.source_id else "your entry"
    return line(figure, view.cite(rating.source_id, rating.quote), note(votes, origin))


def _listing(view: CandidateView, mention: Mention) -> Text:
    source_id, award = mention.source_id, mention.award
    return line(
        strong(f"No. {mention.position} of {mention.listed}" if mention.ranked else f"One of {mention.listed}"),
        f"on {view.citations.site(source_id)}",
        view.quote(Quote(text=award, source_id=source_id)) if award else view.cite(source_id),
        note(
            "which tested its picks" if mention.tested else None,
            "its maker's own site" if mention.own_site else None,
            None if mention.editorial else "a listing, not a recommendation",
        ),
    )


def _score(view: CandidateView) -> Iterator[Text]:
    for part in view.entry.parts:
        label = "Reviews" if part.name == "sentiment" else part.name.capitalize()
        points = f"{label} {part.value * part.weight * 100:.0f} of {part.weight * 100:.0f}."
        yield line(strong(points), wording.sentence(part.detail))
    if deduction := round(view.entry.deduction * 100):
        yield line(strong(f"Less {deduction}."), "It ranks behind others that are shown to meet your needs better.")


def _videos(view: CandidateView) -> Iterator[Text]:
    for passage in (*filter(None, (verdict.video for verdict in view.entry.verdicts)), *view.entry.passages):
        said = quoted(passage.text, claim_id(view.id, passage.video_id, passage.text))
        yield line(said, link(f"at {wording.clock(passage.start_s)}", passage.url))
    found = view.inputs.videos.results if view.inputs.videos else []
    for video in [video for video in found if video.candidate_id == view.id][:MAX_VIDEOS]:
        length = wording.clock(video.duration_s) if video.duration_s else None
        age = f"about {video.published_at.year}" if video.published_at else None
        yield line(link(video.title, video.url), note(video.channel, length, age))


def _narrative(view: CandidateView) -> Iterator[Text]:
    for told in view.inputs.synthesis.summaries if view.inputs.synthesis else ():
        if told.candidate_id == view.id:
            if told.summary:
                yield line(told.summary, view.cite_all(told.source_ids))
            for label, statements in (("For:", told.highlights), ("Against:", told.caveats)):
                yield from (line(strong(label), said.text, view.cite_all(said.source_ids)) for said in statements)
