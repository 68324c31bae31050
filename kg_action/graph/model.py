"""Nodes and edges, grouped by the file that states them.

A graph built from sources carries lines and unlinked calls, as a view of its references.
One read from a file has neither: its lines are 0.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

CALLS = "calls"
EXTENDS = "extends"
IMPLEMENTS = "implements"
OVERRIDES = "overrides"
RELATIONS = (CALLS, EXTENDS, IMPLEMENTS, OVERRIDES)

EXTRACTED = "EXTRACTED"
INFERRED = "INFERRED"
AMBIGUOUS = "AMBIGUOUS"
PROVENANCES = (EXTRACTED, INFERRED, AMBIGUOUS)
DOUBT = {provenance: rank for rank, provenance in enumerate(PROVENANCES)}

TYPE_KINDS = ("class", "interface", "enum", "record", "annotation")
METHOD = "method"
CONSTRUCTOR = "constructor"
INITIALIZER = "initializer"
MEMBER_KINDS = (METHOD, CONSTRUCTOR, INITIALIZER)
FIELD = "field"  # Only the index holds fields. The graph file has their initializers.
FILE = "file"


def weakest(one: str, other: str) -> str:
    return one if one == other else max(one, other, key=PROVENANCES.index)


class Node(NamedTuple):
    """A type or a member. A constructor bears its class's name."""

    id: str
    kind: str
    name: str
    file: str
    line: int = 0  # Where the name stands.
    first_line: int = 0  # The whole declaration, annotations included.
    last_line: int = 0
    implicit: bool = False  # Made by the compiler or Lombok; its lines are those of what gives rise to it.
    is_static: bool = False
    is_public: bool = False
    is_abstract: bool = False
    is_constant: bool = False  # The compiler copies a constant's value, so reading one initializes no class.


class Edge(NamedTuple):
    """`source` is a node of the edge's file, unless it is an inherited method that implements an interface there."""

    source: str
    relation: str
    target: str
    provenance: str = EXTRACTED
    lines: tuple[int, ...] = ()  # Each line that makes the call, ascending.


class UnresolvedCall(NamedTuple):
    caller: str
    name: str
    line: int
    reason: str


class Problem(NamedTuple):
    """Why a file was read in part or not at all."""

    line: int
    message: str


class Function(NamedTuple):
    """A lambda or a method reference in the member `source`, and what it implements."""

    source: str
    interface: str
    method: str  # Empty if the interface is a library's.
    first_line: int
    last_line: int


class FileGraph(NamedTuple):
    path: str
    nodes: Sequence[Node]  # Each type, then its members in source order.
    edges: Sequence[Edge]
    external: Mapping[str, Sequence[int]] = {}  # Name -> the line of each call into the JDK or a library.
    unresolved: Sequence[UnresolvedCall] = ()
    problems: Sequence[Problem] = ()
    # The rest is for queries alone, and never reaches the graph file.
    other_nodes: Sequence[Node] = ()  # Fields, initializers with no call into the project, and the file itself.
    outside: Sequence[Edge] = ()  # What the file's types and methods extend and override in the JDK and libraries.
    functions: Sequence[Function] = ()
    annotations: Mapping[str, Sequence[str]] = {}  # Declaration -> the types of its annotations, and its parameters'.
    views: Mapping[
        str, Sequence[str]
    ] = {}  # Type -> its generic ancestors, spelt with the arguments that it gives them.


class Graph(NamedTuple):
    files: Mapping[str, FileGraph]  # Sorted by path.

    def nodes(self) -> Iterator[Node]:
        for file in self.files.values():
            yield from file.nodes

    def edges(self) -> Iterator[Edge]:
        for file in self.files.values():
            yield from file.edges
