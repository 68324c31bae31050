"""Find a class through a file's own declarations, its package and its imports (JLS 6.4, 7.3, 7.5)."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from kg_action.graph.flags import ABSTRACT, PRIVATE, PUBLIC
from kg_action.java.model.class_table import ClassTable
from kg_action.java.model.lazy import lazy
from kg_action.java.model.types import INHERITANCE_STEPS, ClassSymbol
from kg_action.java.syntax import tree

# Up to this many wildcard imports are tried one by one. More are indexed by the names that they bring.
FEW_IMPORTS = 16
# Immutables, AutoValue, Dagger and MapStruct name the subtypes that they generate in these ways.
_GENERATED_NAME = re.compile(r"(?:Immutable|Modifiable|AutoValue_|Dagger)([A-Z]\w*)|(\w+)Impl")


class Imports:
    def __init__(self, declarations: tree.Declarations) -> None:
        self.single: dict[str, str] = {}
        self.on_demand: list[str] = []
        self.static_single: dict[str, list[str]] = {}
        self.static_on_demand: list[str] = []
        self.modules: list[str] = []
        for each in declarations.imports:
            owner, _, last = each.name.rpartition(".")
            if each.is_module:
                self.modules.append(each.name)
            elif each.is_on_demand:
                (self.static_on_demand if each.is_static else self.on_demand).append(each.name)
            elif each.is_static:
                self.static_single.setdefault(last, []).append(owner)
            else:
                self.single.setdefault(last, each.name)
        self.on_demand.append("java.lang")
        if any(not cls.name for cls in declarations.classes):  # A compact source file imports this implicitly.
            self.modules.append("java.base")


class FileNames:
    """This is the outermost scope of a file. It records every name that is asked for, whether or not it is found."""

    def __init__(self, table: ClassTable, path: str, declarations: tree.Declarations) -> None:
        self.table = table
        self.path = path
        self.package = declarations.package
        self.own_classes: dict[str, ClassSymbol] = {}
        self.names_asked: set[str] = set()
        self.classes_found: set[ClassSymbol] = set()
        self._declarations = declarations
        # These are keyed by the number of inheritance steps that the look-up may still take.
        self._simple: defaultdict[int, dict[str, ClassSymbol | None]] = defaultdict(dict)
        self._qualified: defaultdict[int, dict[str, ClassSymbol]] = defaultdict(dict)
        self._wildcard_indexes: dict[int, dict[str, list[tuple[str, bool]]]] = {}

    @lazy
    def imports(self) -> Imports:
        return Imports(self._declarations)

    def record(self, name: str, found: ClassSymbol | None) -> None:
        self.names_asked.add(name)
        if found:
            self.classes_found.add(found)

    def find(self, name: str, steps: int) -> ClassSymbol | None:
        known = self._simple[steps]
        if name not in known:
            found = self._named(name, steps) or self._on_demand(name, steps) or self._from_modules(name)
            known[name] = found = found or self._generated(name, partial(self.find, steps=steps))
            self.record(name, found)
        return known[name]

    def in_package(self, package: str, name: str) -> ClassSymbol | None:
        found = self.table.top_level(package, name, self.path)
        self.record(name, found)
        return found

    def qualified_class(self, qualified: str, steps: int = INHERITANCE_STEPS) -> ClassSymbol:
        known = self._qualified[steps]
        if qualified not in known:
            known[qualified] = self._find_qualified(qualified, steps)
        return known[qualified]

    def member_or_library(self, cls: ClassSymbol, names: Sequence[str], steps: int = INHERITANCE_STEPS) -> ClassSymbol:
        """Follow names through member classes. One that is not found is taken to be a library's."""
        for name in names:
            found = cls.declared_classes().get(name) or cls.member_classes(steps).get(name)
            self.record(name, found)
            cls = found or self.table.library(f"{cls.id if cls.is_library else cls.name}.{name}")
        return cls

    def _find_qualified(self, qualified: str, steps: int) -> ClassSymbol:
        package, names, count = self.table.split(qualified)
        self.names_asked.update(names)
        if count and (cls := self.in_package(package, names[count - 1])):
            return cls if count == len(names) else self.member_or_library(cls, names[count:], steps)
        in_its_package = partial(self.in_package, qualified.rpartition(".")[0])
        return self._generated(qualified, in_its_package) or self.table.library(qualified)

    def _generated(self, name: str, find: Callable[[str], ClassSymbol | None]) -> ClassSymbol | None:
        """Take a missing class for a generated subtype of an abstract one of the project, if it is named like one."""
        match = _GENERATED_NAME.fullmatch(name.rpartition(".")[2])
        base = find(match[1] or match[2]) if match and self.path else None
        if base and base.is_in_project and (base.is_interface or base.flags & ABSTRACT):
            return self.table.generated(name, base)
        return None

    def _named(self, name: str, steps: int) -> ClassSymbol | None:
        """Search the file's own classes, its single imports and then its package (JLS 6.4.1)."""
        if name in self.own_classes:
            return self.own_classes[name]
        if name in self.imports.single:
            return self.qualified_class(self.imports.single[name], steps)
        for owner in self.imports.static_single.get(name, ()):
            if found := self.qualified_class(owner, steps).member_classes(steps).get(name):
                return found
        return self.table.top_level(self.package, name, self.path)

    def _on_demand(self, name: str, steps: int) -> ClassSymbol | None:
        for container, is_static in self._wildcards_that_may_bring(name, steps):
            if is_static:
                found = self.qualified_class(container, steps).member_classes(steps).get(name)
            else:
                found = self.table.top_level(container, name, self.path)
                found = found or self.qualified_class(container, steps).declared_classes().get(name)
            if found and (found.flags & PUBLIC or (found.package == self.package and not found.flags & PRIVATE)):
                return found
        return None

    @lazy
    def _wildcards(self) -> list[tuple[str, bool]]:
        """List what each wildcard import names, and whether the import is static."""
        imports = self.imports
        return [(each, False) for each in imports.on_demand] + [(each, True) for each in imports.static_on_demand]

    def _wildcards_that_may_bring(self, name: str, steps: int) -> Sequence[tuple[str, bool]]:
        if len(self._wildcards) <= FEW_IMPORTS:
            return self._wildcards
        if steps not in self._wildcard_indexes:
            index: dict[str, list[tuple[str, bool]]] = {}
            seen: set[object] = set()
            for wildcard in dict.fromkeys(self._wildcards):
                for brought in self._names_brought_by(*wildcard, steps, seen):
                    index.setdefault(brought, []).append(wildcard)
            self._wildcard_indexes[steps] = index
        return self._wildcard_indexes[steps].get(name, ())

    def _names_brought_by(self, container: str, is_static: bool, steps: int, seen: set[object]) -> Iterable[str]:
        """List the names of an import. It may leave out classes that an earlier import has brought."""
        cls = self.qualified_class(container, steps)
        if is_static:
            return cls.member_classes(steps).names_outside(seen)
        return {*self.table.names_in(container), *cls.declared_classes()}

    def _from_modules(self, name: str) -> ClassSymbol | None:
        for package in self._module_packages.get(name, ()) if self.imports.modules else ():
            found = self.table.top_level(package, name, self.path)
            if found and found.flags & PUBLIC:
                return found
        return None

    @lazy
    def _module_packages(self) -> dict[str, list[str]]:
        """Index, by class name, the packages that imported modules and those they pass on export (JLS 7.5.5)."""
        names = list(dict.fromkeys(self.imports.modules))
        seen = set(names)
        packages: dict[str, None] = {}
        for name in names:
            self.record(module_key(name), None)
            module = self.table.module(name, self.path)
            packages |= dict.fromkeys(module.exports)
            names += [each for each in module.transitive_requirements if each not in seen]
            seen.update(module.transitive_requirements)
        index: dict[str, list[str]] = {}
        for package in packages:
            for name in self.table.names_in(package):
                index.setdefault(name, []).append(package)
        return index


def module_key(name: str) -> str:
    """Spell a module's name so that it can be filed among the names of classes."""
    return f"module {name}"
