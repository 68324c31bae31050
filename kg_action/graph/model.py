"""Nodes and edges, grouped by the file that states them.

A graph built from sources carries lines and unlinked calls, as a view of its references.
One read from a file has neither: its lines are 0.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kg_action.graph.flags import ABSTRACT, ANONYMOUS, CONSTANT, IMPLICIT, LOCAL, PUBLIC, STATIC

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
    flags: int = 0
    owner: str = ""  # This is the id of the declaration around it. A top-level type has none.
    parameters: tuple[str, ...] = ()  # These are their erased types, as the id spells them.
    annotations: tuple[str, ...] = ()  # These are the types of its annotations, and of those of its parameters.

    @property
    def implicit(self) -> bool:
        """Say whether the compiler or Lombok makes it. Its lines are then those of what gives rise to it."""
        return self.flags & IMPLICIT != 0

    @property
    def is_static(self) -> bool:
        return self.flags & STATIC != 0

    @property
    def is_public(self) -> bool:
        return self.flags & PUBLIC != 0

    @property
    def is_abstract(self) -> bool:
        return self.flags & ABSTRACT != 0

    @property
    def is_constant(self) -> bool:
        return self.flags & CONSTANT != 0

    @property
    def is_local(self) -> bool:
        return self.flags & LOCAL != 0

    @property
    def is_anonymous(self) -> bool:
        return self.flags & ANONYMOUS != 0

    @property
    def is_type(self) -> bool:
        return self.kind in TYPE_KINDS

    @property
    def is_member(self) -> bool:
        """A member type does not count."""
        return self.kind == FIELD or self.kind in MEMBER_KINDS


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
    interface: str  # Empty if it is unknown.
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


class Graph(NamedTuple):
    files: Mapping[str, FileGraph]  # Sorted by path.

    def nodes(self) -> Iterator[Node]:
        for file in self.files.values():
            yield from file.nodes

    def edges(self) -> Iterator[Edge]:
        for file in self.files.values():
            yield from file.edges
