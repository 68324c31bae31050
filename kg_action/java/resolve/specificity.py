"""Whether one applicable method is more specific than another (JLS 15.12.2.5, 18.5.4)."""

from kg_action.java.resolve.functions import function_type
from kg_action.java.resolve.inference import Alternatives, Functional, Value
from kg_action.java.resolve.scope import Resolution
from kg_action.java.resolve.signatures import Call, signature_at
from kg_action.java.resolve.symbols import MethodSymbol
from kg_action.java.resolve.types import VOID, ArrayType, ClassType, Primitive, Type


def parameter_at(method: MethodSymbol, position: int, spread: bool) -> Type:
    if spread and position >= method.arity - 1:
        last = method.parameters[-1]
        return last.element if type(last) is ArrayType else last
    return method.parameters[position]


def is_more_specific(resolution: Resolution, one: MethodSymbol, other: MethodSymbol, call: Call, spread: bool) -> bool:
    subtyping = resolution.subtyping
    mark = len(subtyping.trail)
    call = call._replace(type_arguments=())
    own, others = signature_at(subtyping, one, call, infer=False), signature_at(subtyping, other, call)
    count = max(len(call.arguments), one.arity, other.arity)
    pairs = zip(*(each.expanded(count) if spread else each.parameters for each in (own, others)), strict=True)
    before = subtyping.doubts, subtyping.unchecked
    arguments = [*call.arguments, *[None] * count]
    holds = all(
        _is_more_specific_for(resolution, mine, theirs, argument)
        for (mine, theirs), argument in zip(pairs, arguments, strict=False)
    )
    subtyping.undo(mark)
    return holds and before == (subtyping.doubts, subtyping.unchecked)


def _is_more_specific_for(resolution: Resolution, own: Type, other: Type, argument: Value | None) -> bool:
    if _is_of_library_class(argument, own) and not _is_of_library_class(argument, other):
        return True  # Both methods apply, so the argument's class is a subtype of the other parameter's.
    results = _known_results(argument)
    if results is not None and type(own) is ClassType and type(other) is ClassType:
        related = own.cls in other.cls.ancestors or other.cls in own.cls.ancestors
        one, two = function_type(resolution, own), function_type(resolution, other)
        if one and two and not related:
            same = all(map(resolution.subtyping.is_same, one.parameters, two.parameters))
            return same and _returns_more_specific(resolution, one.returns, two.returns, results)
    return resolution.subtyping.is_subtype(own, other)


def _is_of_library_class(argument: Value | None, parameter: Type) -> bool:
    if type(argument) is not ClassType or type(parameter) is not ClassType:
        return False
    return argument.cls.is_library and argument.cls is parameter.cls


def _known_results(argument: Value | None) -> list[Value] | None:
    if isinstance(argument, Alternatives):
        each = [_known_results(value) for value in argument.values]
        return None if None in each else [result for results in each for result in results or ()]
    return argument.known_results if isinstance(argument, Functional) else None


def _returns_more_specific(resolution: Resolution, own: Type, other: Type, results: list[Value]) -> bool:
    if other is VOID or own is VOID:
        return other is VOID
    is_plain = type(own) is Primitive
    if is_plain != (type(other) is Primitive):
        return bool(results) and all((type(result) is Primitive) == is_plain for result in results)
    return all(_is_more_specific_for(resolution, own, other, result) for result in [*results] or (None,))
