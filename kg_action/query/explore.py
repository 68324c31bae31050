"""One short answer that orients: where a symbol is, what it says, who calls it, what it calls, how far it reaches."""

import re
import textwrap

from kg_action.graph import ids
from kg_action.graph.model import TYPE_KINDS, Node
from kg_action.graph.paths import is_test_path
from kg_action.query.answer import FOUND, Answer, Section, Slice, in_file_order
from kg_action.query.callees import callee_sections, describe_callees
from kg_action.query.callers import caller_sections, caller_totals, describe_callers
from kg_action.query.code_text import code_lines
from kg_action.query.completeness import completeness, library_dispatch, names_of, unresolved_section
from kg_action.query.impact import members_meant
from kg_action.query.names import count, declared_at, short_name
from kg_action.query.reach import find_reach
from kg_action.query.request import Request, RowFilter
from kg_action.query.view import View

SLICE_LINES = 40
_LONGEST_LINE = 200
_ROWS_SHOWN = 12
_RADIUS_DEPTH = 2


def answer_explore(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(request)
    callers, callees = caller_sections(view, subject, rows), callee_sections(view, subject, rows)
    reach = find_reach(view.index, members_meant(view.index, subject), _RADIUS_DEPTH)
    totals = caller_totals(callers) | {section.kind: len(section.rows) for section in callees}
    reached, tests = (sum(rows.shows(step.node.file) for step in steps) for steps in (reach.steps, reach.tests))
    totals |= {"radius_members": reached - tests, "radius_tests": tests}
    radius = f"{count(totals['radius_members'], 'member')} and {count(totals['radius_tests'], 'test')}"
    extent = "in all" if reach.exhausted else f"within {_RADIUS_DEPTH} calls; impact lists these and those beyond"

    source, signature = _read_declaration(view, subject)
    names = names_of(view.index, subject)
    notes = [
        declared_at(subject),
        f"Signature: {signature or subject.id}",
        f"Blast radius: {radius} {extent}.",
        *rows.notes(),
        *completeness(view, names),
        *library_dispatch(view, subject),
    ]
    callers = [
        section._replace(title="Direct callers") if section.title == "Direct" else section for section in callers
    ]
    sections = [
        *_shortened(callers, "ask for its callers"),
        *_shortened(callees, "ask for its callees"),
        *_shortened([unresolved_section(view, names, rows)], "ask for its callers"),
    ]
    headline = f"{subject.kind} {short_name(subject.id)}: {describe_callers(caller_totals(callers))}"
    return Answer(
        FOUND, subject, f"{headline}; {describe_callees(callees)}.", notes, totals, sections, source, signature
    )


def _shortened(sections: list[Section], rest: str) -> list[Section]:
    """The first few rows of them all, with production code ahead of tests."""
    shown: list[Section] = []
    room = _ROWS_SHOWN
    for section in sections:
        if section.rows and room:
            rows = sorted(section.rows, key=lambda row: is_test_path(row.node.file))[:room]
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
    return source, _signature(node, code_lines("\n".join(lines[node.first_line - 1 : node.last_line])))


def _signature(node: Node, code: list[str]) -> str | None:
    """The declaration up to its body, without annotations; None where it shares its lines with other code."""
    text = re.sub(r"@(?!interface\b)[\w.]+(?:\s*\((?:[^()]++|\([^()]*+\))*+\))?", " ", " ".join(code))
    head = " ".join(re.split(r"[{;=]", text, maxsplit=1)[0].split())
    is_callable = node.kind not in TYPE_KINDS and "(" in ids.member_key(node.id)
    pattern = rf"(?<![\w$]){re.escape(node.name)}" + (r"\s*\(" if is_callable else r"(?![\w$])")
    return head if re.search(pattern, head) and len(head) <= 5 * _LONGEST_LINE else None


def _tidied(lines: list[str]) -> list[str]:
    lines = textwrap.dedent("\n".join(line.expandtabs(2).rstrip() for line in lines)).split("\n")
    return [
        line
        if len(line) <= _LONGEST_LINE
        else f"{line[:_LONGEST_LINE]}... ({len(line) - _LONGEST_LINE:,} more in the file)"
        for line in lines
    ]
