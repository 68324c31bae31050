"""A type's supertypes, subtypes and implementations; a method's overridden methods and overrides."""

from collections import defaultdict

from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, LISTED, Answer, Row, Section, declaration_row, in_file_order
from kg_action.answers.questions.completeness import completeness, unresolved_section
from kg_action.answers.request import Request, RowFilter
from kg_action.graph.model import IMPLEMENTS, Node
from kg_action.wording import count


def answer_hierarchy(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(view, request)
    above = rows.apply(_relatives(view, subject, upward=True))
    below = in_file_order(rows.apply(map(_marked_if_abstract, _relatives(view, subject, upward=False))))
    if not subject.is_type:
        groups = [("overridden", "overridden method", above), ("overrides", "override", below)]
    elif subject.kind == "interface" or any(edge.relation == IMPLEMENTS for edge in view.store.below(subject.id)):
        groups = [
            ("supertypes", "supertype", above),
            ("subtypes", "subinterface", [row for row in below if row.node.kind == "interface"]),
            ("implementations", "implementation", [row for row in below if row.node.kind != "interface"]),
        ]
    else:
        groups = [("supertypes", "supertype", above), ("subtypes", "subtype", below)]

    if functions := rows.apply(function_rows(view, subject)):
        groups.append(("lambdas", "lambda", functions))
    sections = [Section(kind, f"{noun.capitalize()}s", found, LISTED) for kind, noun, found in groups]
    headline = f"{short_name(subject.id)}: {', '.join(count(len(found), noun) for _, noun, found in groups)}."
    notes = [
        declared_at(subject),
        *rows.notes(),
        *completeness(view, [subject], with_members=False),
    ]
    totals = {section.kind: len(section.rows) for section in sections}
    # No call of a type's member makes a subtype.
    unresolved = unresolved_section(view, [subject], rows, with_members=False)
    return Answer(FOUND, subject, headline, notes, totals, [*sections, unresolved])


def _marked_if_abstract(row: Row) -> Row:
    is_abstract = row.node.kind == "class" and row.node.is_abstract
    return row._replace(note=", ".join(filter(None, (row.note, "abstract" * is_abstract))))


def implementations(view: View, method: Node) -> list[Row]:
    """List all that a call of the method may run in its place: overrides, lambdas and method references."""
    return in_file_order(_relatives(view, method, upward=False) + function_rows(view, method))


def function_rows(view: View, subject: Node) -> list[Row]:
    """List the members that hold a lambda or a method reference for the interface or method, or for one below it."""
    lines = defaultdict(set)
    for node in (subject, *(row.node for row in _relatives(view, subject, upward=False))):
        for function in view.store.functions_implementing(node.id):
            lines[function.source].add(function.first_line)
    return in_file_order(Row(view.store.node(source), tuple(sorted(found))) for source, found in lines.items())


def _relatives(view: View, subject: Node, *, upward: bool) -> list[Row]:
    """The nearest come first. One that is not a direct relative names the step before it."""
    return [
        declaration_row(
            view.store.node(each), "" if via == subject.id else f"via {short_name(via).partition('(')[0]}", provenance
        )
        for each, via, provenance in view.hierarchy.relatives(subject.id, "above and outside" if upward else "below")
    ]
