from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save_file

from research_assets.providers.encoders.catalog import JUDGE, RERANKER
from research_assets.providers.encoders.hub import ModelUnavailableError
from research_assets.providers.encoders.weights import ensure_weights, stored_arrays
from research_assets_tests.support.local_models import real_model


@pytest.fixture
def make(monkeypatch, tmp_path):
    real_model(RERANKER)
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", tmp_path / "assets")
    return lambda *_: ensure_weights(RERANKER, download=False) / "weights.bin"


def test_weights_are_made_once_by_callers_that_start_together(make, monkeypatch):
    made = []
    monkeypatch.setattr(
        "research_assets.providers.encoders.weights.stored_arrays", lambda *args: made.append(1) or stored_arrays(*args)
    )
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(make, range(3))) == {make()}
    assert len(made) == 1


def test_damaged_weights_are_made_again(make):
    make()
    path = make()
    whole = path.read_bytes()
    path.write_bytes(bytes(100) + whole[100:])
    assert make().read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_named(make, tmp_path):
    (tmp_path / "assets").touch()
    with pytest.raises(ModelUnavailableError, match="could not be saved in HF_ASSETS_CACHE"):
        make()


def test_an_adapter_is_added_to_the_publishers_tensors(tmp_path, monkeypatch):
    save_file({"kept": np.float32([1, 2]), "tuned": np.ones((2, 2), np.float32)}, tmp_path / "base")
    adapter = {"tuned.up": np.int8([[2], [0]]), "tuned.down": np.int8([[-127, 39]]), "tuned.scale": np.float32([0.5])}
    save_file(adapter, tmp_path / "judge.adapter")
    monkeypatch.setattr("research_assets.providers.encoders.weights.GRAPHS", tmp_path)
    monkeypatch.setattr("research_assets.providers.encoders.weights.cached_path", lambda *_: tmp_path / "base")
    arrays = dict(stored_arrays({"kept": False, "tuned": True}, JUDGE))
    assert arrays["kept"].tolist() == [1, 2]
    np.testing.assert_allclose(arrays["tuned"] * arrays["tuned.scale"][:, None], [[-126, 40], [1, 1]])
