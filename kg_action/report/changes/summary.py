"""Put together the parts of a report that say what a change touched and reaches."""

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import ADDED, DOCUMENTED, EDITED, MOVED, REBOUND, REMOVED, REWIRED
from kg_action.report.changes.declarations import Declarations, symbols_of
from kg_action.report.changes.reach import Reached
from kg_action.report.changes.tests import Selected, Touched
from kg_action.report.model import BlastRadius, Listing, Reach, Symbol
from kg_action.report.places import Sides


def as_reach(branch: Branch, declarations: Declarations, reached: Reached, tests: Touched, sides: Sides) -> Reach:
    def outermost(*statuses: str) -> Listing[Symbol]:
        return symbols_of(branch.revised, lambda each: each.status in statuses and not each.is_part, sides)

    return Reach(
        declarations=declarations.all,
        edited=outermost(EDITED, REWIRED, MOVED, REBOUND),
        added=outermost(ADDED),
        removed=outermost(REMOVED),
        rebound=outermost(REBOUND),
        moved=outermost(MOVED),
        documented=outermost(DOCUMENTED),
        changed_in_tests=sum(branch.head.is_test(node.file) and not node.implicit for node, _, _ in branch.changes),
        tests_added=tests.added,
        tests_edited=tests.edited,
        tests_moved=tests.moved,
        tests_removed=tests.removed,
        test_details=tests.details,
        entry_points_added=reached.added,
        entry_points_removed=reached.removed,
        routes=reached.routes,
        listeners=reached.listeners,
        jobs=reached.jobs,
        lifecycle=reached.lifecycle,
        callbacks=reached.callbacks,
        untested=declarations.untested,
        open_dispatches=reached.open_dispatches,
        entry_points_behind=reached.entry_points_behind,
        unresolved_ends=reached.unresolved_ends,
        doubtful=reached.doubtful,
        is_partial=reached.is_partial,
    )


def as_blast_radius(declarations: Declarations, reached: Reached, selected: Selected) -> BlastRadius:
    return BlastRadius(declarations.methods, declarations.untested_methods, reached.callers, *selected)
