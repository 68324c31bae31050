"""Run the engine over many files: in worker processes where there are enough files, and otherwise in this one."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from kg_action.extract import cache as tables
from kg_action.extract.cache import Cache
from kg_action.extract.engine import Engine
from kg_action.extract.pool import Batch, Pool, available_cores

Progress = Callable[[str, int, int], None]
Receiver = Callable[[str, Any], None]  # It takes a path, and the engine's result for that file.

_FILES_PER_BATCH = 24
_FILES_PER_WORKER = 60  # Fewer do not repay a process's start-up.


class Workers:
    """`contents` gives the key under which the cache holds each file's tree."""

    def __init__(
        self, cache: Cache, contents: Mapping[str, str], workers: int | None, progress: Progress | None = None
    ) -> None:
        self.engine = Engine()
        self._cache = cache
        self._contents = contents
        self._workers = workers
        self._progress = progress
        self._locations: dict[str, list[str]] = {}
        self._pool: Pool | None = None
        self._pool_is_prepared = False

    def prepare(self, classes: Mapping[str, Sequence[str]]) -> None:
        """Say which classes each file declares. This must come before `resolve`."""
        self._locations = {}
        for path in self._contents:
            for name in dict.fromkeys(classes[path]):
                self._locations.setdefault(name, []).append(path)
        cache, contents = self._cache, self._contents  # A reference to `self` would make a cycle.
        self.engine.prepare_lazily(
            self._locations, lambda path: cache.require(tables.DECLARATIONS, [contents[path]])[0]
        )

    def resolve(self, paths: list[str], receive: Receiver) -> None:
        self._start_pool_for(len(paths))
        if self._pool and not self._pool_is_prepared:
            everything = list(self._contents)
            declarations = dict(zip(everything, self.load(tables.DECLARATIONS, everything), strict=True))
            self._pool.broadcast("prepare", self._locations, declarations)
            self._pool_is_prepared = True

        def with_bodies(batch: list[str]) -> Batch:
            return batch, (list(zip(batch, self.load(tables.BODIES, batch), strict=True)),)

        shares = [map(with_bodies, share) for share in _neighbours_together(_batched(paths), self._worker_count)]
        self._run("resolve", "resolving", len(paths), shares, receive)

    def run(
        self,
        method: str,
        phase: str,
        paths: list[str],
        arguments_for: Callable[[list[str]], tuple[Any, ...]],
        receive: Receiver,
    ) -> None:
        """Run a method that needs nothing but its arguments. Those are asked for in the order of the paths."""
        self._start_pool_for(len(paths))
        batches = ((batch, arguments_for(batch)) for batch in _batched(paths))
        self._run(method, phase, len(paths), [batches] * self._worker_count, receive)

    def load(self, table: str, paths: Sequence[str]) -> list[bytes]:
        return self._cache.require(table, [self._contents[path] for path in paths])

    def stop_workers(self) -> None:
        if self._pool:
            self._pool.close()
        self._pool, self._pool_is_prepared = None, False

    @property
    def _worker_count(self) -> int:
        return self._pool.size if self._pool else 1

    def _run(self, method: str, phase: str, files: int, shares: Sequence[Iterator[Batch]], receive: Receiver) -> None:
        done = 0

        def deliver(batch: list[str], results: list[Any]) -> None:
            nonlocal done
            for path, result in zip(batch, results, strict=True):
                receive(path, result)
            done += len(batch)
            if self._progress:
                self._progress(phase, done, files)

        dropped = self._pool.run(method, shares, deliver) if self._pool else []
        for batch, arguments in chain(dropped, *shares):
            deliver(batch, getattr(self.engine, method)(*arguments))

    def _start_pool_for(self, files: int) -> None:
        size = min(self._workers or available_cores(), files // _FILES_PER_WORKER)
        if self._pool is None and size > 1:
            self._pool = Pool(size, Engine)


def _batched(paths: list[str]) -> list[list[str]]:
    return [paths[start : start + _FILES_PER_BATCH] for start in range(0, len(paths), _FILES_PER_BATCH)]


def _neighbours_together(batches: list[list[str]], workers: int) -> list[Iterator[list[str]]]:
    """Give each worker one stretch of the batches. Neighbours use the same classes, which it then loads only once."""
    total = len(batches)
    stretches = [deque(batches[total * each // workers : total * (each + 1) // workers]) for each in range(workers)]

    def share(own: deque[list[str]]) -> Iterator[list[str]]:
        while own:
            yield own.popleft()
        # A worker that is done helps the one with the most left, from the far end.
        while longest := max(stretches, key=len):
            yield longest.pop()

    return list(map(share, stretches))
