"""Who calls a member, or the members of a type."""

import re
from collections.abc import Iterable

from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, TYPE_KINDS, Edge, Node
from kg_action.graph.paths import is_test_path
from kg_action.query.answer import FOUND, Answer, Row, Section, in_file_order
from kg_action.query.completeness import completeness, library_dispatch, names_of, unresolved_section
from kg_action.query.names import count, declared_at, short_name
from kg_action.query.request import Request, RowFilter
from kg_action.query.view import View


def answer_callers(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(request)
    sections = caller_sections(view, subject, rows, direct_only=request.direct)
    totals = caller_totals(sections)
    names = names_of(view.index, subject)
    notes = [declared_at(subject), *rows.notes(), *completeness(view, names), *library_dispatch(view, subject)]
    if request.direct and view.index.overridden(subject.id):
        notes.append("Callers through its supertypes were left out, as asked.")
    headline = f"{short_name(subject.id)}: {describe_callers(totals)}."
    return Answer(FOUND, subject, headline, notes, totals, [*sections, unresolved_section(view, names, rows)])


def caller_sections(view: View, subject: Node, rows: RowFilter, *, direct_only: bool = False) -> list[Section]:
    index = view.index
    is_type = subject.kind in TYPE_KINDS
    sections = []
    for member in index.members(subject.id) if is_type else [subject]:
        key = ids.member_key(member.id)
        title = f"Callers of {key}" if is_type else "Direct"
        sections.append(Section("direct", title, rows.apply(_rows(view, index.calls_to(member.id))), target=member.id))
        for overridden in () if direct_only else index.overridden(member.id):
            edges = filter(None, (_without_super_calls(view, edge, member) for edge in index.calls_to(overridden)))
            title = f"Through {short_name(overridden)}, which may dispatch to {key if is_type else 'it'}"
            sections.append(Section("dispatch", title, rows.apply(_rows(view, edges)), target=overridden))
    return [section for section in sections if section.rows]


def caller_totals(sections: list[Section]) -> dict[str, int]:
    """Each caller counts once: as direct if it is, else through dispatch, else as ambiguous."""
    everyone = {row.node.id: row.node.file for section in sections for row in section.rows}
    certain = [
        (section.kind, row.node.id) for section in sections for row in section.rows if row.provenance != AMBIGUOUS
    ]
    direct = {caller for kind, caller in certain if kind == "direct"}
    dispatch = {caller for _, caller in certain} - direct
    files = set(everyone.values())
    test_files = set(filter(is_test_path, files))
    return {
        "callers": len(everyone),
        "direct": len(direct),
        "dispatch": len(dispatch),
        "ambiguous": len(everyone) - len(direct) - len(dispatch),
        "in_tests": sum(file in test_files for file in everyone.values()),
        "files": len(files),
    }


def describe_callers(totals: dict[str, int]) -> str:
    if not totals["callers"]:
        return "0 callers"
    labels = {"direct": "direct", "dispatch": "through supertypes", "ambiguous": "ambiguous"}
    parts = ", ".join(f"{totals[key]:,} {label}" for key, label in labels.items() if totals[key])
    tests = f"; {totals['in_tests']:,} in tests" if totals["in_tests"] else ""
    return f"{count(totals['callers'], 'caller')} in {count(totals['files'], 'file')} ({parts}{tests})"


def _rows(view: View, edges: Iterable[Edge]) -> list[Row]:
    return in_file_order(Row(view.index.node(edge.source), edge.lines, edge.provenance) for edge in edges)


def _without_super_calls(view: View, edge: Edge, override: Node) -> Edge | None:
    """`super.total()` runs exactly the method it names, and never an override (JLS 15.12.4.4)."""
    caller = view.index.node(edge.source)
    if view.sources is None or caller.name != override.name:
        return edge
    source = view.sources.lines(caller.file)
    name = re.escape(override.name)
    any_call, super_call = rf"(?:\.|::)\s*{name}\b", rf"\bsuper\s*(?:\.|::)\s*{name}\b"
    lines = tuple(
        line
        for line in edge.lines
        if not 0 < len(re.findall(super_call, source[line - 1])) == len(re.findall(any_call, source[line - 1]))
    )
    return edge._replace(lines=lines) if lines else None
