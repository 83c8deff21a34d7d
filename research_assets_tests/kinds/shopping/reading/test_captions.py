import json
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.captions import Captions, parse_captions, stored_captions

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
spoken_lines = st.lists(st.sampled_from(["no", "it's loud", "salt & pepper", "très bien", "a < b"]), max_size=12)


def cue(start_s, end_s, *lines):
    return f"00:{start_s:06.3f} --> 00:{end_s:06.3f} align:start\n" + "\n".join(lines) + "\n\n"


def json3(lines):
    return json.dumps({"events": [{"tStartMs": i * 2000, "segs": [{"utf8": line}]} for i, line in enumerate(lines)]})


def srv1(lines):
    texts = (f'<text start="{i * 2}">{escape(escape(line))}</text>' for i, line in enumerate(lines))
    return f'<?xml version="1.0" encoding="utf-8" ?><transcript>{"".join(texts)}</transcript>'


def srv3(lines):
    texts = (f'<p t="{i * 2000}" d="2000"><s>{escape(line)}</s></p><p t="1">\n</p>' for i, line in enumerate(lines))
    return f"<timedtext><body>{''.join(texts)}</body></timedtext>"


def written_vtt(lines):
    return "WEBVTT\n\n" + "".join(f"{i}\n" + cue(i * 2, i * 2 + 2, escape(line)) for i, line in enumerate(lines))


def rolling_vtt(lines):
    text, previous = "WEBVTT\nKind: captions\n\n", " "
    for i, line in enumerate(map(escape, lines)):
        text += cue(i * 2, i * 2 + 1.99, previous, f"<00:00:01.200><c>{line}</c>")
        text += cue(i * 2 + 1.99, i * 2 + 2, line, " ")
        previous = line
    return text


def said(text):
    return [(chunk.start_s, chunk.text) for chunk in parse_captions(text.encode())]


@pytest.mark.parametrize("write", [json3, srv1, srv3, written_vtt, rolling_vtt])
@seeded
@given(lines=spoken_lines)
def test_every_format_gives_each_line_as_often_as_it_was_said(write, lines):
    assert said(write(lines)) == [(i * 2, line) for i, line in enumerate(lines)]


def test_lines_that_roll_up_without_a_flash_are_given_once():
    cues = cue(0, 1, "one") + cue(1, 2, "one", "two") + cue(2, 3, "one", "two", "three") + cue(3, 4, "three", "four")
    assert said("\ufeffWEBVTT\n\n" + cues) == [(0, "one"), (1, "two"), (2, "three"), (3, "four")]


def test_hours_and_durations_are_read():
    (chunk,) = parse_captions(b"WEBVTT\r\n\r\n01:02:03.500 --> 01:02:05.000\r\n<v Ann>late</v>\r\n")
    assert (chunk.start_s, chunk.duration_s, chunk.text) == (3723.5, 1.5, "late")


def test_sounds_and_unprintable_characters_are_dropped():
    assert said(json3(["[Music]", "♪ ♪", "[It] is\0\ud800\nfine"])) == [(4, "[It] is fine")]


@pytest.mark.parametrize(
    "text",
    ["", "<p>Log in", "[" * 50_000, '<!DOCTYPE t [<!ENTITY a "b">]><t><text start="1">&a;</text></t>'],
    ids=["nothing", "broken markup", "deep nesting", "entities"],
)
def test_anything_else_has_no_lines(text):
    assert said(text) == []


@seeded
@given(st.lists(st.tuples(st.none() | st.floats() | st.integers() | st.text(), st.floats(), st.text())))
def test_any_events_give_ordered_lines_that_survive_storage(events):
    listed = [{"tStartMs": start, "dDurationMs": shown, "segs": [{"utf8": text}, 3]} for start, shown, text in events]
    chunks = parse_captions(json.dumps({"events": listed}).encode())
    captions = Captions(language="en", source="yt_dlp", chunks=chunks)
    assert stored_captions(captions.model_dump_json().encode()) == captions
    assert [chunk.start_s for chunk in chunks] == sorted(chunk.start_s for chunk in chunks)
