"""The cache gives the same values whether it looks keys up or reads a whole table."""

import contextlib
import sqlite3

import pytest

from kg_action.extract.cache import SECTIONS, Cache, CacheFailure

STORED = {f"key {number}": b"value %d" % number for number in range(3000)}


@pytest.fixture
def cache(tmp_path):
    with contextlib.closing(Cache(tmp_path / "cache.sqlite")) as cache:
        for key, value in STORED.items():
            cache.put(SECTIONS, key, value)
        cache.flush()
        yield cache


@pytest.mark.parametrize("number", [10, 1000, 2500])
def test_only_the_keys_asked_for_are_found_and_a_new_value_comes_first(cache, number):
    keys = list(STORED)[:number]
    cache.put(SECTIONS, "key 3", b"newer")
    assert cache.find(SECTIONS, [*keys, "absent"]) == {key: STORED[key] for key in keys} | {"key 3": b"newer"}


@pytest.mark.parametrize("number", [10, 1000, 2500])
def test_a_damaged_value_fails_only_those_who_ask_for_it(cache, tmp_path, number):
    with contextlib.closing(sqlite3.connect(tmp_path / "cache.sqlite")) as database, database:
        database.execute(f"UPDATE {SECTIONS} SET value = x'00' WHERE key = 'key 0'")
    keys = list(STORED)[:number]
    assert len(cache.find(SECTIONS, keys[1:])) == number - 1
    with pytest.raises(CacheFailure):
        cache.find(SECTIONS, keys)
