"""Bind the calls that Lombok redirects: through @Delegate, and to an @ExtensionMethod."""

from msgspec.structs import replace

from kg_action.graph.model import CALLS
from kg_action.graph.references import PROJECT, READS, Binding
from kg_action.java.binding.invocation import commit, select
from kg_action.java.binding.recording import record
from kg_action.java.binding.scope import Scope
from kg_action.java.model.declared import FieldSymbol
from kg_action.java.model.types import ClassSymbol, ClassType, as_super, substitute, upper_bound
from kg_action.java.model.unknowns import LibraryClassName
from kg_action.java.rules.inference import Value
from kg_action.java.rules.signatures import Call


def call_delegated(scope: Scope, cls: ClassSymbol, name: str, call: Call, line: int) -> Value | None:
    """Bind a call that a class passes on to the method of that name of one of its delegates."""
    table = scope.resolution.table
    for delegate in table.delegates(cls):
        declared = delegate.type if type(delegate) is FieldSymbol else delegate.returns
        view = as_super(call.receiver, delegate.owner)
        receiver = upper_bound(substitute(declared, view.substitution) if view else declared)
        if type(receiver) is ClassType:
            passed_on = Call(receiver, call.arguments, call.type_arguments)
            overloads = table.methods(receiver.cls, name).taking(len(call.arguments))
            if selection := select(scope, overloads, passed_on, complete=False):
                is_field = type(delegate) is FieldSymbol
                record(
                    scope,
                    Binding(READS if is_field else CALLS, delegate.name, delegate.id, PROJECT, is_implicit=True),
                    line,
                )
                return commit(scope, selection, passed_on, line)
    return None


def call_extension(scope: Scope, name: str, call: Call, line: int) -> Value | None:
    """Bind `a.f(b)` to a static `f(a, b)`. Lombok prefers that to a method of `a` itself."""
    if call.is_from_subclass or type(call.receiver) is LibraryClassName:
        return None
    for provider in scope.context.extension_providers:
        static_call = replace(call, receiver=provider.raw, arguments=[call.receiver, *call.arguments], is_on_this=False)
        overloads = scope.resolution.table.methods(provider, name).taking(len(static_call.arguments)).static
        if selection := select(scope, overloads, static_call, complete=False):
            return commit(scope, selection, static_call, line)
    return None
