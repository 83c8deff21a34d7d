import pytest

from research_assets.store.lease import Lease, LeaseLostError, MissionBusyError, hold_lease, is_leased, revoke_lease
from research_assets_tests.store.processes import python

HOLDER = """
import pathlib, sys
from research_assets.store.lease import hold_lease
from research_assets.store.run_dir import RunDir
with hold_lease(RunDir(pathlib.Path(sys.argv[1])), "elsewhere"):
    input("held\\n")
"""


def test_a_second_run_is_refused_and_the_first_keeps_its_lease(run_dir):
    with hold_lease(run_dir, "first") as lease:
        with pytest.raises(MissionBusyError, match="research cancel mission"), hold_lease(run_dir, "b", patience_s=0):
            pass
        assert lease.valid
    assert not is_leased(run_dir)


@pytest.mark.parametrize(
    "write",
    [
        lambda lease, path: lease.write(path, b"orphan"),
        lambda lease, path: lease.append(path, "orphan"),
        lambda lease, path: lease.remove(path),
    ],
)
def test_an_orphan_cannot_touch_what_a_newer_run_wrote(run_dir, write):
    path = run_dir.path / "file"
    with hold_lease(run_dir, "old") as orphan:
        pass
    with hold_lease(run_dir, "new") as lease:
        lease.write(path, b"newer")
        with pytest.raises(LeaseLostError):
            write(orphan, path)
    assert {file.name: file.read_bytes() for file in run_dir.path.iterdir() if file.is_file()} == {"file": b"newer"}


def test_a_revoked_lease_stops_writing_at_once(run_dir):
    with hold_lease(run_dir, "run") as lease:
        revoke_lease(run_dir)
        with pytest.raises(LeaseLostError):
            lease.write(run_dir.path / "file", b"late")


def test_a_step_writes_only_while_the_holders_process_lives(run_dir):
    step, path, draft = Lease(run_dir, "elsewhere"), run_dir.path / "file", run_dir.path / ".left.draft"
    with python(HOLDER, run_dir.path) as holder:
        assert holder.stdout.readline() == "held\n"
        step.write(path, b"in time")
        draft.touch()
        holder.kill()
    with pytest.raises(LeaseLostError):
        step.write(path, b"too late")
    with hold_lease(run_dir, "next", patience_s=0) as lease:
        assert (lease.predecessor, path.read_bytes(), draft.exists()) == ("elsewhere", b"in time", False)
