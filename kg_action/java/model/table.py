"""The symbol table. Rules reach members only through it, and it records each question, so no rule can forget one."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kg_action.graph.flags import PRIVATE, STATIC
from kg_action.graph.references import JDK, PROJECT
from kg_action.java.model import jdk
from kg_action.java.model.class_table import ClassTable
from kg_action.java.model.copies import Copies
from kg_action.java.model.declared import DeclaredClass, FieldSymbol, MethodSymbol, numbered
from kg_action.java.model.declarers import Declarers
from kg_action.java.model.dependencies import (
    ABSTRACT_METHODS,
    ALL_FIELDS,
    DELEGATES,
    DependencyKeys,
    Question,
    fingerprints_of,
    wide_question,
)
from kg_action.java.model.file_names import FEW_IMPORTS, FileNames, module_key
from kg_action.java.model.lazy import lazy
from kg_action.java.model.members import MethodInheritance, declared_ancestors, find_field, nearest_of
from kg_action.java.model.overload_sets import OverloadSet
from kg_action.java.model.type_scopes import TypeScope
from kg_action.java.model.types import ClassSymbol
from kg_action.java.syntax import tree
from kg_action.java.syntax.naming import top_level_name

_UNSAFE_IN_ID = re.compile(r"[%#\s]")


class FileSymbols(NamedTuple):
    names: FileNames
    classes: list[DeclaredClass]
    module: tree.ModuleDeclaration | None


class Interface(NamedTuple):
    """This is how a resolved file is tied to the others: what it declares, and the keys of what it asked."""

    fingerprints: bytes
    dependencies: set[int]


class SymbolTable(ClassTable):
    def __init__(self, locations: Mapping[str, Sequence[str]], load: Callable[[str], tree.Declarations]) -> None:
        super().__init__()
        self._locations = locations
        self._load = load
        self._files: dict[str, FileSymbols] = {}
        self._top_level: dict[tuple[str, str], ClassSymbol] = {}  # A class with copies depends on who asks.
        self._copies: dict[str, Copies] = {}
        self._declarers = Declarers()
        self._inheritance = MethodInheritance(self._declarers)
        self._keys = DependencyKeys()
        # Each answer is kept with its question, which is recorded again whenever the answer is used.
        self._methods: defaultdict[ClassSymbol, dict[str, tuple[OverloadSet, Question]]] = defaultdict(dict)
        self._fields: defaultdict[ClassSymbol, dict[str, tuple[FieldSymbol | None, Question]]] = defaultdict(dict)
        self._delegates: dict[ClassSymbol, tuple[list[FieldSymbol | MethodSymbol], Question]] = {}
        self._jdk_method_names: dict[tuple[ClassSymbol, ...], set[str]] = {}
        self._asked: set[Question] = set()
        self._static_wildcards: _StaticWildcards | None = None

    def start(self, path: str) -> FileSymbols:
        """Return a file, and take every question from now on to be that file's."""
        self._asked = set()
        self._static_wildcards = None
        return self._file(path)

    def finish(self, file: FileSymbols) -> Interface:
        fingerprints = fingerprints_of(file.classes, file.module)  # This asks for the names in the declarations.
        return Interface(fingerprints, self._keys.of_file(file.names, file.classes, self._asked))

    # Members.

    def methods(self, cls: ClassSymbol, name: str) -> OverloadSet:
        known = self._methods[cls].get(name)
        if known is None:
            inheritance = self._inheritance
            found = inheritance.abstract_members(cls) if name == ABSTRACT_METHODS else inheritance.members(cls, name)
            known = self._methods[cls][name] = OverloadSet(found), Question(cls, name, found)
        self._asked.add(known[1])
        return known[0]

    def abstract_methods(self, interface: ClassSymbol) -> Sequence[MethodSymbol]:
        return self.methods(interface, ABSTRACT_METHODS).methods

    def field(self, cls: ClassSymbol, name: str) -> FieldSymbol | None:
        known = self._fields[cls].get(name)
        if known is None:
            found = find_field(self._declarers, cls, name)
            known = self._fields[cls][name] = found, Question(cls, name, [found] if found else [])
        self._asked.add(known[1])
        return known[0]

    def components(self, record: ClassSymbol) -> list[FieldSymbol]:
        """Return a class's own instance fields in order, which for a record are its components."""
        fields = record.fields.values() if type(record) is DeclaredClass else ()
        found = [field for field in fields if not field.flags & STATIC]
        self._asked.add(Question(record, ALL_FIELDS, found))
        return found

    def method_names(self, interface: ClassSymbol) -> Iterable[str]:
        """Return the names of the methods that an interface itself declares."""
        self._asked.add(Question(interface, ABSTRACT_METHODS))
        return interface.methods if type(interface) is DeclaredClass else ()

    def delegates(self, cls: ClassSymbol) -> list[FieldSymbol | MethodSymbol]:
        """Return the members of a class and its ancestors that bear Lombok's @Delegate."""
        if cls not in self._delegates:
            found = [member for owner in self._declarers.of_delegates(cls) for member in owner.delegates]
            self._delegates[cls] = found, Question(cls, DELEGATES, found)
        self._asked.add(self._delegates[cls][1])
        return self._delegates[cls][0]

    def overridden(
        self, cls: ClassSymbol, methods: Sequence[MethodSymbol], is_wanted: Callable[[ClassSymbol], bool]
    ) -> list[tuple[MethodSymbol, MethodSymbol]]:
        """Pair methods of one name with the nearest that they override in `cls`, among the wanted ancestors'."""
        self._asked.add(Question(cls, methods[0].name))
        return [
            (method, other)
            for method, same in zip(methods, self._inheritance.overridden(cls, methods), strict=True)
            if same and not method.flags & (STATIC | PRIVATE)
            for other in nearest_of([each for each in same if not each.flags & STATIC and is_wanted(each.owner)])
        ]

    def same_signature(self, cls: ClassSymbol, method: MethodSymbol) -> list[MethodSymbol]:
        """Return the inherited methods that one of the class's own overrides, hides or clashes with."""
        self._asked.add(Question(cls, method.name))
        return self._inheritance.overridden(cls, [method])[0]

    def static_imports(self, file: FileNames, name: str) -> tuple[list[ClassSymbol], list[ClassSymbol]]:
        """Return the classes that may bring a static member of that name: by single imports, and by wildcards."""
        by_name = [file.qualified_class(owner) for owner in file.imports.static_single.get(name, ())]
        wildcards = file.imports.static_on_demand
        if len(wildcards) <= FEW_IMPORTS:
            return by_name, [file.qualified_class(owner) for owner in wildcards]
        self._static_wildcards = self._static_wildcards or _StaticWildcards(map(file.qualified_class, wildcards))
        self._asked.add(wide_question(self.object.cls, name))
        return by_name, self._static_wildcards.that_may_bring(name)

    # No edit changes the JDK's members, so these two record nothing.

    def jdk_method_names(self, cls: ClassSymbol) -> Container[str]:
        """Return the names of the methods that a class's ancestors in the JDK declare."""
        owners = tuple([each for each in (*cls.outside_ancestors, self.object.cls) if each.origin is JDK])
        if owners not in self._jdk_method_names:
            declared = (each.declaration.methods for each in owners if type(each) is DeclaredClass)
            self._jdk_method_names[owners] = {method.name for methods in declared for method in methods}
        return self._jdk_method_names[owners]

    def jdk_classes_declaring(self, method: MethodSymbol) -> list[ClassSymbol]:
        """Return the class of a JDK method, and each of its ancestors that has one of that name and arity."""
        return [
            owner
            for owner in declared_ancestors(method.owner)
            if owner.origin is JDK and any(each.arity == method.arity for each in owner.methods.get(method.name, ()))
        ]

    # Classes. `FileNames` records the questions about these.

    def top_level(self, package: str, name: str, seen_from: str) -> ClassSymbol | None:
        found = self._top_level.get((package, name))
        if found:
            return found
        qualified = f"{package}.{name}" if package else name
        if qualified in self._locations:
            found = self._file(self._plausible_paths(qualified, seen_from)[0]).names.own_classes.get(name)
        elif package in jdk.packages() and (declaration := jdk.find_class(package, name)):
            found = DeclaredClass(
                declaration, qualified, JDK, TypeScope(FileNames(self, "", tree.Declarations(package)))
            )
        if found and "@" not in found.id:
            self._top_level[package, name] = found
        return found

    def declares(self, package: str, name: str) -> bool:
        qualified = f"{package}.{name}"
        return qualified in self._locations or (package in jdk.packages() and name in jdk.names_in(package))

    def names_in(self, package: str) -> Iterable[str]:
        return {*self._names_by_package.get(package, ()), *jdk.names_in(package)}

    def module(self, name: str, seen_from: str) -> tree.ModuleDeclaration:
        if module_key(name) not in self._locations:
            return tree.ModuleDeclaration(name, tuple(jdk.packages_of_module(name)), ())
        copies = [self._file(path).module for path in self._plausible_paths(module_key(name), seen_from)]
        return tree.ModuleDeclaration(
            name,
            tuple(package for copy in copies if copy for package in copy.exports),
            tuple(required for copy in copies if copy for required in copy.transitive_requirements),
        )

    def copies_of(self, cls: ClassSymbol, file: FileNames, most: int) -> list[ClassSymbol] | None:
        """Return `cls` and the other copies of it that the file may mean, or None if there are more than `most`."""
        top = cls.top_level
        if "@" not in cls.id or "#" in cls.id or file.own_classes.get(top.name) is top:
            return [cls]
        file.record(top.name, top)
        paths = self._plausible_paths(f"{top.package}.{top.name}" if top.package else top.name, file.path)
        if len(paths) > most:
            return None
        others = (_same_place_in(self._file(path).names.own_classes[top.name], cls, file) for path in paths)
        return list(dict.fromkeys([cls, *filter(None, others)]))

    def _plausible_paths(self, name: str, seen_from: str) -> Sequence[str]:
        paths = self._locations[name]
        if len(paths) == 1:
            return paths
        if name not in self._copies:
            self._copies[name] = Copies(paths)
        return self._copies[name].plausible_for(seen_from)

    @lazy
    def _names_by_package(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for qualified in self._locations:
            package, _, name = qualified.rpartition(".")
            index.setdefault(package, []).append(name)
        return index

    def _file(self, path: str) -> FileSymbols:
        if path not in self._files:
            declarations = self._load(path)
            names = FileNames(self, path, declarations)
            classes = self._declare(declarations, TypeScope(names))
            names.own_classes = {cls.name: cls for cls in reversed(classes)}
            self._files[path] = FileSymbols(names, classes, declarations.module)
        return self._files[path]

    def _declare(self, declarations: tree.Declarations, around: TypeScope) -> list[DeclaredClass]:
        path = around.file.path
        written = [each if each.name else replace(each, name=top_level_name("", path)) for each in declarations.classes]
        prefix = f"{declarations.package}." if declarations.package else ""
        classes = []
        for declaration, unique in zip(written, numbered([each.name for each in written]), strict=True):
            class_id = prefix + unique
            if len(self._locations.get(prefix + declaration.name, ())) > 1:
                class_id += "@" + _UNSAFE_IN_ID.sub(lambda match: "%" + match[0].encode().hex("%").upper(), path)
            classes.append(DeclaredClass(declaration, class_id, PROJECT, around))
        return classes


def _same_place_in(top_level: ClassSymbol, cls: ClassSymbol, file: FileNames) -> ClassSymbol | None:
    """Return the class that is nested in `top_level` under the same names as `cls` is in its own top-level class."""
    found: ClassSymbol | None = top_level
    if cls.outer:
        outer = _same_place_in(top_level, cls.outer, file)
        found = outer.declared_classes().get(cls.name) if outer else None
    file.record(cls.name, found)
    return found


class _StaticWildcards:
    """This indexes the classes of many `import static ...*` lines by the names of their members."""

    def __init__(self, classes: Iterable[ClassSymbol]) -> None:
        self._by_name: dict[str, dict[ClassSymbol, None]] = {}
        self._opaque: dict[ClassSymbol, None] = {}  # One class with a library ancestor speaks for all such.
        for cls in classes:
            if cls.library_ancestors and not self._opaque:
                self._opaque[cls] = None
            for owner in declared_ancestors(cls):
                for name in (*owner.methods, *owner.fields):
                    self._by_name.setdefault(name, {})[cls] = None

    def that_may_bring(self, name: str) -> list[ClassSymbol]:
        return list(self._by_name.get(name, {}) | self._opaque)
