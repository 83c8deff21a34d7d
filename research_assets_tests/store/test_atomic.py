import errno
import os

import pytest

from research_assets.store.atomic import StorageError, write_atomically


def test_a_full_disk_is_named_and_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write_atomically(tmp_path / "file", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="Free some disk space"):
        write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_write_replaces_the_file_whole(tmp_path):
    for content in (b"a longer text", b"short"):
        write_atomically(tmp_path / "new" / "file", content)
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == [b"short"]
