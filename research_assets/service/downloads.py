"""The local models' download, as any process can follow it by the files in the cache."""

import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from research_assets.providers.background import in_background
from research_assets.providers.encoders.catalog import MODELS, MULTILINGUAL, EncoderSpec
from research_assets.providers.encoders.hub import cached_path, ensure_files, is_cached
from research_assets.settings import Settings, locale_region

_STALLED_AFTER_S = 15
_started: list[Future[None]] = []


@dataclass(frozen=True)
class Download:
    spec: EncoderSpec
    megabytes: int
    """How many have arrived."""
    is_arriving: bool


def models_for(settings: Settings) -> list[EncoderSpec]:
    is_english = (settings.region or locale_region() or "en").startswith("en")
    return [spec for spec in MODELS if not (is_english and spec is MULTILINGUAL)]


def missing_models(settings: Settings) -> list[Download]:
    """Those that this region needs, and any other that a run is fetching."""
    missing = (_progress_of(spec) for spec in MODELS if not is_cached(spec))
    return [each for each in missing if each.is_arriving or each.spec in models_for(settings)]


def start_download(settings: Settings) -> None:
    def fetch() -> None:
        for each in missing_models(settings):
            ensure_files(each.spec, *each.spec.files, download=True)

    if not is_downloading():
        _started[:] = [in_background(fetch)]


def is_downloading() -> bool:
    return any(not each.done() for each in _started)


def download_error() -> str:
    """Why this process's last download stopped, if it failed."""
    return next((str(each.exception() or "") for each in _started if each.done()), "")


def _progress_of(spec: EncoderSpec) -> Download:
    size, last_write = 0, 0.0
    for file in spec.files:
        for ending in ("", ".partial"):
            with suppress(OSError):
                status = (path := cached_path(spec, file)).with_name(path.name + ending).stat()
                size, last_write = size + status.st_size, max(last_write, status.st_mtime)
    return Download(spec, min(round(size / 1e6), spec.megabytes), time.time() - last_write < _STALLED_AFTER_S)
