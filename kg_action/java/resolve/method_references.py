"""Method references (JLS 15.13)."""

from collections.abc import Sequence

from kg_action.graph.model import AMBIGUOUS, EXTRACTED
from kg_action.java.resolve import calls, creation, libraries
from kg_action.java.resolve.access import accessible
from kg_action.java.resolve.functions import FunctionExpression, function_type
from kg_action.java.resolve.inference import Inference, Value, settle
from kg_action.java.resolve.invocation import Binding, bind, commit, record
from kg_action.java.resolve.members import takes
from kg_action.java.resolve.overloads import STRICT, Match
from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Call, Signature, signature_at
from kg_action.java.resolve.subtyping import Subtyping
from kg_action.java.resolve.symbols import MethodSymbol
from kg_action.java.resolve.types import (
    INT,
    UNKNOWN,
    VOID,
    ArrayType,
    ClassType,
    Type,
    Unknown,
    as_super,
    upper_bound,
)
from kg_action.java.syntax import model as m


class MethodReference(FunctionExpression):
    """`qualifier::name`. Where the qualifier names a type, the function's first parameter may be the receiver."""

    def __init__(self, scope: Scope, qualifier: Call, names_type: bool, name: str, line: int) -> None:
        self.scope = scope
        self.call = qualifier
        self.names_type = names_type
        self.name = m.CONSTRUCTOR if name == "new" else name
        self.line = line
        bound = upper_bound(qualifier.receiver)
        self.cls = bound.cls if type(bound) is ClassType else scope.resolution.index.object.cls
        self.is_closed = type(bound) is not Unknown and not self.cls.has_library_ancestor
        self.is_closed |= self.name == m.CONSTRUCTOR and not self.cls.is_library
        self.methods = accessible(scope, scope.resolution.methods(self.cls, self.name).methods, qualifier)
        self.exact = self._exact_signature()
        if self.exact:
            self.known_results = [self.exact.returns]

    def _exact_signature(self) -> Signature | None:
        """JLS 15.13.1: there is one method, and it needs no inference. The receiver may be its first parameter."""
        receiver = self.call.receiver
        if type(receiver) is ArrayType and self.name in (m.CONSTRUCTOR, "clone"):
            return Signature([INT] if self.name == m.CONSTRUCTOR else [receiver] * self.names_type, receiver)
        if len(self.methods) != 1 or not self.is_closed:
            return None
        method = self.methods[0]
        if method.flags & m.VARARGS or (method.type_parameters and not self.call.type_arguments):
            return None
        if self.name == m.CONSTRUCTOR and self._is_raw:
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
        return self.names_type and not method.flags & m.STATIC and self.name != m.CONSTRUCTOR

    def fits_function(self, subtyping: Subtyping, function: Signature, target: Type) -> bool:
        """JLS 15.13.2. Of an inexact reference only the arity counts."""
        count = len(function.parameters)
        if self.exact is None:
            return not self.is_closed or any(takes(each, count - self._takes_receiver(each)) for each in self.methods)
        if count != len(self.exact.parameters):
            return False
        pairs = list(zip(function.parameters, self.exact.parameters, strict=True))
        if function.returns is not VOID:
            pairs.append((self.exact.returns, function.returns))
        return all(UNKNOWN in pair or subtyping.is_compatible(*pair) for pair in pairs)

    def bind(self, inference: Inference, target: Type | None) -> None:
        if self.exact and target and target.open:
            self.fits(inference.subtyping, target, loose=True)
        inference.waiting.append((self, target or UNKNOWN))

    def complete(self, inference: Inference, target: Type) -> None:
        subtyping = inference.subtyping
        function = function_type(self.scope.resolution, target)
        if function is None:
            self.result = settle(subtyping, self._without_target(target))
            subtyping.is_subtype(Unknown(libraries.clues_in([self.result])), target)
        else:
            result = self._invoke([inference.instantiate(parameter) for parameter in function.parameters])
            inference.constrain(result, None if function.returns is VOID else function.returns)

    def _invoke(self, parameters: Sequence[Type]) -> Value:
        scope, call = self.scope, self.call._replace(arguments=parameters)
        if self.name == m.CONSTRUCTOR:
            if type(call.receiver) is not ClassType:
                return call.receiver
            if self._is_raw:
                outer = scope.types.outer_arguments(self.cls)
                call = call._replace(receiver=self.cls.of(outer), is_diamond=True)
            return creation.construct(scope, call, self.line)
        if self.names_type and parameters:
            static = tuple(each for each in self.methods if each.flags & m.STATIC and takes(each, len(parameters)))
            binding = bind(scope, static, call, complete=False) if static else None
            unbound = self._on_first_parameter(call)
            if binding and not (unbound and binding.matches[0].doubtful):
                return commit(scope, self._firm(binding), call, self.line)
            call = unbound or call
        return calls.call_on(scope, self.name, call, self.line)[0]

    def _on_first_parameter(self, call: Call) -> Call | None:
        """The second search of JLS 15.13.1, if it has anything to find."""
        first, *rest = call.arguments
        if self.is_closed and not any(not each.flags & m.STATIC and takes(each, len(rest)) for each in self.methods):
            return None
        receiver = call.receiver
        if isinstance(first, Type) and (self._is_raw or self.cls.is_library):
            receiver = as_super(first, self.cls) or receiver
        return call._replace(receiver=receiver, arguments=rest)

    def _firm(self, binding: Binding) -> Binding:
        return binding._replace(provenance=EXTRACTED) if self.exact else binding

    def _without_target(self, target: Type) -> Value:
        """A library's functional interface does not say how many parameters there are."""
        parameter = libraries.unknown_parameter(target)
        counts = {each.arity + self._takes_receiver(each) for each in self.methods}
        if len(counts) > 1 and type(target) is Unknown and target.is_assertion:
            # assertThrows and its kin run code that takes no arguments.
            runnable = tuple(each for each in self.methods if not self._takes_receiver(each) and takes(each, 0))
            if binding := bind(self.scope, runnable, self.call, complete=True):
                return commit(self.scope, binding, self.call, self.line, guessed=True)
        if len(counts) == 1:
            return self._invoke([parameter] * counts.pop())
        if not counts:
            return self._invoke([parameter] * self.names_type)
        record(self.scope, Binding([Match(each, STRICT, ()) for each in self.methods], AMBIGUOUS), self.line)
        return self.call.receiver if self.name == m.CONSTRUCTOR else UNKNOWN
