"""What a question is asked of: an indexed graph, with its sources where there are any."""

from dataclasses import dataclass

from kg_action.indexer.builder import Build
from kg_action.indexer.packing import without_garbage_collection
from kg_action.query.index import GraphIndex
from kg_action.query.sources import Sources
from kg_action.snapshot.base import Snapshot


@dataclass(frozen=True)
class View:
    index: GraphIndex
    sources: Sources | None = None

    def require_sources(self) -> Sources:
        if self.sources is None:
            raise ValueError("this view was read from a graph file")
        return self.sources


def view_of(snapshot: Snapshot, build: Build, previous: View | None = None) -> View:
    """Given the view of an earlier build by the same builder, only the differences cost time. Both stay usable."""
    with without_garbage_collection():
        index = GraphIndex(build.graph(), previous.index if previous else None)
    return View(index, Sources(snapshot, previous.sources if previous else None))
