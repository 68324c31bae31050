"""Follow the ways from some declarations back to the tests that can run them, nearest first.

The graph already says which test classes reach each fact. A search adds which of their methods do, and by what way.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from kg_action.analysis.selection.starts import Starts
from kg_action.analysis.trails import Trail, new_trail
from kg_action.cancellation import stop_if_cancelled
from kg_action.graph.model import AMBIGUOUS, DOUBT
from kg_action.link.facts import (
    CALL,
    DISPATCH,
    DOUBT_BITS,
    HAS_ROLE,
    IS_DECLARATION,
    KIND_BITS,
    MOCKED,
    SAFE,
    SET_UP,
    TEST,
    THROUGH_CONTAINER,
)
from kg_action.link.graph import LinkedGraph
from kg_action.store.hierarchy import split_type

_ON_A_RECEIVER = (CALL, DISPATCH)
_AMBIGUOUS = DOUBT[AMBIGUOUS]
# In the runs of the classes, the fact leads by the row to the effect, and on to a start. Where no row does, the way
# has a trail in the place of the effect.
_Way = tuple[int, int, int, int | Trail]
# Some classes all get from a fact to a start by one trail. Then come the doubt and the convention of the rows before
# that trail's declaration.
_Passage = tuple[int, Trail, int, str]
# The ways are taken in four rounds, each of which has some of these bits.
_BY_CONTAINER, _BY_GUESS = 1, 2


class Remoteness(NamedTuple):
    """Tests are listed in this order. One that only starts the application says less than one that calls."""

    is_ambiguous: bool
    is_by_container: bool
    distance: int

    @property
    def is_by_calls(self) -> bool:
        return not (self.is_ambiguous or self.is_by_container)


class Found(NamedTuple):
    """A runner calls the declaration when it runs the class: as a test, or else to set the tests up."""

    fact: int
    test_class: str
    is_test: bool
    bit: int  # This is the class's.


class Level(NamedTuple):
    remoteness: Remoteness
    found: list[Found]  # These are in the order of their ids.


class Search:
    """Walk breadth first, in the order of `Remoteness`. A fact is followed again only for more classes."""

    def __init__(self, starts: Starts, depth: int | None = None, among: int = -1) -> None:
        """Only the classes `among` are looked for. That set may be narrowed as the search goes."""
        self.among = among
        self._graph = graph = starts.view.graph
        self._classes = starts.classes
        self._depth = depth
        # A fact that the search has passed has the classes for which it has not. Any other has all that can reach it.
        self._left: dict[int, int] = {}
        self._mocking = _Mocking(graph)
        self._ways: dict[int, list[_Way]] = {}
        self._passages: dict[int, list[_Passage]] = {}
        self._set_up = 0  # All tests of these classes may run a start, so only real chains say more about them.
        self.rows_needed = 0  # It has tried this many rows by the time that it gives the next level.
        # Each round has the ways that wait for each distance.
        self._waiting = [defaultdict[int, list[_Way]](list) for _ in range(4)]
        for fact, classes, trail in starts.first_steps:
            distance = trail.distance if graph.columns.flags[fact] & IS_DECLARATION else 1
            self._waiting[_BY_GUESS * (trail.doubt == _AMBIGUOUS)][distance].append((fact, 0, classes, trail))

    def levels(self) -> Iterator[Level]:
        flags = self._graph.columns.flags
        for round_, waiting in enumerate(self._waiting):
            while waiting and (distance := min(waiting)) <= (self._depth or distance):
                level = self._take(round_, distance)
                with_roles = (fact for fact in level if flags[fact] & HAS_ROLE)
                found = [each for fact in with_roles for each in self._roles(fact, level[fact])]
                yield Level(Remoteness(bool(round_ & _BY_GUESS), bool(round_ & _BY_CONTAINER), distance), found)
                self._set_up = reduce(or_, (each.bit for each in found if not each.is_test), self._set_up)
                if distance != self._depth:
                    self._add_ways_to(level, round_, distance + 1)

    def trail_of(self, found: Found) -> Trail:
        return self._passage(found.fact, found.bit)[1]

    def _take(self, round_: int, distance: int) -> dict[int, int]:
        """Return the declarations at a distance, with the classes that each gains. Other facts count toward none."""
        flags, left, known = self._graph.columns.flags, self._left, self._ways
        class_sets, runs = self._graph.class_sets, self._graph.columns.runs
        level: dict[int, int] = {}
        wanted = self.among & (self._classes & ~self._set_up if round_ & _BY_GUESS else -1)
        while ways := self._waiting[round_].pop(distance, None):
            stop_if_cancelled()
            between: dict[int, int] = {}
            for fact, row, offered, effect in ways:
                unreached = left[fact] if fact in left else class_sets[runs[fact]]
                if classes := offered & wanted & unreached:
                    left[fact] = unreached ^ classes
                    known.setdefault(fact, []).append((fact, row, classes, effect))
                    taken = level if flags[fact] & IS_DECLARATION else between
                    taken[fact] = taken[fact] | classes if fact in taken else classes
            self._add_ways_to(self._counted_in_order(between), round_, distance)
        return self._counted_in_order(level)

    def _counted_in_order(self, facts: dict[int, int]) -> dict[int, int]:
        starts = self._graph.columns.into_starts
        self.rows_needed += sum([starts[fact + 1] - starts[fact] for fact in facts])
        return {fact: facts[fact] for fact in self._graph.in_order(facts)}

    def _add_ways_to(self, effects: dict[int, int], round_: int, distance: int) -> None:
        """The firmest come first."""
        columns, class_sets, left = self._graph.columns, self._graph.class_sets, self._left
        causes, conditions, ways, runs = columns.causes, columns.conditions, columns.ways, columns.runs
        into, starts, labels, mocking = columns.into, columns.into_starts, columns.labels, self._mocking
        found: defaultdict[int, list[_Way]] = defaultdict(list)
        for effect, reached in effects.items():
            for row in into[starts[effect] : starts[effect + 1]]:
                if not (way := ways[row]) & SAFE:
                    continue
                cause = causes[row]
                if classes := (left[cause] if cause in left else class_sets[runs[cause]]) & reached:
                    if condition := conditions[row]:
                        classes &= class_sets[runs[condition]]
                    if way & KIND_BITS in _ON_A_RECEIVER and (on_mock := mocking[labels[row]] & classes):
                        found[_AMBIGUOUS].append((cause, row, on_mock, effect))
                        classes ^= on_mock
                    if classes:
                        found[way & (DOUBT_BITS | THROUGH_CONTAINER)].append((cause, row, classes, effect))
        for way in sorted(found):
            later = _BY_GUESS * (way & DOUBT_BITS == _AMBIGUOUS) | _BY_CONTAINER * bool(way & THROUGH_CONTAINER)
            self._waiting[round_ | later][distance] += found[way]

    def _roles(self, fact: int, classes: int) -> list[Found]:
        graph, columns = self._graph, self._graph.columns
        found = []
        for row in graph.rows_into(fact):
            kind = columns.ways[row] & KIND_BITS
            if kind in (TEST, SET_UP) and (bit := graph.classes_running(columns.causes[row]) & classes):
                found.append(Found(fact, graph.labels[columns.labels[row]], kind == TEST, bit))
        return sorted(found)

    def _passage(self, fact: int, bit: int) -> _Passage:
        """Return how the class with this bit gets from a fact to a start."""
        path: list[_Way] = []
        while not (known := next((each for each in self._passages.get(fact, ()) if each[0] & bit), None)):
            way = next(way for way in self._ways[fact] if way[2] & bit)
            if not isinstance(effect := way[3], int):
                known = way[2], effect, effect.doubt, ""
                break
            path.append(way)
            fact = effect
        graph, ways, flags = self._graph, self._graph.columns.ways, self._graph.columns.flags
        shared, trail, doubt, convention = known
        for cause, row, classes, _ in reversed(path):
            shared, doubt = shared & classes, max(doubt, ways[row] & DOUBT_BITS)
            convention = convention or graph.convention_of(row)
            if ways[row] & KIND_BITS in _ON_A_RECEIVER and self._mocking[graph.columns.labels[row]] & bit:
                doubt, convention = _AMBIGUOUS, "a call on a mock"
            if flags[cause] & IS_DECLARATION:
                trail, convention = new_trail((cause, trail.distance + 1, doubt, trail, row, convention, None, -1)), ""
            known = shared, trail, doubt, convention
            self._passages.setdefault(cause, []).append(known)
        return known


class _Mocking(dict[int, int]):
    """Map the label of each receiver's type to the test classes that mock that type."""

    def __init__(self, graph: LinkedGraph) -> None:
        self._graph = graph

    def __missing__(self, label: int) -> int:
        classes = self[label] = self._graph.classes_with(MOCKED + split_type(self._graph.labels[label])[0])
        return classes
