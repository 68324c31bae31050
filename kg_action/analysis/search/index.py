"""Keep the index of words up to date with a view. A file that is damaged or cannot be written costs only time."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from kg_action.analysis.search.database import Database
from kg_action.analysis.search.entries import entries_of
from kg_action.cancellation import stop_if_cancelled
from kg_action.extract.cache import CacheFailure
from kg_action.extract.identity import code_fingerprint
from kg_action.frameworks.wiring import Wiring
from kg_action.graph import ids
from kg_action.store.sources import Sources

_Result = TypeVar("_Result")
_FILES_AT_ONCE = 200
_FAILURES = (sqlite3.Error, CacheFailure, MemoryError, KeyError, TypeError, ValueError)  # Damage causes any of these.


class WordIndex:
    def __init__(self, wiring: Wiring, sources: Sources | None, opened: dict[Path | None, Database]) -> None:
        """The views of a server share `opened`, so that even an index in memory outlives an edit."""
        self._wiring = wiring
        self._store = wiring.code.store
        self._sources = sources
        self._opened = opened

    def read(self, reader: Callable[[Database], _Result]) -> _Result:
        """Try the file, then a new file if that one is damaged, and then memory."""
        if (file := self._file) and None not in self._opened:
            for _ in range(2):
                try:
                    return self._read_from(file, reader)
                except _FAILURES as error:
                    if failed := self._opened.pop(file, None):
                        failed.close()
                    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                        break
                    _remove(file)
        return self._read_from(None, reader)

    def _read_from(self, file: Path | None, reader: Callable[[Database], _Result]) -> _Result:
        if file not in self._opened:
            if file and not file.exists():
                for outdated in file.parent.glob(_file_name("*")):
                    _remove(outdated)
            self._opened[file] = Database(file)
        database = self._opened[file]
        # Another run may have indexed other sources since the last question.
        with database.transaction(writes=False):
            if database.digest() == self._digest:
                return reader(database)
        with database.transaction(writes=True):
            self._update(database)
            return reader(database)

    def _update(self, database: Database) -> None:
        store, old, new = self._store, database.versions(), self._versions
        changed = [path for path in new if old.get(path) != new[path]]
        added = (
            (path, new[path], store.is_test(path), list(entries_of(outline, text, self._routes.get(path, {}))))
            for path, text in self._texts(changed)
            for outline in [store.records.outline(path)]  # The store would keep every outline.
        )
        database.update([path for path in old if old[path] != new.get(path)], added, self._digest)
        if len(changed) > len(new) // 2:
            database.compact()

    def _texts(self, paths: Sequence[str]) -> Iterator[tuple[str, str | None]]:
        for start in range(0, len(paths), _FILES_AT_ONCE):
            stop_if_cancelled()
            self._store.saved.report("indexing the words of", start, len(paths))
            batch = paths[start : start + _FILES_AT_ONCE]
            sources = self._sources and Sources(self._sources.snapshot)  # The view's own would keep every text.
            if sources:
                sources.load(batch)
            yield from ((path, sources.text(path) if sources else None) for path in batch)
        self._store.saved.report("indexing the words of", len(paths), len(paths))

    @cached_property
    def _file(self) -> Path | None:
        folder = self._store.saved.folder
        return folder / _file_name(code_fingerprint("analysis/search")) if folder else None

    @cached_property
    def _versions(self) -> dict[str, str]:
        """Give each file a text that changes whenever its entries may."""
        store, snapshot = self._store, self._sources and self._sources.snapshot
        contents, encoding = (snapshot.sources, snapshot.settings.encoding) if snapshot else ({}, None)
        routes = {path: _digest_of(ascii(found)) for path, found in self._routes.items()}
        return {
            path: f"{record} {contents.get(path)} {encoding} {store.is_test(path):d} {routes.get(path, '')}"
            for path, record in store.paths.items()
        }

    @cached_property
    def _digest(self) -> str:
        return _digest_of("\0".join([*self._versions, *self._versions.values()]))

    @cached_property
    def _routes(self) -> Mapping[str, Mapping[str, list[str]]]:
        """Group the routes by file and by handler."""
        routes: dict[str, dict[str, list[str]]] = {}
        for route in self._wiring.routes():
            path = self._store.path_of_type(ids.named_type(route.member))
            routes.setdefault(path, {}).setdefault(route.member, []).append(route.entry_point.trigger)
        return routes


def _file_name(fingerprint: str) -> str:
    return f"cache-words-{fingerprint}.sqlite"


def _digest_of(text: str) -> str:
    return hashlib.sha1(text.encode("utf-8", "surrogatepass")).hexdigest()


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
