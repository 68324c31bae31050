"""Read statements (JLS 14), keeping only what scopes and calls depend on."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from kg_action.java.syntax import declarations, expressions
from kg_action.java.syntax import model as m
from kg_action.java.syntax.flow import completes_normally
from kg_action.java.syntax.model import Expression, Statement
from kg_action.java.syntax.reading import MALFORMED, Reading, child_of_type, field
from kg_action.java.syntax.type_refs import read_pattern, read_type, read_types, with_dimensions

TYPE_DECLARATIONS = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}


def read_statement(reading: Reading, node: Node) -> Statement:
    kind = node.type
    if kind == "expression_statement":
        return expressions.read_expression(reading, node.named_children[0])
    reader = _READERS.get(kind)
    if reader is None:
        return expressions.read_expression(reading, node)
    reading.descend(node)
    statement = reader(reading, node)
    reading.depth -= 1
    return statement


def read_statements(reading: Reading, nodes: Iterable[Node]) -> list[Statement]:
    """A statement that a syntax error has made unreadable is left out; its neighbours stay."""
    statements = []
    depth = reading.depth
    for node in nodes:
        try:
            if node.type == "local_variable_declaration":
                statements += _locals(reading, node)
            else:
                statements.append(read_statement(reading, node))
        except MALFORMED:
            if not node.has_error:
                raise
            reading.depth = depth
    return statements


def read_switch(reading: Reading, node: Node) -> Expression:
    cases = []
    for case in field(node, "body").named_children:
        parts = case.named_children
        labels = [piece for part in parts if part.type == "switch_label" for piece in part.named_children]
        pattern = next((read_pattern(reading, label) for label in labels if label.type == "pattern"), None)
        guards = [label.named_children[0] for label in labels if label.type == "guard"]
        guard = expressions.read_expression(reading, guards[0]) if guards else None
        body = read_statements(reading, [part for part in parts if part.type != "switch_label"])
        is_value = case.type == "switch_rule" and parts[-1].type == "expression_statement"
        cases.append((pattern, guard, tuple(body[-1:] if is_value else body), is_value))
    return (m.SWITCH, expressions.read_expression(reading, field(node, "condition")), tuple(cases))


def _block(reading: Reading, node: Node) -> Statement:
    return (m.BLOCK, tuple(read_statements(reading, node.named_children)))


def _locals(reading: Reading, node: Node) -> list[Statement]:
    written = read_type(reading, field(node, "type"))
    return [_variable(reading, declarator, written) for declarator in node.children_by_field_name("declarator")]


def _variable(reading: Reading, declarator: Node, written: m.TypeRef) -> Statement:
    return (
        m.LOCAL,
        _declared_type(reading, declarator, written),
        reading.text(field(declarator, "name")),
        expressions.read_optional(reading, declarator.child_by_field_name("value")),
    )


def _declared_type(reading: Reading, declarator: Node, written: m.TypeRef) -> m.TypeRef:
    if reading.uses_lombok and written in ("val", "lombok.val", "lombok.var"):
        return "var"
    return with_dimensions(written, declarator.child_by_field_name("dimensions"))


def _if(reading: Reading, node: Node) -> Statement:
    branches = []
    patterns_before = reading.patterns
    rest: Node | None = node
    while rest is not None and rest.type == "if_statement":
        condition = expressions.read_expression(reading, field(rest, "condition"))
        then = field(rest, "consequence")
        statement = read_statement(reading, then)
        branches.append((condition, statement, reading.patterns == patterns_before or completes_normally(then)))
        rest = rest.child_by_field_name("alternative")
    if rest is None:
        return (m.IF, tuple(branches), m.NOTHING, True)
    otherwise = read_statement(reading, rest)
    return (m.IF, tuple(branches), otherwise, reading.patterns == patterns_before or completes_normally(rest))


def _while(reading: Reading, node: Node) -> Statement:
    condition = expressions.read_expression(reading, field(node, "condition"))
    return (m.LOOP, condition, (read_statement(reading, field(node, "body")),))


def _for(reading: Reading, node: Node) -> Statement:
    start = read_statements(reading, node.children_by_field_name("init"))
    condition = expressions.read_optional(reading, node.child_by_field_name("condition")) or (m.LITERAL, "boolean")
    repeated = read_statements(reading, [field(node, "body"), *node.children_by_field_name("update")])
    return (m.BLOCK, (*start, (m.LOOP, condition, tuple(repeated))))


def _for_each(reading: Reading, node: Node) -> Statement:
    return (
        m.FOR_EACH,
        _declared_type(reading, node, read_type(reading, field(node, "type"))),
        reading.text(field(node, "name")),
        expressions.read_expression(reading, field(node, "value")),
        read_statement(reading, field(node, "body")),
    )


def _try_with_resources(reading: Reading, node: Node) -> Statement:
    resources, body, *clauses = node.named_children
    declared = [
        _variable(reading, resource, read_type(reading, written))
        for resource in resources.named_children
        if (written := resource.child_by_field_name("type"))
    ]
    return (m.BLOCK, ((m.BLOCK, (*declared, read_statement(reading, body))), *read_statements(reading, clauses)))


def _catch(reading: Reading, node: Node) -> Statement:
    parameter = node.named_children[0]
    types = read_types(reading, child_of_type(parameter, "catch_type")) or ("?",)
    return (m.CATCH, types, reading.text(field(parameter, "name")), read_statement(reading, field(node, "body")))


def _return(reading: Reading, node: Node) -> Statement:
    reading.returns.append(node.named_child_count > 0)
    if not node.named_child_count:
        return m.NOTHING
    return (m.RETURN, expressions.read_expression(reading, node.named_children[0]))


_READERS: dict[str, Callable[[Reading, Node], Statement]] = {
    "block": _block,
    "constructor_body": _block,
    "try_statement": _block,
    "finally_clause": _block,
    "synchronized_statement": _block,
    "assert_statement": _block,
    "throw_statement": _block,
    "do_statement": _block,
    "ERROR": _block,
    "if_statement": _if,
    "while_statement": _while,
    "for_statement": _for,
    "enhanced_for_statement": _for_each,
    "try_with_resources_statement": _try_with_resources,
    "catch_clause": _catch,
    "return_statement": _return,
    "yield_statement": lambda reading, node: (m.YIELD, expressions.read_expression(reading, node.named_children[0])),
    "labeled_statement": lambda reading, node: read_statement(reading, node.named_children[-1]),
    **dict.fromkeys(TYPE_DECLARATIONS, lambda reading, node: (m.LOCAL_CLASS, declarations.read_class(reading, node))),
}
