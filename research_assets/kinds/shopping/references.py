"""Checks a file's references to candidates and sources."""

from collections.abc import Collection, Iterator, Mapping

from research_assets.engine.kind import JsonPath
from research_assets.store.documents import Json

_CANDIDATE_KEYS = ("candidate_id", "candidate_ids", "pick", "runner_up", "budget_choice")
_KEYED_LISTS = {"candidates": "id", "summaries": "candidate_id", "series": "candidate_id", "entries": "candidate_id"}


def dangling_references(data: Json, files: Mapping[str, Json]) -> Iterator[tuple[JsonPath, str]]:
    listed = files.get("candidates.json", {}).get("candidates")
    return _dangling(data, (), _values(listed, "id") if isinstance(listed, list) else None, None)


def _dangling(
    node: object, steps: JsonPath, candidates: Collection[str] | None, sources: Collection[str] | None
) -> Iterator[tuple[JsonPath, str]]:
    """None for `candidates` or `sources` means that they are not at hand, and so not checked."""
    key = next((step for step in reversed(steps) if isinstance(step, str)), "")
    if key in ("metadata", "former_series", "edits", "alerted_prices"):
        return
    if isinstance(node, dict):
        if "sources" in node or "snapshots" in node or (key == "summaries" and "summary" not in node):
            sources = _values(node.get("sources"), "id")
        for name, child in node.items():
            yield from _dangling(child, (*steps, name), candidates, sources)
    elif isinstance(node, list):
        yield from _repeated(node, steps, _KEYED_LISTS.get(key))
        for index, child in enumerate(node):
            yield from _dangling(child, (*steps, index), candidates, sources)
    elif isinstance(node, str):
        if key in _CANDIDATE_KEYS and candidates is not None and node not in candidates:
            yield steps, f"candidates.json has no candidate with the id {node!r}"
        if key in ("source_id", "source_ids") and sources is not None and node not in sources:
            yield steps, f"`sources` has no source with the id {node!r}"


def _repeated(elements: list[object], steps: JsonPath, id_key: str | None) -> Iterator[tuple[JsonPath, str]]:
    seen = set()
    for index, element in enumerate(elements):
        if id_key and isinstance(element, dict) and isinstance(value := element.get(id_key), str) and value:
            if value in seen:
                yield (*steps, index, id_key), f"{value!r} appears twice"
            seen.add(value)


def _values(elements: object, key: str) -> set[str]:
    found = (each.get(key) for each in elements if isinstance(each, dict)) if isinstance(elements, list) else ()
    return {value for value in found if isinstance(value, str)}
