"""Say which calls a loop repeats. A description has no statements, so these are the calls that use its variable."""

from kg_action.graph.description import (
    Array,
    Case,
    Element,
    FieldValue,
    FunctionValue,
    LocalValue,
    OneOf,
    Operation,
    Result,
    Value,
)
from kg_action.store.flows import Flow

_MOST_PASSES = 6
_Loops = dict[str, Element]  # An outer loop comes before those inside it.


def loop_key(element: Element) -> str:
    return repr(element)  # A value may hold lists, and equals one of another type with the same fields.


class Loops:
    """These are the loops of one file."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._description = flow.description
        self._found: dict[tuple[type, int], _Loops] = {}
        self._settled: set[str] = set()

    def calls_in(self, member: str, function: int) -> list[int]:
        if function:
            return self._description.functions[function].calls
        return [number for number in self._flow.calls_of(member) if not self._flow.function_around(number)]

    def around(self, member: str, value: Value) -> _Loops:
        """Return the loops on whose variables a value of the member depends."""
        if member not in self._settled:
            self._settled.add(member)
            self._settle(member)
        return self._of(value, [])

    def _settle(self, member: str) -> None:
        """A variable may be assigned after a call reads it, so this goes round until nothing is added."""
        written = (number for number in self._flow.calls_of(member) if number >= 0)
        names: list[Result | LocalValue | FunctionValue] = list(map(Result, written))
        for _ in range(_MOST_PASSES):
            is_changed = False
            for name in names:
                loops = {key: loop for part in self._parts(name) for key, loop in self._of(part, names).items()}
                is_changed |= loops.keys() != self._found.get((type(name), name[0]), {}).keys()
                self._found[type(name), name[0]] = loops
            if not is_changed:
                break

    def _parts(self, name: Result | LocalValue | FunctionValue) -> list[Value]:
        if isinstance(name, LocalValue):
            return self._description.values_of(name)
        if isinstance(name, Result):
            call = self._description.call(name.call)
            return [call.on, *call.arguments]
        function = self._description.functions[name.number]
        return [function.on, *function.results, *map(Result, function.calls)]

    def _of(self, value: Value, names: list[Result | LocalValue | FunctionValue]) -> _Loops:
        """Add the variables and lambdas that are new to `names`."""
        loops: _Loops = {}
        waiting = [value]
        for each in waiting:
            match each:
                case Result() | LocalValue() | FunctionValue():
                    if (type(each), each[0]) not in self._found:
                        self._found[type(each), each[0]] = {}
                        names.append(each)
                    loops = self._found[type(each), each[0]] | loops
                case Element():
                    loops = {loop_key(each): each} | loops
                    waiting.append(each.of)
                case Operation(operands=parts) | OneOf(values=parts) | Array(values=parts):
                    waiting += parts
                case FieldValue():
                    waiting.append(each.on)
                case Case():
                    waiting += [each.value, each.selector]
        return loops
