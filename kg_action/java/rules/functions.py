"""Find the function type of a functional interface (JLS 9.9), and test lambdas and method references against it."""

from abc import abstractmethod

from kg_action.java.model.table import SymbolTable
from kg_action.java.model.types import (
    VOID,
    ClassType,
    InferenceVariable,
    Type,
    TypeVariable,
    Wildcard,
    as_super,
    erasure,
    substitute,
    upper_bound,
    variables_in,
)
from kg_action.java.model.unknowns import UNKNOWN, Unknown
from kg_action.java.rules.inference import Functional
from kg_action.java.rules.signatures import Signature
from kg_action.java.rules.subtyping import Subtyping


def function_type(table: SymbolTable, target: Type) -> Signature | None:
    target = upper_bound(target)
    if type(target) is not ClassType:
        return None
    if target.cls.is_intersection:
        return next(filter(None, (function_type(table, part) for part in target.cls.supertypes)), None)
    if not target.cls.is_interface:
        return None
    methods = table.abstract_methods(target.cls)
    if not methods or any(each.name != methods[0].name for each in methods):
        return None
    method = methods[0]
    view = as_super(_without_wildcards(target), method.owner)
    if view is None or view.is_raw:
        return Signature(method.erased, erasure(method.returns))
    known = view.substitution
    return Signature([substitute(each, known) for each in method.parameters], substitute(method.returns, known))


class FunctionExpression(Functional):
    """A lambda or a method reference stands for the function type of its target."""

    table: SymbolTable

    @abstractmethod
    def fits_function(self, subtyping: Subtyping, function: Signature, target: Type) -> bool: ...

    def fits(self, subtyping: Subtyping, target: Type, *, loose: bool) -> bool:
        """Test whether the expression is potentially compatible with the target (JLS 15.12.2.1)."""
        if type(target) is InferenceVariable:
            return True
        if function := function_type(self.table, target):
            return self.fits_function(subtyping, function, target)
        return _may_come_from_library(target) and subtyping.is_subtype(UNKNOWN, target)

    def may_stand_for(self, subtyping: Subtyping, target: Type) -> bool:
        """Judge by the number of parameters alone, which needs no inference."""
        if function := function_type(self.table, target):
            unknown = [UNKNOWN] * len(function.parameters)
            return self.fits_function(
                subtyping, Signature(unknown, VOID if function.returns is VOID else UNKNOWN), target
            )
        return type(target) is TypeVariable or _may_come_from_library(target)

    def inputs(self, target: Type) -> list[InferenceVariable]:
        function = function_type(self.table, target)
        return [each for part in (function.parameters if function else [target]) for each in variables_in(part)]


def _may_come_from_library(target: Type) -> bool:
    if type(target) is not ClassType:
        return isinstance(target, Unknown)
    return target.cls.is_library or (target.cls.is_interface and bool(target.cls.library_ancestors))


def _without_wildcards(target: ClassType) -> ClassType:
    if not target.has_wildcards:
        return target
    arguments = []
    for argument, parameter in zip(target.arguments, target.cls.all_parameters, strict=False):
        if type(argument) is Wildcard:
            declared = erasure(parameter) if parameter.bound.has_variables else parameter.bound
            if argument.upper and not argument.open:
                argument = target.cls.system.meet([argument.upper, declared])
            else:
                argument = argument.upper or argument.lower or declared
        arguments.append(argument)
    return target.cls.of(tuple(arguments))
