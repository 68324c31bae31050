"""Say which tests a change touched, and which to run."""

from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import ADDED, EDITED, MOVED, REMOVED
from kg_action.analysis.review.touched_tests import changed_tests, details_of_tests
from kg_action.analysis.selection.gradle_arguments import for_gradle
from kg_action.analysis.selection.maven_arguments import for_maven
from kg_action.analysis.selection.selection import Selection, plan_for_everything
from kg_action.analysis.view import View
from kg_action.report.changes.contracts import reported_details
from kg_action.report.changes.declarations import as_reported
from kg_action.report.model import LONGEST_LIST, Listing, Symbol, TestClass, TestDetails, TestsToRun
from kg_action.report.places import Places, Sides
from kg_action.store.files import grouped


class Selected(NamedTuple):
    tests: int
    classes: Listing[TestClass]


class Touched(NamedTuple):
    added: Listing[Symbol]
    edited: Listing[Symbol]
    moved: Listing[Symbol]
    removed: Listing[Symbol]
    details: Listing[TestDetails]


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


def describe_touched(branch: Branch, sides: Sides) -> Touched:
    changed = changed_tests(branch)

    def listed(status: str) -> Listing[Symbol]:
        nodes = [each.node for each in changed if each.status == status]
        return Listing.of(nodes).map((sides.base if status == REMOVED else sides.head).of)

    detailed = (each for each in details_of_tests(branch, changed, LONGEST_LIST) if each[1])
    found = [*branch.scenarios, *detailed]
    described = Listing.of(found).map(lambda each: TestDetails(sides.head.of(each[0]), reported_details(each[1])))
    return Touched(listed(ADDED), listed(EDITED), listed(MOVED), listed(REMOVED), described)
