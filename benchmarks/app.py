"""The app, whose worker is warm, against the baseline."""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from unittest.mock import patch

import httpx

from benchmarks.commands import QUERY
from benchmarks.kinds import SCAN_QUESTION
from benchmarks.measuring import Figure, against_baseline, baseline, seconds
from research_assets.settings import load_settings
from research_assets_tests.support.app import serving_app

_WARMING_QUERY = "best wireless earbuds under $50"
_COLUMN = "How long does it take to heat up?"
_LOOK_EVERY_S = 0.1
_SCREENED = 10


def app_figures(folder: Path, sources: dict[str, str], repeats: int) -> Iterator[Figure]:
    baseline(folder)()  # The first also creates its database.
    turns = [_turn(folder / f"app{number}", sources) for number in range(repeats)]
    took = {name: median(turn[name] for turn in turns) for name in turns[0]}
    yield Figure("Baseline, beside the app", f"{took['baseline']:.2f} s")
    yield against_baseline(took, "App: a shopping mission, to its report", "mission")
    yield against_baseline(took, "App: to its first candidates", "candidates")
    yield against_baseline(took, "App: a changed weight", "weight")
    yield against_baseline(took, "App: a lower budget, which may bring in candidates", "budget")
    yield against_baseline(took, "App: a column of ten rows", "column")
    if "paper" in took:
        yield against_baseline(took, "App: the next paper to screen", "paper")


def _turn(home: Path, sources: dict[str, str]) -> dict[str, float]:
    """With a new home and worker, so that no cache holds the timed mission's pages."""
    with patch.dict(os.environ, sources | {"RESEARCH_HOME": str(home)}):
        settings = load_settings()
    took = {"baseline": seconds(baseline(home.parent))}
    with serving_app(settings) as url, httpx.Client(base_url=url, trust_env=False, timeout=120) as client:
        _finish(client, _start(client, _WARMING_QUERY, "shopping"))
        started = time.perf_counter()
        mission = _start(client, QUERY, "shopping")
        took["candidates"] = _finish(client, mission) - started
        took["mission"] = time.perf_counter() - started
        weight = {"config.weights.rating": "0.9", "was:config.weights.rating": "0.2"}
        took["weight"] = seconds(lambda: _amend(client, mission, "amend/set", weight))
        column = {"way": "column", "words": _COLUMN, "read": f"column {_COLUMN}"}
        took["column"] = seconds(lambda: _amend(client, mission, "go-on", column, "columns.json"))
        took["budget"] = seconds(lambda: _amend(client, mission, "amend/refine", {"words": "actually under $300"}))
        if "RESEARCH_OPENALEX_URL" in sources:
            _finish(client, scan := _start(client, SCAN_QUESTION, "literature"))
            took["paper"] = median(_screening_times(client, scan))
    return took


def _start(client: httpx.Client, query: str, kind: str) -> str:
    reply = client.post("/start", data={"query": query, "read": query, "kind": kind})
    return reply.headers["location"].partition("?")[0]


def _finish(client: httpx.Client, mission: str) -> float:
    """Waits for the report, and tells when the first candidates showed."""
    first = None
    while (reply := client.get(f"{mission}/progress")).status_code == 200:
        first = first or ("Found so far" in reply.text and time.perf_counter())
        time.sleep(_LOOK_EVERY_S)
    assert "export.html" in client.get(mission).text, f"{mission} has no report"
    return first or time.perf_counter()


def _amend(client: httpx.Client, mission: str, verb: str, form: dict[str, str], file: str = "ranking.json") -> None:
    before = client.get(f"{mission}/files/{file}").text
    assert client.post(f"{mission}/{verb}", data=form).is_redirect
    _finish(client, mission)
    assert client.get(f"{mission}/files/{file}").text != before, f"{verb} changed nothing"


def _screening_times(client: httpx.Client, scan: str) -> Iterator[float]:
    page = client.get(f"{scan}/screen").text
    for number in range(_SCREENED):
        form = {"item": re.findall(r'name="item" value="([^"]+)"', page)[0], "score": str(number % 2 * 3)}
        started = time.perf_counter()
        page = client.post(f"{scan}/screen", data=form, follow_redirects=True).text
        yield time.perf_counter() - started
