from types import SimpleNamespace

import pytest

from research_assets.providers.pacing import FilePacer
from research_assets_tests.store.processes import together

BOOKER = """
import pathlib, sys, types
from research_assets.providers import pacing
pacing.time = types.SimpleNamespace(time=lambda: 1000)
input("ready\\n")
print(*(pacing.FilePacer(pathlib.Path(sys.argv[1])).book("search", 1) for _ in range(20)))
"""


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1_000_000, time=lambda: clock.now)
    monkeypatch.setattr("research_assets.providers.pacing.time", clock)
    return clock


def test_each_provider_has_its_own_queue_which_empties_with_time(tmp_path, clock):
    pacer = FilePacer(tmp_path)
    assert [pacer.book(name, 2) for name in ("search", "search", "videos", "search")] == [0, 2, 0, 4]
    clock.now += 5
    assert pacer.book("search", 2) == 1


def test_a_clock_that_was_set_back_stalls_nothing(tmp_path, clock):
    FilePacer(tmp_path).book("search", 2)
    clock.now -= 86_400
    assert FilePacer(tmp_path).book("search", 2) == 0


def test_processes_never_book_the_same_slot(tmp_path):
    assert sorted(map(float, "".join(together(BOOKER, tmp_path)).split())) == list(range(40))
