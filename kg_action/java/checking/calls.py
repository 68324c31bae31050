"""Check a call against the methods that were chosen for it, or found for its name (JLS 15.12.3)."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from kg_action.graph.flags import ABSTRACT, IMPLICIT, STATIC, VARARGS
from kg_action.graph.flaws import Cause
from kg_action.java.binding.scope import Scope
from kg_action.java.checking.conversions import label, may_be_misjudged, may_fit
from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.overload_sets import takes
from kg_action.java.model.types import ClassSymbol
from kg_action.java.model.unknowns import NO_RECEIVER
from kg_action.java.rules.access import is_accessible
from kg_action.java.rules.signatures import Call, signature_at
from kg_action.java.syntax import tree

Finding = tuple[Cause, str]  # This is a flaw's cause and its subject.


def is_exact(methods: Sequence[MethodSymbol], call: Call) -> bool:
    """Say whether the verdict on a call's arguments rests on no inference."""
    is_generic = any(parameter.has_variables for each in methods for parameter in each.parameters)
    return not is_generic and not any(map(may_be_misjudged, call.arguments))


def check_choice(scope: Scope, methods: Sequence[MethodSymbol], call: Call) -> Iterator[Finding]:
    """Where no overload applies, the resolver chooses those that have the right number of parameters."""
    first = methods[0]
    if not any(_may_apply(scope, each, call) for each in methods):
        yield Cause.ARGUMENTS, label(first)
    elif first.owner.is_in_project and not any(is_accessible(each, call, scope.context.enclosing) for each in methods):
        yield Cause.ACCESS, label(first)
    elif call.is_from_subclass and all(each.flags & ABSTRACT for each in methods):
        yield Cause.ABSTRACT, label(first)
    elif first.name == tree.CONSTRUCTOR and first.owner.flags & ABSTRACT and not call.is_from_subclass:
        yield Cause.ABSTRACT, first.owner.name


def check_qualifier(scope: Scope, method: MethodSymbol, call: Call, *, names_type: bool) -> Iterator[Finding]:
    """`call` is as it is written, so its receiver is none where nothing stands before the name."""
    if method.flags & STATIC:
        return
    inner = takewhile(lambda cls: method.owner not in cls.ancestors, scope.context.enclosing)
    if names_type or (call.receiver is NO_RECEIVER and any(cls.flags & STATIC for cls in inner)):
        yield Cause.NO_INSTANCE, label(method)


def why_unbound(scope: Scope, name: str, searched: ClassSymbol | None, call: Call) -> Finding:
    table = scope.resolution.table
    imported = (cls for group in table.static_imports(scope.resolution.file, name) for cls in group)
    classes = [searched] if searched else [*scope.context.enclosing, *imported]
    named = [each for cls in classes for each in table.methods(cls, name).methods]
    if not named:
        return Cause.MISSING, f"{searched.name}#{name}" if searched else name
    fitting = [each for each in named if takes(each, len(call.arguments))]
    nearest = min(fitting or named, key=lambda each: abs(each.arity - len(call.arguments)))
    return Cause.ACCESS if fitting else Cause.ARGUMENTS, label(nearest)


def _may_apply(scope: Scope, method: MethodSymbol, call: Call) -> bool:
    # Lombok's members are modelled for their calls, and their types are no more exact than that needs.
    if method.flags & IMPLICIT and method.name != tree.CONSTRUCTOR and not method.declaration.effects:
        return True
    subtyping, count = scope.resolution.subtyping, len(call.arguments)
    signature = signature_at(subtyping, method, call, infer=False)
    forms = [signature.parameters] * (count == method.arity)
    forms += [signature.expanded(count)] if method.flags & VARARGS else []
    return any(all(may_fit(subtyping, *pair) for pair in zip(call.arguments, each, strict=True)) for each in forms)
