"""Apply access control (JLS 6.6). It matters here only because an inaccessible overload is no candidate."""

from collections.abc import Sequence

from kg_action.graph.flags import PRIVATE, PROTECTED, PUBLIC, STATIC
from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.types import ClassSymbol, as_super
from kg_action.java.rules.signatures import Call
from kg_action.java.syntax import tree


def is_accessible(method: MethodSymbol, call: Call, enclosing: Sequence[ClassSymbol]) -> bool:
    """`enclosing` lists the classes around the call, from the innermost outward."""
    owner, flags = method.owner, method.flags
    if flags & PRIVATE:
        return owner.top_level is enclosing[0].top_level
    if flags & PUBLIC or owner.package == enclosing[0].package:
        return True
    if not flags & PROTECTED:
        return False
    if call.is_from_subclass or method.name == tree.CONSTRUCTOR:
        return call.is_from_subclass
    return any(owner in cls.ancestors and (flags & STATIC or as_super(call.receiver, cls)) for cls in enclosing)
