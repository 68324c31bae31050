"""The way in: `Builder(cache_folder).build(snapshot)`. A snapshot that was seen before imports no parser."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from kg_action.extract import cache as tables
from kg_action.extract.cache import Cache, CacheFailure
from kg_action.extract.identity import cache_file_in, extractor_fingerprint
from kg_action.extract.packing import pack, unpack
from kg_action.extract.records import Records
from kg_action.extract.states import State, is_saved, load_state, save_state
from kg_action.garbage import without_garbage_collection
from kg_action.graph.model import Problem
from kg_action.graph.parts import divided, manifest, part_paths, part_pieces
from kg_action.graph.writer import file_pieces
from kg_action.java import EXTRACTOR_REVISION, NOT_READ
from kg_action.snapshot.base import Snapshot

if TYPE_CHECKING:
    from kg_action.graph.flaws import Flaw
    from kg_action.graph.uses import TypesUsed

_T = TypeVar("_T")
_MOST_EQUIVALENTS = 8


class _Note(NamedTuple):
    """All that a check needs to know of a build whose stored graph has not changed."""

    accepted: list[str]  # The ids of stored graphs that are known to be right, the latest first.
    unread: dict[str, tuple[int, str]]


class Builder:
    """With no folder the cache lives in memory. Use a builder, and its builds, from one thread at a time."""

    def __init__(
        self,
        cache_folder: Path | None,
        *,
        workers: int | None = None,
        progress: Callable[[str, int, int], None] | None = None,
    ) -> None:
        self.cache = Cache(cache_file_in(cache_folder) if cache_folder else None)
        self.workers = workers
        self.progress = progress

    def build(self, snapshot: Snapshot) -> Build:
        return Build(self, snapshot)

    def close(self) -> None:
        self.cache.close()


class Build(Records):
    """A snapshot's graph. Its parts are read from the cache as they are asked for."""

    def __init__(self, builder: Builder, snapshot: Snapshot) -> None:
        self._builder = builder
        self.cache = builder.cache
        self.progress = builder.progress
        self.workers = builder.workers
        self._snapshot = snapshot
        self.project = snapshot.project
        self._state: State | None = None
        self._sections: dict[str, bytes] | None = None
        self._parts: list[list[bytes]] = []
        self.parsed = self.resolved = 0  # The files that this build worked on.
        self.digest = _digest(snapshot)
        self._recovering(self._update_unless_saved)

    def text(self) -> bytes:
        """The bytes of graph.json."""
        return b"".join(self.pieces())

    def pieces(self) -> list[bytes]:
        """The same, unjoined. Joining tens of megabytes takes as long as hashing or writing them."""
        return file_pieces(self.sections().values(), EXTRACTOR_REVISION)

    def files(self, graph_path: str) -> dict[str, list[bytes]]:
        """Give the pieces of each file that stores the graph. The one at `graph_path` comes last."""
        if not self._snapshot.settings.split:
            return {graph_path: self.pieces()}
        self._parts = self._parts or [part_pieces(sections) for sections in divided(self.sections())]
        parts = dict(zip(part_paths(graph_path), self._parts, strict=True))
        return parts | {graph_path: [manifest(graph_path, EXTRACTOR_REVISION)]}

    def file_ids(self, graph_path: str) -> dict[str, str]:
        """Give the blob id of each of those files. A part is assembled only if no earlier build had the same one."""
        blob_id = self._snapshot.blob_id
        if not self._snapshot.settings.split:
            return {graph_path: blob_id(*self.pieces())}
        keys = [blob_id("".join(part.values()).encode()) for part in self._versions_by_part]
        known = self._recovering(lambda: self.cache.find(tables.PART_IDS, keys))
        for number, key in enumerate(keys):
            if key not in known:
                known[key] = blob_id(*part_pieces(self.sections_in_part(number))).encode()
                self.cache.put(tables.PART_IDS, key, known[key])
        ids = {path: known[key].decode() for path, key in zip(part_paths(graph_path), keys, strict=True)}
        return ids | {graph_path: blob_id(manifest(graph_path, EXTRACTOR_REVISION))}

    def accepts(self, stored_id: str | None) -> bool:
        """Say whether a stored graph is known to be this one."""
        return stored_id in self._note().accepted

    def accept(self, stored_id: str) -> None:
        note = self._note()
        if stored_id not in note.accepted:
            self._save_note(note._replace(accepted=[stored_id, *note.accepted[:_MOST_EQUIVALENTS]]))

    def sections(self) -> dict[str, bytes]:
        if self._sections is None:
            paths = list(self.versions)
            self._sections = dict(zip(paths, self.values(tables.SECTIONS, paths), strict=True))
        return self._sections

    def sections_in_part(self, number: int) -> dict[str, bytes]:
        paths = list(self._versions_by_part[number])
        return dict(zip(paths, self.values(tables.SECTIONS, paths), strict=True))

    @property
    def versions(self) -> Mapping[str, str]:
        return self._recovering(self._current).results

    @cached_property
    def classes(self) -> Mapping[str, Sequence[str]]:
        return self._recovering(self._current).classes

    def types_used(self, paths: Sequence[str]) -> list[TypesUsed]:
        from kg_action.graph.uses import TypesUsed

        keys = list(map(self.versions.__getitem__, paths))
        known = self._recovering(lambda: self.cache.find(tables.TYPES_USED, keys))
        missing = {key: path for key, path in zip(keys, paths, strict=True) if key not in known}
        with without_garbage_collection():
            for key, used in zip(missing, super().types_used(list(missing.values())), strict=True):
                known[key] = pack(tuple(used))
                self.cache.put(tables.TYPES_USED, key, known[key])
            if missing:
                self.cache.flush()
            return [TypesUsed(*unpack(known[key])) for key in keys]

    def value(self, table: str, path: str) -> bytes:
        with contextlib.suppress(CacheFailure):
            if (found := self.cache.get(table, self._current().results[path])) is not None:
                return found
        return self.values(table, [path])[0]

    def values(self, table: str, paths: Sequence[str]) -> list[bytes]:
        def load() -> list[bytes]:
            results = self._current().results
            return self.cache.require(table, [results[path] for path in paths])

        return self._recovering(load)

    def flaws(self, paths: Sequence[str]) -> dict[str, list[Flaw]]:
        """Walk some files again, from their stored trees. Doing that for every record would slow the hook."""
        from kg_action.extract.workers import Workers

        def check() -> dict[str, list[Flaw]]:
            state = self._current()
            workers = Workers(self.cache, state.contents, 1)
            workers.prepare(state.classes)
            found = workers.engine.check(list(zip(paths, workers.load(tables.BODIES, paths), strict=True)))
            return {path: own for path, own in zip(paths, found, strict=True) if own}

        return self._recovering(check) if paths else {}

    @cached_property
    def problems(self) -> dict[str, Sequence[Problem]]:
        problems = self._recovering(self._current).problems
        return {path: [Problem(*each) for each in found] for path, found in problems.items()}

    @property
    def unread(self) -> dict[str, Problem]:
        """The sources of which the graph holds nothing. Unlike `problems`, this costs a check no time."""
        return {path: Problem(*problem) for path, problem in self._note().unread.items()}

    @cached_property
    def _versions_by_part(self) -> list[dict[str, str]]:
        return divided(self.versions)

    def _note(self) -> _Note:
        if noted := self._recovering(lambda: self.cache.get(tables.NOTES, self.digest)):
            return _Note(*unpack(noted))
        first_problems = ((path, found[0]) for path, found in self.problems.items())
        unread = {path: (line, message) for path, (line, message) in first_problems if message.startswith(NOT_READ)}
        return self._save_note(_Note([], unread))

    def _save_note(self, note: _Note) -> _Note:
        self.cache.put(tables.NOTES, self.digest, pack(tuple(note)))
        self.cache.flush()
        return note

    def _current(self) -> State:
        if self._state is None:
            self._state = load_state(self.cache, self.digest)
        return self._state

    def _update_unless_saved(self) -> None:
        if not is_saved(self.cache, self.digest):
            self._update()

    def _update(self) -> None:
        from kg_action.extract.update import Update

        update = Update(self.cache, self._snapshot, self._builder.workers, self._builder.progress)
        with without_garbage_collection():
            self._state = update.run()
        self.parsed, self.resolved = update.parsed, update.resolved
        save_state(self.cache, self.digest, self._state)

    def _recovering(self, action: Callable[[], _T]) -> _T:
        """Another run may have dropped this build's values as old, so first update. Then try a new cache, then none."""
        for remedies in ((), (self._update,), (self.cache.start_over, self._update)):
            try:
                for remedy in remedies:
                    remedy()
                return action()
            except CacheFailure:
                continue
        self.cache.detach()
        self._update()
        return action()


def _digest(snapshot: Snapshot) -> str:
    sources, configs = snapshot.sources, snapshot.lombok_configs
    parts = [
        extractor_fingerprint(),
        snapshot.blob_id(b""),
        snapshot.settings.encoding or "",
        *sources,
        *sources.values(),
        *configs,
        *map(snapshot.blob_id, configs.values()),
    ]
    return hashlib.sha1("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()
