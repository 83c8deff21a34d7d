"""How time and memory grow with ten times the input. The phases run alone, so that no fixed cost flatters the ratio."""

import json
import random
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

import httpx

from benchmarks.measuring import Figure
from research_assets.engine.claims import verify
from research_assets.engine.creation import task_for_query
from research_assets.engine.kind import MissionResults
from research_assets.engine.lifecycle import create, open_mission
from research_assets.kinds.shopping.kind import KIND
from research_assets.kinds.shopping.phases.candidates import find_candidates
from research_assets.kinds.shopping.phases.prices import collect_prices
from research_assets.kinds.shopping.phases.ranking import rank
from research_assets.kinds.shopping.phases.report import write_report
from research_assets.kinds.shopping.phases.reviews import collect_reviews
from research_assets.schema import Prices, Transcripts, VideoResults
from research_assets.settings import Settings
from research_assets.store.run_dir import RunDir

_PRAISE = ("steam wand", "drip tray", "water tank", "pump", "display", "grinder", "handle", "boiler")


@dataclass(frozen=True)
class Size:
    candidates: int = 10
    reviews: int = 2
    page_paragraphs: int = 0
    history: int = 0


_USUAL = {"candidates": 10, "reviews": 10, "page_paragraphs": 400, "history": 100}
_LABELS = {"candidates": "candidates", "reviews": "reviews", "page_paragraphs": "page size", "history": "price history"}


def growth_figures() -> Iterator[Figure]:
    for what, usual in _USUAL.items():
        (time_s, memory), (tenfold_s, tenfold_memory) = (_in_new_process(what, count) for count in (usual, 10 * usual))
        slower, larger = tenfold_s / time_s, tenfold_memory / memory
        yield Figure(f"Ten times the {_LABELS[what]}", f"{slower:.1f} x time, {larger:.1f} x memory")


def _in_new_process(what: str, count: int) -> list[float]:
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.growth", what, str(count)], check=True, capture_output=True
    )
    return list(json.loads(done.stdout))


def _web(size: Size, seed: int) -> httpx.MockTransport:
    """`seed` makes the pages new to every cache."""
    names = [f"Kelvo Brisa {seed}{number:03}" for number in range(size.candidates)]
    filler = "".join(
        f"<div><p>Note {n}: descale the boiler now and then, and <a href='/{n}'>read on</a>.</p></div>"
        for n in range(size.page_paragraphs)
    )

    def product(name: str) -> str:
        pick = random.Random(name).choice
        reviews = [
            {"@type": "Review", "reviewBody": f"After {n} weeks the {pick(_PRAISE)} is {pick(('great', 'poor'))}."}
            for n in range(size.reviews)
        ]
        data = {
            "@type": "Product",
            "name": name,
            "review": reviews,
            "offers": {"price": "399.00", "priceCurrency": "USD"},
        }
        return f'<script type="application/ld+json">{json.dumps(data)}</script><h1>{name}</h1><p>$399.00</p>{filler}'

    def answer(request: httpx.Request) -> httpx.Response:
        url, query = request.url, request.url.params.get("q", "")
        if url.path == "/search":
            named = [name for name in names if name in query]
            hits = [{"url": f"https://shop.example/{names.index(name)}", "title": name} for name in named]
            # Lists of ten, as real ones are, each shown by two sites.
            lists = [{"url": f"https://site{n}.example/best", "title": "Best"} for n in range(size.candidates // 5)]
            body = json.dumps({"results": hits or (lists[::2] if "best" in query else lists[1::2])})
        elif url.path == "/best":
            number = int(url.host.removeprefix("site").partition(".")[0])
            listed = names[number // 2 * 10 :][:10][:: 1 if number % 2 else -1]
            sections = "".join(
                f"<h2>{n}. {name}</h2><p>A fine espresso machine for most homes.</p>"
                for n, name in enumerate(listed, 1)
            )
            body = f"<article><h1>Best espresso machines</h1>{sections}</article><footer>{filler}</footer>"
        else:
            body = "" if url.path == "/robots.txt" else product(names[int(url.path[1:])])
        return httpx.Response(200, headers={"content-type": "text/html"}, stream=httpx.ByteStream(body.encode()))

    return httpx.MockTransport(answer)


def _with_history(prices: Prices, length: int) -> Prices:
    prices = prices.model_copy(deep=True)
    for series in prices.series:
        seen, source = series.snapshots[0], series.sources[0]
        for day in range(1, length + 1):
            when = seen.observed_at - timedelta(days=day)
            series.sources.append(source.model_copy(update={"id": f"s{day}", "retrieved_at": when}))
            series.snapshots.insert(
                0,
                seen.model_copy(
                    update={
                        "id": f"p{day}",
                        "source_id": f"s{day}",
                        "state": "ended",
                        "observed_at": when,
                        "last_seen_at": when,
                    }
                ),
            )
    return prices


def mission_cpu_s(size: Size, seed: int) -> float:
    """The CPU time of a mission's phases on a generated web. It fails if a price is missed or a claim is false."""
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), searxng_url="https://search.example", search_providers=("searxng",))
        task = task_for_query(KIND, "espresso machine under $500", settings, [f"max_candidates={size.candidates}"])
        run_dir = RunDir.of(settings.runs_dir, task.mission_id)
        create(run_dir, task, "bench")
        with open_mission(KIND, run_dir, settings, "bench") as mission:
            step = mission.step_for("prices")
            step = replace(step, access=replace(step.access, transport=_web(size, seed)))
            started = time.process_time()
            candidates = find_candidates(task, step)
            reviews, prices = collect_reviews(task, candidates, step), collect_prices(task, candidates, step)
            assert sum(series.current is not None for series in prices.series) == size.candidates
            if size.history:
                earlier, started = _with_history(prices, size.history), time.process_time()
                prices = collect_prices(task, candidates, step, earlier)
            mission.save("prices", prices, prices)
            videos, transcripts = (model(mission_id=task.mission_id) for model in (VideoResults, Transcripts))
            ranking = rank(task, candidates, reviews, prices, transcripts, step.today)
            artifacts = (task, candidates, reviews, prices, videos, transcripts, ranking)
            names = ("task", "candidates", "reviews", "prices", "youtube_search", "transcripts", "ranking")
            results = MissionResults(KIND, run_dir, dict(zip(names, artifacts, strict=True)))
            write_report(results, [])
            assert not verify(results).failed
            return time.process_time() - started


if __name__ == "__main__":
    wanted = Size(**{sys.argv[1]: int(sys.argv[2])})
    mission_cpu_s(Size(), 1)
    cpu_s = mission_cpu_s(wanted, 2)
    tracemalloc.start()
    mission_cpu_s(wanted, 3)
    print(json.dumps([cpu_s, tracemalloc.get_traced_memory()[1]]))
