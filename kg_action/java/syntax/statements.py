"""Read statements (JLS 14), keeping their names and what the scope of a variable depends on."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from kg_action.java.syntax import declarations, expressions, modifiers, tree, written_types
from kg_action.java.syntax.flow import completes_normally
from kg_action.java.syntax.reading import MALFORMED, Reading, child_of_type, field, line_of

TYPE_DECLARATIONS = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}
_LOMBOK_VAR = ("val", "lombok.val", "lombok.var")


def read_statement(reading: Reading, node: Node) -> tree.Statement:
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


def read_statements(reading: Reading, nodes: Iterable[Node]) -> tuple[tree.Statement, ...]:
    """Read each statement, leaving out only those that a syntax error has made unreadable."""
    statements: list[tree.Statement] = []
    depth = reading.depth
    for node in nodes:
        try:
            if node.type == "local_variable_declaration":
                statements += _variables(reading, node, node.children_by_field_name("declarator"))
            else:
                statements.append(read_statement(reading, node))
        except MALFORMED:
            if not node.has_error:
                raise
            reading.depth = depth
    return tuple(statements)


def read_switch(reading: Reading, node: Node) -> tree.Switch:
    cases = tuple([_case(reading, case) for case in field(node, "body").named_children])
    return tree.Switch(expressions.read_expression(reading, field(node, "condition")), cases)


def _case(reading: Reading, node: Node) -> tree.Case:
    parts = node.named_children
    constants, patterns, guard = [], [], None
    for label in (piece for part in parts if part.type == "switch_label" for piece in part.named_children):
        if label.type == "pattern":
            patterns.append(written_types.read_pattern(reading, label))
        elif label.type == "guard":
            guard = expressions.read_expression(reading, label.named_children[0])
        elif label.type == "lambda_expression":
            # The grammar reads `case A -> x -> f(x)` as the label `A -> x`, with the value `f(x)`.
            constants.append(expressions.read_expression(reading, field(label, "parameters")))
            rest = parts[-1].named_children[0] if parts[-1].type == "expression_statement" else parts[-1]
            return tree.Case((), tuple(constants), expressions.read_split_lambda(reading, field(label, "body"), rest))
        elif reading.text(label) != "default":  # The grammar takes it for a name in `case null, default`.
            constants.append(expressions.read_expression(reading, label))
    if node.type == "switch_rule" and parts[-1].type == "expression_statement":
        value = expressions.read_expression(reading, parts[-1].named_children[0])
        return tree.Case((), tuple(constants), value, tuple(patterns), guard)
    body = read_statements(reading, [part for part in parts if part.type != "switch_label"])
    return tree.Case(body, tuple(constants), None, tuple(patterns), guard)


def _block(reading: Reading, node: Node) -> tree.Statement:
    return tree.Block(read_statements(reading, node.named_children))


def _variables(reading: Reading, declaration: Node, declarators: list[Node]) -> list[tree.LocalVariable]:
    written = written_types.read_type(reading, field(declaration, "type"))
    _, annotations = modifiers.read_modifiers(reading, declaration)
    return [
        tree.LocalVariable(
            _declared_type(reading, declarator, written),
            reading.text(field(declarator, "name")),
            expressions.read_optional(reading, declarator.child_by_field_name("value")),
            annotations,
        )
        for declarator in declarators
    ]


def _declared_type(reading: Reading, declarator: Node, written: tree.Type) -> tree.Type:
    if reading.lombok is not None and type(written) is tree.NamedType and written.name in _LOMBOK_VAR:
        return tree.VAR
    return written_types.with_dimensions(reading, written, declarator.child_by_field_name("dimensions"))


def _if(reading: Reading, node: Node) -> tree.Statement:
    patterns_before = reading.patterns

    def branch(condition: tree.Expression | None, body: Node) -> tree.Branch:
        statement = read_statement(reading, body)
        return tree.Branch(condition, statement, reading.patterns == patterns_before or completes_normally(body))

    branches = []
    rest: Node | None = node
    while rest is not None and rest.type == "if_statement":
        condition = expressions.read_expression(reading, field(rest, "condition"))
        branches.append(branch(condition, field(rest, "consequence")))
        rest = rest.child_by_field_name("alternative")
    if rest is not None:
        branches.append(branch(None, rest))
    return tree.If(tuple(branches))


def _while(reading: Reading, node: Node) -> tree.Statement:
    condition = expressions.read_expression(reading, field(node, "condition"))
    return tree.Loop(condition, (read_statement(reading, field(node, "body")),))


def _for(reading: Reading, node: Node) -> tree.Statement:
    start = read_statements(reading, node.children_by_field_name("init"))
    condition = expressions.read_optional(reading, node.child_by_field_name("condition"))
    repeated = read_statements(reading, [field(node, "body"), *node.children_by_field_name("update")])
    return tree.Block((*start, tree.Loop(condition, repeated)))


def _for_each(reading: Reading, node: Node) -> tree.Statement:
    written = _declared_type(reading, node, written_types.read_type(reading, field(node, "type")))
    decorations = child_of_type(node, "modifiers")
    annotations = modifiers.annotations_among(reading, decorations.named_children) if decorations else ()
    variable = tree.Parameter(written, reading.text(field(node, "name")), annotations)
    iterable = expressions.read_expression(reading, field(node, "value"))
    return tree.ForEach(variable, iterable, read_statement(reading, field(node, "body")), line_of(node))


def _try_with_resources(reading: Reading, node: Node) -> tree.Statement:
    listed, body, *clauses = node.named_children
    resources: list[tree.Statement] = []
    for resource in listed.named_children:
        is_declared = resource.child_by_field_name("type") is not None
        values = (
            _variables(reading, resource, [resource]) if is_declared else expressions.read_arguments(reading, resource)
        )
        resources += [tree.Resource(value, line_of(resource)) for value in values]
    return tree.Block((tree.Block((*resources, read_statement(reading, body))), *read_statements(reading, clauses)))


def _catch(reading: Reading, node: Node) -> tree.Statement:
    parameter = node.named_children[0]
    return tree.Catch(
        written_types.read_types(reading, child_of_type(parameter, "catch_type")) or (tree.UNREADABLE_TYPE,),
        reading.text(field(parameter, "name")),
        read_statement(reading, field(node, "body")),
        modifiers.read_modifiers(reading, parameter)[1],
    )


def _return(reading: Reading, node: Node) -> tree.Statement:
    parts = node.named_children
    reading.returns.append(bool(parts))
    return tree.Return(expressions.read_expression(reading, parts[0]) if parts else None)


def _local_class(reading: Reading, node: Node) -> tree.Statement:
    return tree.LocalClass(declarations.read_class(reading, node))


_READERS: dict[str, Callable[[Reading, Node], tree.Statement]] = {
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
    "yield_statement": lambda reading, node: tree.Yield(expressions.read_expression(reading, node.named_children[0])),
    "labeled_statement": lambda reading, node: read_statement(reading, node.named_children[-1]),
    **dict.fromkeys(TYPE_DECLARATIONS, _local_class),
}
