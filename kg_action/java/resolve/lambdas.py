"""Lambda expressions (JLS 15.27). A body is walked once: at once if its parameters are typed, else when they are."""

from kg_action.java.resolve import statements
from kg_action.java.resolve.functions import FunctionExpression, function_type
from kg_action.java.resolve.inference import Inference, Value, fits, settle
from kg_action.java.resolve.joins import type_of_choice
from kg_action.java.resolve.libraries import clues_in, unknown_parameter
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Signature
from kg_action.java.resolve.subtyping import Subtyping
from kg_action.java.resolve.types import (
    UNKNOWN,
    VOID,
    ClassType,
    InferenceVariable,
    Type,
    Unknown,
)
from kg_action.java.syntax import model as m


class Lambda(FunctionExpression):
    def __init__(self, scope: Scope, expression: m.Expression) -> None:
        _, self.names, written, self.body, self.shape = expression
        self.scope = scope
        self.declared = [scope.types.resolve(each) for each in written or ()]
        if written is not None:
            self.known_results = self._walk(self.declared)

    def fits_function(self, subtyping: Subtyping, function: Signature, target: Type) -> bool:
        """JLS 15.27.3. Of an implicitly typed lambda only the arity and shape count."""
        needed = m.VOID_COMPATIBLE if function.returns is VOID else m.VALUE_COMPATIBLE
        if len(function.parameters) != len(self.names) or not self.shape & needed:
            return False
        if self.known_results is None:
            return True
        wildcards = type(target) is ClassType and target.has_wildcards
        if not all(map(subtyping.is_same, self.declared, function.parameters)) and not wildcards:
            return False
        results = self.known_results if function.returns is not VOID else ()
        return all(fits(subtyping, result, function.returns, loose=True) for result in results)

    def bind(self, inference: Inference, target: Type | None) -> None:
        if self.known_results is not None and type(target) is not InferenceVariable:
            self.complete(inference, target or UNKNOWN)
        else:
            inference.waiting.append((self, target or UNKNOWN))

    def complete(self, inference: Inference, target: Type) -> None:
        subtyping = inference.subtyping
        function = function_type(self.scope.resolution, target)
        results = self.known_results
        if function is None or len(function.parameters) != len(self.names):
            if results is None:
                results = self._walk([unknown_parameter(target)] * len(self.names))
            self.result = type_of_choice(subtyping, [settle(subtyping, result) for result in results])
            subtyping.is_subtype(Unknown(clues_in([self.result])), target)
            return
        if results is None:
            results = self._walk([inference.instantiate(parameter) for parameter in function.parameters])
        else:
            for declared, parameter in zip(self.declared, function.parameters, strict=True):
                subtyping.is_same(declared, parameter)
        for result in results:
            inference.constrain(result, None if function.returns is VOID else function.returns)

    def _walk(self, parameters: list[Type]) -> list[Value]:
        scope = self.scope.nested(dict(zip(self.names, parameters, strict=True)))
        results: list[Value] = []
        scope.returned, scope.yielded = results, None
        statements.walk(scope, self.body)
        return results
