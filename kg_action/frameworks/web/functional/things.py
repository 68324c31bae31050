"""Stand-ins for what Java values may be. An expression gives a list of things, of which a run has any one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.graph.description import Annotation, DescribedCall, Value

MOST_ALTERNATIVES = 64
MOST_ITEMS = 10_000


@dataclass(eq=False)
class Frame:
    """This is one run of a member, or of one of its lambdas."""

    path: str
    member: str
    this: "Thing | None"
    arguments: "Sequence[Lazy]" = ()
    function: int = 0
    around: "Scope | None" = None  # A lambda or an anonymous class sees the variables of this.
    results: "dict[tuple[object, ...], list[Thing]]" = field(default_factory=dict)
    open_locals: "dict[int, list[Thing]]" = field(default_factory=dict)


class Scope(NamedTuple):
    """This is a frame in one turn of each of its loops. A turn has a number and the value of the loop's variable."""

    frame: Frame
    turns: "Mapping[str, tuple[int, Thing]]"


@dataclass(frozen=True)
class Constant:
    """This is a library's constant, such as `HttpMethod.GET`."""

    name: str


@dataclass(frozen=True)
class ClassObject:
    cls: str


@dataclass(eq=False)
class AnnotationObject:
    path: str
    annotation: Annotation


@dataclass(eq=False)
class Instance:
    """This is an object of one of the project's classes. If it is not seen to be made, a container filled it."""

    cls: str
    is_made: bool = False
    around: Scope | None = None
    name: str = ""  # An enum constant has one.
    stored: "dict[str, list[Lazy]]" = field(default_factory=dict)
    fields_read: set[str] = field(default_factory=set)
    writers: set[str] = field(default_factory=set)  # These members have stored their values.


@dataclass(eq=False)
class Function:
    scope: Scope
    number: int


@dataclass(eq=False)
class Bag:
    """This is a collection, an array, a stream or an optional."""

    items: "list[Thing]"
    is_split: bool = False  # It holds the parts of a text, which code takes by their position.
    is_list_of_texts: bool = False  # A description does not show whether code loops over this array, or picks from it.


@dataclass(eq=False)
class Table:
    values: "dict[Thing, list[Thing]]"


@dataclass(frozen=True)
class Predicate:
    """This is a conjunction of request predicates. A disjunction is a list of them."""

    verb: str = ""
    paths: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    may_test_path: bool = False  # The project's own code decides, and may look at the path.
    is_unread: bool = False  # It may be any predicate, so even one that takes a prefix.
    is_guess: bool = False


class Branch(NamedTuple):
    """A request that meets one of the predicates goes to the targets, which are handlers or else routers."""

    predicates: list[Predicate]
    targets: "list[Thing]"
    turns: Mapping[object, int]
    call: "Call"
    is_route: bool = False


@dataclass(eq=False)
class Router:
    """A builder and the router function that it builds are one thing."""

    branches: list[Branch] = field(default_factory=list)
    is_documented: bool = False  # Springdoc's builder takes a last argument that describes the operation.
    is_nested: bool = False
    is_served: bool = False


Thing = str | int | Constant | ClassObject | AnnotationObject | Instance | Function | Bag | Table | Predicate | Router
Lazy = Callable[[], list[Thing]]  # An argument is worked out only if something needs it.


class Call(NamedTuple):
    scope: Scope
    written: DescribedCall
    arguments: Sequence[Lazy]

    def argument(self, position: int) -> list[Thing]:
        return self.arguments[position]() if -len(self.arguments) <= position < len(self.arguments) else [UNKNOWN]

    def texts(self, position: int) -> list[str]:
        return [each if type(each) is str else UNKNOWN for each in self.argument(position)]

    def spread(self) -> list[Thing]:
        """Return all arguments, with the items of an array in its place."""
        things = (thing for argument in self.arguments for thing in argument())
        return [item for thing in things for item in (thing.items if type(thing) is Bag else [thing])][:MOST_ITEMS]


class Runner(Protocol):
    """This is what the models of libraries need of the interpreter."""

    turns: Mapping[object, int]

    def evaluate(self, scope: Scope, value: Value) -> list[Thing]: ...

    def apply(self, functions: list[Thing], *arguments: list[Thing]) -> list[Thing]: ...

    def run(self, frame: Frame) -> list[Thing]: ...


def by_name(beans: list[Thing]) -> Table:
    """A container gives beans under their names, of which only this is known: they differ."""
    return Table({Bag([]): [bean] for bean in beans})


def known(things: list[Thing]) -> Lazy:
    return lambda: things


def distinct(things: Iterable[Thing]) -> list[Thing]:
    return list(dict.fromkeys(things))


def few(things: Iterable[Thing]) -> list[Thing]:
    """Take texts of which there may be very many for unknown."""
    found: dict[Thing, None] = {}
    for count, thing in enumerate(things):
        found[thing] = None
        if count >= MOST_ALTERNATIVES:
            return [UNKNOWN]
    return list(found)
