"""Answer who touches a database table, and who reads and sets a configuration key."""

from collections.abc import Iterable, Iterator

from kg_action.analysis.data_users import readers_of
from kg_action.analysis.names import short_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, Answer, Row, Section, in_file_order
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.configuration.keys import without_indexes
from kg_action.frameworks.configuration.readers import SETS
from kg_action.frameworks.data.entities import CASCADE, COLLECTION, MAIN
from kg_action.frameworks.data.touches import DECLARES, RUNS, SPELLS
from kg_action.frameworks.data_nodes import PROPERTY, TABLE, data_node
from kg_action.graph.description import FieldValue
from kg_action.graph.model import AMBIGUOUS, EXTRACTED, FIELD, METHOD, Node
from kg_action.graph.references import READS, USES, WRITES, call_edges
from kg_action.store.dispatch import OUTSIDE
from kg_action.store.files import grouped
from kg_action.wording import count, listed

_Use = tuple[Node, int, str]  # These are a declaration, a line and a provenance.
_THROUGH_FIELDS = "through_fields"


def answer_data_users(view: View, subject: Node, request: Request) -> Answer:
    rows = RowFilter(view, request)
    found = _table_sections(view, subject.name) if subject.kind == TABLE else _key_sections(view, subject.name)
    sections = [shown for each in found if (shown := each._replace(rows=rows.apply(each.rows))).rows]
    by_kind = grouped((each.kind, row.node) for each in sections for row in each.rows)
    users = {node for kind in (WRITES, READS, USES, _THROUGH_FIELDS) for node in by_kind.get(kind, ())}
    totals = {kind: len({node.id for node in nodes}) for kind, nodes in by_kind.items()}
    totals |= {"callers": len(users), "files": len({node.file for node in users})}
    totals["in_tests"] = sum(view.is_test(node.file) for node in users)
    if subject.kind == TABLE:
        counts = ((totals.get(WRITES), "writing"), (totals.get(READS), "reading"))
        split = ", ".join(f"{number:,} {label}" for number, label in counts if number)
        summary = count(len(users), "user") + (f" ({split})" if split else "")
    else:
        files = len({node.file for node in by_kind.get(SETS, ())})
        summary = f"{count(len(users), 'reader')}; set in {count(files, 'file')}"
    notes = [*rows.notes(), *data_notes(view, subject)]
    return Answer(FOUND, subject, f"{subject.id}: {summary}.", notes, totals, sections)


def data_notes(view: View, subject: Node) -> list[str]:
    """Say what else may use it."""
    notes = []
    if subject.kind == TABLE:
        mappings = view.wiring.tables.mappings.get(subject.name, ())
        if entities := listed(sorted({short_name(each.entity) for each in mappings if each.way == MAIN})):
            notes.append(f"Associations and setters of {entities} may also read or write it, with no such call.")
    else:
        if not readers_of(view, subject.name):
            notes.append("No Java code here reads it, but a library may.")
        if not subject.name.endswith("*") and view.wiring.keys.has_keys_below(subject.name):
            notes.append(f"There are keys below it too: ask for {subject.id}.*")
        notes += unread_configuration(view, subject.name)
        if in_xml := listed([f"{path}:{line}" for path, line in view.wiring.keys.named_in_xml(subject.name)]):
            notes.append(f"XML names it too: {in_xml}.")
    if holding := view.require_sources().in_other_code.with_text(subject.name.removesuffix("*")):
        notes.append(f"Code that is not read names it: {listed(holding)}.")
    return notes


def unread_configuration(view: View, name: str) -> list[str]:
    files = [f"{path} is {cause}" for path, cause in view.wiring.keys.unreadable(name)]
    return [f"Files that were left out may set it: {listed(files)}."] if files else []


def _table_sections(view: View, name: str) -> Iterator[Section]:
    tables = view.wiring.tables
    accesses, mappings = tables.accesses.get(name, []), tables.mappings.get(name, [])

    def node(member: str) -> Node:
        return place.node if (place := tables.findings.outside.get(member)) else view.store.node(member)

    def touching(role: str, *uses: str) -> list[Row]:
        wanted = (each for each in accesses if each.role == role and each.use in (uses or [each.use]))
        return _rows((node(each.member), each.line, each.provenance) for each in wanted)

    def mapped(*, by_fields: bool) -> list[Row]:
        wanted = (each for each in mappings if (each.way in (COLLECTION, CASCADE)) is by_fields)
        return _rows((node(each.member), each.line, EXTRACTED) for each in wanted)

    yield Section("entities", "Entity", mapped(by_fields=False))
    yield Section(WRITES, "Writes", touching(RUNS, WRITES))
    yield Section(READS, "Reads", touching(RUNS, READS))
    yield Section(USES, "Reads or writes", touching(RUNS, USES))
    yield Section("associations", "Loaded and saved with", mapped(by_fields=True))
    yield Section("queries", "Repository and mapper methods that write it", touching(DECLARES, WRITES))
    yield Section("queries", "Other repository and mapper methods", touching(DECLARES, READS, USES))
    yield Section("sql", "SQL that names it", touching(SPELLS))


def _key_sections(view: View, name: str) -> Iterator[Section]:
    keys, node = view.wiring.keys, view.store.node
    asked, readers = keys.asked(name), readers_of(view, name)
    by_way = grouped((f"{use.way} of {key}" if key else use.way, use) for use, key in readers)
    for way, uses in by_way.items():
        yield Section(READS, f"Read by {way}", _rows((node(each.member), each.line, each.provenance) for each in uses))
    fields = {each for use, _ in readers if (each := node(use.member)).kind == FIELD or each.is_abstract}
    yield Section(_THROUGH_FIELDS, "Its value is used by", _rows(use for each in fields for use in _users(view, each)))

    def place(key: str, file: str, line: int) -> _Use:
        own = without_indexes(key) if asked.is_prefix else name
        # A row need not repeat what was asked for.
        shown = own.split(".", len(asked.parts))[-1] if asked.is_prefix else "set"
        return data_node(PROPERTY, own, file)._replace(name=shown), line, EXTRACTED

    in_code = ((node(each.member), each.line, each.provenance) for each in keys.uses_of(asked) if each.way == SETS)
    yield Section(SETS, "Set in", _rows([*(place(*each[:3]) for each in keys.places_of(asked)), *in_code]))
    referring = ((data_node(PROPERTY, key, file), line, EXTRACTED) for key, file, line, _ in keys.referring_to(asked))
    yield Section("referring", "Keys whose values refer to it", _rows(referring))


def _users(view: View, holder: Node) -> Iterator[_Use]:
    """Yield who reads a field, with the callers of its getters in their place."""
    store, getters = view.store, [holder.id] if holder.kind == METHOD else []
    for edge in call_edges(store.references_to(holder.id, READS)):
        member, declared = store.node(edge.source), store.described(edge.source)
        returned = [each.field if type(each) is FieldValue else None for each in declared.values]
        if member.kind == METHOD and returned == [holder.id]:
            getters.append(member.id)
        elif not member.implicit:
            yield from ((member, line, edge.provenance) for line in edge.lines)
    for calls in (each for getter in getters for each in view.dispatch.incoming(getter) if each.way != OUTSIDE):
        for edge in call_edges(calls.found):
            if not (caller := store.node(edge.source)).implicit:
                yield from ((caller, line, edge.provenance) for line in edge.lines)


def _rows(uses: Iterable[_Use]) -> list[Row]:
    """Every such use rests on a convention, so only a doubt is worth a mark."""
    return in_file_order(
        Row(node, tuple(sorted({line for line, _ in own})), AMBIGUOUS if all(dict(own).values()) else EXTRACTED)
        for node, own in grouped((node, (line, how == AMBIGUOUS)) for node, line, how in uses).items()
    )
