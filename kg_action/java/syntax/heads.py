"""Quote the head of a declaration: all that comes before its body or its value, without annotations."""

from collections.abc import Iterator

from tree_sitter import Node

from kg_action.java.syntax.grammar_gaps import restored_name
from kg_action.java.syntax.modifiers import ANNOTATIONS
from kg_action.java.syntax.reader import parse_text
from kg_action.java.syntax.reading import line_of


def declaration_head(text: str, name: str, line: int, parameter_count: int | None) -> str | None:
    """Find the declaration whose name stands on that line. Only a method or a constructor has a parameter count."""
    parsed = parse_text(text)
    for node in _nodes_on(parsed.root, line):
        declared, parameters = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        if declared is None or line_of(declared) != line or parsed.reading.text(declared) != name:
            continue
        is_method = node.type.endswith(("method_declaration", "constructor_declaration", "element_declaration"))
        if is_method != (parameter_count is not None):
            continue
        if is_method and parameters and parameters.named_child_count != parameter_count:
            continue
        whole = node.parent if node.type == "variable_declarator" else node
        if whole and whole.type.endswith(("_declaration", "enum_constant")):
            rest = node.child_by_field_name("body") or node.child_by_field_name("value")
            return _quoted(parsed.reading.source, whole, rest.start_byte if rest else node.end_byte)
    return None


def _nodes_on(root: Node, line: int) -> Iterator[Node]:
    nodes = [root]
    for node in nodes:
        yield node
        nodes += [child for child in node.named_children if child.start_point[0] < line <= child.end_point[0] + 1]


def _quoted(source: bytes, declaration: Node, end: int) -> str:
    pieces, position = [], declaration.start_byte
    pending = [declaration]
    while pending:
        node = pending.pop()
        if node.type in ANNOTATIONS:
            pieces.append(source[position : node.start_byte])
            position = node.end_byte
        else:
            pending += [child for child in reversed(node.named_children) if child.start_byte < end]
    return restored_name(" ".join(b" ".join([*pieces, source[position:end]]).decode().split())).rstrip(" ;=")
