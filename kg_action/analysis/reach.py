"""Find all that may run or use a symbol: its users, theirs, and so on. This reading names only real chains."""

from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from math import inf
from operator import attrgetter
from typing import NamedTuple, TypeVarTuple
from weakref import proxy

from kg_action.analysis.callbacks import entry_points_by_file
from kg_action.analysis.frontier import Arrival, Frontier, Level, OpenDispatch
from kg_action.analysis.paths.effort import EffortSpent
from kg_action.analysis.paths.judges import IN_TESTS
from kg_action.analysis.steps import Steps
from kg_action.analysis.trails import Trail, new_trail, start_at, users_outside_graph
from kg_action.analysis.view import View
from kg_action.cancellation import stop_if_cancelled
from kg_action.link.facts import (
    BY_READS,
    BY_USES,
    DISPATCH,
    DOUBT_BITS,
    ENCLOSES,
    EXPLAINS,
    EXPLAINS_START,
    IN_FUNCTION,
    IS_DECLARATION,
    IS_TEST,
    KIND_BITS,
    LINK,
    MAKES_OBJECT,
    NAMED,
)
from kg_action.settings import EVENT, HTTP, MESSAGE, RPC, SCHEDULE
from kg_action.store.files import grouped

_FROM_START = EXPLAINS | EXPLAINS_START
_SMALL_PROJECT = 2000  # With fewer sources, even a walk through all of them is quick.
_LOOK_UPS, _LOOK_UPS_PER_ENTRY_POINT = 1000, 20
_MOST_SPARE_SHARE = 3
_MEMBERS_WORTH_A_PAGE = 1000
_Arguments = TypeVarTuple("_Arguments")


class Reach(NamedTuple):
    starts: list[Trail]
    trails: list[Trail]  # The nearest come first, and the starts are left out.
    facts: list[int]  # Each trail has its fact here.
    exhausted: bool  # This is false when a limit on depth left users out.
    arrivals: list[Arrival]
    open: list[OpenDispatch]
    is_partial: bool  # A quick walk left some steps out. What it names holds, but may not be all.

    @property
    def is_whole(self) -> bool:
        return self.exhausted and not self.is_partial


class Aim(NamedTuple):
    is_first_step: Callable[[int], bool]  # The walk goes on only from the direct users whose facts pass this test.
    is_met: Callable[[Level, list[Arrival]], bool]  # This sees each level, with the arrivals that are new.


def find_reach(
    view: View,
    start_ids: Iterable[str],
    depth: int | None = None,
    *,
    ends_in_tests: bool = False,
    skips_tests: bool = False,
    is_rough: bool = False,
    is_quick: bool = False,
    spare_effort: int = 0,
    is_for_size: bool = False,
    idle: Collection[tuple[str, int]] = (),
) -> Reach:
    """Walk breadth first. `ends_in_tests` follows nothing from test code, and `skips_tests` leaves out test methods.

    A rough walk follows no values, and so takes every dispatch. That is all that a graph file allows.
    A quick walk spends a bounded effort on values, and after that takes no step that depends on them.
    `spare_effort` raises that bound, in full only where a project has many entry points.
    A walk for the size alone does not judge the steps from its last level, which only entry points need.
    `idle` has lambdas of the starts, each by its member and its number, from which only doubtful chains lead.
    """
    walk = _Walk(view, ends_in_tests, skips_tests, is_rough or not view.sources, idle=idle)
    effort = quick_effort(view) if is_quick and not is_rough else inf
    effort += min(spare_effort, _MOST_SPARE_SHARE * effort)
    return _reach_of(view, walk, start_ids, inf if depth is None else depth, effort, is_for_size)


def find_reach_until(
    view: View, start_ids: Iterable[str], aim: Aim, *, ends_in_tests: bool = True, is_quick: bool = False
) -> Reach:
    """Walk only by some of the direct users, and no further than is needed."""
    walk = _Walk(view, ends_in_tests, False, not view.sources, aim)
    return _reach_of(view, walk, start_ids, inf, quick_effort(view) if is_quick else inf, False)


def _reach_of(
    view: View, walk: "_Walk", start_ids: Iterable[str], depth: float, effort: float, is_for_size: bool
) -> Reach:
    starts = [_placed(view, start_at(view, each)) for each in sorted(start_ids)]
    with view.judges.program.effort.within(effort):
        trails, is_exhausted = walk.run(starts, depth, is_for_size)
    frontier = walk.frontier
    if (is_exhausted or walk.is_partial) and frontier.unconfirmed:
        trails = [each for each in trails if each.fact not in frontier.unconfirmed]
    trails.sort(key=attrgetter("distance"))
    facts = [each[0] for each in trails]
    return Reach(starts, trails, facts, is_exhausted, frontier.arrivals, frontier.open, walk.is_partial)


def without_idle_test_code(view: View, trails: Iterable[Trail], class_bits: int) -> list[Trail]:
    """Leave out the code that only other test classes run. A chain leads from it, but their runs cannot take it."""
    graph = view.graph
    sets, runs, files = graph.class_sets, graph.columns.runs, graph.columns.files
    is_idle, is_test = (
        cache(lambda number: sets[number] > 0 and not sets[number] & class_bits),
        cache(lambda number: view.is_test(graph.files[number].path)),
    )
    return [trail for trail in trails if not (is_test(files[trail.fact]) and is_idle(runs[trail.fact]))]


def quick_effort(view: View) -> float:
    """The more routes, listeners and jobs a project has, the more a whole answer is worth waiting for."""
    if len(view.store.paths) < _SMALL_PROJECT:
        return inf
    by_kind = (entry_points_by_file(view.wiring, kind) for kind in (HTTP, RPC, EVENT, MESSAGE, SCHEDULE))
    entries = sum(len(own) for by_file in by_kind for path, own in by_file.items() if not view.is_test(path))
    return _LOOK_UPS + _LOOK_UPS_PER_ENTRY_POINT * entries


def _placed(view: View, trail: Trail) -> Trail:
    return trail._replace(applications=view.judges.applications[trail.fact] | IN_TESTS)


class _Walk:
    """Take the rows that need no thought, which are most. `Steps` judges the others."""

    def __init__(
        self,
        view: View,
        ends_in_tests: bool,
        skips_tests: bool,
        is_rough: bool,
        aim: Aim | None = None,
        idle: Collection[tuple[str, int]] = (),
    ) -> None:
        self._idle = grouped(idle)
        self._aim = aim
        self._view = view
        self._graph = view.graph
        self._ends_in_tests = ends_in_tests
        self._is_rough = is_rough
        self._skipped = IS_TEST if skips_tests else 0
        self._passed: dict[tuple[int, int, int], int] = {}
        self.frontier = Frontier(view, self._skipped)
        # A cycle here would keep the graph in memory after an edit has replaced it.
        self.steps = Steps(view, self.frontier, partial(_Walk.through, proxy(self)), not is_rough)
        self.is_partial = False

    def run(self, starts: list[Trail], depth: float, is_for_size: bool) -> tuple[list[Trail], bool]:
        """Return the trails, and whether they ended before the depth did."""
        frontier, trails, is_exhausted = self.frontier, list[Trail](), True
        farthest = depth - is_for_size  # The walk goes on from the members within this distance.
        self._start(starts)
        if self._aim:
            frontier.keep_only(self._aim.is_first_step)
        while frontier.has_more:
            stop_if_cancelled()
            # A step within one member takes a level and adds no distance, so a level may hold several distances.
            level, arrived = frontier.next_level(), len(frontier.arrivals)
            near = [each for each in level.new if each.distance <= depth]
            plain = [each for each in level.plain if each.distance <= farthest]
            is_exhausted &= not any(
                each.distance > depth or self._has_users(each) for each in level.new if each.distance > farthest
            )
            trails += near
            frontier.note_arrivals(plain)
            for trail in plain:
                if self.is_partial and len(trails) > _MEMBERS_WORTH_A_PAGE:
                    return trails, is_exhausted
                if not (self._ends_in_tests and trail.applications == IN_TESTS):
                    self.through(trail[0], trail, trail[2])
            for each in level.conditional:
                if each.trail.distance <= farthest:
                    self._attempt(self.steps.expand, each)
            self._attempt(self.steps.end_level)
            if self._aim and self._aim.is_met(level, frontier.arrivals[arrived:]):
                return trails, False
        return trails, is_exhausted

    def _start(self, starts: list[Trail]) -> None:
        self.frontier.start(starts)
        for start in starts:
            idle = self._idle.get(start.given.node.id, []) if start.given else []
            self.frontier.arrive_at_start(start, idle)
            if not (self._ends_in_tests and start.applications == IN_TESTS):
                self.through(start.fact, start, 0, _FROM_START)
                # Going on from every class that merely names another would reach most of a project, so only here.
                if start.given and start.given.node.is_type:
                    self.through(self._graph.number_of(NAMED + start.given.node.id), start, 0, _FROM_START)
                if not self._is_rough:
                    self._attempt(self.steps.callbacks.start, start, idle)
                for trail in users_outside_graph(self._view, start):
                    self.frontier.add(_placed(self._view, trail))
        self._attempt(self.steps.end_level)

    def _has_users(self, trail: Trail) -> bool:
        return any(self._graph.columns.ways[row] & EXPLAINS for row in self._graph.rows_into(trail.fact))

    def _attempt(self, step: Callable[[*_Arguments], None], *arguments: *_Arguments) -> None:
        """Take a step that depends on values, unless the effort for those is spent."""
        try:
            if not self.is_partial:
                step(*arguments)
        except EffortSpent:
            self.is_partial = True

    def through(self, effect: int, toward: Trail, so_far: int, wanted: int = EXPLAINS) -> None:
        """Add the causes of a fact to the next level."""
        columns, steps, skipped = self._graph.columns, self.steps, self._skipped
        causes, ways, flags, starts = columns.causes, columns.ways, columns.flags, columns.into_starts
        left, following, within = self.frontier.left, self.frontier.following, toward.applications
        holding = self._view.judges.applications
        for row in columns.into[starts[effect] : starts[effect + 1]]:
            if not (way := ways[row]) & wanted:
                continue
            kind, cause = way & KIND_BITS, causes[row]
            applications = left.get(cause, holding[cause]) & (steps.across(toward) if kind == LINK else within)
            if not applications and kind != ENCLOSES:
                continue
            if (known_flags := flags[cause]) & skipped:
                left[cause] = 0
                continue
            doubt = max(way & DOUBT_BITS, so_far)
            if kind >= DISPATCH or kind in (MAKES_OBJECT, ENCLOSES):
                self._attempt(steps.into_override, row, toward, doubt)
            elif not known_flags & IS_DECLARATION or kind in (BY_READS, BY_USES):
                passed = cause, _FROM_START if kind == BY_USES else EXPLAINS, within
                if self._passed.get(passed, DOUBT_BITS) > doubt:
                    self._passed[passed] = doubt
                    self.through(cause, toward, doubt, passed[1])
            elif way & IN_FUNCTION and applications != IN_TESTS:
                self._attempt(steps.calls.take, row, toward, doubt)
                if self.is_partial:  # Whoever runs the lambda, its member uses the effect.
                    self.frontier.mention(steps.calls.step_to(cause, toward, doubt, row))
            else:
                convention = self._graph.convention_of(row) if kind == LINK else ""
                trail = new_trail((cause, toward[1] + 1, doubt, toward, row, convention, None, applications | IN_TESTS))
                if cause in following:
                    self.frontier.add(trail)
                else:
                    following[cause] = trail
