"""The types of values that come from a library, whose signatures we lack.

A library cannot name the project's classes, so it returns one only through its generics, as in `mock(Cart.class)`.
An unknown type therefore lists its candidates: the project's types that went into the library on the way to it.
"""

from typing import NamedTuple, final

from kg_action.java.model.types import ClassSymbol, ClassType, Type


class Guess(NamedTuple):
    """Some calls usually hand back what they are given, and this is the type that they were given."""

    type: Type
    is_spelt_out: bool  # A class literal or a type argument named it.


class Unknown(Type):
    def __init__(
        self, candidates: tuple[ClassType, ...] = (), guess: Guess | None = None, *, may_be_in_project: bool = True
    ) -> None:
        self.candidates = candidates  # The likeliest comes first.
        self.guess = guess
        self.may_be_in_project = may_be_in_project


@final
class LibraryClassName(Unknown):
    """This is no value, but the name of a library's class before a dot."""

    def __init__(self, cls: ClassSymbol) -> None:
        # The static members of a generated subtype, such as `ImmutableVoyage.builder()`, lead to its supertype.
        super().__init__(cls.supertypes, may_be_in_project=bool(cls.supertypes))
        self.cls = cls


@final
class StaticResult(Unknown):
    """A static member of the library class `owner` gave this value. A statically imported method has no owner."""

    def __init__(
        self,
        owner: ClassSymbol | None,
        candidates: tuple[ClassType, ...] = (),
        guess: Guess | None = None,
        *,
        may_be_in_project: bool = False,
    ) -> None:
        super().__init__(candidates, guess, may_be_in_project=may_be_in_project)
        self.owner = owner


@final
class FluentAssertion(Unknown):
    """This is a link of a chain like `assertThat(cart).isEmpty()`. Its methods only share the names of the cart's."""


@final
class ThrowingCallback(Unknown):
    """This is the parameter of a method like `assertThrows`, which runs code that takes no arguments."""


UNKNOWN = Unknown()
LIBRARY_VALUE = Unknown(may_be_in_project=False)
NO_RECEIVER = Unknown(may_be_in_project=False)  # This stands in for the receiver of an unqualified call.
