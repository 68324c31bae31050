"""Find a class by its qualified name (JLS 7), and make the classes that nobody declares."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from kg_action.graph.references import LIBRARY
from kg_action.java.model.lazy import lazy
from kg_action.java.model.types import INTERSECTION, ClassSymbol, ClassType, Type, as_super, upper_bound
from kg_action.java.model.unknowns import Unknown
from kg_action.java.syntax.tree import ModuleDeclaration


class ClassTable(ABC):
    """This is the part of the symbol table that the names in declarations need."""

    def __init__(self) -> None:
        self._jdk_types: dict[str, ClassType] = {}
        self._splits: dict[str, tuple[str, list[str], int]] = {}
        self._libraries: dict[str, ClassSymbol] = {}
        self._generated: dict[tuple[str, ClassSymbol], ClassSymbol] = {}
        self._intersections: dict[tuple[ClassType, ...], ClassType] = {}

    @abstractmethod
    def top_level(self, package: str, name: str, seen_from: str) -> ClassSymbol | None:
        """Return the project's class of that name as the file `seen_from` sees it, or else the JDK's."""

    @abstractmethod
    def declares(self, package: str, name: str) -> bool:
        """Say whether the project or the JDK has a top-level class of that name."""

    @abstractmethod
    def names_in(self, package: str) -> Iterable[str]:
        """Return the simple names of a package's top-level classes."""

    @abstractmethod
    def module(self, name: str, seen_from: str) -> ModuleDeclaration:
        """Return the project's module of that name, or else the JDK's. Any other exports nothing that we know."""

    def split(self, qualified: str) -> tuple[str, list[str], int]:
        """Return the package, all parts but the first, and how many of those lead up to a class (JLS 6.5.4).

        The package ends at the shortest prefix that names a class. If none does, the count is 0.
        """
        if qualified not in self._splits:
            package, *names = qualified.split(".")
            for count, name in enumerate(names, 1):
                if self.declares(package, name):
                    return self._splits.setdefault(qualified, (package, names, count))
                package += "." + name
            self._splits[qualified] = package, names, 0
        return self._splits[qualified]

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
        """Return a class of which we know only the name, and that only as far as the source spells it out."""
        if name not in self._libraries:
            self._libraries[name] = ClassSymbol(self, name, name.rpartition(".")[2], LIBRARY)
        return self._libraries[name]

    def generated(self, name: str, base: ClassSymbol) -> ClassSymbol:
        """Return a class that a build generates as a subtype of `base`. Like a library's, it has no sources."""
        if (name, base) not in self._generated:
            cls = self._generated[name, base] = ClassSymbol(self, name, name.rpartition(".")[2], LIBRARY)
            cls.extend([base.raw])
        return self._generated[name, base]

    def intersection(self, parts: Sequence[ClassType]) -> ClassType:
        """Return a notional class that extends each part (JLS 4.9)."""
        key = tuple(parts)
        if len(key) > 1 and key not in self._intersections:
            cls = ClassSymbol(self, "", "", INTERSECTION)
            cls.extend(key)
            self._intersections[key] = cls.raw
        return self._intersections.get(key, key[0])

    def meet(self, types: Sequence[Type]) -> Type:
        """Return the greatest lower bound (JLS 5.1.10), judged by classes alone."""
        kept: list[Type] = []
        for each in types:
            if each is not self.object and not any(_implies(other, each) for other in kept):
                kept = [other for other in kept if not _implies(each, other)] + [each]
        if len(kept) < 2:
            return kept[0] if kept else self.object
        bounds = [bound for each in kept if type(bound := upper_bound(each)) is ClassType and bound is not self.object]
        if len(bounds) < 2 and any(type(each) is not ClassType for each in kept):
            return bounds[0] if bounds else next((each for each in kept if not isinstance(each, Unknown)), kept[0])
        return self.intersection(sorted(bounds, key=lambda bound: bound.cls.is_interface))


def _implies(subtype: Type, other: Type) -> bool:
    return subtype is other or (type(other) is ClassType and as_super(subtype, other.cls) is not None)
