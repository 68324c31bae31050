"""Say who runs a lambda, an anonymous class, or an object that overrides a library's method.

It runs for whoever handed it over. One that is kept runs for whoever fires it.

One that is given to a library's `add...`, `set...` or `register...`, or to any library in a `@Bean` method, is an entry
point. A future's callback is not, nor a lambda within a route's handler. Where a member neither writes nor calls a
callback, and is only taken to have it run, the step is ambiguous.
"""

from functools import cache
from typing import NamedTuple

from kg_action.analysis.paths import library_calls as library
from kg_action.analysis.paths.container import Container
from kg_action.analysis.paths.handing import (
    KEEPS,
    LOST,
    REGISTERS,
    RETURNS,
    RUNS,
    STORES,
    TAKES_OUT,
    Carrier,
    Event,
    Handing,
)
from kg_action.analysis.paths.program import Program, Spot
from kg_action.frameworks.container.beans import COMPONENTS
from kg_action.frameworks.values.annotations import active_annotations
from kg_action.graph.description import DescribedCall, FieldValue, FunctionValue, Result, This
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node
from kg_action.store.flows import name_of
from kg_action.store.hierarchy import split_type

_MOST_CARRIERS = 300
# A class that overrides more of a library's methods is data or a service, and a call that gets one need not run it.
_MOST_OVERRIDES = 4
_OF_DATA = ("java.lang.Comparable", "java.lang.Iterable", "java.lang.CharSequence", "java.lang.Throwable")


class Place(NamedTuple):
    """This is where a callback is run: in a member, or in one of its lambdas."""

    member: str
    function: int
    line: int
    firing: Spot | None = None  # This call takes it from where it was kept, perhaps among others.
    is_by_type: bool = False  # Only the type of that call's receiver speaks for it.


class Runners(NamedTuple):
    places: tuple[Place, ...] = ()
    is_registered: bool = False  # A library keeps it, and calls it for events of its own.
    is_bean: bool = False
    is_loose: bool = False  # It is returned to code that is not seen, which may pass it anywhere.
    is_presumed: bool = False  # Its maker is among the places only for having handed it over.

    @property
    def may_be_anywhere(self) -> bool:
        return self.is_bean or self.is_loose


class _Seed(NamedTuple):
    path: str
    carrier: Carrier
    is_kept: bool = False


class Callbacks:
    def __init__(self, program: Program, container: Container) -> None:
        self._program = program
        self._store = program.store
        self._container = container
        self._handing = Handing(program, container)
        self.of_function = cache(self._of_function)
        self.of_method = cache(self._of_method)
        self.of_object = cache(self._of_object)
        self.is_run_by_its_member = cache(self._is_run_by_its_member)

    def _is_run_by_its_member(self, path: str, number: int) -> bool:
        """Say whether nothing but the member around a function runs it, as is so for most."""
        if not number:
            return True
        runners, function = self.of_function(path, number), self._program.function(path, number)
        return (
            not (runners.is_registered or runners.is_bean)
            and bool(runners.places)
            and all(place.member == function.source and not place.firing for place in runners.places)
            and self.is_run_by_its_member(path, function.around)
        )

    def own_calls(self, method: Node) -> list[DescribedCall] | None:
        """List the calls that may run a method, if the project makes all its objects and is seen to keep them."""
        store, program = self._store, self._program
        classes = list(map(store.node, sorted(program.classes_running(method.id))))
        seeds = [self._objects_of(each) if self._is_made_by_project(each) else [] for each in classes]
        if not (seeds and all(seeds)) or self.of_method(method.id).may_be_anywhere:
            return None
        events, is_whole = self._all_events([seed for own in seeds for seed in own], method.name)
        if not is_whole or any(each.kind in (REGISTERS, LOST, TAKES_OUT) for each, _ in events):
            return None
        return [program.call(each.spot) for each, _ in events if each.spot and each.kind == RUNS]

    def _is_made_by_project(self, cls: Node) -> bool:
        """A framework may find a class by any of its annotations."""
        if cls.is_anonymous or active_annotations([cls]):
            return False
        return any(
            not (self._store.is_test(each.path) or self._program.is_constructor_call(each))
            for each in self._creations(cls)
        )

    def _creations(self, cls: Node) -> list[Spot]:
        constructors = (each for each in self._store.members(cls.id) if each.kind == CONSTRUCTOR)
        return [spot for each in constructors for spot in self._program.calls_of(each.id) if spot.number >= 0]

    def _of_function(self, path: str, number: int) -> Runners:
        function = self._program.function(path, number)
        if self._program.wiring.is_taken(function.source, number):
            return Runners()
        made = Place(function.source, function.around, function.first_line)
        runners = self._runners([_Seed(path, Carrier(name_of(FunctionValue(number))))], "", made)
        if runners.may_be_anywhere and self._store.declares(function.interface):
            methods = self._program.hierarchy.methods(function.interface)
            spots = (spot for each in methods if each.is_abstract for spot in self._program.calls_of(each.id))
            by_type = (self._place(each, True)._replace(is_by_type=True) for each in spots)
            return runners._replace(places=(*runners.places, *by_type))
        return runners._replace(is_registered=runners.is_registered or runners.is_bean)

    def _of_method(self, method_id: str) -> Runners:
        method = self._store.node(method_id)
        cls = self._store.node(method.owner)
        if cls.is_anonymous:
            return self.of_object(cls.id, method.name if method.kind == METHOD else "")
        classes = map(self._store.node, sorted(self._program.classes_running(method_id)))
        return self._runners([seed for each in classes for seed in self._objects_of(each)], method.name, None)

    def _of_object(self, anonymous_class: str, method: str) -> Runners:
        """With no method, say who runs its initializers."""
        path = self._store.node(anonymous_class).file
        if (number := self._store.description_of(path).creations.get(anonymous_class)) is None:
            return Runners()
        made = self._place(Spot(path, number), False)
        return (
            self._runners([_Seed(path, Carrier(name_of(Result(number))))], method, made) if method else Runners((made,))
        )

    def _objects_of(self, cls: Node) -> list[_Seed]:
        """An object shows where it is made, as `this`, and in the fields of its class that a container fills."""
        store, program = self._store, self._program
        overrides = sum(bool(store.above_outside(each.id)) and bool(each.annotations) for each in store.members(cls.id))
        if overrides > _MOST_OVERRIDES or program.hierarchy.is_one_of(cls.id, _OF_DATA):
            return []
        seeds = [_Seed(path, Carrier(name_of(Result(number)))) for path, number in self._creations(cls)]
        seeds.append(_Seed(cls.file, Carrier(name_of(This(cls.id)))))
        for path in program.files_using(cls.id) if program.code.annotations.may_bear(cls, COMPONENTS) else ():
            fields = (each for own in store.file(path).fields.values() for each in own)
            typed = (each for each in fields if split_type(store.described(each.id).type)[0] == cls.id)
            seeds += [_Seed(path, Carrier(name_of(FieldValue(each.id)))) for each in typed]
        return seeds

    def _runners(self, seeds: list[_Seed], method: str, made: Place | None) -> Runners:
        """Where it is lost from sight, it runs for whoever made it."""
        events, is_whole = self._all_events(seeds, method)
        putting = (
            self._program.call(each.spot).source for each, _ in events if each.spot and each.kind in (KEEPS, STORES)
        )
        # What a member takes out again while it is putting is its own, and no other caller's.
        of_putting = {each for member in putting for each in self._handing.with_own_calls(member)}
        places = {
            self._place(each.spot, is_kept) for each, is_kept in events if each.spot and each.kind in (RUNS, TAKES_OUT)
        }
        lost = [(each.spot, is_kept) for each, is_kept in events if each.kind == LOST]
        places.update(self._place(spot, False) for spot, is_kept in lost if spot and not is_kept)
        is_whole &= not any(is_kept for _, is_kept in lost)
        taking = {each.spot for each, _ in events if each.kind == TAKES_OUT}
        places = {each for each in places if not (each.firing in taking and each.member in of_putting)}

        returning = [self._store.node(each.member) for each, is_kept in events if each.kind == RETURNS and not is_kept]
        makers = (each for each, _ in events if each.kind == RETURNS and not each.holders)
        is_bean = any(self._container.is_maker(self._store.node(each.member)) for each in makers)
        loose = [each for each in returning if not (self._container.is_maker(each) or self._program.callers(each.id))]
        is_registered = any(each.kind == REGISTERS for each, _ in events)
        is_presumed = False
        if made:
            # A library may call a member that nothing else does, and run its result.
            places.update(made if made.member == each.id else Place(each.id, 0, each.line) for each in loose)
            is_of_one_job = any(
                self._is_of_one_job(each.member) for each, is_kept in events if each.kind == KEEPS and not is_kept
            )
            if taking or is_of_one_job or not is_whole or not (places or is_registered or is_bean):
                is_presumed = True
                places.add(made)
        return Runners(tuple(sorted(places, key=repr)), is_registered, is_bean, bool(loose), is_presumed)

    def _all_events(self, seeds: list[_Seed], method: str) -> tuple[list[tuple[Event, bool]], bool]:
        """Return each event with whether the callback was kept before it, and whether all were found."""
        events, seen, is_whole = [], set(seeds), True
        for path, carrier, is_kept in seeds:
            for event in sorted(self._handing.events(path, carrier, method), key=repr):
                events.append((event, is_kept))
                following = [each for each in self._after(event, is_kept) if each not in seen]
                if len(seeds) + len(following) > _MOST_CARRIERS:
                    is_whole = False
                else:
                    seeds += following
                    seen.update(following)
        return events, is_whole

    def _after(self, event: Event, is_kept: bool) -> list[_Seed]:
        program, holders = self._program, event.holders
        if event.kind in (KEEPS, STORES):
            field = self._store.node(event.member)
            # An enum's constants are also reached through `values` and `valueOf`.
            is_constant = holders and field.is_static and self._store.node(field.owner).kind == "enum"
            return self._uses_of(field.id, holders) + (self._uses_of(holders[0], holders[1:]) if is_constant else [])
        if event.kind != RETURNS:
            return []
        if self._container.is_maker(self._store.node(event.member)):
            return self._uses_of(holders[0], holders[1:]) if holders else []
        calls = (each for each in program.callers(event.member) if each.number >= 0)
        return [_Seed(path, Carrier(name_of(Result(number)), holders), is_kept) for path, number in calls]

    def _uses_of(self, field: str, holders: tuple[str, ...]) -> list[_Seed]:
        carrier = Carrier(name_of(FieldValue(field)), holders)
        return [_Seed(path, carrier, True) for path in self._program.files_using(field)]

    def _is_of_one_job(self, field_id: str) -> bool:
        """A message or a context takes a single callback along. A list of them, or a bean, outlasts the caller."""
        field = self._store.node(field_id)
        is_of_bean = self._program.code.annotations.may_bear(self._store.node(field.owner), COMPONENTS)
        is_fixed = field.is_static or not self._program.flow(field.file).is_assigned(field_id)
        return not (is_of_bean or is_fixed or library.is_container(self._store.described(field_id).type))

    def _place(self, spot: Spot, is_kept: bool) -> Place:
        call = self._program.call(spot)
        function = self._program.flow(spot.path).function_around(spot.number)
        return Place(call.source, function, call.line, spot if is_kept else None)
