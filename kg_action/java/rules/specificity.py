"""Decide whether one applicable method is more specific than another (JLS 15.12.2.5, 18.5.4)."""

from msgspec.structs import replace

from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.types import VOID, ArrayType, ClassType, Primitive, Type
from kg_action.java.rules.functions import function_type
from kg_action.java.rules.inference import Alternatives, Functional, Value
from kg_action.java.rules.signatures import Call, signature_at
from kg_action.java.rules.subtyping import Subtyping


def parameter_at(method: MethodSymbol, position: int, spread: bool) -> Type:
    if spread and position >= method.arity - 1:
        last = method.parameters[-1]
        return last.element if type(last) is ArrayType else last
    return method.parameters[position]


def is_more_specific(subtyping: Subtyping, one: MethodSymbol, other: MethodSymbol, call: Call, spread: bool) -> bool:
    mark = len(subtyping.trail)
    call = replace(call, type_arguments=())
    own, others = signature_at(subtyping, one, call, infer=False), signature_at(subtyping, other, call)
    count = max(len(call.arguments), one.arity, other.arity)
    pairs = zip(*(each.expanded(count) if spread else each.parameters for each in (own, others)), strict=True)
    before = subtyping.doubts, subtyping.unchecked
    arguments = [*call.arguments, *[None] * count]
    holds = all(
        _is_more_specific_for(subtyping, mine, theirs, argument)
        for (mine, theirs), argument in zip(pairs, arguments, strict=False)
    )
    subtyping.undo(mark)
    return holds and before == (subtyping.doubts, subtyping.unchecked)


def _is_more_specific_for(subtyping: Subtyping, own: Type, other: Type, argument: Value | None) -> bool:
    if _reaches_other_through(argument, own, other):
        return True
    results = _known_results(argument)
    if results is not None and type(own) is ClassType and type(other) is ClassType:
        related = own.cls in other.cls.ancestors or other.cls in own.cls.ancestors
        one, two = function_type(subtyping.table, own), function_type(subtyping.table, other)
        if one and two and not related:
            same = all(map(subtyping.is_same, one.parameters, two.parameters))
            return same and _returns_more_specific(subtyping, one.returns, two.returns, results)
    return subtyping.is_subtype(own, other)


def _reaches_other_through(argument: Value | None, own: Type, other: Type) -> bool:
    """Say whether the argument can be an `other` only because `own` is one, by a library's hierarchy.

    Both methods apply, so in `mergeFrom(order)` the Order is a Message, and `mergeFrom(Order)` is more specific.
    """
    if type(argument) is not ClassType or type(own) is not ClassType or not own.cls.library_ancestors:
        return False
    if argument.cls is own.cls and own.cls.is_library:
        return type(other) is not ClassType or other.cls is not own.cls
    ancestors = argument.cls.ancestors
    return (
        type(other) is ClassType
        and own.cls in ancestors
        and other.cls not in ancestors
        and all(each in own.cls.ancestors for each in argument.cls.library_ancestors)
    )


def _known_results(argument: Value | None) -> list[Value] | None:
    if isinstance(argument, Alternatives):
        each = [_known_results(value) for value in argument.values]
        return None if None in each else [result for results in each for result in results or ()]
    return argument.known_results if isinstance(argument, Functional) else None


def _returns_more_specific(subtyping: Subtyping, own: Type, other: Type, results: list[Value]) -> bool:
    if other is VOID or own is VOID:
        return other is VOID
    is_plain = type(own) is Primitive
    if is_plain != (type(other) is Primitive):
        return bool(results) and all((type(result) is Primitive) == is_plain for result in results)
    return all(_is_more_specific_for(subtyping, own, other, result) for result in [*results] or (None,))
