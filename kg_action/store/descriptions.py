"""Hold the descriptions of the files that a question has needed so far."""

from collections.abc import Iterable

from kg_action.extract.builder import Build
from kg_action.graph.description import Declaration, Description
from kg_action.store.graph_index import GraphIndex


class Descriptions:
    def __init__(self, index: GraphIndex, build: Build) -> None:
        self._index = index
        self._build = build
        self._known: dict[str, Description] = {}

    def load(self, paths: Iterable[str]) -> None:
        """Ask for many files at once, so that several cores can describe them."""
        if missing := sorted({path for path in paths if path not in self._known}):
            self._known.update(zip(missing, map(Description._make, self._build.descriptions(missing)), strict=True))

    def __getitem__(self, path: str) -> Description:
        if path not in self._known:
            self.load([path])
        return self._known[path]

    def declaration(self, node_id: str) -> Declaration:
        path = self._index.node(node_id).file
        return self[path].declaration(node_id) if path else Declaration(0, [])
