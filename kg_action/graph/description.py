"""What a file says beyond its references: annotations with their arguments, signatures, and the values that it passes.

A value is kept as it is written, with its names bound. Nothing is evaluated, so no description holds a fact of another
file that could go stale. Questions need little of this, so it is stored as tagged tuples, and typed when it is read.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from kg_action.graph import ids
from kg_action.graph.references import Binding, Places


class Operation(NamedTuple):
    """The operators stand between the operands, and are applied from the left."""

    operands: "list[Value]"
    operators: list[str]


class OneOf(NamedTuple):
    values: "list[Value]"


class Array(NamedTuple):
    values: "list[Value]"


class FieldValue(NamedTuple):
    field: str  # Its class is `?` if that is unknown.
    on: "Value" = None


class LocalValue(NamedTuple):
    number: int


class ParameterValue(NamedTuple):
    member: str
    position: int


class Result(NamedTuple):
    """This is what one of the file's calls returns or creates."""

    call: int


class ClassValue(NamedTuple):
    cls: str


class FunctionValue(NamedTuple):
    """This is one of the file's lambdas and method references. They are numbered from 1."""

    number: int


class FunctionParameter(NamedTuple):
    function: int
    position: int


class This(NamedTuple):
    cls: str


class Element(NamedTuple):
    """This is an element of an array, or the variable of a loop over something."""

    of: "Value"
    loop: int = 0  # This tells the loops of a file apart.


class Case(NamedTuple):
    """A `switch` gives the value if its selector is one of the labels. Its default has none."""

    value: "Value"
    selector: "Value"
    labels: "list[Value]"


class Annotation(NamedTuple):
    type: str
    elements: "dict[str, Value]"
    line: int
    digest: int = 0  # This changes with the tokens of its arguments.


# Any other expression is None.
Value = (
    str
    | int
    | Operation
    | OneOf
    | Array
    | FieldValue
    | LocalValue
    | ParameterValue
    | Result
    | ClassValue
    | FunctionValue
    | FunctionParameter
    | This
    | Element
    | Case
    | Annotation
    | None
)


def fields_in(value: Value) -> Iterator[str]:
    """Yield the id of a field each time that a value names it."""
    match value:
        case FieldValue():
            yield value.field
        case Annotation():
            yield from (field for each in value.elements.values() for field in fields_in(each))
        case Operation(operands=parts) | OneOf(values=parts) | Array(values=parts):
            yield from (field for each in parts for field in fields_in(each))


class DescribedCall(NamedTuple):
    """Types are spelt as the receivers of references are."""

    source: str
    line: int
    name: str  # A constructor has the name `<init>`.
    receiver: str
    on: Value
    arguments: list[Value]
    types: list[str]
    targets: list[str]  # These are not stored, since the file's references hold them.


class DescribedFunction(NamedTuple):
    """This is a lambda, or else a reference to the method `name`, on a value or on its own first parameter."""

    source: str
    around: int  # This is the number of the lambda in which it stands, or 0.
    first_line: int
    last_line: int
    interface: str  # This is empty where its target is unknown.
    calls: list[int]  # These stand in it, and in no lambda inside it.
    results: list[Value]
    name: str = ""
    receiver: str = ""
    on: Value = None


class Assignment(NamedTuple):
    """The member assigns the value to a field. A field's initializer is no such member."""

    source: str
    field: FieldValue
    value: Value


class Parameter(NamedTuple):
    name: str
    type: str
    annotations: list[Annotation]


class Declaration(NamedTuple):
    signature: str = ""  # This is all that is written before the body or the value, without annotations.
    digest: int = 0  # This changes with its tokens, except for its annotations and, in a type, its members.
    annotations: list[Annotation] = []  # noqa: RUF012 (nothing changes a description)
    type: str = ""  # This is a field's type, or what a method returns.
    parameters: list[Parameter] = []  # noqa: RUF012
    values: list[Value] = []  # noqa: RUF012 (all that the file stores in a field, or that a method returns)


_KINDS: tuple[Any, ...] = (
    *(Operation, OneOf, Array, FieldValue, LocalValue, ParameterValue, Result, ClassValue, Annotation),
    *(Parameter, Declaration, FunctionValue, FunctionParameter, This, Element, Case, DescribedFunction, Assignment),
)
# A stored value is a tuple of one of these tags and the fields of its class.
OPERATION, ONE_OF, ARRAY, FIELD_VALUE, LOCAL_VALUE, PARAMETER_VALUE, RESULT, CLASS_VALUE, ANNOTATION = range(9)
PARAMETER, DECLARATION, FUNCTION_VALUE, FUNCTION_PARAMETER, THIS, ELEMENT, CASE, FUNCTION, ASSIGNMENT = range(9, 18)

Plain = str | int | tuple[Any, ...] | None
PlainCall = tuple[str, int, str, str, tuple[str, ...]]  # This is a source, a line, a name, a receiver and types.
CALL_WIDTH = 5


class PlainBodies(NamedTuple):
    calls: Sequence[PlainCall] = ()
    passed: Sequence[tuple[Plain, list[Plain]]] = ()  # Each call has the value that it is made on, and its arguments.
    locals: Sequence[list[Plain]] = ()
    functions: Sequence[Plain] = ()
    assignments: Sequence[Plain] = ()


class PlainDescription(NamedTuple):
    wildcard_imports: Sequence[str] = ()
    declarations: Mapping[str, Plain] = {}
    # Each type has the names of its fields and initializer blocks, in the order in which they are written.
    field_order: Mapping[str, Sequence[str]] = {}
    descriptor_digest: int = 0  # This changes with the tokens of a file that describes a module or a package.
    creations: Mapping[str, int] = {}  # Each anonymous class has the call that creates its object.
    load_bodies: Callable[[], PlainBodies] = PlainBodies  # They are the larger part, and many readers need none of it.


class CallsByName(Protocol):
    def calls_named(self, name: str) -> Iterable[tuple[Binding, Places]]: ...


class Description:
    def __init__(self, plain: PlainDescription, references: CallsByName) -> None:
        self.wildcard_imports = plain.wildcard_imports
        self.field_order = plain.field_order
        self.descriptor_digest = plain.descriptor_digest
        self.creations = plain.creations
        self.plain = plain
        self._references = references
        self._declarations: dict[str, Declaration] = {}
        self._calls: dict[int, DescribedCall] = {}
        self._bindings: dict[str, dict[tuple[str, int], list[Binding]]] = {}

    @cached_property
    def bodies(self) -> PlainBodies:
        return self.plain.load_bodies()

    @cached_property
    def call_numbers(self) -> dict[tuple[str, int], list[int]]:
        """List the calls by their name and line."""
        numbers: dict[tuple[str, int], list[int]] = {}
        for number, (_, line, name, _, _) in enumerate(self.bodies.calls):
            numbers.setdefault((name, line), []).append(number)
        return numbers

    @cached_property
    def functions(self) -> dict[int, DescribedFunction]:
        return dict(enumerate(map(_typed, self.bodies.functions), 1))

    @cached_property
    def assignments(self) -> list[Assignment]:
        return list(map(_typed, self.bodies.assignments))

    def call_in(self, reference: DescribedFunction) -> DescribedCall:
        """Return the call that a method reference makes. It passes nothing that can be seen."""
        source, _, line, _, _, _, _, name, receiver, on = reference
        named = self._bindings_named(name).get((source, line), [])
        targets = {each.target for each in named if each.receiver == receiver} or {each.target for each in named}
        return DescribedCall(source, line, name, receiver, on, [], [], sorted(targets))

    def declaration(self, node_id: str) -> Declaration:
        if node_id not in self._declarations:
            self._declarations[node_id] = _typed(self.plain.declarations.get(node_id)) or Declaration()
        return self._declarations[node_id]

    def call(self, number: int) -> DescribedCall:
        if number not in self._calls:
            (source, line, name, receiver, types), (on, arguments) = (
                self.bodies.calls[number],
                self.bodies.passed[number],
            )
            targets = _targets(self._bindings_named(name).get((source, line), []), receiver, len(arguments))
            self._calls[number] = DescribedCall(
                source, line, name, receiver, _typed(on), _typed(arguments), list(types), targets
            )
        return self._calls[number]

    def calls_at(self, name: str, line: int) -> list[DescribedCall]:
        return [self.call(number) for number in self.call_numbers.get((name, line), ())]

    def calls_on_results_of(self, numbers: Container[int]) -> list[int]:
        ons = enumerate(on for on, _ in self.bodies.passed)
        return [number for number, on in ons if type(on) is tuple and on[0] == RESULT and on[1] in numbers]

    def values_of(self, local: LocalValue) -> list[Value]:
        values: list[Value] = _typed(self.bodies.locals[local.number])
        return values

    def _bindings_named(self, name: str) -> dict[tuple[str, int], list[Binding]]:
        if name not in self._bindings:
            by_place = self._bindings[name] = {}
            for binding, places in self._references.calls_named(name):
                for place in dict.fromkeys(places):
                    by_place.setdefault(place, []).append(binding)
        return self._bindings[name]


def _targets(on_its_line: list[Binding], receiver: str, arity: int) -> list[str]:
    """Several calls of one name may share a line. Their receivers and their numbers of arguments tell most apart."""
    if len(on_its_line) == 1:
        return [on_its_line[0].target]
    bindings = [each for each in on_its_line if each.receiver == receiver] or on_its_line
    fitting = [each for each in bindings if len(ids.parameter_types(each.target)) == arity]
    return sorted({each.target for each in fitting or bindings})


def _typed(data: Any) -> Any:
    if type(data) is tuple:
        return _KINDS[data[0]](*map(_typed, data[1:]))
    if type(data) is list:
        return list(map(_typed, data))
    return {key: _typed(each) for key, each in data.items()} if type(data) is dict else data
