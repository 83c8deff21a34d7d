import time
from dataclasses import replace

import pytest

from research_assets.providers.encoders import hub
from research_assets.providers.encoders.catalog import EMBEDDER


def test_a_slow_download_leaves_a_phase_its_time(new_access, monkeypatch):
    now, during = [1000.0], []

    def fetch_for_an_hour(*_):
        now[0] += 3600
        during.append(access.remaining_s)

    monkeypatch.setattr(hub, "_downloads", {})
    monkeypatch.setattr(hub, "_fetch", fetch_for_an_hour)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    access = new_access()
    with pytest.raises(hub.ModelUnavailableError, match="checksum"):
        hub.ensure_files(replace(EMBEDDER, repo_id="acme/slow"), *EMBEDDER.files, download=True)
    now[0] += 100
    assert [*during, access.remaining_s] == [600, 600, 500]
    assert new_access().remaining_s == 600
