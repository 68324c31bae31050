"""Calls into libraries, whose signatures we lack.

A library cannot name our types, so it returns one only through its generics: `mock(Cart.class)`, `carts.get(0)`.
Each unknown value therefore carries our types that went into it, and only those are candidates for a call on it.
"""

from collections.abc import Iterable

from kg_action.java.resolve.findings import RECEIVER_UNKNOWN
from kg_action.java.resolve.inference import Functional, Value
from kg_action.java.resolve.invocation import bind, commit
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Call
from kg_action.java.resolve.types import (
    FOREIGN,
    NULL,
    UNKNOWN,
    ClassType,
    Type,
    TypeVariable,
    Unknown,
    as_super,
    parts_of,
    substitute,
    upper_bound,
    variables_in,
)

_MAX_CLUES = 6
# By convention these start a fluent assertion, whose methods are named like those of the value under test.
_ASSERTIONS = ("assert", "assume")


def call_on_unknown(scope: Scope, receiver: Unknown, name: str, call: Call, line: int) -> Value:
    resolution = scope.resolution
    is_universal = resolution.methods(resolution.index.object.cls, name).taking(len(call.arguments))
    if not receiver.is_assertion and not is_universal:
        guesses = (receiver.guess,) if receiver.guess else ()
        for clue in (*guesses, *receiver.clues):
            cls = bound.cls if type(bound := upper_bound(clue)) is ClassType else None
            if cls and (cls.is_ours or clue is receiver.guess):
                candidates = resolution.methods(cls, name).taking(len(call.arguments))
                on_clue = call._replace(receiver=clue)
                binding = bind(scope, candidates, on_clue, complete=False) if candidates else None
                if binding and binding.matches[0].method.owner.is_ours:
                    return commit(scope, binding, on_clue, line, guessed=True)
    if receiver.may_be_ours and not receiver.is_assertion:
        resolution.findings.add_unresolved(scope.caller, name, line, RECEIVER_UNKNOWN)
    else:
        resolution.findings.add_external(name, line)
    return library_result(scope, name, call)


def library_result(scope: Scope, name: str, call: Call) -> Unknown:
    """Finish the arguments of a call whose signature is unknown, and say what may come of it."""
    receiver = upper_bound(call.receiver)
    held = _held_by(receiver)
    plain = [scope.settle(each) for each in call.arguments if not isinstance(each, Functional)]
    given = clues_in([*call.type_arguments, *plain])
    produced: list[Type] = []
    for argument in call.arguments:
        if isinstance(argument, Functional):
            scope.settle(argument, Unknown(_merged(held, given)))
            produced.append(argument.result)
    named = [each.arguments[0] for each in plain if _is_class_literal(each)]
    clues = _merged(clues_in(named), clues_in(produced), given, held)
    guess = None
    if len(named) == 1:
        guess = named[0]
    elif len(call.type_arguments) == 1:
        guess = call.type_arguments[0]
    elif plain and plain[0] is not NULL:
        guess = plain[0].guess if type(plain[0]) is Unknown else plain[0]
    is_assertion = name.startswith(_ASSERTIONS) and not named
    is_assertion |= type(receiver) is Unknown and receiver.is_assertion
    may_be_ours = bool(clues) or (type(receiver) is Unknown and receiver.may_be_ours) or _may_hold_ours(receiver)
    if not (may_be_ours or guess or is_assertion):
        return FOREIGN
    return scope.resolution.index.unknown(clues, guess, may_be_ours, is_assertion)


def field_of_library(receiver: Type) -> Unknown:
    clues = _held_by(upper_bound(receiver))
    return Unknown(clues) if clues else receiver if receiver is UNKNOWN else FOREIGN


def unknown_parameter(target: Type) -> Type:
    """What a library's functional interface passes: perhaps one of its type arguments."""
    if type(target) is Unknown:
        return target if target.may_be_ours and not target.is_assertion else Unknown(target.clues)
    known: dict[Type, Type] = {
        each: bound for each in variables_in(target) for bound in each.lower + each.equal if not bound.open
    }
    return Unknown(clues_in([substitute(target, known)]))


def clues_in(types: Iterable[Type]) -> tuple[ClassType, ...]:
    clues: list[ClassType] = []
    for whole in types:
        for part in parts_of(whole):
            part = upper_bound(part) if type(part) is TypeVariable else part
            if type(part) is Unknown:
                clues += part.clues
            elif type(part) is ClassType and part.cls.is_ours and not part.open:
                clues.append(part)
    return _merged(clues)


def _held_by(receiver: Type) -> tuple[ClassType, ...]:
    if type(receiver) is not ClassType:
        return clues_in([receiver])
    views = [as_super(receiver, cls) for cls in receiver.cls.ancestors if cls.is_library]
    return clues_in(argument for view in views if view for argument in view.arguments)


def _may_hold_ours(receiver: Type) -> bool:
    return type(receiver) is ClassType and any(
        type(each) is Unknown and each.may_be_ours for each in receiver.arguments
    )


def _is_class_literal(value: Type) -> bool:
    return type(value) is ClassType and value.cls.id == "java.lang.Class" and len(value.arguments) == 1


def _merged(*groups: Iterable[ClassType]) -> tuple[ClassType, ...]:
    return tuple(dict.fromkeys(clue for group in groups for clue in group))[:_MAX_CLUES]
