"""A type's supertypes, subtypes and implementations; a method's overridden methods and overrides."""

from kg_action.graph.model import PROVENANCES, TYPE_KINDS, Node
from kg_action.query.answer import FOUND, LISTED, Answer, Row, Section, declaration_row, in_file_order
from kg_action.query.completeness import completeness, unresolved_section
from kg_action.query.index import GraphIndex
from kg_action.query.names import count, declared_at, short_name
from kg_action.query.request import Request, RowFilter
from kg_action.query.view import View


def answer_hierarchy(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(request)
    above = rows.apply(_relatives(view.index, subject, upward=True))
    below = in_file_order(rows.apply(_relatives(view.index, subject, upward=False)))
    if subject.kind not in TYPE_KINDS:
        groups = [("overridden", "overridden method", above), ("overrides", "override", below)]
    elif subject.kind == "interface":
        groups = [
            ("supertypes", "supertype", above),
            ("subtypes", "subinterface", [row for row in below if row.node.kind == "interface"]),
            ("implementations", "implementation", [row for row in below if row.node.kind != "interface"]),
        ]
    else:
        groups = [("supertypes", "supertype", above), ("subtypes", "subtype", below)]

    sections = [Section(kind, f"{noun.capitalize()}s", found, LISTED) for kind, noun, found in groups]
    headline = f"{short_name(subject.id)}: {', '.join(count(len(found), noun) for _, noun, found in groups)}."
    notes = [
        declared_at(subject),
        *rows.notes(),
        "JDK and library supertypes are not in the graph, nor are lambdas that implement an interface.",
        *completeness(view, [subject.name]),
    ]
    totals = {section.kind: len(section.rows) for section in sections}
    return Answer(FOUND, subject, headline, notes, totals, [*sections, unresolved_section(view, [subject.name], rows)])


def _relatives(index: GraphIndex, subject: Node, *, upward: bool) -> list[Row]:
    """Nearest first. One that is not a direct relative names the step before it."""
    rows = [declaration_row(subject, provenance=PROVENANCES[0])]
    seen = {subject.id}
    for row in rows:
        for edge in sorted(index.above(row.node.id) if upward else index.below(row.node.id)):
            relative = edge.target if upward else edge.source
            if relative not in seen:
                seen.add(relative)
                note = "" if row.node is subject else f"via {short_name(row.node.id).partition('(')[0]}"
                provenance = max(edge.provenance, str(row.provenance), key=PROVENANCES.index)
                rows.append(declaration_row(index.node(relative), note, provenance))
    return rows[1:]
