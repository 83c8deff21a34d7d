"""The specification table: what the user asked about, then what most candidates have and differ in."""

from collections import Counter
from dataclasses import dataclass

from research_assets.kinds.shopping.models import ParsedQuery, Specification
from research_assets.kinds.shopping.reading.specifications import is_asked_about
from research_assets.kinds.shopping.report.view.citations import Citations
from research_assets.kinds.shopping.report.view.dossier import CandidateView
from research_assets.rendering.spans import Text, line

_MAX_COLUMNS = 6
_MIN_SHARE = 0.3


@dataclass(frozen=True)
class SpecificationTable:
    names: list[str]
    rows: list[tuple[CandidateView, list[Text]]]
    title: str = "Specifications"


def build_specifications(dossiers: list[CandidateView], query: ParsedQuery, citations: Citations) -> SpecificationTable:
    names = names_worth_comparing(dossiers, query)[:_MAX_COLUMNS]
    rows = []
    for dossier in dossiers:
        own = {each.name: each for each in dossier.reviews.specifications}
        if not own.keys().isdisjoint(names):
            cited = citations.about(dossier.entry.candidate_id)
            rows.append((dossier, [shown(own[name], cited) if name in own else line("–") for name in names]))
    return SpecificationTable(names, rows)


def names_worth_comparing(dossiers: list[CandidateView], query: ParsedQuery) -> list[str]:
    every = [each for dossier in dossiers for each in dossier.reviews.specifications]
    counts = Counter(each.name for each in every)
    asked = [name for name in counts if any(is_asked_about(name, constraint) for constraint in query.constraints)]
    common = [
        name
        for name, count in counts.most_common()
        if count >= max(2, _MIN_SHARE * len(dossiers))
        and len({each.value.casefold() for each in every if each.name == name}) > 1
    ]
    return list(dict.fromkeys([*asked, *common]))


def shown(specification: Specification, citations: Citations) -> Text:
    return line(specification.value, citations.cite(specification.quote.source_id, specification.quote.text))
