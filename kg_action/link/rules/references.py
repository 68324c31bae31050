"""Say what each name in a file leads to."""

from collections.abc import Sequence

from kg_action.extract import mentions
from kg_action.frameworks.testing import containers
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, CONSTRUCTOR, DOUBT, INFERRED
from kg_action.graph.references import (
    DIRECT,
    PROJECT,
    READS,
    SUPER,
    UNKNOWN_CLASS,
    USES,
    VIRTUAL,
    Binding,
    References,
)
from kg_action.link import facts
from kg_action.link.facts import (
    BOTH,
    BY_CONTAINER,
    CALL,
    CONTAINER,
    DESERIALIZING,
    EXISTS,
    EXPLAINS_START,
    IN_FUNCTION,
    IS_DECLARATION,
    NAMED,
    OWN_CALL,
    REPEAT,
    SAFE,
    THROUGH_CONTAINER,
)
from kg_action.link.rows import RowFields, Rows
from kg_action.store.files import File
from kg_action.store.reads import Memo

_READ_OBJECT = f"java.io.ObjectInputStream#readObject{ids.LIBRARY_PARAMETERS}"
_Lead = tuple[str, int, str]  # This is an effect, with the way and the label of the rows into it.


class ReferenceRules:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._store = code.store
        self._leads = Memo(code.store.reads, self._find_leads_of_call)
        self._container_starts = containers.ContainerStarts(code)

    def add(self, rows: Rows, file: File, references: References) -> None:
        first = len(rows.rows)
        add, leads_of = rows.rows.append, self._leads.of
        for binding, places in references.items():
            for effect, way, label in leads_of(binding) if binding.use == CALLS else _leads_of_name(binding):
                last_source, last_line = "", 0
                for source, line in places:
                    if source != last_source:
                        # With `super`, the object is the caller's own, and not just any of the superclass.
                        own = self._store.node(source).owner if binding.dispatch == SUPER else label
                        add((source, effect, "", way, line, own))
                    elif line != last_line:
                        add((source, effect, "", REPEAT, line, ""))
                    last_source, last_line = source, line
        for source in {row[0] for row in rows.rows[first:]} - file.nodes.keys():
            rows.declare_by_label(source, IS_DECLARATION, source)  # A graph file need not declare a caller.
        if file.outline.functions:
            self._add_functions(rows, file, first)
        self._add_starts(rows, file, references)

    def add_use(self, rows: Rows, row: RowFields) -> None:
        """Add a row whose cause is a member, of this file or of another."""
        path = self._store.node(row[0]).file
        is_in_function = path in self._store.paths and row[4] in self._store.whole_file(path).lines_in_functions
        rows.rows.append((*row[:3], row[3] | IN_FUNCTION, *row[4:]) if is_in_function else row)

    def _find_leads_of_call(self, binding: Binding) -> list[_Lead]:
        _, name, target, origin, provenance, receiver, dispatch, _, _ = binding
        doubt = DOUBT[provenance]
        if target.startswith(UNKNOWN_CLASS):
            return (
                [(target, SAFE | DOUBT[AMBIGUOUS], "")]
                if self._store.is_mentioned(mentions.DECLARES_NAME + name)
                else []
            )
        leads = [(DESERIALIZING, SAFE | doubt, "")] if target == _READ_OBJECT else []
        if origin == PROJECT and dispatch == DIRECT:
            leads.append((target, BOTH | doubt | CALL, ""))
        elif origin == PROJECT:
            leads.append((target, BOTH | doubt | (CALL if dispatch == VIRTUAL else OWN_CALL), receiver))
        # A library's method has several spellings, so its name must do to tell whether it may be overridden.
        key = mentions.EXTENDS_OR_OVERRIDES + target if origin == PROJECT else mentions.DECLARES_NAME + name
        if mentions.is_dispatched(binding) and self._store.is_mentioned(key):
            leads.append((facts.called(binding), BOTH | doubt, ""))
        return leads

    def _add_functions(self, rows: Rows, file: File, first: int) -> None:
        """The safe reading needs no row for a lambda's call, since the member that made it ran first."""
        lines, head = file.lines_in_functions, first
        for number in range(first, len(rows.rows)):
            row = rows.rows[number]
            head = head if row[3] & REPEAT else number
            if row[4] in lines:
                row = rows.rows[head]
                rows.rows[head] = (*row[:3], row[3] | IN_FUNCTION, *row[4:])
        for function in file.outline.functions:
            if function.interface and self._store.declares(function.interface):
                rows.add(function.source, EXISTS + function.interface, SAFE, line=function.first_line)

    def _add_starts(self, rows: Rows, file: File, references: References) -> None:
        code = self._code
        for source, line in self._container_starts.in_file(file, references):
            rows.add(source, CONTAINER, SAFE | THROUGH_CONTAINER, line=line, label=BY_CONTAINER)
        for field, cls in containers.created_for_fields(code, file):
            for member in self._store.members(cls):
                if member.kind == CONSTRUCTOR:
                    rows.add(field.id, member.id, SAFE, INFERRED, line=field.line, label="a test library")


def _leads_of_name(binding: Binding) -> Sequence[_Lead]:
    use, _, target, origin, provenance, _, _, _, _ = binding
    if origin != PROJECT:
        return ()
    way = BOTH if use == READS else SAFE | EXPLAINS_START
    return ((NAMED + target if use == USES else target, way | DOUBT[provenance], ""),)
