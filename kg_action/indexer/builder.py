"""The way in: `Builder(cache_folder).build(snapshot)`. A snapshot that was seen before imports no parser."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from kg_action.graph.model import FileGraph, Graph, Problem
from kg_action.graph.writer import file_pieces
from kg_action.indexer import cache as tables
from kg_action.indexer.cache import Cache, CacheFailure
from kg_action.indexer.identity import cache_file_in, extractor_fingerprint
from kg_action.indexer.packing import pack, unpack, unpack_file_graph, without_garbage_collection
from kg_action.indexer.states import State, is_saved, load_state, save_state
from kg_action.java import EXTRACTOR_REVISION, NOT_READ
from kg_action.snapshot.base import Snapshot

_T = TypeVar("_T")
_MOST_EQUIVALENTS = 8


class _Note(NamedTuple):
    """All that a check needs to know of a build whose stored graph has not changed."""

    accepted: list[str]  # The content ids of graph files that are known to be right, that of our own bytes first.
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
        self.loaded: dict[str, FileGraph] = {}  # By result, so that builds share what did not change.

    def build(self, snapshot: Snapshot) -> Build:
        return Build(self, snapshot)

    def close(self) -> None:
        self.cache.close()


class Build:
    """A snapshot's graph. Its parts are read from the cache as they are asked for."""

    def __init__(self, builder: Builder, snapshot: Snapshot) -> None:
        self._builder = builder
        self._cache = builder.cache
        self._snapshot = snapshot
        self.project = snapshot.project
        self._state: State | None = None
        self._sections: dict[str, bytes] | None = None
        self.parsed = self.resolved = 0  # The files that this build worked on.
        self.digest = _digest(snapshot)
        self._recovering(self._update_unless_saved)

    def text(self) -> bytes:
        """The bytes of graph.json."""
        return b"".join(self.pieces())

    def pieces(self) -> list[bytes]:
        """The same, unjoined. Joining tens of megabytes takes as long as hashing or writing them."""
        return file_pieces(self.sections().values(), EXTRACTOR_REVISION)

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces()))

    @property
    def text_id(self) -> str:
        """The git blob id of `text`."""
        return self._note().accepted[0]

    def accepts(self, content_id: str | None) -> bool:
        """Whether a stored graph is known to be this one, in these bytes or in others that `accept` was told of."""
        return content_id in self._note().accepted

    def accept(self, content_id: str) -> None:
        note = self._note()
        own, *others = note.accepted
        if content_id != own:
            self._save_note(note._replace(accepted=[own, content_id, *others[:_MOST_EQUIVALENTS]]))

    def sections(self) -> dict[str, bytes]:
        def load() -> dict[str, bytes]:
            results = self._current().results
            return dict(zip(results, self._cache.require(tables.SECTIONS, list(results.values())), strict=True))

        if self._sections is None:
            self._sections = self._recovering(load)
        return self._sections

    def file_graph(self, path: str) -> FileGraph:
        return self._recovering(lambda: self._load_files([self._current().results[path]])[0])

    def graph(self) -> Graph:
        def load() -> Graph:
            results = self._current().results
            files = self._load_files(list(results.values()))
            self._builder.loaded = dict(zip(results.values(), files, strict=True))
            return Graph(dict(zip(results, files, strict=True)))

        return self._recovering(load)

    @property
    def problems(self) -> dict[str, Sequence[Problem]]:
        problems = self._recovering(self._current).problems
        return {path: [Problem(*each) for each in found] for path, found in problems.items()}

    @property
    def unread(self) -> dict[str, Problem]:
        """The sources of which the graph holds nothing. Unlike `problems`, this costs a check no time."""
        return {path: Problem(*problem) for path, problem in self._note().unread.items()}

    def _load_files(self, keys: list[str]) -> list[FileGraph]:
        loaded = self._builder.loaded
        missing = [key for key in keys if key not in loaded]
        with without_garbage_collection():
            loaded.update(
                zip(missing, map(unpack_file_graph, self._cache.require(tables.DETAILS, missing)), strict=True)
            )
        return [loaded[key] for key in keys]

    def _note(self) -> _Note:
        if noted := self._recovering(lambda: self._cache.get(tables.NOTES, self.digest)):
            return _Note(*unpack(noted))
        first_problems = ((path, found[0]) for path, found in self.problems.items())
        unread = {path: (line, message) for path, (line, message) in first_problems if message.startswith(NOT_READ)}
        return self._save_note(_Note([self._snapshot.blob_id(*self.pieces())], unread))

    def _save_note(self, note: _Note) -> _Note:
        self._cache.put(tables.NOTES, self.digest, pack(tuple(note)))
        self._cache.flush()
        return note

    def _current(self) -> State:
        if self._state is None:
            self._state = load_state(self._cache, self.digest)
        return self._state

    def _update_unless_saved(self) -> None:
        if not is_saved(self._cache, self.digest):
            self._update()

    def _update(self) -> None:
        from kg_action.indexer.update import Update

        update = Update(self._cache, self._snapshot, self._builder.workers, self._builder.progress)
        with without_garbage_collection():
            self._state = update.run()
        self.parsed, self.resolved = update.parsed, update.resolved
        save_state(self._cache, self.digest, self._state)

    def _recovering(self, action: Callable[[], _T]) -> _T:
        """After a failure of the cache, build again in a new one; after a second, in memory."""
        for remedy in (None, self._cache.start_over):
            try:
                if remedy:
                    remedy()
                    self._update()
                return action()
            except CacheFailure:
                continue
        self._cache.detach()
        self._update()
        return action()


def _digest(snapshot: Snapshot) -> str:
    sources = snapshot.sources
    parts = [
        extractor_fingerprint(),
        snapshot.blob_id(b""),
        snapshot.settings.encoding or "",
        *sources,
        *sources.values(),
    ]
    return hashlib.sha1("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()
