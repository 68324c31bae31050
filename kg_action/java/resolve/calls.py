"""Method invocations (JLS 15.12.1): which class to search."""

from collections.abc import Sequence

from kg_action.graph import ids
from kg_action.graph.model import EXTRACTED, INFERRED
from kg_action.java.resolve import libraries
from kg_action.java.resolve.findings import NO_SUCH_METHOD
from kg_action.java.resolve.inference import Value
from kg_action.java.resolve.invocation import Binding, bind, commit
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Call
from kg_action.java.resolve.symbols import ClassSymbol
from kg_action.java.resolve.types import UNKNOWN, ArrayType, ClassType, Unknown, upper_bound
from kg_action.java.syntax.model import ABSTRACT, STATIC

# A call's value, and whether it rests on a guess.
Outcome = tuple[Value, bool]


def call_on(scope: Scope, name: str, call: Call, line: int, *, guessed: bool = False) -> Outcome:
    resolution = scope.resolution
    receiver = upper_bound(call.receiver)
    if type(receiver) is ClassType:
        cls = receiver.cls
    elif type(receiver) is Unknown:
        return libraries.call_on_unknown(scope, receiver, name, call, line), True
    elif type(receiver) is ArrayType and name == "clone":
        resolution.findings.add_external(name, line)
        return receiver, guessed
    else:
        cls = resolution.index.object.cls
    candidates = resolution.methods(cls, name).taking(len(call.arguments))
    binding = bind(scope, candidates, call, complete=not cls.has_library_ancestor) if candidates else None
    if binding and not (cls.has_library_ancestor and _is_implemented_by_library(cls, binding, call)):
        return commit(scope, binding, call, line, guessed=guessed), guessed
    if not cls.has_library_ancestor:
        return no_such_method(
            scope, name, call, line, is_ours=cls.is_ours or receiver is resolution.index.object
        ), False
    if cls.is_ours and not call.is_from_subclass and cls is not scope.context.cls:
        # Spring Data's repositories are the common case: users ask who calls `save` on theirs.
        scope.caller.add_call(f"{cls.id}#{name}{ids.LIBRARY_PARAMETERS}", INFERRED, line)
    else:
        resolution.findings.add_external(name, line)
    return libraries.library_result(scope, name, call), False


def _is_implemented_by_library(cls: ClassSymbol, binding: Binding, call: Call) -> bool:
    """An interface's abstract method cannot be what a concrete class, or `super`, is left with."""
    method = binding.matches[0].method
    is_concrete = call.is_from_subclass or not (cls.is_interface or cls.is_intersection or cls.decl.flags & ABSTRACT)
    return is_concrete and method.owner.is_interface and bool(method.flags & ABSTRACT)


def call_unqualified(scope: Scope, name: str, call: Call, line: int) -> Outcome:
    """The innermost class with a method of that name is searched, and static imports only if there is none."""
    resolution = scope.resolution
    hider = None  # An enclosing class whose library supertype might have the method.
    for cls in scope.context.outward():
        lookup = resolution.methods(cls, name)
        if lookup.methods:
            call = Call(cls.this_type, call.arguments, call.type_arguments)
            candidates = lookup.taking(len(call.arguments))
            if binding := bind(scope, candidates, call, complete=not (hider or cls.has_library_ancestor)):
                return commit(scope, binding, call, line, guessed=hider is not None), False
            if not hider and not cls.has_library_ancestor:
                return no_such_method(scope, name, call, line, is_ours=True), False
            hider = hider or cls
            break
        if cls.has_library_ancestor:
            hider = hider or cls
    else:
        by_name, on_demand = resolution.static_imports(name)
        for owners in (by_name, on_demand):
            if owners and (outcome := _call_imported(scope, owners, name, call, line)):
                return outcome
            if any(cls.has_library_ancestor for cls in owners):
                resolution.findings.add_external(name, line)
                return libraries.library_result(scope, name, call), False
    if hider is None:
        return no_such_method(scope, name, call, line, is_ours=True), False
    resolution.findings.add_external(name, line)
    return libraries.library_result(scope, name, call._replace(receiver=hider.this_type)), False


def _call_imported(scope: Scope, owners: Sequence[ClassSymbol], name: str, call: Call, line: int) -> Outcome | None:
    count = len(call.arguments)
    methods = [
        each for cls in owners for each in scope.resolution.methods(cls, name).taking(count) if each.flags & STATIC
    ]
    complete = not any(cls.has_library_ancestor for cls in owners)
    binding = bind(scope, tuple(dict.fromkeys(methods)), call, complete=complete) if methods else None
    return (commit(scope, binding, call, line), binding.provenance is not EXTRACTED) if binding else None


def no_such_method(scope: Scope, name: str, call: Call, line: int, *, is_ours: bool) -> Value:
    """A method that a JDK class lacks is from another Java release, and still none of ours."""
    for argument in call.arguments:
        scope.settle(argument, UNKNOWN)
    if is_ours:
        scope.resolution.findings.add_unresolved(scope.caller, name, line, NO_SUCH_METHOD)
    else:
        scope.resolution.findings.add_external(name, line)
    return UNKNOWN
