"""A mission's result, as the terminal shows it."""

from collections.abc import Iterator
from itertools import groupby

from research_assets.engine.results import Result, Results
from research_assets.kinds.shopping import models
from research_assets.kinds.shopping.report.descriptions import average_rating, price_in_brief
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.reading.documents import Block, ParsedDocument
from research_assets.rendering.spans import Text
from research_assets.rendering.tables import Table
from research_assets.rendering.wording import shortened

_MAX_NAME_CHARS, _MAX_FIT_CHARS = 30, 17
_PASSAGE_S = 30


def candidate_names(results: Results) -> dict[str, str]:
    found = results.get(models.CandidateList)
    return {candidate.id: candidate.name for candidate in found.candidates} if found else {}


def captions_of(results: Results) -> Iterator[tuple[str, ParsedDocument]]:
    """Each video's captions, in passages that link to their time."""
    found, names = results.get(models.Transcripts), candidate_names(results)
    for video in found.transcripts if found else ():
        blocks = [Block(", ".join(filter(None, map(names.get, video.candidate_ids))), level=1)]
        for _, (first, *rest) in groupby(video.chunks, key=lambda line: line.start_s // _PASSAGE_S):
            text = " ".join(line.text for line in (first, *rest))
            blocks += [Block("", level=2), Block(text, anchor=f"t={int(first.start_s)}")]
        yield video.url, ParsedDocument(f"Video: {video.title}", blocks)


def result_of(results: Results) -> Result:
    """The ranked table, and the report's verdict as plain lines."""
    from research_assets.kinds.shopping.report.candidate import candidate_views
    from research_assets.kinds.shopping.report.citations import Citations
    from research_assets.kinds.shopping.report.verdict import verdict_of

    inputs = ReportInputs.of(results)
    currency, citations = inputs.prices.currency, Citations(inputs)
    views = candidate_views(inputs, citations)
    rows = [
        (
            view.entry.rank,
            shortened(view.name, _MAX_NAME_CHARS),
            str(view.points),
            price_in_brief(view.prices, currency).replace(" per ", "/"),
            average_rating(view.reviews) or "unknown",
            len(view.entry.sites),
            _fit_text(view.entry.verdicts),
        )
        for view in views
    ]
    table = Table(["#", "Name", "Score", "Price", "Rating", "Sites", "Fit" * any(view.needs for view in views)], rows)
    if (pick := next((view for view in views if view.is_pick), None)) is None:
        return Result(f"No pick. {inputs.ranking.explanation}", table, {"pick": ""})
    verdict = verdict_of(inputs, views)
    lines = [
        " ".join(f"{v.role.replace('The pick', 'Pick') or 'Also consider'}: {v.name}." for v, _ in verdict.finalists),
        *(f"{label}: {_plain(text)}" for label, text in verdict.paragraphs),
    ]
    if cited := citations.sites():
        lines.append("Sources: " + ", ".join(f"[{number}] {site}" for number, site in enumerate(cited, 1)))
    price = pick.prices.current
    priced = {} if price is None else {"price": price, "currency": currency, "per": pick.prices.per}
    return Result("\n".join(lines), table, {"pick": pick.name, **priced})


def _plain(text: Text) -> str:
    return "".join(f"[{span.text}]" if span.style == "cite" else span.text for span in text)


def _fit_text(verdicts: list[models.Verdict]) -> str:
    if broken := next((verdict.constraint for verdict in verdicts if verdict.status == "not_met"), None):
        return shortened(f"fails {broken}", _MAX_FIT_CHARS)
    if len(verdicts) == 1:
        return verdicts[0].leaning or verdicts[0].status
    return f"{sum(verdict.status == 'met' for verdict in verdicts)} of {len(verdicts)} met" if verdicts else ""
