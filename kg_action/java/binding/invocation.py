"""Go from a call's candidates to its reference and its type (JLS 15.12.2, 15.12.3), for methods and constructors."""

from collections.abc import Sequence

from kg_action.graph.flags import VARARGS
from kg_action.graph.model import AMBIGUOUS, EXTRACTED, INFERRED
from kg_action.java.binding.recording import record_call, record_possible_calls
from kg_action.java.binding.scope import MethodChoice, Scope
from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.overload_sets import OverloadSet
from kg_action.java.model.types import ArrayType, ClassType, Type, erasure, upper_bound
from kg_action.java.model.unknowns import UNKNOWN, Unknown
from kg_action.java.rules.access import is_accessible
from kg_action.java.rules.inference import Inference, PendingCall, Value
from kg_action.java.rules.overloads import (
    MOST_COMPARED,
    STRICT,
    VARIABLE_ARITY,
    Choice,
    Match,
    choose_overload,
    shortlist,
)
from kg_action.java.rules.signatures import Call, signature_at
from kg_action.java.rules.subtyping import Subtyping
from kg_action.java.syntax import tree

_FEW_OVERLOADS = 24
_SPECIALLY_TYPED = (tree.CONSTRUCTOR, "getClass", "clone")


def select(scope: Scope, overloads: OverloadSet, call: Call, *, complete: bool) -> MethodChoice | None:
    """Choose among overloads. `complete` says that no library hides others, so code that compiles means one of them."""
    candidates = overloads.methods
    subtyping = scope.resolution.subtyping
    if len(candidates) > _FEW_OVERLOADS and len(short := shortlist(overloads, call.arguments)) < len(candidates):
        choice = choose_overload(subtyping, accessible(scope, short, call), call)
        if choice.matches:
            return _selection(choice, complete)
    if (len(candidates) > 1 or not complete) and not overloads.are_public:
        overloads = _accessible_set(scope, overloads, call)
        candidates = overloads.methods
    if not candidates:
        return None
    for argument in call.arguments:
        if not isinstance(argument, Type):
            return _select(subtyping, candidates, call, complete)
    key = (overloads, call.receiver, call.type_arguments, call.is_diamond, complete, *call.arguments)
    memo = scope.resolution.memos.selections
    selection = memo.get(key)
    if selection is None:
        selection = _select(subtyping, candidates, call, complete)
        if selection and len(selection.matches) == 1:
            value = _value_of_match(subtyping, selection.matches[0], call)
            selection.returns = value if isinstance(value, Type) else None
        memo[key] = selection
    return selection


def accessible(scope: Scope, methods: Sequence[MethodSymbol], call: Call) -> list[MethodSymbol]:
    enclosing = scope.context.enclosing
    return [method for method in methods if is_accessible(method, call, enclosing)]


def commit(scope: Scope, selection: MethodChoice, call: Call, line: int, *, guessed: bool = False) -> Value:
    """Record the call, finish its arguments, and return its value. `guessed` says that the receiver was a guess."""
    matches, provenance = selection.matches, selection.provenance
    if scope.resolution.checker and not guessed:
        scope.resolution.checker.saw_choice(scope, selection, call, line)
    if len(matches) == 2 and any(match.doubtful for match in matches):
        # If one of two overloads calls either, it is handing over to the other, and not recursing.
        others = [match for match in matches if match.method.id != scope.source.id]
        matches, provenance = (others, INFERRED) if len(others) == 1 else (matches, provenance)
    if guessed and provenance is EXTRACTED:
        provenance = INFERRED
    if len(matches) == 1:
        record_call(scope, matches[0].method, provenance, call, line)
    else:
        record_possible_calls(scope, [match.method for match in matches], provenance, call, line)
    return selection.returns or _value_of(scope, matches, call)


def _accessible_set(scope: Scope, overloads: OverloadSet, call: Call) -> OverloadSet:
    known, key = scope.context.accessible_overloads, (overloads, call.receiver, call.is_from_subclass)
    if key not in known:
        methods = accessible(scope, overloads.methods, call)
        known[key] = overloads if len(methods) == len(overloads.methods) else OverloadSet(methods)
    return known[key]


def _select(
    subtyping: Subtyping, candidates: Sequence[MethodSymbol], call: Call, complete: bool
) -> MethodChoice | None:
    if complete and len(candidates) == 1 and not candidates[0].flags & VARARGS:
        return MethodChoice([Match(candidates[0], STRICT, ())], EXTRACTED)
    choice = choose_overload(subtyping, candidates, call)
    if choice.matches:
        return _selection(choice, complete)
    return _selection(_nearest_misses(subtyping, candidates, call), complete) if complete else None


def _selection(choice: Choice, complete: bool) -> MethodChoice:
    if len(choice.matches) > 1:
        return MethodChoice(choice.matches[:MOST_COMPARED], AMBIGUOUS)
    is_guess = choice.is_guess or (not complete and bool(choice.matches[0].doubtful))
    return MethodChoice(choice.matches, INFERRED if is_guess else EXTRACTED)


def _nearest_misses(subtyping: Subtyping, candidates: Sequence[MethodSymbol], call: Call) -> Choice:
    """When nothing applies, the code does not compile or we have a type wrong. Erased types may still decide."""
    arguments = [erasure(each) if isinstance(each, Type) else UNKNOWN for each in call.arguments]
    matches = choose_overload(subtyping, candidates, Call(erasure(call.receiver), arguments)).matches
    matches = matches or [Match(each, VARIABLE_ARITY if each.flags & VARARGS else STRICT, ()) for each in candidates]
    return Choice(matches, is_guess=len(candidates) > 1)


def _value_of(scope: Scope, matches: Sequence[Match], call: Call) -> Value:
    subtyping = scope.resolution.subtyping
    if len(matches) == 1:
        return _value_of_match(subtyping, matches[0], call)
    # The candidates may agree on the type, as StringBuilder's `append` methods do.
    value = scope.settle(_value_of_match(subtyping, matches[0], call))
    returns = dict.fromkeys(
        [erasure(signature_at(subtyping, each.method, call, infer=False).returns) for each in matches]
    )
    if len(returns) == 1:
        return value
    return Unknown(tuple([each for each in returns if type(each) is ClassType and each.cls.is_in_project]))


def _value_of_match(subtyping: Subtyping, match: Match, call: Call) -> Value:
    method, arguments = match.method, call.arguments
    is_generic = method.type_parameters or method.owner.all_parameters
    if not is_generic and method.name not in _SPECIALLY_TYPED and all(map(_is_closed, arguments)):
        return method.returns  # There is nothing to infer or substitute.
    signature = signature_at(subtyping, method, call)
    parameters = signature.expanded(len(arguments)) if match.phase == VARIABLE_ARITY else signature.parameters
    inference = Inference(subtyping)
    is_unchecked = False
    for argument, parameter in zip(arguments, parameters, strict=False):
        before = subtyping.unchecked
        inference.constrain(argument, parameter)
        is_unchecked |= subtyping.unchecked != before and isinstance(argument, Type)
    returns = signature.returns
    if is_unchecked and returns.open:
        returns = erasure(returns if call.is_diamond or method.name == tree.CONSTRUCTOR else method.returns)
    if returns.open:
        return PendingCall(inference, returns)
    inference.solve()
    if method.name == "getClass" and type(returns) is ClassType and not method.arity:
        return returns.cls.of((erasure(call.receiver).extends_wildcard,))  # JLS 4.3.2
    if method.name == "clone" and type(upper_bound(call.receiver)) is ArrayType:
        return call.receiver  # JLS 10.7
    return returns


def _is_closed(value: Value) -> bool:
    return isinstance(value, Type) and not value.open
