"""Read types, parameters and patterns as they are written."""

from msgspec.structs import replace
from tree_sitter import Node

from kg_action.java.syntax import modifiers, tree
from kg_action.java.syntax.reading import MAX_NESTING, Reading, TooDeep, child_of_type, field, line_of

_CLASS_NAMES = frozenset(("type_identifier", "identifier"))
_PRIMITIVES = frozenset(("void_type", "integral_type", "boolean_type", "floating_point_type"))
_DECORATIONS = frozenset(("annotation", "marker_annotation", "modifiers"))
_MAX_DIMENSIONS = MAX_NESTING // 2


def read_type(reading: Reading, node: Node) -> tree.Type:
    kind = node.type
    if kind in _CLASS_NAMES:
        return tree.NamedType(reading.text(node), None, None, node.start_point[0] + 1)
    if kind in _PRIMITIVES:
        return tree.NamedType(reading.text(node))
    reading.descend(node)
    written: tree.Type = tree.UNREADABLE_TYPE
    if kind == "generic_type":
        base, arguments = node.named_children
        written = replace(_read_named_type(reading, base), arguments=read_types(reading, arguments))
    elif kind == "scoped_type_identifier":
        written = _qualified(reading, node)
    elif kind == "array_type":
        written = with_dimensions(reading, read_type(reading, field(node, "element")), field(node, "dimensions"))
    elif kind == "annotated_type":
        parts = node.named_children
        written = annotated(read_type(reading, parts[-1]), modifiers.annotations_among(reading, parts))
    elif kind == "wildcard":
        written = _wildcard(reading, node)
    reading.depth -= 1
    return written


def read_types(reading: Reading, node: Node | None) -> tuple[tree.Type, ...]:
    return tuple([read_type(reading, child) for child in node.named_children]) if node else ()


def annotated(written: tree.Type, annotations: tuple[tree.Annotation, ...]) -> tree.Type:
    return replace(written, annotations=annotations + written.annotations) if annotations else written


def with_dimensions(reading: Reading, element: tree.Type, dimensions: Node | None) -> tree.Type:
    if dimensions is None:
        return element
    parts = dimensions.children
    array = array_of(element, sum(part.type == "[" for part in parts), dimensions)
    return annotated(array, modifiers.annotations_among(reading, parts))


def array_of(element: tree.Type, count: int, node: Node) -> tree.Type:
    if count > _MAX_DIMENSIONS:
        raise TooDeep(node)
    for _ in range(count):
        element = tree.ArrayType(element)
    return element


def read_type_parameters(reading: Reading, node: Node | None) -> tuple[tree.TypeParameter, ...]:
    if node is None:
        return ()
    return tuple(
        tree.TypeParameter(
            reading.text(name),
            read_types(reading, child_of_type(parameter, "type_bound")),
            modifiers.annotations_among(reading, parameter.named_children),
        )
        for parameter in node.named_children
        if (name := child_of_type(parameter, "type_identifier"))
    )


def read_parameters(reading: Reading, node: Node) -> tuple[tuple[tree.Parameter, ...], bool]:
    """Return the parameters, and whether the last of them has variable arity."""
    parameters, is_variable_arity = [], False
    for parameter in node.named_children:
        kind = parameter.type
        if kind == "formal_parameter":
            name = reading.text(field(parameter, "name"))
            written = read_type(reading, field(parameter, "type"))
            written = with_dimensions(reading, written, parameter.child_by_field_name("dimensions"))
        elif kind == "spread_parameter":
            parts = _undecorated(parameter)
            name, written = reading.text(field(parts[-1], "name")), tree.ArrayType(read_type(reading, parts[0]))
        else:
            continue
        if name != "this":  # The grammar takes an annotated receiver for a parameter.
            parameters.append(tree.Parameter(written, name, modifiers.read_modifiers(reading, parameter)[1]))
            is_variable_arity = kind == "spread_parameter"
    return tuple(parameters), is_variable_arity


def read_pattern(reading: Reading, node: Node) -> tree.Pattern:
    reading.patterns += 1
    reading.descend(node)
    parts = _undecorated(node)
    pattern: tree.Pattern
    if node.type == "record_pattern":
        components = tuple([read_pattern(reading, component) for component in parts[-1].named_children])
        pattern = tree.RecordPattern(read_type(reading, parts[0]), components)
    elif len(parts) > 1:
        pattern = tree.TypePattern(read_type(reading, parts[0]), reading.text(parts[-1]))
    else:
        pattern = read_pattern(reading, parts[0]) if node.type == "pattern" else tree.TypePattern(tree.VAR)
    reading.depth -= 1
    return pattern


def _read_named_type(reading: Reading, node: Node) -> tree.NamedType:
    written = read_type(reading, node)
    return written if type(written) is tree.NamedType else tree.UNREADABLE_TYPE


def _qualified(reading: Reading, node: Node) -> tree.NamedType:
    parts = node.named_children
    outer, name, line = _read_named_type(reading, parts[0]), reading.text(parts[-1]), line_of(parts[-1])
    annotations = modifiers.annotations_among(reading, parts) if len(parts) > 2 else ()
    if outer.arguments is not None or outer.outer:
        return tree.NamedType(name, None, outer, line, annotations)
    earlier: tuple[int, ...] = ()
    if outer.line != line or outer.qualifier_lines:
        earlier = (*(outer.qualifier_lines or [outer.line] * outer.name.count(".")), outer.line)
    return tree.NamedType(f"{outer.name}.{name}", None, None, line, outer.annotations + annotations, earlier)


def _wildcard(reading: Reading, node: Node) -> tree.Wildcard:
    parts, annotations = _undecorated(node), modifiers.annotations_among(reading, node.named_children)
    bound = read_type(reading, parts[-1]) if parts else None
    if parts and parts[0].type == "super":
        return tree.Wildcard(lower=bound, annotations=annotations)
    return tree.Wildcard(upper=bound, annotations=annotations)


def _undecorated(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in _DECORATIONS]
