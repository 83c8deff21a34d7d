"""`research explain`: a page's reading, as data and as text."""

from collections.abc import Iterator
from textwrap import wrap

from research_assets.engine.kind import PageExplanation
from research_assets.kinds.shopping.models.page import Item
from research_assets.kinds.shopping.reading.explanation import Explanation, Scored, explain
from research_assets.kinds.shopping.reading.page import read

_WIDTH = 100
_LISTS_SHOWN = 3
_REJECTED_SHOWN = 12
_DECISIONS = {
    "name": "by itself",
    "list": "as a list",
    "pick": "as a pick",
    "prose": "as a pick",
    "subject": "as the subject",
}


def explain_page(body: bytes, url: str, query: str | None, content_type: str | None) -> PageExplanation:
    found = explain(read(body, url, query, content_type))
    return PageExplanation(found.model_dump(mode="json"), "\n".join(_lines(found)))


def _lines(found: Explanation) -> Iterator[str]:
    yield from (f"{found.url}\nRead as: {found.kind}", *found.remarks)
    rejected = [name for name in found.names if not name.taken]
    items = {item.name: item for item in found.items}
    parts = {
        "Lists": found.lists[:_LISTS_SHOWN],
        "Taken": [name for name in found.names if name.taken],
        f"Not taken, the likeliest of {len(rejected)} (--json has all)": rejected[:_REJECTED_SHOWN],
    }
    for title, entries in parts.items():
        if entries:
            yield f"\n{title}"
        for entry in entries:
            yield from _scored(entry)
            yield from _facts(items.pop(entry.name)) if entry.name in items else ()
    for item in items.values():
        yield from (f"\n{item.name}", *_facts(item))


def _scored(entry: Scored) -> Iterator[str]:
    yield f"  {entry.chance:.2f}  {entry.name}" + (f"  [{', '.join(entry.found_as)}]" if entry.found_as else "")
    for decision, parts in entry.parts.items():
        terms = ", ".join(f"{signal} {part:+.1f}" for signal, part in parts.items() if abs(part) >= 0.05)
        yield from _indented(f"{_DECISIONS[decision]} {sum(parts.values()):+.1f}: {terms}")


def _facts(item: Item) -> Iterator[str]:
    facts = {
        "prices": [
            f"“{price.quote}” ({price.amount:g} {price.currency or '?'} per {price.per})" for price in item.prices
        ],
        "ratings": [f"“{rating.quote[:60]}” ({rating.value:g} of {rating.scale:g})" for rating in item.ratings],
        "pros": item.pros,
        "cons": item.cons,
        "features": item.features[:8],
        "address": [item.address] if item.address else [],
        "passages": [str(len(item.passages))] if item.passages else [],
    }
    for name, values in facts.items():
        yield from _indented(f"{name}: {'; '.join(values)}") if values else ()


def _indented(text: str) -> list[str]:
    return wrap(text, _WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 10)
