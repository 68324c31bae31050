"""Say whether a test's way to a change is one to name to a reviewer. The selection takes many only for safety."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import islice, pairwise, takewhile, tee
from operator import attrgetter
from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.chains import hops_of
from kg_action.analysis.changes import ADDED, EDITED, Change
from kg_action.analysis.review.uses import is_in_annotation, is_picked, names_it
from kg_action.analysis.selection.search import Found, Level, Search
from kg_action.analysis.trails import Step, Trail, node_of, trails_from
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node
from kg_action.link.facts import EXPLAINS, EXPLAINS_START, KIND_BITS, MAKES_OBJECT

_NEAR = 4  # Further off, the calls mostly pass a branch that the test does not take.
_FIRST_FEW = 5  # Among so many, a test goes before what only sets tests up.
_MOST_JUDGED = 200  # A change that so many tests are near needs no more names.


class Nearest(NamedTuple):
    test: Node
    is_near: bool
    is_changed: bool = False


class NearTests:
    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._view = view = branch.head
        changed = [each.node for each in branch.changes if view.is_test(each.node.file)]
        self._named_classes = Counter[str]()
        self._changed = {node.id for node, status, _ in branch.changes if status in (ADDED, EDITED)}
        classes = {ids.named_type(each.id) for each in changed}
        running = (each for cls in filter(view.store.declares, classes) for each in view.suites.classes_running(cls))
        self._changed_classes = self._classes_in({each.file for each in (*changed, *map(view.store.node, running))})

    def nearest(self, change: Change) -> Nearest | None:
        """A test that changed too goes first, and then one of a file that uses the class.

        Where none is near, return the first that the selection finds.
        """
        view, starts, cls = self._view, self._branch.tests.starts_of(change), ids.named_type(change.node.id)
        using = view.store.files_using(view.store.node(cls)) if view.store.declares(cls) else ()
        ends = self._branch.starts | {node.id for node in starts.nodes if not ids.field_of_initializer(node.id)}
        if among := starts.classes & self._changed_classes:
            search = Search(starts, among=among)
            for found in self._near_among(search, search.levels(), ends, 2 * _NEAR):
                if found.is_test and node_of(view, found.fact).id in self._changed:
                    return self._named(found, is_changed=True)
        remote = None
        for among in filter(None, (starts.classes & self._classes_in(using), -1)):
            search = Search(starts, among=among)
            levels, again = tee(search.levels())
            near = islice(self._near_among(search, levels, ends, _NEAR), _FIRST_FEW)
            if best := max(near, key=attrgetter("is_test"), default=None):
                return self._named(best)
            remote = remote or next((each.found[0] for each in again if each.found), None)
        return Nearest(node_of(view, remote.fact), False) if remote else None

    def is_beyond_changed_tests(self, change: Change) -> bool:
        """This rests on the selection, which leaves out no class that could run a change."""
        tests = self._branch.tests
        if self._branch.scenarios or not self._changed_classes:  # A scenario is a test too, but of no class.
            return False
        return not (tests.starts_of(change).classes & self._changed_classes or tests.doubt_about(change))

    def classes(self) -> list[str]:
        """Those that `nearest` has named most often come first, and then the nearest."""
        selection = self._branch.tests.selection
        found = self._near_among(selection.search, selection.levels(), self._branch.starts, _NEAR)
        named = (cls for cls, _ in self._named_classes.most_common())
        return list(dict.fromkeys((*named, *(each.test_class for each in found))))

    def _named(self, found: Found, *, is_changed: bool = False) -> Nearest:
        """What only sets tests up stands for its class."""
        view = self._view
        test = node_of(view, found.fact) if found.is_test else view.store.node(found.test_class)
        # The class that declares a test goes before one that inherits it.
        self._named_classes.update(dict.fromkeys((test.owner if found.is_test else test.id, found.test_class), 1))
        return Nearest(test, True, is_changed)

    def _classes_in(self, paths: Container[str]) -> int:
        return sum(1 << bit for bit, path in enumerate(self._view.graph.test_class_files) if path in paths)

    def _near_among(self, search: Search, levels: Iterable[Level], ends: set[str], farthest: int) -> Iterator[Found]:
        view = self._view
        near = takewhile(lambda each: each.remoteness.is_by_calls and each.remoteness.distance <= farthest, levels)
        for found in islice((found for level in near for found in level.found), _MOST_JUDGED):
            trail = search.trail_of(found)
            path = Step(view, trail).path()
            if path[-1].id in ends and _is_of_real_uses(view, trail) and not _has_unseen_receiver(view, path):
                yield from [found] * (not _passes_sibling(view, found, path))


def _is_of_real_uses(view: View, trail: Trail) -> bool:
    """To make an object is not to run what a library would call on it."""
    ways = view.graph.columns.ways
    own = (ways[each.row] for each in trails_from(trail) if not each.given)
    if not all(way & (EXPLAINS | EXPLAINS_START) and way & KIND_BITS != MAKES_OBJECT for way in own):
        return False
    hops = hops_of(Step(view, trail))
    return not any(map(is_in_annotation, hops[1:])) and all(
        names_it(view, hop.node, following.node)
        for hop, following in pairwise(hops)
        if hop.node.kind == CONSTRUCTOR and not hop.convention and following.node.kind in (METHOD, FIELD)
    )


def _passes_sibling(view: View, found: Found, path: list[Node]) -> bool:
    """A test that several classes inherit gets its arguments and hooks from the one that runs it."""
    own, above = view.hierarchy.ancestors_of(found.test_class), path[0].owner
    classes = (each.owner for each in path[1:] if each.is_member and view.is_test(each.file))
    return any(each not in own and view.hierarchy.is_subtype(each, above) for each in classes)


def _has_unseen_receiver(view: View, path: list[Node]) -> bool:
    """Where a call may run one of several overrides, someone before it must at least name that one's class."""
    store, hierarchy = view.store, view.hierarchy
    for place, (caller, method) in enumerate(pairwise(path)):
        if is_picked(view, caller, method):
            classes = map(store.node, hierarchy.at_or_below(method.owner))
            knowing = {file for each in classes for file in (each.file, *store.files_using(each))}
            if knowing.isdisjoint(each.file for each in path[: place + 1]):
                return True
    return False
