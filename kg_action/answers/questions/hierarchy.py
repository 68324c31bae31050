"""A type's supertypes, subtypes and implementations; a method's overridden methods and overrides."""

from collections import defaultdict

from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, LISTED, Answer, Row, Section, declaration_row, in_file_order
from kg_action.answers.questions.completeness import completeness, unresolved_section
from kg_action.answers.request import Request, RowFilter
from kg_action.graph.model import EXTRACTED, IMPLEMENTS, TYPE_KINDS, Node, weakest
from kg_action.store.graph_index import GraphIndex
from kg_action.wording import count


def answer_hierarchy(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(request)
    above = rows.apply(_relatives(view.index, subject, upward=True))
    below = in_file_order(rows.apply(_relatives(view.index, subject, upward=False)))
    if subject.kind not in TYPE_KINDS:
        groups = [("overridden", "overridden method", above), ("overrides", "override", below)]
    elif subject.kind == "interface" or any(edge.relation == IMPLEMENTS for edge in view.index.below(subject.id)):
        groups = [
            ("supertypes", "supertype", above),
            ("subtypes", "subinterface", [row for row in below if row.node.kind == "interface"]),
            ("implementations", "implementation", [row for row in below if row.node.kind != "interface"]),
        ]
    else:
        groups = [("supertypes", "supertype", above), ("subtypes", "subtype", below)]

    if functions := rows.apply(function_rows(view.index, subject)):
        groups.append(("lambdas", "lambda", functions))
    sections = [Section(kind, f"{noun.capitalize()}s", found, LISTED) for kind, noun, found in groups]
    headline = f"{short_name(subject.id)}: {', '.join(count(len(found), noun) for _, noun, found in groups)}."
    notes = [
        declared_at(subject),
        *rows.notes(),
        *completeness(view, [subject]),
    ]
    totals = {section.kind: len(section.rows) for section in sections}
    return Answer(FOUND, subject, headline, notes, totals, [*sections, unresolved_section(view, [subject], rows)])


def implementations(index: GraphIndex, method: Node) -> list[Row]:
    """List all that a call of the method may run in its place: overrides, lambdas and method references."""
    return in_file_order(_relatives(index, method, upward=False) + function_rows(index, method))


def overrides_of(index: GraphIndex, method: Node) -> list[Node]:
    return [row.node for row in _relatives(index, method, upward=False)]


def function_rows(index: GraphIndex, subject: Node) -> list[Row]:
    """List the members that hold a lambda or a method reference for the interface or method, or for one below it."""
    lines = defaultdict(set)
    for node in (subject, *(row.node for row in _relatives(index, subject, upward=False))):
        for function in index.functions_implementing(node.id):
            lines[function.source].add(function.first_line)
    return in_file_order(Row(index.node(source), tuple(sorted(found))) for source, found in lines.items())


def _relatives(index: GraphIndex, subject: Node, *, upward: bool) -> list[Row]:
    """The nearest come first. One that is not a direct relative names the step before it."""
    rows = [declaration_row(subject, provenance=EXTRACTED)]
    seen = {subject.id}
    for row in rows:
        node_id = row.node.id
        for edge in (
            [*sorted(index.above(node_id)), *index.above_outside(node_id)] if upward else sorted(index.below(node_id))
        ):
            relative = edge.target if upward else edge.source
            if relative not in seen:
                seen.add(relative)
                note = "" if row.node is subject else f"via {short_name(node_id).partition('(')[0]}"
                rows.append(declaration_row(index.node(relative), note, weakest(edge.provenance, str(row.provenance))))
    return rows[1:]
