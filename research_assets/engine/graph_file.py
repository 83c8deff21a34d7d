"""Makes phases of a graph file, and names every problem with its line. It runs no code."""

import keyword
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

import yaml
from pydantic import ValidationError

from research_assets.engine.graph_step import GraphStep
from research_assets.engine.phase import Files, Phase
from research_assets.engine.step import Step
from research_assets.errors import BadInputError, InvalidArtifactError
from research_assets.models.base import Model
from research_assets.store.documents import problems_of

ENTRY_POINT_GROUP = "research_assets.steps"
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
MAX_PHASES = 40
# The mission's own files, and words that Dagster keeps for itself.
_RESERVED = {"task", "step", "mission", "phase", "manifest", "edits", "watch", "alerts", "context", "config", "conf"}
_RESERVED |= {"meta", "dict", "arg_dict", "int", "str", "float", "bool", "input", "output", "type", *keyword.kwlist}


@dataclass(frozen=True)
class _Wired:
    name: str
    step: GraphStep
    options: Model
    needs: tuple[str, ...]


class _Mapping(dict[Any, Any]):
    lines: dict[Any, int]


class _Loader(yaml.SafeLoader):
    def lined(self, node: yaml.MappingNode) -> _Mapping:
        mapping = _Mapping(self.construct_mapping(node, deep=True))
        mapping.lines = {}
        for key, _ in node.value:
            if (name := self.construct_object(key)) in mapping.lines:
                raise yaml.MarkedYAMLError(problem=f"{name} appears twice", problem_mark=key.start_mark)
            mapping.lines[name] = key.start_mark.line + 1
        return mapping


_Loader.add_constructor("tag:yaml.org,2002:map", _Loader.lined)


def read_graph(text: str, file_name: str, built_in: Mapping[str, GraphStep]) -> tuple[str, list[Phase[Any]]]:
    """Its name, and its phases with each after those that it needs."""
    try:
        data = yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else 1
        problem = getattr(error, "problem", "not valid YAML")
        raise InvalidArtifactError([f"{file_name}: line {line}: {problem}"]) from None
    phases = data.get("phases") if isinstance(data, _Mapping) else None
    if not isinstance(phases, _Mapping) or not 0 < len(phases) <= MAX_PHASES:
        raise InvalidArtifactError([f"{file_name}: line 1: a graph has a `name`, and 1 to {MAX_PHASES} `phases`"])
    problems = [(data.lines[key], f"unknown key {key}") for key in data if key not in ("name", "phases")]
    problems += [(data.lines.get("name", 1), problem) for problem in _name_problems(data.get("name"))]
    wired: dict[str, _Wired] = {}
    for name, entry in phases.items():
        try:
            wired[name] = _wired(name, entry, built_in)
        except InvalidArtifactError as error:
            problems += [(phases.lines[name], problem) for problem in error.problems]
        problems += [(phases.lines[name], problem) for problem in _name_problems(name)]
    for name, phase in wired.items():
        problems += [(phases.lines[name], f"{name}: {problem}") for problem in _input_problems(phase, wired, phases)]
    waiting = {name: {need for need in phase.needs if need in wired} for name, phase in wired.items()}
    while True:
        try:
            order = list(TopologicalSorter(waiting).static_order())
            break
        except CycleError as error:
            cycle = error.args[1]
            problems.append((phases.lines[cycle[0]], f"a cycle: {' → '.join(cycle)}"))
            waiting[cycle[1]].discard(cycle[0])
    if problems:
        raise InvalidArtifactError(f"{file_name}: line {line}: {problem}" for line, problem in sorted(problems))
    return data["name"], sorted((_phase(wired[name]) for name in order), key=lambda phase: phase.model is None)


def _phase(wired: _Wired) -> Phase[Any]:
    def run(step: Step) -> Any:
        return wired.step.run(step, step.task, wired.options, list(map(step.results.of_phase, wired.needs)))

    run.__doc__ = wired.step.description
    output = wired.step.output or Files(f"{wired.name}.md", f"{wired.name}.html")
    return Phase(name=wired.name, output=output, run=run, reads=wired.needs)


def _step_named(name: str, built_in: Mapping[str, GraphStep]) -> GraphStep:
    if name in built_in:
        return built_in[name]
    from importlib.metadata import entry_points

    plug_ins = entry_points(group=ENTRY_POINT_GROUP)
    if name not in plug_ins.names:
        raise BadInputError(f"there is no step {name[:40]!r}. These exist: {', '.join([*built_in, *plug_ins.names])}")
    try:
        step = plug_ins[name].load()
    except Exception as error:
        raise BadInputError(f"the step {name} cannot be loaded: {error}") from error
    if not isinstance(step, GraphStep):
        raise BadInputError(f"the step {name} is not a GraphStep")
    return step


def _name_problems(name: object) -> Iterator[str]:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        yield "a name is up to 40 small letters, digits and underscores, and starts with a letter"
    elif name in _RESERVED:
        yield f"the name {name} is reserved"


def _wired(name: str, entry: object, built_in: Mapping[str, GraphStep]) -> _Wired:
    options = dict(entry) if isinstance(entry, dict) else {}
    step_name, needs = options.pop("step", None), options.pop("needs", [])
    needs = [needs] if isinstance(needs, str) else needs
    if not (isinstance(step_name, str) and isinstance(needs, list) and all(isinstance(need, str) for need in needs)):
        raise InvalidArtifactError([f"{name}: write it as {{step: NAME, needs: [PHASE, ...]}}"])
    try:
        step = _step_named(step_name, built_in)
        return _Wired(name, step, step.options.model_validate(options), tuple(dict.fromkeys(needs)))
    except ValidationError as error:
        raise InvalidArtifactError(problems_of(error, name)) from None
    except BadInputError as error:
        raise InvalidArtifactError([f"{name}: {error}"]) from None


def _input_problems(phase: _Wired, wired: dict[str, _Wired], declared: dict[str, object]) -> Iterator[str]:
    taken = " or ".join(model.__name__ for model in phase.step.accepts) or "nothing"
    if phase.step.accepts and not phase.needs:
        yield f"it needs a phase that gives {taken}"
    for need in phase.needs:
        if need not in declared:
            yield f"there is no phase {need}"
        elif need in wired and not ((given := wired[need].step.output) and issubclass(given, phase.step.accepts)):
            yield f"{need} gives {given.__name__ if given else 'a report'}, but this step takes {taken}"
