"""Walk a lambda (JLS 15.27) once: at once if its parameter types are written, or else when its target gives them."""

from kg_action.java.binding import libraries
from kg_action.java.binding.scope import Scope
from kg_action.java.model.types import VOID, ClassType, InferenceVariable, Type
from kg_action.java.model.unknowns import UNKNOWN, Unknown
from kg_action.java.rules.functions import FunctionExpression, function_type
from kg_action.java.rules.inference import Inference, Value, fits, settle
from kg_action.java.rules.joins import type_of_choice
from kg_action.java.rules.signatures import Signature
from kg_action.java.rules.subtyping import Subtyping
from kg_action.java.syntax import tree
from kg_action.java.walk import inheritance, statements, written_types


class Lambda(FunctionExpression):
    def __init__(self, scope: Scope, expression: tree.Lambda) -> None:
        self.scope = scope
        self.table = scope.resolution.table
        self.expression = expression
        self.number = scope.resolution.describer.saw_lambda(scope, expression)
        self.names = [parameter.name for parameter in expression.parameters]
        self.declared: list[Type] = []
        for parameter in expression.parameters:
            written_types.walk_annotations(scope, parameter.annotations)
        if not any(statements.is_var(parameter.type) for parameter in expression.parameters):
            self.declared = [written_types.resolve(scope, parameter.type) for parameter in expression.parameters]
            self.known_results = self._walk(self.declared)

    def fits_function(self, subtyping: Subtyping, function: Signature, target: Type) -> bool:
        """Apply JLS 15.27.3. Of an implicitly typed lambda only the arity and the shape count."""
        expression = self.expression
        has_shape = expression.is_void_compatible if function.returns is VOID else expression.is_value_compatible
        if len(function.parameters) != len(self.names) or not has_shape:
            return False
        if self.known_results is None:
            return True
        wildcards = type(target) is ClassType and target.has_wildcards
        if not all(map(subtyping.is_same, self.declared, function.parameters)) and not wildcards:
            return False
        results = self.known_results if function.returns is not VOID else ()
        return all(fits(subtyping, result, function.returns, loose=True) for result in results)

    def take_target(self, inference: Inference, target: Type | None) -> None:
        if self.known_results is not None and type(target) is not InferenceVariable:
            self.complete(inference, target or UNKNOWN)
        else:
            inference.waiting.append((self, target or UNKNOWN))

    def complete(self, inference: Inference, target: Type) -> None:
        subtyping = inference.subtyping
        lines = self.expression.first_line, self.expression.last_line
        inheritance.record_function(self.scope, self.number, target, *lines)
        function = function_type(self.table, target)
        results = self.known_results
        if function is None or len(function.parameters) != len(self.names):
            if results is None:
                results = self._walk([libraries.unknown_parameter(target)] * len(self.names))
            self.result = type_of_choice(subtyping, [settle(subtyping, result) for result in results])
            subtyping.is_subtype(Unknown(libraries.candidates_in([self.result])), target)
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
        scope.resolution.describer.enter_lambda(scope, self.number)
        statements.walk(scope, self.expression.body)
        return results
