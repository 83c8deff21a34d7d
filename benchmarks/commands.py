"""Whole commands as cold processes, against the baseline."""

import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measuring import Figure, against_baseline, baseline, medians_side_by_side, peak_memory
from research_assets_tests.support.command import Mission, Research

QUERY = "best espresso machine under $500"
LATENCY_S = 0.3

_MISSIONS_ON_DISK = 1000
_READING = {"--help": [], "list": [], "show": ["m0"], "validate": ["m0"], "schema": []}


def command_figures(
    folder: Path, slow_web: dict[str, str], quick_web: dict[str, str] | None, repeats: int
) -> Iterator[Figure]:
    numbers = itertools.count()
    slow, crowded = (with_model(folder / name, slow_web) for name in ("slow", "crowded"))
    mission = slow.run(QUERY, "--id", "first")
    _crowd(crowded, mission)

    def fresh(web: dict[str, str]) -> Research:
        """Its cache holds no vectors."""
        shutil.rmtree(slow.home / ".cache", ignore_errors=True)
        return with_model(slow.home, web)

    def fresh_demo() -> None:
        shutil.rmtree(slow.home / "runs/demo", ignore_errors=True)
        slow("demo")

    works: dict[str, Callable[[], object]] = {
        "baseline": baseline(folder),
        "mission": lambda: fresh(slow_web)("run", QUERY, "--id", f"m{next(numbers)}"),
        "resume": lambda: slow("resume", "first", "--set", f"weights.rating={next(numbers)}"),
        "demo": fresh_demo,
        **{verb: lambda verb=verb: crowded(verb, *_READING[verb]) for verb in _READING},
    }
    if quick_web:
        works["no latency"] = lambda: fresh(quick_web)("run", QUERY, "--id", f"m{next(numbers)}")
    took = medians_side_by_side(works, repeats)

    yield Figure("Baseline", f"{took['baseline']:.2f} s")
    yield against_baseline(took, "A shopping mission, 300 ms latency" if quick_web else "A shopping mission", "mission")
    requests = sum(
        1 for line in (mission.path / "evidence/rounds/0001.jsonl").read_text().splitlines() if _went_out(line)
    )
    if quick_web:
        trips = (took["mission"] - took["no latency"]) / LATENCY_S
        yield Figure(f"Round trips that latency adds ({requests} requests)", f"{trips:.1f}")
    yield Figure("Searches per mission", str(mission.read("manifest")["usage"]["searches"]))
    yield against_baseline(took, "`resume` after changing a weight", "resume")
    yield against_baseline(took, "`demo`", "demo")
    yield from (against_baseline(took, f"`{verb}`, 1,000 missions on disk", verb) for verb in _READING)
    yield from peak_memory("a shopping mission", fresh(slow_web), "run", QUERY, "--id", "weighed")


def with_model(home: Path, web: dict[str, str] | None) -> Research:
    research = Research(home)
    research.environment = dict(web or {})
    return research


def _went_out(index_line: str) -> bool:
    return any(f'"kind":"{kind}"' in index_line for kind in ("search", "robots", "page"))


def _crowd(research: Research, mission: Mission) -> None:
    shutil.copytree(mission.path, research.home / "runs/m0")
    for number in range(1, _MISSIONS_ON_DISK):
        shutil.copytree(
            mission.path,
            research.home / f"runs/m{number}",
            copy_function=os.link,
            ignore=shutil.ignore_patterns("evidence"),
        )
