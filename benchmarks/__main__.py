"""Runs the benchmarks, and prints their figures as a Markdown table."""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path

from benchmarks.app import app_figures
from benchmarks.commands import LATENCY_S, command_figures
from benchmarks.fleet import backfill_figures, tick_figures
from benchmarks.growth import growth_figures
from benchmarks.kinds import question_figures, scan_figures
from benchmarks.reading import reading_figures
from research_assets.api import judge_sentences

PARTS = ("commands", "app", "scan", "questions", "reading", "growth", "tick", "backfill")


@contextmanager
def stand_in(script: Path, settings: int, latency_s: float, *options: str) -> Iterator[dict[str, str]]:
    """Yields the settings that the script prints."""
    command = [sys.executable, script, f"--latency-ms={latency_s * 1000}", "--seconds=7200", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield dict(line.removeprefix("export ").strip().split("=", 1) for line in islice(server.stdout, settings))
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--searxng", metavar="URL", help="search here, in place of the recorded web")
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="where bin/recorded-web and data/ are")
    parser.add_argument("--against", metavar="COMMAND", help="another release's `research`, for the backfill")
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
            web = options.shared / "bin/recorded-web"
            slow, quick = (stack.enter_context(stand_in(web, 4, latency)) for latency in (LATENCY_S, 0))
        library, on_data = {}, {}
        if options.shared.is_dir():
            papers = options.shared / "bin/recorded-library"
            library = stack.enter_context(stand_in(papers, 3, LATENCY_S, "--credits=1000000"))
            on_data = {
                "scan": scan_figures(folder, library, options.repeats),
                "questions": question_figures(folder, options.shared / "data/docs/sqlite.tar.gz", options.repeats),
                "reading": reading_figures(options.shared / "data/pages"),
            }
        parts = on_data | {
            "commands": command_figures(folder, slow, quick, options.repeats),
            "app": app_figures(folder, slow | library, options.repeats),
            "growth": growth_figures(),
            "tick": tick_figures(folder),
            "backfill": backfill_figures(folder, slow, options.against),
        }
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        print("| Measure | Result | At most | |\n|---|---|---|---|")
        for name in options.parts or PARTS:
            for figure in parts.get(name, ()):
                print(figure, flush=True)


main()
