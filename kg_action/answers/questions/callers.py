"""Answer who uses a symbol: the callers of a method, the readers and writers of a field, or the users of a type."""

from collections.abc import Iterable, Iterator

from kg_action.analysis.doubts import doubts_about, outside_override
from kg_action.analysis.meant import sole_implementation
from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, Answer, Row, Section, in_file_order
from kg_action.answers.questions.completeness import completeness, unread_xml, unresolved_section
from kg_action.answers.questions.entry_points import entry_section
from kg_action.answers.questions.event_types import event_sections
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.data_nodes import DATA_KINDS
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, FIELD, INITIALIZER, TYPE_KINDS, Edge, Node
from kg_action.graph.references import READS, SETS, USES, WRITES, call_edges
from kg_action.store.dispatch import DIRECT, DISPATCH, OUTSIDE, Dispatch
from kg_action.store.hierarchy import OBJECT, split_type
from kg_action.store.store import Store
from kg_action.wording import count, listed

IMPLICIT = "implicit"
GENERATED = "generated"
LINKED = "linked"
OF_IMPLEMENTATION = "of_implementation"
# Each user counts once, under the first of these kinds of section in which it is certain.
USER_KINDS = {
    DIRECT: "direct",
    DISPATCH: "through supertypes",
    OF_IMPLEMENTATION: "of its implementation",
    IMPLICIT: "implicit",
    WRITES: "writing",
    READS: "reading",
    USES: "naming it",
    GENERATED: "through generated members",
    LINKED: "through frameworks",
}


def answer_callers(view: View, subject: Node, request: Request) -> Answer:
    if subject.kind in DATA_KINDS:
        from kg_action.answers.questions.data_symbols import answer_data_users  # Few questions need its imports.

        return answer_data_users(view, subject, request)
    rows = RowFilter(view, request)
    sections = caller_sections(view, subject, rows, direct_only=request.direct)
    totals = caller_totals(view, sections)
    unresolved = unresolved_section(view, [subject], rows)
    entries = entry_section(view, subject)
    remarks = usage_notes(view, subject, is_zero=not totals["callers"] + rows.hidden + len(entries.rows))
    notes = [declared_at(subject), *rows.notes(), *remarks]
    if request.direct and view.store.above(subject.id):
        notes.append("Callers through its supertypes were left out, as asked.")
    headline = f"{short_name(subject.id)}: {describe_callers(subject, totals, entries, is_in_doubt=bool(remarks))}."
    totals[entries.kind] = len(entries.rows)
    return Answer(
        FOUND, subject, headline, notes, totals, [*([entries] if entries.rows else []), *sections, unresolved]
    )


def usage_notes(view: View, subject: Node, *, is_zero: bool) -> list[str]:
    """Say what else may use the symbol. Where nothing was found to, look for every way that we know."""
    if subject.kind in DATA_KINDS:
        from kg_action.answers.questions.data_symbols import data_notes

        return data_notes(view, subject)
    notes = [
        *completeness(view, [subject]),
        *outside_override(view, subject),
        *view.wiring.doubts(subject, outward=False),
    ]
    return notes + doubts_about(view, subject) + unread_xml(view, subject) if is_zero and view.sources else notes


def caller_sections(view: View, subject: Node, rows: RowFilter, *, direct_only: bool = False) -> list[Section]:
    store, dispatch = view.store, view.dispatch
    if subject.is_type:
        sections = event_sections(view, subject, LINKED)
        sections.append(Section(USES, "Names it", _rows(store, _uses(store, subject.id, USES))))
        for member in store.members(subject.id):
            found = _call_sections(store, dispatch, member, ids.member_key(member.id))
            sections += [section for section in found if section.kind != OUTSIDE]
        for field in store.fields(subject.id):
            # The class's own uses of its fields say nothing about who uses the class.
            edges = (edge for edge in _uses(store, field.id, READS, WRITES) if not ids.is_within(edge.source, subject))
            sections.append(Section(READS, f"Uses of {field.name}", _rows(store, edges)))
    elif subject.kind == FIELD or (subject.kind == INITIALIZER and subject.id.endswith("=")):
        sections = list(_field_sections(store, dispatch, subject.id.removesuffix("=")))
    else:
        sections = [*_call_sections(store, dispatch, subject, None)]
        if own := sole_implementation(view, subject):
            title = f"Of its one implementation, in {ids.type_name(own.owner)}"
            sections.append(Section(OF_IMPLEMENTATION, title, _rows(store, _uses(store, own.id, CALLS))))
        sections.append(Section(WRITES, "Sets it", _rows(store, _uses(store, subject.id, SETS))))
    sections += _link_sections(view, subject)
    wanted = (
        each
        for each in sections
        if not (direct_only and each.kind in (DISPATCH, OUTSIDE, GENERATED, OF_IMPLEMENTATION))
    )
    return [shown for each in wanted if (shown := each._replace(rows=rows.apply(each.rows))).rows]


def caller_totals(view: View, sections: list[Section]) -> dict[str, int]:
    """A user counts as ambiguous if it is nowhere certain. Calls on a type outside the project count apart."""
    everyone = {row.node.id: row.node.file for part in sections if part.kind != OUTSIDE for row in part.rows}
    counted: set[str] = set()
    totals = {"callers": len(everyone)}
    for kind in USER_KINDS:
        rows = (row for part in sections if part.kind == kind for row in part.rows)
        certain = {row.node.id for row in rows if row.provenance != AMBIGUOUS} - counted
        totals[kind] = len(certain)
        counted |= certain
    files = set(everyone.values())
    test_files = set(filter(view.is_test, files))
    return totals | {
        "ambiguous": len(everyone) - len(counted),
        OUTSIDE: len({row.node.id for part in sections if part.kind == OUTSIDE for row in part.rows}),
        "in_tests": sum(file in test_files for file in everyone.values()),
        "files": len(files),
    }


def describe_callers(subject: Node, totals: dict[str, int], entries: Section, *, is_in_doubt: bool) -> str:
    noun = "user" if subject.kind in (*TYPE_KINDS, FIELD) else "caller"
    outside = f", and {totals[OUTSIDE]:,} that may reach it through a JDK or library type" if totals[OUTSIDE] else ""
    if not totals["callers"] and entries.rows:
        triggers = listed([row.trigger for row in entries.rows])
        return f"no {noun} in the code, but a framework calls it for {triggers}{outside}"
    if not totals["callers"]:
        return f"no {noun} found, but it may have some{outside}" if is_in_doubt or outside else f"0 {noun}s"
    labels = USER_KINDS | {"ambiguous": "ambiguous"}
    parts = ", ".join(f"{totals[key]:,} {label}" for key, label in labels.items() if totals[key])
    tests = f"; {totals['in_tests']:,} in tests" if totals["in_tests"] else ""
    return f"{count(totals['callers'], noun)} in {count(totals['files'], 'file')} ({parts}{tests}){outside}"


def _call_sections(store: Store, dispatch: Dispatch, member: Node, key: str | None) -> Iterator[Section]:
    """`key` names the member in an answer about its whole type."""
    implicit: list[Edge] = []
    for calls in dispatch.incoming(member.id):
        through = short_name(calls.target)
        if calls.way == OUTSIDE:
            # Every object is an Object, so such calls are only counted, in a note.
            found = [each for each in calls.found if split_type(each[0].receiver)[0] != OBJECT]
            title = f"Calls of {through} on a JDK or library type, which may hold one of these"
            yield Section(OUTSIDE, title, _rows(store, call_edges(found)))
            continue
        implicit += calls.edges(implicit=True)
        if calls.way == DIRECT:
            title = f"Callers of {key}" if key else "Direct"
        else:
            title = f"Through {through}, which may dispatch to {key or 'it'}"
        yield Section(calls.way, title, _rows(store, calls.edges(implicit=False)), target=calls.target)
    yield Section(IMPLICIT, f"Calls of {key or 'it'} that the compiler or Lombok adds", _rows(store, implicit))


def _link_sections(view: View, subject: Node) -> list[Section]:
    """Each section holds the links that rest on one convention."""
    members = view.store.members(subject.id) if subject.is_type and subject.file else []
    links: dict[str, dict[tuple[str, str], set[int]]] = {}
    for link in (link for node in (subject, *members) for link in view.wiring.links_to(node)):
        links.setdefault(link.convention, {}).setdefault((link.source, link.provenance), set()).add(link.line)
    sections = []
    for convention, by_source in sorted(links.items()):
        rows = (
            Row(view.wiring.node(source), tuple(sorted(lines)), provenance)
            for (source, provenance), lines in sorted(by_source.items())
        )
        sections.append(Section(LINKED, f"By convention, through {convention}", in_file_order(rows)))
    return sections


def _field_sections(store: Store, dispatch: Dispatch, field_id: str) -> Iterator[Section]:
    yield Section(WRITES, "Writes", _rows(store, _uses(store, field_id, WRITES)))
    yield Section(READS, "Reads", _rows(store, _uses(store, field_id, READS)))
    for use in (WRITES, READS):
        for edge in sorted(call_edges(each for each in store.references_to(field_id, use) if each[0].is_implicit)):
            member = store.node(edge.source)
            if member.kind == FIELD:
                title, users = f"Through {short_name(member.id)}, which names it", _uses(store, member.id, READS)
            else:
                calls = (calls.found for calls in dispatch.incoming(member.id) if calls.way != OUTSIDE)
                edges = call_edges(each for found in calls for each in found)
                written = [edge for edge in edges if not store.node(edge.source).implicit]
                title, users = f"Through {short_name(member.id)}, which {use} it", written
            yield Section(GENERATED, title, _rows(store, users))


def _uses(store: Store, target: str, *uses: str) -> list[Edge]:
    return call_edges(each for use in uses for each in store.references_to(target, use) if not each[0].is_implicit)


def _rows(store: Store, edges: Iterable[Edge]) -> list[Row]:
    return in_file_order(Row(store.node(edge.source), edge.lines, edge.provenance) for edge in edges)
