from dataclasses import replace

import pytest

from research_assets.providers.access import concurrently
from research_assets.providers.http import unreachable
from research_assets.store.evidence import Reply, Request
from research_assets.store.lease import LeaseLostError, revoke_lease


def ask(access, query, provider="engine", **options):
    return access.ask(Request("search", provider, str(query)), lambda: Reply("ok"), **options)


def test_the_cap_on_paid_calls_holds_across_threads_and_runs_until_it_is_raised(new_access):
    def answered(access):
        return sum(entry.status == "ok" for entry in concurrently(lambda n: ask(access, n, paid=True), range(6)))

    assert [answered(new_access(max_paid_calls=cap)) for cap in (2, 2, 3)] == [2, 2, 3]


def test_a_dead_provider_is_given_up_on_for_this_run_only(new_access):
    access = new_access()
    access.ask(Request("search", "engine", "first"), lambda: Reply("blocked", reason="refused", stops_provider=True))
    entry = ask(access, "second")
    assert (entry.status, entry.reason) == ("not_sent", "refused")
    assert ask(access, "second", provider="other").status == "ok"
    assert ask(new_access(), "second").status == "ok"


def test_past_the_deadline_only_recorded_answers_are_given(new_access):
    access = new_access()
    ask(access, "early")
    late = replace(access, deadline=0)
    assert ask(late, "early").status == "ok"
    entry = ask(late, "late")
    assert (entry.status, entry.retryable) == ("not_sent", True)


def test_a_cancelled_run_stops_waiting_and_asks_nothing(new_access, run_dir):
    access = new_access()
    revoke_lease(run_dir)
    with pytest.raises(LeaseLostError):
        access.wait(30)
    with pytest.raises(LeaseLostError):
        access.ask(Request("search", "engine", "late"), pytest.fail)


def test_a_request_that_is_not_sent_has_the_code_of_the_failure_that_stopped_it(new_access):
    access = new_access()
    access.ask(Request("search", "engine", "first"), lambda: unreachable("the engine", "no route"))
    entry = access.ask(Request("search", "engine", "second"), lambda: Reply("ok"))
    assert (entry.status, entry.code) == ("not_sent", "unreachable")
