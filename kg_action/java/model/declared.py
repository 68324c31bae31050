"""The classes, methods and fields that the project or the JDK declares (JLS 8, 9)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import final

from kg_action.graph.flags import DELEGATE, IMPLICIT, VARARGS
from kg_action.java.model.lazy import lazy
from kg_action.java.model.member_classes import NO_CLASSES, MemberClasses, index_classes
from kg_action.java.model.traversal import parents_first
from kg_action.java.model.type_scopes import TypeScope
from kg_action.java.model.types import (
    INHERITANCE_STEPS,
    ArrayType,
    ClassSymbol,
    ClassType,
    Primitive,
    Type,
    TypeVariable,
    erasure,
)
from kg_action.java.syntax import tree

# Every class lists its ancestors, so one line of inheritance takes memory by the square of its length.
MAX_INHERITANCE_DEPTH = 2500

_IMPLIED_SUPERCLASS = {"enum": "java.lang.Enum", "record": "java.lang.Record"}


@final
class DeclaredClass(ClassSymbol):
    __slots__ = ("_depths", "_member_classes", "_named_parents", "around", "declaration")

    def __init__(
        self,
        declaration: tree.ClassDeclaration,
        class_id: str,
        origin: str,
        around: TypeScope,
        outer: DeclaredClass | None = None,
    ) -> None:
        super().__init__(around.file.table, class_id, declaration.name, origin, declaration.kind, declaration.flags)
        self.declaration = declaration
        self.around = around
        self.outer = outer
        self.top_level = outer.top_level if outer else self
        self.package = around.file.package
        self.writes_superclass = declaration.superclass is not None
        # These are keyed by the number of inheritance steps that the look-up may still take.
        self._named_parents: dict[int, list[ClassSymbol]] = {}
        self._depths: dict[int, int] = {}
        self._member_classes: dict[int, MemberClasses[ClassSymbol]] = {}

    @lazy
    def header_scope(self) -> TypeScope:
        return self.around.with_type_parameters(self.declaration.type_parameters)

    @lazy
    def body_scope(self) -> TypeScope:
        return TypeScope(self.around.file, self.header_scope, self)

    def find_parameters(self) -> tuple[TypeVariable, ...]:
        return self.header_scope.parameters if self.declaration.type_parameters else ()

    @property
    def written_supertypes(self) -> tuple[tree.Type, ...]:
        superclass, interfaces = self.declaration.superclass, self.declaration.interfaces
        return (superclass, *interfaces) if superclass else interfaces

    def named_parents(self, steps: int = INHERITANCE_STEPS) -> list[ClassSymbol]:
        """Return the class that each written supertype names. Unlike `supertypes`, these may form a cycle."""
        if steps not in self._named_parents:
            written = self.written_supertypes if steps else ()
            named = [self.header_scope.class_of(each, steps - 1) for each in written]
            # A generated class may extend this very class, so as a supertype it is only a name.
            named = [self.around.file.table.library(each.id) if each.is_library else each for each in named]
            self._named_parents[steps] = named or [each.cls for each in self._given_supertypes]
        return self._named_parents[steps]

    def can_be_extended(self, steps: int = INHERITANCE_STEPS) -> bool:
        """Say whether the class's ancestry ends, without a cycle (JLS 8.1.4) and within the limit on depth."""
        if steps not in self._depths:
            self._find_depths(steps)
        return self._depths[steps] <= MAX_INHERITANCE_DEPTH

    def _find_depths(self, steps: int) -> None:
        def needs(cls: DeclaredClass) -> list[DeclaredClass]:
            return [each for each in (*cls.named_parents(steps), cls.outer) if type(each) is DeclaredClass]

        for cls in parents_first(self, needs, lambda each: steps in each._depths):
            # A class that is needed and has no depth yet is part of a cycle.
            depths = [each._depths.get(steps, MAX_INHERITANCE_DEPTH) for each in needs(cls)]
            cls._depths[steps] = 1 + max(depths, default=0)

    def usable_parents(self, steps: int = INHERITANCE_STEPS) -> list[ClassSymbol]:
        parents = self.named_parents(steps)
        return [each for each in parents if type(each) is not DeclaredClass or each.can_be_extended(steps)]

    def find_supertypes(self) -> tuple[ClassType, ...]:
        table = self.around.file.table
        found = list(self._given_supertypes)
        if self.is_in_project and self.kind in _IMPLIED_SUPERCLASS:
            base = table.jdk_type(_IMPLIED_SUPERCLASS[self.kind]).cls
            found.append(base.of((self.raw,)) if base.parameters else base.raw)
        usable = set(self.usable_parents())
        for written, cls in zip(self.written_supertypes, self.named_parents(), strict=False):
            if cls in usable:
                supertype = self.header_scope.resolve(written)
                found.append(supertype if type(supertype) is ClassType and supertype.cls is cls else cls.raw)
        if self.is_in_project and self.kind == "annotation":
            found.append(table.jdk_type("java.lang.annotation.Annotation"))
        return tuple(found)

    @lazy
    def nested(self) -> list[DeclaredClass]:
        name, at, location = self.id.partition("@") if "#" not in self.id else (self.id, "", "")
        classes = self.declaration.classes
        return [
            DeclaredClass(declaration, f"{name}.{unique}{at}{location}", self.origin, self.body_scope, self)
            for declaration, unique in zip(classes, numbered([each.name for each in classes]), strict=True)
        ]

    @lazy
    def _nested_by_name(self) -> dict[str, ClassSymbol]:
        return {cls.name: cls for cls in reversed(self.nested)}

    def declared_classes(self) -> Mapping[str, ClassSymbol]:
        return self._nested_by_name

    def member_classes(self, steps: int = INHERITANCE_STEPS) -> MemberClasses[ClassSymbol]:
        if steps not in self._member_classes:
            self._find_member_classes(steps)
        return self._member_classes[steps]

    def _find_member_classes(self, steps: int) -> None:
        def parents(cls: DeclaredClass) -> list[DeclaredClass]:
            return [each for each in cls.usable_parents(steps) if type(each) is DeclaredClass]

        for cls in parents_first(self, parents, lambda each: steps in each._member_classes):
            inherited: MemberClasses[ClassSymbol] = NO_CLASSES
            for parent in parents(cls):
                members = parent._member_classes[steps]
                is_near = parent.package == cls.package
                inherited = inherited.hiding(members.inherited_in_package if is_near else members.inherited_elsewhere)
            cls._member_classes[steps] = cls._own_member_classes.hiding(inherited)

    @lazy
    def _own_member_classes(self) -> MemberClasses[ClassSymbol]:
        return index_classes(self._nested_by_name)

    @lazy
    def fields(self) -> dict[str, FieldSymbol]:
        return {declaration.name: FieldSymbol(self, declaration) for declaration in self.declaration.fields}

    @lazy
    def all_methods(self) -> list[MethodSymbol]:
        methods = [MethodSymbol(self, declaration) for declaration in self.declaration.methods]
        constructors = [each for each in methods if each.name == tree.CONSTRUCTOR]
        if len(constructors) < 2 or not constructors[-1].flags & IMPLICIT:
            return methods
        # A generated constructor gives way to an earlier one of the same signature.
        first = {each.erased: each for each in reversed(constructors)}
        repeated = {each for each in constructors if each.flags & IMPLICIT and first[each.erased] is not each}
        return [each for each in methods if each not in repeated]

    @lazy
    def delegates(self) -> list[FieldSymbol | MethodSymbol]:
        members: list[FieldSymbol | MethodSymbol] = (
            [*self.fields.values(), *self.all_methods] if self.is_in_project else []
        )
        return [member for member in members if member.flags & DELEGATE]

    @lazy
    def methods(self) -> dict[str, list[MethodSymbol]]:
        by_name: dict[str, list[MethodSymbol]] = {}
        for method in self.all_methods:
            by_name.setdefault(method.name, []).append(method)
        return by_name


@final
class FieldSymbol:
    def __init__(self, owner: DeclaredClass, declaration: tree.FieldDeclaration) -> None:
        self._owner = owner
        self.owner: ClassSymbol = owner
        self.declaration = declaration
        self.name = declaration.name
        self.flags = declaration.flags

    @lazy
    def id(self) -> str:
        return f"{self.owner.id}#{self.name}"

    @lazy
    def type(self) -> Type:
        return self._owner.body_scope.resolve(self.declaration.type)


@final
class MethodSymbol:
    def __init__(self, owner: DeclaredClass, declaration: tree.MethodDeclaration) -> None:
        self._owner = owner
        self.owner: ClassSymbol = owner
        self.declaration = declaration
        self.name = declaration.name
        self.flags = declaration.flags
        self.arity = len(declaration.parameters)
        self._id = ""
        if not declaration.type_parameters:  # Most methods have none, and are spared two lazy look-ups.
            self.scope, self.type_parameters = owner.body_scope, ()

    @lazy
    def scope(self) -> TypeScope:
        return self._owner.body_scope.with_type_parameters(self.declaration.type_parameters)

    @lazy
    def type_parameters(self) -> tuple[TypeVariable, ...]:
        return self.scope.parameters if self.declaration.type_parameters else ()

    @lazy
    def parameters(self) -> tuple[Type, ...]:
        resolve = self.scope.resolve
        return tuple([resolve(parameter.type) for parameter in self.declaration.parameters])

    @lazy
    def returns(self) -> Type:
        return self.scope.resolve(self.declaration.returns)

    @lazy
    def erased(self) -> tuple[Type, ...]:
        return tuple([erasure(parameter) for parameter in self.parameters])

    @lazy
    def id(self) -> str:
        """Return the id, which spells parameters by their simple names unless two overloads would then look alike."""
        if not self._id:
            overloads = self._owner.methods[self.name]
            for method, key in zip(overloads, _distinct_keys(overloads), strict=True):
                method._id = f"{self.owner.id}#{key}"
        return self._id


def _distinct_keys(overloads: Sequence[MethodSymbol]) -> list[str]:
    keys = [_key(each, qualified=False) for each in overloads]
    if len(keys) == 1:
        return keys
    uses = Counter(key.replace("...", "[]") for key in keys)
    return numbered(
        [
            key if uses[key.replace("...", "[]")] == 1 else _key(method, qualified=True)
            for method, key in zip(overloads, keys, strict=True)
        ]
    )


def _key(method: MethodSymbol, *, qualified: bool) -> str:
    listed = ",".join([erased_name(parameter, qualified=qualified) for parameter in method.erased])
    return f"{method.name}({listed[:-2]}...)" if method.flags & VARARGS else f"{method.name}({listed})"


def erased_name(erased: Type, *, qualified: bool = False) -> str:
    if type(erased) is ClassType:
        cls = erased.cls
        return cls.id.partition("@")[0] if qualified and "#" not in cls.id else cls.name
    if type(erased) is ArrayType:
        return erased_name(erased.element, qualified=qualified) + "[]"
    return erased.name if type(erased) is Primitive else "Object"


def numbered(names: list[str]) -> list[str]:
    """Tell repeated names apart, so that a, b, a becomes a, b, a~2."""
    if len(set(names)) == len(names):
        return names
    uses: Counter[str] = Counter()
    unique = []
    for name in names:
        uses[name] += 1
        unique.append(name if uses[name] == 1 else f"{name}~{uses[name]}")
    return unique
