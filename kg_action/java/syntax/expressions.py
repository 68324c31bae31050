"""Read expressions (JLS 15)."""

from collections.abc import Callable

from tree_sitter import Node

from kg_action.java.syntax import declarations, modifiers, statements, tree, written_types
from kg_action.java.syntax.flow import completes_normally
from kg_action.java.syntax.grammar_gaps import CONSTRUCTOR_CALL_SUFFIX
from kg_action.java.syntax.literals import string_value
from kg_action.java.syntax.reading import Reading, child_of_type, field, line_of

_STATEMENT_EXPRESSIONS = frozenset(
    ("method_invocation", "object_creation_expression", "assignment_expression", "update_expression")
)
_ONLY_TYPES = frozenset(("generic_type", "array_type", "annotated_type"))
_KEYWORDS: dict[str, tree.Expression] = {
    "true": tree.Literal("boolean", "true"),
    "false": tree.Literal("boolean", "false"),
    "null_literal": tree.Literal("null", "null"),
    "this": tree.This(),
    "super": tree.Super(),
}
_UNREADABLE = tree.Unreadable()


def read_expression(reading: Reading, node: Node) -> tree.Expression:
    kind = node.type
    if kind == "identifier":
        return tree.Name(reading.text(node), node.start_point[0] + 1)
    reader = _READERS.get(kind)
    if reader is None:
        return _KEYWORDS.get(kind, _UNREADABLE)
    reading.descend(node)
    expression = reader(reading, node)
    reading.depth -= 1
    return expression


def read_optional(reading: Reading, node: Node | None) -> tree.Expression | None:
    return None if node is None else read_expression(reading, node)


def read_arguments(reading: Reading, node: Node | None) -> tuple[tree.Expression, ...]:
    children = node.named_children if node else ()
    if len(children) < 2:  # Most calls are like this, and a comprehension would cost a call of its own.
        return (read_expression(reading, children[0]),) if children else ()
    return tuple([read_expression(reading, child) for child in children])


def _chain(reading: Reading, node: Node) -> tree.Expression:
    """Read a chain from its last step back to its head, which is how the grammar nests it."""
    steps: list[tree.Step] = []
    head: tree.Expression | None = None
    while True:
        kind = node.type
        if kind == "method_invocation":
            *before, name, listed = node.named_children
            generic = before.pop() if before and before[-1].type == "type_arguments" else None
            given = written_types.read_types(reading, generic) if generic else ()
            line = name.start_point[0] + 1
            steps.append(tree.MethodCall(reading.text(name), line, read_arguments(reading, listed), given))
            if not before:
                break
            if len(before) > 1 and before[1].type == "super":
                head = tree.Super(_class_name(reading, before[0]))
                break
            node = before[0]
        elif kind == "field_access":
            parts = node.named_children
            if parts[-1].type == "this":
                head = tree.This(_class_name(reading, parts[0]))
                break
            steps.append(tree.FieldAccess(reading.text(parts[-1]), line_of(parts[-1])))
            if parts[1].type == "super":
                head = tree.Super(_class_name(reading, parts[0]))
                break
            node = parts[0]
        elif kind == "array_access":
            steps.append(tree.ArrayAccess(read_expression(reading, field(node, "index"))))
            node = field(node, "array")
        else:
            head = read_expression(reading, node)
            break
    steps.reverse()
    return _joined(head, steps)


def _joined(head: tree.Expression | None, steps: list[tree.Step]) -> tree.Expression:
    if not steps:
        return head or _UNREADABLE
    last = steps[-1]
    if type(last) is tree.MethodCall and last.name.endswith(CONSTRUCTOR_CALL_SUFFIX):
        outer = _joined(head, steps[:-1]) if head or steps[:-1] else None
        return tree.ConstructorCall(last.name.startswith("super"), last.line, last.arguments, outer)
    return tree.Chain(head, tuple(steps))


def _class_name(reading: Reading, node: Node) -> tree.NamedType:
    return tree.NamedType(reading.dotted(node), line=node.end_point[0] + 1)


def _constructor_call(reading: Reading, node: Node) -> tree.Expression:
    keyword = field(node, "constructor")
    outer = read_optional(reading, node.child_by_field_name("object"))
    arguments = read_arguments(reading, field(node, "arguments"))
    return tree.ConstructorCall(keyword.type == "super", line_of(keyword), arguments, outer)


def _creation(reading: Reading, node: Node) -> tree.Expression:
    parts, created = node.children, field(node, "type")
    outer = None if parts[0].type == "new" else read_expression(reading, parts[0])
    arguments = read_arguments(reading, field(node, "arguments"))
    body = declarations.read_anonymous_class(reading, parts[-1], created) if parts[-1].type == "class_body" else None
    written, given = written_types.read_type(reading, created), node.child_by_field_name("type_arguments")
    if len(parts) > 3:
        written = written_types.annotated(written, modifiers.annotations_among(reading, parts))
    return tree.New(written, line_of(created), arguments, body, outer, written_types.read_types(reading, given))


def _array_creation(reading: Reading, node: Node) -> tree.Expression:
    parts = node.named_children
    sized = [part.named_children for part in parts if part.type == "dimensions_expr"]
    written = written_types.array_of(written_types.read_type(reading, field(node, "type")), len(sized), node)
    written = written_types.with_dimensions(reading, written, child_of_type(node, "dimensions"))
    annotations = modifiers.annotations_among(reading, [*parts, *(part for size in sized for part in size)])
    return tree.NewArray(
        written_types.annotated(written, annotations),
        tuple([read_expression(reading, size[-1]) for size in sized]),
        read_optional(reading, node.child_by_field_name("value")),
    )


def _cast(reading: Reading, node: Node) -> tree.Expression:
    types = tuple([written_types.read_type(reading, child) for child in node.children_by_field_name("type")])
    return tree.Cast(types or (tree.UNREADABLE_TYPE,), read_expression(reading, field(node, "value")))


def _assignment(reading: Reading, node: Node) -> tree.Expression:
    variable, value = read_expression(reading, field(node, "left")), read_expression(reading, field(node, "right"))
    return tree.Assignment(variable, value, field(node, "operator").type, line_of(node))


def _operation(reading: Reading, node: Node) -> tree.Expression:
    operands, operators = [], []
    while node.type == "binary_expression":
        parts = node.children
        operators.append(parts[1].type)
        operands.append(read_expression(reading, parts[-1]))
        node = parts[0]
    operands.append(read_expression(reading, node))
    return tree.Operation(tuple(reversed(operands)), tuple(reversed(operators)), line_of(node))


def _unary(reading: Reading, node: Node) -> tree.Expression:
    parts = node.children
    operator = parts[-1] if parts[0].is_named else parts[0]
    return tree.Unary(operator.type, read_expression(reading, node.named_children[0]))


def _instanceof(reading: Reading, node: Node) -> tree.Expression:
    if record := node.child_by_field_name("pattern"):
        pattern = written_types.read_pattern(reading, record)
    else:
        name = node.child_by_field_name("name")
        reading.patterns += name is not None
        written = written_types.read_type(reading, field(node, "right"))
        pattern = tree.TypePattern(written, reading.text(name) if name else None)
    return tree.InstanceOf(read_expression(reading, field(node, "left")), pattern)


def _conditional(reading: Reading, node: Node) -> tree.Expression:
    branches = []
    while node.type == "ternary_expression":
        condition = read_expression(reading, field(node, "condition"))
        branches.append(tree.ConditionalValue(condition, read_expression(reading, field(node, "consequence"))))
        node = field(node, "alternative")
    return tree.Conditional(tuple(branches), read_expression(reading, node))


def read_split_lambda(reading: Reading, head: Node, body: Node) -> tree.Expression:
    """Read a lambda of which `head` has all that stands before the last arrow."""
    if head.type != "lambda_expression":
        return _function(reading, head, body)
    reading.descend(head)
    inner = tree.Return(read_split_lambda(reading, field(head, "body"), body))
    reading.depth -= 1
    parameters = _lambda_parameters(reading, field(head, "parameters"))
    return tree.Lambda(parameters, inner, False, True, line_of(head), body.end_point[0] + 1)


def _lambda(reading: Reading, node: Node) -> tree.Expression:
    return _function(reading, field(node, "parameters"), field(node, "body"))


def _lambda_parameters(reading: Reading, listed: Node) -> tuple[tree.Parameter, ...]:
    if listed.type == "formal_parameters":
        return written_types.read_parameters(reading, listed)[0]
    return tuple([tree.Parameter(tree.VAR, reading.text(name)) for name in listed.named_children or [listed]])


def _function(reading: Reading, listed: Node, body: Node) -> tree.Expression:
    parameters, lines = _lambda_parameters(reading, listed), (line_of(listed), body.end_point[0] + 1)
    if body.type != "block":
        result = tree.Return(read_expression(reading, body))
        return tree.Lambda(parameters, result, body.type in _STATEMENT_EXPRESSIONS, True, *lines)
    outer_returns, reading.returns = reading.returns, []
    block = statements.read_statement(reading, body)
    returns, reading.returns = reading.returns, outer_returns
    is_value_compatible = any(returns) if returns else not completes_normally(body)
    return tree.Lambda(parameters, block, not any(returns), is_value_compatible, *lines)


def _method_reference(reading: Reading, node: Node) -> tree.Expression:
    first, name = node.children[0], node.children[-1]
    qualifier: tree.Expression | tree.Type
    if first.type in _ONLY_TYPES:
        qualifier = written_types.read_type(reading, first)
    elif first.type in ("type_identifier", "scoped_type_identifier"):
        qualifier = _type_or_variable(reading.dotted(first), line_of(first))
    else:
        qualifier = read_expression(reading, first)
    given = written_types.read_types(reading, child_of_type(node, "type_arguments"))
    return tree.MethodReference(qualifier, reading.text(name), line_of(name), given)


def _type_or_variable(dotted: str, line: int) -> tree.Expression:
    """Before `::` the grammar cannot tell a type from a variable, and reads even `Outer.super` as a type."""
    if dotted.endswith(".super"):
        return tree.Super(tree.NamedType(dotted.removesuffix(".super"), line=line))
    head, *fields = dotted.split(".")
    return _joined(tree.Name(head, line), [tree.FieldAccess(name, line) for name in fields])


def _string(reading: Reading, node: Node) -> tree.Expression:
    return tree.StringLiteral(string_value(reading.literal(node)), node.start_point[0] + 1)


def _integer(reading: Reading, node: Node) -> tree.Expression:
    text = reading.text(node)
    return tree.Literal("long" if text[-1] in "lL" else "int", text)


def _floating_point(reading: Reading, node: Node) -> tree.Expression:
    text = reading.text(node)
    return tree.Literal("float" if text[-1] in "fF" else "double", text)


_READERS: dict[str, Callable[[Reading, Node], tree.Expression]] = {
    "method_invocation": _chain,
    "field_access": _chain,
    "array_access": _chain,
    "explicit_constructor_invocation": _constructor_call,
    "object_creation_expression": _creation,
    "array_creation_expression": _array_creation,
    "array_initializer": lambda reading, node: tree.ArrayInitializer(read_arguments(reading, node)),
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
    "class_literal": lambda reading, node: tree.ClassLiteral(written_types.read_type(reading, node.named_children[0])),
    "string_literal": _string,
    "character_literal": lambda reading, node: tree.Literal("char", reading.literal(node)),
    "decimal_integer_literal": _integer,
    "hex_integer_literal": _integer,
    "octal_integer_literal": _integer,
    "binary_integer_literal": _integer,
    "decimal_floating_point_literal": _floating_point,
    "hex_floating_point_literal": _floating_point,
}
