"""A video's captions as timed lines of plain text."""

import re
from collections.abc import Iterable
from typing import Literal

from research_assets.kinds.shopping.models.videos import Chunk
from research_assets.models.base import Model
from research_assets.providers.replies import one_line

CaptionSource = Literal["youtube_transcript_api", "yt_dlp"]

_MAX_VIDEO_S = 1e6
_INVISIBLE = re.compile("[\u200b\ufeff]")
_ONLY_A_SOUND = re.compile(r"(?:\[[^\[\]]*+\]|[♪♫>\s-])*+")


class Captions(Model):
    """One video's captions, as `evidence/` keeps them."""

    language: str
    source: CaptionSource
    chunks: list[Chunk]


def spoken_chunks(lines: Iterable[tuple[float, float, str]]) -> list[Chunk]:
    """Lines given as start, duration and text: in order, each on one line, and without "[Music]"."""
    chunks = []
    for start_s, duration_s, raw in lines:
        text = one_line(_INVISIBLE.sub(" ", raw))
        if 0 <= start_s <= _MAX_VIDEO_S and not _ONLY_A_SOUND.fullmatch(text):
            shown_s = duration_s if 0 <= duration_s <= _MAX_VIDEO_S else 0
            chunks.append(Chunk(start_s=round(start_s, 3), duration_s=round(shown_s, 3), text=text))
    return sorted(chunks, key=lambda chunk: chunk.start_s)
