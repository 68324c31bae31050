"""Index one file's description by value: where each local, parameter, field, result and lambda goes next.

A call is known by its number. The call that a method reference makes has the negative of that function's number.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from kg_action.graph import description as tags
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall, Description, FieldValue, Value

# A value goes to one of these. A use's number is that of the call, the local, the assignment or the lambda.
RECEIVER, ARGUMENT, LOCAL, ASSIGNED, RETURNED, LAMBDA_RESULT = range(6)
_TAGS: dict[type, int] = {
    FieldValue: tags.FIELD_VALUE,
    tags.LocalValue: tags.LOCAL_VALUE,
    tags.ParameterValue: tags.PARAMETER_VALUE,
    tags.Result: tags.RESULT,
    tags.FunctionValue: tags.FUNCTION_VALUE,
    tags.FunctionParameter: tags.FUNCTION_PARAMETER,
    tags.This: tags.THIS,
}

Name = tuple[Any, ...]  # This is a value with its tag, since values of two kinds may be equal as tuples.


class Use(NamedTuple):
    kind: int
    number: int = 0
    position: int = 0
    member: str = ""  # This is the method that returns the value, or the field that starts with it.
    is_of_element: bool = False  # What goes there is an element of the value.


def name_of(value: Value) -> Name:
    """Return an empty name for what is no single variable, result or function."""
    if type(value) is FieldValue:
        return tags.FIELD_VALUE, value.field
    return (_TAGS[type(value)], *value) if isinstance(value, tuple) and type(value) in _TAGS else ()


class Flow:
    def __init__(self, description: Description) -> None:
        self.description = description
        self._calls: dict[int, DescribedCall] = {}

    def call(self, number: int) -> DescribedCall:
        """A static call is made on no value. The description has its class's name there, taken for a field."""
        if number not in self._calls:
            description = self.description
            call = description.call(number) if number >= 0 else self._call_in_reference(-number)
            is_static = type(call.on) is FieldValue and ids.member_key(call.on.field) == ids.type_name(call.receiver)
            self._calls[number] = call._replace(on=None) if is_static else call
        return self._calls[number]

    def function_around(self, number: int) -> int:
        """Return the innermost lambda or method reference that makes the call, or 0."""
        return self._functions_around.get(number, 0) if number >= 0 else -number

    def calls_at(self, source: str, name: str, line: int) -> list[int]:
        calls = self.description.bodies.calls
        written = [each for each in self.description.call_numbers.get((name, line), ()) if calls[each][0] == source]
        return written + self._references.get((source, name, line), [])

    def calls_of(self, source: str) -> list[int]:
        return self._calls_by_source.get(source, [])

    def functions_of(self, source: str) -> list[int]:
        return [number for number, _ in self._functions_by_source.get(source, ())]

    def source_of(self, local: tags.LocalValue) -> str:
        """Return the member that makes a call on the local or with it, which is the one that declares it."""
        uses = (use for use in self.uses_of(name_of(local)) if use.kind in (RECEIVER, ARGUMENT))
        return next((self.call(use.number).source for use in uses), "")

    def is_assigned(self, field: str) -> bool:
        return any(each.field.field == field for each in self.description.assignments)

    def functions_on(self, source: str, line: int) -> list[int]:
        """Return the functions in which a name on that line may stand. 0 is the member itself."""
        around = [
            (number, each)
            for number, each in self._functions_by_source.get(source, ())
            if each.first_line <= line <= each.last_line
        ]
        inside = [number for number, each in around if each.first_line < line]
        return [*(inside[-1:] or [0]), *(number for number, each in around if each.first_line == line)]

    def uses_of(self, name: Name) -> list[Use]:
        """A collection or an array counts as what it holds."""
        return self._uses.get(name, [])

    def assignments_in(self, source: str) -> list[tags.Assignment]:
        return self._assignments.get(source, [])

    def _call_in_reference(self, number: int) -> DescribedCall:
        """A method reference passes its own parameters on. The first is the receiver if no value is."""
        call = self.description.call_in(self.description.functions[number])
        first = int(type(call.on) is tags.FunctionParameter and call.on.function == number)
        arity = max((len(ids.parameter_types(each)) for each in call.targets), default=0)
        passed: list[Value] = [tags.FunctionParameter(number, first + each) for each in range(arity)]
        return call._replace(arguments=passed, types=[""] * arity)

    @cached_property
    def anonymous_classes(self) -> dict[int, str]:
        return {number: cls for cls, number in self.description.creations.items()}

    @cached_property
    def _functions_around(self) -> dict[int, int]:
        return {call: number for number, each in self.description.functions.items() for call in each.calls}

    @cached_property
    def _references(self) -> dict[tuple[str, str, int], list[int]]:
        found: dict[tuple[str, str, int], list[int]] = {}
        for number, each in self.description.functions.items():
            if each.name:
                found.setdefault((each.source, each.name, each.first_line), []).append(-number)
        return found

    @cached_property
    def _functions_by_source(self) -> dict[str, list[tuple[int, tags.DescribedFunction]]]:
        found: dict[str, list[tuple[int, tags.DescribedFunction]]] = {}
        for number, each in self.description.functions.items():
            found.setdefault(each.source, []).append((number, each))
        return found

    @cached_property
    def _calls_by_source(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for number, call in enumerate(self.description.bodies.calls):
            found.setdefault(call[0], []).append(number)
        for (source, _, _), numbers in self._references.items():
            found.setdefault(source, []).extend(numbers)
        return found

    @cached_property
    def _assignments(self) -> dict[str, list[tags.Assignment]]:
        found: dict[str, list[tags.Assignment]] = {}
        for each in self.description.assignments:
            found.setdefault(each.source, []).append(each)
        return found

    @cached_property
    def _uses(self) -> dict[Name, list[Use]]:
        found: dict[Name, list[Use]] = {}
        for value, use in self._values_with_uses():
            waiting = [(value, False)]
            for each, is_element in waiting:
                if type(each) is not tuple:
                    continue
                if (tag := each[0]) in (tags.ONE_OF, tags.ARRAY):
                    waiting += [(part, is_element) for part in each[1]]
                elif tag in (tags.ELEMENT, tags.CASE):
                    waiting.append((each[1], is_element or tag == tags.ELEMENT))
                elif tag not in (tags.OPERATION, tags.ANNOTATION):
                    own = Use(*use)._replace(is_of_element=True) if is_element else Use(*use)
                    found.setdefault(each[:2] if tag == tags.FIELD_VALUE else each, []).append(own)
        return found

    def _values_with_uses(self) -> Iterator[tuple[Any, tuple[Any, ...]]]:
        """The values stay in their stored form, since few of them are ever asked for."""
        bodies: Any = self.description.bodies
        declarations: Any = self.description.plain.declarations
        for number, (on, arguments) in enumerate(bodies.passed):
            yield on, (RECEIVER, number)
            yield from ((value, (ARGUMENT, number, position)) for position, value in enumerate(arguments))
        for number, values in enumerate(bodies.locals):
            yield from ((value, (LOCAL, number)) for value in values)
        assigned: dict[str, list[Any]] = {}
        for number, (_, _, field, value) in enumerate(bodies.assignments):
            assigned.setdefault(field[1], []).append(value)
            yield value, (ASSIGNED, number)
        for member, declaration in declarations.items():
            own = (value for values in declaration[6:] for value in values if value not in assigned.get(member, ()))
            yield from ((value, (RETURNED, 0, 0, member)) for value in own)
        for number, function in enumerate(bodies.functions, 1):
            yield from ((value, (LAMBDA_RESULT, number)) for value in function[7])
            for on in function[10:]:
                yield on, (RECEIVER, -number)
                if on != (first := (tags.FUNCTION_PARAMETER, number, 0)):
                    yield first, (ARGUMENT, -number, 0)
