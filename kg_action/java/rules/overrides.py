"""Find what a class overrides (JLS 8.4.8.1): the nearest declaration on each path through its supertypes."""

from collections.abc import Iterable, Iterator, Sequence

from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.table import SymbolTable
from kg_action.java.model.types import ClassSymbol
from kg_action.java.syntax import tree

# The first method overrides the second.
Override = tuple[MethodSymbol, MethodSymbol]


def find_overrides(table: SymbolTable, cls: ClassSymbol, own: Iterable[Sequence[MethodSymbol]]) -> Iterator[Override]:
    """`own` holds the methods that the class declares, grouped by name."""
    has_project_ancestor = any(ancestor.is_in_project and ancestor is not cls for ancestor in cls.ancestors)
    in_the_jdk = table.jdk_method_names(cls)
    for methods in own:
        name = methods[0].name
        if name != tree.CONSTRUCTOR and has_project_ancestor:
            yield from table.overridden(cls, methods, lambda owner: owner.is_in_project)
        if name != tree.CONSTRUCTOR and name in in_the_jdk:
            yield from table.overridden(cls, methods, lambda owner: not owner.is_in_project)
    if cls.superclass.cls.is_in_project and not cls.is_interface:
        yield from _inherited_implementations(table, cls)


def _inherited_implementations(table: SymbolTable, cls: ClassSymbol) -> Iterator[Override]:
    """A superclass's method can implement an interface that only this subclass names."""
    already = cls.superclass.cls.ancestors
    new = [each for supertype in cls.supertypes if supertype.cls not in already for each in supertype.cls.ancestors]
    for in_project in (True, False):
        added = {
            each: None for each in new if each.is_in_project is in_project and each.is_interface and each not in already
        }
        for name in dict.fromkeys(name for interface in added for name in table.method_names(interface)):
            inherited = [
                method
                for method in table.methods(cls, name).methods
                if method.owner is not cls and method.owner.is_in_project and not method.owner.is_interface
            ]
            if inherited:
                yield from table.overridden(cls, inherited, added.__contains__)
