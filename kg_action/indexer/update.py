"""Get from an earlier state to the snapshot's. A cold build is the same thing, starting from the empty state.

A file's declarations depend on that file alone, so only new content is parsed. A file is then resolved again if it
changed, or if it depends on an offer that changed; resolving it may change its own offers, and so on until none does.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from kg_action.indexer import cache as tables
from kg_action.indexer.cache import Cache
from kg_action.indexer.engine import Engine, Parsed, Reason, Result
from kg_action.indexer.packing import unpack
from kg_action.indexer.pool import Batch, Pool, available_cores
from kg_action.indexer.states import State, nearest_state
from kg_action.java.resolve import jdk
from kg_action.java.resolve.dependencies import changed_keys
from kg_action.java.syntax.naming import top_level_name
from kg_action.snapshot.base import Snapshot

Progress = Callable[[str, int, int], None]

_FILES_PER_BATCH = 24
_FILES_PER_WORKER = 60  # Fewer do not repay a process's start-up.


class Update:
    def __init__(self, cache: Cache, snapshot: Snapshot, workers: int | None, progress: Progress | None) -> None:
        self._cache = cache
        self._snapshot = snapshot
        self._workers = workers
        self._progress = progress
        self._engine = Engine()
        self._pool: Pool | None = None
        self._pool_is_prepared = False
        encoding = snapshot.settings.encoding
        self._contents = {path: f"{blob} {encoding}" if encoding else blob for path, blob in snapshot.sources.items()}
        self._old = nearest_state(cache, self._contents)
        self._results: dict[str, str] = {}
        self._locations: dict[str, list[str]] = {}
        self._failed: dict[str, Reason] = {}  # The files on which the resolver raised an error.
        self.parsed = 0

    @property
    def resolved(self) -> int:
        return len(self._results)

    def run(self) -> State:
        state = self._attempt()
        while self._failed:
            # Which files fail must not depend on the cache, so they are taken from an attempt that starts cold.
            if not self._old.contents:
                self._leave_out(self._failed)
            self._old = State({}, {}, {}, {})
            state = self._attempt()
        return state

    def _attempt(self) -> State:
        old, contents = self._old, self._contents
        self._results, self._locations, self._failed = {}, {}, {}
        changed = [path for path, key in contents.items() if old.contents.get(path) != key]
        try:
            self._parse(changed)
            classes, problems = self._summarize(changed)
            for path in contents:
                for name in dict.fromkeys(classes[path]):
                    self._locations.setdefault(name, []).append(path)
            removed = [path for path in old.contents if path not in contents]
            if any(_replaces_jdk_class(old.classes.get(path, ()), classes.get(path, ())) for path in changed + removed):
                changed = list(contents)
            self._resolve_all_affected(changed, removed)
        finally:
            if self._pool:
                self._pool.close()
            self._pool, self._pool_is_prepared = None, False
        results = {} if self._failed else {path: self._results.get(path) or old.results[path] for path in contents}
        return State(contents, results, classes, problems)

    def _leave_out(self, reasons: dict[str, Reason]) -> None:
        """Treat these files as unread, so that no edge leads into them. A later edit tries them again."""
        if again := [path for path, reason in reasons.items() if self._contents[path] == " ".join(reason)]:
            raise RuntimeError(f"the resolver fails even with {again[0]} left out: {reasons[again[0]][0]}")
        for path, parsed in zip(reasons, self._engine.parse(list(reasons.values()), None), strict=True):
            self._contents[path] = " ".join(reasons[path])
            self._store_parsed(path, parsed)

    def _store_parsed(self, path: str, parsed: Parsed) -> None:
        for table, value in zip(tables.BY_CONTENT, parsed, strict=True):
            self._cache.put(table, self._contents[path], value)

    def _parse(self, changed: list[str]) -> None:
        contents, cache = self._contents, self._cache
        known = cache.find(tables.OUTLINES, [contents[path] for path in changed])
        paths = list({contents[path]: path for path in changed if contents[path] not in known}.values())
        self.parsed += len(paths)
        # Workers take plain tuples only.
        sources = (each if isinstance(each, bytes) else tuple(each) for each in self._snapshot.read_many(paths))
        encoding = self._snapshot.settings.encoding
        self._start_pool_for(len(paths))
        batches = ((batch, (list(islice(sources, len(batch))), encoding)) for batch in _batched(paths))
        self._do("parse", "reading", batches, len(paths), self._store_parsed)

    def _summarize(
        self, changed: list[str]
    ) -> tuple[dict[str, tuple[str, ...]], dict[str, tuple[tuple[int, str], ...]]]:
        old, contents = self._old, self._contents
        classes = {path: old.classes.get(path, ()) for path in contents}
        problems = {path: found for path, found in old.problems.items() if contents.get(path) == old.contents[path]}
        for path, outline in zip(changed, self._load(tables.OUTLINES, changed), strict=True):
            package, names, found = unpack(outline)
            prefix = f"{package}." if package else ""
            classes[path] = tuple([prefix + top_level_name(name, path) for name in names])
            if found:
                problems[path] = found
        return classes, dict(sorted(problems.items()))

    def _resolve_all_affected(self, stale: list[str], removed: list[str]) -> None:
        old, cache = self._old, self._cache
        self._engine.prepare_lazily(self._locations, lambda path: self._load(tables.DECLARATIONS, [path])[0])
        dependencies: dict[str, bytes] = {}
        while stale or removed:
            self._resolve(stale)
            waiting = [path for path in self._contents if path not in self._results]
            if not waiting or self._failed:
                return
            before = cache.require(
                tables.OFFERS, [old.results[path] for path in stale + removed if path in old.results]
            )
            after = cache.require(tables.OFFERS, [self._results[path] for path in stale])
            keys = changed_keys(b"".join(before), b"".join(after))
            if keys and not dependencies:
                found = cache.require(tables.DEPENDENCIES, [old.results[path] for path in waiting])
                dependencies = dict(zip(waiting, found, strict=True))
            stale, removed = _depending_on(keys, waiting, dependencies), []

    def _resolve(self, paths: list[str]) -> None:
        self._start_pool_for(len(paths))
        if self._pool and not self._pool_is_prepared:
            everything = list(self._contents)
            declarations = dict(zip(everything, self._load(tables.DECLARATIONS, everything), strict=True))
            self._pool.broadcast("prepare", self._locations, declarations)
            self._pool_is_prepared = True

        def store(path: str, result: Result | Reason) -> None:
            if len(result) == 2:
                self._failed[path] = result
                return
            key = self._results[path] = result[0]
            for table, value in zip(tables.BY_RESULT, result[1:], strict=True):
                self._cache.put(table, key, value)

        batches = (
            (batch, (list(zip(batch, self._load(tables.BODIES, batch), strict=True)),)) for batch in _batched(paths)
        )
        self._do("resolve", "resolving", batches, len(paths), store)

    def _load(self, table: str, paths: Sequence[str]) -> list[bytes]:
        return self._cache.require(table, [self._contents[path] for path in paths])

    def _start_pool_for(self, files: int) -> None:
        size = min(self._workers or available_cores(), files // _FILES_PER_WORKER)
        if self._pool is None and size > 1:
            self._pool = Pool(size)

    def _do(
        self, method: str, phase: str, batches: Iterator[Batch], total: int, store: Callable[[str, Any], None]
    ) -> None:
        done = 0

        def deliver(paths: list[str], results: list[Any]) -> None:
            nonlocal done
            for path, result in zip(paths, results, strict=True):
                store(path, result)
            done += len(paths)
            if self._progress:
                self._progress(phase, done, total)

        dropped = self._pool.run(method, batches, deliver) if self._pool else []
        for paths, arguments in chain(dropped, batches):
            deliver(paths, getattr(self._engine, method)(*arguments))


def _batched(paths: list[str]) -> Iterator[list[str]]:
    return (paths[start : start + _FILES_PER_BATCH] for start in range(0, len(paths), _FILES_PER_BATCH))


def _depending_on(keys: set[int], paths: list[str], dependencies: dict[str, bytes]) -> list[str]:
    return [path for path in paths if not keys.isdisjoint(array("I", dependencies[path]))] if keys else []


def _replaces_jdk_class(before: Sequence[str], after: Sequence[str]) -> bool:
    """The JDK's own signatures then mean another class, and no file records that it depends on those."""
    return any(name.rpartition(".")[0] in jdk.packages() for name in {*before} ^ {*after})
