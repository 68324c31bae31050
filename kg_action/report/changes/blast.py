"""Say who may run the changed code, and which tests do."""

from collections import Counter
from collections.abc import Sequence

from kg_action.analysis.changes import ADDED, EDITED, REBOUND, Change
from kg_action.answers.questions import selection_doubts
from kg_action.answers.questions.branch import Branch
from kg_action.graph.model import FIELD, TYPE_KINDS, Node
from kg_action.graph.paths import is_test_path
from kg_action.report.model import BlastRadius, Caller, ChangedMethod, Doubt, Edit, Listing, Symbol, TestClass
from kg_action.report.places import Places
from kg_action.store.dispatch import callers_of
from kg_action.store.graph_index import GraphIndex


def changed_production_code(index: GraphIndex, changes: Sequence[Change]) -> list[Change]:
    """The most-called first. What called a removed method has changed too, so removals need no row of their own."""
    kept = [
        change
        for change in changes
        if change.status in (ADDED, EDITED, REBOUND)
        and change.node.kind not in (FIELD, *TYPE_KINDS)
        and not change.node.implicit
        and not is_test_path(change.node.file)
    ]
    return sorted(kept, key=lambda change: -len(direct_callers(index, change.node)))


def direct_callers(index: GraphIndex, member: Node) -> list[str]:
    """Include those that call it through an interface or a superclass, and leave out the member itself."""
    return sorted(callers_of(index, member.id) - {member.id})


def nearest_as_reported(branch: Branch, change: Change, places: Places) -> tuple[Symbol | None, Doubt | None]:
    found = branch.nearest_tests.of(change)
    return (places.of(found), None) if isinstance(found, Node) else (None, found and as_reported(found))


def measure_blast_radius(branch: Branch, changes: Sequence[Change], places: Places) -> BlastRadius:
    nearest = branch.nearest_tests
    index, selection = branch.head.index, branch.selection
    callers = [step for step in branch.reach.steps if not is_test_path(step.node.file)]
    tests = [found for found in selection.found if found.is_test]
    tests_by_class = Counter(found.test_class for found in tests)

    def describe(change: Change) -> ChangedMethod:
        callers = len(direct_callers(index, change.node))
        return ChangedMethod(
            places.of(change.node), Edit(change.status), callers, *nearest_as_reported(branch, change, places)
        )

    return BlastRadius(
        methods=Listing.of(changes).map(describe),
        untested=Listing.of([change.node for change in changes if nearest.of(change) is None]).map(places.of),
        callers=Listing.of(callers).map(
            lambda step: Caller(places.of(step.node, step.lines[0] if step.lines else 0), step.distance)
        ),
        tests=len({found.step.node.id for found in tests}),
        test_classes=Listing.of(selection.classes).map(
            lambda owner: TestClass(places.of(index.node(owner)), tests_by_class[owner])
        ),
    )


def as_reported(doubt: selection_doubts.Doubt) -> Doubt:
    return Doubt(doubt.reason, Listing.of(doubt.examples))
