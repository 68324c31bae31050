"""Types (JLS 4). They are interned, so `is` compares them and they serve as keys."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from kg_action.java.resolve.lazy import lazy

if TYPE_CHECKING:
    from kg_action.java.resolve.symbols import ClassSymbol


class Type:
    # An inference variable that the type mentions. It keeps the type interned, and both are freed together.
    open: InferenceVariable | None = None
    has_variables = False  # Whether substitution could change the type.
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


class ClassType(Type):
    """`arguments` starts with those of the enclosing classes, for an inner class. A raw type has none."""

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
    def bindings(self) -> dict[Type, Type]:
        return dict(zip(self.cls.all_parameters, self.arguments, strict=False))

    @lazy
    def captured(self) -> ClassType:
        """JLS 5.1.10, but once per type and not per expression, which lets equal calls share their result."""
        parameters = self.cls.all_parameters

        def capture(position: int, wildcard: Wildcard) -> Type:
            def bound() -> Type:
                index = self.cls.index
                if position >= len(parameters) or self.open:
                    return wildcard.upper or index.object
                declared = substitute(parameters[position].bound, self.captured.bindings)
                return index.meet([wildcard.upper, declared]) if wildcard.upper else declared

            if wildcard.open:
                return wildcard.upper or wildcard.lower or wildcard
            return TypeVariable("capture", bound, wildcard.lower)

        arguments = [capture(i, each) if type(each) is Wildcard else each for i, each in enumerate(self.arguments)]
        return self.cls.of(tuple(arguments))

    @lazy
    def supertypes(self) -> dict[ClassSymbol, ClassType | None]:
        """The memo of `as_super`."""
        return {}


class ArrayType(Type):
    def __init__(self, element: Type) -> None:
        self.element = element
        self.open = element.open
        self.has_variables = element.has_variables
        self.size = element.size + 1


class Wildcard(Type):
    def __init__(self, upper: Type | None, lower: Type | None) -> None:
        self.upper = upper
        self.lower = lower
        if bound := upper or lower:
            self.open = bound.open
            self.has_variables = bound.has_variables
            self.size = bound.size


UNBOUNDED = Wildcard(None, None)


class TypeVariable(Type):
    has_variables = True

    def __init__(self, name: str, find_bound: Callable[[], Type], lower: Type | None = None) -> None:
        self.name = name
        self.lower = lower
        self._find_bound = find_bound

    @lazy
    def bound(self) -> Type:
        return self._find_bound()


class InferenceVariable(Type):
    """A type argument that is being worked out (JLS 18.1.1)."""

    has_variables = True

    def __init__(self) -> None:
        self.open = self
        self.equal: list[Type] = []
        self.lower: list[Type] = []
        self.upper: list[Type] = []
        self.instance: Type | None = None
        self.is_resolving = False
        self.interned: dict[Any, ClassType] = {}


class Unknown(Type):
    """A value whose type a library decides. It can be one of ours only through the library's generics."""

    def __init__(
        self,
        clues: tuple[ClassType, ...] = (),
        guess: Type | None = None,
        *,
        may_be_ours: bool = True,
        is_named: bool = False,
        maker: ClassSymbol | None = None,
        names_class: bool = False,
        is_imported_call: bool = False,
        is_assertion: bool = False,
    ) -> None:
        self.clues = clues  # Our types that went into the library on the way here, likeliest first.
        self.guess = guess  # The type, if the call that gave it is of the kind that hands back what it is given.
        self.may_be_ours = may_be_ours
        self.is_named = is_named  # The guess was spelt out, by a class literal or a type argument.
        self.maker = maker  # The library class whose static member gave the value.
        self.names_class = names_class  # Then this is no value, but the name of `maker` before a dot.
        self.is_imported_call = is_imported_call
        self.is_assertion = is_assertion


UNKNOWN = Unknown()
FOREIGN = Unknown(may_be_ours=False)
IMPORTED = Unknown(may_be_ours=False)  # Stands in for the receiver of a call that has none.


def substitute(original: Type, bindings: Mapping[Type, Type]) -> Type:
    if not original.has_variables:
        return original
    if type(original) is ClassType:
        return original.cls.of(tuple([substitute(argument, bindings) for argument in original.arguments]))
    if type(original) is ArrayType:
        return substitute(original.element, bindings).array
    if type(original) is Wildcard:
        if original.upper:
            return substitute(original.upper, bindings).extends_wildcard
        return substitute(original.lower, bindings).super_wildcard if original.lower else original
    return bindings.get(original, original)


def erasure(original: Type) -> Type:
    """JLS 4.6."""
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
    """The parameterization of `cls` among a type's supertypes: Iterable<String> for a List<String>."""
    if type(subtype) is not ClassType:
        subtype = upper_bound(subtype)
        if type(subtype) is not ClassType:
            return None
    if subtype.has_wildcards:
        subtype = subtype.captured
    if subtype.cls is cls:
        return subtype
    view = subtype.cls.ancestors.get(cls)
    if view is None or not view.arguments or not subtype.cls.all_parameters:
        return view
    if not subtype.arguments:
        return cls.raw
    known = subtype.supertypes
    if cls not in known:
        known[cls] = cls.of(tuple([substitute(argument, subtype.bindings) for argument in view.arguments]))
    return known[cls]


def parts_of(whole: Type) -> Iterator[Type]:
    """The type and all that is written inside it."""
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
