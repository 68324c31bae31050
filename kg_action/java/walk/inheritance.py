"""Record what a class extends and overrides, in the project and outside it, and what a lambda implements."""

from kg_action.graph import ids
from kg_action.graph.flags import IMPLICIT, PROTECTED, PUBLIC, STATIC
from kg_action.graph.model import (
    AMBIGUOUS,
    EXTENDS,
    EXTRACTED,
    IMPLEMENTS,
    INFERRED,
    OVERRIDES,
    Edge,
    Function,
    Problem,
)
from kg_action.graph.references import PROJECT
from kg_action.java.binding.recording import MOST_CANDIDATES, class_bindings, method_copies, spelling
from kg_action.java.binding.scope import Resolution, Scope
from kg_action.java.model.declared import MAX_INHERITANCE_DEPTH, DeclaredClass, MethodSymbol
from kg_action.java.model.types import ClassSymbol, ClassType, Type, erasure
from kg_action.java.rules.overrides import find_overrides
from kg_action.java.syntax import tree

_MOST_ANCESTORS_DESCRIBED = 100


def record_inheritance(resolution: Resolution, cls: DeclaredClass) -> None:
    if len(cls.usable_parents()) < len(cls.named_parents()):
        cause = f"its inheritance is cyclic or more than {MAX_INHERITANCE_DEPTH:,} levels deep"
        resolution.problems.append(Problem(cls.declaration.span.line, f"a supertype was left out, because {cause}"))
    for supertype in dict.fromkeys(each.cls for each in cls.supertypes):
        _record_supertype(resolution, cls, supertype)
    if len(cls.ancestors) <= _MOST_ANCESTORS_DESCRIBED:
        _record_type_arguments(resolution, cls)
    overriding = set()
    for method, overridden in find_overrides(resolution.table, cls, cls.methods.values()):
        overriding.add(method)
        if overridden.owner.is_in_project:
            copies, provenance = method_copies(resolution, overridden)
            resolution.inheritance += [Edge(method.id, OVERRIDES, copy.id, provenance) for copy in copies]
        else:
            # A call may name any of the JDK's declarations, and not only the nearest.
            owners = resolution.table.jdk_classes_declaring(overridden)
            resolution.outside += [Edge(method.id, OVERRIDES, _outside_id(each, method.name)) for each in owners]
    if cls.library_ancestors:
        _record_library_overrides(resolution, cls, [each for each in cls.all_methods if each not in overriding])


def record_function(scope: Scope, number: int, target: Type, first_line: int, last_line: int) -> None:
    """Record that a lambda or a method reference implements its target."""
    interface, cls, method = erasure(target), "", ""
    if type(interface) is ClassType and (interface.cls.is_interface or interface.cls.is_library):
        abstract = scope.resolution.table.abstract_methods(interface.cls)[:1]
        method = next(
            (each.id if each.owner.is_in_project else _outside_id(each.owner, each.name) for each in abstract), ""
        )
        cls = interface.cls.id
    scope.resolution.functions.append(Function(scope.source.id, cls, method, first_line, last_line))
    scope.resolution.describer.saw_target(number, cls)


def _outside_id(cls: ClassSymbol, name: str) -> str:
    return f"{cls.id}#{name}{ids.LIBRARY_PARAMETERS}"


def _record_supertype(resolution: Resolution, cls: ClassSymbol, supertype: ClassSymbol) -> None:
    def relation(above: ClassSymbol) -> str:
        is_interface = above is not cls.superclass.cls if above.is_library else above.is_interface
        return IMPLEMENTS if is_interface and not cls.is_interface else EXTENDS

    if supertype.is_in_project:
        for binding in class_bindings(resolution, supertype):
            if binding.origin is PROJECT:
                resolution.inheritance.append(Edge(cls.id, relation(supertype), binding.target, binding.provenance))
    else:
        # The index has no edges between the JDK's classes, so each ancestor gets one from here.
        ancestors = [each for each in supertype.ancestors if each is not resolution.table.object.cls]
        resolution.outside += [Edge(cls.id, relation(each), each.id) for each in ancestors if not each.is_in_project]


def _record_type_arguments(resolution: Resolution, cls: ClassSymbol) -> None:
    for ancestor in cls.ancestors:
        if ancestor is not cls and ancestor.all_parameters and (view := cls.view_of(ancestor)) and view.arguments:
            resolution.views.setdefault(cls.id, []).append(spelling(resolution, view))


def _record_library_overrides(resolution: Resolution, cls: ClassSymbol, methods: list[MethodSymbol]) -> None:
    """Only @Override says that a method overrides a library's. Any other that a subclass can see merely may."""
    of_libraries = cls.library_ancestors[:MOST_CANDIDATES]
    for method in methods:
        if method.name == tree.CONSTRUCTOR or method.flags & (STATIC | IMPLICIT):
            continue
        if any(each.type.name.rpartition(".")[2] == "Override" for each in method.declaration.annotations):
            provenance = EXTRACTED if len(of_libraries) == 1 else INFERRED
        elif method.flags & (PUBLIC | PROTECTED):
            provenance = AMBIGUOUS
        else:
            continue
        resolution.outside += [
            Edge(method.id, OVERRIDES, _outside_id(each, method.name), provenance) for each in of_libraries
        ]
