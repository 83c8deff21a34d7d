"""`make soak`: seeded trials with one fault each, on loopback. It prints a table, and each seed that failed."""

import argparse
import multiprocessing
import os
import sys
import tempfile
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from research_assets_tests.soak.trial import FAULTS, Plan, Trials
from research_assets_tests.soak.worlds import all_worlds
from research_assets_tests.support import loopback_only


def outcomes_of(seeds):
    loopback_only.install()
    outcomes = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, all_worlds() as worlds:
        trials = Trials(worlds, Path(folder))
        for seed in seeds:
            try:
                outcomes[seed] = trials.run(seed)
            except Exception:
                outcomes[seed] = "broken"
                print(f"Seed {seed}, {Plan.of(seed)}\n{traceback.format_exc(-2)}", file=sys.stderr, flush=True)
    return outcomes


def main():
    parser = argparse.ArgumentParser(prog="make soak", description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int, help="replay just these")
    parser.add_argument("--trials", type=int, default=1000)
    # More than there are cores, since trials wait on stalls and on pacing. Not a multiple of the three kinds.
    parser.add_argument("--processes", type=int, default=3 * os.cpu_count() + 1)
    options = parser.parse_args()
    seeds = options.seeds or range(options.trials)
    shares = [share for first in range(options.processes) if (share := seeds[first :: options.processes])]
    with ProcessPoolExecutor(len(shares), multiprocessing.get_context("spawn")) as pool:
        outcomes = {seed: outcome for share in pool.map(outcomes_of, shares) for seed, outcome in share.items()}

    print("| Fault | Trials | Equal to an undisturbed run | Names its gap | A promise broken |\n|---|---|---|---|---|")
    for fault in (*FAULTS, "all"):
        counts = Counter(outcome for seed, outcome in outcomes.items() if fault in ("all", Plan.of(seed).fault))
        print(f"| {fault} | {counts.total()} | {counts['equal']} | {counts['gap']} | {counts['broken']} |")
    if broken := sorted(seed for seed, outcome in outcomes.items() if outcome == "broken"):
        sys.exit(f"Replay with: make soak ARGS='{' '.join(map(str, broken))}'")
