"""Loads each encoder once for the life of the process. Nothing heavy is imported before that."""

import threading
import time
from collections import defaultdict
from typing import TYPE_CHECKING

from research_assets.providers.background import in_background
from research_assets.providers.encoders.catalog import EncoderSpec
from research_assets.providers.encoders.hub import ModelUnavailableError, is_cached

if TYPE_CHECKING:
    from research_assets.providers.encoders.encoder import Encoder

# Long enough that a mission waits for a dead network once, short enough that a long-lived worker recovers.
_RETRY_AFTER_S = 600

_locks: dict[EncoderSpec, threading.Lock] = defaultdict(threading.Lock)
_loaded: dict[EncoderSpec, "Encoder"] = {}
_failures: dict[EncoderSpec, tuple[float, str]] = {}


def preload(spec: EncoderSpec) -> None:
    if is_cached(spec):
        in_background(lambda: load_encoder(spec, download=False))


def load_encoder(spec: EncoderSpec, *, download: bool) -> "Encoder":
    """Only `download` allows a request. Raises `ModelUnavailableError`."""
    if spec in _loaded:
        return _loaded[spec]
    # Before the lock, so as not to wait for another thread's download.
    if not download and not is_cached(spec):
        raise ModelUnavailableError(f"{spec.title} is not downloaded.")
    with _locks[spec]:
        retry_at, reason = _failures.get(spec, (0.0, ""))
        if download and time.monotonic() < retry_at:
            raise ModelUnavailableError(reason)
        if spec not in _loaded:
            from research_assets.providers.encoders.encoder import Encoder

            try:
                _loaded[spec] = Encoder(spec, download=download)
            except ModelUnavailableError as error:
                _failures[spec] = (time.monotonic() + _RETRY_AFTER_S * download, str(error))
                raise
        return _loaded[spec]
