"""Each text's vector, kept under the home directory so that no text is encoded twice."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from research_assets.store.cache import Cache
from research_assets.store.run_dir import RunDir

_CHUNK = 128


def cached(
    path: Path | None,
    model: str,
    texts: Sequence[str],
    compute: Callable[[Sequence[str]], list[bytes]],
    on_progress: Callable[[int, int], None],
    mission: RunDir | None = None,
) -> list[bytes]:
    """The texts' vectors, computing only those that the cache at `path` lacks."""
    with Cache(path, mission) if path else nullcontext() as cache:
        known = {text: vector for text in texts if cache and (vector := cache.get(f"{model}\n{text}"))}
        missing = [text for text in dict.fromkeys(texts) if text not in known]
        for start in range(0, len(missing), _CHUNK):
            on_progress(start, len(missing))
            chunk = missing[start : start + _CHUNK]
            known.update(zip(chunk, compute(chunk), strict=True))
            if cache:
                cache.put({f"{model}\n{text}": known[text] for text in chunk})
    return [known[text] for text in texts]
