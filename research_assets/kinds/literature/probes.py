"""What `research doctor` examines for scans. OpenAlex is charged one credit."""

from research_assets.engine.doctor import Diagnosis, diagnosis_of
from research_assets.kinds.literature.models import Query
from research_assets.kinds.literature.phases.library import SEARCHERS
from research_assets.kinds.literature.providers import crossref, openalex
from research_assets.kinds.literature.providers.service import Years
from research_assets.providers.access import Access

_KNOWN_DOI = "10.1038/171737a0"


def paper_source(name: str, access: Access) -> Diagnosis:
    if name == "crossref":
        return diagnosis_of(name, crossref.registered(access, [_KNOWN_DOI])[0][1].entry, "It answers.")
    if name not in access.settings.paper_sources:
        return Diagnosis(name, "off", "RESEARCH_PAPER_SOURCES leaves it out.")
    if name == "openalex":
        return diagnosis_of(name, openalex.listed(access, "doi", [_KNOWN_DOI], Years()).entry, "It answers.")
    return diagnosis_of(name, SEARCHERS[name].search(access, Query(text="nucleic acids"), Years()).entry, "It answers.")
