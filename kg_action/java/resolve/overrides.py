"""Overriding (JLS 8.4.8.1). An edge goes to the nearest declaration of ours on each path through the supertypes."""

from collections.abc import Sequence

from kg_action.graph.model import OVERRIDES
from kg_action.java.resolve.members import Lookup, find_abstract_methods, have_same_signature, inherited_methods
from kg_action.java.resolve.scope import Resolution
from kg_action.java.resolve.symbols import ClassSymbol, MethodSymbol
from kg_action.java.syntax import model as m


def add_overrides(resolution: Resolution, cls: ClassSymbol) -> None:
    ours = [ancestor for ancestor in cls.ancestors if ancestor.is_ours and ancestor is not cls]
    if not ours:
        return
    for name, methods in cls.methods.items():
        if name == m.CONSTRUCTOR:
            continue
        resolution.lookups.add(Lookup(cls, name))
        if any(name in ancestor.methods for ancestor in ours):
            inherited = inherited_methods(cls, name)
            for method in methods:
                _add_edges(resolution, cls, method, inherited)
    if cls.superclass.cls.is_ours and not cls.is_interface:
        _add_inherited_implementations(resolution, cls)


def _add_inherited_implementations(resolution: Resolution, cls: ClassSymbol) -> None:
    """A superclass's method implements an interface that only this subclass names."""
    superclass = cls.superclass.cls
    added = [each for each in cls.ancestors if each.is_ours and each.is_interface and each not in superclass.ancestors]
    for interface in added:
        resolution.lookups.add(find_abstract_methods(interface))
    for name in dict.fromkeys(name for interface in added for name in interface.methods):
        declared = [method for method in inherited_methods(cls, name) if method.owner in added]
        for method in resolution.methods(cls, name).methods:
            if method.owner is not cls and method.owner.is_ours and not method.owner.is_interface:
                _add_edges(resolution, cls, method, declared)


def _add_edges(resolution: Resolution, cls: ClassSymbol, method: MethodSymbol, others: Sequence[MethodSymbol]) -> None:
    if method.flags & (m.STATIC | m.PRIVATE):
        return
    overridden = [
        other
        for other in others
        if other.owner.is_ours and not other.flags & m.STATIC and have_same_signature(method, other, cls)
    ]
    for other in overridden:
        if not any(nearer.owner is not other.owner and other.owner in nearer.owner.ancestors for nearer in overridden):
            resolution.findings.add_edge(method.id, OVERRIDES, other.id)
