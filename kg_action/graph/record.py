"""The one record of a source file. Nothing above the extractor reads a source again, except to show its lines."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from kg_action.graph.model import Edge, FileGraph, Function, Node, Problem
from kg_action.graph.references import References, call_views

if TYPE_CHECKING:
    from kg_action.graph.description import PlainDescription


class Outline(NamedTuple):
    """An outline says what a file declares, and where that stands in the hierarchy."""

    package: str
    nodes: Sequence[Node]  # The graph file has these: each type, and then its members in source order.
    other_nodes: Sequence[Node] = ()  # These are fields, initializers with no call into the project, and the file.
    inheritance: Sequence[Edge] = ()
    outside: Sequence[Edge] = ()  # The file's types and methods extend and override these in the JDK and libraries.
    functions: Sequence[Function] = ()
    views: Mapping[str, Sequence[str]] = {}  # Each type has its generic ancestors, with the arguments that it gives.


class Strings(NamedTuple):
    """Hold a file's string literals as they are written, with their quotes."""

    lines: Sequence[int] = ()
    texts: Sequence[str] = ()


class Record(NamedTuple):
    path: str
    outline: Outline
    references: References
    description: "PlainDescription"
    strings: Strings
    problems: Sequence[Problem]

    def graph(self) -> FileGraph:
        return file_graph(self.path, self.outline, self.references, self.problems)


def file_graph(path: str, outline: Outline, references: References, problems: Sequence[Problem]) -> FileGraph:
    """Return the view of a record that the graph file stores."""
    calls = call_views(references)
    edges = [*outline.inheritance, *calls.edges]
    return FileGraph(path, outline.nodes, edges, calls.external, calls.unresolved, problems)
