"""What a change may break: transitive callers and tests, for one symbol or for all that a branch changed."""

import itertools
from collections import Counter
from collections.abc import Iterable

from kg_action.graph.model import TYPE_KINDS, Node
from kg_action.query.answer import FOUND, LISTED, PACKED, Answer, Row, Section, declaration_row, in_file_order
from kg_action.query.changes import EDITED, REBOUND, REMOVED, Change, find_changes
from kg_action.query.completeness import completeness, library_dispatch, names_of, unresolved_section
from kg_action.query.index import GraphIndex
from kg_action.query.names import count, declared_at, short_name
from kg_action.query.reach import find_reach, is_test
from kg_action.query.request import Request, RowFilter
from kg_action.query.view import View

BLIND_SPOTS = "The graph cannot see reflection, framework wiring (injection, proxies, events) or library callbacks."
_CHANGE_NOTES = {REBOUND: "same text, but it now binds elsewhere", REMOVED: "removed; its line is the base's"}


def answer_impact(view: View, subject: Node, request: Request) -> Answer:
    answer = _reach_answer(view, members_meant(view.index, subject), names_of(view.index, subject), request)
    return answer._replace(
        subject=subject,
        headline=f"{short_name(subject.id)}: {answer.headline}",
        notes=[declared_at(subject), *answer.notes, *library_dispatch(view, subject)],
    )


def answer_branch_impact(*, base: View, head: View, request: Request) -> Answer:
    changes = find_changes(base=base, head=head)
    if not changes:
        return Answer(FOUND, None, f"No Java declaration has changed since {request.base}.", [BLIND_SPOTS], {}, [])
    starts = {member for change in changes for member in _members_affected(base, head, change)}
    answer = _reach_answer(head, starts, {change.node.name for change in changes}, request)

    # A test that itself changed is the first to run, though nothing calls it.
    tests = {member for member in starts if is_test(head.index, head.index.node(member))}
    rows = [
        declaration_row(node, _CHANGE_NOTES.get(status, status) + (" test" if node.id in tests else ""))
        for node, status in changes
    ]
    row_filter = RowFilter(request)
    shown = row_filter.apply(rows)
    hidden = [f"The filter hides {row_filter.hidden:,} of the changed declarations."] if row_filter.hidden else []
    statuses = Counter(change.status for change in changes)
    summary = ", ".join(f"{number:,} {status}" for status, number in sorted(statuses.items()))
    return answer._replace(
        headline=f"{count(len(changes), 'declaration')} changed since {request.base} ({summary}): {answer.headline}",
        notes=[*hidden, *answer.notes],
        totals={"changed": len(changes), **answer.totals},
        sections=[Section("changed", "Changed", in_file_order(shown), LISTED), *answer.sections],
    )


def members_meant(index: GraphIndex, node: Node) -> list[str]:
    return [member.id for member in index.members(node.id)] if node.kind in TYPE_KINDS else [node.id]


def _members_affected(base: View, head: View, change: Change) -> list[str]:
    node, status = change
    if status == REMOVED:
        # Its callers show up as changed themselves. Those that reached it by dispatch now run what it overrode.
        return [member for member in base.index.overridden(node.id) if head.index.declares(member)]
    # A field, an annotation or a supertype changed, and the graph cannot tell which members mind.
    if node.kind in TYPE_KINDS and status not in (EDITED, REBOUND):
        return []
    return members_meant(head.index, node)


def _reach_answer(view: View, starts: Iterable[str], names: set[str], request: Request) -> Answer:
    reach = find_reach(view.index, starts, request.depth)
    tests = {step.node.id for step in reach.tests}
    rows = RowFilter(request)
    sections = []
    totals = {"members": 0, "tests": 0}
    for distance, steps in itertools.groupby(reach.steps, key=lambda step: step.distance):
        level = in_file_order(rows.apply(Row(step.node, step.lines, step.provenance, "", step) for step in steps))
        members = [row for row in level if row.node.id not in tests]
        level_tests = [row for row in level if row.node.id in tests]
        sections.append(Section("members", f"{count(distance, 'call')} away", members, PACKED))
        sections.append(Section("tests", f"Tests {count(distance, 'call')} away, with a path", level_tests, LISTED))
        totals["members"] += len(members)
        totals["tests"] += len(level_tests)

    notes = [*rows.notes(), BLIND_SPOTS, *completeness(view, names)]
    if not reach.exhausted:
        notes.insert(0, f"Stopped at depth {request.depth}, with more callers beyond: raise depth, or leave it out.")
    headline = f"reached by {count(totals['members'], 'member')} and {count(totals['tests'], 'test')}, nearest first."
    return Answer(FOUND, None, headline, notes, totals, [*sections, unresolved_section(view, names, rows)])
