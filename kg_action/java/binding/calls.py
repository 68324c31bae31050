"""Find the class in which to look for a method or a constructor (JLS 15.12.1, 15.9.3)."""

from collections.abc import Sequence

from msgspec.structs import replace

from kg_action.graph.flags import ABSTRACT
from kg_action.graph.model import EXTRACTED
from kg_action.graph.references import JDK
from kg_action.java.binding import libraries
from kg_action.java.binding.invocation import commit, select
from kg_action.java.binding.lombok_calls import call_delegated, call_extension
from kg_action.java.binding.recording import (
    MOST_CANDIDATES,
    NO_SUCH_METHOD,
    record_undeclared_call,
    record_unresolved_call,
)
from kg_action.java.binding.scope import MethodChoice, Scope
from kg_action.java.model.overload_sets import OverloadSet
from kg_action.java.model.types import ArrayType, ClassSymbol, ClassType, upper_bound
from kg_action.java.model.unknowns import UNKNOWN, Unknown
from kg_action.java.rules.inference import Value
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree

# This is a call's value, and whether its type rests on a guess.
Outcome = tuple[Value, bool]


def call_on(scope: Scope, name: str, call: Call, line: int, *, guessed: bool = False) -> Outcome:
    """Bind a call that has a receiver. `guessed` says that the receiver's type was itself a guess."""
    if scope.context.extension_providers and (extended := call_extension(scope, name, call, line)):
        return extended, guessed
    table = scope.resolution.table
    receiver = upper_bound(call.receiver)
    if type(receiver) is ClassType:
        cls = receiver.cls
    elif isinstance(receiver, Unknown):
        return libraries.call_on_unknown(scope, receiver, name, call, line), True
    elif type(receiver) is ArrayType and name == "clone":
        record_undeclared_call(scope, name, None, call, line)
        return receiver, guessed
    else:
        cls = table.object.cls
    overloads = table.methods(cls, name).taking(len(call.arguments))
    if not overloads.methods and cls.is_in_project:
        if delegated := call_delegated(scope, cls, name, call, line):
            return delegated, guessed
        if copy := _copy_that_has(scope, cls, name, call):
            return call_on(scope, name, replace(call, receiver=copy.raw), line, guessed=True)
    complete = not cls.library_ancestors
    selection = select(scope, overloads, call, complete=complete) if overloads.methods else None
    if selection and (complete or not _is_implemented_by_library(cls, selection, call)):
        # Only its name says that a generated class has the methods of a supertype in the project.
        guessed |= cls.is_library and selection.matches[0].method.owner.is_in_project
        return commit(scope, selection, call, line, guessed=guessed), guessed
    if complete:
        return no_such_method(scope, name, None if receiver is table.object else cls, call, line), False
    # A method that a project's class inherits from a library is a target of its own. Spring Data's repositories are
    # the common case: users ask who calls `save` on theirs.
    is_own_target = cls.is_in_project and not call.is_from_subclass and cls is not scope.context.cls
    record_undeclared_call(scope, name, cls if is_own_target or cls.is_library else None, call, line)
    return libraries.library_result(scope, name, call), False


def call_unqualified(scope: Scope, name: str, call: Call, line: int) -> Outcome:
    """Search the innermost class that has a method of that name, and the static imports only if none has."""
    resolution = scope.resolution
    opaque = None  # This is the innermost class whose library supertype might have the method.
    for cls in scope.context.enclosing:
        overloads = resolution.table.methods(cls, name)
        if overloads.methods:
            call = Call(cls.this_type, call.arguments, call.type_arguments, is_on_this=cls is scope.context.cls)
            complete = not (opaque or cls.library_ancestors)
            if selection := select(scope, overloads.taking(len(call.arguments)), call, complete=complete):
                return commit(scope, selection, call, line, guessed=opaque is not None), False
            opaque = None if complete else opaque or cls
            break
        if resolution.table.delegates(cls):
            delegated = call_delegated(scope, cls, name, replace(call, receiver=cls.this_type), line)
            if delegated:
                return delegated, False
        if cls.library_ancestors:
            opaque = opaque or cls
    else:
        for owners in resolution.table.static_imports(resolution.file, name):
            if owners and (outcome := _call_imported(scope, owners, name, call, line)):
                return outcome
    if opaque is None:
        return no_such_method(scope, name, None, call, line), False
    call = replace(call, receiver=opaque.this_type, is_on_this=opaque is scope.context.cls)
    record_undeclared_call(scope, name, None, call, line)
    return libraries.library_result(scope, name, call), False


def construct(scope: Scope, call: Call, line: int) -> Value:
    created = call.receiver
    if type(created) is not ClassType:
        _settle_arguments(scope, call)
        record_undeclared_call(scope, tree.CONSTRUCTOR, None, call, line)
        return UNKNOWN
    cls = created.cls
    if cls.is_library:
        record_undeclared_call(scope, tree.CONSTRUCTOR, cls, call, line)
        result = libraries.library_result(scope, cls.name, call)
        return cls.of((Unknown(result.candidates),)) if call.is_diamond else created
    overloads = scope.resolution.table.methods(cls, tree.CONSTRUCTOR).taking(len(call.arguments))
    if selection := select(scope, overloads, call, complete=True):
        return commit(scope, selection, call, line)
    if not overloads.methods and (copy := _copy_that_has(scope, cls, tree.CONSTRUCTOR, call)):
        return construct(scope, replace(call, receiver=copy.raw), line)
    no_such_method(scope, tree.CONSTRUCTOR, cls, call, line)
    return cls.raw if call.is_diamond else created


def no_such_method(scope: Scope, name: str, searched: ClassSymbol | None, call: Call, line: int) -> Value:
    _settle_arguments(scope, call)
    if scope.resolution.checker:
        scope.resolution.checker.saw_no_method(scope, name, searched, call, line)
    if searched and searched.origin is JDK:
        record_undeclared_call(scope, name, searched, call, line)  # It is from another Java release.
    elif searched and searched.is_intersection:
        record_undeclared_call(scope, name, None, call, line)
    else:
        written = searched.name if searched and name == tree.CONSTRUCTOR else name
        record_unresolved_call(scope, written, NO_SUCH_METHOD, call, line)
    return UNKNOWN


def _settle_arguments(scope: Scope, call: Call) -> None:
    for argument in call.arguments:
        scope.settle(argument, UNKNOWN)


def _copy_that_has(scope: Scope, cls: ClassSymbol, name: str, call: Call) -> ClassSymbol | None:
    resolution = scope.resolution
    copies = resolution.table.copies_of(cls, resolution.file, MOST_CANDIDATES) or ()
    return next(
        (each for each in copies if resolution.table.methods(each, name).taking(len(call.arguments)).methods), None
    )


def _is_implemented_by_library(cls: ClassSymbol, selection: MethodChoice, call: Call) -> bool:
    """A concrete class, or `super`, cannot be left with an interface's abstract method, so a library must have one."""
    method = selection.matches[0].method
    is_concrete = call.is_from_subclass or not (
        cls.is_interface or cls.is_intersection or cls.is_library or cls.flags & ABSTRACT
    )
    return is_concrete and method.owner.is_interface and bool(method.flags & ABSTRACT)


def _call_imported(scope: Scope, owners: Sequence[ClassSymbol], name: str, call: Call, line: int) -> Outcome | None:
    sets = [scope.resolution.table.methods(cls, name).taking(len(call.arguments)).static for cls in owners]
    sets = [each for each in sets if each.methods]
    opaque = [cls for cls in owners if cls.library_ancestors]
    if sets:
        merged = (
            sets[0] if len(sets) == 1 else OverloadSet(list({each: None for part in sets for each in part.methods}))
        )
        if selection := select(scope, merged, call, complete=not opaque):
            return commit(scope, selection, call, line), selection.provenance is not EXTRACTED
    if not opaque:
        return None
    is_named_import = name in scope.resolution.file.imports.static_single
    record_undeclared_call(scope, name, opaque[0] if is_named_import and opaque[0].is_library else None, call, line)
    return libraries.library_result(scope, name, call), False
