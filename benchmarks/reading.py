"""`read_page` beside trafilatura, on saved pages."""

import gzip
import json
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import Figure
from research_assets.api import read_page


def reading_figures(pages: Path) -> Iterator[Figure]:
    import trafilatura

    rows = [
        (gold.parent, json.loads(line))
        for gold in sorted(pages.glob("*/gold.jsonl"))
        for line in gold.read_text("utf-8").splitlines()
    ]
    ours = theirs = 0.0
    for folder, row in rows:
        html = gzip.decompress((folder / row["file"]).read_bytes())
        started = time.process_time()
        read_page(html, row["url"], row.get("query"))
        between = time.process_time()
        trafilatura.extract(html)
        ours, theirs = ours + between - started, theirs + time.process_time() - between
    value = f"{ours / len(rows) * 1000:.0f} ms against {theirs / len(rows) * 1000:.0f} ms, {ours / theirs:.2f} x"
    yield Figure(
        f"`read_page` against `trafilatura.extract`, CPU per page ({len(rows)})", value, "0.33 x", ours <= theirs / 3
    )
