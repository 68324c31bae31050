"""Say whether a test's way to a change is one to name to a reviewer. The selection takes many only for safety."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise, takewhile, tee

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import Change
from kg_action.analysis.selection.search import Found, Level, Search
from kg_action.analysis.trails import Step, Trail, node_of, trails_from
from kg_action.analysis.view import View
from kg_action.graph.model import METHOD, Node
from kg_action.link.facts import EXPLAINS, EXPLAINS_START

_NEAR = 4  # Further off, the calls mostly pass a branch that the test does not take.
_MOST_JUDGED = 200  # A change that so many tests are near needs no more names.


def nearest_test(branch: Branch, change: Change) -> tuple[Node, bool] | None:
    """Return a test with whether it is near. Where none is, that is the first that the selection finds."""
    view, remote = branch.head, None
    for search in branch.tests.searches_for(change):
        levels, again = tee(search.levels())
        if near := next(_near_among(branch, search, levels), None):
            return node_of(view, near.fact), True
        remote = remote or next((each.found[0] for each in again if each.found), None)
    return (node_of(view, remote.fact), False) if remote else None


def near_classes(branch: Branch) -> list[str]:
    """The nearest come first."""
    selection = branch.tests.selection
    return list(dict.fromkeys(each.test_class for each in _near_among(branch, selection.search, selection.levels())))


def _near_among(branch: Branch, search: Search, levels: Iterable[Level]) -> Iterator[Found]:
    view, starts = branch.head, branch.starts
    near = takewhile(lambda each: each.remoteness.is_by_calls and each.remoteness.distance <= _NEAR, levels)
    for found in islice((found for level in near for found in level.found), _MOST_JUDGED):
        trail = search.trail_of(found)
        path = Step(view, trail).path()
        if path[-1].id in starts and _is_of_real_uses(view, trail) and not _has_unseen_receiver(view, path):
            yield found


def _is_of_real_uses(view: View, trail: Trail) -> bool:
    ways = view.graph.columns.ways
    return all(each.given or ways[each.row] & (EXPLAINS | EXPLAINS_START) for each in trails_from(trail))


def _has_unseen_receiver(view: View, path: list[Node]) -> bool:
    """Where a call may run one of several overrides, someone before it must at least name that one's class."""
    store, hierarchy = view.store, view.hierarchy
    for place, (caller, method) in enumerate(pairwise(path)):
        if method.kind != METHOD or any(each.target == method.id for each in store.bindings_in(caller)):
            continue
        if any(
            len(store.below(each)) + (not store.node(each).is_abstract) > 1 for each in hierarchy.all_above(method.id)
        ):
            classes = map(store.node, hierarchy.at_or_below(method.owner))
            knowing = {file for each in classes for file in (each.file, *store.files_using(each))}
            if knowing.isdisjoint(each.file for each in path[: place + 1]):
                return True
    return False
