"""Find a class by its qualified name (JLS 7): the project's first, then the JDK's. Any other is a library's."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Any

from kg_action.graph.paths import is_test_path
from kg_action.java.resolve import jdk
from kg_action.java.resolve.lazy import lazy
from kg_action.java.resolve.names import FileScope
from kg_action.java.resolve.symbols import INTERSECTION, JDK, LIBRARY, ClassSymbol
from kg_action.java.resolve.types import ClassType, Type, Unknown, as_super, upper_bound
from kg_action.java.syntax.model import PUBLIC, ClassDecl, FileDecl


class Index:
    def __init__(self, locations: Mapping[str, Sequence[str]], load: Callable[[str], FileDecl]) -> None:
        """`locations` gives the sorted paths that declare each top-level class, and `load` a path's declarations."""
        self.locations = locations
        self._load = load
        self._files: dict[str, FileScope] = {}
        self._jdk: dict[str, ClassSymbol | None] = {}
        self._jdk_types: dict[str, ClassType] = {}
        self._libraries: dict[str, ClassSymbol] = {}
        self._intersections: dict[tuple[ClassType, ...], ClassType] = {}
        self._unknowns: dict[Any, Unknown] = {}
        self._nowhere = FileScope(self, "", FileDecl())
        self.calls: dict[Any, Any] = {}  # The memo of invocation.py.

    def file(self, path: str) -> FileScope:
        if path not in self._files:
            self._files[path] = FileScope(self, path, self._load(path))
        return self._files[path]

    def top_level(self, package: str, name: str, seen_from: str) -> ClassSymbol | None:
        qualified = f"{package}.{name}" if package else name
        if paths := self.locations.get(qualified):
            return self.file(paths[0] if len(paths) == 1 else _nearest(paths, seen_from)).classes_by_name.get(name)
        if package not in jdk.packages():
            return None
        if qualified not in self._jdk:
            decl = jdk.find_class(package, name)
            scope = FileScope(self, "", FileDecl(package))
            self._jdk[qualified] = ClassSymbol(self, decl, qualified, JDK, scope) if decl else None
        return self._jdk[qualified]

    def jdk_type(self, qualified: str) -> ClassType:
        if qualified not in self._jdk_types:
            package, _, name = qualified.rpartition(".")
            self._jdk_types[qualified] = (self.top_level(package, name, "") or self.library(qualified)).raw
        return self._jdk_types[qualified]

    @lazy
    def object(self) -> ClassType:
        return self.jdk_type("java.lang.Object")

    @lazy
    def string(self) -> ClassType:
        return self.jdk_type("java.lang.String")

    def library(self, name: str) -> ClassSymbol:
        """A class of which only the name is known, and that only as far as the source spells it out."""
        if name not in self._libraries:
            decl = _empty_class(name.rpartition(".")[2], "class")
            self._libraries[name] = ClassSymbol(self, decl, name, LIBRARY, self._nowhere)
        return self._libraries[name]

    def interned(self, unknown: Unknown) -> Unknown:
        return self._unknowns.setdefault(tuple(vars(unknown).values()), unknown)

    def intersection(self, parts: Sequence[ClassType]) -> ClassType:
        """JLS 4.9: a notional class that extends each part."""
        key = tuple(parts)
        if len(key) > 1 and key not in self._intersections:
            cls = ClassSymbol(self, _empty_class("", "class"), "", INTERSECTION, self._nowhere)
            cls.extend(key)
            self._intersections[key] = cls.raw
        return self._intersections.get(key, key[0])

    def meet(self, types: Sequence[Type]) -> Type:
        """The greatest lower bound (JLS 5.1.10), judged by classes alone."""
        kept: list[Type] = []
        for each in types:
            if each is not self.object and not any(_implies(other, each) for other in kept):
                kept = [other for other in kept if not _implies(each, other)] + [each]
        if len(kept) < 2:
            return kept[0] if kept else self.object
        bounds = [bound for each in kept if type(bound := upper_bound(each)) is ClassType and bound is not self.object]
        if len(bounds) < 2 and any(type(each) is not ClassType for each in kept):
            return next((each for each in kept if type(each) is not Unknown), kept[0]) if not bounds else bounds[0]
        return self.intersection(sorted(bounds, key=lambda bound: bound.cls.is_interface))


def _implies(subtype: Type, other: Type) -> bool:
    return subtype is other or (type(other) is ClassType and as_super(subtype, other.cls) is not None)


def _empty_class(name: str, kind: str) -> ClassDecl:
    return ClassDecl(name, kind, PUBLIC, (), None, (), (), (), ())


def _nearest(paths: Sequence[str], seen_from: str) -> str:
    """With no build to read, the copy that shares most folders with the caller; main code never sees a test's."""
    folder = seen_from[: seen_from.rfind("/") + 1]
    if (sibling := folder + paths[0].rpartition("/")[2]) in paths:
        return sibling  # Collections of exercises repeat one name thousands of times.
    folders = seen_from.split("/")
    in_test = is_test_path(seen_from)

    def closeness(path: str) -> tuple[bool, int, bool]:
        shared = len(list(takewhile(bool, map(str.__eq__, folders, path.split("/")))))
        return in_test or not is_test_path(path), shared, not is_test_path(path)

    return max(paths, key=closeness)
