"""Read the facts of single files as questions need them, from a build's cache or from a graph in memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Protocol, TypeVar

from kg_action.graph import ids
from kg_action.graph.model import CALLS, EXTRACTED, FIELD, TYPE_KINDS, Edge, FileGraph, Function, Graph, Node, Problem
from kg_action.graph.references import PROJECT, UNRESOLVED, VIRTUAL, Binding, unresolved_target
from kg_action.indexer.mentions import Directory, mentions_of
from kg_action.indexer.packing import ReferenceTable

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
Search = Callable[[str], list[str]]


class Store(Protocol):
    """A `Build` is one. Two files with the same version have the same facts."""

    @property
    def versions(self) -> Mapping[str, object]: ...

    @property
    def problems(self) -> Mapping[str, Sequence[Problem]]: ...

    def file_graphs(self, paths: Sequence[str]) -> list[FileGraph]: ...

    def reference_tables(self, paths: Sequence[str]) -> list[ReferenceTable]: ...

    def mentions(self, paths: Sequence[str]) -> list[bytes]: ...


class GraphStore:
    """A graph alone says only who calls whom, so every call is taken to be one that may run an override."""

    def __init__(self, graph: Graph) -> None:
        self._files = graph.files
        self.versions: Mapping[str, object] = graph.files
        self.problems = {path: file.problems for path, file in graph.files.items() if file.problems}

    def file_graphs(self, paths: Sequence[str]) -> list[FileGraph]:
        return [self._files[path] for path in paths]

    def reference_tables(self, paths: Sequence[str]) -> list[ReferenceTable]:
        return [_references_behind(file) for file in self.file_graphs(paths)]

    def mentions(self, paths: Sequence[str]) -> list[bytes]:
        return [mentions_of(file, _targets_of(file)) for file in self.file_graphs(paths)]


def _targets_of(file: FileGraph) -> list[str]:
    return [edge.target for edge in file.edges] + [unresolved_target(call.name) for call in file.unresolved]


def _references_behind(file: FileGraph) -> ReferenceTable:
    references: defaultdict[Binding, list[tuple[str, int]]] = defaultdict(list)
    for source, relation, target, provenance, lines in file.edges:
        if relation == CALLS:
            binding = Binding(CALLS, ids.member_name(target), target, PROJECT, provenance, dispatch=VIRTUAL)
            references[binding] += [(source, line) for line in lines or (0,)]
    for caller, name, line, reason in file.unresolved:
        references[Binding(CALLS, name, unresolved_target(name), UNRESOLVED, EXTRACTED, reason=reason)].append(
            (caller, line)
        )
    return ReferenceTable.of(references)


class IndexedFile:
    """This is one file's graph, with look-ups that are made on first use."""

    def __init__(self, graph: FileGraph) -> None:
        self.graph = graph

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.id: node for node in (*self.graph.other_nodes, *self.graph.nodes)}

    @cached_property
    def named(self) -> dict[str, list[Node]]:
        return _grouped((node.name, node) for node in (*self.graph.nodes, *self._fields))

    @cached_property
    def members(self) -> dict[str, list[Node]]:
        return _grouped((ids.owner_of(node.id), node) for node in self.graph.nodes if node.kind not in TYPE_KINDS)

    @cached_property
    def member_types(self) -> dict[str, list[Node]]:
        return _grouped((ids.declaring_type(node.id), node) for node in self.graph.nodes if node.kind in TYPE_KINDS)

    @cached_property
    def fields(self) -> dict[str, list[Node]]:
        return _grouped((ids.owner_of(node.id), node) for node in self._fields)

    @cached_property
    def inheritance(self) -> dict[str, list[Edge]]:
        """Group the edges of the hierarchy under both of their ends."""
        return _grouped(
            (end, edge) for edge in self.graph.edges if edge.relation != CALLS for end in {edge.source, edge.target}
        )

    @cached_property
    def outside(self) -> dict[str, list[Edge]]:
        return _grouped((end, edge) for edge in self.graph.outside for end in (edge.source, edge.target))

    @cached_property
    def functions(self) -> dict[tuple[str, int], list[Function]]:
        """Group the lambdas and method references under their member and each of their lines."""
        return _grouped(
            ((each.source, line), each)
            for each in self.graph.functions
            for line in range(each.first_line, each.last_line + 1)
        )

    @property
    def _fields(self) -> list[Node]:
        return [node for node in self.graph.other_nodes if node.kind == FIELD]


def _grouped(pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, list[_Value]]:
    groups: dict[_Key, list[_Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


class Files(Mapping[str, FileGraph]):
    """This maps each path to its graph, in path order. What `previous` has read of unchanged files is shared."""

    def __init__(self, store: Store, previous: "Files | None" = None, search: Search | None = None) -> None:
        """`search` finds the files that mention a key, for a store that cannot list every file's keys quickly."""
        self._search = search
        self._store = store
        self._versions = store.versions
        self._indexed: dict[str, IndexedFile] = {}
        self._references: dict[str, ReferenceTable] = {}
        # An earlier directory of all files goes on serving, and a small one covers the files that changed since.
        self._directory: Directory | None = None
        self._outdated: set[str] = set()
        if previous:
            changed = self.changed_since(previous)
            self._indexed = {path: each for path, each in previous._indexed.items() if path not in changed}
            self._references = {path: each for path, each in previous._references.items() if path not in changed}
            if len(outdated := previous._outdated | changed) <= len(self._versions) // 10 and previous._directory:
                self._directory, self._outdated = previous._directory, outdated

    def __getitem__(self, path: str) -> FileGraph:
        if path not in self._versions:
            raise KeyError(path)
        return self.indexed([path])[0].graph

    def __contains__(self, path: object) -> bool:
        return path in self._versions

    def __iter__(self) -> Iterator[str]:
        return iter(self._versions)

    def __len__(self) -> int:
        return len(self._versions)

    def changed_since(self, other: "Files") -> set[str]:
        """Return the paths whose facts may differ from the other's, without reading any."""
        own, others = self._versions, other._versions
        return {path for path in own.keys() | others.keys() if own.get(path) != others.get(path)}

    def indexed(self, paths: Iterable[str]) -> list[IndexedFile]:
        paths = list(paths)
        if missing := [path for path in paths if path not in self._indexed]:
            self._indexed.update(zip(missing, map(IndexedFile, self._store.file_graphs(missing)), strict=True))
        return [self._indexed[path] for path in paths]

    def reference_tables(self, paths: Sequence[str]) -> list[ReferenceTable]:
        if missing := [path for path in paths if path not in self._references]:
            self._references.update(zip(missing, self._store.reference_tables(missing), strict=True))
        return [self._references[path] for path in paths]

    def mentioning(self, key: str) -> list[str]:
        if self._search:
            return self._search(key)
        self._directory = self._directory or self._directory_of(list(self._versions))
        found = self._directory.files_mentioning(key)
        if not self._outdated:
            return found
        return sorted([path for path in found if path not in self._outdated] + self._recent.files_mentioning(key))

    @cached_property
    def _recent(self) -> Directory:
        return self._directory_of([path for path in self._outdated if path in self._versions])

    def _directory_of(self, paths: list[str]) -> Directory:
        return Directory(dict(zip(paths, self._store.mentions(paths), strict=True)))
