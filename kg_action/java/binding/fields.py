"""Find the variable that a simple name means (JLS 6.5.6.1), and the field that follows a dot (JLS 15.11)."""

from collections.abc import Sequence

from kg_action.graph.flags import STATIC
from kg_action.graph.model import AMBIGUOUS, EXTRACTED, INFERRED, weakest
from kg_action.graph.references import LIBRARY, READS, UNKNOWN_CLASS, WRITES, Binding
from kg_action.java.binding import libraries
from kg_action.java.binding.recording import (
    MOST_CANDIDATES,
    NO_SUCH_FIELD,
    RECEIVER_UNKNOWN,
    field_bindings,
    record,
    spelling,
    unresolved,
)
from kg_action.java.binding.scope import ClassContext, Resolution, Scope, Variable
from kg_action.java.model.declared import FieldSymbol
from kg_action.java.model.types import ClassType, Type, as_super, erasure, substitute
from kg_action.java.model.unknowns import LIBRARY_VALUE, UNKNOWN, LibraryClassName, Unknown

# A variable is accessed in one of these ways.
Access = tuple[str, ...]
READ: Access = (READS,)
WRITE: Access = (WRITES,)
READ_AND_WRITE: Access = (READS, WRITES)


def variable_named(scope: Scope, name: str, line: int, access: Access = READ) -> Type | None:
    if local := scope.local_variable(name):
        return local
    variable = _outside_method(scope.context, name)
    if variable is None:
        return None
    _record(scope, variable.bindings, line, access)
    return variable.type


def id_of_field_named(scope: Scope, name: str) -> str:
    variable = _outside_method(scope.context, name)
    return variable.bindings[0].target if variable and variable.bindings else f"{UNKNOWN_CLASS}#{name}"


def undeclared_variable(scope: Scope, name: str, line: int, access: Access = READ, *, may_be_type: bool = True) -> Type:
    """A name that nothing in sight declares is a field that a library's class passes on, or one imported from it."""
    resolution = scope.resolution
    by_name, on_demand = resolution.table.static_imports(resolution.file, name)
    inheritor = next((cls for cls in scope.context.enclosing if cls.library_ancestors), None)
    if owner := next((cls for cls in by_name if cls.is_library), None):
        _record(scope, [Binding(READS, name, f"{owner.id}#{name}", LIBRARY)], line, access)
    elif not may_be_type and len(owners := [cls for cls in on_demand if cls.is_library]) <= MOST_CANDIDATES:
        provenance = AMBIGUOUS if owners[1:] else INFERRED if inheritor else EXTRACTED
        _record(scope, [Binding(READS, name, f"{cls.id}#{name}", LIBRARY, provenance) for cls in owners], line, access)
    return libraries.field_of_library(inheritor.this_type) if inheritor else LIBRARY_VALUE


def field_of(scope: Scope, receiver: ClassType, name: str, line: int, access: Access = READ) -> Type | None:
    variable = _field(scope.resolution, receiver, name)
    if variable is None:
        return None
    _record(scope, variable.bindings, line, access)
    return variable.type


def undeclared_field(scope: Scope, receiver: Type, name: str, line: int, access: Access) -> Type:
    """Record a field that the receiver's known classes lack, and return what can be said of its type."""
    spelt = spelling(scope.resolution, receiver)
    named = libraries.spelt_out_type(receiver)
    if named and (variable := _field(scope.resolution, named, name)):
        guessed = [each._replace(provenance=weakest(each.provenance, INFERRED)) for each in variable.bindings]
        _record(scope, guessed, line, access)
        return variable.type
    if type(receiver) is ClassType and not receiver.cls.library_ancestors:
        _record(scope, [unresolved(READS, name, NO_SUCH_FIELD, spelt)], line, access)
        return UNKNOWN
    if isinstance(receiver, ClassType | LibraryClassName) and receiver.cls.is_library:
        _record(scope, [Binding(READS, name, f"{receiver.cls.id}#{name}", LIBRARY, EXTRACTED, spelt)], line, access)
    elif isinstance(receiver, Unknown) and receiver.may_be_in_project:
        _record(scope, [unresolved(READS, name, RECEIVER_UNKNOWN, spelt)], line, access)
    return libraries.field_of_library(receiver)


def field_type(field: FieldSymbol, receiver: Type) -> Type:
    if field.flags & STATIC or not field.owner.all_parameters:
        return field.type
    view = as_super(receiver, field.owner)
    return substitute(field.type, view.substitution) if view and view.arguments else erasure(field.type)


def _record(scope: Scope, reads: Sequence[Binding], line: int, access: Access) -> None:
    for binding in reads:
        for use in access:
            record(scope, binding if use is READS else binding._replace(use=use), line)


def _field(resolution: Resolution, receiver: ClassType, name: str) -> Variable | None:
    field = resolution.table.field(receiver.cls, name)
    return field and Variable(field_type(field, receiver), field_bindings(resolution, field, receiver))


def _outside_method(context: ClassContext, name: str) -> Variable | None:
    """Search the class's fields, the variables around the class, and so on outward, and then the static imports."""
    known = context.known_variables
    if name not in known:
        found = _field(context.resolution, context.cls.this_type, name)
        if found is None and context.around and (captured := context.around.local_variable(name)):
            found = Variable(captured)
        if found is None:
            found = _outside_method(context.outer, name) if context.outer else _imported(context.resolution, name)
        known[name] = found
    return known[name]


def _imported(resolution: Resolution, name: str) -> Variable | None:
    by_name, on_demand = resolution.table.static_imports(resolution.file, name)
    for cls in by_name if any(cls.is_library for cls in by_name) else by_name + on_demand:
        field = resolution.table.field(cls, name)
        if field and field.flags & STATIC:
            return _field(resolution, cls.raw, name)
    return None
