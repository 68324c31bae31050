"""A state records one finished build: for each source file, its content and its result. The next build starts there."""

import marshal
from collections.abc import Mapping
from typing import NamedTuple

from kg_action.extract import cache as tables
from kg_action.extract.cache import Cache

INDEXED = "indexed"  # This note lists the states from which parts of the index were worked out.
_RECENT = "recent"
_MOST_STATES = 16
_STATES_KEPT = 6
_CLOSE_ENOUGH = 25  # Changed files; looking for a nearer state would cost more than it saves.


class State(NamedTuple):
    """Mappings by path. Only `results` is in path order."""

    contents: dict[str, str]  # The key of the declarations and bodies.
    results: dict[str, str]  # The key of all that resolving the file gave.
    classes: dict[str, tuple[str, ...]]  # Qualified names of the top-level classes, or a module's key.
    problems: dict[str, tuple[tuple[int, str], ...]]


NO_STATE = State({}, {}, {}, {})


def load_state(cache: Cache, digest: str) -> State:
    return State(*marshal.loads(cache.require(tables.STATES, [digest])[0]))


def nearest_state(cache: Cache, contents: Mapping[str, str]) -> State:
    best, least = NO_STATE, len(contents)
    for digest in _recent(cache)[:_STATES_KEPT]:
        if least <= _CLOSE_ENOUGH and best.contents:
            break
        state = load_state(cache, digest)
        distance = sum(state.contents.get(path) != key for path, key in contents.items())
        if distance < least:
            best, least = state, distance
    return best


def is_saved(cache: Cache, digest: str) -> bool:
    return digest in _recent(cache)


def save_state(cache: Cache, digest: str, state: State) -> None:
    cache.put(tables.STATES, digest, marshal.dumps(tuple(state)))
    recent = [digest, *(other for other in _recent(cache) if other != digest)]
    is_crowded = len(recent) > _MOST_STATES
    if is_crowded:
        recent = recent[:_STATES_KEPT]
    cache.put(tables.NOTES, _RECENT, " ".join(recent).encode())
    cache.flush()
    if is_crowded:
        _collect_garbage(cache, recent)


def _recent(cache: Cache) -> list[str]:
    return (cache.get(tables.NOTES, _RECENT) or b"").decode().split()


def _collect_garbage(cache: Cache, digests: list[str]) -> None:
    contents: set[str] = set()
    results: set[str] = set()
    for digest in digests:
        state = load_state(cache, digest)
        contents.update(state.contents.values())
        results.update(state.results.values())
    # The index is brought up to date by comparing mentions, however many commits the hook has seen since.
    indexed = cache.find(tables.STATES, (cache.get(tables.NOTES, INDEXED) or b"").decode().split())
    mentioned = results.union(*(State(*marshal.loads(state)).results.values() for state in indexed.values()))
    cache.keep_only(tables.STATES, {*digests, *indexed})
    cache.keep_only(tables.PART_IDS, set())
    cache.keep_only(tables.NOTES, {_RECENT, INDEXED, *digests})
    for table in tables.BY_CONTENT:
        cache.keep_only(table, contents)
    for table in (*tables.BY_RESULT, tables.TYPES_USED):
        cache.keep_only(table, mentioned if table == tables.MENTIONS else results)
