"""The verdict in words, made only of the sources' sentences and the table's figures."""

from research_assets.kinds.shopping.report import descriptions
from research_assets.kinds.shopping.report.inputs import ReportInputs
from research_assets.kinds.shopping.report.view.dossier import CandidateView
from research_assets.kinds.shopping.report.view.figures import Figures
from research_assets.kinds.shopping.report.view.profiles import part_sources
from research_assets.models import Quote
from research_assets.rendering import wording
from research_assets.rendering.spans import Text, joined, line, strong

_MAX_PRAISE = 2
_MAX_COMPLAINTS = 2
_MAX_DIFFERENCES = 2
_POOR = 0.4
# Whether more is better, for the specifications where that is plain.
_MORE_IS_BETTER = {"Battery": True, "Memory": True, "Storage": True, "Capacity": True, "Weight": False}


def why(pick: CandidateView, figures: Figures) -> list[Text]:
    """What was asked for comes first. No sentence is quoted twice."""
    labelled: dict[str, tuple[list[str], Quote]] = {}
    quotes = [
        *((f"For {each.use}", each.quote) for each in pick.reviews.uses if each.strength > 0),
        *((v.constraint, v.quote) for v in pick.entry.verdicts if v.status == "met" and v.constraint != "budget"),
        *(("Named", quote) for quote in _awards(pick)[:1]),
        *(("Praised", quote) for quote in pick.reviews.pros[:_MAX_PRAISE]),
    ]
    for label, quote in quotes:
        if quote and (quote.text not in labelled or label not in ("Named", "Praised")):
            labelled.setdefault(quote.text, ([], quote))[0].append(label)
    said = [
        line(strong(f"{wording.capitalized('; '.join(labels))}:"), figures.citations.quote(quote))
        for labels, quote in labelled.values()
    ]
    standing = [
        line(wording.sentence(part.detail), part_sources(part, pick, figures))
        for part in pick.entry.parts
        if part.name in ("agreement", "rating") and part.known and part.weight and part.value >= _POOR
    ]
    return [*said, *filter(None, [line(*standing)])]


def catch(pick: CandidateView, figures: Figures) -> list[Text]:
    warnings = [each.quote for each in pick.reviews.uses if each.strength < 0]
    quotes = {quote.text: quote for quote in (*warnings, *pick.reviews.cons)}
    poor = [
        line(wording.sentence(part.detail), part_sources(part, pick, figures))
        for part in pick.entry.parts
        if part.name == "rating" and part.value < _POOR
    ]
    found = [*map(figures.citations.quote, list(quotes.values())[:_MAX_COMPLAINTS]), *poor]
    return found or [line("No drawback was found in what was read.")]


def choose_if(other: CandidateView, pick: CandidateView, inputs: ReportInputs, figures: Figures) -> Text:
    gains = _saving(other, pick, inputs) + _better_specifications(other, pick, figures)
    praise = [*(each.quote for each in other.reviews.uses if each.strength > 0), *_awards(other), *other.reviews.pros]
    if not gains:
        return line("Choose it if this matters more:", figures.citations.quote(praise[0])) if praise else ()
    wanted = joined("", line("Choose it if you want", joined(", or ", *gains)), ".")
    return line(wanted, figures.citations.quote(praise[0]) if praise else None)


def head_to_head(inputs: ReportInputs, figures: Figures) -> list[Text]:
    if len(inputs.task.parsed.named_items) < 2:
        return []
    quoted = [figures.citations.quote(quote) for quote in inputs.candidates.comparisons]
    return quoted or [line("No source that was read compares them in one sentence. The table sets them side by side.")]


def summary(inputs: ReportInputs, dossiers: list[CandidateView]) -> list[str]:
    """Five lines to paste into a message."""
    by_id: dict[str | None, CandidateView] = {dossier.entry.candidate_id: dossier for dossier in dossiers}
    pick, second = by_id.get(inputs.ranking.pick), by_id.get(inputs.ranking.runner_up)
    if pick is None:
        return []

    def priced(dossier: CandidateView) -> str:
        price = descriptions.price_in_brief(dossier.prices, inputs.prices.currency, "price unknown")
        return f"{dossier.entry.name}, {price}"

    complaint = next(iter(pick.reviews.cons), None)
    link = descriptions.where_to_buy(pick.entry, pick.prices, pick.reviews)
    return [
        f"{'Provisional pick' if inputs.ranking.provisional else 'Pick'}: {priced(pick)}",
        f"Why: {descriptions.main_reason(pick.entry, pick.mentions, pick.reviews)}",
        f"The catch: {f'“{complaint.text}”' if complaint else 'none was found'}",
        f"Runner-up: {priced(second) if second else 'none'}",
        f"Researched on {wording.day(inputs.today)}" + (f": {link}" if link else ""),
    ]


def _awards(dossier: CandidateView) -> list[Quote]:
    return [Quote(text=m.award, source_id=m.source_id) for m in dossier.mentions if m.award and not m.own_site]


def _saving(other: CandidateView, pick: CandidateView, inputs: ReportInputs) -> list[Text]:
    low, high = other.prices.current, pick.prices.current
    if not (low and high and low < high and other.prices.per == pick.prices.per):
        return []
    return [line(f"to pay {wording.money(round(high - low, 2), inputs.prices.currency, pick.prices.per)} less")]


def _better_specifications(other: CandidateView, pick: CandidateView, figures: Figures) -> list[Text]:
    theirs = {each.name: each for each in pick.reviews.specifications}
    return [
        line(
            f"{'more' if more else 'less'} {own.name.lower()}: {own.value}",
            figures.citations.cite(own.quote.source_id, own.quote.text),
            f"against {rival.value}",
            figures.about(pick).citations.cite(rival.quote.source_id, rival.quote.text),
        )
        for own in other.reviews.specifications
        if (more := _MORE_IS_BETTER.get(own.name)) is not None and (rival := theirs.get(own.name))
        if own.number and rival.number and own.unit == rival.unit and own.number != rival.number
        if (own.number > rival.number) == more
    ][:_MAX_DIFFERENCES]
