"""Runs a mission in a child process, for a caller that lives on.

A stopped run leaves threads that only the end of their process removes, and a crash must not take the caller along.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import Future

from research_assets.errors import ResearchError
from research_assets.orchestration.environment import environment_for
from research_assets.providers.background import in_background
from research_assets.service.running import Ending, RunOptions, how_to_continue, run
from research_assets.settings import Settings


def run_in_child(options: RunOptions, settings: Settings) -> Future[Ending]:
    """Returns at once. The future gives or raises what `running.run` would, and `running.cancel` stops the child."""

    def supervise() -> Ending:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            # Through a pipe, since the settings hold keys.
            input=pickle.dumps((options, settings)),
            capture_output=True,
            env=os.environ | environment_for(settings),
            check=False,
        )
        if child.returncode:
            last_words = settings.redact(child.stderr.decode(errors="replace").strip().rpartition("\n")[2])
            cause = last_words or f"exit code {child.returncode}"
            error = ResearchError(f"The run's process died ({cause}). {how_to_continue(options.run_dir)}")
            return Ending(options.run_dir, "failed", error=error)
        outcome: Ending | ResearchError = pickle.loads(child.stdout)
        if isinstance(outcome, ResearchError):
            raise outcome
        return outcome

    return in_background(supervise)


def _as_child() -> None:
    # The answer gets a descriptor of its own, so that whatever a library prints cannot mix with it.
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as answer:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            pickle.dump(run(*pickle.load(sys.stdin.buffer)), answer)
        except ResearchError as error:
            pickle.dump(error, answer)
    # A normal exit would wait for the threads that a stopped run has left on the network.
    os._exit(0)


if __name__ == "__main__":
    _as_child()
