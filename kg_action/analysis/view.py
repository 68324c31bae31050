"""What a question is asked of: an indexed graph, with its sources where there are any."""

from functools import cached_property
from typing import TYPE_CHECKING

from kg_action.extract.builder import Build
from kg_action.frameworks.wiring import Wiring
from kg_action.snapshot.base import Snapshot
from kg_action.store.dispatch import Dispatch
from kg_action.store.graph_index import GraphIndex
from kg_action.store.sources import Sources

if TYPE_CHECKING:
    from kg_action.analysis.selector import Selector


class View:
    def __init__(self, index: GraphIndex, sources: Sources | None = None, wiring: Wiring | None = None) -> None:
        self.index = index
        self.sources = sources
        self.dispatch = Dispatch(index)  # It remembers its work, which a server's later questions share.
        self.wiring = wiring or Wiring(index)

    @cached_property
    def selector(self) -> "Selector":
        from kg_action.analysis.selector import Selector  # Most questions are not about tests.

        return Selector(self.wiring, self.require_sources())

    def require_sources(self) -> Sources:
        if self.sources is None:
            raise ValueError("this view was read from a graph file")
        return self.sources


def view_of(snapshot: Snapshot, build: Build, previous: View | None = None) -> View:
    """Given the view of an earlier build by the same builder, only the differences cost time. Both stay usable."""
    index = GraphIndex(build, previous.index if previous else None)
    return View(index, Sources(snapshot, previous.sources if previous else None), Wiring(index, (snapshot, build)))
