"""What a change may break: transitive callers and tests, for one symbol or for all that a branch changed."""

from collections import Counter
from collections.abc import Collection

from kg_action.analysis.changes import DOCUMENTED, REBOUND, REMOVED, REWIRED, parts_of
from kg_action.analysis.names import declared_at, plain_name, short_name
from kg_action.analysis.reach import Reach, find_reach, is_test
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, LISTED, PACKED, Answer, Row, Section, declaration_row, in_file_order
from kg_action.answers.questions.branch import Branch, entry_points_reached
from kg_action.answers.questions.callers import usage_notes
from kg_action.answers.questions.completeness import completeness, unresolved_section
from kg_action.answers.questions.doubts import active_annotations, not_searched
from kg_action.answers.questions.entry_points import ENTRY_POINTS, entries_of, entry_row
from kg_action.answers.questions.selection_doubts import changes_unseen
from kg_action.answers.questions.tests import TESTS, Selection, count_tests, rows_of_tests, select_tests, tests_in_words
from kg_action.answers.request import Request, RowFilter
from kg_action.graph.model import METHOD, Node
from kg_action.graph.paths import is_test_path
from kg_action.graph.steps import Step
from kg_action.settings import ENTRY_KINDS
from kg_action.wording import count, listed

_CHANGE_NOTES = {
    DOCUMENTED: "only its documentation in annotations changed",
    REWIRED: "its statement or bean in XML changed",
    REBOUND: "same text, but it now binds elsewhere",
    REMOVED: "removed; its line is the base's",
}


def answer_impact(view: View, subject: Node, request: Request) -> Answer:
    starts = parts_of(view.index, subject)
    selection = select_tests(view, starts) if view.sources else None
    if selection:  # A test is not among the tests that reach itself.
        selection = selection._replace(found=[each for each in selection.found if each.step.distance])
    answer, is_zero = _reach_answer(
        view, starts, find_reach(view, starts, request.depth), [subject], selection, request
    )
    remarks = usage_notes(view, subject, is_zero=is_zero)
    headline = "nothing was found to reach it, but something may." if is_zero and remarks else answer.headline
    return answer._replace(
        subject=subject,
        headline=f"{short_name(subject.id)}: {headline}",
        notes=[declared_at(subject), *answer.notes, *remarks],
    )


def answer_branch_impact(*, base: View, head: View, request: Request) -> Answer:
    branch = Branch(base=base, head=head, depth=request.depth)
    changes, starts = branch.changes, branch.starts
    unseen = [doubt.sentence for doubt in changes_unseen(base=base, head=head)]
    if not changes:
        headline = f"No Java declaration has changed since {request.base}."
        return Answer(FOUND, None, headline, unseen, {}, [])
    subjects = [change.node for change in changes]
    answer, is_zero = _reach_answer(branch.application, starts, branch.reach, subjects, branch.selection, request)

    tests = {member for member in starts if is_test(head, head.index.node(member))}
    rows = [
        declaration_row(node, _CHANGE_NOTES.get(status, status) + (" test" if node.id in tests else ""))
        for node, status, _ in changes
    ]
    row_filter = RowFilter(request)
    shown = row_filter.apply(rows)
    hidden = [f"The filter hides {row_filter.hidden:,} of the changed declarations."] if row_filter.hidden else []
    statuses = Counter(change.status for change in changes)
    summary = ", ".join(f"{number:,} {status}" for status, number in sorted(statuses.items()))
    notes = [*hidden, *answer.notes, *unseen, *completeness(head, subjects)]
    rewired = [
        Section(kind, title, row_filter.apply(in_file_order(entry_row(view, each) for each in entries)), LISTED)
        for kind, title, view, entries in (
            ("entry_points_added", "Entry points added", head, branch.added_entry_points),
            ("entry_points_removed", "Entry points removed, at the base's lines", base, branch.removed_entry_points),
        )
    ]
    return answer._replace(
        headline=f"{count(len(changes), 'declaration')} changed since {request.base} ({summary}): {answer.headline}",
        notes=notes + (not_searched(head) if is_zero else []),
        totals={"changed": len(changes), **answer.totals},
        sections=[Section("changed", "Changed", in_file_order(shown), LISTED), *rewired, *answer.sections],
    )


def _reach_answer(
    view: View,
    starts: Collection[str],
    reach: Reach,
    subjects: list[Node],
    selection: Selection | None,
    request: Request,
) -> tuple[Answer, bool]:
    """Return the answer, and whether nothing but generated members was reached."""
    tests = (
        rows_of_tests(selection.found)
        if selection
        else [_row(step) for step in reach.steps if is_test(view, step.node)]
    )
    set_up_ids = selection.set_up_ids if selection else set()
    test_ids = {row.node.id for row in tests} | set_up_ids
    members = [_row(step) for step in reach.steps if step.node.id not in test_ids]
    rows = RowFilter(request)
    entries = rows.apply(_entry_rows(view, starts, reach))
    levels: dict[tuple[int, str], list[Row]] = {}
    for kind, found in (("members", members), (TESTS, tests)):
        for row in found:
            if row.step and row.step.distance <= (request.depth or row.step.distance):
                levels.setdefault((row.step.distance, kind), []).append(row)
    sections = [Section(ENTRY_POINTS, "Entry points that reach it", entries, LISTED)]
    shown_by_kind: dict[str, list[Row]] = {"members": [], TESTS: []}
    for (distance, kind), level in sorted(levels.items()):
        away, shown = f"{count(distance, 'call')} away", in_file_order(rows.apply(level))
        sections.append(
            Section(kind, f"Tests {away}, with a path" if distance else "Changed tests", shown, LISTED)
            if kind == TESTS
            else Section(kind, away, shown, PACKED)
        )
        shown_by_kind[kind] += shown
    totals = {ENTRY_POINTS: len(entries), "members": len(shown_by_kind["members"])}
    totals |= count_tests(shown_by_kind[TESTS], set_up_ids)

    is_zero = reach.exhausted and not entries and not tests and all(step.node.implicit for step in reach.steps)
    notes = [*rows.notes(), *_entered_by_frameworks(view, reach), *_doubts_on_the_way(view, reach)]
    # Where nothing at all reaches it, the doubts about its users say more.
    doubts = [each.sentence for each in selection.doubts] if selection and not is_zero else []
    lead = "Other tests may run it too." if selection and selection.found else "No test was found, but one may run it."
    notes += [" ".join([lead, *doubts])] if doubts else []
    if not reach.exhausted:
        notes.insert(0, f"Stopped at depth {request.depth}, with more callers beyond: raise depth, or leave it out.")
    counted_tests = tests_in_words(totals, "known test" if doubts else "test")
    headline = f"reached by {count(totals['members'], 'member')} and {counted_tests}, nearest first."
    if entries:
        headline = f"reached from {count(len(entries), 'entry point')}, and {headline.removeprefix('reached ')}"
    return Answer(FOUND, None, headline, notes, totals, [*sections, unresolved_section(view, subjects, rows)]), is_zero


def _row(step: Step) -> Row:
    return Row(step.node, step.lines, step.provenance, f"through {step.convention}" if step.convention else "", step)


def _entry_rows(view: View, starts: Collection[str], reach: Reach) -> list[Row]:
    by_kind: dict[str, list[Row]] = {kind: [] for kind in ENTRY_KINDS}
    for entry, step in entry_points_reached(view, starts, reach).items():
        by_kind[entry.kind].append(entry_row(view, entry)._replace(provenance=step.provenance, step=step))
    return [row for rows in by_kind.values() for row in in_file_order(rows)]


def _entered_by_frameworks(view: View, reach: Reach) -> list[str]:
    """Name the other annotations at which paths end, since some framework may run the code from there."""
    passed = {step.toward.node.id for step in reach.steps if step.toward}
    ends = [step.node for step in reach.steps if step.node.id not in passed and not is_test_path(step.node.file)]
    unexplained = [
        node for node in ends if node.kind == METHOD and not entries_of(view, node) and not view.wiring.links_to(node)
    ]
    annotations = active_annotations(view.index, unexplained) if reach.exhausted else ""
    return [f"Some paths end at methods that a framework may run, for {annotations}."] if annotations else []


def _doubts_on_the_way(view: View, reach: Reach) -> list[str]:
    members = (step.node for step in reach.steps if step.node.kind == METHOD and not is_test_path(step.node.file))
    in_doubt = [plain_name(node.id) for node in members if view.wiring.doubts(node, outward=False)]
    return (
        [f"More may lead to {listed(in_doubt)}, by links that could not be worked out: ask for the callers."]
        if in_doubt
        else []
    )
