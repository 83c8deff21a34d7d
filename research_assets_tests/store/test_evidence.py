import gzip

import pytest

from research_assets.providers.access import concurrently
from research_assets.store.blobs import MissingEvidenceError, blob_path, read_blob
from research_assets.store.evidence import NO_RECORDING, Evidence, Index, Reply, Request
from research_assets.store.rounds import index_path
from research_assets_tests.store.processes import together

PAGE = Request("page", "web", "https://shop.example/kettle")
STEP = """
import pathlib, sys
from research_assets.store.evidence import Evidence, Reply, Request
from research_assets.store.lease import Lease
from research_assets.store.run_dir import RunDir
evidence = Evidence(Lease(RunDir(pathlib.Path(sys.argv[1])), sys.argv[2]), 1)
input("ready\\n")
for number in range(10):
    evidence.recorded(Request("page", "web", str(number)), lambda: print(number) or Reply("ok", b"body"))
"""


def answer(evidence, body):
    return evidence.body(evidence.recorded(PAGE, lambda: Reply("ok", body)))


def test_threads_that_want_one_page_fetch_it_once(new_access):
    lease, fetched = new_access().evidence.lease, []
    concurrently(lambda n: Evidence(lease, 1).recorded(PAGE, lambda: fetched.append(n) or Reply("ok")), range(8))
    assert len(fetched) == 1


def test_processes_that_want_the_same_pages_fetch_each_once(new_access, run_dir):
    printed = together(STEP, run_dir.path, new_access().evidence.lease.token)
    assert sorted("".join(printed).split()) == list("0123456789")


def test_a_later_run_reuses_the_round_and_a_new_round_asks_again(new_access):
    answer(new_access().evidence, b"first")
    later = new_access().evidence
    assert (answer(later, b"second"), answer(Evidence(later.lease, 2), b"third")) == (b"first", b"third")


@pytest.mark.parametrize(("retryable", "later"), [(True, b"better"), (False, b"")])
def test_only_a_later_run_retries_and_only_what_is_retryable(new_access, retryable, later):
    evidence = new_access().evidence
    evidence.recorded(PAGE, lambda: Reply("blocked", retryable=retryable))
    assert answer(evidence, b"better") == b""
    assert answer(new_access().evidence, b"better") == later


def test_a_replay_repeats_failures_and_asks_nothing(new_access):
    new_access().evidence.recorded(PAGE, lambda: Reply("retry", reason="throttled", retryable=True))
    replay = new_access(replaying=True).evidence
    assert replay.recorded(PAGE, pytest.fail).reason == "throttled"
    assert replay.recorded(Request("page", "web", "other"), pytest.fail).reason == NO_RECORDING


def test_a_torn_index_line_costs_only_its_own_request(new_access, run_dir):
    evidence, path = new_access().evidence, index_path(run_dir, 1)
    evidence.recorded(Request("page", "web", "earlier"), lambda: Reply("empty"))
    answer(evidence, b"first")
    path.write_bytes(path.read_bytes()[:-20])
    assert answer(new_access().evidence, b"second") == b"second"
    assert [entry.target for entry in Index(path).entries()] == ["earlier", PAGE.target]


def test_an_altered_blob_is_noticed_and_fetched_again(new_access, run_dir):
    entry = new_access().evidence.recorded(PAGE, lambda: Reply("ok", b"true"))
    blob_path(run_dir, entry.sha256).write_bytes(gzip.compress(b"false"))
    with pytest.raises(MissingEvidenceError, match="altered"):
        read_blob(run_dir, entry.sha256)
    assert answer(new_access().evidence, b"true") == b"true"


def test_neither_a_secret_nor_a_lone_surrogate_is_stored(new_access):
    evidence = new_access(serpapi_api_key="planted-key").evidence
    entry = evidence.recorded(PAGE, lambda: Reply("give_up", b"key=planted-key", reason="bad planted-key \ud83d"))
    assert (evidence.body(entry), entry.reason) == (b"key=***", "bad *** ?")


def test_a_request_that_a_replay_cannot_find_has_a_code(new_access):
    assert new_access(replaying=True).evidence.recorded(PAGE, lambda: Reply("ok")).code == "unrecorded"


def test_a_code_is_stored_whatever_the_wording(new_access, run_dir):
    new_access().evidence.recorded(PAGE, lambda: Reply("give_up", code="gone", reason="other words"))
    assert Index(index_path(run_dir, 1)).get(PAGE.key).code == "gone"


def test_a_failure_without_a_code_is_given_none_by_its_wording(new_access, run_dir):
    # A search engine's 404 does not say that the results are gone, so the earlier ones must still be carried over.
    new_access().evidence.recorded(PAGE, lambda: Reply("give_up", reason="Yahoo has no such page (HTTP 404)"))
    assert Index(index_path(run_dir, 1)).get(PAGE.key).code is None
