"""Store a file's record in parts, so that a question unpacks only those that it needs, and read them back."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kg_action.extract import cache as tables
from kg_action.extract.mentions import REFERS_TO, key_of, mentions_of
from kg_action.extract.packing import (
    ReferenceTable,
    pack,
    pack_description,
    pack_outline,
    pack_references,
    unpack,
    unpack_description,
    unpack_outline,
)
from kg_action.garbage import without_garbage_collection
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, FileGraph, Graph, Problem
from kg_action.graph.record import Outline, Record, Strings, file_graph
from kg_action.graph.summary import Tally, tally
from kg_action.graph.writer import file_section

if TYPE_CHECKING:
    from kg_action.graph.description import PlainDescription
    from kg_action.graph.flaws import Flaw
    from kg_action.graph.uses import TypesUsed, Use


def packed_record(record: Record) -> tuple[tuple[bytes, ...], tuple[bytes, ...]]:
    """Return a value for each table of `cache.RECORD`, and one for each of `cache.VIEWS`."""
    graph = record.graph()
    parts = (
        pack_outline(record.outline),
        pack_references(record.references),
        pack_description(record.description),
        _packed_strings(record.strings),
    )
    mentions = mentions_of(record.path, record.outline, record.references)
    return parts, (file_section(graph), mentions, pack(tuple(tally(graph))), called_in(graph))


def _packed_strings(strings: Strings) -> bytes:
    """Keep them as text, which can be searched as it is."""
    return "\r".join([" ".join(map(str, strings.lines)), *(each.replace("\r", "\n") for each in strings.texts)]).encode(
        "utf-8", "replace"
    )


def called_in(graph: FileGraph) -> bytes:
    """Give the key of the target of each call edge that is not ambiguous."""
    targets = [edge.target for edge in graph.edges if edge.relation == CALLS and edge.provenance != AMBIGUOUS]
    return array("I", [key_of(REFERS_TO + target) for target in targets]).tobytes()


class Records(ABC):
    """Give the record of each file, from a build or from a graph file."""

    # This finds the files that mention a key, for records that cannot list every file's keys quickly.
    search: Callable[[str], list[str]] | None = None
    has_annotations = True
    workers: int | None = 1  # This many processes may work on them at once. With none, each core gets one.

    @property
    @abstractmethod
    def versions(self) -> Mapping[str, str]:
        """Give each path, in order, a key that changes whenever the file's record does."""

    @property
    @abstractmethod
    def problems(self) -> Mapping[str, Sequence[Problem]]: ...

    @cached_property
    def classes(self) -> Mapping[str, Sequence[str]]:
        """Give each path the qualified names of its top-level classes, or else the key of its module."""
        found = {}
        for path in self.versions:
            types = {node.id: None for node in self.outline(path).nodes if node.is_type and not node.is_local}
            found[path] = [ids.qualified_name(each) for each in types if ids.declaring_type(each) not in types]
        return found

    @abstractmethod
    def value(self, table: str, path: str) -> bytes: ...

    def values(self, table: str, paths: Sequence[str]) -> list[bytes]:
        return [self.value(table, path) for path in paths]

    def flaws(self, paths: Sequence[str]) -> "dict[str, list[Flaw]]":
        """Only records that were built from sources can have any."""
        return {}

    def outline(self, path: str) -> Outline:
        return unpack_outline(self.value(tables.OUTLINES, path))

    def references(self, path: str) -> ReferenceTable:
        return ReferenceTable(self.value(tables.REFERENCES, path))

    def description(self, path: str) -> "PlainDescription":
        return unpack_description(self.value(tables.DESCRIPTIONS, path))

    def strings(self, path: str) -> Strings:
        lines, *texts = self.value(tables.STRINGS, path).decode().split("\r")
        return Strings(list(map(int, lines.split())), texts)

    def uses(self, path: str) -> "list[Use]":
        from kg_action.graph.uses import uses_in  # Without rules, the hook pays nothing for them.

        return uses_in(path, self.outline(path), self.references(path).references(), lambda: self.description(path))

    def types_used(self, paths: Sequence[str]) -> "list[TypesUsed]":
        from kg_action.graph.uses import types_used

        return [types_used(self.uses(path)) for path in paths]

    def tallies(self) -> list[Tally]:
        with without_garbage_collection():
            return [Tally(*unpack(packed)) for packed in self.values(tables.TALLIES, list(self.versions))]

    def file_graph(self, path: str) -> FileGraph:
        return file_graph(path, self.outline(path), self.references(path).references(), self.problems.get(path, []))

    def graph(self) -> Graph:
        with without_garbage_collection():
            return Graph({path: self.file_graph(path) for path in self.versions})
