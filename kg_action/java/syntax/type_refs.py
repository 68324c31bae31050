"""Read types, type parameters and patterns as they are written."""

from tree_sitter import Node

from kg_action.java.syntax.cleaning import DOT
from kg_action.java.syntax.model import ARRAY, GENERIC, WILDCARD, Pattern, TypeParameter, TypeRef
from kg_action.java.syntax.reading import MAX_NESTING, Reading, TooDeep, child_of_type, field

_NAMES = frozenset(
    ("type_identifier", "identifier", "void_type", "integral_type", "boolean_type", "floating_point_type")
)
_DECORATIONS = frozenset(("annotation", "marker_annotation", "modifiers"))
_MAX_DIMENSIONS = MAX_NESTING // 2


def read_type(reading: Reading, node: Node) -> TypeRef:
    kind = node.type
    if kind in _NAMES:
        return reading.text(node)
    reading.descend(node)
    written: TypeRef = "?"
    if kind == "generic_type":
        base, arguments = node.named_children
        written = _parameterized(read_type(reading, base), read_types(reading, arguments))
    elif kind == "scoped_type_identifier":
        parts = node.named_children
        outer, name = read_type(reading, parts[0]), reading.text(parts[-1])
        written = f"{outer}.{name}" if isinstance(outer, str) else (GENERIC, name, (), outer)
    elif kind == "array_type":
        written = with_dimensions(read_type(reading, field(node, "element")), field(node, "dimensions"))
    elif kind == "annotated_type":
        written = read_type(reading, node.named_children[-1])
    elif kind == "wildcard":
        written = _wildcard(reading, node)
    reading.depth -= 1
    return written


def read_types(reading: Reading, node: Node | None) -> tuple[TypeRef, ...]:
    return tuple([read_type(reading, child) for child in node.named_children]) if node else ()


def with_dimensions(element: TypeRef, dimensions: Node | None) -> TypeRef:
    if dimensions is None:
        return element
    return array_of(element, sum(child.type == "[" for child in dimensions.children), dimensions)


def array_of(element: TypeRef, count: int, node: Node) -> TypeRef:
    if count > _MAX_DIMENSIONS:
        raise TooDeep(node)
    for _ in range(count):
        element = (ARRAY, element)
    return element


def read_type_parameters(reading: Reading, node: Node | None) -> tuple[TypeParameter, ...]:
    if node is None:
        return ()
    return tuple(
        (reading.text(name), read_types(reading, child_of_type(parameter, "type_bound")))
        for parameter in node.named_children
        if (name := child_of_type(parameter, "type_identifier"))
    )


def read_parameters(reading: Reading, node: Node) -> tuple[tuple[str, ...], tuple[TypeRef, ...], bool]:
    """Names, types, and whether the last one is variable."""
    names, types, varargs = [], [], False
    for parameter in node.named_children:
        if parameter.type == "formal_parameter":
            name = reading.text(field(parameter, "name"))
            written = read_type(reading, field(parameter, "type"))
            if name != "this":  # The grammar takes an annotated receiver for a parameter.
                names.append(name)
                types.append(with_dimensions(written, parameter.child_by_field_name("dimensions")))
        elif parameter.type == "spread_parameter":
            parts = _undecorated(parameter)
            names.append(reading.text(field(parts[-1], "name")))
            types.append((ARRAY, read_type(reading, parts[0])))
            varargs = True
    return tuple(names), tuple(types), varargs and not isinstance(types[-1], str)


def read_pattern(reading: Reading, node: Node) -> Pattern:
    reading.patterns += 1
    reading.descend(node)
    parts = _undecorated(node)
    pattern: Pattern
    if node.type == "record_pattern":
        record = read_type(reading, parts[0])
        components = tuple([read_pattern(reading, component) for component in parts[-1].named_children])
        pattern = (record.replace(DOT, ".") if isinstance(record, str) else record, None, components)
    elif len(parts) > 1:
        pattern = (read_type(reading, parts[0]), reading.text(parts[-1]), None)
    else:
        pattern = read_pattern(reading, parts[0]) if node.type == "pattern" else ("var", None, None)
    reading.depth -= 1
    return pattern


def _parameterized(base: TypeRef, arguments: tuple[TypeRef, ...]) -> TypeRef:
    if isinstance(base, str):
        return (GENERIC, base, arguments, None)
    return (GENERIC, base[1], arguments, base[3])


def _wildcard(reading: Reading, node: Node) -> TypeRef:
    parts = _undecorated(node)
    if not parts:
        return (WILDCARD, None, None)
    bound = read_type(reading, parts[-1])
    return (WILDCARD, None, bound) if parts[0].type == "super" else (WILDCARD, bound, None)


def _undecorated(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in _DECORATIONS]
