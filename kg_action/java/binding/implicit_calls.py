"""Record the calls that nobody writes: those that the compiler adds, and those in generated members."""

from collections.abc import Iterable

from kg_action.graph.flags import FINAL
from kg_action.graph.model import CALLS
from kg_action.graph.references import PROJECT, Binding
from kg_action.java.binding.recording import record, record_implicit_call
from kg_action.java.binding.scope import Scope
from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.overload_sets import OverloadSet
from kg_action.java.model.types import ClassType, Type, upper_bound
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree


def call_implicitly(scope: Scope, receiver: Type, name: str, line: int, arity: int = 0) -> None:
    """Record a call such as `close()` of a resource, unless nothing in the project could run for it."""
    bound = upper_bound(receiver)
    if type(bound) is not ClassType or (bound.cls.flags & FINAL and not bound.cls.is_in_project):
        return
    methods = scope.resolution.table.methods(bound.cls, name).taking(arity).methods
    if arity:  # This is `equals`, which may have overloads.
        methods = [each for each in methods if each.erased == (scope.resolution.table.object,)]
    if methods:
        record_implicit_call(scope, methods[:1], Call(receiver, ()), line)


def record_effects(scope: Scope, effects: Iterable[tree.Effect], line: int) -> None:
    """Record what the body of a generated member does."""
    table, own = scope.resolution.table, scope.context.cls
    for effect in effects:
        cls = own.outer or own if effect.on == tree.ON_OUTER else own
        if effect.use != CALLS:
            if field := table.field(cls, effect.name):
                record(scope, Binding(effect.use, field.name, field.id, PROJECT, is_implicit=True), line)
        elif effect.on in (tree.ON_THIS, tree.ON_OUTER, tree.ON_SUPER):
            receiver = cls.superclass if effect.on == tree.ON_SUPER else cls.this_type
            call = Call(receiver, (), is_from_subclass=effect.on == tree.ON_SUPER, is_on_this=effect.on == tree.ON_THIS)
            if methods := _meant_by(effect, table.methods(receiver.cls, effect.name)):
                record_implicit_call(scope, methods, call, line)
        elif field := table.field(cls, effect.on):
            call_implicitly(scope, field.type, effect.name, line, effect.arity)


def _meant_by(effect: tree.Effect, overloads: OverloadSet) -> list[MethodSymbol]:
    arity = effect.arity
    if arity == tree.MOST_PARAMETERS:
        arity = max([each.arity for each in overloads.methods], default=0)
    methods = [each for each in overloads.taking(arity).methods if each.arity == arity]
    return [each for each in methods if each.declaration.span.line == effect.line] or methods
