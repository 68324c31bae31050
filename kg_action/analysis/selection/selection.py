"""Select the tests for some declarations, or for all that a branch changed, and say why there may be more."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, islice

from kg_action.analysis.changes import ADDED, DOCUMENTED, REBOUND, REMOVED, Change, affected_by, parts_of
from kg_action.analysis.selection.all_tests import every_test_class, qualified_names, unread_tests
from kg_action.analysis.selection.doubts import (
    SelectionDoubt,
    changes_unseen,
    doubts_about_none,
    scenario_steps,
    unread_users,
)
from kg_action.analysis.selection.plan import RunPlan, SelectedClass
from kg_action.analysis.selection.search import Found, Level, Search, Starts
from kg_action.analysis.trails import node_of
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node
from kg_action.graph.references import READS
from kg_action.link.solver import SCENARIOS_BIT
from kg_action.settings import HTTP


class Selection:
    """The classes are known at once. Their test methods, and the ways to those, are searched for as they are needed."""

    def __init__(self, view: View, start_ids: Iterable[str], depth: int | None = None) -> None:
        """`depth` limits the methods that are searched for, and never the classes."""
        self._view = view
        starts = Starts(view, start_ids)
        self.class_bits = starts.classes & ~SCENARIOS_BIT
        self.search = Search(starts, self.class_bits, depth)
        self._levels = self.search.levels()
        self._searched: list[Level] = []
        # The gaps say why there may be more tests than were found, and the doubts why one may run untested code.
        self.gaps = [*scenario_steps(starts), *unread_users(view, starts.nodes)]
        doubts = doubts_about_none(starts) if starts.nodes and not self.class_bits else ()
        self.doubts = [each for each in doubts if each not in self.gaps]

    @property
    def reasons_to_run_all(self) -> list[SelectionDoubt]:
        return self.gaps + self.doubts

    @cached_property
    def classes(self) -> list[str]:
        return sorted(self.of_classes(self._view.graph.test_classes))

    def of_classes(self, values: Iterable[str]) -> Iterator[str]:
        """Given a value for each of the graph's test classes, yield those of the selected ones."""
        return compress(values, map("1".__eq__, reversed(f"{self.class_bits:b}")))

    def levels(self) -> Iterator[Level]:
        """Yield the search's levels, from the first each time."""
        yield from self._searched
        for level in self._levels:
            self._searched.append(level)
            yield level

    @cached_property
    def found(self) -> list[Found]:
        """List the nearest first."""
        return [each for level in self.levels() for each in level.found]

    def plan(self) -> RunPlan:
        return _plan(self._view, self.classes, is_complete=not self.reasons_to_run_all)


def plan_for_everything(view: View) -> RunPlan:
    return _plan(view, [], is_complete=False)


def _plan(view: View, selected: list[str], *, is_complete: bool) -> RunPlan:
    suites, modules = view.suites, view.store.modules
    launched = {top for cls in selected for top in suites.launched_as(cls)}
    repeating = suites.suites_holding({*selected, *launched}) if launched else []
    classes = [
        SelectedClass(
            suites.binary_name(cls),
            modules.gradle_task_of(view.store.node(cls).file),
            bool(suites.nested_in(cls)),
            cls in launched,
        )
        for cls in sorted({*selected, *launched, *repeating})
    ]
    unread = unread_tests(view)
    classes += [SelectedClass(name, modules.gradle_task_of(path), is_read=False) for path, name in unread.items()]

    def more_names() -> list[str]:
        return [*qualified_names(view, unread), *(() if is_complete else every_test_class(view))]

    return RunPlan(classes, is_complete, sorted({"test", *modules.test_tasks()}), more_names)


class BranchTests:
    """Select the tests for the changes between two views."""

    def __init__(self, changes: Sequence[Change], *, base: View, head: View, depth: int | None = None) -> None:
        self._depth = depth
        self._changes = changes
        self._base = base
        self._head = head
        self._starts: dict[Change, Starts] = {}
        self._doubts: dict[Change, SelectionDoubt | None] = {}

    @cached_property
    def selection(self) -> Selection:
        base, head, changes = self._base, self._head, self._changes
        cut_off = (each for change in changes for each in _cut_off(change, base, head))
        starts = {node.id for each in changes for node in self._starts_of(each).nodes}
        selection = Selection(head, {*starts, *cut_off}, self._depth)
        selection.gaps = changes_unseen(base=base, head=head) + selection.gaps
        if selection.class_bits and not selection.gaps:
            # The tests of one change must not hide the doubt about another.
            doubts = (self.doubt_about(each) for each in changes if self._starts_of(each).nodes)
            selection.doubts = list(islice(filter(None, doubts), 1))
        return selection

    def is_untested(self, change: Change) -> bool:
        return not self._classes_of(change) and self.doubt_about(change) is None

    def nearest_test(self, change: Change) -> Node | None:
        levels = Search(self._starts_of(change), self._classes_of(change)).levels()
        found = next((level.found for level in levels if level.found), None)
        return node_of(self._head, found[0].fact) if found else None

    def doubt_about(self, change: Change) -> SelectionDoubt | None:
        """Return the first reason why a test may run a change, if none was found to."""
        if change not in self._doubts:
            starts = self._starts_of(change)
            doubts = chain(scenario_steps(starts), doubts_about_none(starts))
            self._doubts[change] = None if self._classes_of(change) else next(doubts, None)
        return self._doubts[change]

    def _classes_of(self, change: Change) -> int:
        return self._starts_of(change).classes & ~SCENARIOS_BIT

    def _starts_of(self, change: Change) -> Starts:
        """Return the declarations whose tests a change can break."""
        if change not in self._starts:
            affected = affected_by(change, base=self._base, head=self._head)
            self._starts[change] = Starts(self._head, {*affected, *_also_affected(self._head, change)})
        return self._starts[change]


def _also_affected(head: View, change: Change) -> list[str]:
    """Frameworks read a type's header where it is merely named, and serializers see every field of an object."""
    node, status, _ = change
    if node.is_type and status not in (REMOVED, DOCUMENTED):
        return [node.id]
    if node.kind == FIELD and not node.is_static and status in (ADDED, REMOVED):
        return _constructors(head, node.owner)
    return []


def _cut_off(change: Change, base: View, head: View) -> set[str]:
    """Return what led to the code without a call, and may no longer: a request for a route that is now another, say."""
    node, status, is_in_body = change
    if status in (ADDED, DOCUMENTED, REBOUND) or is_in_body:
        return set()
    found: list[str] = []
    readers = (source for _, places in base.store.references_to(node.id, READS) for source, _ in places)
    for part in {part for each in (node.id, *readers) for part in parts_of(base.store, base.store.node(each))}:
        old, is_gone = base.store.node(part), not head.store.declares(part)
        if not _may_have_been_wired(base, old, is_gone):
            continue
        if base.is_test(old.file):
            # A test's own listeners, controllers and argument sources serve the test class around them.
            found += [ids.named_type(part), *_constructors(head, old.owner)]
            continue
        lost = set(base.wiring.entry_points_of(old)) - set(head.wiring.entry_points_of(old))
        if any(entry.kind == HTTP for entry in lost):
            found += [link.source for link in base.wiring.requests_to(old)]
        found += {link.source for link in base.wiring.links_to(old)} - {
            link.source for link in head.wiring.links_to(old)
        }
        # A library or a container ran it on the objects of its class.
        if any(entry.kind != HTTP for entry in lost) or (is_gone and base.store.above_outside(part)):
            found += _constructors(head, old.owner)
    return set(filter(head.store.declares, found))


def _constructors(view: View, class_id: str) -> list[str]:
    members = view.store.members(class_id) if view.store.declares(class_id) else []
    return [member.id for member in members if member.kind == CONSTRUCTOR]


def _may_have_been_wired(base: View, node: Node, is_gone: bool) -> bool:
    """While a method remains, only annotations can change what leads to it."""
    if node.kind not in (METHOD, CONSTRUCTOR) or base.suites.is_test(node):
        return False
    return is_gone or bool(set(base.wiring.code.annotations.inherited_by(node)) - {"java.lang.Override"})
