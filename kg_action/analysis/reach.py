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
    IS_TEST,
    KIND_BITS,
    LINK,
    MAKES_OBJECT,
    NAMED,
    NARROWING_DISPATCH,
)
from kg_action.store.hierarchy import split_type

# A member is followed for this many classes of its object, and after that for any object.
_MOST_CLASSES_PER_MEMBER = 8
_FROM_START = EXPLAINS | EXPLAINS_START
# This is a fact, the trail that it leads on to, the doubt so far, and the class that it is followed with.
_Effect = tuple[int, Trail, int, int]


class Reach(NamedTuple):
    starts: list[Trail]
    trails: list[Trail]  # The nearest come first, and the starts are left out.
    facts: list[int]  # Each trail has its fact here.
    exhausted: bool  # This is false when a limit on depth left users out.


def find_reach(
    view: View,
    start_ids: Iterable[str],
    depth: int | None = None,
    *,
    ends_in_tests: bool = False,
    skips_tests: bool = False,
) -> Reach:
    """Walk breadth first. `ends_in_tests` follows nothing from test code, and `skips_tests` leaves out test methods."""

    def goes_on(trail: Trail) -> bool:
        return not (ends_in_tests and view.is_test(view.graph.path_of(trail.fact)))

    walk, trails, is_exhausted = _Walk(view, skips_tests), list[Trail](), True
    starts = [start_at(view, each) for each in sorted(start_ids)]
    walk.start(starts, goes_on)
    while walk.has_more:
        stop_if_cancelled()
        level, new = walk.next_level()
        if new and depth is not None and new[0].distance > depth:
            is_exhausted = False
            break
        trails += new
        walk.expand([each for each in level if goes_on(each[1])] if ends_in_tests else level)
    return Reach(starts, trails, [trail[0] for trail in trails], is_exhausted)


def without_idle_test_code(view: View, trails: Iterable[Trail], class_bits: int) -> list[Trail]:
    """Leave out the code that only other test classes run. A chain leads from it, but their runs cannot take it."""
    graph = view.graph
    sets, runs, files = graph.class_sets, graph.columns.runs, graph.columns.files
    is_idle, is_test = (
        cache(lambda number: sets[number] > 0 and not sets[number] & class_bits),
        cache(lambda number: view.is_test(graph.files[number].path)),
    )
    return [trail for trail in trails if not (is_test(files[trail.fact]) and is_idle(runs[trail.fact]))]


class _Walk:
    """A member may run the start only on instances of some class. It is then followed with the fact that such an
    object exists, so that callers with another kind of receiver are left out. 0 stands for any object.
    """

    def __init__(self, view: View, skips_tests: bool) -> None:
        self._view = view
        self._graph = view.graph
        self._skipped = IS_TEST if skips_tests else 0
        self._is_done = bytearray(len(view.graph.columns.flags))
        self._passed: dict[tuple[int, int, int], int] = {}
        self._classes: dict[int, list[int]] = {}
        # These make up the next level. The second has the members that are reached only for some classes.
        self._following: dict[int, Trail] = {}
        self._following_on: dict[int, dict[int, Trail]] = {}

    @property
    def has_more(self) -> bool:
        return bool(self._following or self._following_on)

    def start(self, starts: list[Trail], goes_on: Callable[[Trail], bool]) -> None:
        for start in starts:
            self._is_done[start.fact] = True
        for start in filter(goes_on, starts):
            self.expand([(start.fact, start, 0, 0)], _FROM_START)
            # Going on from every class that merely names another would reach most of a project, so only here.
            if start.given and start.given.node.is_type:
                self.expand([(self._graph.number_of(NAMED + start.given.node.id), start, 0, 0)], _FROM_START)
            for trail in users_outside_graph(self._view, start):
                if not self._is_done[trail.fact]:
                    self._following.setdefault(trail.fact, trail)

    def next_level(self) -> tuple[list[_Effect], list[Trail]]:
        """Return what to expand next, and the trails of the declarations that are reached for the first time."""
        following, following_on, self._following, self._following_on = self._following, self._following_on, {}, {}
        is_done, classes, level, new = self._is_done, self._classes, list[_Effect](), list[Trail]()
        for fact in self._graph.in_order(following | following_on):
            if fact not in following_on:
                is_done[fact], trail = True, following[fact]
                level.append((fact, trail, trail[2], 0))
                if fact not in classes:
                    new.append(trail)
                continue
            ways = following_on[fact] | ({0: following[fact]} if fact in following else {})
            ranked = sorted(ways, key=lambda cls: (ways[cls].doubt, (cls and self._class_of(cls)) or ""))
            new += [ways[ranked[0]]] if fact not in classes else []
            for runs_on in ranked:
                trail, known = ways[runs_on], classes.setdefault(fact, [])
                if 0 in ways or len(known) == _MOST_CLASSES_PER_MEMBER:
                    is_done[fact] = True
                    level.append((fact, trail, trail.doubt, 0))
                    break
                known.append(runs_on)
                level.append((fact, trail, trail.doubt, runs_on))
        return level, new

    def expand(self, effects: list[_Effect], wanted: int = EXPLAINS, carried: int = 0) -> None:
        """Add the causes of some facts to the next level. `carried` is the class that they are to be followed with."""
        columns, is_done, following, skipped = self._graph.columns, self._is_done, self._following, self._skipped
        causes, ways, flags = columns.causes, columns.ways, columns.flags
        into, starts = columns.into, columns.into_starts
        for effect, toward, so_far, runs_on in effects:
            for row in into[starts[effect] : starts[effect + 1]]:
                if is_done[cause := causes[row]] or not (way := ways[row]) & wanted:
                    continue
                if (known_flags := flags[cause]) & skipped:
                    is_done[cause] = True
                    continue
                kind, narrowed, doubt = way & KIND_BITS, carried, way & DOUBT_BITS
                if doubt < so_far:
                    doubt = so_far
                if runs_on and kind >= CALL:
                    if (narrowed := self._narrowed(row, kind, runs_on)) < 0:
                        continue
                elif kind == NARROWING_DISPATCH:
                    narrowed = columns.conditions[row]
                if not known_flags & IS_DECLARATION or kind in (BY_READS, BY_USES):
                    cause = runs_on if runs_on and kind == MAKES_OBJECT else cause
                    passed = cause, _FROM_START if kind == BY_USES else EXPLAINS, 0 if carried else narrowed
                    if self._passed.get(passed, DOUBT_BITS) > doubt:
                        self._passed[passed] = doubt
                        self.expand([(cause, toward, doubt, 0)], passed[1], passed[2])
                    continue
                trails, key = following, cause
                if narrowed:
                    if narrowed in self._classes.get(cause, ()):
                        continue
                    trails, key = self._following_on.setdefault(cause, {}), narrowed
                if key not in trails or doubt < trails[key][2]:
                    convention = self._graph.convention_of(row) if kind == LINK else ""
                    trails[key] = new_trail((cause, toward[1] + 1, doubt, toward, row, convention, None))

    def _narrowed(self, row: int, kind: int, runs_on: int) -> int:
        """Return the class to follow a call's cause with, or -1 if its receiver cannot be of the class."""
        hierarchy, receiver = self._view.hierarchy, self._graph.labels[self._graph.columns.labels[row]]
        cls = self._class_of(runs_on)
        if not hierarchy.may_be(receiver, cls):
            return -1
        return runs_on if kind not in (CALL, DISPATCH) and hierarchy.is_below(cls, split_type(receiver)[0]) else 0

    def _class_of(self, exists: int) -> str:
        return self._graph.labels[self._graph.columns.places[exists]]
