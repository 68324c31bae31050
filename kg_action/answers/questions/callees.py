"""What a member calls, or the members of a type."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial

from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, LISTED, PACKED, Answer, Row, Section, declaration_row, in_file_order
from kg_action.answers.questions.completeness import completeness, unread_xml, unresolved_rows, unresolved_section
from kg_action.answers.questions.hierarchy import implementations
from kg_action.answers.request import Request, RowFilter
from kg_action.graph import ids
from kg_action.graph.model import CALLS, METHOD, PROVENANCES, Edge, Node
from kg_action.graph.references import PROJECT, References, call_edges, call_views
from kg_action.wording import count


def answer_callees(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(view, request)
    sections = callee_sections(view, subject, rows)
    totals = {section.kind: len(section.rows) for section in sections}
    notes = [declared_at(subject), *rows.notes(), *completeness(view, [subject]), *outward_doubts(view, subject)]
    headline = f"{short_name(subject.id)}: {describe_callees(sections)}."
    return Answer(FOUND, subject, headline, notes, totals, [*sections, unresolved_section(view, [subject], rows)])


def callee_sections(view: View, subject: Node, rows: RowFilter) -> list[Section]:
    """Calls in the subject's anonymous and local classes count as its own, as they do to someone reading it."""
    own = _calls_within(view, subject)
    edges, external, unresolved = call_views(own)
    edges += call_edges(each for each in own.items() if each[0].is_implicit and each[0].origin == PROJECT)
    overrides = implementations(view, subject) if subject.kind == METHOD else []
    return [
        Section("callees", "Callees, each at its declaration", rows.apply(_callee_rows(view, edges)), LISTED),
        Section("external", "Calls into the JDK or libraries", rows.apply(_external_rows(subject, external)), PACKED),
        Section(
            "unresolved_callees",
            "Calls it makes that are unresolved",
            rows.apply(unresolved_rows(view.store, unresolved)),
            LISTED,
        ),
        Section("implementations", "A call of it may run one of these instead", rows.apply(overrides), LISTED),
        Section(
            "linked_callees", "A framework also runs, by convention", rows.apply(_linked_rows(view, subject)), LISTED
        ),
    ]


def outward_doubts(view: View, subject: Node) -> list[str]:
    doubts = [doubt for part in _parts(view, subject) for doubt in view.wiring.doubts(part, outward=True)]
    may_be_mapper = subject.file and view.store.node(ids.named_type(subject.id)).kind == "interface"
    return list(dict.fromkeys(doubts)) + (unread_xml(view, subject) if may_be_mapper else [])


def describe_callees(sections: list[Section]) -> str:
    callees, external, unresolved, overrides, linked = (len(section.rows) for section in sections)
    parts = [f"{count(callees, 'callee')} in the project"]
    if external:
        parts.append(f"{count(external, 'name')} in the JDK or libraries")
    if unresolved:
        parts.append(f"{unresolved:,} unresolved")
    if overrides:
        parts.append(count(overrides, "implementation"))
    if linked:
        parts.append(f"{linked:,} through frameworks")
    return ", ".join(parts)


def _callee_rows(view: View, edges: Iterable[Edge]) -> list[Row]:
    by_target = defaultdict(list)
    for edge in edges:
        by_target[edge.target].append(edge)
    rows = []
    for target, calls in by_target.items():
        lines = sorted({line for edge in calls for line in edge.lines})
        remarks = [f"called at {','.join(map(str, lines))}"] if lines else []
        if view.store.below(target):
            remarks.append("has overrides")
        provenance = min((edge.provenance for edge in calls), key=PROVENANCES.index)
        rows.append(declaration_row(view.store.node(target), "; ".join(remarks), provenance))
    return in_file_order(rows)


def _linked_rows(view: View, subject: Node) -> list[Row]:
    links = (link for part in _parts(view, subject) for link in view.wiring.links_from(part))
    return in_file_order(
        {declaration_row(view.wiring.node(link.target), link.convention, link.provenance): None for link in links}
    )


def _parts(view: View, subject: Node) -> list[Node]:
    nodes = view.store.file(subject.file).outline.nodes if subject.file in view.store.paths else ()
    return [node for node in nodes if ids.is_within(node.id, subject)]


def _calls_within(view: View, subject: Node) -> References:
    if subject.file not in view.store.paths:
        return {}
    is_own = cache(partial(ids.is_within, whole=subject))
    calls = (each for each in view.store.references_of(subject.file).references().items() if each[0].use == CALLS)
    return {binding: own for binding, places in calls if (own := [each for each in places if is_own(each[0])])}


def _external_rows(subject: Node, lines: Mapping[str, list[int]]) -> list[Row]:
    return in_file_order(
        Row(Node(name, "external", name, subject.file), tuple(sorted(set(found))), None)
        for name, found in lines.items()
    )
