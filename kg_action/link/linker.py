"""Give the graph of a build. It starts from the saved one, and links again only the files whose rows may differ."""

from array import array

from kg_action.frameworks.wiring import Wiring
from kg_action.garbage import without_garbage_collection
from kg_action.link.graph import LinkedGraph
from kg_action.link.replacing import with_units
from kg_action.link.rules.units import Rules
from kg_action.store.saved import Edits

_NAME = "graph"


def linked(wiring: Wiring) -> LinkedGraph:
    store = wiring.code.store
    with without_garbage_collection():
        given, old, edits = wiring.surroundings, LinkedGraph.empty(), None
        for piece in store.saved.find(_NAME, given):
            old, edits = LinkedGraph.unpacked(piece.content), piece.edits
            if not edits.mentions and old.wired_for == wiring.xml_digest:
                return old
            if _is_mostly_replaced(old):
                old, edits = LinkedGraph.empty(), None
            break
        digests, rules = wiring.digests_by_file, Rules(wiring)
        outdated = _outdated(old, edits, digests) if edits else {*store.paths, *digests}
        units = {}
        for path in sorted(outdated):
            units[path] = rules.unit_of(path), digests.get(path, 0)
            store.saved.report("linking", len(units), len(outdated))
        graph = with_units(old, units)
        graph.wired_for = wiring.xml_digest
        store.saved.save(_NAME, graph.packed(), given, kept=1)
        return graph


def _outdated(old: LinkedGraph, edits: Edits, digests: dict[str, int]) -> set[str]:
    wired = {file.path: file.wiring for file in old.files if file.wiring}
    readers = (file.path for file in old.files if not edits.keys.isdisjoint(array("I", file.reads)))
    return {*edits.mentions, *readers, *(path for path, _ in wired.items() ^ digests.items())}


def _is_mostly_replaced(graph: LinkedGraph) -> bool:
    """Replaced rows and their facts take up room until the graph is next linked from nothing."""
    return len(graph.columns.ways) > 2 * sum(file.end_row - file.first_row for file in graph.files)
