"""The meaning of type names (JLS 6.5.5): scopes, shadowing and imports."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from kg_action.java.resolve import jdk
from kg_action.java.resolve.lazy import lazy
from kg_action.java.resolve.symbols import FULL_FUEL, PROJECT, ClassSymbol, numbered
from kg_action.java.resolve.types import (
    PRIMITIVES,
    UNBOUNDED,
    UNKNOWN,
    ClassType,
    Type,
    TypeVariable,
    as_super,
)
from kg_action.java.syntax import model as m
from kg_action.java.syntax.model import ClassDecl, FileDecl, TypeRef
from kg_action.java.syntax.naming import top_level_name

if TYPE_CHECKING:
    from kg_action.java.resolve.index import Index

Named = ClassSymbol | TypeVariable
_UNSAFE_IN_ID = re.compile(r"[%#\s]")


class TypeScope:
    """Type parameters, a local class, or the member classes of `cls`, in front of an enclosing scope."""

    parameters: tuple[TypeVariable, ...] = ()

    def __init__(self, parent: TypeScope | None, file: FileScope, cls: ClassSymbol | None = None) -> None:
        self.parent = parent
        self.file = file
        self.cls = cls
        self.declared: dict[str, Named] = {}
        self._resolved: dict[str, Type] = {}

    def inside(self, cls: ClassSymbol) -> TypeScope:
        return TypeScope(self, self.file, cls)

    def with_type_parameters(self, written: Sequence[m.TypeParameter]) -> TypeScope:
        if not written:
            return self
        scope = TypeScope(self, self.file)
        bounds = dict(written)
        scope.parameters = tuple(TypeVariable(name, partial(scope._bound, name, bounds)) for name, _ in written)
        scope.declared = {variable.name: variable for variable in scope.parameters}
        return scope

    def _bound(self, name: str, bounds: dict[str, tuple[TypeRef, ...]]) -> Type:
        index = self.file.index
        if not bounds[name] or _is_bounded_by_itself(name, bounds):
            return index.object
        if len(bounds[name]) == 1:
            return self.resolve(bounds[name][0])
        classes = [each for each in map(self.resolve, bounds[name]) if type(each) is ClassType]
        return index.intersection(classes or [index.object])

    def find(self, name: str, fuel: int = FULL_FUEL) -> Named | None:
        scope = self
        while scope.parent:
            found = scope.cls.member_classes(fuel).get(name) if scope.cls else scope.declared.get(name)
            if found:
                self.file.note(name, found)
                return found
            scope = scope.parent
        return self.file.find_in_file(name, fuel)

    def class_of(self, written: TypeRef, fuel: int = FULL_FUEL) -> ClassSymbol:
        """The class that a type names, whatever its arguments."""
        if not isinstance(written, str):
            if written[0] != m.GENERIC:
                return self.file.index.library("Object")
            if written[3]:
                return self.file.member_or_library(self.class_of(written[3], fuel), [written[1]], fuel)
            written = written[1]
        first, *rest = written.split(".")
        found = self.find(first, fuel) if self.file.path or not rest else None
        if isinstance(found, ClassSymbol):
            return self.file.member_or_library(found, rest, fuel)
        return self.file.qualified_class(written, fuel)

    def resolve(self, written: TypeRef) -> Type:
        if type(written) is str:
            found = self._resolved.get(written)
            if found is None:
                found = self._resolved[written] = self._resolve_name(written)
            return found
        if written[0] == m.GENERIC:
            return self._parameterized(written)
        if written[0] == m.ARRAY:
            return self.resolve(written[1]).array
        if written[1]:
            return self.resolve(written[1]).extends_wildcard
        return self.resolve(written[2]).super_wildcard if written[2] else UNBOUNDED

    def _resolve_name(self, written: str) -> Type:
        if written in PRIMITIVES:
            return PRIMITIVES[written]
        if written in ("?", "var", ""):
            return UNKNOWN
        if "." in written:
            return self.class_of(written).raw
        found = self.find(written) or self.file.index.library(written)
        if isinstance(found, TypeVariable):
            return found
        return found.of(self.outer_arguments(found)) if found.outer and not found.parameters else found.raw

    def _parameterized(self, written: TypeRef) -> Type:
        _, name, arguments, outer = written
        named = self.resolve(name) if outer is None else None
        cls = named.cls if type(named) is ClassType else self.class_of(written)
        own = tuple([self.resolve(argument) for argument in arguments])
        if cls.is_library:
            return cls.of(own)
        if cls.outer:
            own = self.outer_arguments(cls, self.resolve(outer) if outer else None) + own
        return cls.of(own) if len(own) == len(cls.all_parameters) else cls.raw

    def outer_arguments(self, inner: ClassSymbol, qualifier: Type | None = None) -> tuple[Type, ...]:
        """The type arguments that an inner class takes from the instance around it (JLS 8.1.3)."""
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
            if scope.cls and outer in scope.cls.ancestors:
                return scope.cls.ancestors[outer].arguments
            scope = scope.parent
        return ()


class FileScope(TypeScope):
    """A compilation unit (JLS 7.3). It remembers what it looked up, which is what other files can change."""

    def __init__(self, index: Index, path: str, decl: FileDecl) -> None:
        super().__init__(None, self)
        self.index = index
        self.path = path
        self.decl = decl
        self.package = decl.package
        self.names_looked_up: set[str] = set()
        self.classes_found: set[ClassSymbol] = set()
        self._found: dict[tuple[str, int], ClassSymbol | None] = {}
        self._qualified: dict[tuple[str, int], ClassSymbol] = {}

    @lazy
    def classes(self) -> list[ClassSymbol]:
        decls = [ClassDecl(*packed) for packed in self.decl.classes]
        decls = [decl if decl.name else decl._replace(name=top_level_name("", self.path)) for decl in decls]
        prefix = f"{self.package}." if self.package else ""
        classes = []
        for decl, unique in zip(decls, numbered([decl.name for decl in decls]), strict=True):
            name = prefix + unique
            if len(self.index.locations.get(prefix + decl.name, ())) > 1:
                name += "@" + _UNSAFE_IN_ID.sub(lambda match: "%" + match[0].encode().hex("%").upper(), self.path)
            classes.append(ClassSymbol(self.index, decl, name, PROJECT, self))
        return classes

    @lazy
    def classes_by_name(self) -> dict[str, ClassSymbol]:
        return {cls.name: cls for cls in reversed(self.classes)}

    @lazy
    def imports(self) -> Imports:
        return Imports(self.decl)

    def note(self, name: str, found: Named | None) -> None:
        self.names_looked_up.add(name)
        if isinstance(found, ClassSymbol):
            self.classes_found.add(found)

    def find_in_file(self, name: str, fuel: int) -> ClassSymbol | None:
        if (name, fuel) not in self._found:
            found = self._found[name, fuel] = self._imported_by_name(name, fuel) or self._on_demand(name, fuel)
            self.note(name, found)
        return self._found[name, fuel]

    def _imported_by_name(self, name: str, fuel: int) -> ClassSymbol | None:
        """JLS 6.4.1: the file's own classes, single imports, then the package."""
        if name in self.classes_by_name:
            return self.classes_by_name[name]
        if name in self.imports.single:
            return self.qualified_class(self.imports.single[name], fuel)
        for owner in self.imports.static_single.get(name, ()):
            if found := self.qualified_class(owner, fuel).member_classes(fuel).get(name):
                return found
        return self.index.top_level(self.package, name, self.path)

    def _on_demand(self, name: str, fuel: int) -> ClassSymbol | None:
        imports = self.imports
        for container in imports.on_demand:
            found = self.index.top_level(container, name, self.path)
            found = found or self.qualified_class(container, fuel).nested_by_name.get(name)
            if found and self._can_import(found):
                return found
        for owner in imports.static_on_demand:
            found = self.qualified_class(owner, fuel).member_classes(fuel).get(name)
            if found and self._can_import(found):
                return found
        return next(filter(None, (self.index.top_level(each, name, self.path) for each in imports.by_module)), None)

    def _can_import(self, cls: ClassSymbol) -> bool:
        return bool(cls.decl.flags & m.PUBLIC) or (cls.package == self.package and not cls.decl.flags & m.PRIVATE)

    def in_package(self, package: str, name: str) -> ClassSymbol | None:
        found = self.index.top_level(package, name, self.path)
        self.note(name, found)
        return found

    def qualified_class(self, qualified: str, fuel: int = FULL_FUEL) -> ClassSymbol:
        if (qualified, fuel) not in self._qualified:
            self._qualified[qualified, fuel] = self._find_qualified(qualified, fuel)
        return self._qualified[qualified, fuel]

    def _find_qualified(self, qualified: str, fuel: int) -> ClassSymbol:
        """The shortest prefix that names a class ends the package (JLS 6.5.4)."""
        package, *names = qualified.split(".")
        for position, name in enumerate(names, 1):
            if cls := self.in_package(package, name):
                return self.member_or_library(cls, names[position:], fuel)
            package += "." + name
        return self.index.library(qualified)

    def member_or_library(self, cls: ClassSymbol, names: Sequence[str], fuel: int = FULL_FUEL) -> ClassSymbol:
        for name in names:
            found = cls.nested_by_name.get(name) or cls.member_classes(fuel).get(name)
            self.note(name, found)
            cls = found or self.index.library(f"{cls.id if cls.is_library else cls.name}.{name}")
        return cls


class Imports:
    """JLS 7.5."""

    def __init__(self, decl: FileDecl) -> None:
        self.single: dict[str, str] = {}
        self.on_demand: list[str] = []
        self.static_single: dict[str, list[str]] = {}
        self.static_on_demand: list[str] = []
        self.by_module: list[str] = []
        for name, is_static, on_demand, is_module in decl.imports:
            owner, _, last = name.rpartition(".")
            if is_module:
                self.by_module += jdk.packages_of_module(name)
            elif on_demand:
                (self.static_on_demand if is_static else self.on_demand).append(name)
            elif is_static:
                self.static_single.setdefault(last, []).append(owner)
            else:
                self.single.setdefault(last, name)
        self.on_demand.append("java.lang")
        if any(not packed[0] for packed in decl.classes):  # A compact source file.
            self.by_module += jdk.packages_of_module("java.base")


def _is_bounded_by_itself(name: str, bounds: dict[str, tuple[TypeRef, ...]]) -> bool:
    """Or leads into such a cycle, which does not compile, and would never end."""
    for _ in bounds:
        first = bounds[name][0] if bounds[name] else None
        while first is not None and not isinstance(first, str) and first[0] != m.GENERIC:
            first = first[1]
        first = first if first is None or isinstance(first, str) else first[1]
        if first not in bounds:
            return False
        name = first
    return True
