"""Read classes and their members (JLS 8 and 9), with the modifiers that Java implies."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from kg_action.graph.flags import ABSTRACT, FINAL, PRIVATE, PUBLIC, STATIC, VARARGS
from kg_action.java.syntax import expressions, modifiers, statements, tree, written_types
from kg_action.java.syntax.draft import ClassDraft, writing
from kg_action.java.syntax.lombok.members import expand_lombok
from kg_action.java.syntax.reading import MALFORMED, Reading, child_of_type, field, line_of
from kg_action.java.syntax.tokens import span_of, unannotated

_INTERFACES = ("interface", "annotation")
_CONSTANT = PUBLIC | STATIC | FINAL


def read_class(reading: Reading, node: Node) -> tree.ClassDeclaration:
    return finish(reading, _draft_class(reading, node))


def read_anonymous_class(reading: Reading, body: Node, name: Node) -> tree.ClassDeclaration:
    draft = ClassDraft("", "class", FINAL, tree.Span(line_of(name), line_of(name), body.end_point[0] + 1))
    read_members(reading, draft, body.named_children)
    return finish(reading, draft)


def finish(reading: Reading, draft: ClassDraft) -> tree.ClassDeclaration:
    if reading.lombok is not None:
        expand_lombok(draft, reading.lombok)
    return draft.declaration()


def read_members(reading: Reading, draft: ClassDraft, nodes: Iterable[Node]) -> None:
    """Add each member to the draft, leaving out only those that a syntax error has made unreadable."""
    depth = reading.depth
    for node in nodes:
        reader = _READERS.get(node.type, _nested_class if node.type in statements.TYPE_DECLARATIONS else None)
        try:
            if reader:
                reading.descend(node)
                reading.annotated.clear()
                reader(reading, draft, node)
        except MALFORMED:
            if not node.has_error:
                raise
        reading.depth = depth


def _draft_class(reading: Reading, node: Node) -> ClassDraft:
    kind, name = statements.TYPE_DECLARATIONS[node.type], field(node, "name")
    flags, annotations = modifiers.read_modifiers(reading, node)
    flags |= (0 if kind == "class" else STATIC) | (FINAL if kind in ("enum", "record") else 0)
    draft = ClassDraft(reading.text(name), kind, flags, tree.NOWHERE)
    draft.annotations = annotations
    for part in node.named_children:
        clause = part.type
        if clause == "type_parameters":
            draft.type_parameters = written_types.read_type_parameters(reading, part)
        elif clause == "superclass":
            draft.superclass = written_types.read_type(reading, part.named_children[0])
        elif clause in ("super_interfaces", "extends_interfaces"):
            draft.interfaces = written_types.read_types(reading, child_of_type(part, "type_list"))
        elif clause == "permits":
            draft.permits = written_types.read_types(reading, child_of_type(part, "type_list"))
        elif clause == "formal_parameters":
            _components(reading, draft, part)
    body = field(node, "body")
    draft.span = span_of(reading, node, name, unannotated(reading, node.start_byte, body.start_byte))
    read_members(reading, draft, body.named_children)
    return draft


def _components(reading: Reading, draft: ClassDraft, node: Node) -> None:
    components, draft.is_variable_arity_record = written_types.read_parameters(reading, node)
    for component, part in zip(components, node.named_children, strict=False):
        line = part.end_point[0] + 1
        text = span_of(reading, part, part, unannotated(reading, *part.byte_range)).text
        span = tree.Span(line, line, line, text)
        draft.fields.append(
            tree.FieldDeclaration(component.name, PRIVATE | FINAL, component.type, span, None, component.annotations)
        )


def _nested_class(reading: Reading, draft: ClassDraft, node: Node) -> None:
    nested = _draft_class(reading, node)
    if draft.kind in _INTERFACES:
        nested.flags |= PUBLIC | STATIC
    draft.classes.append(nested)


def _method(reading: Reading, draft: ClassDraft, node: Node) -> None:
    name, body = field(node, "name"), node.child_by_field_name("body")
    flags, annotations = modifiers.read_modifiers(reading, node)
    if draft.kind in _INTERFACES:
        flags |= (0 if flags & PRIVATE else PUBLIC) | (0 if body else ABSTRACT)
    if listed := node.child_by_field_name("parameters"):
        parameters, is_variable_arity = written_types.read_parameters(reading, listed)
    elif node.type == "compact_constructor_declaration":
        parameters = tuple(tree.Parameter(each.type, each.name) for each in draft.instance_fields)
        is_variable_arity = draft.is_variable_arity_record
    else:
        parameters, is_variable_arity = (), False
    returns: tree.Type = tree.VOID
    if written := node.child_by_field_name("type"):
        returns = written_types.read_type(reading, written)
        returns = written_types.with_dimensions(reading, returns, node.child_by_field_name("dimensions"))
    if generic := node.child_by_field_name("type_parameters"):
        annotations += modifiers.annotations_among(reading, node.named_children)  # They may follow the parameters.
    default = None if listed else node.child_by_field_name("value")
    start, end = node.byte_range
    head_end = rest.start_byte if (rest := body or default) else end
    span = span_of(reading, node, name, unannotated(reading, start, head_end), reading.source[head_end:end])
    draft.add_method(
        tree.MethodDeclaration(
            reading.text(name) if written else tree.CONSTRUCTOR,
            flags | (VARARGS if is_variable_arity else 0),
            written_types.read_type_parameters(reading, generic),
            parameters,
            returns,
            span,
            reading.add_body(statements.read_statement(reading, body)) if body else None,
            annotations,
            written_types.read_types(reading, child_of_type(node, "throws")),
            modifiers.read_element_value(reading, default) if default else None,
            writing(draft.instance_fields) if node.type == "compact_constructor_declaration" else (),
        )
    )


def _fields(reading: Reading, draft: ClassDraft, node: Node) -> None:
    flags, annotations = modifiers.read_modifiers(reading, node)
    written = written_types.read_type(reading, field(node, "type"))
    declarators = node.children_by_field_name("declarator")
    shared = unannotated(reading, node.start_byte, declarators[0].start_byte)
    for declarator in declarators:
        name, given = field(declarator, "name"), declarator.child_by_field_name("value")
        start, end = declarator.byte_range
        head_end = given.start_byte if given else end
        span = span_of(reading, node, name, shared + reading.source[start:head_end], reading.source[head_end:end])
        value = expressions.read_optional(reading, given)
        draft.fields.append(
            tree.FieldDeclaration(
                reading.text(name),
                _CONSTANT if draft.kind in _INTERFACES else flags,
                written_types.with_dimensions(reading, written, declarator.child_by_field_name("dimensions")),
                span,
                None if value is None else reading.add_body(tree.Return(value)),
                annotations,
            )
        )


def _enum_constant(reading: Reading, draft: ClassDraft, node: Node) -> None:
    name, body, enum = field(node, "name"), node.child_by_field_name("body"), tree.NamedType(draft.name)
    _, annotations = modifiers.read_modifiers(reading, node)
    start, end = node.byte_range
    head_end = body.start_byte if body else end
    span = span_of(reading, node, name, unannotated(reading, start, head_end), reading.source[head_end:end])
    arguments = expressions.read_arguments(reading, node.child_by_field_name("arguments"))
    anonymous = read_anonymous_class(reading, body, name) if body else None
    creation = reading.add_body(tree.Return(tree.New(enum, line_of(name), arguments, anonymous)))
    draft.fields.append(tree.FieldDeclaration(reading.text(name), _CONSTANT, enum, span, creation, annotations))


def _initializer(reading: Reading, draft: ClassDraft, node: Node) -> None:
    is_static = node.type == "static_initializer"
    span = span_of(reading, node, node, b"", reading.source[node.start_byte : node.end_byte])
    body = reading.add_body(statements.read_statement(reading, node.named_children[-1] if is_static else node))
    draft.blocks.append(tree.InitializerBlock(is_static, span, body))


def _more_members(reading: Reading, draft: ClassDraft, node: Node) -> None:
    read_members(reading, draft, node.named_children)


_READERS: dict[str, Callable[[Reading, ClassDraft, Node], None]] = {
    "method_declaration": _method,
    "constructor_declaration": _method,
    "compact_constructor_declaration": _method,
    "annotation_type_element_declaration": _method,
    "field_declaration": _fields,
    "constant_declaration": _fields,
    "local_variable_declaration": _fields,  # The grammar reads a field of a compact source file as this.
    "enum_constant": _enum_constant,
    "static_initializer": _initializer,
    "block": _initializer,
    "enum_body_declarations": _more_members,
    "ERROR": _more_members,
}
