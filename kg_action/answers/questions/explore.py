"""One short answer that orients: where a symbol is, what it says, who calls it, what it calls, how far it reaches."""

from operator import attrgetter

from kg_action.analysis.changes import parts_of
from kg_action.analysis.effects import ACCESSORS
from kg_action.analysis.names import declared_at, plain_name, short_name
from kg_action.analysis.reach import find_reach, without_idle_test_code
from kg_action.analysis.selection.starts import Starts
from kg_action.analysis.view import View
from kg_action.answers.answer import CHAINS, FOUND, NAMES, UNPRINTED, Answer, Brief, Section, Slice, in_file_order
from kg_action.answers.questions.callees import callee_sections, describe_callees, outward_doubts
from kg_action.answers.questions.callers import caller_sections, caller_totals, describe_callers, usage_notes
from kg_action.answers.questions.completeness import unresolved_section
from kg_action.answers.questions.entry_points import entry_section
from kg_action.answers.questions.source_slices import constants_read_by, read_declaration
from kg_action.answers.request import Request, RowFilter
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, INITIALIZER, METHOD, Node
from kg_action.link.facts import IS_TEST
from kg_action.wording import count, listed

_ROWS_SHOWN = 12
_MEMBERS_SHOWN = 60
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
    extent = "in all" if reach.is_whole else f"within {_RADIUS_DEPTH} calls"

    source, signature = read_declaration(view, subject)
    entries = entry_section(view, subject)
    totals[entries.kind] = len(entries.rows)
    remarks = usage_notes(view, subject, is_zero=not totals["callers"] + rows.hidden + len(entries.rows))
    blast = f"{radius} {extent}"
    if reach.is_whole and not reach.trails and (entries.rows or remarks):
        blast = "" if entries.rows else "unknown"
    notes = [
        declared_at(subject),
        *[f"Signature: {subject.id}"] * (not source or subject.implicit),
        *[f"Blast radius: {blast}."] * bool(blast),
        *rows.notes(),
        *remarks,
        *outward_doubts(view, subject),
        *_tables(view, subject),
        *(constants_read_by(view, subject) if source and subject.kind in (METHOD, CONSTRUCTOR) else ()),
    ]
    callers = [
        section._replace(title="Direct callers") if section.title == "Direct" else section for section in callers
    ]
    outward = [part for each in callees for part in _compact(each, bool(source and not source.omitted))]
    named = [each._replace(layout=NAMES) for each in callers]
    sections = [
        *_shortened(view, [entries._replace(title="A framework calls it for", layout=CHAINS)], "ask for its callers"),
        *_shortened(view, named, "ask for its callers"),
        *_shortened(view, [each for each in outward if each.layout != UNPRINTED], "ask for its callees"),
        *(each._replace(rows=each.rows[:_ROWS_SHOWN]) for each in outward if each.layout == UNPRINTED),
        *_shortened(view, [unresolved_section(view, [subject], rows)], "ask for its callers"),
    ]
    users = describe_callers(subject, totals, entries, is_in_doubt=bool(remarks))
    headline = f"{subject.kind} {short_name(subject.id)}: {users}"
    headline = f"{headline}; {describe_callees(callees)}."
    answer = Answer(FOUND, subject, headline, notes, totals, sections, source, signature)
    return _as_outline(view, answer, subject, callers) if subject.is_type and source and source.omitted else answer


def _as_outline(view: View, answer: Answer, cls: Node, callers: list[Section]) -> Answer:
    """Of a long type, the head and the names of its members say more than its first lines do."""
    parts = (*view.store.members(cls.id), *view.store.member_types(cls.id))
    members = sorted((each for each in parts if not each.implicit and each.kind != INITIALIZER), key=attrgetter("line"))
    if not (members and answer.source):
        return answer
    first, lines, omitted, skipped, _ = answer.source
    head = lines[: max(members[0].first_line - first, cls.line - first + 1)]
    users = {
        ids.named_type(row.node.id): row.node.file for each in callers for row in each.rows if row.node.file != cls.file
    }
    names = [plain_name(each) for each in sorted(users, key=lambda each: view.is_test(users[each]))]
    notes = [f"Members: {listed([f'{each.name}:{each.line}' for each in members], ' ', _MEMBERS_SHOWN)}."]
    summary = [f"Used by: {listed(names, most=_ROWS_SHOWN)}."] * bool(names)
    source = Slice(first, head, omitted + len(lines) - len(head), skipped)
    return answer._replace(
        notes=answer.notes + notes, source=source, brief=Brief(0, "its callers and callees", summary)
    )


def _tables(view: View, subject: Node) -> list[str]:
    tables = view.wiring.tables_of(subject) if subject.is_type and subject.annotations else []
    return [f"It is stored in: {', '.join(f'table:{each}' for each in tables)}."] if tables else []


def _compact(section: Section, has_source: bool) -> list[Section]:
    """The source shows the calls of accessors and libraries, and where each callee is called."""
    if section.kind not in ("callees", "implementations", "external"):
        return [section]
    if not has_source or section.kind == "implementations":
        return [section._replace(layout=NAMES)]
    is_plain = section.kind == "external"
    plain = [
        row
        for row in section.rows
        if is_plain or row.node.implicit or row.node.name.startswith(ACCESSORS) or row.node.kind == CONSTRUCTOR
    ]
    others = [row for row in section.rows if row not in plain]
    return [
        section._replace(title="Callees", rows=others, layout=NAMES),
        section._replace(rows=plain, layout=UNPRINTED),
    ]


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
