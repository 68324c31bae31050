"""From a call's candidates to its edge and its type (JLS 15.12.2, 15.12.3). Methods and constructors share this."""

from collections.abc import Sequence
from typing import NamedTuple

from kg_action.graph.model import AMBIGUOUS, EXTRACTED, INFERRED
from kg_action.java.resolve.access import accessible
from kg_action.java.resolve.findings import TOO_MANY_CANDIDATES
from kg_action.java.resolve.inference import Inference, PendingCall, Value
from kg_action.java.resolve.overloads import STRICT, VARIABLE_ARITY, Choice, Match, choose_overload
from kg_action.java.resolve.scope import Resolution, Scope
from kg_action.java.resolve.signatures import Call, signature_at
from kg_action.java.resolve.symbols import MethodSymbol
from kg_action.java.resolve.types import UNKNOWN, ArrayType, ClassType, Type, Unknown, erasure, upper_bound
from kg_action.java.syntax import model as m

MAX_CANDIDATES = 8


class Binding(NamedTuple):
    matches: Sequence[Match]
    provenance: str
    returns: Type | None = None  # Set where the call's type needs no more work.


def bind(scope: Scope, candidates: Sequence[MethodSymbol], call: Call, *, complete: bool) -> Binding | None:
    """`complete` says that no library hides further overloads, so code that compiles must mean one of these."""
    if len(candidates) > 1 or not complete:
        candidates = accessible(scope, candidates, call)
    if not candidates:
        return None
    resolution = scope.resolution
    for argument in call.arguments:
        if not isinstance(argument, Type):
            return _bind(resolution, candidates, call, complete)
    key = (candidates, call.receiver, call.type_arguments, call.is_diamond, complete, *call.arguments)
    memo = resolution.index.calls
    binding: Binding | None = memo.get(key)
    if binding is None:
        binding = _bind(resolution, candidates, call, complete)
        if binding and len(binding.matches) == 1:
            value = _value_of(resolution, binding.matches[0], call)
            binding = binding._replace(returns=value) if isinstance(value, Type) else binding
        memo[key] = binding
    return binding


def commit(scope: Scope, binding: Binding, call: Call, line: int, *, guessed: bool = False) -> Value:
    """Record the call, and finish its arguments. `guessed` says that the receiver's type was itself a guess."""
    if len(binding.matches) == 2 and any(match.doubtful for match in binding.matches):
        # Of two overloads, one that calls either is handing over to the other, not recursing.
        others = [match for match in binding.matches if match.method.id != scope.caller.id]
        binding = Binding(others, INFERRED) if len(others) == 1 else binding
    record(scope, binding, line, guessed=guessed)
    return binding.returns or value_of(scope, binding, call)


def record(scope: Scope, binding: Binding, line: int, *, guessed: bool = False) -> None:
    provenance = INFERRED if guessed and binding.provenance is EXTRACTED else binding.provenance
    first = binding.matches[0].method
    is_ours = False
    if len(binding.matches) <= MAX_CANDIDATES:
        for match in binding.matches:
            if match.method.owner.is_ours:
                is_ours = True
                scope.caller.add_call(match.method.id, provenance, line)
    if not is_ours:
        name = first.owner.name if first.name == m.CONSTRUCTOR else first.name
        if len(binding.matches) > MAX_CANDIDATES and any(match.method.owner.is_ours for match in binding.matches):
            scope.resolution.findings.add_unresolved(scope.caller, name, line, TOO_MANY_CANDIDATES)
        else:
            scope.resolution.findings.add_external(name, line)


def value_of(scope: Scope, binding: Binding, call: Call) -> Value:
    resolution = scope.resolution
    matches = binding.matches
    if len(matches) == 1:
        return _value_of(resolution, matches[0], call)
    # The candidates may agree on the type, as StringBuilder's `append` methods do.
    value = scope.settle(_value_of(resolution, matches[0], call))
    returns = [erasure(signature_at(resolution.subtyping, each.method, call, infer=False).returns) for each in matches]
    if len(set(returns)) == 1:
        return value
    return Unknown(tuple(dict.fromkeys(each for each in returns if type(each) is ClassType and each.cls.is_ours)))


def _bind(resolution: Resolution, candidates: Sequence[MethodSymbol], call: Call, complete: bool) -> Binding | None:
    if complete and len(candidates) == 1 and not candidates[0].flags & m.VARARGS:
        return Binding([Match(candidates[0], STRICT, ())], EXTRACTED)
    choice = choose_overload(resolution, candidates, call)
    if not choice.matches:
        if not complete:
            return None
        choice = _nearest_misses(resolution, candidates, call)
    if len(choice.matches) > 1:
        return Binding(choice.matches, AMBIGUOUS)
    is_guess = choice.is_guess or (not complete and bool(choice.matches[0].doubtful))
    return Binding(choice.matches, INFERRED if is_guess else EXTRACTED)


def _nearest_misses(resolution: Resolution, candidates: Sequence[MethodSymbol], call: Call) -> Choice:
    """Nothing applies, so the code does not compile or a type of ours is off. Erased types may still decide."""
    arguments = [erasure(each) if isinstance(each, Type) else UNKNOWN for each in call.arguments]
    matches = choose_overload(resolution, candidates, Call(erasure(call.receiver), arguments)).matches
    matches = matches or [Match(each, VARIABLE_ARITY if each.flags & m.VARARGS else STRICT, ()) for each in candidates]
    return Choice(matches, is_guess=len(candidates) > 1)


def _value_of(resolution: Resolution, match: Match, call: Call) -> Value:
    subtyping = resolution.subtyping
    method, arguments = match.method, call.arguments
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
        returns = erasure(returns if call.is_diamond or method.name == m.CONSTRUCTOR else method.returns)
    if returns.open:
        return PendingCall(inference, returns)
    inference.solve()
    if method.name == "getClass" and type(returns) is ClassType and not method.arity:
        return returns.cls.of((erasure(call.receiver).extends_wildcard,))  # JLS 4.3.2
    if method.name == "clone" and type(upper_bound(call.receiver)) is ArrayType:
        return call.receiver  # JLS 10.7
    return returns
