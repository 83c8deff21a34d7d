from datetime import timedelta

import pytest

from research_assets.engine.watches import due_missions, next_due, save_watch
from research_assets.errors import BadInputError
from research_assets.schema import Watch
from research_assets.store.run_dir import RunDir
from research_assets_tests.support import artifacts as a


@pytest.mark.parametrize(
    ("every", "hours"),
    [("30m", 0.5), (" 6 H ", 6), ("1d", 24), ("2w", 336), ("0 9 * * *", 24), ("0 7 * * mon", 4 * 24 + 22)],
)
def test_a_cadence_is_an_interval_or_a_cron_expression(every, hours):
    assert next_due(every, a.NOW) == a.NOW + timedelta(hours=hours)


@pytest.mark.parametrize("every", ["", "0d", "-1d", "1.5h", "often", "61 * * * *", "0 0 30 2 *"])
def test_a_cadence_that_makes_no_sense_is_refused(every):
    with pytest.raises(BadInputError, match="neither an interval"):
        next_due(every, a.NOW)


def test_the_longest_overdue_comes_first_and_a_broken_watch_stops_no_other(tmp_path):
    for name, every, days in [("a-late", "1d", 2), ("b-later", "1d", 90), ("c-fresh", "1w", 2), ("d-bad", "often", 2)]:
        save_watch(RunDir.of(tmp_path, name), Watch(mission_id=name, every=every, last_attempt_at=a.days_ago(days)))
    due, [problem] = due_missions(tmp_path, a.NOW)
    assert [run_dir.name for run_dir in due] == ["b-later", "a-late"]
    assert problem.startswith("d-bad: ")
