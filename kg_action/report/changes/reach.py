"""Say what a change touched, of any kind, and which entry points that reaches."""

from collections.abc import Iterable

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import ADDED, DOCUMENTED, EDITED, MOVED, REBOUND, REMOVED, REWIRED, Change
from kg_action.analysis.entry_points import behind_open_dispatches, entry_points_reached, line_of
from kg_action.analysis.trails import Step
from kg_action.analysis.view import View
from kg_action.answers.questions.callers import answer_callers, caller_sections, caller_totals
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import AMBIGUOUS, DOUBT, FIELD, METHOD, TYPE_KINDS, Node
from kg_action.report.changes.blast import nearest_as_reported
from kg_action.report.model import Declaration, Edit, Entry, Listing, Reach, Symbol
from kg_action.report.places import Places
from kg_action.settings import CALLBACK, EVENT, HTTP, LIFECYCLE, MESSAGE, RPC, SCHEDULE
from kg_action.store.store import Store

# What existed and now behaves otherwise is the likeliest to break something.
_ORDER = (EDITED, REWIRED, MOVED, REMOVED, ADDED, REBOUND, DOCUMENTED)


def describe_reach(branch: Branch, *, base_places: Places, places: Places) -> Reach:
    head, changes = branch.head, _written_changes(branch)
    outermost = outermost_changes(branch)

    def places_of(change: Change) -> Places:
        return base_places if change.status == REMOVED else places

    def symbols(found: Iterable[Change]) -> Listing[Symbol]:
        return Listing.of(list(found)).map(lambda change: places_of(change).of(change.node))

    def describe(change: Change) -> Declaration:
        test, doubt = nearest_as_reported(branch, change, places) if _is_testable(change) else (None, None)
        users = 0 if change.status == REMOVED else _count_users(head, change.node)
        return Declaration(
            places_of(change).of(change.node), Edit(change.status), users, test, doubt, is_untested(change)
        )

    def is_untested(change: Change) -> bool:
        # A method that is implemented elsewhere has no code of its own.
        is_abstract = change.node.is_abstract and change.node.kind == METHOD and head.store.below(change.node.id)
        return _is_testable(change) and not is_abstract and branch.tests.is_untested(change)

    steps, added = entry_points_reached(head, branch.reach.arrivals), set(branch.added_entry_points)
    certain_first = sorted(steps, key=lambda entry: steps[entry].doubt == DOUBT[AMBIGUOUS])

    behind = [each for each in behind_open_dispatches(head, branch.reach, steps) if each.entry_points]

    def place_of(step: Step) -> Symbol:
        return places.of(step.node, min(step.lines(), default=0))

    def reached(*kinds: str) -> Listing[Entry]:
        entries = [each for each in certain_first if each.kind in kinds and each not in added]
        if any(change.node.kind == PROPERTY for change in changes):
            entries = [each._replace(trigger=without_defaults(each.trigger)) for each in entries]
        return _entries(head, places, entries)

    return Reach(
        declarations=Listing.of(changes).map(describe),
        edited=symbols(change for change in outermost if change.status in (EDITED, REWIRED, MOVED, REBOUND)),
        added=symbols(change for change in outermost if change.status == ADDED),
        removed=symbols(change for change in outermost if change.status == REMOVED),
        documented=symbols(change for change in outermost if change.status == DOCUMENTED),
        changed_in_tests=sum(branch.head.is_test(node.file) and not node.implicit for node, _, _ in branch.changes),
        entry_points_added=_entries(head, places, branch.added_entry_points),
        entry_points_removed=_entries(branch.base, base_places, branch.removed_entry_points),
        routes=reached(HTTP, RPC),
        listeners=reached(EVENT, MESSAGE),
        jobs=reached(SCHEDULE),
        lifecycle=reached(LIFECYCLE),
        untested=symbols(filter(is_untested, changes)),
        callbacks=reached(CALLBACK),
        open_dispatches=Listing.of(behind).map(lambda each: place_of(Step(head, each.dispatch.trail))),
        entry_points_behind=sum(each.entry_points for each in behind),
    )


def outermost_changes(branch: Branch) -> list[Change]:
    """Leave out the parts of what was added or removed whole, and the local classes of a member that changed."""
    changes = _written_changes(branch)
    whole = {node.id for node, status, _ in changes if status in (ADDED, REMOVED) or not node.is_type}

    def is_part(node: Node, store: Store) -> bool:
        """A member type is a part of its own, unless the type that declares it came or went whole."""
        goes_on = node.owner and (node.is_local or not node.is_type)
        return node.owner in whole or bool(goes_on and is_part(store.node(node.owner), store))

    return [
        each
        for each in changes
        if not is_part(each.node, (branch.base if each.status == REMOVED else branch.head).store)
    ]


def _written_changes(branch: Branch) -> list[Change]:
    """Of the members that the compiler or Lombok adds, the field or the annotation behind them is the change."""
    written = (
        change for change in branch.changes if not change.node.implicit and not branch.head.is_test(change.node.file)
    )
    return sorted(written, key=lambda change: _ORDER.index(change.status))


def _is_testable(change: Change) -> bool:
    """A new type or field does nothing until a member uses it, and that member is judged."""
    is_new_data = change.status == ADDED and change.node.kind in (FIELD, *TYPE_KINDS)
    # A library may read a key, so no test is known to miss one.
    return change.status not in (REMOVED, DOCUMENTED) and not is_new_data and change.node.kind != PROPERTY


def _count_users(view: View, node: Node) -> int:
    if node.kind == PROPERTY:
        return answer_callers(view, node, Request("callers")).totals["callers"]
    return caller_totals(view, caller_sections(view, node, RowFilter(view, Request("callers"))))["callers"]


def _entries(view: View, places: Places, entries: list[EntryPoint]) -> Listing[Entry]:
    def describe(entry: EntryPoint) -> Entry:
        node = view.store.node(entry.member)
        return Entry(places.at(node.file, line_of(view, entry), entry.trigger), places.of(node))

    return Listing.of(entries).map(describe)
