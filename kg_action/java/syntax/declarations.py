"""Read classes and their members (JLS 8 and 9), with the modifiers that Java implies."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from kg_action.java.syntax import expressions, statements
from kg_action.java.syntax import model as m
from kg_action.java.syntax.draft import ClassDraft
from kg_action.java.syntax.lombok import expand_lombok
from kg_action.java.syntax.model import FieldDecl, MethodDecl, Packed
from kg_action.java.syntax.reading import MALFORMED, Reading, child_of_type, field, line_of, span_of
from kg_action.java.syntax.type_refs import (
    read_parameters,
    read_type,
    read_type_parameters,
    read_types,
    with_dimensions,
)

_FLAGS = {
    "public": m.PUBLIC,
    "protected": m.PROTECTED,
    "private": m.PRIVATE,
    "static": m.STATIC,
    "final": m.FINAL,
    "abstract": m.ABSTRACT,
}
_INTERFACES = ("interface", "annotation")
_CONSTANT = m.PUBLIC | m.STATIC | m.FINAL


def read_class(reading: Reading, node: Node) -> Packed:
    return finish(reading, draft_class(reading, node))


def read_anonymous_class(reading: Reading, body: Node, name: Node) -> Packed:
    draft = ClassDraft("", "class", m.FINAL, (line_of(name), line_of(name), body.end_point[0] + 1))
    read_members(reading, draft, body.named_children)
    return finish(reading, draft)


def finish(reading: Reading, draft: ClassDraft) -> Packed:
    if reading.uses_lombok:
        expand_lombok(draft)
    return draft.pack()


def draft_class(reading: Reading, node: Node) -> ClassDraft:
    kind, name = statements.TYPE_DECLARATIONS[node.type], field(node, "name")
    flags = _flags(node) | (0 if kind == "class" else m.STATIC) | (m.FINAL if kind in ("enum", "record") else 0)
    draft = ClassDraft(reading.text(name), kind, flags, span_of(node, name))
    draft.annotations = _annotations(reading, node) or {}
    for part in node.named_children:
        if part.type == "type_parameters":
            draft.type_parameters = read_type_parameters(reading, part)
        elif part.type == "superclass":
            draft.superclass = read_type(reading, part.named_children[0])
        elif part.type in ("super_interfaces", "extends_interfaces"):
            draft.interfaces = read_types(reading, child_of_type(part, "type_list"))
        elif part.type == "formal_parameters":
            _components(reading, draft, part)
    read_members(reading, draft, field(node, "body").named_children)
    return draft


def read_members(reading: Reading, draft: ClassDraft, nodes: Iterable[Node]) -> None:
    """A member that a syntax error has made unreadable is left out; its neighbours stay."""
    depth = reading.depth
    for node in nodes:
        reader = _READERS.get(node.type, _nested_class if node.type in statements.TYPE_DECLARATIONS else None)
        try:
            if reader:
                reading.descend(node)
                reader(reading, draft, node)
        except MALFORMED:
            if not node.has_error:
                raise
        reading.depth = depth


def _components(reading: Reading, draft: ClassDraft, node: Node) -> None:
    names, types, draft.is_variable_arity_record = read_parameters(reading, node)
    for name, written, part in zip(names, types, node.named_children, strict=False):
        line = part.end_point[0] + 1
        draft.fields.append(FieldDecl(name, m.PRIVATE | m.FINAL, written, (line, line, line)))


def _nested_class(reading: Reading, draft: ClassDraft, node: Node) -> None:
    nested = draft_class(reading, node)
    if draft.kind in _INTERFACES:
        nested.flags |= m.PUBLIC | m.STATIC
    draft.classes.append(nested)


def _method(reading: Reading, draft: ClassDraft, node: Node) -> None:
    name, body, flags = field(node, "name"), node.child_by_field_name("body"), _flags(node)
    if draft.kind in _INTERFACES:
        flags |= (0 if flags & m.PRIVATE else m.PUBLIC) | (0 if body else m.ABSTRACT)
    if parameters := node.child_by_field_name("parameters"):
        names, types, varargs = read_parameters(reading, parameters)
    elif node.type == "compact_constructor_declaration":
        components = draft.instance_fields
        names, types = tuple(each.name for each in components), tuple(each.type for each in components)
        varargs = draft.is_variable_arity_record
    else:
        names, types, varargs = (), (), False
    returns = node.child_by_field_name("type")
    draft.methods.append(
        MethodDecl(
            reading.text(name) if returns else m.CONSTRUCTOR,
            flags | (m.VARARGS if varargs else 0),
            read_type_parameters(reading, node.child_by_field_name("type_parameters")),
            types,
            with_dimensions(read_type(reading, returns), node.child_by_field_name("dimensions")) if returns else "void",
            names,
            span_of(node, name),
            reading.add_body(statements.read_statement(reading, body)) if body else m.NO_BODY,
            _annotations(reading, node),
        )
    )


def _fields(reading: Reading, draft: ClassDraft, node: Node) -> None:
    flags = _CONSTANT if draft.kind in _INTERFACES else _flags(node)
    written = read_type(reading, field(node, "type"))
    for declarator in node.children_by_field_name("declarator"):
        name = field(declarator, "name")
        value = expressions.read_optional(reading, declarator.child_by_field_name("value"))
        draft.fields.append(
            FieldDecl(
                reading.text(name),
                flags,
                with_dimensions(written, declarator.child_by_field_name("dimensions")),
                span_of(node, name),
                m.NO_BODY if value is None else reading.add_body(value),
                _annotations(reading, node),
            )
        )


def _enum_constant(reading: Reading, draft: ClassDraft, node: Node) -> None:
    name, body = field(node, "name"), node.child_by_field_name("body")
    arguments = expressions.read_arguments(reading, node.child_by_field_name("arguments"))
    anonymous = read_anonymous_class(reading, body, name) if body else None
    creation = reading.add_body((m.NEW, None, draft.name, arguments, anonymous, line_of(name)))
    draft.fields.append(FieldDecl(reading.text(name), _CONSTANT, draft.name, span_of(node, name), creation))


def _initializer(reading: Reading, draft: ClassDraft, node: Node) -> None:
    is_static = node.type == "static_initializer"
    body = reading.add_body(statements.read_statement(reading, node.named_children[-1] if is_static else node))
    draft.fields.append(FieldDecl("", m.STATIC if is_static else 0, "void", span_of(node, node), body))


def _more_members(reading: Reading, draft: ClassDraft, node: Node) -> None:
    read_members(reading, draft, node.named_children)


def _flags(node: Node) -> int:
    modifiers = node.child(0)
    flags = 0
    if modifiers and modifiers.type == "modifiers":
        for modifier in modifiers.children:
            flags |= _FLAGS.get(modifier.type, 0)
    return flags


def _annotations(reading: Reading, node: Node) -> m.Annotations | None:
    modifiers = child_of_type(node, "modifiers") if reading.uses_lombok else None
    if modifiers is None:
        return None
    found = {}
    for annotation in modifiers.named_children:
        arguments = annotation.child_by_field_name("arguments")
        elements = {}
        for argument in arguments.named_children if arguments else ():
            key, _, value = reading.dotted(argument).rpartition("=")
            elements[key or "value"] = value.replace('"', "")
        found[reading.dotted(field(annotation, "name")).rpartition(".")[2]] = elements
    return found


_READERS: dict[str, Callable[[Reading, ClassDraft, Node], None]] = {
    "method_declaration": _method,
    "constructor_declaration": _method,
    "compact_constructor_declaration": _method,
    "annotation_type_element_declaration": _method,
    "field_declaration": _fields,
    "constant_declaration": _fields,
    "local_variable_declaration": _fields,  # How the grammar reads a field of a compact source file.
    "enum_constant": _enum_constant,
    "static_initializer": _initializer,
    "block": _initializer,
    "enum_body_declarations": _more_members,
    "ERROR": _more_members,
}
