"""The real `research` command, run in a home of its own."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

EXECUTABLE = str(Path(sys.executable).parent / "research")
ARTIFACTS = ("task", "candidates", "reviews", "prices", "youtube_search", "transcripts", "ranking")


def wait_for(condition, timeout_s=120, every_s=0.05):
    """The condition's first true value. The limit is for a hang, and measures nothing."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every_s)
    return value


class Research:
    """Starts each command cold, unless it is given `preloaded`, the quick stand-in from `support.preloaded`."""

    def __init__(self, home, environment=None, preloaded=None):
        self.home, self.preloaded = home, preloaded
        home.mkdir(parents=True, exist_ok=True)
        # No model in this cache, so each run saves a second.
        self.environment = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(home / "no-models"), **(environment or {})}

    @property
    def executable(self):
        """Cold if a variable is set that Python reads as it starts, such as a PYTHONPATH with a plug-in."""
        needs_cold = any(name.startswith(("PYTHON", "LC_", "LANG", "TZ")) for name in self.environment)
        return EXECUTABLE if needs_cold or not self.preloaded else self.preloaded

    def __call__(self, *arguments, code=0, cold=False, **options):
        # Limits that `preexec_fn` sets would not reach a fork of another process.
        executable = EXECUTABLE if cold or "preexec_fn" in options else self.executable
        done = subprocess.run(
            [executable, *map(str, arguments)], **self.options, capture_output=True, timeout=300, **options
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return done

    @property
    def options(self):
        environment = os.environ | self.environment
        if "PYTHONPATH" in self.environment and "PYTHONPATH" in os.environ:
            # The tests' own entries hold the guard on sockets.
            environment["PYTHONPATH"] += os.pathsep + os.environ["PYTHONPATH"]
        return {"cwd": self.home, "env": environment, "encoding": "utf-8"}

    def json(self, *arguments, code=0):
        return json.loads(self(*arguments, "--json", code=code).stdout)

    def run(self, *arguments, code=0):
        return Mission(Path(self.json("run", *arguments, code=code)["run_dir"]))

    @contextmanager
    def started(self, *arguments, executable=EXECUTABLE):
        """A cold command in the background, in a process group that ends with the block. Output goes to `.log`."""
        log = self.home / f"output-{time.monotonic_ns()}.log"
        with log.open("w") as output:
            command = [executable, *map(str, arguments)]
            process = subprocess.Popen(
                command, **self.options, stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
            )
        process.log = log
        try:
            yield process
        finally:
            kill_group(process)

    def mission(self, name):
        return Mission(self.home / "runs" / name)

    def adopt(self, mission):
        """A copy of a mission from another home."""
        return Mission(Path(shutil.copytree(mission.path, self.home / "runs" / mission.id)))


def kill_group(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class Mission:
    """A run directory, as an editor and jq see it."""

    def __init__(self, path):
        self.path = path
        self.id = path.name

    def read(self, name):
        return json.loads((self.path / f"{name}.json").read_text("utf-8"))

    @contextmanager
    def editing(self, name):
        data = self.read(name)
        yield data
        (self.path / f"{name}.json").write_text(json.dumps(data), "utf-8")

    @property
    def report(self):
        return (self.path / "report.md").read_text("utf-8")

    @property
    def states(self):
        return {name: record["state"] for name, record in self.records.items()}

    @property
    def records(self):
        return self.read("phase")["phases"] if (self.path / "phase.json").exists() else {}

    @property
    def ids(self):
        return {candidate["name"]: candidate["id"] for candidate in self.read("candidates")["candidates"]}

    @property
    def ranked(self):
        return [entry["name"] for entry in self.read("ranking")["entries"]]

    @property
    def pick(self):
        return next((name for name, id_ in self.ids.items() if id_ == self.read("ranking")["pick"]), None)

    def series(self, name, prices=None):
        return next(s for s in (prices or self.read("prices"))["series"] if s["candidate_id"] == self.ids[name])

    def contents(self):
        """Every artifact, without `created_at`."""
        present = (name for name in (*ARTIFACTS, "synthesis") if (self.path / f"{name}.json").exists())
        return {name: self.read(name) | {"created_at": None} for name in present} | {"report": self.report}

    def files(self):
        return {path.name: path.read_bytes() for path in self.path.iterdir() if path.is_file()}
