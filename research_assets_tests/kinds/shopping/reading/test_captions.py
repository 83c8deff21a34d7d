from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.kinds.shopping.reading.captions import Captions, spoken_chunks


def test_sounds_and_unprintable_characters_are_dropped():
    lines = [(0, 2, "[Music]"), (2, 2, "♪ ♪"), (4, 2, "[It] is\0\ud800\n\u200bfine")]
    assert [(chunk.start_s, chunk.text) for chunk in spoken_chunks(lines)] == [(4, "[It] is fine")]


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(st.tuples(st.floats(), st.floats(), st.text())))
def test_any_lines_come_in_order_and_survive_storage(lines):
    chunks = spoken_chunks(lines)
    captions = Captions(language="en", source="yt_dlp", chunks=chunks)
    assert Captions.model_validate_json(captions.model_dump_json().encode()) == captions
    assert [chunk.start_s for chunk in chunks] == sorted(chunk.start_s for chunk in chunks)
