"""Who may run the changed methods, and which tests do."""

from collections import Counter
from collections.abc import Sequence

from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.graph.paths import is_test_path
from kg_action.query.changes import REMOVED, Change
from kg_action.query.index import GraphIndex
from kg_action.query.reach import find_reach, nearest_test
from kg_action.report.model import BlastRadius, Caller, ChangedMethod, Edit, Listing, TestClass
from kg_action.report.places import Places


def changed_production_code(index: GraphIndex, changes: Sequence[Change]) -> list[Change]:
    """The most-called first. What called a removed method has changed too, so removals need no row of their own."""
    kept = [
        change
        for change in changes
        if change.status != REMOVED and not change.node.implicit and not is_test_path(change.node.file)
    ]
    return sorted(kept, key=lambda change: -len(direct_callers(index, change.node)))


def direct_callers(index: GraphIndex, member: Node) -> list[str]:
    """With those that call it through an interface or superclass."""
    targets = (member.id, *index.overridden(member.id))
    return sorted({edge.source for target in targets for edge in index.calls_to(target)} - {member.id})


def measure_blast_radius(index: GraphIndex, changes: Sequence[Change], places: Places) -> BlastRadius:
    reach = find_reach(index, [change.node.id for change in changes])
    callers = [step for step in reach.steps if not is_test_path(step.node.file)]
    nearest = {change.node.id: nearest_test(index, change.node.id) for change in changes} if reach.tests else {}
    # The steps come nearest first, and a Counter keeps that order.
    test_classes = Counter(ids.owner_of(step.node.id) for step in reach.tests)

    def describe(change: Change) -> ChangedMethod:
        test = nearest.get(change.node.id)
        return ChangedMethod(
            symbol=places.of(change.node),
            edit=Edit(change.status),
            direct_callers=len(direct_callers(index, change.node)),
            nearest_test=places.of(test.node) if test else None,
        )

    return BlastRadius(
        methods=Listing.of(changes).map(describe),
        untested=Listing.of([change.node for change in changes if not nearest.get(change.node.id)]).map(places.of),
        callers=Listing.of(callers).map(
            lambda step: Caller(places.of(step.node, step.lines[0] if step.lines else 0), step.distance)
        ),
        tests=len(reach.tests),
        test_classes=Listing.of(list(test_classes)).map(
            lambda owner: TestClass(places.of(index.node(owner)), test_classes[owner])
        ),
    )
