"""Access control (JLS 6.6). It matters here only because an inaccessible overload is no candidate."""

from collections.abc import Sequence

from kg_action.java.resolve.scope import Scope
from kg_action.java.resolve.signatures import Call
from kg_action.java.resolve.symbols import MethodSymbol
from kg_action.java.resolve.types import as_super
from kg_action.java.syntax import model as m


def accessible(scope: Scope, candidates: Sequence[MethodSymbol], call: Call) -> Sequence[MethodSymbol]:
    for method in candidates:
        if not method.flags & m.PUBLIC:
            return tuple([each for each in candidates if _is_accessible(scope, each, call)])
    return candidates


def _is_accessible(scope: Scope, method: MethodSymbol, call: Call) -> bool:
    owner, flags = method.owner, method.flags
    if flags & m.PRIVATE:
        return owner.top_level is scope.context.cls.top_level
    if flags & m.PUBLIC or owner.package == scope.context.cls.package:
        return True
    if not flags & m.PROTECTED:
        return False
    if call.is_from_subclass or method.name == m.CONSTRUCTOR:
        return call.is_from_subclass
    return any(
        owner in cls.ancestors and (flags & m.STATIC or as_super(call.receiver, cls)) for cls in scope.context.outward()
    )
