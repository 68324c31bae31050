"""Read modifiers and annotations (JLS 8.1.1, 9.7)."""

from collections.abc import Iterable

from tree_sitter import Node

from kg_action.graph import flags
from kg_action.java.syntax import expressions, tokens, tree
from kg_action.java.syntax.reading import Reading, field, line_of

ANNOTATIONS = frozenset(("annotation", "marker_annotation"))

_FLAGS = {
    "public": flags.PUBLIC,
    "protected": flags.PROTECTED,
    "private": flags.PRIVATE,
    "static": flags.STATIC,
    "final": flags.FINAL,
    "abstract": flags.ABSTRACT,
    "transient": flags.TRANSIENT,
}
# The grammar allows any expression in an annotation, but Java runs no code there.
_CODE = frozenset(
    ("method_invocation", "object_creation_expression", "method_reference", "lambda_expression", "switch_expression")
)


def read_modifiers(reading: Reading, declaration: Node) -> tuple[int, tuple[tree.Annotation, ...]]:
    """Return the flags and the annotations that a declaration starts with."""
    modifiers = declaration.child(0)
    if modifiers is None or modifiers.type != "modifiers":
        return 0, ()
    bits, annotations = 0, []
    for modifier in modifiers.children:
        kind = modifier.type
        if kind in ANNOTATIONS:
            annotations.append(read_annotation(reading, modifier))
            reading.annotated.append(modifier.byte_range)
        else:
            bits |= _FLAGS.get(kind, 0)
    return bits, tuple(annotations)


def annotations_among(reading: Reading, nodes: Iterable[Node]) -> tuple[tree.Annotation, ...]:
    return tuple([read_annotation(reading, node) for node in nodes if node.type in ANNOTATIONS])


def read_annotation(reading: Reading, node: Node) -> tree.Annotation:
    name, arguments = field(node, "name"), node.child_by_field_name("arguments")
    written = tree.NamedType(reading.dotted(name), line=name.end_point[0] + 1)
    if arguments is None:
        return tree.Annotation(written)
    digest = tokens.digest_of(reading.source[arguments.start_byte : arguments.end_byte], reading.literals)
    return tree.Annotation(written, tuple([_element(reading, each) for each in arguments.named_children]), digest)


def read_element_value(reading: Reading, node: Node) -> tree.Expression:
    kind = node.type
    if kind not in ANNOTATIONS and kind != "element_value_array_initializer":
        return tree.Unreadable() if _holds_code(node) else expressions.read_expression(reading, node)
    reading.descend(node)
    value: tree.Expression
    if kind in ANNOTATIONS:
        value = read_annotation(reading, node)
    else:
        value = tree.ArrayInitializer(tuple([read_element_value(reading, each) for each in node.named_children]))
    reading.depth -= 1
    return value


def _element(reading: Reading, node: Node) -> tree.Element:
    if node.type != "element_value_pair":
        return tree.Element("value", read_element_value(reading, node))
    name = field(node, "key")
    return tree.Element(reading.text(name), read_element_value(reading, field(node, "value")), line_of(name))


def _holds_code(value: Node) -> bool:
    parts = [value]
    for part in parts:
        if part.type in _CODE:
            return True
        parts += part.named_children
    return False
