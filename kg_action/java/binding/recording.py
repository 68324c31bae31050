"""Record references. Where several files declare a target's class, each plausible copy gets a binding."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from kg_action.graph import ids
from kg_action.graph.flags import PRIVATE, STATIC
from kg_action.graph.model import AMBIGUOUS, CALLS, EXTRACTED, INFERRED
from kg_action.graph.references import (
    DIRECT,
    LIBRARY,
    ON_THIS,
    PROJECT,
    READS,
    SUPER,
    UNKNOWN_CLASS,
    UNRESOLVED,
    USES,
    VIRTUAL,
    Binding,
    unresolved_target,
)
from kg_action.java.binding.scope import Resolution, Scope
from kg_action.java.model.declared import FieldSymbol, MethodSymbol, erased_name
from kg_action.java.model.table import SymbolTable
from kg_action.java.model.types import (
    ArrayType,
    ClassSymbol,
    ClassType,
    Primitive,
    Type,
    TypeVariable,
    Wildcard,
    erasure,
    upper_bound,
)
from kg_action.java.model.unknowns import NO_RECEIVER, UNKNOWN, LibraryClassName
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree

MOST_CANDIDATES = 8

# A name is unresolved for one of these reasons.
NO_SUCH_METHOD = "no such method"
NO_SUCH_FIELD = "no such field"
RECEIVER_UNKNOWN = "receiver type unknown"
TOO_MANY_CANDIDATES = f"more than {MOST_CANDIDATES} candidates"
SYNTAX_ERROR = "syntax error"

_Member = TypeVar("_Member", MethodSymbol, FieldSymbol)


def record(scope: Scope, binding: Binding, line: int) -> None:
    scope.resolution.references[binding].append((scope.source.id, line))


def record_class(scope: Scope, cls: ClassSymbol, line: int) -> None:
    resolution = scope.resolution
    for binding in resolution.memos.class_bindings.get(cls) or class_bindings(resolution, cls):
        if scope.source.naming and binding.origin is PROJECT:
            binding = Binding(USES, binding.name, binding.target, PROJECT, binding.provenance, "", scope.source.naming)
        resolution.references[binding].append((scope.source.id, line))


def class_bindings(resolution: Resolution, cls: ClassSymbol) -> list[Binding]:
    if "@" not in cls.id:
        return resolution.memos.class_bindings.setdefault(cls, [Binding(USES, cls.name, cls.id, cls.origin)])
    copies = resolution.table.copies_of(cls, resolution.file, MOST_CANDIDATES)
    if copies is None:
        return [unresolved(USES, cls.name, TOO_MANY_CANDIDATES)]
    provenance = AMBIGUOUS if len(copies) > 1 else EXTRACTED
    return [Binding(USES, cls.name, copy.id, copy.origin, provenance) for copy in copies]


def field_bindings(resolution: Resolution, field: FieldSymbol, receiver: Type) -> list[Binding]:
    spelt = spelling(resolution, receiver)
    if "@" not in field.id and "@" not in spelt:
        return [Binding(READS, field.name, field.id, field.owner.origin, EXTRACTED, spelt)]
    copies, provenance = _copies(resolution, [field], receiver, EXTRACTED, _field_in)
    if len(copies) > MOST_CANDIDATES or not copies:
        return [unresolved(READS, field.name, TOO_MANY_CANDIDATES)]
    return [Binding(READS, field.name, copy.id, copy.owner.origin, provenance, spelt) for copy in copies]


def method_copies(resolution: Resolution, method: MethodSymbol) -> tuple[Sequence[MethodSymbol], str]:
    """Return a method with its counterparts in the other plausible copies of its class, and their provenance."""
    return _copies(resolution, [method], UNKNOWN, EXTRACTED, _method_in)


def record_call(scope: Scope, method: MethodSymbol, provenance: str, call: Call, line: int) -> None:
    resolution = scope.resolution
    key = (method, provenance, call.receiver, call.is_from_subclass, call.is_on_this)
    binding = resolution.memos.call_bindings.get(key)
    if binding is None:
        binding = _call_binding(resolution, method, provenance, call)
        if "@" in binding.target or "@" in binding.receiver:  # Which copies are plausible depends on the file.
            record_possible_calls(scope, [method], provenance, call, line)
            return
        resolution.memos.call_bindings[key] = binding
    if binding.origin is PROJECT:
        scope.source.calls_project = True
    resolution.references[binding].append((scope.source.id, line))


def record_possible_calls(
    scope: Scope, methods: Sequence[MethodSymbol], provenance: str, call: Call, line: int
) -> None:
    """Record a call that means one of several methods, or one of their counterparts in other copies."""
    resolution, first = scope.resolution, methods[0]
    in_project: Sequence[MethodSymbol] = [method for method in methods if method.owner.is_in_project]
    if not in_project:
        # The overloads of a JDK method share one target, so only a choice between classes is a doubt.
        if provenance is AMBIGUOUS and all(method.owner is first.owner for method in methods):
            provenance = EXTRACTED
        record(scope, _call_binding(resolution, first, provenance, call), line)
        return
    if len(methods) <= MOST_CANDIDATES:
        in_project, provenance = _copies(resolution, in_project, call.receiver, provenance, _method_in)
    if not in_project or max(len(methods), len(in_project)) > MOST_CANDIDATES:
        record_unresolved_call(scope, _written_name(first), TOO_MANY_CANDIDATES, call, line)
        return
    scope.source.calls_project = True
    for method in in_project:
        record(scope, _call_binding(resolution, method, provenance, call), line)


def record_implicit_call(scope: Scope, methods: Sequence[MethodSymbol], call: Call, line: int) -> None:
    provenance = AMBIGUOUS if len(methods) > 1 else EXTRACTED
    copies, provenance = _copies(scope.resolution, methods, call.receiver, provenance, _method_in)
    for method in copies[:MOST_CANDIDATES]:
        record(scope, _call_binding(scope.resolution, method, provenance, call)._replace(is_implicit=True), line)


def record_undeclared_call(scope: Scope, name: str, owner: ClassSymbol | None, call: Call, line: int) -> None:
    """Record a call of a method whose declaration we lack. `owner` is a class known to have it, if there is one."""
    resolution = scope.resolution
    key = (name, owner, call.receiver, call.is_from_subclass, call.is_on_this)
    binding = resolution.memos.call_bindings.get(key)
    if binding is None:
        binding = resolution.memos.call_bindings[key] = _undeclared_call_binding(resolution, name, owner, call)
    if binding.origin is PROJECT:
        scope.source.calls_project = True
    resolution.references[binding].append((scope.source.id, line))


def record_unresolved_call(scope: Scope, name: str, reason: str, call: Call, line: int) -> None:
    record(scope, unresolved(CALLS, name, reason, spelling(scope.resolution, call.receiver)), line)


def unresolved(use: str, name: str, reason: str, receiver: str = "") -> Binding:
    return Binding(use, name, unresolved_target(name), UNRESOLVED, AMBIGUOUS, receiver, VIRTUAL, reason)


def spelling(resolution: Resolution, spelt: Type) -> str:
    """Spell a type with the ids of its classes. An unknown type is `?`, and so is a type argument that may vary."""
    spellings = resolution.memos.spellings
    if spelt not in spellings:
        spellings[spelt] = "" if spelt is NO_RECEIVER else _spell(spelt)
    return spellings[spelt]


def _spell(spelt: Type) -> str:
    if type(spelt) is ClassType:
        if spelt.cls.is_intersection:
            return "&".join([_spell(part) for part in spelt.cls.supertypes])
        return f"{spelt.cls.id}<{','.join(map(_spell_argument, spelt.arguments))}>" if spelt.arguments else spelt.cls.id
    if type(spelt) is TypeVariable:
        return _spell(erasure(spelt))
    if type(spelt) is ArrayType:
        return _spell(spelt.element) + "[]"
    if type(spelt) is LibraryClassName:
        return spelt.cls.id
    return spelt.name if type(spelt) is Primitive else UNKNOWN_CLASS


def _spell_argument(argument: Type) -> str:
    if type(argument) is Wildcard or type(argument) is TypeVariable:
        bound = argument.upper if type(argument) is Wildcard else argument
        return f"? extends {_spell(erasure(bound))}" if bound else UNKNOWN_CLASS
    return UNKNOWN_CLASS if type(argument) is ArrayType and argument.has_variables else _spell(argument)


def _call_binding(resolution: Resolution, method: MethodSymbol, provenance: str, call: Call) -> Binding:
    owner = method.owner
    target = method.id if owner.is_in_project else f"{owner.id}#{method.name}{ids.LIBRARY_PARAMETERS}"
    is_direct = method.flags & (STATIC if call.is_on_this else STATIC | PRIVATE) or method.name == tree.CONSTRUCTOR
    receiver, dispatch = spelling(resolution, call.receiver), DIRECT if is_direct else _instance_dispatch(call)
    return Binding(CALLS, _written_name(method), target, owner.origin, provenance, receiver, dispatch)


def _undeclared_call_binding(resolution: Resolution, name: str, owner: ClassSymbol | None, call: Call) -> Binding:
    if name == tree.CONSTRUCTOR:
        written, dispatch = owner.name if owner else "new", DIRECT
    else:
        is_static = call.receiver is NO_RECEIVER or type(call.receiver) is LibraryClassName
        written, dispatch = name, DIRECT if is_static else _instance_dispatch(call)
    target = f"{owner.id if owner else UNKNOWN_CLASS}#{name}{ids.LIBRARY_PARAMETERS}"
    origin = owner.origin if owner else LIBRARY
    provenance = EXTRACTED if owner and origin is not PROJECT else INFERRED
    return Binding(CALLS, written, target, origin, provenance, spelling(resolution, call.receiver), dispatch)


def _written_name(method: MethodSymbol) -> str:
    return method.owner.name if method.name == tree.CONSTRUCTOR else method.name


def _instance_dispatch(call: Call) -> str:
    return SUPER if call.is_from_subclass else ON_THIS if call.is_on_this else VIRTUAL


def _copies(
    resolution: Resolution,
    members: Sequence[_Member],
    receiver: Type,
    provenance: str,
    counterpart: Callable[[SymbolTable, ClassSymbol, _Member], _Member | None],
) -> tuple[Sequence[_Member], str]:
    """Add what the members are in other copies of their class or the receiver's. Too many copies give no members."""
    table, searched = resolution.table, upper_bound(receiver)
    found: list[_Member] = list(members)
    for member in members:
        for cls in (searched.cls, member.owner) if type(searched) is ClassType else (member.owner,):
            if "@" not in cls.id:
                continue
            copies = table.copies_of(cls, resolution.file, MOST_CANDIDATES)
            if copies is None:
                return [], AMBIGUOUS
            others: list[_Member] = [other for copy in copies[1:] if (other := counterpart(table, copy, member))]
            found += [other for other in dict.fromkeys(others) if other not in found]
            if len(others) < len(copies) - 1 and provenance is EXTRACTED:
                provenance = INFERRED  # Code that compiles means a copy that has the member.
    return found, AMBIGUOUS if len(found) > len(members) else provenance


def _field_in(table: SymbolTable, cls: ClassSymbol, field: FieldSymbol) -> FieldSymbol | None:
    return table.field(cls, field.name)


def _method_in(table: SymbolTable, cls: ClassSymbol, method: MethodSymbol) -> MethodSymbol | None:
    """Prefer the overload with the same parameters. Failing that, a copy's only overload of that arity is meant."""
    overloads = table.methods(cls, method.name).taking(method.arity).methods
    wanted = list(map(erased_name, method.erased))
    same = [each for each in overloads if list(map(erased_name, each.erased)) == wanted]
    return same[0] if same else overloads[0] if len(overloads) == 1 else None
