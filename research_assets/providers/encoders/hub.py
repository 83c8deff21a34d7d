"""Finds an encoder's files in the Hugging Face cache, and downloads those that are missing or damaged."""

import hashlib
import math
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from research_assets.errors import ResearchError
from research_assets.providers.background import in_background
from research_assets.providers.encoders.catalog import EncoderSpec, HubFile

if TYPE_CHECKING:
    from rich.console import Console

_FIRST_ANSWER_S = 4
_SLOW_MIRROR_FIRST_ANSWER_S = 15

_one_download = threading.Lock()
_downloads: dict[float, float] = {}
"""When each began and ended."""


class ModelUnavailableError(ResearchError):
    """The message says why, in a sentence fit for the report."""


def cached_path(spec: EncoderSpec, file: HubFile) -> Path:
    """Where `hf_hub_download` puts the file. Its own lookup is slow to import, and can make a request."""
    from huggingface_hub.constants import HF_HUB_CACHE

    return Path(HF_HUB_CACHE, f"models--{spec.repo_id.replace('/', '--')}", "snapshots", spec.revision, file.name)


def is_cached(spec: EncoderSpec) -> bool:
    """Whether every file is there at its full size. Their content is checked on loading."""
    try:
        return all(cached_path(spec, file).stat().st_size == file.size for file in spec.files)
    except OSError:
        return False


def ensure_files(spec: EncoderSpec, *files: HubFile, download: bool) -> None:
    """Returns once the cache holds these files intact. If it does already, no request is made."""
    if all(has_checksum(cached_path(spec, file), file.sha256) for file in files):
        return
    if not download:
        raise ModelUnavailableError(f"{spec.title} is damaged or not downloaded.")
    try:
        _download(spec)
    # The hub client's errors share no base class, and change with its HTTP library.
    except Exception as error:
        raise ModelUnavailableError(f"{spec.title} could not be downloaded: {_cause(error)}.") from error
    if not all(has_checksum(cached_path(spec, file), file.sha256) for file in files):
        raise ModelUnavailableError(f"{spec.title} arrived damaged: its checksum is wrong.")


def has_checksum(path: Path, sha256: str) -> bool:
    try:
        with path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == sha256
    except OSError:
        return False


def download_time_s() -> float:
    """How long this process has spent downloading models, which counts against no phase's deadline."""
    return sum(min(end, time.monotonic()) - start for start, end in _downloads.copy().items())


@cache
def stderr_console() -> "Console":
    """The one console for live displays on stderr. Two would overwrite each other's lines."""
    from rich.console import Console

    return Console(stderr=True)


def _download(spec: EncoderSpec) -> None:
    """Fetches all of the model's files that are missing or damaged."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise ConnectionError("HF_HUB_OFFLINE is set")
    constants.HF_HUB_DISABLE_TELEMETRY = True
    # The usual 10 MB would leave the bar standing for minutes on a slow line.
    constants.DOWNLOAD_CHUNK_SIZE = min(constants.DOWNLOAD_CHUNK_SIZE, 2**18)

    # The client retries a dead network for half a minute, and has no timeout for the name lookup.
    url = hf_hub_url(spec.repo_id, spec.tokenizer.name, revision=spec.revision)
    deadline_s = _SLOW_MIRROR_FIRST_ANSWER_S if os.environ.get("HF_HUB_ETAG_TIMEOUT") else _FIRST_ANSWER_S
    in_background(lambda: get_hf_file_metadata(url, token=False, timeout=deadline_s)).result(deadline_s)

    with _one_download:
        notice = f"Downloading the {spec.purpose} model {spec.repo_id} ({spec.megabytes} MB), once."
        print(notice, file=sys.stderr, flush=True)
        _downloads[start := time.monotonic()] = math.inf
        try:
            for file in spec.files:
                _fetch(spec, file)
        finally:
            _downloads[start] = time.monotonic()


def _fetch(spec: EncoderSpec, file: HubFile) -> None:
    """Takes as long as bytes arrive, and continues an earlier run's download, which `hf_hub_download` does not."""
    from filelock import FileLock
    from huggingface_hub import hf_hub_url
    from huggingface_hub.file_download import http_get

    path = cached_path(spec, file)
    partial = path.with_name(f"{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    # Processes that start together share one download.
    with FileLock(f"{partial}.lock"):
        if has_checksum(path, file.sha256):
            return
        with partial.open("ab") as content:
            if content.tell() < file.size:
                url = hf_hub_url(spec.repo_id, file.name, revision=spec.revision)
                bar: Any = _progress_bar
                http_get(url, content, resume_size=content.tell(), expected_size=file.size, tqdm_class=bar)
        partial.replace(path)


@contextmanager
def _progress_bar(total: int, initial: int, **_: object) -> Iterator[SimpleNamespace]:
    """What the hub client takes for a tqdm bar. It shows on a terminal only, below a mission's own progress."""
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn, TransferSpeedColumn

    columns = BarColumn(), DownloadColumn(), TransferSpeedColumn(), TimeRemainingColumn()
    bar = Progress(*columns, console=stderr_console(), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=total, completed=initial)
    with bar if bar.console.is_terminal else nullcontext():
        yield SimpleNamespace(update=lambda size: bar.advance(task, size))


def _cause(error: Exception) -> str:
    """Short, and without the mirror's address or a local path, since it is shown in the report."""
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the hub answered with status {status}"
    if type(error) is ConnectionError:
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return f"the connection to the hub failed ({type(error).__name__})"
