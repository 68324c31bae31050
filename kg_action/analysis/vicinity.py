"""List the code that is a few calls below some members, from the graph's rows alone.

No file is read and no value is followed. So this is quick, but is only a hint of what a descent will find.
"""

from collections.abc import Iterable, Iterator

from kg_action.analysis.paths.judges import IN_TESTS
from kg_action.analysis.view import View
from kg_action.link.facts import DISPATCH, EXPLAINS, KIND_BITS

_WIDE = 8  # A call with more implementations leads to most of a large project, and values seldom pick one.


def vicinity_of(view: View, member_ids: Iterable[str], most_facts: float) -> Iterator[int]:
    """Yield the facts, the nearest first. Production code is not followed into the tests."""
    graph, applications = view.graph, view.judges.applications
    ways, effects = graph.columns.ways, graph.columns.effects
    waiting = list(map(graph.number_of, member_ids))
    seen, is_from_tests = set(waiting), any(applications[each] == IN_TESTS for each in waiting)
    for fact in waiting:
        yield fact
        if len(waiting) > most_facts:
            continue
        rows = [
            row
            for row in graph.rows_out_of(fact)
            if ways[row] & EXPLAINS and (is_from_tests or applications[effects[row]] != IN_TESTS)
        ]
        if sum(ways[row] & KIND_BITS >= DISPATCH for row in rows) <= _WIDE:
            following = [each for each in dict.fromkeys(effects[row] for row in rows) if each not in seen]
            seen.update(following)
            waiting += following
