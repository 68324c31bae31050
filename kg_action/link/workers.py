"""Apply the rules to many files. Worker processes begin at once, while this one works out what frameworks do.

A worker knows nothing of frameworks, so the few files that those lead into are linked here.
"""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from threading import Thread
from typing import Any

from kg_action.extract import cache as tables
from kg_action.extract.pool import Batch, Pool, available_cores
from kg_action.extract.records import Records
from kg_action.frameworks.wiring import Wiring
from kg_action.graph.model import Problem
from kg_action.link.rows import Unit
from kg_action.link.rules.units import Rules
from kg_action.project.lookup import Modules
from kg_action.store.layouts import pack_layout, unpack_layout
from kg_action.store.postings import Postings
from kg_action.store.saved import SavedIndex
from kg_action.store.store import Store

_FILES_PER_BATCH = 100
_FILES_PER_PROCESS = 1000  # Fewer do not repay unpacking the hierarchy once more.
# A worker is idle while the thread that feeds it waits for its turn, which it does for each piece of a reply.
_SHORT_TURN = 0.0002
_TABLES = (tables.OUTLINES, tables.REFERENCES, tables.DESCRIPTIONS, tables.STRINGS)


@contextmanager
def started_on(store: Store, paths: Sequence[str]) -> Iterator["Backlog"]:
    backlog = Backlog(paths)
    size = min(store.records.workers or available_cores(), len(paths) // _FILES_PER_PROCESS) - 1
    pool = Pool(size, _Worker) if size > 0 else None
    interval = sys.getswitchinterval()
    try:
        if pool:
            sys.setswitchinterval(_SHORT_TURN)
            backlog.share_with(pool, store)
        yield backlog
    finally:
        sys.setswitchinterval(interval)
        if pool:
            pool.close()


class Backlog:
    """Workers take batches from its front, and this process from its back."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._waiting = deque(
            list(paths[start : start + _FILES_PER_BATCH]) for start in range(0, len(paths), _FILES_PER_BATCH)
        )
        self._units: dict[str, Unit] = {}
        self._feeder: Thread | None = None

    def share_with(self, pool: Pool, store: Store) -> None:
        values = {table: store.records.values(table, list(store.paths)) for table in _TABLES}
        given = [dict(store.paths), values, store.postings.packed(), pack_layout(store.modules.layout)]

        batches: Iterator[Batch] = ((batch, (batch,)) for batch in _drained(self._waiting.popleft))

        def deliver(batch: list[str], units: list[Any]) -> None:
            self._units.update(zip(batch, map(Unit._make, units), strict=True))

        def feed() -> None:
            pool.broadcast("prepare", *given)
            given.clear()
            pool.run("link", [batches] * pool.size, deliver)

        self._feeder = Thread(target=feed, daemon=True)
        self._feeder.start()

    def units(self, wiring: Wiring, also: set[str]) -> dict[str, Unit]:
        """Return the units of all its files and of some more. What a dead worker left undone is done here."""
        wired, own = wiring.digests_by_file, dict[str, Unit]()
        rules, wanted = Rules(wiring, wired), sorted({*self._paths, *also})
        rules.read_resources(wanted)
        report = wiring.code.store.saved.report

        def link(paths: Sequence[str]) -> None:
            for path in paths:
                if path not in own:
                    own[path] = rules.unit_of(path)
                    report("linking", min(len(own) + len(self._units), len(wanted)), len(wanted))

        link([path for path in wanted if path in wired or path in wiring.resources.stamps])
        for batch in _drained(self._waiting.pop):
            link(batch)
        if self._feeder:
            self._feeder.join()
        link([path for path in wanted if path not in self._units])
        return self._units | own


def _drained(take: Callable[[], list[str]]) -> Iterator[list[str]]:
    with suppress(IndexError):
        while True:
            yield take()


class _Worker:
    _rules: Rules

    def prepare(self, versions: dict[str, str], values: dict[str, list[bytes]], postings: bytes, layout: bytes) -> None:
        store = Store(_SentRecords(versions, values), SavedIndex(None), Modules(unpack_layout(layout)))
        store.postings = Postings.unpacked(postings)
        self._rules = Rules(Wiring(store), wired=())

    def link(self, paths: list[str]) -> list[tuple[Any, ...]]:
        return [tuple(self._rules.unit_of(path)) for path in paths]


class _SentRecords(Records):
    def __init__(self, versions: dict[str, str], values: dict[str, list[bytes]]) -> None:
        self._versions = versions
        self._values = {table: dict(zip(versions, each, strict=True)) for table, each in values.items()}

    @property
    def versions(self) -> Mapping[str, str]:
        return self._versions

    @property
    def problems(self) -> Mapping[str, Sequence[Problem]]:
        return {}

    def value(self, table: str, path: str) -> bytes:
        return self._values[table][path]
