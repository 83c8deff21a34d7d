"""Runs the benchmarks, and prints their figures as a Markdown table."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.commands import LATENCY_S, command_figures
from benchmarks.fleet import backfill_figures, tick_figures
from benchmarks.growth import growth_figures
from benchmarks.reading import reading_figures
from research_assets.api import judge_sentences

PARTS = ("commands", "reading", "growth", "tick", "backfill")


@contextmanager
def recorded_web(shared: Path, latency_s: float) -> Iterator[dict[str, str]]:
    command = [sys.executable, shared / "bin/recorded-web", f"--latency-ms={latency_s * 1000}", "--seconds=3600"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield dict(server.stdout.readline().removeprefix("export ").strip().split("=", 1) for _ in range(4))
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--searxng", metavar="URL", help="search here, in place of the recorded web")
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="where bin/recorded-web and data/ are")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if not (options.searxng or options.shared.is_dir()):
        parser.error("there is no recorded web here; give --searxng URL, as in make bench ARGS='--searxng URL'")
    judge_sentences(["The model is downloaded before anything is timed."], category="product")

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if options.searxng:
            own = {"RESEARCH_SEARCH_PROVIDERS": "searxng", "RESEARCH_SEARXNG_URL": options.searxng}
            slow, quick = own | {"RESEARCH_YOUTUBE": "false"}, None
        else:
            slow, quick = (stack.enter_context(recorded_web(options.shared, latency)) for latency in (LATENCY_S, 0))
        parts = {
            "commands": command_figures(folder, slow, quick, options.repeats),
            "reading": reading_figures(options.shared / "data/pages") if options.shared.is_dir() else iter(()),
            "growth": growth_figures(),
            "tick": tick_figures(folder),
            "backfill": backfill_figures(folder, slow),
        }
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        print("| Measure | Result | At most | |\n|---|---|---|---|")
        for name in options.parts or PARTS:
            for figure in parts[name]:
                print(figure, flush=True)


main()
