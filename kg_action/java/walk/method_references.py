"""Bind a method reference (JLS 15.13), once its target says what arguments it gets."""

from collections.abc import Sequence

from msgspec.structs import replace

from kg_action.graph.flags import STATIC, VARARGS
from kg_action.graph.model import AMBIGUOUS, EXTRACTED
from kg_action.java.binding import calls, libraries
from kg_action.java.binding.invocation import accessible, commit, select
from kg_action.java.binding.recording import record_possible_calls
from kg_action.java.binding.scope import Scope
from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.overload_sets import OverloadSet, takes
from kg_action.java.model.types import INT, VOID, ArrayType, ClassType, Type, as_super, upper_bound
from kg_action.java.model.unknowns import UNKNOWN, ThrowingCallback, Unknown
from kg_action.java.rules.functions import FunctionExpression, function_type
from kg_action.java.rules.inference import Inference, Value, settle
from kg_action.java.rules.signatures import Call, Signature, signature_at
from kg_action.java.rules.subtyping import Subtyping
from kg_action.java.syntax import tree
from kg_action.java.walk import inheritance


class MethodReference(FunctionExpression):
    """Where the qualifier before `::` names a type, the function's first parameter may be the receiver."""

    def __init__(self, scope: Scope, qualifier: Call, names_type: bool, written: tree.MethodReference) -> None:
        self.scope = scope
        self.table = scope.resolution.table
        self.call = qualifier
        self.names_type = names_type
        self.name = tree.CONSTRUCTOR if written.name == "new" else written.name
        self.line = written.line
        self.number = scope.resolution.describer.saw_method_reference(scope, written, qualifier.receiver, names_type)
        bound = upper_bound(qualifier.receiver)
        self.cls = bound.cls if type(bound) is ClassType else self.table.object.cls
        # The overloads are all known unless a library may add some.
        self.knows_all_overloads = not isinstance(bound, Unknown) and not self.cls.library_ancestors
        self.knows_all_overloads |= self.name == tree.CONSTRUCTOR and not self.cls.is_library
        self.methods = accessible(scope, self.table.methods(self.cls, self.name).methods, qualifier)
        self.exact = self._exact_signature()
        if self.exact:
            self.known_results = [self.exact.returns]

    def _exact_signature(self) -> Signature | None:
        """Return a signature if there is one method, and it needs no inference (JLS 15.13.1)."""
        receiver = self.call.receiver
        if type(receiver) is ArrayType and self.name in (tree.CONSTRUCTOR, "clone"):
            return Signature([INT] if self.name == tree.CONSTRUCTOR else [receiver] * self.names_type, receiver)
        if len(self.methods) != 1 or not self.knows_all_overloads:
            return None
        method = self.methods[0]
        if method.flags & VARARGS or (method.type_parameters and not self.call.type_arguments):
            return None
        if self.name == tree.CONSTRUCTOR and self._is_raw:
            return None
        signature = signature_at(self.scope.resolution.subtyping, method, self.call)
        if not self._takes_receiver(method):
            return signature
        if self._is_raw:  # The target will parameterize the receiver.
            parameters = [UNKNOWN if each.has_variables else each for each in method.parameters]
            signature = Signature(parameters, UNKNOWN if method.returns.has_variables else method.returns)
        return Signature([receiver, *signature.parameters], signature.returns)

    @property
    def _is_raw(self) -> bool:
        return self.names_type and type(self.call.receiver) is ClassType and self.call.receiver.is_raw

    def _takes_receiver(self, method: MethodSymbol) -> bool:
        return self.names_type and not method.flags & STATIC and self.name != tree.CONSTRUCTOR

    def fits_function(self, subtyping: Subtyping, function: Signature, target: Type) -> bool:
        """Apply JLS 15.13.2. Of an inexact reference only the arity counts."""
        count = len(function.parameters)
        if self.exact is None:
            return not self.knows_all_overloads or any(
                takes(each, count - self._takes_receiver(each)) for each in self.methods
            )
        if count != len(self.exact.parameters):
            return False
        pairs = list(zip(function.parameters, self.exact.parameters, strict=True))
        if function.returns is not VOID:
            pairs.append((self.exact.returns, function.returns))
        return all(UNKNOWN in pair or subtyping.is_compatible(*pair) for pair in pairs)

    def take_target(self, inference: Inference, target: Type | None) -> None:
        if self.exact and target and target.open:
            self.fits(inference.subtyping, target, loose=True)
        inference.waiting.append((self, target or UNKNOWN))

    def complete(self, inference: Inference, target: Type) -> None:
        subtyping = inference.subtyping
        inheritance.record_function(self.scope, self.number, target, self.line, self.line)
        function = function_type(self.table, target)
        if function is None:
            self.result = settle(subtyping, self._without_target(target))
            subtyping.is_subtype(Unknown(libraries.candidates_in([self.result])), target)
        else:
            result = self._invoke([inference.instantiate(parameter) for parameter in function.parameters])
            inference.constrain(result, None if function.returns is VOID else function.returns)

    def _invoke(self, parameters: Sequence[Type]) -> Value:
        scope, call = self.scope, replace(self.call, arguments=parameters)
        if self.name == tree.CONSTRUCTOR:
            if type(call.receiver) is not ClassType:
                return call.receiver
            if self._is_raw:
                outer = scope.types.outer_arguments(self.cls)
                call = replace(call, receiver=self.cls.of(outer), is_diamond=True)
            return calls.construct(scope, call, self.line)
        if self.names_type and parameters:
            static = self.table.methods(self.cls, self.name).taking(len(parameters)).static
            selection = select(scope, static, call, complete=False)
            unbound = self._on_first_parameter(call)
            has_rival = any(not each.flags & STATIC and takes(each, len(parameters) - 1) for each in self.methods)
            if selection and not (has_rival and selection.matches[0].doubtful):
                return commit(
                    scope, replace(selection, provenance=EXTRACTED) if self.exact else selection, call, self.line
                )
            call = unbound or call
        return calls.call_on(scope, self.name, call, self.line)[0]

    def _on_first_parameter(self, call: Call) -> Call | None:
        """Return the call that takes the first parameter for its receiver, if a method could fit it (JLS 15.13.1)."""
        first, *rest = call.arguments
        if self.knows_all_overloads and not any(
            not each.flags & STATIC and takes(each, len(rest)) for each in self.methods
        ):
            return None
        receiver = call.receiver
        if isinstance(first, Type) and (self._is_raw or self.cls.is_library):
            receiver = as_super(first, self.cls) or receiver
            if isinstance(first, Unknown) and self._is_raw:  # What a library's value holds is as unknown as the value.
                receiver = self.cls.of((Unknown(first.candidates),) * len(self.cls.all_parameters))
        return replace(call, receiver=receiver, arguments=rest)

    def _without_target(self, target: Type) -> Value:
        """Bind the reference for a library's functional interface, which does not say how many parameters it has."""
        parameter = libraries.unknown_parameter(target)
        counts = {each.arity + self._takes_receiver(each) for each in self.methods}
        if len(counts) > 1 and type(target) is ThrowingCallback:
            runnable = OverloadSet([each for each in self.methods if not self._takes_receiver(each) and takes(each, 0)])
            if selection := select(self.scope, runnable, self.call, complete=True):
                return commit(self.scope, selection, self.call, self.line, guessed=True)
        if len(counts) == 1:
            return self._invoke([parameter] * counts.pop())
        if not counts:
            return self._invoke([parameter] * self.names_type)
        record_possible_calls(self.scope, self.methods, AMBIGUOUS, self.call, self.line)
        return self.call.receiver if self.name == tree.CONSTRUCTOR else UNKNOWN
