"""Hold the parts of one file's record. Each is unpacked and grouped when it is first needed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import TypeVar

from kg_action.extract.mentions import OUTLINE, WHOLE, key_of
from kg_action.extract.packing import ReferenceTable
from kg_action.extract.records import Records
from kg_action.graph.description import Description
from kg_action.graph.model import FIELD, FILE, TYPE_KINDS, Edge, Node
from kg_action.graph.record import Outline
from kg_action.graph.references import Binding
from kg_action.java.model.lazy import lazy
from kg_action.store.flows import Flow

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class File:
    def __init__(self, path: str, records: Records) -> None:
        self.path = path
        self.version = records.versions[path]
        self.records = records
        self.outline_key, self.whole_key = key_of(OUTLINE + path), key_of(WHOLE + path)

    @lazy
    def outline(self) -> Outline:
        return self.records.outline(self.path)

    @lazy
    def references(self) -> ReferenceTable:
        return self.records.references(self.path)

    @lazy
    def description(self) -> Description:
        return Description(self.records.description(self.path), self.references)

    def forget_description(self) -> None:
        """Work that goes through every file would otherwise hold the largest part of each to the end."""
        vars(self).pop("description", None)

    @lazy
    def flow(self) -> Flow:
        return Flow(self.description)

    @lazy
    def bindings(self) -> dict[str, list[Binding]]:
        """Group the file's bindings under each declaration that has them."""
        references = self.references.references().items()
        return grouped((source, binding) for binding, places in references for source in dict(places))

    @lazy
    def string_lines(self) -> dict[str, list[int]]:
        """Give each string literal, as it is written, its lines."""
        strings = self.records.strings(self.path)
        return grouped(zip(strings.texts, strings.lines, strict=True))

    def declarations_on(self, lines: Iterable[int]) -> Iterator[tuple[Node, int]]:
        """Yield each of the lines with every member around it, and with a type in whose annotations it stands."""
        ordered = sorted(set(lines))
        for node in self.nodes.values() if ordered else ():
            if node.kind == FILE:
                yield from ((node, line) for line in ordered if not self.outline.nodes)
            elif not node.implicit and (node.annotations or not node.is_type):
                last = node.line if node.is_type else node.last_line
                for line in ordered[bisect_left(ordered, node.first_line) : bisect_right(ordered, last)]:
                    yield node, line

    @lazy
    def nodes(self) -> dict[str, Node]:
        return {node.id: node for node in (*self.outline.other_nodes, *self.outline.nodes)}

    @lazy
    def nodes_in_order(self) -> list[Node]:
        return sorted(self.nodes.values())

    @lazy
    def annotated(self) -> list[Node]:
        return [node for node in self.nodes.values() if node.annotations]

    @lazy
    def named(self) -> dict[str, list[Node]]:
        return grouped((node.name, node) for node in (*self.outline.nodes, *self._fields))

    @lazy
    def members(self) -> dict[str, list[Node]]:
        return grouped((node.owner, node) for node in self.outline.nodes if node.kind not in TYPE_KINDS)

    @lazy
    def member_types(self) -> dict[str, list[Node]]:
        return grouped((node.owner, node) for node in self.outline.nodes if node.kind in TYPE_KINDS)

    @lazy
    def fields(self) -> dict[str, list[Node]]:
        return grouped((node.owner, node) for node in self._fields)

    @lazy
    def above(self) -> dict[str, list[Edge]]:
        return grouped((edge.source, edge) for edge in self.outline.inheritance)

    @lazy
    def above_outside(self) -> dict[str, list[Edge]]:
        return grouped((edge.source, edge) for edge in self.outline.outside)

    @lazy
    def with_edges_up(self) -> set[str]:
        return {edge.source for edge in (*self.outline.inheritance, *self.outline.outside)}

    @lazy
    def below(self) -> dict[str, list[Edge]]:
        return grouped((edge.target, edge) for edge in (*self.outline.inheritance, *self.outline.outside))

    @lazy
    def lines_in_functions(self) -> set[int]:
        return {line for each in self.outline.functions for line in range(each.first_line, each.last_line + 1)}

    @property
    def _fields(self) -> list[Node]:
        return [node for node in self.outline.other_nodes if node.kind == FIELD]


def grouped(pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, list[_Value]]:
    groups: dict[_Key, list[_Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups
