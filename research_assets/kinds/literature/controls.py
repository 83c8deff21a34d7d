"""A scan in the app."""

import json
import os
import re
from typing import get_args

from research_assets.engine.controls import Field, Form, Inputs, Need, probability_of
from research_assets.engine.kind import Amended, HeldMission
from research_assets.engine.results import Results
from research_assets.kinds.literature.models.judgements import Queries, Query
from research_assets.kinds.literature.models.task import ScanOptions
from research_assets.settings import Settings
from research_assets.store.documents import as_json, validated
from research_assets.text.workbooks import WORKBOOKS

_OPTIONS = [
    Field("config.profile", "Effort", choices=get_args(ScanOptions.model_fields["profile"].annotation)),
    Field("config.top", "Papers in the list", type="number"),
    Field("config.year_from", "From year", type="number"),
    Field("config.year_to", "To year", type="number"),
    Field("config.excluded", "Papers to leave out (DOIs)", type="list"),
]
FIELDS = {option.label: option.name for option in _OPTIONS}
_REFERENCES = (".ris", ".bib", ".bibtex", ".nbib", ".enw", ".ciw", ".txt", ".xml", ".json", ".csv", ".tsv", *WORKBOOKS)
INPUTS = Inputs(
    title="Criteria, effort and your own papers",
    lists={
        "config.imports": lambda source: "://" not in source and source.lower().endswith(_REFERENCES),
        "config.pdfs": lambda source: "://" not in source and (source.lower().endswith(".pdf") or _is_folder(source)),
    },
    hint="reference files, such as RIS, BibTeX or a table of titles, and papers as PDFs or folders of them",
    without_sources="scholarly databases",
    # A question that comes with a paper is asked of that paper, unless it is a brief.
    preference=-0.5,
    source_fields=lambda _sources: [Field("config.seeds", "Known papers (DOIs)", type="list")],
    options=[
        Field("brief", "The question, then a criterion a line. Begin one with “Exclude:” to leave out.", type="lines"),
        *_OPTIONS,
    ],
    typed=lambda task: task.brief or task.raw_query,
)
_KINDS = get_args(Query.model_fields["kind"].annotation)


def _is_folder(source: str) -> bool:
    return os.path.isdir(os.path.expanduser(source))  # noqa: PTH111, PTH112  (Path raises on a name that is too long)


def suits(query: str) -> float:
    """A DOI or a list of criteria settles it."""
    return 2 if re.search(r"\b10\.\d{4,9}/|\n-", query) else probability_of(query, "scan")


def needs(settings: Settings) -> list[Need]:
    return [
        Need(settings.paper_sources, "No paper source answers, so a scan finds no papers.", is_vital=True),
        Need(["openalex"], "OpenAlex is not in use, so fewer papers are found."),
        Need(["crossref"], "Crossref does not answer, so retractions are not checked."),
    ]


def forms(results: Results) -> list[Form]:
    if (plan := results.get(Queries)) is None:
        return []
    lines = "\n".join(f"{query.kind}: {query.text}" for query in plan.queries)
    hint = f"One a line, the most important first. A line may begin with {', '.join(f'{k}:' for k in _KINDS)}"
    return [Form("queries", "Edit the queries", [Field("queries", "Queries", lines, "lines")], hint)]


def edit_queries(mission: HeldMission, words: str) -> Amended:
    """What someone else has added or removed since the form was shown stays so."""
    before, after = map(_queries_in, json.loads(words)["queries"])
    plan = as_json(mission.results()[Queries])
    now = {(query["kind"], " ".join(query["text"].split())): query for query in plan["queries"]}
    kept = [key for key in after if key in now or key not in before] + [k for k in now if k not in (*before, *after)]
    plan["queries"] = [now.get(key, {"kind": key[0], "text": key[1]}) for key in kept]
    added, removed = len(set(kept) - now.keys()), len(now.keys() - set(kept))
    return Amended(validated(plan, Queries, "queries.json"), f"Queries: {added} added, {removed} removed.")


def _queries_in(text: str) -> list[tuple[str, str]]:
    found = []
    for line in (" ".join(line.split()) for line in text.splitlines() if line.strip()):
        kind, _, rest = line.partition(":")
        unnamed = "boolean" if re.search(r"\b(?:AND|OR|NOT)\b", line) else "keyword"
        found.append((kind.strip().lower(), rest.strip()) if kind.strip().lower() in _KINDS else (unnamed, line))
    return list(dict.fromkeys(found))
