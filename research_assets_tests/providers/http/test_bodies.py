import gzip
import tracemalloc
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from research_assets.providers.http.bodies import BodyError, read_body

PACKERS = [
    ("", bytes),
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-zlib.MAX_WBITS)),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.binary(max_size=50), st.integers(1, 5000), st.integers(1, 999), st.sampled_from(PACKERS))
def test_a_body_arrives_whole_however_it_is_packed_and_split(pattern, repeats, step, packer):
    encoding, pack = packer
    packed = pack(pattern * repeats)
    chunks = [packed[start : start + step] for start in range(0, len(packed), step)]
    assert read_body(chunks, encoding, 1_000_000, truncate=False) == pattern * repeats


def test_a_compression_bomb_is_never_unpacked_far_past_the_limit():
    bomb = gzip.compress(bytes(30_000_000), 1)
    tracemalloc.start()
    try:
        with pytest.raises(BodyError, match="unpacks to more than the limit of 1 MB"):
            read_body([bomb], "gzip", 1_000_000, truncate=False)
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


def test_the_limit_itself_is_allowed_and_truncation_keeps_the_start():
    assert read_body([b"abc", b"de"], "", 5, truncate=False) == b"abcde"
    assert read_body([b"abc", b"de"], "", 4, truncate=True) == b"abcd"


@pytest.mark.parametrize(
    ("body", "encoding", "complaint"),
    [
        (gzip.compress(b"words " * 99, mtime=0)[:-9], "gzip", "cut its reply short"),
        (b"\x1f\x8bnot really", "gzip", "damaged"),
        (b"anything", "br", "not asked for"),
    ],
)
def test_a_body_that_cannot_be_unpacked_says_why(body, encoding, complaint):
    with pytest.raises(BodyError, match=complaint):
        read_body([body], encoding, 1000, truncate=False)
