"""Caption files (json3, WebVTT, srv1 and srv3 XML) as timed lines of plain text."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal
from xml.etree import ElementTree

from research_assets.kinds.shopping.models.videos import Chunk
from research_assets.models.base import Model

CaptionSource = Literal["youtube_transcript_api", "yt_dlp"]

_LONGEST_VIDEO_S = 1e6
# Automatic WebVTT shows each finished line again for 10 ms, while it rolls up.
_FLASH_S = 0.05
_LINES_ON_SCREEN = 4

_CLOCK = r"(?:(\d{1,4}):)?(\d\d):(\d\d[.,]\d{3})"
_TIMING = re.compile(rf"\s*{_CLOCK}\s+-->\s+{_CLOCK}")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,200}>|<[\d:.]{5,14}>")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_ONLY_A_SOUND = re.compile(r"(?:\[[^\[\]]*+\]|[♪♫>\s-])*+")


class Captions(Model):
    """One video's captions, as `evidence/` keeps them."""

    language: str
    source: CaptionSource
    chunks: list[Chunk]


def stored_captions(body: bytes) -> Captions:
    """Raises ValueError if the body is anything else."""
    return Captions.model_validate_json(body)


def parse_captions(body: bytes) -> list[Chunk]:
    """The spoken lines of a file in any of the formats. Empty if it is in none."""
    text = body.decode("utf-8-sig", "replace").lstrip()
    if text.startswith("WEBVTT"):
        return spoken_chunks(_without_rolling_lines(_vtt_cues(text)))
    return spoken_chunks(_xml_lines(text) if text.startswith("<") else _json3_lines(text))


def spoken_chunks(lines: Iterable[tuple[float, float, str]]) -> list[Chunk]:
    """Lines given as start, duration and text: in order, each on one line, and without "[Music]"."""
    chunks = []
    for start_s, duration_s, raw in lines:
        text = " ".join(_UNPRINTABLE.sub(" ", raw).split())
        if 0 <= start_s <= _LONGEST_VIDEO_S and not _ONLY_A_SOUND.fullmatch(text):
            shown_s = duration_s if 0 <= duration_s <= _LONGEST_VIDEO_S else 0
            chunks.append(Chunk(start_s=round(start_s, 3), duration_s=round(shown_s, 3), text=text))
    return sorted(chunks, key=lambda chunk: chunk.start_s)


def _json3_lines(text: str) -> Iterator[tuple[float, float, str]]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        return
    for event in _objects(document, "events"):
        said = "".join(piece for part in _objects(event, "segs") if isinstance(piece := part.get("utf8"), str))
        yield _number(event.get("tStartMs")) / 1000, _number(event.get("dDurationMs")) / 1000, said


def _objects(parent: object, key: str) -> list[dict[str, object]]:
    children = parent.get(key) if isinstance(parent, dict) else None
    return [child for child in children if isinstance(child, dict)] if isinstance(children, list) else []


def _xml_lines(text: str) -> Iterator[tuple[float, float, str]]:
    if "<!ENTITY" in text:
        return
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError:
        return
    for line in root.findall("text"):
        # srv1 holds HTML, escaped a second time.
        yield _number(line.get("start")), _number(line.get("dur")), _plain("".join(line.itertext()))
    for line in root.findall("body/p"):
        yield _number(line.get("t")) / 1000, _number(line.get("d")) / 1000, "".join(line.itertext())


def _number(value: object) -> float:
    """Negative where there is none."""
    try:
        return float(str(value))
    except ValueError:
        return -1


def _plain(markup: str) -> str:
    text = _TAG.sub("", markup)
    try:
        return html.unescape(text).strip()
    except ValueError:  # A character reference of thousands of digits.
        return ""


@dataclass
class _Cue:
    start_s: float
    end_s: float
    lines: list[str] = field(default_factory=list)

    @property
    def is_flash(self) -> bool:
        return self.end_s - self.start_s < _FLASH_S


def _vtt_cues(text: str) -> list[_Cue]:
    cues: list[_Cue] = []
    in_cue = False
    for line in text.splitlines():
        if timing := _TIMING.match(line):
            cues.append(_Cue(_seconds(*timing.group(1, 2, 3)), _seconds(*timing.group(4, 5, 6))))
            in_cue = True
        elif not line:  # A line that holds one space does not end a cue.
            in_cue = False
        elif in_cue and (said := _plain(line)):
            cues[-1].lines.append(said)
    return cues


def _seconds(hours: str | None, minutes: str, seconds: str) -> float:
    return int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))


def _without_rolling_lines(cues: Iterable[_Cue]) -> Iterator[tuple[float, float, str]]:
    previous = _Cue(0, 0)
    for cue in cues:
        yield cue.start_s, cue.end_s - cue.start_s, " ".join(cue.lines[_lines_carried_over(previous, cue) :])
        previous = cue


def _lines_carried_over(previous: _Cue, cue: _Cue) -> int:
    """How many of the cue's first lines were already on screen."""
    said_again = cue.lines == previous.lines and not (cue.is_flash or previous.is_flash)
    if said_again or cue.start_s > previous.end_s + _FLASH_S:
        return 0
    most = min(len(previous.lines), len(cue.lines), _LINES_ON_SCREEN)
    return next((count for count in range(most, 0, -1) if previous.lines[-count:] == cue.lines[:count]), 0)
