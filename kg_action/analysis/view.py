"""What a question is asked of: a store, the graph that is linked from it, and its sources where there are any."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import proxy

from kg_action.extract.builder import Build
from kg_action.frameworks.wiring import Wiring
from kg_action.graph.model import Node, UnresolvedCall
from kg_action.snapshot.base import Snapshot
from kg_action.store.layouts import modules_of
from kg_action.store.reads import Memo
from kg_action.store.saved import SavedIndex
from kg_action.store.sources import Sources
from kg_action.store.store import Store
from kg_action.store.text_search import TextSearch

if TYPE_CHECKING:
    from kg_action.analysis.paths.judges import Judges
    from kg_action.analysis.search.database import Database
    from kg_action.analysis.search.index import WordIndex
    from kg_action.link.graph import LinkedGraph
    from kg_action.link.linker import Linker


class View:
    def __init__(self, store: Store, sources: Sources | None = None, previous: "View | None" = None) -> None:
        self.store = store
        self.sources = sources
        self.is_test = store.is_test
        self.wiring = Wiring(store, sources.snapshot if sources else None)
        self.suites = self.wiring.suites
        self.hierarchy = self.wiring.code.hierarchy
        self.dispatch = self.wiring.code.dispatch
        self._word_databases: dict[Path | None, Database] = previous._word_databases if previous else {}

    @cached_property
    def graph(self) -> "LinkedGraph":
        return self.linker.graph()

    @cached_property
    def linker(self) -> "Linker":
        from kg_action.link.linker import Linker  # A question of one step needs only the store.

        return Linker(self.wiring, partial(_find_callbacks, self.wiring))

    @cached_property
    def judges(self) -> "Judges":
        from kg_action.analysis.paths.judges import Judges
        from kg_action.analysis.trails import node_of

        return Judges(self.wiring, self.graph, partial(node_of, proxy(self)))

    @cached_property
    def unresolved_uses(self) -> Memo[Node, list[UnresolvedCall]]:
        """One answer asks for these several times, and a common name has hundreds to judge."""
        from kg_action.analysis.unresolved import uses_that_may_mean

        return Memo(self.store.reads, partial(uses_that_may_mean, proxy(self)))

    @cached_property
    def words(self) -> "WordIndex":
        from kg_action.analysis.search.index import WordIndex

        return WordIndex(self.wiring, self.sources, self._word_databases)

    @cached_property
    def in_damaged_files(self) -> TextSearch:
        """Give a search through the Java files that were read only in part."""
        return self.require_sources().search_in(sorted(self.store.problems.keys() - self.store.unread_files))

    def require_sources(self) -> Sources:
        if self.sources is None:
            raise ValueError("this view was read from a graph file")
        return self.sources


def _find_callbacks(wiring: Wiring) -> None:
    """This reads every file, which costs least when linking has just done so."""
    from kg_action.analysis.callbacks import find_callbacks

    find_callbacks(wiring)


def view_of(snapshot: Snapshot, build: Build, previous: View | None = None) -> View:
    """Given the view of an earlier build by the same builder, only the differences cost time. Both stay usable."""
    saved = SavedIndex(build, previous.store.saved if previous else None)
    store = Store(build, saved, modules_of(snapshot, saved), previous.store if previous else None)
    return View(store, Sources(snapshot, previous.sources if previous else None), previous)
