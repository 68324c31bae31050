"""Narrow the overloads that unknown types leave open to the ones that programs usually mean.

Nothing here is Java's rule, so an edge that rests on it is INFERRED. benchmarks/inferred.py measures how often it is
right.
"""

from collections.abc import Sequence

from kg_action.java.resolve.inference import Functional, PendingCall, Value
from kg_action.java.resolve.members import may_be_one_class
from kg_action.java.resolve.types import ArrayType, ClassType, Type, Unknown, erasure


def likely_parameters(argument: Value, wanted: Sequence[Type]) -> Sequence[Type]:
    """Those of the erased parameter types that the argument is likely to have been written for."""
    foreign = [each for each in wanted if (cls := _element_class(each)) and cls.cls.is_library]
    if isinstance(argument, Functional):
        # Had a library's interface fitted as well as a known one, the call would seldom compile.
        return [each for each in wanted if each not in foreign]
    if type(argument) is Unknown:
        return _for_unknown(argument, wanted, foreign)
    argument = argument.returns if isinstance(argument, PendingCall) else argument
    given = erasure(argument) if isinstance(argument, Type) else None
    if type(given) is ClassType and given.cls.is_ours:
        return [each for each in wanted if type(each) is ClassType and each.cls in given.cls.ancestors] + foreign
    return wanted


def _for_unknown(argument: Unknown, wanted: Sequence[Type], foreign: list[Type]) -> Sequence[Type]:
    guess = erasure(argument.guess) if argument.guess else None
    if argument.is_named and guess in wanted and guess:
        return [guess]
    if maker := argument.maker:
        # `MediaType.JSON` and `Mono.just(a)` are usually instances of the class that they are taken from.
        made = [each for each in foreign if (cls := _element_class(each)) and may_be_one_class(cls.cls, maker)]
        if made:
            return made
    if argument.is_imported_call and foreign:
        return foreign  # `equalTo("a")` gives a library's Matcher, not the String.
    return [each for each in wanted if argument.may_be_ours or not (type(each) is ClassType and each.cls.is_ours)]


def _element_class(wanted: Type) -> ClassType | None:
    element = wanted.element if type(wanted) is ArrayType else wanted
    return element if type(element) is ClassType else None
