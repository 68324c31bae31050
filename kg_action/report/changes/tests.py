"""Say which tests a change touched, and which to run."""

from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import ADDED, EDITED, MOVED, REMOVED
from kg_action.analysis.selection.gradle_arguments import for_gradle
from kg_action.analysis.selection.maven_arguments import for_maven
from kg_action.analysis.selection.selection import Selection, plan_for_everything
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import METHOD, Node
from kg_action.report.changes.declarations import as_reported
from kg_action.report.model import Listing, Symbol, TestClass, TestsToRun
from kg_action.report.places import Places, Sides
from kg_action.store.files import grouped


class Selected(NamedTuple):
    tests: int
    classes: Listing[TestClass]


def describe_arguments(view: View, selection: Selection | None) -> TestsToRun:
    plan = selection.plan() if selection else plan_for_everything(view)
    return TestsToRun(
        for_maven(plan),
        for_gradle(plan),
        Listing.of(selection.reasons_to_run_all if selection else []).map(as_reported),
        Listing.of(selection.widenings if selection and plan.is_complete else []).map(as_reported),
    )


def describe_selected(branch: Branch, near: list[str], places: Places) -> Selected:
    """Where a class's set-up reaches the change, all its tests do."""
    view, selection = branch.head, branch.tests.selection
    by_class = grouped((found.test_class, found) for found in selection.found)

    def count(cls: str) -> int:
        if all(each.is_test for each in by_class[cls]):
            return len({each.fact for each in by_class[cls]})
        return sum(map(view.suites.is_test, view.hierarchy.methods(cls)))

    def describe(cls: str) -> TestClass:
        return TestClass(places.of(view.store.node(cls)), count(cls), cls not in near)

    classes = Listing.of(list(dict.fromkeys((*filter(by_class.__contains__, near), *by_class)))).map(describe)
    return Selected(len({found.fact for found in selection.found if found.is_test}), classes)


def changed_tests(branch: Branch, sides: Sides) -> dict[str, Listing[Symbol]]:
    """List the test methods by their status. What else changed in a class that stays counts as an edit to that."""
    found: dict[str, dict[Node, None]] = {ADDED: {}, EDITED: {}, MOVED: {}, REMOVED: {}}
    renamed = {each.id for each in branch.successors.values()}
    # A class gets a new id when another file starts or stops declaring its name.
    kept = {new.id for old, new in branch.successors.items() if _is_as_before(branch, old, new)}
    for node, status, _ in (each for each in branch.changes if each.node.id not in kept):
        view, cls = branch.base if status == REMOVED else branch.head, ids.named_type(node.id)
        if status not in found or node.implicit or node.id in branch.successors or not view.is_test(node.file):
            continue
        if status == MOVED:
            found[MOVED] |= {} if node.owner else {node: None}
        elif node.kind == METHOD and view.suites.is_test(node):
            found[EDITED if node.id in renamed else status][node] = None
        elif branch.head.store.declares(cls) and branch.base.store.declares(cls):
            found[EDITED][branch.head.store.node(cls)] = None
        elif node.is_type and not node.owner and not view.suites.has_known_tests(cls):
            found[status][node] = None
    return {
        status: Listing.of(sorted(nodes, key=lambda node: node.is_type)).map(
            (sides.base if status == REMOVED else sides.head).of
        )
        for status, nodes in found.items()
    }


def _is_as_before(branch: Branch, old: str, new: Node) -> bool:
    before, after = branch.base.store.described(old), branch.head.store.described(new.id)
    return ids.without_file(old) == ids.without_file(new.id) and before.digest == after.digest
