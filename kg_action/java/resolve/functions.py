"""The function type of a functional interface (JLS 9.9), and the expressions that stand for one."""

from abc import abstractmethod

from kg_action.java.resolve.inference import Functional
from kg_action.java.resolve.members import find_abstract_methods
from kg_action.java.resolve.scope import Resolution, Scope
from kg_action.java.resolve.signatures import Signature
from kg_action.java.resolve.subtyping import Subtyping
from kg_action.java.resolve.types import (
    UNKNOWN,
    ClassType,
    InferenceVariable,
    Type,
    Unknown,
    Wildcard,
    as_super,
    erasure,
    substitute,
    upper_bound,
    variables_in,
)


def function_type(resolution: Resolution, target: Type) -> Signature | None:
    target = upper_bound(target)
    if type(target) is not ClassType:
        return None
    if target.cls.is_intersection:
        return next(filter(None, (function_type(resolution, part) for part in target.cls.supertypes)), None)
    if not target.cls.is_interface:
        return None
    lookup = find_abstract_methods(target.cls)
    resolution.lookups.add(lookup)
    if not lookup.methods or any(each.name != lookup.methods[0].name for each in lookup.methods):
        return None
    method = lookup.methods[0]
    view = as_super(_without_wildcards(target), method.owner)
    if view is None or view.is_raw:
        return Signature(method.erased, erasure(method.returns))
    bindings = view.bindings
    return Signature([substitute(each, bindings) for each in method.parameters], substitute(method.returns, bindings))


class FunctionExpression(Functional):
    """What lambdas and method references share: both stand for the function type of their target."""

    scope: Scope

    @abstractmethod
    def fits_function(self, subtyping: Subtyping, function: Signature, target: Type) -> bool: ...

    def fits(self, subtyping: Subtyping, target: Type, *, loose: bool) -> bool:
        """JLS 15.12.2.1."""
        if type(target) is InferenceVariable:
            return True
        if function := function_type(self.scope.resolution, target):
            return self.fits_function(subtyping, function, target)
        return _may_come_from_library(target) and subtyping.is_subtype(UNKNOWN, target)

    def inputs(self, target: Type) -> list[InferenceVariable]:
        function = function_type(self.scope.resolution, target)
        return [each for part in (function.parameters if function else [target]) for each in variables_in(part)]


def _may_come_from_library(target: Type) -> bool:
    if type(target) is not ClassType:
        return type(target) is Unknown
    return target.cls.is_library or (target.cls.is_interface and target.cls.has_library_ancestor)


def _without_wildcards(target: ClassType) -> ClassType:
    if not target.has_wildcards:
        return target
    arguments = []
    for argument, parameter in zip(target.arguments, target.cls.all_parameters, strict=False):
        if type(argument) is Wildcard:
            declared = erasure(parameter) if parameter.bound.has_variables else parameter.bound
            if argument.upper and not argument.open:
                argument = target.cls.index.meet([argument.upper, declared])
            else:
                argument = argument.upper or argument.lower or declared
        arguments.append(argument)
    return target.cls.of(tuple(arguments))
