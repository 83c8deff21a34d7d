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
from benchmarks.kinds import full_text_figures, question_figures, scan_figures
from benchmarks.measuring import Figure
from benchmarks.reading import reading_figures
from research_assets.api import judge_sentences

PARTS = ("commands", "app", "scan", "full_text", "questions", "reading", "growth", "tick", "backfill")
_WITHOUT_DATA = ("growth", "tick")
_ON_THE_WEB = ("commands", "app", "backfill")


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


def figures_of_clone(clone: Path, part: str, options: argparse.Namespace) -> list[Figure]:
    """One part's figures from another clone, by that clone's own benchmarks and code."""
    arguments = [part, f"--repeats={options.repeats}", f"--shared={options.shared.resolve()}"]
    if options.searxng:
        arguments.append(f"--searxng={options.searxng}")
    command = [clone / ".venv/bin/python", "-m", "benchmarks", *arguments]
    # Its commands must run its code, even where its environment was copied from another clone.
    environment = os.environ | {"PYTHONPATH": str(clone)}
    done = subprocess.run(command, cwd=clone, env=environment, check=True, stdout=subprocess.PIPE, text=True)
    rows = [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if line.startswith("| ")]
    return [Figure(*row[:2]) for row in rows[1:]]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    parser.add_argument("--searxng", metavar="URL", help="search here, in place of the recorded web")
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="where bin/recorded-web and data/ are")
    parser.add_argument("--against", type=Path, metavar="CLONE", help="another release, to measure after each part")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if options.against and not (options.against / ".venv/bin/python").exists():
        parser.error(f"{options.against} is not set up; run `make setup` there")
    options.parts = options.parts or PARTS
    possible = PARTS if options.shared.is_dir() else _WITHOUT_DATA + (_ON_THE_WEB if options.searxng else ())
    if impossible := [part for part in options.parts if part not in possible]:
        parser.exit(
            2,
            f"Cannot measure {', '.join(impossible)}: {options.shared} is not there. It holds saved pages and papers, "
            "which belong to their publishers and are not in this repository.\n"
            f"Without it: make bench ARGS='{' '.join(_WITHOUT_DATA)}', "
            f"or make bench ARGS='{' '.join(_ON_THE_WEB)} --searxng URL'\n",
        )
    return options


def main() -> None:
    options = parse_options()
    judge_sentences(["The model is downloaded before anything is timed."], category="product")

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        slow, quick, library, trials = {}, None, {}, {}
        if options.shared.is_dir():
            web, papers = options.shared / "bin/recorded-web", options.shared / "bin/recorded-library"
            slow, quick = (stack.enter_context(stand_in(web, 4, latency)) for latency in (LATENCY_S, 0))
            library = stack.enter_context(stand_in(papers, 4, LATENCY_S, "--credits=1000000"))
            trials = stack.enter_context(stand_in(papers, 4, LATENCY_S, "--credits=1000000", "--trials"))
        if options.searxng:
            own = {"RESEARCH_SEARCH_PROVIDERS": "searxng", "RESEARCH_SEARXNG_URL": options.searxng}
            slow, quick = own | {"RESEARCH_YOUTUBE": "false"}, None
        parts = {
            "commands": command_figures(folder, slow, quick, options.repeats),
            "app": app_figures(folder, slow | library, options.repeats),
            "scan": scan_figures(folder, library, options.repeats),
            "full_text": full_text_figures(folder, trials, options.repeats),
            "questions": question_figures(folder, options.shared / "data/docs/sqlite.tar.gz", options.repeats),
            "reading": reading_figures(options.shared / "data/pages"),
            "growth": growth_figures(),
            "tick": tick_figures(folder),
            "backfill": backfill_figures(folder / "backfill", slow),
        }
        print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        print(
            "| Measure | Result | Other clone |\n|---|---|---|"
            if options.against
            else "| Measure | Result |\n|---|---|"
        )
        for name in options.parts:
            rows = parts[name]
            if options.against:
                pairs = zip(list(rows), figures_of_clone(options.against.resolve(), name, options), strict=True)
                rows = ((*ours, theirs.value) for ours, theirs in pairs)
            for row in rows:
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
