"""Read the facts of single files as questions need them, from a build's cache or from a graph in memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Protocol, TypeVar

from kg_action.extract.mentions import Directory, mentions_of
from kg_action.extract.packing import ReferenceTable
from kg_action.graph import ids
from kg_action.graph.model import CALLS, EXTRACTED, FIELD, TYPE_KINDS, Edge, FileGraph, Function, Graph, Node, Problem
from kg_action.graph.references import PROJECT, UNRESOLVED, VIRTUAL, Binding, unresolved_target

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


class _Shared:
    """What any of several related builds has read. Each item comes with the versions that it was read from."""

    def __init__(self) -> None:
        self.graphs: dict[str, tuple[object, IndexedFile]] = {}
        self.references: dict[str, tuple[object, ReferenceTable]] = {}
        self.directory: tuple[Mapping[str, object], Directory] | None = None

    def forget(self, paths: Iterable[str]) -> None:
        for path in paths:
            self.graphs.pop(path, None)
            self.references.pop(path, None)


class Files(Mapping[str, FileGraph]):
    """This maps each path to its graph, in path order. A file that `previous` has too is read once for both."""

    def __init__(self, store: Store, previous: "Files | None" = None, search: Search | None = None) -> None:
        """`search` finds the files that mention a key, for a store that cannot list every file's keys quickly."""
        self._search = search
        self._store = store
        self._versions = store.versions
        self._indexed: dict[str, IndexedFile] = {}
        self._references: dict[str, ReferenceTable] = {}
        self._shared: _Shared = previous._shared if previous else _Shared()
        self._shared.forget((self._shared.graphs.keys() | self._shared.references.keys()) - self._versions.keys())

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
        return _differing(self._versions, other._versions)

    def indexed(self, paths: Iterable[str]) -> list[IndexedFile]:
        paths = list(paths)
        if missing := [path for path in paths if path not in self._indexed]:
            self._indexed |= self._once(missing, self._shared.graphs, self._read_indexed)
        return [self._indexed[path] for path in paths]

    def reference_tables(self, paths: Sequence[str]) -> list[ReferenceTable]:
        if missing := [path for path in paths if path not in self._references]:
            self._references |= self._once(missing, self._shared.references, self._store.reference_tables)
        return [self._references[path] for path in paths]

    def mentioning(self, key: str) -> list[str]:
        if self._search:
            return self._search(key)
        directory, outdated = self._directory
        found = directory.files_mentioning(key)
        if not outdated:
            return found
        return sorted([path for path in found if path not in outdated] + self._recent.files_mentioning(key))

    def _once(
        self, paths: list[str], shared: dict[str, tuple[object, _Value]], read: Callable[[list[str]], list[_Value]]
    ) -> dict[str, _Value]:
        versions = self._versions
        if unread := [path for path in paths if path not in shared or shared[path][0] != versions[path]]:
            shared.update((path, (versions[path], value)) for path, value in zip(unread, read(unread), strict=True))
        return {path: shared[path][1] for path in paths}

    def _read_indexed(self, paths: list[str]) -> list[IndexedFile]:
        return list(map(IndexedFile, self._store.file_graphs(paths)))

    @cached_property
    def _directory(self) -> tuple[Directory, set[str]]:
        """A related build's directory serves, if the files that differ are few. A small one then covers those."""
        if self._shared.directory:
            versions, directory = self._shared.directory
            if len(outdated := _differing(self._versions, versions)) <= len(self._versions) // 10:
                return directory, outdated
        directory = self._directory_of(list(self._versions))
        self._shared.directory = self._versions, directory
        return directory, set()

    @cached_property
    def _recent(self) -> Directory:
        return self._directory_of([path for path in self._directory[1] if path in self._versions])

    def _directory_of(self, paths: list[str]) -> Directory:
        return Directory(dict(zip(paths, self._store.mentions(paths), strict=True)))


def _differing(one: Mapping[str, object], other: Mapping[str, object]) -> set[str]:
    return {path for path in one.keys() | other.keys() if one.get(path) != other.get(path)}
