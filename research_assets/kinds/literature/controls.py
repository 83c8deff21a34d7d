"""A scan in the app."""

import json
import re
from typing import get_args

from research_assets.engine.controls import Field, Form, probability_of
from research_assets.engine.kind import Amended, HeldMission
from research_assets.engine.results import Results
from research_assets.kinds.literature.models import Queries, Query
from research_assets.store.documents import as_json, validated

FIELDS = {
    "From year": "config.year_from",
    "To year": "config.year_to",
    "Papers in the list": "config.top",
    "Effort": "config.profile",
    "Known papers (DOIs)": "config.seeds",
    "Papers to leave out (DOIs)": "config.excluded",
    "Your reference files": "config.imports",
}
_KINDS = get_args(Query.model_fields["kind"].annotation)


def suits(query: str) -> float:
    """A DOI or a list of criteria settles it."""
    return 1 if re.search(r"\b10\.\d{4,9}/|\n-", query) else probability_of(query, "scan")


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
