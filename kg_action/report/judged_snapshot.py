"""Hold a snapshot with its true graph, and with the verdict on the graph that it has stored."""

from functools import cached_property

from kg_action.analysis.rules.version import Version
from kg_action.analysis.view import View, view_of
from kg_action.extract.builder import Builder
from kg_action.garbage import leave_to_collector
from kg_action.gate.attributes import HiddenGraph
from kg_action.gate.stored import StoredFiles
from kg_action.gate.verdict import State, Verdict, judge
from kg_action.graph.reader import ForeignFile
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.stored import Commit


class JudgedSnapshot:
    def __init__(
        self, snapshot: Snapshot, builder: Builder, graph_path: str | None = None, other: "JudgedSnapshot | None" = None
    ) -> None:
        self.snapshot = snapshot
        self.graph_path = graph_path or snapshot.settings.graph
        self.build = builder.build(snapshot)
        self.builder = builder
        self._given_graph_path = graph_path
        self._other = other

    def at(self, snapshot: Snapshot) -> "JudgedSnapshot":
        """The same project at another commit. Its build and its view reuse this one's work."""
        return JudgedSnapshot(snapshot, self.builder, self._given_graph_path, self)

    @cached_property
    def view(self) -> View:
        view = view_of(self.snapshot, self.build, self._other.view if self._other else None)
        leave_to_collector(view)
        return view

    @cached_property
    def version(self) -> Version:
        if self._other and isinstance(self.snapshot, Commit):
            return self._other.version.base_at(self.snapshot, self.builder, self.view)
        return Version(self.snapshot, self.build, view=self.view)

    @property
    def sha(self) -> str | None:
        return self.snapshot.sha if isinstance(self.snapshot, Commit) else None

    @cached_property
    def stored(self) -> StoredFiles:
        return StoredFiles(self.snapshot, self.graph_path)

    @cached_property
    def verdict(self) -> Verdict:
        """Raises ForeignFile."""
        return judge(self.snapshot, self.build, self.graph_path)

    @cached_property
    def past_verdict(self) -> Verdict:
        """For a commit that nobody can change any more, someone else's file is just the absence of ours."""
        try:
            return self.verdict
        except (ForeignFile, HiddenGraph):
            return Verdict(State.MISSING, self.graph_path)
