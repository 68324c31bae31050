"""Look-ups over a graph, by id, by name and against the direction of edges.

An index is never changed once made. The order within a look-up is arbitrary: whoever shows one sorts it.
"""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, OVERRIDES, TYPE_KINDS, Edge, FileGraph, Graph, Node, UnresolvedCall
from kg_action.indexer.packing import without_garbage_collection

T = TypeVar("T")


class GraphIndex:
    def __init__(self, graph: Graph, previous: "GraphIndex | None" = None) -> None:
        """With `previous`, only the files that differ from its graph are indexed, and the rest is shared."""
        self.graph = graph
        old = previous.graph.files if previous else {}
        gone = [file for path, file in old.items() if graph.files.get(path) is not file]
        fresh = [file for path, file in graph.files.items() if old.get(path) is not file]
        if len(gone) > len(old) // 4:
            previous, gone, fresh = None, [], list(graph.files.values())
        with without_garbage_collection():
            self._nodes: dict[str, Node] = dict(previous._nodes) if previous else {}
            self._named: _Groups[Node] = _Groups(previous._named if previous else None)
            self._calls_to: _Groups[Edge] = _Groups(previous._calls_to if previous else None)
            self._below: _Groups[Edge] = _Groups(previous._below if previous else None)
            self._above: _Groups[Edge] = _Groups(previous._above if previous else None)
            self._unresolved: _Groups[UnresolvedCall] = _Groups(previous._unresolved if previous else None)
            self._update(gone, fresh)
        self._library_members = [target for target in self._calls_to.groups if target.endswith(ids.LIBRARY_PARAMETERS)]
        self.files_with_problems = [path for path, file in graph.files.items() if file.problems]
        self._overridden: dict[str, list[str]] = {}
        self._external_calls: dict[str, int] = {}

    def _update(self, gone: list[FileGraph], fresh: list[FileGraph]) -> None:
        for file in gone:
            for node in file.nodes:
                self._nodes.pop(node.id, None)
        self._nodes.update((node.id, node) for file in fresh for node in file.nodes)
        for files, change in ((gone, _Groups.remove), (fresh, _Groups.add)):
            edges = [edge for file in files for edge in file.edges]
            inheritance = [edge for edge in edges if edge.relation != CALLS]
            change(self._named, ((node.name, node) for file in files for node in file.nodes))
            change(self._calls_to, ((edge.target, edge) for edge in edges if edge.relation == CALLS))
            change(self._below, ((edge.target, edge) for edge in inheritance))
            change(self._above, ((edge.source, edge) for edge in inheritance))
            change(self._unresolved, ((call.name, call) for file in files for call in file.unresolved))

    def declares(self, node_id: str) -> bool:
        return node_id in self._nodes

    def knows(self, node_id: str) -> bool:
        """Also true of a member that is called but has no declaration."""
        return node_id in self._nodes or node_id in self._calls_to.groups

    def node(self, node_id: str) -> Node:
        """A member inherited from a library has no declaration, so it gets the place of the type that inherits it."""
        if node := self._nodes.get(node_id):
            return node
        if not ids.is_member(node_id):
            return Node(node_id, "class", ids.type_name(node_id), "")
        owner = self.node(ids.owner_of(node_id))
        kind = ids.member_kind(ids.member_key(node_id))
        return owner._replace(id=node_id, kind=kind, name=ids.member_name(node_id), implicit=True)

    def names(self) -> Iterable[str]:
        return self._named.groups.keys() | map(ids.member_name, self._library_members)

    def named(self, name: str) -> list[Node]:
        suffix = f"#{name}{ids.LIBRARY_PARAMETERS}"
        inherited = [self.node(member) for member in self._library_members if member.endswith(suffix)]
        return [*self._named.get(name), *inherited]

    def members(self, type_id: str) -> list[Node]:
        """In source order, then those inherited from a library."""
        file = self.graph.files.get(self.node(type_id).file)
        prefix = type_id + "#"
        declared = [node for node in (file.nodes if file else ()) if node.id.startswith(prefix)]
        inherited = [self.node(member) for member in sorted(self._library_members) if member.startswith(prefix)]
        return [
            node for node in declared + inherited if node.kind not in TYPE_KINDS and ids.owner_of(node.id) == type_id
        ]

    def calls_to(self, member_id: str) -> Sequence[Edge]:
        return self._calls_to.get(member_id)

    def called(self) -> Iterable[str]:
        """The id of everything that has a direct caller."""
        return self._calls_to.groups.keys()

    def caller_count(self, member_id: str) -> int:
        """Direct callers, without those that are only one of several candidates."""
        return len({edge.source for edge in self.calls_to(member_id) if edge.provenance != AMBIGUOUS})

    def above(self, node_id: str) -> Sequence[Edge]:
        """The edges to a type's direct supertypes, or to the nearest methods that a method overrides."""
        return self._above.get(node_id)

    def below(self, node_id: str) -> Sequence[Edge]:
        """The edges from a type's direct subtypes, or from the nearest methods that override a method."""
        return self._below.get(node_id)

    def overridden(self, method_id: str) -> list[str]:
        """Every method that this one overrides, nearest first. A call to any of them may run it."""
        if method_id not in self._above.groups:
            return []
        if method_id not in self._overridden:
            found = [method_id]
            for current in found:
                targets = {edge.target for edge in self.above(current) if edge.relation == OVERRIDES}
                found += sorted(targets.difference(found))
            self._overridden[method_id] = found[1:]
        return self._overridden[method_id]

    def external_calls_named(self, name: str) -> int:
        if name not in self._external_calls:
            self._external_calls[name] = sum(len(file.external.get(name, ())) for file in self.graph.files.values())
        return self._external_calls[name]

    def unresolved_named(self, name: str) -> Sequence[UnresolvedCall]:
        return self._unresolved.get(name)


class _Groups(Generic[T]):
    """Lists by key. A list that came from another instance is replaced, never changed."""

    def __init__(self, shared: "_Groups[T] | None") -> None:
        self.groups: dict[str, list[T]] = dict(shared.groups) if shared else {}

    def get(self, key: str) -> Sequence[T]:
        return self.groups.get(key, ())

    def add(self, pairs: Iterable[tuple[str, T]]) -> None:
        added = _grouped(pairs)
        for key in added.keys() & self.groups.keys():
            added[key] += self.groups[key]
        self.groups.update(added)

    def remove(self, pairs: Iterable[tuple[str, T]]) -> None:
        for key, values in _grouped(pairs).items():
            # By identity: two files may state equal facts, such as one inherited implementation.
            removed = set(map(id, values))
            if kept := [value for value in self.groups.pop(key) if id(value) not in removed]:
                self.groups[key] = kept


def _grouped(pairs: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for key, value in pairs:
        if key in groups:
            groups[key].append(value)
        else:
            groups[key] = [value]
    return groups
