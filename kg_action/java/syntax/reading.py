"""The state of reading one file, and helpers for tree-sitter's nodes."""

from collections.abc import Sequence

from tree_sitter import Node

from kg_action.java.syntax.grammar_gaps import restored_name
from kg_action.java.syntax.lombok.config import Config
from kg_action.java.syntax.tree import Statement

# The reader and the walk recurse once for each level, and their stack must hold that on every platform.
MAX_NESTING = 200


class TooDeep(Exception):
    def __init__(self, node: Node) -> None:
        self.line = line_of(node)


class MissingPart(Exception):
    """A syntax error left a node without a child that it needs."""


# Reading a node raises one of these when a syntax error has bent it out of shape.
MALFORMED = (MissingPart, IndexError, ValueError)


class Reading:
    __slots__ = ("annotated", "bodies", "depth", "literals", "lombok", "patterns", "returns", "source", "texts")

    def __init__(self, source: bytes, literals: Sequence[str], lombok: Config | None) -> None:
        self.source = source
        self.literals = literals
        self.lombok = lombok  # A file that does not use Lombok has no configuration.
        self.bodies: list[Statement] = []
        self.texts: list[tuple[str, int]] = [("", 0)]
        self.annotated: list[tuple[int, int]] = []  # The annotations of the current member take up these bytes.
        self.depth = 0
        self.patterns = 0  # Patterns are counted, so that flow is analysed only where a variable depends on it.
        self.returns: list[bool] = []  # This says, for each `return` of the current lambda, whether it has a value.

    def text(self, node: Node) -> str:
        # The parser invents an empty node for a name that is missing.
        return self.source[node.start_byte : node.end_byte].decode() or "_"

    def dotted(self, node: Node) -> str:
        return "".join(self.text(node).split())

    def literal(self, node: Node) -> str:
        """Return a string or character literal as it was written. The parser sees only its number in quotes."""
        return self.literals[int(self.source[node.start_byte + 1 : node.end_byte - 1])]

    def add_body(self, body: Statement) -> int:
        self.bodies.append(body)
        return len(self.bodies) - 1

    def descend(self, node: Node) -> None:
        """Count one more level of nesting. The caller lowers `depth` again when it is done with the node."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise TooDeep(node)


class RespeltReading(Reading):
    """This reads code that was respelt around the grammar's gaps."""

    def text(self, node: Node) -> str:
        return restored_name(super().text(node))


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
