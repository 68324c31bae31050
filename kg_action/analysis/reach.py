"""Find all that may run or use a symbol: its users, theirs, and so on. This reading names only real chains."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from kg_action.analysis.frontier import Arrival, Frontier, OpenDispatch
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

_FROM_START = EXPLAINS | EXPLAINS_START


class Reach(NamedTuple):
    starts: list[Trail]
    trails: list[Trail]  # The nearest come first, and the starts are left out.
    facts: list[int]  # Each trail has its fact here.
    exhausted: bool  # This is false when a limit on depth left users out.
    arrivals: list[Arrival]
    open: list[OpenDispatch]
    is_cut: bool  # Values were followed only in the nearest files.


def find_reach(
    view: View,
    start_ids: Iterable[str],
    depth: int | None = None,
    *,
    ends_in_tests: bool = False,
    skips_tests: bool = False,
    is_rough: bool = False,
) -> Reach:
    """Walk breadth first. `ends_in_tests` follows nothing from test code, and `skips_tests` leaves out test methods.

    A rough walk follows no values, and so takes every dispatch. That is all that a graph file allows.
    """
    walk, trails, is_exhausted = (
        _Walk(view, ends_in_tests, skips_tests, is_rough or not view.sources),
        list[Trail](),
        True,
    )
    starts = [_placed(view, start_at(view, each)) for each in sorted(start_ids)]
    frontier = walk.frontier
    walk.start(starts)
    while frontier.has_more:
        stop_if_cancelled()
        level = frontier.next_level()
        if level.new and depth is not None and level.new[0].distance > depth:
            is_exhausted = False
            break
        trails += level.new
        frontier.note_arrivals(level.plain)
        walk.expand(level.plain)
        for each in level.conditional:
            walk.steps.expand(each)
    if is_exhausted and frontier.unconfirmed:
        trails = [each for each in trails if each.fact not in frontier.unconfirmed]
    return Reach(
        starts, trails, [each[0] for each in trails], is_exhausted, frontier.arrivals, frontier.open, frontier.is_cut
    )


def without_idle_test_code(view: View, trails: Iterable[Trail], class_bits: int) -> list[Trail]:
    """Leave out the code that only other test classes run. A chain leads from it, but their runs cannot take it."""
    graph = view.graph
    sets, runs, files = graph.class_sets, graph.columns.runs, graph.columns.files
    is_idle, is_test = (
        cache(lambda number: sets[number] > 0 and not sets[number] & class_bits),
        cache(lambda number: view.is_test(graph.files[number].path)),
    )
    return [trail for trail in trails if not (is_test(files[trail.fact]) and is_idle(runs[trail.fact]))]


def _placed(view: View, trail: Trail) -> Trail:
    return trail._replace(applications=view.judges.applications[trail.fact] | IN_TESTS)


class _Walk:
    """Take the rows that need no thought, which are most. `Steps` judges the others."""

    def __init__(self, view: View, ends_in_tests: bool, skips_tests: bool, is_rough: bool) -> None:
        self._view = view
        self._graph = view.graph
        self._ends_in_tests = ends_in_tests
        self._is_rough = is_rough
        self._skipped = IS_TEST if skips_tests else 0
        self._passed: dict[tuple[int, int, int], int] = {}
        self.frontier = Frontier(view, self._skipped)
        self.steps = Steps(view, self.frontier, self.through, not is_rough)

    def start(self, starts: list[Trail]) -> None:
        self.frontier.start(starts)
        for start in starts:
            if not (self._ends_in_tests and start.applications == IN_TESTS):
                self.through(start.fact, start, 0, _FROM_START)
                # Going on from every class that merely names another would reach most of a project, so only here.
                if start.given and start.given.node.is_type:
                    self.through(self._graph.number_of(NAMED + start.given.node.id), start, 0, _FROM_START)
                if not self._is_rough:
                    self.steps.callbacks.start(start)
                for trail in users_outside_graph(self._view, start):
                    self.frontier.add(_placed(self._view, trail))

    def expand(self, trails: list[Trail]) -> None:
        for trail in trails:
            if not (self._ends_in_tests and trail.applications == IN_TESTS):
                self.through(trail[0], trail, trail[2])

    def through(self, effect: int, toward: Trail, so_far: int, wanted: int = EXPLAINS) -> None:
        """Add the causes of a fact to the next level."""
        columns, steps, skipped = self._graph.columns, self.steps, self._skipped
        causes, ways, flags, starts = columns.causes, columns.ways, columns.flags, columns.into_starts
        left, following, within = self.frontier.left, self.frontier.following, toward.applications
        for row in columns.into[starts[effect] : starts[effect + 1]]:
            if not (way := ways[row]) & wanted:
                continue
            kind, cause = way & KIND_BITS, causes[row]
            applications = left[cause] & (steps.across(toward) if kind == LINK else within)
            if not applications and kind != ENCLOSES:
                continue
            if (known_flags := flags[cause]) & skipped:
                left[cause] = 0
                continue
            doubt = max(way & DOUBT_BITS, so_far)
            if kind >= DISPATCH or kind in (MAKES_OBJECT, ENCLOSES):
                steps.into_override(row, toward, doubt)
            elif not known_flags & IS_DECLARATION or kind in (BY_READS, BY_USES):
                passed = cause, _FROM_START if kind == BY_USES else EXPLAINS, within
                if self._passed.get(passed, DOUBT_BITS) > doubt:
                    self._passed[passed] = doubt
                    self.through(cause, toward, doubt, passed[1])
            elif way & IN_FUNCTION and applications != IN_TESTS:
                steps.calls.take(row, toward, doubt)
            else:
                convention = self._graph.convention_of(row) if kind == LINK else ""
                trail = new_trail((cause, toward[1] + 1, doubt, toward, row, convention, None, applications | IN_TESTS))
                if cause in following:
                    self.frontier.add(trail)
                else:
                    following[cause] = trail
