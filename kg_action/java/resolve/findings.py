"""Gather one file's nodes and edges as the walk finds them."""

from collections import Counter

from kg_action.graph.model import (
    CALLS,
    EXTRACTED,
    PROVENANCES,
    Edge,
    FileGraph,
    Node,
    Problem,
    UnresolvedCall,
)

NO_SUCH_METHOD = "no such method"
RECEIVER_UNKNOWN = "receiver type unknown"
TOO_MANY_CANDIDATES = "more than 8 candidates"


class Caller:
    """A member, and the calls in its body."""

    __slots__ = ("calls", "chains_constructor", "id", "local_classes")

    def __init__(self, member_id: str) -> None:
        self.id = member_id
        self.calls: dict[str, tuple[str, list[int]]] = {}
        self.local_classes: Counter[str] | None = None
        self.chains_constructor = False

    def add_call(self, target: str, provenance: str, line: int) -> None:
        """One edge per target: it has the firmest provenance of any call to it, and the lines of the calls."""
        known = self.calls.get(target)
        if known is None:
            self.calls[target] = (provenance, [line])
        elif known[0] is provenance:
            known[1].append(line)
        else:
            self.calls[target] = (min(known[0], provenance, key=PROVENANCES.index), [*known[1], line])

    def local_class_id(self, name: str) -> str:
        uses = self.local_classes = self.local_classes or Counter()
        uses[name] += 1
        return f"{self.id}/{name}" if uses[name] == 1 else f"{self.id}/{name}~{uses[name]}"


class Findings:
    def __init__(self, path: str) -> None:
        self.path = path
        self.classes: list[list[Node]] = []
        self.edges: list[Edge] = []
        self.external: dict[str, list[int]] = {}
        self.unresolved: list[UnresolvedCall] = []

    def add_edge(self, source: str, relation: str, target: str) -> None:
        self.edges.append(Edge(source, relation, target, EXTRACTED, ()))

    def add_calls_of(self, caller: Caller) -> None:
        for target, (provenance, lines) in caller.calls.items():
            ordered = (lines[0],) if len(lines) == 1 else tuple(sorted(set(lines)))
            self.edges.append(Edge(caller.id, CALLS, target, provenance, ordered))

    def add_external(self, name: str, line: int) -> None:
        self.external.setdefault(name, []).append(line)

    def add_unresolved(self, caller: Caller, name: str, line: int, reason: str) -> None:
        self.unresolved.append(UnresolvedCall(caller.id, name, line, reason))

    def file_graph(self, problems: list[Problem]) -> FileGraph:
        nodes = [node for members in self.classes for node in members]
        return FileGraph(self.path, nodes, self.edges, self.external, self.unresolved, problems)
