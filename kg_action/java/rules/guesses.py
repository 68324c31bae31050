"""Narrow the overloads that unknown types leave open to the ones that programs usually mean.

Nothing here is Java's rule, so an edge that rests on it is INFERRED. benchmarks/inferred.py measures how often it is
right.
"""

from collections.abc import Sequence

from kg_action.java.model.types import ArrayType, ClassType, Type, erasure, may_be_one_class
from kg_action.java.model.unknowns import StaticResult, Unknown
from kg_action.java.rules.inference import Functional, PendingCall, Value


def likely_parameters(argument: Value, wanted: Sequence[Type]) -> Sequence[Type]:
    """Return those of the erased parameter types that the argument is likely to have been written for."""
    of_libraries = [each for each in wanted if (cls := _element_class(each)) and cls.cls.is_library]
    if isinstance(argument, Functional):
        # Had a library's interface fitted as well as a known one, the call would seldom compile.
        return list(set(wanted).difference(of_libraries))
    if isinstance(argument, Unknown):
        return _for_unknown(argument, wanted, of_libraries)
    argument = argument.returns if isinstance(argument, PendingCall) else argument
    given = erasure(argument) if isinstance(argument, Type) else None
    if type(given) is ClassType and given.cls.is_in_project:
        return [each for each in wanted if type(each) is ClassType and each.cls in given.cls.ancestors] + of_libraries
    return wanted


def _for_unknown(argument: Unknown, wanted: Sequence[Type], of_libraries: list[Type]) -> Sequence[Type]:
    if argument.guess and argument.guess.is_spelt_out and (guess := erasure(argument.guess.type)) in wanted:
        return [guess]
    if type(argument) is StaticResult:
        # `equalTo("a")` gives a library's Matcher, and `Mono.just(a)` an instance of the class that it is taken from.
        owner = argument.owner
        likely = [
            each
            for each in of_libraries
            if owner is None or ((cls := _element_class(each)) and may_be_one_class(cls.cls, owner))
        ]
        if likely:
            return likely
    return [
        each
        for each in wanted
        if argument.may_be_in_project or not (type(each) is ClassType and each.cls.is_in_project)
    ]


def _element_class(wanted: Type) -> ClassType | None:
    element = wanted.element if type(wanted) is ArrayType else wanted
    return element if type(element) is ClassType else None
