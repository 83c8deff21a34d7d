"""Scans and questions as cold commands, against the baseline."""

import csv
import itertools
import json
import random
import tarfile
import threading
from collections.abc import Callable, Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import urlopen

from benchmarks.commands import with_model
from benchmarks.measuring import Figure, against_baseline, baseline, medians_side_by_side, peak_memory, seconds
from research_assets.text.terms import stop_words

SCAN_QUESTION = "What are the pharmacokinetics and associated efficacy of emicizumab in humans?"

_TRIALS_BRIEF = "Does the treatment reduce symptoms?\n- Randomised trials\n\nExclude:\n- Children"
_QUESTIONS = ("How do I make writes durable?", "How do I get disk space back after deleting rows?")
_SUBJECT = "quorl vantic"
_SCORED = 25


def scan_figures(folder: Path, library: dict[str, str], repeats: int) -> Iterator[Figure]:
    # Each scan has a new home, whose cache holds no vectors.
    homes = (with_model(folder / f"scan{number}", library) for number in itertools.count())
    latest = [next(homes)]

    def scan() -> None:
        latest[0] = next(homes)
        latest[0]("scan", SCAN_QUESTION, "--id", "scan")

    def resume() -> None:
        screen = json.loads((path := latest[0].home / "runs/scan/screen.json").read_bytes())
        for number, paper in enumerate(screen["scores"][:_SCORED]):
            paper["score"] = 2 if number % 3 and paper["score"] != 2 else 1 if paper["score"] == 0 else 0
        path.write_text(json.dumps(screen))
        latest[0]("resume", "scan")

    def with_pool(papers: int) -> float:
        research, rows = next(homes), [[_prose(n, 10), _prose(-n, 180), 1850] for n in range(1, papers + 1)]
        with (research.home / "pool.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["title", "abstract", "year"], *rows])
        # The library has nothing so old, so the pool is these papers alone.
        options = ("--set", "imports=pool.csv", "--set", "year_to=1850")
        return seconds(lambda: research("scan", f"Does {_SUBJECT} help?", *options))

    took = medians_side_by_side({"baseline": baseline(folder), "scan": scan, "resume": resume}, repeats)
    pool = len(latest[0].mission("scan").read("screen")["scores"])
    yield against_baseline(took, f"A scan of {pool:,} papers, 300 ms latency", "scan")
    yield against_baseline(took, f"`resume` after {_SCORED} new scores", "resume")
    yield from peak_memory("a scan", next(homes), "scan", SCAN_QUESTION)
    yield _tenfold("papers", with_pool, 30, 500)


def full_text_figures(folder: Path, trials: dict[str, str], repeats: int) -> Iterator[Figure]:
    homes = (with_model(folder / f"trials{number}", trials) for number in itertools.count())
    # The trials have little in common, so known papers fill the list.
    with urlopen(f"{trials['RESEARCH_OPENALEX_URL']}/works?search=symptoms&per_page=20") as reply:
        brief = f"{_TRIALS_BRIEF}\n\nKnown papers: {' '.join(work['doi'] for work in json.load(reply)['results'])}"
    works = {"baseline": baseline(folder), "scan": lambda: next(homes)("scan", brief, "--id", "scan")}
    took = medians_side_by_side(works, repeats)
    papers = json.loads((folder / "trials0/runs/scan/evidence.json").read_bytes())
    whole = sum(paper["read"] == "full text" for paper in papers)
    yield against_baseline(took, f"A scan with criteria and {whole} full texts", "scan")
    yield from peak_memory("that scan", next(homes), "scan", brief)


def question_figures(folder: Path, manual: Path, repeats: int) -> Iterator[Figure]:
    homes = (with_model(folder / f"ask{number}", {}) for number in itertools.count())
    latest = [next(homes)]
    with tarfile.open(manual) as archive:
        archive.extractall(folder / "manual", filter="data")

    def first() -> None:
        latest[0] = next(homes)
        latest[0]("ask", _QUESTIONS[0], "--in", site)

    def with_pages(pages: int) -> float:
        (notes := (research := next(homes)).home / "notes").mkdir()
        for n in range(1, pages + 1):
            (notes / f"{n}.md").write_text(f"# {_prose(n, 4)}\n\n{_prose(-n, 140)}\n\n## More\n\n{_prose(n / 7, 140)}")
        return seconds(lambda: research("ask", f"How do I use {_SUBJECT}?", "--in", notes))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder / "manual")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_address[1]}/index.html"
        works = {"first": first, "second": lambda: latest[0]("ask", _QUESTIONS[1], "--in", site)}
        took = medians_side_by_side({"baseline": baseline(folder)} | works, repeats)
        yield against_baseline(took, "The first question on SQLite's manual", "first")
        yield against_baseline(took, "The second", "second")
        yield from peak_memory("the first question", next(homes), "ask", _QUESTIONS[0], "--in", site)
        server.shutdown()
    yield _tenfold("pages", with_pages, 20, 500)


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def _tenfold(what: str, time_of: Callable[[int], float], few: int, usual: int) -> Figure:
    """Less the time of a few, so that the start-up does not flatter the ratio."""
    fixed, once, tenfold = (time_of(few + count) for count in (0, usual, 10 * usual))
    ratio = (tenfold - fixed) / (once - fixed)
    value = f"{once - fixed:.1f} s to {tenfold - fixed:.1f} s, {ratio:.1f} x"
    return Figure(f"Ten times the {what}, from {usual}", value)


def _prose(seed: float, count: int) -> str:
    pick = random.Random(str(seed))
    common = sorted(stop_words())
    words = [pick.choice(common) if n % 4 else "".join(pick.choices("aeioulnrst", k=4)) for n in range(count)]
    return f"{_SUBJECT.title()} " + " ".join(word + "." * (n % 20 == 19) for n, word in enumerate(words))
