"""Find all that may run or use a symbol: its users, theirs, and so on. This reading names only real chains."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from kg_action.analysis.trails import Trail, new_trail, start_at, users_outside_graph
from kg_action.analysis.view import View
from kg_action.cancellation import stop_if_cancelled
from kg_action.link.facts import (
    BY_READS,
    BY_USES,
    CALL,
    DISPATCH,
    DOUBT_BITS,
    EXPLAINS,
    EXPLAINS_START,
    IS_DECLARATION,
    KIND_BITS,
    LINK,
    MAKES_OBJECT,
    NAMED,
    NARROWING_DISPATCH,
)
from kg_action.link.solver import SCENARIOS_BIT
from kg_action.store.hierarchy import split_type

# A member is followed for this many classes of its object, and after that for any object.
_MOST_CLASSES_PER_MEMBER = 8
_FROM_START = EXPLAINS | EXPLAINS_START


class Reach(NamedTuple):
    starts: list[Trail]
    trails: list[Trail]  # The nearest come first, and the starts are left out.
    exhausted: bool  # This is false when a limit on depth left users out.


def find_reach(view: View, start_ids: Iterable[str], depth: int | None = None, *, ends_in_tests: bool = False) -> Reach:
    """Walk breadth first."""
    walk, trails = _Walk(view), list[Trail]()
    starts = [start_at(view, each) for each in sorted(start_ids)]
    goes_on: Callable[[int], bool] = lambda fact: not (ends_in_tests and view.is_test(view.graph.path_of(fact)))  # noqa: E731
    walk.start(starts, goes_on)
    while walk.following:
        stop_if_cancelled()
        level, new = walk.next_level()
        if new and depth is not None and new[0].distance > depth:
            return Reach(starts, trails, False)
        trails += new
        for trail, runs_on in level:
            if not ends_in_tests or goes_on(trail.fact):
                walk.expand(trail.fact, trail, trail.doubt, EXPLAINS, runs_on)
    return Reach(starts, trails, True)


def without_idle_test_code(view: View, trails: Iterable[Trail], class_bits: int) -> list[Trail]:
    """Leave out the code that only other test classes run. A chain leads from it, but their runs cannot take it."""
    graph = view.graph
    sets, runs, files = graph.class_sets, graph.columns.runs, graph.columns.files
    is_idle, is_test = (
        cache(lambda number: sets[number] > SCENARIOS_BIT and not sets[number] & class_bits),
        cache(lambda number: view.is_test(graph.files[number].path)),
    )
    return [trail for trail in trails if not (is_test(files[trail.fact]) and is_idle(runs[trail.fact]))]


class _Walk:
    """A member may run the start only on instances of some class. It is then followed with the fact that such an
    object exists, so that callers with another kind of receiver are left out. 0 stands for any object.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self._graph = view.graph
        self._is_done = bytearray(len(view.graph.columns.flags))
        self._passed: dict[tuple[int, int, int], int] = {}
        self._classes: dict[int, list[int]] = {}
        self.following: dict[int | tuple[int, int], Trail] = {}

    def start(self, starts: list[Trail], goes_on: Callable[[int], bool]) -> None:
        for start in starts:
            self._is_done[start.fact] = True
        for start in (each for each in starts if goes_on(each.fact)):
            self.expand(start.fact, start, 0, _FROM_START, 0)
            # Going on from every class that merely names another would reach most of a project, so only here.
            if start.given and start.given.node.is_type:
                self.expand(self._graph.number_of(NAMED + start.given.node.id), start, 0, _FROM_START, 0)
            for trail in users_outside_graph(self._view, start):
                if not self._is_done[trail.fact]:
                    self.following.setdefault(trail.fact, trail)

    def next_level(self) -> tuple[list[tuple[Trail, int]], list[Trail]]:
        """Return what to expand next, and the trails of the declarations that are reached for the first time."""
        following, self.following, order_of = self.following, {}, self._graph.order_of
        level, new = [], []

        def order(key: int | tuple[int, int]) -> tuple[int, int, str]:
            fact, runs_on = key if type(key) is tuple else (key, 0)
            return order_of(fact), following[key].doubt, self._class_of(runs_on) if runs_on else ""  # type: ignore[arg-type]

        for key in sorted(following, key=order):
            trail, runs_on = following[key], key[1] if type(key) is tuple else 0
            if self._is_done[fact := trail.fact]:
                continue
            if fact not in self._classes:
                new.append(trail)
            if runs_on and fact not in following and len(self._classes.setdefault(fact, [])) < _MOST_CLASSES_PER_MEMBER:
                self._classes[fact].append(runs_on)
                level.append((trail, runs_on))
            else:
                self._is_done[fact] = True
                level.append((trail, 0))
        return level, new

    def expand(self, effect: int, toward: Trail, so_far: int, wanted: int, runs_on: int, carried: int = 0) -> None:
        """Add the causes of a fact to the next level. `carried` is the class that they are to be followed with."""
        columns, is_done, following = self._graph.columns, self._is_done, self.following
        causes, ways, flags, starts = columns.causes, columns.ways, columns.flags, columns.into_starts
        for row in columns.into[starts[effect] : starts[effect + 1]]:
            if is_done[cause := causes[row]] or not (way := ways[row]) & wanted:
                continue
            kind, narrowed, doubt = way & KIND_BITS, carried, max(so_far, way & DOUBT_BITS)
            if kind >= CALL and runs_on:
                if (narrowed := self._narrowed(row, kind, runs_on)) < 0:
                    continue
            elif kind == NARROWING_DISPATCH:
                narrowed = columns.conditions[row]
            if not flags[cause] & IS_DECLARATION or kind in (BY_READS, BY_USES):
                cause = runs_on if runs_on and kind == MAKES_OBJECT else cause
                passed = cause, _FROM_START if kind == BY_USES else EXPLAINS, 0 if carried else narrowed
                if self._passed.get(passed, DOUBT_BITS) > doubt:
                    self._passed[passed] = doubt
                    self.expand(cause, toward, doubt, passed[1], 0, passed[2])
                continue
            if narrowed and narrowed in self._classes.get(cause, ()):
                continue
            known = following.get(key := (cause, narrowed) if narrowed else cause)
            if known is None or doubt < known.doubt:
                convention = self._graph.convention_of(row) if kind == LINK else ""
                following[key] = new_trail((cause, toward.distance + 1, doubt, toward, row, convention, None))

    def _narrowed(self, row: int, kind: int, runs_on: int) -> int:
        """Return the class to follow a call's cause with, or -1 if its receiver cannot be of the class."""
        hierarchy, receiver = self._view.hierarchy, self._graph.labels[self._graph.columns.labels[row]]
        cls = self._class_of(runs_on)
        if not hierarchy.may_be(receiver, cls):
            return -1
        return runs_on if kind not in (CALL, DISPATCH) and hierarchy.is_below(cls, split_type(receiver)[0]) else 0

    def _class_of(self, exists: int) -> str:
        return self._graph.labels[self._graph.columns.places[exists]]
