"""Run members and lambdas on things. A value is worked out only when a route depends on it, and once in each frame."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from functools import cache, partial

from kg_action.cancellation import stop_if_cancelled
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.functional.branches import by_emptiness, cases_taken
from kg_action.frameworks.web.functional.calls import Calls
from kg_action.frameworks.web.functional.containers import CHANGING, items_of
from kg_action.frameworks.web.functional.loops import Loops, loop_key
from kg_action.frameworks.web.functional.strings import concatenated
from kg_action.frameworks.web.functional.things import (
    Bag,
    Call,
    ClassObject,
    Frame,
    Function,
    Instance,
    Lazy,
    Scope,
    Thing,
    distinct,
    known,
)
from kg_action.graph import description as written
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall, Value
from kg_action.store.hierarchy import split_type

# Past these limits every value is unknown. The depth keeps within Python's own.
_DEEPEST = 110
_MOST_RECURSIONS = 7
_STEPS, _STEPS_PER_CALL = 20_000, 40


class Interpreter:
    def __init__(self, code: Code, router_files: Container[str], size: int) -> None:
        """`size` is the number of calls in the files that name the classes of routers."""
        self._store = code.store
        self._router_files = router_files
        self._budget = _STEPS + _STEPS_PER_CALL * size
        self._steps = self._depth = 0
        self._running = Counter[tuple[str, int]]()
        self._loops = cache(lambda path: Loops(code.store.flow_of(path)))
        self.calls = Calls(code, self)
        self.turns: Mapping[object, int] = {}
        self.entered: set[str] = set()
        self.is_cut_short = False

    def start_afresh(self) -> None:
        stop_if_cancelled()
        self._steps, self.entered, self.is_cut_short = 0, set(), False

    def run(self, frame: Frame) -> list[Thing]:
        if not self._step(self._running[code := (frame.member, frame.function)] < _MOST_RECURSIONS):
            return [UNKNOWN]
        self._depth += 1
        self._running[code] += 1
        description, scope = (
            self._store.description_of(frame.path),
            Scope(frame, frame.around.turns if frame.around else {}),
        )
        if frame.function:
            results = description.functions[frame.function].results
        else:
            self.entered.add(frame.member)
            self.calls.objects.note_assignments(scope)
            results = description.declaration(frame.member).values
        is_building = frame.path in self._router_files
        for number in self._loops(frame.path).calls_in(frame.member, frame.function):
            if is_building or self._may_build(description.call(number)):
                self.evaluate(scope, written.Result(number))
        found = self._any_of(scope, results)
        self._depth -= 1
        self._running[code] -= 1
        return found

    def apply(self, functions: list[Thing], *arguments: list[Thing]) -> list[Thing]:
        return distinct(thing for each in functions for thing in self._apply(each, list(map(known, arguments))))

    def evaluate(self, scope: Scope, value: Value) -> list[Thing]:
        if isinstance(value, str | int):
            return [value]
        if not self._step():
            return [UNKNOWN]
        self._depth += 1
        found = self._evaluate(scope, value)
        self._depth -= 1
        return found

    def _step(self, is_allowed: bool = True) -> bool:
        self._steps += 1
        may_go_on = is_allowed and self._steps <= self._budget and self._depth <= _DEEPEST
        self.is_cut_short |= not may_go_on
        return may_go_on

    def _may_build(self, call: DescribedCall) -> bool:
        """Outside the files that name routers, a call whose result is not needed is run only if it may add routes."""
        classes = (split_type(each)[0] for each in (*call.types, *map(ids.owner_of, call.targets)))
        is_building = any(self._store.node(each).file in self._router_files for each in classes)
        return is_building or call.name in CHANGING or call.name == ids.CONSTRUCTOR_NAME

    def _evaluate(self, scope: Scope, value: Value) -> list[Thing]:
        match value:
            case written.Result():
                return self._result(scope, value)
            case written.LocalValue():
                return self._local(scope, value)
            case written.ParameterValue(member, position):
                return _argument(scope, member, 0, position)
            case written.FunctionParameter(function, position):
                return _argument(scope, self._function(scope, function).source, function, position)
            case written.FieldValue():
                return self.calls.objects.read(scope, value)
            case written.This(cls):
                return [self.calls.objects.enclosing(scope, cls)]
            case written.Element():
                return self._element(scope, value)
            case written.Operation():
                return self._operation(scope, value)
            case written.OneOf(values):
                return self._any_of(scope, values)
            case written.Case(inner):
                return self.evaluate(scope, inner)
            case written.Array(values):
                items = [thing for each in values for thing in self.evaluate(scope, each)]
                return [Bag(items, is_list_of_texts=all(type(each) is str for each in items))]
            case written.FunctionValue(number):
                return [Function(scope, number)]
            case written.ClassValue(cls):
                return [ClassObject(cls)]
        return [UNKNOWN]

    def _element(self, scope: Scope, element: written.Element) -> list[Thing]:
        if turn := scope.turns.get(loop_key(element)):
            return [turn[1]]
        things = self.evaluate(scope, element.of)
        return items_of([each for each in things if type(each) is Bag and each.is_list_of_texts]) or [UNKNOWN]

    def _function(self, scope: Scope, number: int) -> written.DescribedFunction:
        return self._store.description_of(scope.frame.path).functions[number]

    def _any_of(self, scope: Scope, values: list[Value]) -> list[Thing]:
        frame, evaluate = scope.frame, partial(self.evaluate, scope)
        if len(values) > 1:
            description = self._store.description_of(frame.path)
            calls = map(description.call, self._loops(frame.path).calls_in(frame.member, frame.function))
            values = by_emptiness(cases_taken(values, evaluate), calls, description, evaluate)
        return distinct([thing for value in values for thing in evaluate(value)])

    def _local(self, scope: Scope, local: written.LocalValue) -> list[Thing]:
        """In a value that is assigned to it, a variable is what was assigned before."""
        opened = scope.frame.open_locals
        if local.number in opened:
            return opened[local.number]
        opened[local.number], found = [], list[Thing]()
        values = self._store.description_of(scope.frame.path).values_of(local)
        for value in cases_taken(values, partial(self.evaluate, scope)):
            found += (things := self.evaluate(scope, value))
            opened[local.number] = things or opened[local.number]
        del opened[local.number]
        return distinct(found) if values else [UNKNOWN]

    def _operation(self, scope: Scope, operation: written.Operation) -> list[Thing]:
        if set(operation.operators) != {"+"}:
            return [UNKNOWN]
        operands = [self.evaluate(scope, each) or [UNKNOWN] for each in operation.operands]
        if all(type(thing) is int for each in operands[:2] for thing in each):
            return [UNKNOWN]  # This is a sum, and perhaps a loop's counter.
        texts = [""]
        for things in operands:
            texts = concatenated(texts, self.calls.texts_of(scope, things))
        return list(texts)

    def _result(self, scope: Scope, result: written.Result) -> list[Thing]:
        """Make a call once in each turn of the loops that it depends on, so that what it takes from one item agrees."""
        path, loops = scope.frame.path, self._loops(scope.frame.path)
        call = self._store.description_of(path).call(result.call)
        if not (frame := _frame_of(scope, call.source, self._store.flow_of(path).function_around(result.call))):
            return [UNKNOWN]
        around, found, before = loops.around(call.source, result), list[Thing](), self.turns
        for turns in self._turns_of(Scope(frame, scope.turns), around):
            numbers: dict[object, int] = {(frame, key): turns[key][0] for key in around if key in turns}
            if (key := (result.call, *numbers.items())) not in frame.results:
                frame.results[key], inner = [], Scope(frame, turns)
                self.turns = {**before, **numbers} if numbers else before
                frame.results[key] = self.calls.make(Call(inner, call, self._arguments(inner, call)), result.call)
                self.turns = before
            found += frame.results[key]
        return found

    def _turns_of(self, scope: Scope, loops: Mapping[str, written.Element]) -> list[Mapping[str, tuple[int, Thing]]]:
        found = [scope.turns]
        for key, loop in loops.items():
            if key not in scope.turns:
                found = [each for turns in found for each in self._turns_in(Scope(scope.frame, turns), key, loop)]
        return found

    def _turns_in(self, scope: Scope, key: str, loop: written.Element) -> Iterator[Mapping[str, tuple[int, Thing]]]:
        things = self.evaluate(scope, loop.of)
        items = items_of(
            [each for each in things if type(each) is Bag and not (each.is_split or each.is_list_of_texts)]
        )
        yield from ({**scope.turns, key: turn} for turn in enumerate(items) if self._step()) if items else [scope.turns]

    def _arguments(self, scope: Scope, call: DescribedCall) -> list[Lazy]:
        """A description has no indexes, so a call that takes all the parts of a text is taken to do so in order."""
        arguments: list[Lazy] = [cache(partial(self.evaluate, scope, each)) for each in call.arguments]
        places = {place: each for place, each in enumerate(call.arguments) if type(each) is written.Element}
        if len(set(map(loop_key, places.values()))) == 1:
            match self.evaluate(scope, places[min(places)].of):
                case [Bag(items, is_split=True)] if len(items) == len(places):
                    for place, item in zip(places, items, strict=True):
                        arguments[place] = known([item])
        return arguments

    def _apply(self, function: Thing, arguments: list[Lazy]) -> list[Thing]:
        if type(function) is Instance:
            return self.calls.apply_object(function, arguments)
        if type(function) is not Function:
            return [UNKNOWN]
        scope, described = function.scope, self._function(function.scope, function.number)
        if not described.name:
            path, this = scope.frame.path, scope.frame.this
            return self.run(Frame(path, described.source, this, arguments, function.number, scope))
        if not self._step():
            return [UNKNOWN]
        self._depth += 1
        found = self.calls.apply_reference(function, described, arguments)
        self._depth -= 1
        return found


def _frame_of(scope: Scope | None, member: str, function: int) -> Frame | None:
    while scope and (scope.frame.member, scope.frame.function) != (member, function):
        scope = scope.frame.around
    return scope.frame if scope else None


def _argument(scope: Scope, member: str, function: int, position: int) -> list[Thing]:
    frame = _frame_of(scope, member, function)
    return frame.arguments[position]() if frame and position < len(frame.arguments) else [UNKNOWN]
