"""The difference between two revisions of a JSON document, in a form that applies to a later revision too.

A list's elements are addressed by what identifies them, not by position, so an edit finds its target wherever that has
moved. An edit whose target is absent waits: it applies again if the target returns.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import deepcopy
from typing import Any

from research_assets.models.state import Edit
from research_assets.store.documents import Json

Step = str | dict[str, str]

Identity = tuple[tuple[str, str], ...]
# An element that was just typed. It will have an id in any later revision, so nothing can address it.
_NO_ID_YET: Identity = (("id", ""),)


def differences(
    artifact: str,
    before: Json,
    after: Json,
    *,
    identifying: Collection[str],
    ignored: Collection[str] = (),
    pinned: Collection[str] = (),
) -> list[Edit]:
    """The edits that turn `before` into `after`. An element is known by its `id`, else by its `identifying` keys."""

    def between(old: Any, new: Any, path: list[Step]) -> Iterator[Edit]:
        if old == new:
            return
        if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys() and path[-1:] != ["metadata"]:
            found = [edit for key in new if key not in ignored for edit in between(old[key], new[key], [*path, key])]
            yield from found
            unchanged = (key for key in pinned if found and key in new and old[key] == new[key])
            yield from (Edit(artifact=artifact, action="set", path=[*path, key], value=new[key]) for key in unchanged)
        elif (
            (olds := _keyed(old, identifying)) is not None
            and _NO_ID_YET not in olds
            and (news := _keyed(new, identifying)) is not None
        ):
            for identity in olds:
                if identity not in news:
                    yield Edit(artifact=artifact, action="remove", path=[*path, dict(identity)])
            for identity, element in news.items():
                if identity in olds:
                    yield from between(olds[identity], element, [*path, dict(identity)])
                else:
                    yield Edit(artifact=artifact, action="add", path=[*path, dict(identity)], value=element)
            as_appended = [*(i for i in olds if i in news), *(i for i in news if i not in olds)]
            if list(news) != as_appended or (len(news) > 1 and not olds and len(path) == 1 and "id" not in new[0]):
                yield Edit(artifact=artifact, action="order", path=path, value=[dict(identity) for identity in news])
        else:
            yield Edit(artifact=artifact, action="set", path=path, value=new)

    return list(between(before, after, []))


def merged(earlier: Iterable[Edit], later: Sequence[Edit]) -> list[Edit]:
    """All the edits, less the earlier ones that a later one overrules."""

    def overrules(new: Edit, old: Edit) -> bool:
        if new.action == "order":
            return (old.artifact, old.action, old.path) == (new.artifact, "order", new.path)
        return new.artifact == old.artifact and new.path == old.path[: len(new.path)]

    return [*(old for old in earlier if not any(overrules(new, old) for new in later)), *later]


def applied(document: Json, edits: Iterable[Edit]) -> Json:
    result = deepcopy(document)
    for edit in edits:
        *way, last = edit.path
        parent: Any = result
        for step in way:
            parent = _child(parent, step)
        if edit.action == "order":
            _reorder(_child(parent, last), edit.value)
        elif isinstance(parent, dict) and isinstance(last, str):
            parent[last] = deepcopy(edit.value)
        elif isinstance(parent, list) and isinstance(last, dict):
            _edit_element(parent, _child(parent, last), edit)
    return result


def _edit_element(elements: list[Any], target: Json | None, edit: Edit) -> None:
    if edit.action == "remove":
        elements[:] = [element for element in elements if element is not target]
    elif target is None:
        elements.append(deepcopy(edit.value))
    elif isinstance(edit.value, dict):
        # The phase has since found what the user added: keep what each of them knows.
        for key, value in deepcopy(edit.value).items():
            if isinstance(value, list) and isinstance(found := target.get(key), list):
                found += [element for element in value if element not in found]
            elif value or (value == 0 and value is not False):
                target[key] = value


def _reorder(elements: object, identities: object) -> None:
    """Elements that the user has not placed come last."""
    if isinstance(elements, list) and isinstance(identities, list):
        places = {id(_child(elements, identity)): place for place, identity in enumerate(identities)}
        elements.sort(key=lambda element: places.get(id(element), len(identities)))


def _child(parent: Any, step: Step) -> Any:
    if isinstance(step, str):
        return parent.get(step) if isinstance(parent, dict) else None
    elements = parent if isinstance(parent, list) else []
    return next((e for e in elements if isinstance(e, dict) and step.items() <= e.items()), None)


def _keyed(elements: object, identifying: Collection[str]) -> dict[Identity, Json] | None:
    """None unless this is a list whose elements can all be told apart."""
    if not isinstance(elements, list) or not all(isinstance(element, dict) for element in elements):
        return None
    keyed = {_identity(element, ["id"]) or _identity(element, identifying): element for element in elements}
    return keyed if len(keyed) == len(elements) and () not in keyed else None


def _identity(element: Json, keys: Collection[str]) -> Identity:
    return tuple((key, element[key]) for key in keys if isinstance(element.get(key), str))
