import random

import pytest

from research_assets.store.cache import Cache

VALUES = {f"name {n}": f"value {n} ".encode() * (1 + n * 20) for n in range(30)}


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_cache_gives_no_wrong_value_and_is_rebuilt(tmp_path, seed):
    path, chance = tmp_path / "cache.sqlite", random.Random(seed)
    with Cache(path) as cache:
        cache.put(VALUES)
    whole = path.read_bytes()
    for _ in range(25):
        damaged, at = bytearray(whole), chance.randrange(chance.choice((100, 4096, 16_384, len(whole))) - 8)
        damaged[at : at + 8] = chance.randbytes(8)
        path.write_bytes(damaged)
        for _ in range(2):
            with Cache(path) as cache:
                assert all(cache.get(name) in (value, None) for name, value in VALUES.items())
                cache.put(VALUES)
        with Cache(path) as cache:
            assert {name: cache.get(name) for name in VALUES} == VALUES


def test_old_and_surplus_entries_expire(tmp_path):
    with Cache(path := tmp_path / "cache.sqlite") as cache:
        cache.put(VALUES)
    with Cache(path, max_entries=2) as cache:
        assert list(filter(cache.get, VALUES)) == list(VALUES)[-2:]
    with Cache(path, max_age_s=-1) as cache:
        assert not any(map(cache.get, VALUES))


def test_a_cache_directory_that_others_could_read_is_closed(tmp_path):
    tmp_path.chmod(0o755)
    with Cache(tmp_path / "cache.sqlite"):
        assert tmp_path.stat().st_mode & 0o777 == 0o700
