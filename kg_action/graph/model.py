"""Nodes and edges, grouped by the file that states them.

A graph built from sources carries lines and unlinked calls. One read from a file has neither: its lines are 0.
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

TYPE_KINDS = ("class", "interface", "enum", "record", "annotation")
METHOD = "method"
CONSTRUCTOR = "constructor"
INITIALIZER = "initializer"
MEMBER_KINDS = (METHOD, CONSTRUCTOR, INITIALIZER)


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
