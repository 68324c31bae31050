"""Record the names in written types and annotations (JLS 6.5.5, 9.7)."""

from collections.abc import Iterable

from kg_action.graph.references import SETS, Binding
from kg_action.java.binding.recording import method_copies, record, record_class
from kg_action.java.binding.scope import Scope
from kg_action.java.model.types import ClassType, Type
from kg_action.java.syntax import tree
from kg_action.java.walk import expressions


def resolve(scope: Scope, written: tree.Type) -> Type:
    """Record the names in a type, and return what it means."""
    walk(scope, written)
    return scope.types.resolve(written)


def walk(scope: Scope, written: tree.Type) -> None:
    if written.annotations:
        walk_annotations(scope, written.annotations)
    if type(written) is tree.NamedType:
        if written.outer:
            walk(scope, written.outer)
            record_class(scope, scope.types.class_of(written), written.line)
        elif "." in written.name:
            _walk_dotted_name(scope, written)
        elif written.line and type(named := scope.types.resolve_name(written.name)) is ClassType:
            record_class(scope, named.cls, written.line)
        for argument in written.arguments or ():
            walk(scope, argument)
    elif type(written) is tree.ArrayType:
        walk(scope, written.element)
    elif bound := written.upper or written.lower:
        walk(scope, bound)


def walk_type_parameters(scope: Scope, parameters: Iterable[tree.TypeParameter]) -> None:
    for parameter in parameters:
        walk_annotations(scope, parameter.annotations)
        for bound in parameter.bounds:
            walk(scope, bound)


def walk_annotations(scope: Scope, annotations: Iterable[tree.Annotation]) -> None:
    for each in annotations:
        annotation(scope, each)


def walk_declaration_annotations(scope: Scope, annotations: Iterable[tree.Annotation]) -> None:
    """Walk the annotations of a class, a member or a parameter, and note that the declaration bears them."""
    for each in annotations:
        if type(named := annotation(scope, each)) is ClassType:
            scope.resolution.annotations.setdefault(scope.source.id, []).append(named.cls.id)


def annotation(scope: Scope, written: tree.Annotation) -> Type:
    annotation_type = resolve(scope, written.type)
    for element in written.elements:
        if element.line and type(annotation_type) is ClassType and annotation_type.cls.is_in_project:
            for method in scope.resolution.table.methods(annotation_type.cls, element.name).taking(0).methods:
                copies, provenance = method_copies(scope.resolution, method)
                for copy in copies:
                    record(scope, Binding(SETS, copy.name, copy.id, copy.owner.origin, provenance), element.line)
        expressions.type_of(scope, element.value)
    scope.resolution.describer.saw_annotation(scope, written)
    return annotation_type


def _walk_dotted_name(scope: Scope, written: tree.NamedType) -> None:
    """Record each part that names a class. Of a library's name in full, only the last part is known to."""
    prefix = ""
    for position, part in enumerate(written.name.split(".")):
        prefix = f"{prefix}.{part}" if prefix else part
        cls = scope.types.class_named(prefix)
        if prefix == written.name or not (cls.is_library and cls.id == prefix):
            lines = written.qualifier_lines
            record_class(scope, cls, lines[position] if position < len(lines) else written.line)
