"""Say what can still be known of a call into a library, whose signatures we lack.

Each unknown value carries its candidates, the project's types that went into the library. A call on the value can
only be a call on one of those.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from kg_action.graph.model import AMBIGUOUS
from kg_action.java.binding.invocation import commit, select
from kg_action.java.binding.recording import (
    RECEIVER_UNKNOWN,
    record_possible_calls,
    record_undeclared_call,
    record_unresolved_call,
)
from kg_action.java.binding.scope import MethodChoice, Scope
from kg_action.java.model.types import (
    NULL,
    ClassSymbol,
    ClassType,
    Type,
    as_super,
    parts_of,
    substitute,
    upper_bound,
    variables_in,
)
from kg_action.java.model.unknowns import (
    LIBRARY_VALUE,
    NO_RECEIVER,
    UNKNOWN,
    FluentAssertion,
    Guess,
    LibraryClassName,
    StaticResult,
    ThrowingCallback,
    Unknown,
)
from kg_action.java.rules.inference import Functional, Value
from kg_action.java.rules.signatures import Call

_MOST_CANDIDATE_TYPES = 6
# By convention these start a fluent assertion, whose methods are named like those of the value under test.
_ASSERTIONS = ("assert", "assume")
# By convention these give a container of what their function returns, in place of what the receiver held.
_MAPPINGS = frozenset(
    ("map", "flatMap", "concatMap", "switchMap", "flatMapMany", "flatMapIterable", "thenApply", "thenCompose")
)


def call_on_unknown(scope: Scope, receiver: Unknown, name: str, call: Call, line: int) -> Value:
    fitting = list(_calls_on_candidates(scope, receiver, name, call)) if receiver.candidates else []
    if fitting:
        methods = list({match.method: None for selection, _ in fitting for match in selection.matches})
        if (receiver.guess and receiver.guess.is_spelt_out) or len(methods) == len(fitting[0][0].matches):
            return commit(scope, *fitting[0], line, guessed=True)
        record_possible_calls(scope, methods, AMBIGUOUS, call, line)
    elif named := _call_on_named_jdk_type(scope, receiver, name, call):
        return commit(scope, *named, line, guessed=True)
    elif receiver.may_be_in_project and not isinstance(receiver, FluentAssertion | LibraryClassName):
        record_unresolved_call(scope, name, RECEIVER_UNKNOWN, call, line)
    else:
        record_undeclared_call(scope, name, receiver.cls if type(receiver) is LibraryClassName else None, call, line)
    return library_result(scope, name, call)


def library_result(scope: Scope, name: str, call: Call) -> Unknown:
    """Finish the arguments of a call whose signature is unknown, and say what may come of it."""
    for argument in call.arguments:
        if not isinstance(argument, Type):
            return _result_of(scope, name, call)
    key = (
        name.startswith(_ASSERTIONS),
        _returns_its_mock(name, call),
        call.receiver,
        call.type_arguments,
        *call.arguments,
    )
    memo = scope.resolution.memos.library_results
    result = memo.get(key)
    if result is None:
        result = memo[key] = _result_of(scope, name, call)
    return result


def class_name(scope: Scope, cls: ClassSymbol) -> Unknown:
    memo = scope.resolution.memos.unknowns
    return memo.get((cls,)) or memo.setdefault((cls,), LibraryClassName(cls))


def field_of_library(receiver: Type) -> Unknown:
    owner = upper_bound(receiver)
    # In `class A extends Base<A, Item>` the first argument is there for methods that return `this`.
    own = owner.cls.ancestors if type(owner) is ClassType else {}
    if candidates := tuple(each for each in _held_by(owner) if each.cls not in own):
        return Unknown(candidates)
    if type(owner) is LibraryClassName:
        return StaticResult(owner.cls)
    return UNKNOWN if receiver is UNKNOWN else LIBRARY_VALUE


def unknown_parameter(target: Type) -> Type:
    """Return the type of what a library's functional interface passes, which may be one of its type arguments."""
    if isinstance(target, Unknown):
        return Unknown(target.candidates)
    known: dict[Type, Type] = {
        each: bound for each in variables_in(target) for bound in each.lower + each.equal if not bound.open
    }
    return Unknown(candidates_in([substitute(target, known)]))


def candidates_in(types: Iterable[Type]) -> tuple[ClassType, ...]:
    candidates: list[ClassType] = []
    for whole in types:
        for part in map(upper_bound, parts_of(whole) if whole.size > 1 else (whole,)):
            if type(part) is ClassType:
                if part.cls.is_in_project and not part.open:
                    candidates.append(part)
            elif isinstance(part, Unknown):
                candidates += part.candidates
    return _merged(candidates) if candidates else ()


def _result_of(scope: Scope, name: str, call: Call) -> Unknown:
    receiver = upper_bound(call.receiver)
    held = _held_by(receiver)
    plain = [scope.settle(each) for each in call.arguments if not isinstance(each, Functional)]
    named = [*call.type_arguments, *filter(None, map(_class_named_by, plain))]
    given = candidates_in([*named, *plain])
    produced = []
    for argument in call.arguments:
        if isinstance(argument, Functional):
            callback = ThrowingCallback if name.startswith(_ASSERTIONS) or "Thrown" in name else Unknown
            scope.settle(argument, callback(_merged(held, given)))
            produced.append(argument.result)
    candidates = _merged(candidates_in([*named, *produced]), given, held)
    if name in _MAPPINGS and produced and all(map(_is_informative, produced)):
        candidates = candidates_in(produced)
    is_assertion = name.startswith(_ASSERTIONS) and not named
    if is_assertion and plain and (provided := _provided_assertion(plain[0])):
        candidates, is_assertion = candidates_in([provided]), False
    is_mock = plain and _returns_its_mock(name, call) and not isinstance(plain[0], Unknown)
    guess = Guess(plain[0], is_spelt_out=True) if is_mock else _guess(receiver, named, plain)
    may_be_in_project = bool(candidates) or _may_hold_project_types(receiver)
    owner = receiver.cls if type(receiver) is LibraryClassName else None
    result: Unknown
    if is_assertion or type(receiver) is FluentAssertion:
        result = FluentAssertion(candidates, guess, may_be_in_project=may_be_in_project)
    elif owner or receiver is NO_RECEIVER:
        result = StaticResult(owner, candidates, guess, may_be_in_project=may_be_in_project)
    else:
        result = Unknown(candidates, guess, may_be_in_project=may_be_in_project)
    # Equal unknowns are one object, so that calls with them can share a result.
    key = (type(result), owner, candidates, guess, may_be_in_project)
    return scope.resolution.memos.unknowns.setdefault(key, result)


def _calls_on_candidates(scope: Scope, receiver: Unknown, name: str, call: Call) -> Iterator[tuple[MethodChoice, Call]]:
    table, count = scope.resolution.table, len(call.arguments)
    if type(receiver) is FluentAssertion or table.methods(table.object.cls, name).taking(count).methods:
        return
    for candidate in receiver.candidates:
        overloads = table.methods(candidate.cls, name).taking(count)
        if overloads.methods:
            on_candidate = replace(call, receiver=candidate)
            selection = select(scope, overloads, on_candidate, complete=False)
            if selection and selection.matches[0].method.owner.is_in_project:
                yield selection, on_candidate


def spelt_out_type(receiver: Type) -> ClassType | None:
    """Return the class that the code names for an unknown value, as in `mock(Cart.class)`."""
    guess = receiver.guess if isinstance(receiver, Unknown) and type(receiver) is not FluentAssertion else None
    named = upper_bound(guess.type) if guess and guess.is_spelt_out else None
    return named if type(named) is ClassType else None


def _call_on_named_jdk_type(scope: Scope, receiver: Unknown, name: str, call: Call) -> tuple[MethodChoice, Call] | None:
    table, named, count = scope.resolution.table, spelt_out_type(receiver), len(call.arguments)
    if named is None or table.methods(table.object.cls, name).taking(count).methods:
        return None
    on_named = replace(call, receiver=named)
    selection = select(scope, table.methods(named.cls, name).taking(count), on_named, complete=False)
    return (selection, on_named) if selection else None


def _is_informative(produced: Type) -> bool:
    return not isinstance(produced, Unknown) or bool(produced.candidates)


def _guess(receiver: Type, named: Sequence[Type], plain: Sequence[Type]) -> Guess | None:
    """Guess the result of a call like `any(A.class)`, `box.get()` or `eq(a)`."""
    if len(named) == 1:
        return Guess(named[0], is_spelt_out=True)
    if not plain and type(receiver) is ClassType and len(receiver.arguments) == 1:
        held = upper_bound(receiver.captured.arguments[0])
        return Guess(held, is_spelt_out=True) if type(held) is ClassType and held.cls.is_in_project else None
    if receiver is NO_RECEIVER and len(plain) == 1 and plain[0] is not NULL:
        if not isinstance(plain[0], Unknown):
            return Guess(plain[0], is_spelt_out=False)
        return plain[0].guess and Guess(plain[0].guess.type, is_spelt_out=False)
    return None


def _returns_its_mock(name: str, call: Call) -> bool:
    """Mockito hands back the mock in `verify(mock)`, and in `doThrow(e).when(mock)` and its kin."""
    return name == "verify" or (
        name in ("when", "given")
        and type(call.receiver) in (Unknown, StaticResult)
        and call.receiver is not NO_RECEIVER
    )


def _provided_assertion(value: Type) -> Type | None:
    """AssertJ's `assertThat` returns the T of a value that is an AssertProvider<T>."""
    value = upper_bound(value)
    for cls in value.cls.library_ancestors if type(value) is ClassType else ():
        if cls.name == "AssertProvider" and (view := as_super(value, cls)) and view.arguments:
            return view.arguments[0]
    return None


def _held_by(receiver: Type) -> tuple[ClassType, ...]:
    if type(receiver) is not ClassType:
        return receiver.candidates if isinstance(receiver, Unknown) else candidates_in([receiver])
    views = [as_super(receiver, cls) for cls in receiver.cls.library_ancestors]
    generated_from = receiver.cls.supertypes if receiver.cls.is_library else ()
    return candidates_in([*generated_from, *[argument for view in views if view for argument in view.arguments]])


def _may_hold_project_types(receiver: Type) -> bool:
    parts = receiver.arguments if type(receiver) is ClassType else (receiver,)
    return any(isinstance(each, Unknown) and each.may_be_in_project for each in parts)


def _class_named_by(value: Type) -> Type | None:
    if type(value) is ClassType and value.cls.id == "java.lang.Class" and value.arguments:
        return value.captured.arguments[0]
    return None


def _merged(*groups: Sequence[ClassType]) -> tuple[ClassType, ...]:
    return tuple(dict.fromkeys([each for group in groups for each in group]))[:_MOST_CANDIDATE_TYPES]
