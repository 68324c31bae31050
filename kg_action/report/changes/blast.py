"""Say who may run the changed code, and which tests do."""

from collections import Counter
from collections.abc import Sequence

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import ADDED, EDITED, REBOUND, Change
from kg_action.analysis.selection.reasons import Widening
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.graph.model import FIELD, TYPE_KINDS, Node
from kg_action.report.model import BlastRadius, Caller, ChangedMethod, Edit, Listing, ReportedDoubt, Symbol, TestClass
from kg_action.report.places import Places


def changed_production_code(view: View, changes: Sequence[Change]) -> list[Change]:
    """The most-called first. What called a removed method has changed too, so removals need no row of their own."""
    kept = [
        change
        for change in changes
        if change.status in (ADDED, EDITED, REBOUND)
        and change.node.kind not in (FIELD, PROPERTY, *TYPE_KINDS)
        and not change.node.implicit
        and not view.is_test(change.node.file)
    ]
    return sorted(kept, key=lambda change: -len(direct_callers(view, change.node)))


def direct_callers(view: View, member: Node) -> list[str]:
    """Include those that call it through an interface or a superclass, and leave out the member itself."""
    return sorted(view.dispatch.callers_of(member.id) - {member.id})


def nearest_as_reported(branch: Branch, change: Change, places: Places) -> tuple[Symbol | None, ReportedDoubt | None]:
    test, doubt = branch.tests.nearest_test(change), branch.tests.doubt_about(change)
    return test and places.of(test), doubt and as_reported(doubt)


def measure_blast_radius(branch: Branch, changes: Sequence[Change], places: Places) -> BlastRadius:
    view, selection = branch.head, branch.tests.selection
    callers = [trail for trail in branch.reach.trails if not view.is_test(view.graph.path_of(trail.fact))]
    tests = [found for found in selection.found if found.is_test]
    tests_by_class = Counter(found.test_class for found in tests)

    def caller(trail: Trail) -> Caller:
        step = Step(view, trail)
        return Caller(places.of(step.node, min(step.lines(), default=0)), trail.distance)

    def describe(change: Change) -> ChangedMethod:
        callers = len(direct_callers(view, change.node))
        return ChangedMethod(
            places.of(change.node), Edit(change.status), callers, *nearest_as_reported(branch, change, places)
        )

    return BlastRadius(
        methods=Listing.of(changes).map(describe),
        untested=Listing.of([change.node for change in changes if branch.tests.is_untested(change)]).map(places.of),
        callers=Listing.of(callers).map(caller),
        tests=len({found.fact for found in tests}),
        test_classes=Listing.of(list({found.test_class: None for found in selection.found})).map(
            lambda owner: TestClass(places.of(view.store.node(owner)), tests_by_class[owner])
        ),
    )


def as_reported(doubt: Widening) -> ReportedDoubt:
    return ReportedDoubt(doubt.reason, Listing.of(doubt.examples))
