"""Give a written type its meaning (JLS 6.5.5), through the scopes that stand around it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from kg_action.java.model.file_names import FileNames
from kg_action.java.model.types import (
    INHERITANCE_STEPS,
    PRIMITIVES,
    UNBOUNDED,
    ClassSymbol,
    ClassType,
    Type,
    TypeVariable,
    as_super,
)
from kg_action.java.model.unknowns import UNKNOWN
from kg_action.java.syntax import tree


class TypeScope:
    """This puts type parameters, local classes or the member classes of `cls` in front of an enclosing scope."""

    parameters: tuple[TypeVariable, ...] = ()

    def __init__(self, file: FileNames, parent: TypeScope | None = None, cls: ClassSymbol | None = None) -> None:
        self.file = file
        self.parent = parent
        self.cls = cls
        self._declared: dict[str, ClassSymbol | TypeVariable] = {}
        self._resolved: dict[str, Type] = {}

    def with_type_parameters(self, written: Sequence[tree.TypeParameter]) -> TypeScope:
        if not written:
            return self
        scope = TypeScope(self.file, self)
        bounds = {each.name: each.bounds for each in written}
        scope.parameters = tuple(TypeVariable(each.name, partial(scope._bound, each.name, bounds)) for each in written)
        scope._declared = {variable.name: variable for variable in scope.parameters}
        return scope

    def declare(self, cls: ClassSymbol) -> None:
        self._declared[cls.name] = cls
        self._resolved.clear()

    def find(self, name: str, steps: int = INHERITANCE_STEPS) -> ClassSymbol | TypeVariable | None:
        scope = self
        while scope.parent:
            if scope.cls is None:
                if name in scope._declared:
                    return scope._declared[name]
            elif member := scope.cls.member_classes(steps).get(name):
                self.file.record(name, member)
                return member
            scope = scope.parent
        return self.file.find(name, steps)

    def class_of(self, written: tree.Type, steps: int = INHERITANCE_STEPS) -> ClassSymbol:
        """Return the class that a type names, whatever its arguments are."""
        if type(written) is not tree.NamedType:
            return self.file.table.library("Object")
        if written.outer:
            return self.file.member_or_library(self.class_of(written.outer, steps), [written.name], steps)
        return self.class_named(written.name, steps)

    def class_named(self, dotted: str, steps: int = INHERITANCE_STEPS) -> ClassSymbol:
        first, *rest = dotted.split(".")
        # The JDK's signatures have no path, and spell every class in full.
        found = self.find(first, steps) if self.file.path or not rest else None
        if isinstance(found, ClassSymbol):
            return self.file.member_or_library(found, rest, steps)
        return self.file.qualified_class(dotted, steps)

    def resolve(self, written: tree.Type) -> Type:
        if type(written) is tree.NamedType:
            if written.arguments is None and written.outer is None:
                return self._resolved.get(written.name) or self.resolve_name(written.name)
            return self._parameterized(written)
        if type(written) is tree.ArrayType:
            return self.resolve(written.element).array
        if written.upper:
            return self.resolve(written.upper).extends_wildcard
        return self.resolve(written.lower).super_wildcard if written.lower else UNBOUNDED

    def resolve_name(self, name: str) -> Type:
        """Return the type that a simple or dotted name stands for when it has no type arguments."""
        found = self._resolved.get(name)
        if found is None:
            found = self._resolved[name] = self._type_named(name)
        return found

    def outer_arguments(self, inner: ClassSymbol, qualifier: Type | None = None) -> tuple[Type, ...]:
        """Return the type arguments that an inner class takes from the instance around it (JLS 8.1.3)."""
        outer = inner.enclosing_instance
        if outer is None or not outer.all_parameters:
            return ()
        if qualifier:
            view = as_super(qualifier, outer)
            return view.arguments if view else ()
        scope: TypeScope | None = self
        while scope:
            if scope.cls is outer:
                return outer.this_type.arguments
            if scope.cls and (view := scope.cls.view_of(outer)):
                return view.arguments
            scope = scope.parent
        return ()

    def _type_named(self, name: str) -> Type:
        if name in PRIMITIVES:
            return PRIMITIVES[name]
        if name in (tree.UNREADABLE_TYPE.name, tree.VAR.name, ""):
            return UNKNOWN
        if "." in name:
            return self.class_named(name).raw
        found = self.find(name) or self.file.table.library(name)
        if isinstance(found, TypeVariable):
            return found
        return found.of(self.outer_arguments(found)) if found.outer and not found.parameters else found.raw

    def _parameterized(self, written: tree.NamedType) -> Type:
        named = None if written.outer else self.resolve_name(written.name)
        cls = named.cls if type(named) is ClassType else self.class_of(written)
        arguments = tuple([self.resolve(argument) for argument in written.arguments or ()])
        if cls.is_library:
            return cls.of(arguments)
        if cls.outer:
            arguments = self.outer_arguments(cls, self.resolve(written.outer) if written.outer else None) + arguments
        return cls.of(arguments) if len(arguments) == len(cls.all_parameters) else cls.raw

    def _bound(self, name: str, bounds: dict[str, tuple[tree.Type, ...]]) -> Type:
        table = self.file.table
        if not bounds[name] or _has_cyclic_bound(name, bounds):
            return table.object
        if len(bounds[name]) == 1:
            return self.resolve(bounds[name][0])
        classes = [each for each in map(self.resolve, bounds[name]) if type(each) is ClassType]
        return table.intersection(classes or [table.object])


def _has_cyclic_bound(name: str, bounds: dict[str, tuple[tree.Type, ...]]) -> bool:
    """Say whether a variable's bounds lead into a cycle, as in `<T extends U, U extends T>`, which does not compile."""
    for _ in bounds:
        first = bounds[name][0] if bounds[name] else None
        while first is not None and type(first) is not tree.NamedType:
            first = first.element if type(first) is tree.ArrayType else first.upper
        if first is None or first.name not in bounds:
            return False
        name = first.name
    return True
