from research_assets.store.history import REVISIONS_KEPT, archive, revisions
from research_assets.store.lease import hold_lease


def test_the_latest_revisions_are_kept_in_order_and_a_repeat_only_once(run_dir):
    contents = [str(number).encode() for number in range(REVISIONS_KEPT + 2)]
    with hold_lease(run_dir, "run") as lease:
        for content in (*contents, contents[-1]):
            archive(lease, "prices.json", content)
    assert [path.read_bytes() for path in revisions(run_dir, "prices.json")] == contents[2:]
