"""What a member calls, or the members of a type."""

from collections import defaultdict
from collections.abc import Iterable

from kg_action.graph.model import CALLS, PROVENANCES, TYPE_KINDS, Edge, FileGraph, Node
from kg_action.query.answer import FOUND, LISTED, PACKED, Answer, Row, Section, declaration_row, in_file_order
from kg_action.query.completeness import completeness, unresolved_rows, unresolved_section
from kg_action.query.names import count, declared_at, short_name
from kg_action.query.request import Request, RowFilter
from kg_action.query.view import View


def answer_callees(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(request)
    sections = callee_sections(view, subject, rows)
    totals = {section.kind: len(section.rows) for section in sections}
    notes = [declared_at(subject), *rows.notes(), *completeness(view, [subject.name])]
    headline = f"{short_name(subject.id)}: {describe_callees(sections)}."
    return Answer(FOUND, subject, headline, notes, totals, [*sections, unresolved_section(view, [subject.name], rows)])


def callee_sections(view: View, subject: Node, rows: RowFilter) -> list[Section]:
    """Calls in the subject's anonymous and local classes count as its own, as they do to someone reading it."""
    file = view.index.graph.files.get(subject.file) or FileGraph(subject.file, (), ())
    inside = subject.id + ("#" if subject.kind in TYPE_KINDS else "/")
    members = {node.id for node in file.nodes if node.id == subject.id or node.id.startswith(inside)}
    edges = [edge for edge in file.edges if edge.relation == CALLS and edge.source in members]
    unresolved = unresolved_rows(view.index, (call for call in file.unresolved if call.caller in members))
    return [
        Section("callees", "Callees, each at its declaration", rows.apply(_callee_rows(view, edges)), LISTED),
        Section("external", "Calls into the JDK or libraries", rows.apply(_external_rows(file, subject)), PACKED),
        Section("unresolved_callees", "Calls it makes that are unresolved", rows.apply(unresolved), LISTED),
    ]


def describe_callees(sections: list[Section]) -> str:
    callees, external, unresolved = (len(section.rows) for section in sections)
    parts = [f"{count(callees, 'callee')} in the project"]
    if external:
        parts.append(f"{count(external, 'name')} in the JDK or libraries")
    if unresolved:
        parts.append(f"{unresolved:,} unresolved")
    return ", ".join(parts)


def _callee_rows(view: View, edges: Iterable[Edge]) -> list[Row]:
    by_target = defaultdict(list)
    for edge in edges:
        by_target[edge.target].append(edge)
    rows = []
    for target, calls in by_target.items():
        lines = sorted({line for edge in calls for line in edge.lines})
        remarks = [f"called at {','.join(map(str, lines))}"] if lines else []
        if view.index.below(target):
            remarks.append("has overrides")
        provenance = min((edge.provenance for edge in calls), key=PROVENANCES.index)
        rows.append(declaration_row(view.index.node(target), "; ".join(remarks), provenance))
    return in_file_order(rows)


def _external_rows(file: FileGraph, subject: Node) -> list[Row]:
    if subject.implicit:
        return []
    # The graph keeps only a name and a line for these, so the subject's span picks them out.
    nested = [node for node in file.nodes if node.kind in TYPE_KINDS and node.id.startswith(subject.id + ".")]
    rows = []
    for name, numbers in file.external.items():
        lines = {line for line in numbers if _spans(subject, line) and not any(_spans(node, line) for node in nested)}
        if lines:
            rows.append(Row(Node(name, "external", name, file.path), tuple(sorted(lines)), None))
    return in_file_order(rows)


def _spans(node: Node, line: int) -> bool:
    return node.first_line <= line <= node.last_line
