"""Classes and methods (JLS 8, 9). A declaration's names are resolved when something first asks for them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kg_action.java.resolve.lazy import lazy
from kg_action.java.resolve.types import (
    ArrayType,
    ClassType,
    Primitive,
    Type,
    TypeVariable,
    erasure,
    substitute,
)
from kg_action.java.syntax import model as m
from kg_action.java.syntax.model import ClassDecl, FieldDecl, MethodDecl

if TYPE_CHECKING:
    from kg_action.java.resolve.index import Index
    from kg_action.java.resolve.names import TypeScope

PROJECT, JDK, LIBRARY, INTERSECTION = "project", "jdk", "library", "intersection"

# Naming a supertype can need inherited member types, which need supertypes. Each such step spends one unit, so that
# cyclic declarations end, and end the same way wherever the cycle is entered.
FULL_FUEL = 4

# A chain of calls can double a type at each step. Past this many parts it is taken as raw.
_MAX_TYPE_SIZE = 300

_IMPLIED_SUPERCLASS = {"enum": "java.lang.Enum", "record": "java.lang.Record"}


class ClassSymbol:
    def __init__(
        self, index: Index, decl: ClassDecl, name: str, origin: str, around: TypeScope, outer: ClassSymbol | None = None
    ) -> None:
        self.index = index
        self.decl = decl
        self.id = name
        self.name = decl.name
        self.around = around
        self.outer = outer  # For a member class only.
        self.top_level: ClassSymbol = outer.top_level if outer else self
        self.package = around.file.package
        self.is_ours = origin is PROJECT
        self.is_library = origin is LIBRARY
        self.is_intersection = origin is INTERSECTION
        self.is_interface = decl.kind in ("interface", "annotation")
        self.raw = ClassType(self, ())
        self._interned: dict[Any, ClassType] = {(): self.raw}
        self._written_superclasses: dict[int, list[ClassSymbol]] = {}
        self._member_classes: dict[int, dict[str, ClassSymbol]] = {}
        self.lookups: dict[Any, Any] = {}  # The memo of members.py.

    def of(self, arguments: tuple[Type, ...]) -> ClassType:
        table, key = self._interned, arguments
        for argument in arguments:
            if argument.open:
                table, key = argument.open.interned, (self.raw, *arguments)
                break
        found = table.get(key)
        if found is None:
            found = ClassType(self, arguments)
            found = table[key] = found if found.size <= _MAX_TYPE_SIZE else self.raw
        return found

    def extend(self, supertypes: Sequence[ClassType]) -> None:
        """Give its supertypes to a class that does not write them: an anonymous class or an intersection."""
        vars(self)["supertypes"] = tuple(supertypes)
        self._written_superclasses = {fuel: [each.cls for each in supertypes] for fuel in range(FULL_FUEL + 1)}

    @lazy
    def header_scope(self) -> TypeScope:
        return self.around.with_type_parameters(self.decl.type_parameters)

    @lazy
    def body_scope(self) -> TypeScope:
        return self.header_scope.inside(self)

    @lazy
    def parameters(self) -> tuple[TypeVariable, ...]:
        return self.header_scope.parameters if self.decl.type_parameters else ()

    @property
    def enclosing_instance(self) -> ClassSymbol | None:
        return None if self.decl.flags & m.STATIC else self.outer

    @lazy
    def all_parameters(self) -> tuple[TypeVariable, ...]:
        outer = self.enclosing_instance
        return outer.all_parameters + self.parameters if outer else self.parameters

    @lazy
    def this_type(self) -> ClassType:
        return self.of(self.all_parameters)

    @property
    def written_supertypes(self) -> tuple[m.TypeRef, ...]:
        return (self.decl.superclass, *self.decl.interfaces) if self.decl.superclass else tuple(self.decl.interfaces)

    def written_superclasses(self, fuel: int = FULL_FUEL) -> list[ClassSymbol]:
        """The class that each of `written_supertypes` names. They may form a cycle."""
        if fuel not in self._written_superclasses:
            written = self.written_supertypes if fuel else ()
            self._written_superclasses[fuel] = [self.header_scope.class_of(each, fuel - 1) for each in written]
        return self._written_superclasses[fuel]

    @lazy
    def supertypes(self) -> tuple[ClassType, ...]:
        """The direct ones, superclass first. One that depends on this class is dropped (JLS 8.1.4)."""
        found = []
        if implied := _IMPLIED_SUPERCLASS.get(self.decl.kind if self.is_ours else ""):
            base = self.index.jdk_type(implied).cls
            found.append(base.of((self.raw,)) if base.parameters else base.raw)
        for written, cls in zip(self.written_supertypes, self.written_superclasses(), strict=True):
            if not (cls.is_ours and cls._depends_on(self)):
                supertype = self.header_scope.resolve(written)
                found.append(supertype if type(supertype) is ClassType and supertype.cls is cls else cls.raw)
        if self.decl.kind == "annotation" and self.is_ours:
            found.append(self.index.jdk_type("java.lang.annotation.Annotation"))
        return tuple(found)

    def _depends_on(self, other: ClassSymbol) -> bool:
        pending, seen = [self], {self}
        while pending:
            cls = pending.pop()
            for parent in (*cls.written_superclasses(), cls.outer):
                if parent and parent.is_ours and parent not in seen:
                    seen.add(parent)
                    pending.append(parent)
        return other in seen

    @lazy
    def superclass(self) -> ClassType:
        for supertype in self.supertypes[:1]:
            is_class = self.decl.superclass or not self.name if supertype.cls.is_library else True
            if is_class and not supertype.cls.is_interface:
                return supertype
        return self.index.object

    @lazy
    def ancestors(self) -> dict[ClassSymbol, ClassType]:
        """Each supertype as this class sees it: the class itself, its superclasses, then interfaces and Object."""
        found = {self: self.this_type}
        classes = [self.this_type]
        interfaces: list[ClassType] = []
        for queue in (classes, interfaces):
            for view in queue:
                for written in view.cls.supertypes:
                    if written.cls not in found:
                        seen = written.cls.raw if view.is_raw else substitute(written, view.bindings)
                        found[written.cls] = seen = seen if type(seen) is ClassType else written
                        (interfaces if written.cls.is_interface else queue).append(seen)
        views = {view.cls: view for view in classes + interfaces}
        views.setdefault(self.index.object.cls, self.index.object)
        return views

    @lazy
    def has_library_ancestor(self) -> bool:
        return any(ancestor.is_library for ancestor in self.ancestors)

    @lazy
    def nested(self) -> list[ClassSymbol]:
        name, at, location = self.id.partition("@") if "#" not in self.id else (self.id, "", "")
        origin = PROJECT if self.is_ours else JDK
        decls = [ClassDecl(*packed) for packed in self.decl.classes]
        return [
            ClassSymbol(self.index, decl, f"{name}.{unique}{at}{location}", origin, self.body_scope, self)
            for decl, unique in zip(decls, numbered([decl.name for decl in decls]), strict=True)
        ]

    @lazy
    def nested_by_name(self) -> dict[str, ClassSymbol]:
        return {cls.name: cls for cls in reversed(self.nested)}

    def member_classes(self, fuel: int = FULL_FUEL) -> dict[str, ClassSymbol]:
        """Declared and inherited (JLS 8.5)."""
        if fuel not in self._member_classes:
            members = dict(self.nested_by_name)
            queue, seen = [(self, frozenset[str]())], {self}
            for cls, hidden in queue:
                for parent in cls.written_superclasses(fuel):
                    if parent not in seen:
                        seen.add(parent)
                        # A member class that is not inherited still hides those above it.
                        queue.append((parent, hidden.union(parent.nested_by_name)))
                        for nested in parent.nested:
                            if nested.name not in hidden and self.inherits(nested.decl.flags, parent):
                                members.setdefault(nested.name, nested)
            self._member_classes[fuel] = members
        return self._member_classes[fuel]

    def inherits(self, flags: int, owner: ClassSymbol) -> bool:
        if flags & (m.PUBLIC | m.PROTECTED):
            return True
        return not flags & m.PRIVATE and (owner.package == self.package or self.is_intersection)

    @lazy
    def fields(self) -> dict[str, FieldDecl]:
        return {packed[0]: FieldDecl(*packed) for packed in self.decl.fields}

    @lazy
    def all_methods(self) -> list[MethodSymbol]:
        methods = [MethodSymbol(self, MethodDecl(*packed)) for packed in self.decl.methods]
        constructors = [each for each in methods if each.name == m.CONSTRUCTOR]
        if len(constructors) > 1:
            # A generated constructor gives way to an earlier one of the same signature.
            for position, each in enumerate(constructors):
                if each.flags & m.IMPLICIT and any(each.erased == other.erased for other in constructors[:position]):
                    methods.remove(each)
        return methods

    @lazy
    def methods(self) -> dict[str, list[MethodSymbol]]:
        by_name: dict[str, list[MethodSymbol]] = {}
        for method in self.all_methods:
            by_name.setdefault(method.name, []).append(method)
        return by_name


class MethodSymbol:
    def __init__(self, owner: ClassSymbol, decl: MethodDecl) -> None:
        self.owner = owner
        self.decl = decl
        self.name = decl.name
        self.flags = decl.flags
        self.arity = len(decl.parameter_types)

    @lazy
    def scope(self) -> TypeScope:
        return self.owner.body_scope.with_type_parameters(self.decl.type_parameters)

    @lazy
    def type_parameters(self) -> tuple[TypeVariable, ...]:
        return self.scope.parameters if self.decl.type_parameters else ()

    @lazy
    def parameters(self) -> tuple[Type, ...]:
        resolve = self.scope.resolve
        return tuple([resolve(written) for written in self.decl.parameter_types])

    @lazy
    def returns(self) -> Type:
        return self.scope.resolve(self.decl.returns)

    @lazy
    def erased(self) -> tuple[Type, ...]:
        return tuple([erasure(parameter) for parameter in self.parameters])

    @lazy
    def id(self) -> str:
        overloads = self.owner.methods[self.name]
        if len(overloads) == 1:
            return f"{self.owner.id}#{self._key(qualified=False)}"
        simple = [each._key(qualified=False) for each in overloads]
        uses = Counter(key.replace("...", "[]") for key in simple)
        keys = [
            key if uses[key.replace("...", "[]")] == 1 else each._key(qualified=True)
            for each, key in zip(overloads, simple, strict=True)
        ]
        for each, key in zip(overloads, numbered(keys), strict=True):
            vars(each)["id"] = f"{self.owner.id}#{key}"
        return self.id

    def _key(self, *, qualified: bool) -> str:
        listed = ",".join([_spelling(parameter, qualified) for parameter in self.erased])
        return f"{self.name}({listed[:-2]}...)" if self.flags & m.VARARGS else f"{self.name}({listed})"


def _spelling(erased: Type, qualified: bool) -> str:
    if type(erased) is ClassType:
        cls = erased.cls
        return cls.id.partition("@")[0] if qualified and "#" not in cls.id else cls.name
    if type(erased) is ArrayType:
        return _spelling(erased.element, qualified) + "[]"
    return erased.name if type(erased) is Primitive else "Object"


def numbered(names: list[str]) -> list[str]:
    """Tell repeated names apart: a, b, a~2."""
    if len(set(names)) == len(names):
        return names
    uses: Counter[str] = Counter()
    unique = []
    for name in names:
        uses[name] += 1
        unique.append(name if uses[name] == 1 else f"{name}~{uses[name]}")
    return unique
