"""Calls into libraries, whose signatures we lack.

A library cannot name our types, so it returns one only through its generics: `mock(Cart.class)`, `carts.get(0)`.
Each unknown value therefore carries our types that went into it, and only those are candidates for a call on it.
"""

from collections.abc import Iterable, Iterator, Sequence

from kg_action.graph.model import AMBIGUOUS
from kg_action.java.resolve.findings import RECEIVER_UNKNOWN
from kg_action.java.resolve.inference import Functional, Value
from kg_action.java.resolve.invocation import Binding, bind, commit, record
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Call
from kg_action.java.resolve.types import (
    FOREIGN,
    IMPORTED,
    NULL,
    UNKNOWN,
    ClassType,
    Type,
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
    fitting = list(_fitting_clues(scope, receiver, name, call))
    matches = {match.method: match for binding, _ in fitting for match in binding.matches}
    if fitting and (receiver.is_named or len(matches) == len(fitting[0][0].matches)):
        return commit(scope, *fitting[0], line, guessed=True)
    if fitting:
        record(scope, Binding(list(matches.values()), AMBIGUOUS), line)
    elif receiver.may_be_ours and not receiver.is_assertion:
        resolution.findings.add_unresolved(scope.caller, name, line, RECEIVER_UNKNOWN)
    else:
        resolution.findings.add_external(name, line)
    return library_result(scope, name, call)


def _fitting_clues(scope: Scope, receiver: Unknown, name: str, call: Call) -> Iterator[tuple[Binding, Call]]:
    resolution, count = scope.resolution, len(call.arguments)
    if (
        receiver.is_assertion
        or not receiver.clues
        or resolution.methods(resolution.index.object.cls, name).taking(count)
    ):
        return
    for clue in receiver.clues:
        if candidates := resolution.methods(clue.cls, name).taking(count):
            on_clue = call._replace(receiver=clue)
            binding = bind(scope, candidates, on_clue, complete=False)
            if binding and binding.matches[0].method.owner.is_ours:
                yield binding, on_clue


def library_result(scope: Scope, name: str, call: Call) -> Unknown:
    """Finish the arguments of a call whose signature is unknown, and say what may come of it."""
    receiver = upper_bound(call.receiver)
    held = _held_by(receiver)
    plain = [scope.settle(each) for each in call.arguments if not isinstance(each, Functional)]
    named = [*call.type_arguments, *filter(None, map(_class_named_by, plain))]
    given = clues_in([*named, *plain])
    produced = []
    for argument in call.arguments:
        if isinstance(argument, Functional):
            scope.settle(argument, Unknown(_merged(held, given), is_assertion=_expects_exception(name)))
            produced.append(argument.result)
    clues = _merged(clues_in([*named, *produced]), given, held)
    is_assertion = name.startswith(_ASSERTIONS) and not named
    if is_assertion and plain and (own := _own_assertion(plain[0])):
        clues, is_assertion = clues_in([own]), False
    inherited = receiver if type(receiver) is Unknown else FOREIGN
    guess, is_named = _guess(receiver, named, plain)
    result = Unknown(
        clues,
        guess,
        may_be_ours=bool(clues) or inherited.may_be_ours or _may_hold_ours(receiver),
        is_named=is_named,
        maker=inherited.maker if inherited.names_class else None,
        is_imported_call=receiver is IMPORTED,
        is_assertion=is_assertion or inherited.is_assertion,
    )
    return scope.resolution.index.interned(result)


def field_of_library(receiver: Type) -> Unknown:
    owner = upper_bound(receiver)
    # In `class A extends Base<A, Item>` the first argument is there for methods that return `this`.
    own = owner.cls.ancestors if type(owner) is ClassType else {}
    if clues := tuple(each for each in _held_by(owner) if each.cls not in own):
        return Unknown(clues)
    if type(owner) is Unknown and owner.names_class:
        return Unknown(may_be_ours=False, maker=owner.maker)
    return UNKNOWN if receiver is UNKNOWN else FOREIGN


def unknown_parameter(target: Type) -> Type:
    """What a library's functional interface passes: perhaps one of its type arguments."""
    if type(target) is Unknown:
        return Unknown(target.clues)
    known: dict[Type, Type] = {
        each: bound for each in variables_in(target) for bound in each.lower + each.equal if not bound.open
    }
    return Unknown(clues_in([substitute(target, known)]))


def clues_in(types: Iterable[Type]) -> tuple[ClassType, ...]:
    clues: list[ClassType] = []
    for whole in types:
        for part in map(upper_bound, parts_of(whole) if whole.size > 1 else (whole,)):
            if type(part) is Unknown:
                clues += part.clues
            elif type(part) is ClassType and part.cls.is_ours and not part.open:
                clues.append(part)
    return _merged(clues) if clues else ()


def _guess(receiver: Type, named: Sequence[Type], plain: Sequence[Type]) -> tuple[Type | None, bool]:
    """The result's type for a call like `any(A.class)`, `box.get()` or `eq(a)`, and whether that is spelt out."""
    if len(named) == 1:
        return named[0], True
    if not plain and type(receiver) is ClassType and len(receiver.arguments) == 1:
        held = upper_bound(receiver.captured.arguments[0])
        return (held, True) if type(held) is ClassType and held.cls.is_ours else (None, False)
    if receiver is IMPORTED and len(plain) == 1 and plain[0] is not NULL:
        return plain[0].guess if type(plain[0]) is Unknown else plain[0], False
    return None, False


def _expects_exception(name: str) -> bool:
    return name.startswith(_ASSERTIONS) or "Thrown" in name


def _own_assertion(value: Type) -> Type | None:
    """AssertJ's `assertThat` returns the T of a value that is an AssertProvider<T>."""
    value = upper_bound(value)
    for cls in value.cls.ancestors if type(value) is ClassType and value.cls.has_library_ancestor else ():
        if cls.is_library and cls.name == "AssertProvider" and (view := as_super(value, cls)) and view.arguments:
            return view.arguments[0]
    return None


def _held_by(receiver: Type) -> tuple[ClassType, ...]:
    if type(receiver) is not ClassType:
        return receiver.clues if type(receiver) is Unknown else clues_in([receiver])
    views = [as_super(receiver, cls) for cls in receiver.cls.ancestors if cls.is_library]
    return clues_in([argument for view in views if view for argument in view.arguments])


def _may_hold_ours(receiver: Type) -> bool:
    arguments = receiver.arguments if type(receiver) is ClassType else ()
    return any(type(each) is Unknown and each.may_be_ours for each in arguments)


def _class_named_by(value: Type) -> Type | None:
    is_class = type(value) is ClassType and value.cls.id == "java.lang.Class" and value.arguments
    return value.captured.arguments[0] if is_class and type(value) is ClassType else None


def _merged(*groups: Sequence[ClassType]) -> tuple[ClassType, ...]:
    return tuple(dict.fromkeys([clue for group in groups for clue in group]))[:_MAX_CLUES]
