"""Types (JLS 4), and the part of a class that they need. Types are interned, so `is` compares them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol, final

from kg_action.graph.flags import PRIVATE, PROTECTED, PUBLIC, STATIC
from kg_action.graph.references import LIBRARY, PROJECT
from kg_action.java.model.lazy import lazy
from kg_action.java.model.member_classes import NO_CLASSES, MemberClasses
from kg_action.java.model.traversal import parents_first

INTERSECTION = "intersection"

# To find a supertype's name we may need inherited member classes, and for those we need supertypes again. A look-up
# may take this many such steps, so that cyclic declarations end, and end alike wherever the cycle is entered.
INHERITANCE_STEPS = 4

# A chain of calls can double a type at each step. Past this many parts it is taken as raw.
_MAX_TYPE_SIZE = 300


class TypeSystem(Protocol):
    """Types ask these two things of the table that holds their classes."""

    @property
    def object(self) -> ClassType: ...

    def meet(self, types: Sequence[Type]) -> Type: ...


class Type:
    # A type that mentions an inference variable is open, and this is one such variable. The variable keeps the type
    # interned, so both are freed together.
    open: InferenceVariable | None = None
    has_variables = False  # Only a type that has variables can be changed by substitution.
    size = 1

    @lazy
    def array(self) -> ArrayType:
        return ArrayType(self)

    @lazy
    def extends_wildcard(self) -> Wildcard:
        return Wildcard(self, None)

    @lazy
    def super_wildcard(self) -> Wildcard:
        return Wildcard(None, self)


@final
class Primitive(Type):
    def __init__(self, name: str, box: str, widens_to: Primitive | None = None) -> None:
        self.name = name
        self.box = f"java.lang.{box}"
        self.supertypes: tuple[Primitive, ...] = (self, *widens_to.supertypes) if widens_to else (self,)


DOUBLE = Primitive("double", "Double")
FLOAT = Primitive("float", "Float", DOUBLE)
LONG = Primitive("long", "Long", FLOAT)
INT = Primitive("int", "Integer", LONG)
CHAR = Primitive("char", "Character", INT)
SHORT = Primitive("short", "Short", INT)
BYTE = Primitive("byte", "Byte", SHORT)
BOOLEAN = Primitive("boolean", "Boolean")
VOID = Primitive("void", "Void")
PRIMITIVES = {each.name: each for each in (DOUBLE, FLOAT, LONG, INT, CHAR, SHORT, BYTE, BOOLEAN, VOID)}
NULL = Type()


@final
class ClassType(Type):
    """The arguments of an inner class start with those of the classes around it. A raw type has no arguments."""

    __slots__ = ("arguments", "cls", "has_variables", "has_wildcards", "open", "size")

    def __init__(self, cls: ClassSymbol, arguments: tuple[Type, ...]) -> None:
        self.cls = cls
        self.arguments = arguments
        self.open = None
        self.has_variables = False
        self.has_wildcards = False
        self.size = 1
        for argument in arguments:
            self.open = self.open or argument.open
            self.has_variables |= argument.has_variables
            self.has_wildcards |= type(argument) is Wildcard
            self.size += argument.size

    @property
    def is_raw(self) -> bool:
        return not self.arguments and bool(self.cls.all_parameters)

    @lazy
    def substitution(self) -> dict[Type, Type]:
        return dict(zip(self.cls.all_parameters, self.arguments, strict=False))

    @lazy
    def captured(self) -> ClassType:
        """Apply JLS 5.1.10 once for the type, and not for each expression, so that equal calls share their result."""
        parameters, system = self.cls.all_parameters, self.cls.system

        def capture(position: int, wildcard: Wildcard) -> Type:
            def bound() -> Type:
                if position >= len(parameters) or self.open:
                    return wildcard.upper or system.object
                declared = substitute(parameters[position].bound, self.captured.substitution)
                return system.meet([wildcard.upper, declared]) if wildcard.upper else declared

            if wildcard.open:
                return wildcard.upper or wildcard.lower or wildcard
            return TypeVariable("capture", bound, wildcard.lower)

        arguments = [capture(i, each) if type(each) is Wildcard else each for i, each in enumerate(self.arguments)]
        return self.cls.of(tuple(arguments))

    @lazy
    def known_supertypes(self) -> dict[ClassSymbol, ClassType]:
        """Remember the answers of `as_super`."""
        return {}


@final
class ArrayType(Type):
    def __init__(self, element: Type) -> None:
        self.element = element
        self.open = element.open
        self.has_variables = element.has_variables
        self.size = element.size + 1


@final
class Wildcard(Type):
    def __init__(self, upper: Type | None, lower: Type | None) -> None:
        self.upper = upper
        self.lower = lower
        if bound := upper or lower:
            self.open = bound.open
            self.has_variables = bound.has_variables
            self.size = bound.size


UNBOUNDED = Wildcard(None, None)


@final
class TypeVariable(Type):
    has_variables = True

    def __init__(self, name: str, find_bound: Callable[[], Type], lower: Type | None = None) -> None:
        self.name = name
        self.lower = lower
        self._find_bound = find_bound

    @lazy
    def bound(self) -> Type:
        return self._find_bound()


@final
class InferenceVariable(Type):
    """This stands for a type argument that is being worked out (JLS 18.1.1)."""

    has_variables = True

    def __init__(self) -> None:
        self.open = self
        self.equal: list[Type] = []
        self.lower: list[Type] = []
        self.upper: list[Type] = []
        self.instance: Type | None = None
        self.is_resolving = False
        self.interned: dict[tuple[Type, ...], ClassType] = {}


class ClassSymbol:
    """This is a class as a type sees it: a name, type parameters and supertypes. Only the symbol table gives members.

    A library's class and an intersection are no more than this. Any other class is a `DeclaredClass`.
    """

    # Python reads attributes slowly from an object with more than thirty in its dictionary, so only lazy ones go there.
    __slots__ = (
        *("system", "id", "name", "origin", "kind", "flags", "package", "outer", "top_level", "writes_superclass"),
        *("is_in_project", "is_library", "is_intersection", "is_interface", "raw"),
        *("_given_supertypes", "_interned", "_ancestors", "_outside_ancestors", "_views", "__dict__"),
    )

    def __init__(
        self, system: TypeSystem, class_id: str, name: str, origin: str, kind: str = "class", flags: int = PUBLIC
    ) -> None:
        self.system = system
        self.id = class_id
        self.name = name
        self.origin = origin
        self.kind = kind
        self.flags = flags
        self.package = ""
        self.outer: ClassSymbol | None = None  # Only a member class has one.
        self.top_level = self
        self.writes_superclass = False
        self.is_in_project = origin is PROJECT
        self.is_library = origin is LIBRARY
        self.is_intersection = origin is INTERSECTION
        self.is_interface = kind in ("interface", "annotation")
        self.raw = ClassType(self, ())
        self._given_supertypes: tuple[ClassType, ...] = ()
        self._interned: dict[tuple[Type, ...], ClassType] = {(): self.raw}
        self._ancestors: dict[ClassSymbol, None] | None = None
        self._outside_ancestors: tuple[ClassSymbol, ...] = ()
        self._views: dict[ClassSymbol, ClassType] = {}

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
        self._given_supertypes = tuple(supertypes)

    def find_parameters(self) -> tuple[TypeVariable, ...]:
        return ()

    def find_supertypes(self) -> tuple[ClassType, ...]:
        return self._given_supertypes

    def declared_classes(self) -> Mapping[str, ClassSymbol]:
        return {}

    def member_classes(self, steps: int = INHERITANCE_STEPS) -> MemberClasses[ClassSymbol]:
        """Return the member classes that this class declares or inherits (JLS 8.5)."""
        members: MemberClasses[ClassSymbol] = NO_CLASSES
        for parent in self._given_supertypes:
            members = members.hiding(parent.cls.member_classes(steps))
        return members

    @lazy
    def parameters(self) -> tuple[TypeVariable, ...]:
        return self.find_parameters()

    @property
    def enclosing_instance(self) -> ClassSymbol | None:
        return None if self.flags & STATIC else self.outer

    @lazy
    def all_parameters(self) -> tuple[TypeVariable, ...]:
        outer = self.enclosing_instance
        return outer.all_parameters + self.parameters if outer else self.parameters

    @lazy
    def this_type(self) -> ClassType:
        return self.of(self.all_parameters)

    @lazy
    def supertypes(self) -> tuple[ClassType, ...]:
        """Return the direct supertypes, with the superclass first."""
        return self.find_supertypes()

    @lazy
    def superclass(self) -> ClassType:
        for supertype in self.supertypes[:1]:
            # Only the `extends` clause tells a library's class from a library's interface.
            is_class = self.writes_superclass or not self.name if supertype.cls.is_library else True
            if is_class and not supertype.cls.is_interface:
                return supertype
        return self.system.object

    @lazy
    def ancestors(self) -> Mapping[ClassSymbol, None]:
        """Return the class itself, its superclasses, their interfaces and Object, as a set in that order."""
        root = self.system.object.cls
        for cls in parents_first(self, _direct_parents, lambda each: each._ancestors is not None):
            found: dict[ClassSymbol, None] = {cls: None}
            outside = [] if cls.is_in_project else [cls]
            for parent in _direct_parents(cls):
                found.update(parent._ancestors or {})
                outside += parent._outside_ancestors
            found[root] = found.pop(root, None)
            cls._ancestors, cls._outside_ancestors = found, tuple(dict.fromkeys(outside))
        return self._ancestors or {}

    @lazy
    def outside_ancestors(self) -> tuple[ClassSymbol, ...]:
        """Return the ancestors that are not the project's. Object is among them only where it is written."""
        return self._outside_ancestors if self.ancestors else ()

    @lazy
    def library_ancestors(self) -> tuple[ClassSymbol, ...]:
        """Return the ancestors whose members we cannot see. A library's class is its own ancestor."""
        return tuple([each for each in self.outside_ancestors if each.is_library])

    def view_of(self, ancestor: ClassSymbol) -> ClassType | None:
        """Return an ancestor with the type arguments that it has inside this class, or None if it is no ancestor."""
        view = self._views.get(ancestor)
        if view or ancestor not in self.ancestors:
            return view
        if not ancestor.all_parameters and not ancestor.is_library:
            return ancestor.raw
        path, cls = [], self
        while cls is not ancestor and ancestor not in cls._views:
            parent = next(each for each in cls.supertypes if ancestor in each.cls.ancestors)
            path.append((cls, parent))
            cls = parent.cls
        view = cls._views.get(ancestor, ancestor.this_type)
        for cls, parent in reversed(path):
            if parent.cls is ancestor:
                view = parent
            else:
                view = ancestor.raw if parent.is_raw else _substitute_arguments(view, parent.substitution)
            cls._views[ancestor] = view
        return view

    def inherits(self, flags: int, owner: ClassSymbol) -> bool:
        """Say whether a member of the ancestor `owner` with these flags is inherited."""
        if flags & (PUBLIC | PROTECTED):
            return True
        return not flags & PRIVATE and (owner.package == self.package or self.is_intersection)


def _direct_parents(cls: ClassSymbol) -> list[ClassSymbol]:
    return [supertype.cls for supertype in cls.supertypes]


def may_be_one_class(one: ClassSymbol, other: ClassSymbol) -> bool:
    """Two symbols may be one library class whose name is spelt out to different lengths, or copies of one class."""
    if one.name != other.name:
        return False
    if one.is_library and other.is_library:
        return f".{one.id}".endswith(f".{other.id}") or f".{other.id}".endswith(f".{one.id}")
    return "@" in one.id and one.id.partition("@")[0] == other.id.partition("@")[0]


def substitute(original: Type, substitution: Mapping[Type, Type]) -> Type:
    if not original.has_variables:
        return original
    if type(original) is ClassType:
        return original.cls.of(tuple([substitute(argument, substitution) for argument in original.arguments]))
    if type(original) is ArrayType:
        return substitute(original.element, substitution).array
    if type(original) is Wildcard:
        if original.upper:
            return substitute(original.upper, substitution).extends_wildcard
        return substitute(original.lower, substitution).super_wildcard if original.lower else original
    return substitution.get(original, original)


def _substitute_arguments(original: ClassType, substitution: Mapping[Type, Type]) -> ClassType:
    return original.cls.of(tuple([substitute(argument, substitution) for argument in original.arguments]))


def erasure(original: Type) -> Type:
    """Return the type without type arguments and type variables (JLS 4.6)."""
    while type(original) is TypeVariable:
        original = original.bound
    if type(original) is ClassType:
        return erasure(original.cls.supertypes[0]) if original.cls.is_intersection else original.cls.raw
    return erasure(original.element).array if type(original) is ArrayType else original


def upper_bound(original: Type) -> Type:
    while type(original) is TypeVariable:
        original = original.bound
    return original


def as_super(subtype: Type, cls: ClassSymbol) -> ClassType | None:
    """Find `cls` among a type's supertypes. For a List<String> and Iterable, that gives Iterable<String>."""
    if type(subtype) is not ClassType:
        subtype = upper_bound(subtype)
        if type(subtype) is not ClassType:
            return None
    if subtype.has_wildcards:
        subtype = subtype.captured
    if subtype.cls is cls:
        return subtype
    if cls not in subtype.cls.ancestors:
        return None
    view = subtype.cls.view_of(cls)
    if view is None or not view.arguments or not subtype.cls.all_parameters:
        return view
    if not subtype.arguments:
        return cls.raw
    known = subtype.known_supertypes
    if cls not in known:
        known[cls] = _substitute_arguments(view, subtype.substitution)
    return known[cls]


def parts_of(whole: Type) -> Iterator[Type]:
    """Yield the type and every type that is written inside it."""
    pending = [whole]
    while pending:
        part = pending.pop()
        yield part
        if type(part) is ClassType:
            pending += reversed(part.arguments)
        elif type(part) is ArrayType:
            pending.append(part.element)
        elif type(part) is Wildcard and (bound := part.upper or part.lower):
            pending.append(bound)


def variables_in(whole: Type) -> list[InferenceVariable]:
    return [part for part in parts_of(whole) if type(part) is InferenceVariable] if whole.open else []
