"""Read expressions (JLS 15)."""

from collections.abc import Callable

from tree_sitter import Node

from kg_action.java.syntax import declarations, statements
from kg_action.java.syntax import model as m
from kg_action.java.syntax.cleaning import CONSTRUCTOR_CALL_SUFFIX
from kg_action.java.syntax.flow import completes_normally
from kg_action.java.syntax.model import Expression
from kg_action.java.syntax.reading import Reading, child_of_type, field, line_of
from kg_action.java.syntax.type_refs import (
    array_of,
    read_parameters,
    read_pattern,
    read_type,
    read_types,
    with_dimensions,
)

_STATEMENT_EXPRESSIONS = frozenset(
    ("method_invocation", "object_creation_expression", "assignment_expression", "update_expression")
)
_ONLY_TYPES = frozenset(("generic_type", "array_type", "type_identifier", "scoped_type_identifier", "annotated_type"))
_CONSTANTS: dict[str, Expression] = {
    "string_literal": (m.LITERAL, "String"),
    "character_literal": (m.LITERAL, "char"),
    "true": (m.LITERAL, "boolean"),
    "false": (m.LITERAL, "boolean"),
    "null_literal": (m.LITERAL, "null"),
    "this": (m.THIS, None),
    "super": (m.SUPER, None),
}
_INT, _LONG, _FLOAT, _DOUBLE = ((m.LITERAL, name) for name in ("int", "long", "float", "double"))


def read_expression(reading: Reading, node: Node) -> Expression:
    kind = node.type
    if kind == "identifier":
        return reading.text(node)
    reader = READERS.get(kind)
    if reader is None:
        return _CONSTANTS.get(kind, m.UNREADABLE)
    reading.descend(node)
    expression = reader(reading, node)
    reading.depth -= 1
    return expression


def read_optional(reading: Reading, node: Node | None) -> Expression | None:
    return None if node is None else read_expression(reading, node)


def read_arguments(reading: Reading, node: Node | None) -> tuple[Expression, ...]:
    if node is None or not node.named_child_count:
        return ()
    return tuple([read_expression(reading, child) for child in node.named_children])


def _chain(reading: Reading, node: Node) -> Expression:
    steps: list[Expression] = []
    head: Expression | None = None
    while True:
        kind = node.type
        if kind == "method_invocation":
            parts = node.named_children
            name, before = parts[-2], parts[:-2]
            generic = before.pop() if before and before[-1].type == "type_arguments" else None
            arguments = read_arguments(reading, parts[-1])
            steps.append((m.CALL, reading.text(name), arguments, read_types(reading, generic), line_of(name)))
            if not before:
                break
            if len(before) > 1 and before[1].type == "super":
                head = (m.SUPER, reading.dotted(before[0]))
                break
            node = before[0]
        elif kind == "field_access":
            parts = node.named_children
            if parts[-1].type == "this":
                head = (m.THIS, reading.dotted(parts[0]))
                break
            steps.append(reading.text(parts[-1]))
            if parts[1].type == "super":
                head = (m.SUPER, reading.dotted(parts[0]))
                break
            node = parts[0]
        elif kind == "array_access":
            steps.append((m.INDEX, read_expression(reading, field(node, "index"))))
            node = field(node, "array")
        else:
            head = read_expression(reading, node)
            break
    steps.reverse()
    return _finish_chain(head, steps)


def _finish_chain(head: Expression | None, steps: list[Expression]) -> Expression:
    if not steps:
        return head
    last = steps[-1]
    if last[0] == m.CALL and last[1].endswith(CONSTRUCTOR_CALL_SUFFIX):
        keyword = last[1].removesuffix(CONSTRUCTOR_CALL_SUFFIX)
        return (m.CONSTRUCTOR_CALL, keyword, _finish_chain(head, steps[:-1]), last[2], last[4])
    return (m.CHAIN, head, tuple(steps))


def _constructor_call(reading: Reading, node: Node) -> Expression:
    keyword = field(node, "constructor")
    outer = read_optional(reading, node.child_by_field_name("object"))
    return (
        m.CONSTRUCTOR_CALL,
        keyword.type,
        outer,
        read_arguments(reading, field(node, "arguments")),
        line_of(keyword),
    )


def _creation(reading: Reading, node: Node) -> Expression:
    first, created, last = node.children[0], field(node, "type"), node.children[-1]
    outer = None if first.type == "new" else read_expression(reading, first)
    arguments = read_arguments(reading, field(node, "arguments"))
    body = declarations.read_anonymous_class(reading, last, created) if last.type == "class_body" else None
    return (m.NEW, outer, read_type(reading, created), arguments, body, line_of(created))


def _array_creation(reading: Reading, node: Node) -> Expression:
    written = read_type(reading, field(node, "type"))
    sizes = [child.named_children[-1] for child in node.named_children if child.type == "dimensions_expr"]
    written = with_dimensions(array_of(written, len(sizes), node), child_of_type(node, "dimensions"))
    parts = sizes or [field(node, "value")]
    return (m.NEW_ARRAY, written, tuple([read_expression(reading, part) for part in parts]))


def _array_initializer(reading: Reading, node: Node) -> Expression:
    elements = read_arguments(reading, node)
    return (m.ARRAY_INITIALIZER, tuple([element for element in elements if element[0] != m.LITERAL]))


def _cast(reading: Reading, node: Node) -> Expression:
    types = tuple([read_type(reading, child) for child in node.children_by_field_name("type")])
    return (m.CAST, types or ("?",), read_expression(reading, field(node, "value")))


def _assignment(reading: Reading, node: Node) -> Expression:
    return (m.ASSIGNMENT, read_expression(reading, field(node, "left")), read_expression(reading, field(node, "right")))


def _operation(reading: Reading, node: Node) -> Expression:
    rest = []
    while node.type == "binary_expression":
        parts = node.children
        rest.append((parts[1].type, read_expression(reading, parts[-1])))
        node = parts[0]
    rest.reverse()
    return (m.OPERATION, read_expression(reading, node), tuple(rest))


def _unary(reading: Reading, node: Node) -> Expression:
    operator = "++" if node.type == "update_expression" else node.children[0].type
    return (m.UNARY, operator, read_expression(reading, node.named_children[0]))


def _instanceof(reading: Reading, node: Node) -> Expression:
    pattern = None
    if record := node.child_by_field_name("pattern"):
        pattern = read_pattern(reading, record)
    elif name := node.child_by_field_name("name"):
        reading.patterns += 1
        pattern = (read_type(reading, field(node, "right")), reading.text(name), None)
    return (m.INSTANCEOF, read_expression(reading, field(node, "left")), pattern)


def _conditional(reading: Reading, node: Node) -> Expression:
    branches = []
    while node.type == "ternary_expression":
        condition = read_expression(reading, field(node, "condition"))
        branches.append((condition, read_expression(reading, field(node, "consequence"))))
        node = field(node, "alternative")
    return (m.CONDITIONAL, tuple(branches), read_expression(reading, node))


def _lambda(reading: Reading, node: Node) -> Expression:
    parameters, body = field(node, "parameters"), field(node, "body")
    types: tuple[m.TypeRef, ...] | None = None
    if parameters.type == "formal_parameters":
        names, types, _ = read_parameters(reading, parameters)
        if "var" in types:
            types = None
    else:
        names = tuple([reading.text(name) for name in parameters.named_children or [parameters]])
    if body.type != "block":
        shape = m.VALUE_COMPATIBLE | (m.VOID_COMPATIBLE if body.type in _STATEMENT_EXPRESSIONS else 0)
        return (m.LAMBDA, names, types, (m.RETURN, read_expression(reading, body)), shape)
    outer_returns, reading.returns = reading.returns, []
    block = statements.read_statement(reading, body)
    returns, reading.returns = reading.returns, outer_returns
    if returns:
        shape = m.VALUE_COMPATIBLE if any(returns) else m.VOID_COMPATIBLE
    else:
        shape = m.VOID_COMPATIBLE | (0 if completes_normally(body) else m.VALUE_COMPATIBLE)
    return (m.LAMBDA, names, types, block, shape)


def _method_reference(reading: Reading, node: Node) -> Expression:
    qualifier, name = node.children[0], node.children[-1]
    receiver = written = None
    if qualifier.type not in _ONLY_TYPES:
        receiver = read_expression(reading, qualifier)
    elif qualifier.type in ("type_identifier", "scoped_type_identifier"):
        receiver = _ambiguous_name(reading.dotted(qualifier))
    else:
        written = read_type(reading, qualifier)
    type_arguments = read_types(reading, child_of_type(node, "type_arguments"))
    return (m.METHOD_REFERENCE, receiver, written, reading.text(name), type_arguments, line_of(name))


def _ambiguous_name(dotted: str) -> Expression:
    """Before `::` the grammar cannot tell a type from a variable, and reads `Outer.super` as a type."""
    if dotted.endswith(".super"):
        return (m.SUPER, dotted.removesuffix(".super"))
    head, *fields = dotted.split(".")
    return (m.CHAIN, head, tuple(fields)) if fields else head


def _integer(reading: Reading, node: Node) -> Expression:
    return _LONG if reading.source[node.end_byte - 1] in b"lL" else _INT


def _floating_point(reading: Reading, node: Node) -> Expression:
    return _FLOAT if reading.source[node.end_byte - 1] in b"fF" else _DOUBLE


READERS: dict[str, Callable[[Reading, Node], Expression]] = {
    "method_invocation": _chain,
    "field_access": _chain,
    "array_access": _chain,
    "explicit_constructor_invocation": _constructor_call,
    "object_creation_expression": _creation,
    "array_creation_expression": _array_creation,
    "array_initializer": _array_initializer,
    "cast_expression": _cast,
    "assignment_expression": _assignment,
    "binary_expression": _operation,
    "unary_expression": _unary,
    "update_expression": _unary,
    "instanceof_expression": _instanceof,
    "ternary_expression": _conditional,
    "lambda_expression": _lambda,
    "method_reference": _method_reference,
    "switch_expression": lambda reading, node: statements.read_switch(reading, node),
    "parenthesized_expression": lambda reading, node: read_expression(reading, node.named_children[0]),
    "class_literal": lambda reading, node: (m.CLASS_LITERAL, read_type(reading, node.named_children[0])),
    "decimal_integer_literal": _integer,
    "hex_integer_literal": _integer,
    "octal_integer_literal": _integer,
    "binary_integer_literal": _integer,
    "decimal_floating_point_literal": _floating_point,
    "hex_floating_point_literal": _floating_point,
}
