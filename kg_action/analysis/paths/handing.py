"""Follow a callback forwards through one member, and through all that it is passed to, until it is run or put away."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kg_action.analysis.paths import library_calls as library
from kg_action.analysis.paths.container import Container
from kg_action.analysis.paths.program import Program, Spot
from kg_action.analysis.paths.recursion import Recursion
from kg_action.graph import ids
from kg_action.graph.description import (
    DescribedCall,
    Element,
    FieldValue,
    FunctionParameter,
    FunctionValue,
    LocalValue,
    ParameterValue,
    Result,
    This,
    Value,
)
from kg_action.graph.model import CALLS, FIELD, Node
from kg_action.graph.references import ON_THIS
from kg_action.store import flows
from kg_action.store.flows import Name, Use, name_of
from kg_action.store.hierarchy import simple_name, split_type

RUNS = "runs"  # The call runs it, or hands it to something that does.
LOST = "lost"  # The call passes it to where it is not followed.
REGISTERS = "registers"  # A library keeps it.
RETURNS = "returns"
STORES = "stores"  # It goes into a field of the member's own object.
KEEPS = "keeps"  # It goes into a field of some other object.
TAKES_OUT = "takes out"  # It was kept for a single use, and so also runs for whoever handed it over.

_EVENTS = ("ApplicationEvent", "EventObject")
_MOST_HOLDERS = 3
_MOST_IMPLEMENTATIONS = 4
_LONGEST_CHAIN = 50


class Carrier(NamedTuple):
    """This value is the callback, or else it holds that in the first of the fields, or in a field of that."""

    name: Name
    holders: tuple[str, ...] = ()


class Event(NamedTuple):
    kind: str
    spot: Spot | None = None
    member: str = ""  # This is the member that returns it, or the field that gets it.
    holders: tuple[str, ...] = ()


_Next = Iterator[Event | Carrier]


class Handing:
    def __init__(self, program: Program, container: Container) -> None:
        self._program = program
        self._store = program.store
        self._container = container
        self._known = Recursion[frozenset[Event]](frozenset([Event(LOST)]))
        self.with_own_calls = cache(self._find_own_calls)

    def events(self, path: str, carrier: Carrier, method: str, within: str = "") -> frozenset[Event]:
        """`method` names what runs the callback, and is empty if any call does. `within` limits a field's uses."""
        return self._known.of((path, carrier, method, within), lambda: self._follow(path, carrier, method, within))

    def _follow(self, path: str, start: Carrier, method: str, within: str) -> frozenset[Event]:
        flow, waiting, found = self._program.flow(path), [start], set[Event | Carrier]([start])
        for carrier in waiting:
            for use in flow.uses_of(carrier.name):
                if within and carrier is start and self._member_of(path, use) not in self.with_own_calls(within):
                    continue
                if use.is_of_element and self._is_iterable(carrier):
                    continue
                for each in self._after(path, use, carrier.holders, method):
                    if each not in found and len(each.holders) <= _MOST_HOLDERS:
                        found.add(each)
                        waiting += [each] if type(each) is Carrier else []
        return frozenset(each for each in found if type(each) is Event)

    def _is_iterable(self, carrier: Carrier) -> bool:
        """A loop over such a holder gives what that yields, and not the holder as a loop over a list of them would."""
        owners = map(ids.owner_of, carrier.holders[:1])
        return any(self._program.hierarchy.is_one_of(each, ("java.lang.Iterable",)) for each in owners)

    def _member_of(self, path: str, use: Use) -> str:
        flow = self._program.flow(path)
        if use.kind in (flows.RECEIVER, flows.ARGUMENT):
            return flow.call(use.number).source
        if use.kind == flows.LOCAL:
            return flow.source_of(LocalValue(use.number))
        if use.kind == flows.ASSIGNED:
            return flow.description.assignments[use.number].source
        return use.member or flow.description.functions[use.number].source

    def _after(self, path: str, use: Use, holders: tuple[str, ...], method: str) -> _Next:
        if use.kind == flows.LOCAL:
            yield Carrier(name_of(LocalValue(use.number)), holders)
        elif use.kind == flows.LAMBDA_RESULT:
            yield Carrier(name_of(FunctionValue(use.number)), holders)
        elif use.kind == flows.RETURNED:
            yield Event(KEEPS if self._store.node(use.member).kind == FIELD else RETURNS, None, use.member, holders)
        elif use.kind == flows.ASSIGNED:
            field = self._program.flow(path).description.assignments[use.number].field
            yield from self._stored(path, field.on or This(""), field.field, holders)
        elif use.kind == flows.RECEIVER:
            yield from self._called_on(Spot(path, use.number), holders, method)
        else:
            yield from self._passed(Spot(path, use.number), use.position, holders, method)

    def _called_on(self, spot: Spot, holders: tuple[str, ...], method: str) -> _Next:
        program, call, result = self._program, self._program.call(spot), _result(spot, holders)
        is_own = any(map(program.is_written, call.targets))
        if not is_own and library.is_container(call.receiver):
            if call.name in library.TAKING_OUT:
                yield from [Event(TAKES_OUT, spot)] * any(
                    each.kind == RUNS for each in self.events(spot.path, result, method)
                )
            elif call.name in library.OF_RECEIVER:
                yield result
            visitors = call.arguments if call.name not in library.ADDING else ()
            for function in (each.number for each in visitors if type(each) is FunctionValue):
                yield from (Carrier(name_of(FunctionParameter(function, each)), holders) for each in (0, 1))
        elif holders and (is_own or self._is_overridden_by(ids.owner_of(holders[0]), call)):
            field = self._store.node(holders[0])
            for target in filter(None, (program.method_of(field.owner, each) for each in call.targets)):
                inner = Carrier(name_of(FieldValue(field.id)), holders[1:])
                yield from self._seen_from(spot, self.events(field.file, inner, method, target.id))
                yield from [result] * program.returns_itself(target)
                yield from self._built(spot, target, holders, method) if target.implicit else ()
        elif call.name in library.WRAPPING:
            yield result
        elif call.name == method or self._may_lead_to(call, method):
            yield Event(RUNS, spot)

    def _is_overridden_by(self, cls: str, call: DescribedCall) -> bool:
        return any(self._program.method_of(cls, each) for each in call.targets)

    def _built(self, spot: Spot, build: Node, holders: tuple[str, ...], method: str) -> _Next:
        """A builder of Lombok's passes each of its fields to the parameter of the same name."""
        for maker in (self._store.node(each.target) for each in self._store.bindings_in(build) if each.use == CALLS):
            for position, parameter in enumerate(self._store.described(maker.id).parameters):
                if parameter.name == ids.member_key(holders[0]):
                    carrier = Carrier(name_of(ParameterValue(maker.id, position)), holders[1:])
                    for event in self.events(maker.file, carrier, method):
                        is_made = event.kind == STORES
                        yield from self._seen_from(spot, frozenset([event])) if not is_made else ()
                        yield from [_result(spot, (event.member, *event.holders))] * is_made

    def _may_lead_to(self, call: DescribedCall, method: str) -> bool:
        """Say whether a call on the callback runs its method, perhaps by way of a template. A library's is unknown."""
        if not method or not all(map(self._program.is_written, call.targets)):
            return call.name not in library.LOOKING and not (method and library.is_setting(call))
        members = map(
            self._store.node, sorted({each for target in call.targets for each in self.with_own_calls(target)})
        )
        return any(
            each.name == method and each.dispatch == ON_THIS for one in members for each in self._store.bindings_in(one)
        )

    def _passed(self, spot: Spot, position: int, holders: tuple[str, ...], method: str) -> _Next:
        program, call = self._program, self._program.call(spot)
        targets = [each for target in call.targets for each in program.implementations(target)]
        if len(targets) > _MOST_IMPLEMENTATIONS:
            yield Event(LOST, spot)
            return
        if not targets:
            yield from self._passed_to_library(spot, position, holders)
        for target in targets:
            parameter = ParameterValue(target.id, min(position, len(target.parameters) - 1))
            yield from self._seen_from(spot, self.events(target.file, Carrier(name_of(parameter), holders), method))

    def _passed_to_library(self, spot: Spot, position: int, holders: tuple[str, ...]) -> _Next:
        call = self._program.call(spot)
        is_container = library.is_container(call.receiver)
        if call.name in (*library.OF_ARGUMENTS, *library.WRAPPING) or (
            is_container and call.name == ids.CONSTRUCTOR_NAME
        ):
            yield _result(spot, holders)
        elif is_container and call.name in library.ADDING:
            yield from [Event(LOST, spot)] * library.is_queue(call.receiver)
            yield from self._put_into(spot, holders) if position == len(call.arguments) - 1 else ()
        elif call.name in library.LOOKING or self._is_in_event(call, holders):
            return
        elif is_container or call.name in library.VISITING:
            yield Event(RUNS, spot)
        elif not holders or self._store.above_outside(ids.owner_of(holders[0])):
            # What a @Bean method gives to a library's builder is part of the bean.
            is_set_up = self._container.is_maker(self._store.node(call.source)) and not library.is_of_jdk(call)
            is_kept = (is_set_up and not self._is_in_handler(spot)) or library.registers(call)
            yield Event(REGISTERS if is_kept else RUNS, spot)

    def _is_in_event(self, call: DescribedCall, holders: tuple[str, ...]) -> bool:
        """A library only keeps an event's source or payload. The listeners that may run it are linked on their own."""
        made = [split_type(call.receiver)[0]] * (call.name == ids.CONSTRUCTOR_NAME)
        classes = (*made, *map(ids.owner_of, holders[:1]))
        return any(
            simple_name(each) in _EVENTS for cls in classes for each in self._program.hierarchy.ancestors_of(cls)
        )

    def _is_in_handler(self, spot: Spot) -> bool:
        """A handler's lambda runs for each request, long after the method around it has made its bean."""
        program, number = self._program, self._program.flow(spot.path).function_around(spot.number)
        while number and not program.wiring.is_taken(program.call(spot).source, number):
            number = program.function(spot.path, number).around
        return bool(number)

    def _put_into(self, spot: Spot, holders: tuple[str, ...]) -> _Next:
        container = self._root(spot.path, self._program.call(spot).on, through_project=False)
        if type(container) is FieldValue:
            stored = self._stored(spot.path, container.on or This(""), container.field, holders)
            yield from (each._replace(spot=spot) if type(each) is Event else each for each in stored)
        elif type(container) is LocalValue:
            yield Carrier(name_of(container), holders)
            held = self._store.description_of(spot.path).values_of(container)
            for root in (self._root(spot.path, each, through_project=False) for each in held):
                yield from [Event(KEEPS, None, root.field, holders)] if type(root) is FieldValue else ()
        else:
            yield Event(LOST, spot)

    def _seen_from(self, spot: Spot, events: frozenset[Event]) -> _Next:
        """Turn what a method does with the callback into what its call does."""
        call = self._program.call(spot)
        for event in events:
            if event.kind in (RUNS, LOST, REGISTERS):
                yield Event(event.kind, spot)
            elif event.kind == RETURNS:
                yield _result(spot, event.holders)
            elif event.kind != STORES:
                yield event
            elif call.name == ids.CONSTRUCTOR_NAME and not self._program.is_constructor_call(spot):
                yield _result(spot, (event.member, *event.holders))
            else:
                stored = self._stored(spot.path, call.on or This(""), event.member, event.holders)
                yield from (each._replace(spot=event.spot) if type(each) is Event else each for each in stored)
                yield from [_result(spot, (event.member, *event.holders))] * self._is_new(spot.path, call.on)

    def _stored(self, path: str, on: Value, field: str, holders: tuple[str, ...]) -> _Next:
        """An object that was just made holds only what its maker gave it, so it is followed in the callback's place."""
        if not self._store.declares(field):
            return
        if self._store.node(field).is_static:
            yield Event(KEEPS, None, field, holders)
        elif type(on) is This:
            yield Event(STORES, None, field, holders)
        elif not self._is_new(path, on):
            yield Event(KEEPS, None, field, holders)
        elif type(root := self._root(path, on, through_project=True)) is LocalValue:
            yield Carrier(name_of(root), (field, *holders))

    def _is_new(self, path: str, value: Value) -> bool:
        flow, root = self._program.flow(path), self._root(path, value, through_project=True)
        held = flow.description.values_of(root) if type(root) is LocalValue else [root]
        roots = [self._root(path, each, through_project=True) for each in held]
        calls = [flow.call(each.call) if type(each) is Result else None for each in roots]
        makers = (ids.CONSTRUCTOR_NAME, "new", "create", "builder", "of")
        return bool(calls) and all(call and call.name.startswith(makers) for call in calls)

    def _root(self, path: str, value: Value, *, through_project: bool) -> Value:
        """Return what a chain of calls starts from. A getter stands for its field."""
        flow = self._program.flow(path)
        for _ in range(_LONGEST_CHAIN):
            if type(value) is Element:
                value = value.of
            elif type(value) is not Result:
                break
            elif (call := flow.call(value.call)).on is not None and (through_project or library.is_of_jdk(call)):
                value = call.on
            else:
                returned = [each for target in call.targets for each in self._store.described(target).values]
                only = returned[0] if len(returned) == 1 else None
                return FieldValue(only.field, call.on) if type(only) is FieldValue else value
        return value

    def _find_own_calls(self, method_id: str) -> set[str]:
        """Return a method with all that it runs on its own object."""
        found = [method_id]
        for member in found:
            own = (
                each.target for each in self._store.bindings_in(self._store.node(member)) if each.dispatch == ON_THIS
            )
            reached = (each.id for target in own for each in self._program.implementations(target))
            found += [each for each in dict.fromkeys(reached) if each not in found]
        return set(found)


def _result(spot: Spot, holders: tuple[str, ...]) -> Carrier:
    return Carrier(name_of(Result(spot.number) if spot.number >= 0 else FunctionValue(-spot.number)), holders)
