"""Give the graph of a build. It starts from the saved one, and links again only the files whose rows may differ."""

from array import array
from collections.abc import Callable
from zlib import crc32

from kg_action.frameworks.wiring import Wiring
from kg_action.garbage import without_garbage_collection
from kg_action.link.graph import LinkedGraph
from kg_action.link.rows import Unit
from kg_action.store.saved import Edits, Piece

_NAME = "graph"


class Linker:
    def __init__(self, wiring: Wiring, after_linking_all: Callable[[], None]) -> None:
        self._wiring = wiring
        self._saved = wiring.code.store.saved
        self._after_linking_all = after_linking_all
        self._units: dict[str, tuple[Unit, int]] = {}

    def use_all_cores(self) -> None:
        """Do now the part of the work that several processes share, if there is one. What is left needs one core."""
        if not self._saved.has(_NAME, self._wiring.surroundings):
            with without_garbage_collection():
                self._units = _units_since(self._wiring, None)

    def graph(self) -> LinkedGraph:
        wiring, saved, given = self._wiring, self._saved, self._wiring.surroundings
        with without_garbage_collection():
            piece = None if self._units else next(saved.find(_NAME, given, LinkedGraph.unpacked), None)
            if piece and not piece.edits.mentions and piece.value.wired_for == wiring.resources.digest:
                return saved.hold(_NAME, piece.value, given)
            piece = None if piece and _is_mostly_replaced(piece.value) else piece
            graph = self._relinked(piece)
            if saved.folder and not piece:
                self._after_linking_all()
            if saved.folder and (not piece or piece.is_worth_saving_again):
                saved.save(_NAME, graph.packed(), given, kept=1)
            return saved.hold(_NAME, graph, given)

    def _relinked(self, piece: Piece[LinkedGraph] | None) -> LinkedGraph:
        from kg_action.link.replacing import with_units

        units, self._units = self._units or _units_since(self._wiring, piece), {}
        graph = with_units(piece.value if piece else LinkedGraph.empty(), units)
        graph.wired_for = self._wiring.resources.digest
        return graph


def _units_since(wiring: Wiring, piece: Piece[LinkedGraph] | None) -> dict[str, tuple[Unit, int]]:
    """Give each file whose rows may differ its unit, and the digest of its wiring."""
    from kg_action.link.rules.units import WHOLE  # A graph that is up to date needs no rules.
    from kg_action.link.workers import started_on

    store, old = wiring.code.store, piece.value if piece else LinkedGraph.empty()
    edited = _edited(old, piece.edits) if piece else {WHOLE, *store.paths}
    with started_on(store, sorted(edited & store.paths.keys())) as backlog:
        digests = dict(wiring.digests_by_file)
        for path, stamp in wiring.resources.stamps.items():
            digests[path] = crc32(stamp.encode(), digests.get(path, 0)) or 1
        wired = {file.path: file.wiring for file in old.files if file.wiring}
        units = backlog.units(wiring, also={*edited, *(path for path, _ in wired.items() ^ digests.items())})
    return {path: (unit, digests.get(path, 0)) for path, unit in units.items()}


def _edited(old: LinkedGraph, edits: Edits) -> set[str]:
    """Return the files that changed, and those whose rules read something that did."""
    readers = (file.path for file in old.files if not edits.keys.isdisjoint(array("I", file.reads)))
    return {*edits.mentions, *readers}


def _is_mostly_replaced(graph: LinkedGraph) -> bool:
    """Replaced rows and their facts take up room until the graph is next linked from nothing."""
    return len(graph.columns.ways) > 2 * sum(file.end_row - file.first_row for file in graph.files)
