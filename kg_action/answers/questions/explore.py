"""One short answer that orients: where a symbol is, what it says, who calls it, what it calls, how far it reaches."""

import textwrap

from kg_action.analysis.changes import parts_of
from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.reach import find_reach, without_idle_test_code
from kg_action.analysis.selection.starts import Starts
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, LISTED, Answer, Section, Slice, in_file_order
from kg_action.answers.questions.callees import callee_sections, describe_callees, outward_doubts
from kg_action.answers.questions.callers import caller_sections, caller_totals, describe_callers, usage_notes
from kg_action.answers.questions.completeness import unresolved_section
from kg_action.answers.questions.entry_points import ENTRY_POINTS, entry_row, entry_section
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import Node
from kg_action.link.facts import IS_TEST
from kg_action.wording import count

SLICE_LINES = 40
_LONGEST_LINE = 200
_ROWS_SHOWN = 12
_RADIUS_DEPTH = 2
_MOST_JUDGED = 50  # With more callers than this, the radius only gives a size, and is not worth following values.


def answer_explore(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(view, request)
    callers, callees = caller_sections(view, subject, rows), callee_sections(view, subject, rows)
    parts = parts_of(view.store, subject)
    totals = caller_totals(view, callers) | {section.kind: len(section.rows) for section in callees}
    is_rough = totals["callers"] + rows.hidden > _MOST_JUDGED
    reach = find_reach(view, parts, _RADIUS_DEPTH, is_rough=is_rough, is_quick=True, is_for_size=True)
    graph, classes = view.graph, Starts(view, parts).classes if view.sources else 0
    shown = [
        each.fact
        for each in without_idle_test_code(view, reach.trails, classes)
        if rows.shows(graph.path_of(each.fact))
    ]
    reached = len(shown)
    tests = sum(graph.columns.flags[fact] & IS_TEST > 0 and view.is_test(graph.path_of(fact)) for fact in shown)
    totals |= {"radius_members": reached - tests, "radius_tests": tests}
    bound = "about " if is_rough else "at least " if reach.is_partial else ""
    radius = f"{bound}{count(totals['radius_members'], 'member')} and {count(totals['radius_tests'], 'test')}"
    extent = "in all" if reach.is_whole else f"within {_RADIUS_DEPTH} calls; impact lists these and those beyond"

    source, signature = _read_declaration(view, subject)
    entries = entry_section(view, subject)
    totals[entries.kind] = len(entries.rows)
    remarks = usage_notes(view, subject, is_zero=not totals["callers"] + rows.hidden + len(entries.rows))
    blast = f"{radius} {extent}"
    if reach.is_whole and not reach.trails and (entries.rows or remarks):
        blast = "whoever uses its entry points" if entries.rows else "unknown"
    notes = [
        declared_at(subject),
        f"Signature: {signature or subject.id}",
        f"Blast radius: {blast}.",
        *rows.notes(),
        *remarks,
        *outward_doubts(view, subject),
    ]
    callers = [
        section._replace(title="Direct callers") if section.title == "Direct" else section for section in callers
    ]
    sections = [
        *_shortened(view, [entries], "ask for its callers"),
        *_shortened(view, callers, "ask for its callers"),
        *_shortened(view, callees, "ask for its callees"),
        *_shortened(view, [unresolved_section(view, [subject], rows)], "ask for its callers"),
    ]
    users = describe_callers(subject, totals, entries, is_in_doubt=bool(remarks))
    headline = f"{subject.kind} {short_name(subject.id)}: {users}"
    return Answer(
        FOUND, subject, f"{headline}; {describe_callees(callees)}.", notes, totals, sections, source, signature
    )


def answer_lambda_route(view: View, entry: EntryPoint) -> Answer:
    """The member around the lambda may hold many routes, so nothing else of it is shown."""
    member = view.store.node(entry.member)
    function = view.store.description_of(member.file).functions[entry.function]
    lines = view.require_sources().lines(member.file)[function.first_line - 1 : function.last_line]
    source = Slice(function.first_line, _tidied(lines[:SLICE_LINES]), len(lines[SLICE_LINES:]))
    headline = f"{entry.trigger} is served by a lambda in {short_name(member.id)}."
    section = Section(ENTRY_POINTS, "Entry points, which a framework calls", [entry_row(view, entry)], LISTED)
    return Answer(
        FOUND, member, headline, [], {ENTRY_POINTS: 1}, [section], source, view.store.described(member.id).signature
    )


def _shortened(view: View, sections: list[Section], rest: str) -> list[Section]:
    """The first few rows of them all, with production code ahead of tests."""
    shown: list[Section] = []
    room = _ROWS_SHOWN
    for section in sections:
        if section.rows and room:
            rows = sorted(section.rows, key=lambda row: view.is_test(row.node.file))[:room]
            shown.append(section._replace(rows=in_file_order(rows)))
            room -= len(rows)
    if omitted := sum(len(section.rows) for section in sections) - (_ROWS_SHOWN - room):
        shown[-1] = shown[-1]._replace(omitted=omitted, rest=rest)
    return shown


def _read_declaration(view: View, node: Node) -> tuple[Slice | None, str | None]:
    if view.sources is None or not node.line:
        return None, None
    lines = view.sources.lines(node.file)
    if node.implicit:
        return Slice(node.line, _tidied(lines[node.line - 1 : node.line]), 0), None
    # Many annotations must not push the name out of the slice.
    first = node.first_line if node.line - node.first_line < SLICE_LINES // 2 else node.line
    declaration = lines[first - 1 : node.last_line]
    source = Slice(first, _tidied(declaration[:SLICE_LINES]), max(0, len(declaration) - SLICE_LINES))
    return source, view.store.described(node.id).signature or None


def _tidied(lines: list[str]) -> list[str]:
    lines = textwrap.dedent("\n".join(line.expandtabs(2).rstrip() for line in lines)).split("\n")
    return [
        line
        if len(line) <= _LONGEST_LINE
        else f"{line[:_LONGEST_LINE]}... ({len(line) - _LONGEST_LINE:,} more in the file)"
        for line in lines
    ]
