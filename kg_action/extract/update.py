"""Get from an earlier state to the snapshot's. A cold build is the same thing, starting from the empty state.

A file's declarations depend on that file alone, so only new content is parsed. A file is then resolved again if it
changed, or if it depends on a fingerprint that changed. That may change its own, and so on until none changes.
"""

from array import array
from itertools import islice

from kg_action.extract import cache as tables
from kg_action.extract.cache import Cache
from kg_action.extract.engine import Parsed, Problems, Reason, Result
from kg_action.extract.lombok_settings import lombok_settings
from kg_action.extract.packing import unpack
from kg_action.extract.states import NO_STATE, State, nearest_state
from kg_action.extract.workers import Progress, Workers
from kg_action.java.model.dependencies import ChangedKeys
from kg_action.java.model.file_names import module_key
from kg_action.java.syntax.naming import top_level_name
from kg_action.snapshot.base import Snapshot

_FEW_KEYS = 6  # Up to here, searching for each key's bytes is quicker than unpacking every file's keys.


class Update:
    def __init__(self, cache: Cache, snapshot: Snapshot, workers: int | None, progress: Progress | None) -> None:
        self._cache = cache
        self._snapshot = snapshot
        self._lombok_for = lombok_settings(snapshot)
        # A file's tree depends on its bytes, and on how they are to be read.
        self._contents = dict(snapshot.sources)
        if snapshot.settings.encoding or any(snapshot.lombok_configs.values()):
            for path in self._contents:
                self._contents[path] += f" {snapshot.settings.encoding} {sorted(self._lombok_for(path).items())}"
        self._workers = Workers(cache, self._contents, workers, progress)
        self._old = nearest_state(cache, self._contents)
        self._results: dict[str, str] = {}
        self._problems: dict[str, Problems] = {}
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
            self._old = NO_STATE
            state = self._attempt()
        return state

    def _attempt(self) -> State:
        old, contents = self._old, self._contents
        self._results, self._problems, self._failed = {}, dict(old.problems), {}
        changed = [path for path, key in contents.items() if old.contents.get(path) != key]
        try:
            self._parse(changed)
            classes = self._declared_names(changed)
            self._workers.prepare(classes)
            removed = [path for path in old.contents if path not in contents]
            self._resolve_all_affected(changed, removed)
        finally:
            self._workers.stop_workers()
        results = {} if self._failed else {path: self._results.get(path) or old.results[path] for path in contents}
        problems = {path: self._problems[path] for path in contents if self._problems.get(path)}
        return State(contents, results, classes, problems)

    def _leave_out(self, reasons: dict[str, Reason]) -> None:
        """Treat these files as unread, so that no edge leads into them. A later edit tries them again."""
        if again := [path for path, reason in reasons.items() if self._contents[path] == " ".join(reason)]:
            raise RuntimeError(f"the resolver fails even with {again[0]} left out: {reasons[again[0]][0]}")
        for path, parsed in zip(
            reasons, self._workers.engine.parse(list(reasons.values()), None, [{}] * len(reasons)), strict=True
        ):
            self._contents[path] = " ".join(reasons[path])
            self._store_parsed(path, parsed)

    def _store_parsed(self, path: str, parsed: Parsed) -> None:
        for table, value in zip(tables.BY_CONTENT, parsed, strict=True):
            self._cache.put(table, self._contents[path], value)

    def _parse(self, changed: list[str]) -> None:
        contents, cache = self._contents, self._cache
        known = cache.find(tables.HEADERS, [contents[path] for path in changed])
        paths = list({contents[path]: path for path in changed if contents[path] not in known}.values())
        self.parsed += len(paths)
        # Workers take plain tuples only.
        sources = (each if isinstance(each, bytes) else tuple(each) for each in self._snapshot.read_many(paths))
        encoding = self._snapshot.settings.encoding

        def arguments_for(batch: list[str]) -> tuple[object, ...]:
            return list(islice(sources, len(batch))), encoding, list(map(self._lombok_for, batch))

        self._workers.run("parse", "reading", paths, arguments_for, self._store_parsed)

    def _declared_names(self, changed: list[str]) -> dict[str, tuple[str, ...]]:
        declared = {path: self._old.classes.get(path, ()) for path in self._contents}
        for path, header in zip(changed, self._workers.load(tables.HEADERS, changed), strict=True):
            package, classes, module = unpack(header)
            prefix = f"{package}." if package else ""
            names = [prefix + top_level_name(name, path) for name in classes]
            declared[path] = (*names, module_key(module)) if module else tuple(names)
        return declared

    def _resolve_all_affected(self, stale: list[str], removed: list[str]) -> None:
        old, cache = self._old, self._cache
        dependencies: dict[str, bytes] = {}
        while stale or removed:
            self._workers.resolve(stale, self._store_result)
            waiting = [path for path in self._contents if path not in self._results]
            if not waiting or self._failed:
                return
            before = cache.require(
                tables.FINGERPRINTS, [old.results[path] for path in stale + removed if path in old.results]
            )
            after = cache.require(tables.FINGERPRINTS, [self._results[path] for path in stale])
            changed = ChangedKeys(b"".join(before), b"".join(after))
            if changed.keys and not dependencies:
                found = cache.require(tables.DEPENDENCIES, [old.results[path] for path in waiting])
                dependencies = dict(zip(waiting, found, strict=True))
            stale, removed = _depending_on(changed, waiting, dependencies), []

    def _store_result(self, path: str, result: Result | Reason) -> None:
        if len(result) == 2:
            self._failed[path] = result
            return
        self._results[path], self._problems[path], values = result
        for table, value in zip(tables.BY_RESULT, values, strict=True):
            self._cache.put(table, self._results[path], value)


def _depending_on(changed: ChangedKeys, paths: list[str], dependencies: dict[str, bytes]) -> list[str]:
    if len(changed.keys) <= _FEW_KEYS:
        searches = [array("I", [key]).tobytes() for key in changed.keys]
        paths = [path for path in paths if any(map(dependencies[path].__contains__, searches))] if searches else []
    return [path for path in paths if changed.concern(array("I", dependencies[path]))]
