"""Find the facts that some test classes may no longer reach, once rows are removed.

Invariant: each class comes to each of its facts by rows that are marked in `supports`. To remove any other row changes
nothing, so an edit seldom puts much in doubt.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any

from kg_action.link.facts import SAFE
from kg_action.link.graph import LinkedGraph
from kg_action.store.files import grouped

_FEW_FACTS = 1000  # To work this many out again takes no longer than to look for a way round them.


def withdraw(graph: LinkedGraph, runs: list[int], gone: Collection[int]) -> list[int]:
    """Take the classes that passed through the removed rows from all that those support. Return those facts.

    What a removed row's cause still leads to keeps its classes, as when a call has only moved into a helper.
    """
    columns, withdrawal = graph.columns, _Withdrawal(graph, gone)
    doubted, detours, wide = dict[int, int](), list[int](), list[int]()
    for cause, rows in grouped((columns.causes[row], row) for row in gone).items():
        classes, implied = withdrawal.classes_through(rows), dict[int, int]()
        if (found := withdrawal.supported(rows, classes, implied, _FEW_FACTS)) is None:
            found = withdrawal.supported(rows, classes, implied := _implied_by(graph, cause), _FEW_FACTS)
        if found is None:
            wide += rows  # These share one walk, since each would go through most of the graph.
            continue
        for fact in found:
            if fact in implied:
                detours += _rows_to(graph, fact, implied)
            else:
                doubted[fact] = doubted.get(fact, 0) | classes
    if wide:
        classes = withdrawal.classes_through(wide)
        for fact in withdrawal.supported(wide, classes, {}, len(runs) + len(columns.out)) or ():
            doubted[fact] = doubted.get(fact, 0) | classes
    supports: Any = columns.supports
    for row in detours:
        supports[row] = 1
    for fact, classes in doubted.items():
        runs[fact] &= ~classes
    return list(doubted)


class _Withdrawal:
    def __init__(self, graph: LinkedGraph, gone: Collection[int]) -> None:
        self._graph = graph
        causes, effects, conditions = graph.columns.causes, graph.columns.effects, graph.columns.conditions
        # The index no longer has the removed rows, but a class may have come by one to the next.
        self._lost = grouped((end, effects[row]) for row in gone for end in (causes[row], conditions[row]))

    def classes_through(self, rows: Sequence[int]) -> int:
        columns, running = self._graph.columns, self._graph.classes_running
        ends = ((columns.causes[row], columns.conditions[row]) for row in rows)
        return reduce(or_, (running(cause) & (running(condition) if condition else -1) for cause, condition in ends))

    def supported(self, rows: Sequence[int], classes: int, kept: Mapping[int, int], most: int) -> list[int] | None:
        """Follow the marks from the rows, as far as the facts that are kept. Return None if that finds too many."""
        columns, class_sets = self._graph.columns, self._graph.class_sets
        effects, supports, out, starts = columns.effects, columns.supports, columns.out, columns.out_starts
        waiting, seen, found = [effects[row] for row in rows], set[int](), list[int]()
        for fact in waiting:
            if fact not in seen:
                seen.add(fact)
                if class_sets[columns.runs[fact]] & classes:
                    found.append(fact)
                    if len(found) > most or (fact not in kept and starts[fact + 1] - starts[fact] > most):
                        return None
                    if fact not in kept:
                        waiting += [effects[row] for row in out[starts[fact] : starts[fact + 1]] if supports[row]]
                        waiting += self._lost.get(fact, ())
        return found


def _implied_by(graph: LinkedGraph, cause: int) -> dict[int, int]:
    """Return the nearest facts that follow from one alone, each with the row by which it does."""
    columns, found, queue = graph.columns, {cause: -1}, [cause]
    for fact in queue:
        first, end = columns.out_starts[fact : fact + 2]
        for row in columns.out[first:end] if end - first <= _FEW_FACTS else ():
            effect, condition = columns.effects[row], columns.conditions[row]
            if (
                effect not in found
                and columns.ways[row] & SAFE
                and columns.causes[row] in found
                and (condition or cause) in found
            ):
                found[effect] = row
                queue.append(effect)
        if len(queue) > _FEW_FACTS:
            break
    return found


def _rows_to(graph: LinkedGraph, fact: int, implied: Mapping[int, int]) -> list[int]:
    facts = [fact]
    for each in facts:
        if (row := implied[each]) >= 0:
            facts += {graph.columns.causes[row], graph.columns.conditions[row]} - {0, *facts}
    return [implied[each] for each in facts if implied[each] >= 0]
