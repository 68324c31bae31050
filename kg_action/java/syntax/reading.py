"""The state of reading one file."""

from sys import intern

from tree_sitter import Node

from kg_action.java.syntax.model import Span, Statement

# With four tuples a level at most, this stays within marshal's depth on every platform.
MAX_NESTING = 200


class TooDeep(Exception):
    def __init__(self, node: Node) -> None:
        self.line = line_of(node)


class MissingPart(Exception):
    """A syntax error left a node without a child that it needs."""


# What reading a node raises when a syntax error has bent it out of shape.
MALFORMED = (MissingPart, IndexError, ValueError)


class Reading:
    __slots__ = ("bodies", "depth", "patterns", "returns", "source", "uses_lombok")

    def __init__(self, source: bytes, *, uses_lombok: bool) -> None:
        self.source = source
        self.uses_lombok = uses_lombok
        self.bodies: list[Statement] = []
        self.depth = 0
        self.patterns = 0  # How many have been read, so that flow is analysed only where a variable depends on it.
        self.returns: list[bool] = []  # Whether each `return` of the current lambda has a value.

    def text(self, node: Node) -> str:
        # The parser invents an empty node for a name that is missing.
        return intern(self.source[node.start_byte : node.end_byte].decode() or "_")

    def dotted(self, node: Node) -> str:
        return intern("".join(self.text(node).split()))

    def add_body(self, body: Statement) -> int:
        self.bodies.append(body)
        return len(self.bodies) - 1

    def descend(self, node: Node) -> None:
        """The caller lowers `depth` again when it is done with the node."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise TooDeep(node)


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    if child is None:
        raise MissingPart
    return child


def child_of_type(node: Node, kind: str) -> Node | None:
    for child in node.named_children:
        if child.type == kind:
            return child
    return None


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def span_of(node: Node, name: Node) -> Span:
    return name.start_point[0] + 1, node.start_point[0] + 1, node.end_point[0] + 1
