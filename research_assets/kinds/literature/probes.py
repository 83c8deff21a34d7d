"""What `research doctor` examines for scans. OpenAlex is charged one credit."""

from research_assets.engine.doctor import diagnosis_of
from research_assets.kinds.literature.models import Query
from research_assets.kinds.literature.phases.library import SEARCHERS
from research_assets.kinds.literature.providers import crossref, openalex
from research_assets.kinds.literature.providers.service import Years
from research_assets.models.diagnosis import Diagnosis
from research_assets.providers.access import Access

_KNOWN_DOI = "10.1038/171737a0"


def paper_source(name: str, access: Access) -> Diagnosis:
    if name == "crossref":
        found = crossref.registered(access, [_KNOWN_DOI])[0][1]
    elif name not in access.settings.paper_sources:
        return Diagnosis(name, "off", "RESEARCH_PAPER_SOURCES leaves it out.")
    elif name == "openalex":
        found = openalex.listed(access, "doi", [_KNOWN_DOI], Years())
    else:
        found = SEARCHERS[name].search(access, Query(text="nucleic acids"), Years())
    if found.entry.status == "empty" and found.entry.sha256 is None:
        return Diagnosis(name, "warning", "It answered “not found”. Check its address, and any proxy.")
    return diagnosis_of(name, found.entry, "It answers.")
