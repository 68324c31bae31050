"""Turn nodes into symbols that can be linked."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_action.analysis.names import short_name
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.report.model import Symbol
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.stored import Commit


class Places:
    """A line number holds in any commit that has the very same file, and a symbol links to the first such commit.

    A pull request is analysed as merged, so its head commit serves for all but the files that the base changed too.
    """

    def __init__(self, snapshot: Snapshot, commits: Sequence[Snapshot]) -> None:
        self._snapshot = snapshot
        self._commits = [commit for commit in (*commits, snapshot) if isinstance(commit, Commit)]

    def of(self, node: Node, line: int = 0) -> Symbol:
        return self.at(node.file, line or node.line, node.name if ids.is_place(node.id) else short_name(node.id))

    def at(self, path: str, line: int, name: str) -> Symbol:
        blob = self._snapshot.sources.get(path) or (path and self._snapshot.content_id(path))
        sha = next((commit.sha for commit in self._commits if blob and commit.content_id(path) == blob), None)
        return Symbol(name=name, path=self._snapshot.project.prefix + path, line=line, commit=sha)


class Sides(NamedTuple):
    base: Places
    head: Places
