"""Keep the pieces of the index that were worked out from a build, and say what later edits have changed."""

import hashlib
from array import array
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

from kg_action.extract import cache as tables
from kg_action.extract.builder import Build
from kg_action.extract.cache import CacheFailure
from kg_action.extract.identity import code_fingerprint
from kg_action.extract.mentions import WHOLE, key_of
from kg_action.extract.packing import pack, unpack
from kg_action.extract.states import INDEXED, load_state

_Value = TypeVar("_Value")
_SMALL_EDIT = 100
_CONTENTS = "contents"
_DECIDING_FOLDERS = ("project", "store", "frameworks", "link")


class Edits(NamedTuple):
    """How a build differs from an earlier one: each changed path with its old and new mentions, and the keys."""

    mentions: Mapping[str, tuple[set[int], set[int]]]
    keys: set[int]


NO_EDITS = Edits({}, set())


class Piece(NamedTuple, Generic[_Value]):
    value: _Value
    edits: Edits
    key: str  # This is empty for a piece that was held in memory.

    @property
    def is_worth_saving_again(self) -> bool:
        """A server does not write its index at each small edit. The next run catches up from the last that it wrote."""
        return bool(self.key) or len(self.edits.mentions) > _SMALL_EDIT


class _Held(NamedTuple):
    build: str
    versions: Mapping[str, str]
    given: str
    value: Any


class _Entry(NamedTuple):
    build: str  # This is the digest of a build for which the piece holds.
    given: str  # This names all else that it depends on.
    key: str


class SavedIndex:
    """A piece that is missing or damaged is simply not found. With no build, nothing is kept."""

    def __init__(self, build: Build | None, previous: "SavedIndex | None" = None) -> None:
        self._build = build
        self.folder = build.cache.folder if build else None  # A piece that needs a file of its own keeps it here.
        self._held: dict[str, _Held] = previous._held if previous else {}
        self._edits: dict[str, Edits | None] = {}

    def find(self, name: str, given: str, unpacked: Callable[[bytes], _Value]) -> Iterator[Piece[_Value]]:
        """Yield the forms of a piece: the one in memory, the one saved for this very build, and then the latest."""
        if (build := self._build) is None:
            return
        held = self._held.get(name)
        if held and held.given == given and (edits := self._edits_since(build, held.build, held.versions)):
            yield Piece(held.value, edits, "")
        with suppress(CacheFailure):
            entries = [each for each in self._contents(build).get(name, ()) if each.given == _with_code(given)]
            for entry in sorted(entries, key=lambda entry: entry.build != build.digest):
                edits = self._edits_since(build, entry.build)
                if edits and (content := build.cache.get(tables.INDEX, entry.key)) is not None:
                    yield Piece(unpacked(content), edits, entry.key)

    def has(self, name: str, given: str) -> bool:
        """Say whether some form of a piece is listed, without reading it."""
        listed = self._contents(self._build).get(name, ()) if self._build else ()
        return name in self._held or any(each.given == _with_code(given) for each in listed)

    def hold(self, name: str, value: _Value, given: str) -> _Value:
        """Keep a piece of this build in memory, for the next build to start from."""
        if build := self._build:
            self._held[name] = _Held(build.digest, build.versions, given, value)
        return value

    def find_unchanging(self, name: str, given: str) -> bytes | None:
        """Return a piece that depends on nothing in the records."""
        if build := self._build:
            with suppress(CacheFailure):
                keys = (each.key for each in self._contents(build).get(name, ()) if each.given == _with_code(given))
                return build.cache.get(tables.INDEX, next(keys, ""))
        return None

    def save(self, name: str, content: bytes, given: str = "", *, kept: int = 2) -> None:
        """Two forms are kept by default, so that a head and its base do not push each other out."""
        if build := self._build:
            key = hashlib.sha1(ascii((name, build.digest, _with_code(given))).encode()).hexdigest()
            self._enter(build, name, _Entry(build.digest, _with_code(given), key), kept, content)

    def renew(self, name: str, piece: Piece[Any], given: str) -> None:
        """Note that an earlier build's piece holds for this one too."""
        if self._build and piece.key and piece.edits.mentions:
            self._enter(self._build, name, _Entry(self._build.digest, _with_code(given), piece.key), 2, None)

    def report(self, phase: str, done: int, total: int) -> None:
        if self._build and self._build.progress:
            self._build.progress(phase, done, total)

    def _enter(self, build: Build, name: str, entry: _Entry, kept: int, content: bytes | None) -> None:
        cache, contents = build.cache, self._contents(build)
        contents[name] = [entry, *(each for each in contents.get(name, ()) if each[:2] != entry[:2])][:kept]
        entries = [each for listed in contents.values() for each in listed]
        with suppress(CacheFailure):
            cache.keep_only(tables.INDEX, {_CONTENTS, *(each.key for each in entries)})  # This frees pages for the new.
        if content is not None:
            cache.put(tables.INDEX, entry.key, content)
        cache.put(tables.INDEX, _CONTENTS, pack({name: list(map(tuple, each)) for name, each in contents.items()}))
        cache.put(tables.NOTES, INDEXED, " ".join({each.build for each in entries}).encode())
        cache.flush()

    def _contents(self, build: Build) -> dict[str, list[_Entry]]:
        with suppress(CacheFailure):
            if packed := build.cache.get(tables.INDEX, _CONTENTS):
                return {name: list(map(_Entry._make, entries)) for name, entries in unpack(packed).items()}
        return {}

    def _edits_since(self, build: Build, digest: str, versions: Mapping[str, str] | None = None) -> Edits | None:
        if digest == build.digest:
            return NO_EDITS
        if digest not in self._edits:
            self._edits[digest] = None
            with suppress(CacheFailure):
                self._edits[digest] = _edits(build, versions or load_state(build.cache, digest).results)
        return self._edits[digest]


def _edits(build: Build, old: Mapping[str, str]) -> Edits:
    new = build.versions
    paths = [path for path, key in new.items() if old.get(path) != key] + [path for path in old if path not in new]
    found = build.cache.find(
        tables.MENTIONS, [versions[path] for versions in (old, new) for path in paths if path in versions]
    )

    def mentions_in(versions: Mapping[str, str], path: str) -> set[int]:
        if path in versions and versions[path] not in found:
            raise CacheFailure(tables.MENTIONS)
        return set(array("Q", found[versions[path]])) if path in versions else set()

    mentions = {path: (mentions_in(old, path), mentions_in(new, path)) for path in paths}
    keys = {mention >> 32 for before, now in mentions.values() for mention in before ^ now}
    return Edits(mentions, keys.union([key_of(WHOLE + path) for path in paths]))


def _with_code(given: str) -> str:
    return f"{code_fingerprint(*_DECIDING_FOLDERS)} {given}"
