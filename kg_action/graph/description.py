"""What a file says beyond its references: annotations with their arguments, signatures, and the values that it passes.

A value is kept as it is written, with its names bound. Nothing is evaluated, so no description holds a fact of another
file that could go stale. The gate needs none of this, so a file is described only when a question first asks.
"""

from typing import Any, NamedTuple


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


class Annotation(NamedTuple):
    type: str
    elements: "dict[str, Value]"
    line: int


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
    | Annotation
    | None
)


class Call(NamedTuple):
    """Types are spelt as the receivers of references are."""

    source: str
    line: int
    name: str  # A constructor has the name `<init>`.
    receiver: str
    on: Value
    arguments: list[Value]
    types: list[str]
    targets: list[str]


class Parameter(NamedTuple):
    name: str
    type: str
    annotations: list[Annotation]


class Declaration(NamedTuple):
    flags: int
    annotations: list[Annotation]
    type: str = ""  # This is a field's type, or what a method returns.
    parameters: list[Parameter] = []  # noqa: RUF012 (nothing changes a description)
    values: list[Value] = []  # noqa: RUF012 (all that the file stores in a field, or that a method returns)


_RECORDS: tuple[Any, ...] = (
    *(Operation, OneOf, Array, FieldValue, LocalValue, ParameterValue, Result, ClassValue, Annotation),
    *(Call, Parameter, Declaration),
)
_TAGS = {kind: tag for tag, kind in enumerate(_RECORDS)}


class Description(NamedTuple):
    """The parts stay plain data until they are asked for, because a question needs few of them."""

    wildcard_imports: list[str]
    declarations: dict[str, object]
    calls: list[object]
    call_numbers: dict[tuple[str, int], list[int]]  # The calls are listed by their name and line.
    locals: list[object]

    @classmethod
    def of(
        cls, wildcards: list[str], declarations: dict[str, Declaration], calls: list[Call], locals_: list[list[Value]]
    ) -> "Description":
        numbers: dict[tuple[str, int], list[int]] = {}
        for number, call in enumerate(calls):
            numbers.setdefault((call.name, call.line), []).append(number)
        return cls(wildcards, _plain(declarations), _plain(calls), numbers, _plain(locals_))

    def declaration(self, node_id: str) -> Declaration:
        return _typed(self.declarations.get(node_id)) or Declaration(0, [])

    def call(self, number: int) -> Call:
        call: Call = _typed(self.calls[number])
        return call

    def calls_at(self, name: str, line: int) -> list[Call]:
        return [self.call(number) for number in self.call_numbers.get((name, line), ())]

    def values_of(self, local: LocalValue) -> list[Value]:
        values: list[Value] = _typed(self.locals[local.number])
        return values


def _plain(data: Any) -> Any:
    if isinstance(data, tuple):
        return (_TAGS[type(data)], *map(_plain, data))
    if type(data) is list:
        return list(map(_plain, data))
    return {key: _plain(each) for key, each in data.items()} if type(data) is dict else data


def _typed(data: Any) -> Any:
    if type(data) is tuple:
        return _RECORDS[data[0]](*map(_typed, data[1:]))
    if type(data) is list:
        return list(map(_typed, data))
    return {key: _typed(each) for key, each in data.items()} if type(data) is dict else data
