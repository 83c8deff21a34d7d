"""Timing and memory of cold processes."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

from research_assets_tests.support.command import EXECUTABLE, Research


class Figure(NamedTuple):
    measure: str
    value: str


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def baseline(folder: Path) -> Callable[[], object]:
    (home := folder / "baseline").mkdir(exist_ok=True)
    return lambda: subprocess.run([sys.executable, "-m", "benchmarks.baseline", home], check=True, capture_output=True)


def against_baseline(took: Mapping[str, float], measure: str, name: str) -> Figure:
    return Figure(measure, f"{took[name]:.2f} s, {took[name] / took['baseline']:.2f} x")


def medians_side_by_side(works: Mapping[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """In turn, so that a change in the machine's load falls on all alike. The first turn only warms the disk cache."""
    turns = [{name: seconds(work) for name, work in works.items()} for _ in range(repeats + 1)]
    return {name: median(turn[name] for turn in turns[1:]) for name in works}


def peak_memory(what: str, research: Research, *arguments: str) -> Iterator[Figure]:
    """Summed over the process and its descendants. Linux only."""
    if not Path("/proc/self/smaps_rollup").exists():
        return
    quiet = subprocess.DEVNULL
    with subprocess.Popen([EXECUTABLE, *arguments], **research.options, stdout=quiet, stderr=quiet) as process:
        peak_kb = 0
        while process.poll() is None:
            peak_kb = max(peak_kb, sum(_pss_kb(process.pid)))
            time.sleep(0.05)
    yield Figure(f"Peak memory of {what} (PSS)", f"{peak_kb / 1024:.0f} MB")


def _pss_kb(pid: int) -> Iterator[int]:
    with suppress(OSError):
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        yield from (int(line.split()[1]) for line in lines if line.startswith("Pss:"))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _pss_kb(int(child))
