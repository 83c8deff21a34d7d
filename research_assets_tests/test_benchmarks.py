"""The benchmarks reach into the package, so a rename there must fail here. Nothing is timed."""

import pytest

from benchmarks.__main__ import parse_options
from benchmarks.growth import Size, mission_cpu_s


def test_without_the_saved_sources_it_says_what_cannot_be_measured_and_why(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["bench", "growth", "scan", f"--shared={tmp_path / 'none'}"])
    with pytest.raises(SystemExit):
        parse_options()
    assert f"Cannot measure scan: {tmp_path / 'none'} is not there." in capsys.readouterr().err


def test_the_generated_mission_prices_every_candidate_and_verifies(monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    assert mission_cpu_s(Size(history=2), seed=1) > 0
