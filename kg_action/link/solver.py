"""Work out in which test classes' runs each fact holds. This is rapid type analysis, for each test class apart."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, compress, count, groupby
from math import inf
from operator import is_not
from typing import Any

from kg_action.link.facts import KIND_BITS, SAFE, SET_UP, TEST
from kg_action.link.graph import Column, LinkedGraph
from kg_action.link.withdrawing import withdraw

_MOST_REPEATS = 20_000
_ROLES = (TEST, SET_UP)
_FACTS_PER_SET = 3  # With fewer, the sets are numbered anew, which drops the unused ones.


def solved(graph: LinkedGraph, added: Sequence[int], removed: Sequence[int]) -> LinkedGraph:
    """The graph's sets are those from before the rows were added and removed."""
    columns = graph.columns
    causes, effects, conditions = columns.causes, columns.effects, columns.conditions
    supports: Any = columns.supports
    gone = {(causes[row], effects[row], conditions[row]): row for row in removed if supports[row]}
    if removed:
        known = {(causes[row], effects[row], conditions[row]) for row in removed}
        keys = [(causes[row], effects[row], conditions[row]) for row in added]
        for row, key in zip(added, keys, strict=True):
            supports[row] = gone.pop(key, None) is not None
        added = [row for row, key in zip(added, keys, strict=True) if key not in known]
    if not added and not gone:
        return graph
    before = list(map(graph.class_sets.__getitem__, columns.runs))
    runs = before.copy()
    doubted = withdraw(graph, runs, gone.values())
    test_classes = list(graph.test_classes)
    ways, roots = columns.ways, []
    for row in [row for row in added if ways[row] & KIND_BITS in _ROLES]:
        if not runs[causes[row]]:
            runs[causes[row]] = 1 << len(test_classes)
            test_classes.append(graph.labels[columns.labels[row]])
            roots.append(causes[row])
    solver = _Solver(graph, runs)
    if graph.test_classes:
        solver.spread(solver.apply(chain(added, *map(graph.rows_into, doubted))))
    else:
        solver.spread_in_order(roots)
    numbered, class_sets = _numbered(graph, before, runs)
    return LinkedGraph(columns._replace(runs=numbered), graph.files, graph.labels, test_classes, class_sets)


def _numbered(graph: LinkedGraph, before: list[int], runs: list[int]) -> tuple[Column, list[int]]:
    """Return the number of each fact's set, and the distinct sets. Those that a small edit leaves unused stay."""
    changed = list(compress(count(), map(is_not, before, runs)))
    if (len(changed) + len(graph.class_sets)) * _FACTS_PER_SET > len(runs):
        numbers: defaultdict[int, int] = defaultdict(count().__next__)
        return array("I", map(numbers.__getitem__, runs)), list(numbers)
    numbers = defaultdict(count(len(graph.class_sets)).__next__, zip(graph.class_sets, count()))
    numbered = array("I", graph.columns.runs)
    for fact in changed:
        numbered[fact] = numbers[runs[fact]]
    return numbered, list(numbers)


class _Solver:
    def __init__(self, graph: LinkedGraph, runs: list[int]) -> None:
        self._columns = graph.columns
        self._runs = runs
        self._supports: Any = graph.columns.supports

    def apply(self, rows: Iterable[int]) -> list[int]:
        """Pass classes along some rows, and return the effects that gained any."""
        columns, runs, gained = self._columns, self._runs, []
        causes, effects, conditions, ways = columns.causes, columns.effects, columns.conditions, columns.ways
        for row in rows:
            if ways[row] & SAFE and (classes := runs[causes[row]]):
                if condition := conditions[row]:
                    classes &= runs[condition]
                old = runs[effect := effects[row]]
                if old is not classes and (new := old | classes) != old:
                    runs[effect] = classes if new == classes else new  # A set can take hundreds of bytes, so share it.
                    gained.append(effect)
                    self._supports[row] = 1
        return gained

    def spread(self, gained: list[int]) -> None:
        """Pass on what some facts have gained. If they gain again and again, it pays to put them in order first."""
        waiting, repeats, visited = dict.fromkeys(gained), 0, set[int]()
        while waiting and repeats < _MOST_REPEATS:
            # A new test class may go through all the graph, but it comes to each fact only once.
            repeats += len(waiting) - 2 * len(waiting.keys() - visited)
            visited.update(waiting)
            waiting = dict.fromkeys(self.apply(self._rows_out_of(waiting)))
        self.spread_in_order(waiting)

    def spread_in_order(self, gained: Collection[int]) -> None:
        changed, in_order = set(gained), reversed(_components(gained, self._effects_of))
        for are_cycles, components in groupby(in_order, key=lambda component: len(component) > 1):
            if not changed.isdisjoint(facts := list(chain.from_iterable(components))):
                if are_cycles:
                    self._settle(facts)
                changed.update(self.apply(self._rows_out_of(facts)))

    def _rows_out_of(self, facts: Iterable[int]) -> Iterable[int]:
        out, starts = self._columns.out, self._columns.out_starts
        return chain.from_iterable([out[starts[fact] : starts[fact + 1]] for fact in facts])

    def _effects_of(self, fact: int) -> list[int]:
        columns = self._columns
        effects, ways, starts = columns.effects, columns.ways, columns.out_starts
        return [effects[row] for row in columns.out[starts[fact] : starts[fact + 1]] if ways[row] & SAFE]

    def _settle(self, facts: list[int]) -> None:
        """Pass classes round facts that lead to each other, until none gains any. Rounds in order take fewest steps."""
        columns, runs, places = self._columns, self._runs, dict(zip(facts, count()))
        causes, effects, conditions, ways = columns.causes, columns.effects, columns.conditions, columns.ways
        out, starts = columns.out, columns.out_starts
        # Each row has the place of its effect. One with a condition also has the fact that must hold beside this one.
        plain, paired, supports = list[list[tuple[int, int]]](), list[list[tuple[int, int, int]]](), self._supports
        for fact in facts:
            plain.append(own := [])
            paired.append(pairs := [])
            for row in out[starts[fact] : starts[fact + 1]]:
                if ways[row] & SAFE and (place := places.get(effects[row])) is not None:
                    if condition := conditions[row]:
                        pairs.append((place, row, causes[row] if condition == fact else condition))
                    else:
                        own.append((place, row))
        held, is_waiting, place = list(map(runs.__getitem__, facts)), bytearray([1]) * len(facts), -1
        while (place := is_waiting.find(1, place + 1)) >= 0 or (place := is_waiting.find(1)) >= 0:
            is_waiting[place], classes = 0, held[place]
            for effect, row in plain[place]:
                if (old := held[effect]) is not classes and (new := old | classes) != old:
                    held[effect] = runs[facts[effect]] = classes if new == classes else new
                    is_waiting[effect] = supports[row] = 1
            for effect, row, other in paired[place]:
                if (old := held[effect]) is not classes and (new := old | classes & runs[other]) != old:
                    held[effect] = runs[facts[effect]] = classes if new == classes else new
                    is_waiting[effect] = supports[row] = 1


def _components(roots: Iterable[int], following: Callable[[int], list[int]]) -> list[list[int]]:
    """Return the strongly connected components that the roots lead to, each before those that lead to it.

    This is Gabow's path-based algorithm, without recursion. Within a component, causes mostly come first.
    """
    heights: dict[int, float] = {}
    components, stack, finished, bounds = [], list[int](), list[int](), [0]
    visits = [(0, iter(roots))]
    while visits:
        fact, rest = visits[-1]
        for effect in rest:
            if (height := heights.get(effect)) is None:
                stack.append(effect)
                heights[effect] = len(stack)
                bounds.append(len(stack))
                visits.append((effect, iter(following(effect))))
                break
            while height < bounds[-1]:
                bounds.pop()
        else:
            visits.pop()
            finished.append(fact)
            if visits and bounds[-1] == heights[fact]:
                first = bounds.pop() - 1
                size = len(stack) - first
                components.append(finished[: -size - 1 : -1])
                del stack[first:], finished[-size:]
                for each in components[-1]:
                    heights[each] = inf
    return components
