"""`read_page` beside trafilatura, on saved pages."""

import gzip
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Figure
from research_assets.api import read_page

_PROCESSES = 3


def reading_figures(pages: Path) -> Iterator[Figure]:
    command = [sys.executable, "-m", "benchmarks.reading", str(pages)]
    done = (subprocess.run(command, check=True, capture_output=True) for _ in range(_PROCESSES))
    ours, theirs = sorted((json.loads(run.stdout) for run in done), key=lambda ms: ms[0] / ms[1])[_PROCESSES // 2]
    value = f"{ours:.0f} ms against {theirs:.0f} ms, {ours / theirs:.3f} x"
    yield Figure("`read_page` against `trafilatura.extract`, CPU per page", value)


def _cpu_ms_per_page(pages: Path) -> tuple[float, float]:
    import trafilatura

    labels = sorted(pages.glob("*/gold.jsonl"))
    rows = [(gold.parent, json.loads(line)) for gold in labels for line in gold.read_text("utf-8").splitlines()]
    ours = theirs = 0.0
    for folder, row in rows:
        html = gzip.decompress((folder / row["file"]).read_bytes())
        started = time.process_time()
        read_page(html, row["url"], row.get("query"))
        between = time.process_time()
        trafilatura.extract(html)
        ours, theirs = ours + between - started, theirs + time.process_time() - between
    return ours / len(rows) * 1000, theirs / len(rows) * 1000


if __name__ == "__main__":
    print(json.dumps(_cpu_ms_per_page(Path(sys.argv[1]))))
