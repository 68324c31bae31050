"""The token table. Both sides answer the same questions, chosen on the base, so that a delta means something."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kg_action.bench import results
from kg_action.bench.measure import Bench
from kg_action.bench.questions import Question, most_called, named_questions, question_about
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, METHOD, Node
from kg_action.graph.paths import is_test_path
from kg_action.query.changes import ADDED, Change
from kg_action.query.index import GraphIndex
from kg_action.query.tools import standing_bytes
from kg_action.query.view import View
from kg_action.report.model import Aggregate, Cost, Listing, Mark, Row, Saving, Savings, Symbol
from kg_action.report.places import Places
from kg_action.report.structure import OneSided

_TOUCHED_ROWS = 5


class Selection(NamedTuple):
    number: int
    symbols: Sequence[str] = ()

    def on(self, view: View) -> list[Question]:
        return named_questions(view, self.symbols) if self.symbols else most_called(view, self.number)


class Contrast(NamedTuple):
    """The base, and how the head differs from it."""

    base: View
    changes: Sequence[Change]
    added: OneSided
    removed: OneSided


def measure_savings(head: View, places: Places, selection: Selection, contrast: Contrast | None) -> Savings:
    table = _Table(head, places, contrast)
    questions = selection.on(contrast.base) if contrast else []
    # A base without Java, or without a method that the user named, leaves the choice to the head.
    if not any(question.id for question in questions):
        table, questions = _Table(head, places, None), selection.on(head)
    rows = [table.ask(question) for question in questions]

    touched = _touched_methods(contrast) if contrast else {}
    asked = {question.id for question in questions} | table.new_names
    unasked = [(member, mark) for member, mark in touched.items() if member.id not in asked]
    return Savings(
        questions=Listing.of(rows),
        aggregate=table.aggregate(),
        touched=Listing(len(unasked), [table.aside(member, mark) for member, mark in unasked[:_TOUCHED_ROWS]]),
        named_by_user=bool(selection.symbols),
        standing_tokens=results.tokens(standing_bytes()),
    )


class _Table:
    """Only a question that means the same on both sides enters the aggregate."""

    def __init__(self, head: View, places: Places, contrast: Contrast | None) -> None:
        self._head = head
        self._places = places
        self._contrast = contrast
        self._bench = Bench()
        self._base_rows: list[results.CallersRow] = []
        self._head_rows: list[results.CallersRow] = []
        self.new_names: set[str] = set()  # Ids that have a row, though the base did not choose them.

    def ask(self, question: Question) -> Row:
        if self._contrast and question.id and not _has(self._head.index, question.id):
            return self._gone(question, question.id, self._contrast)
        if self._contrast and not question.id and (new := named_questions(self._head, [question.symbol])[0].id):
            self.new_names.add(new)
            return self.aside(self._head.index.node(new), Mark.NEW)
        base = self._measure(self._contrast.base, question) if self._contrast else None
        head = self._measure(self._head, question)
        self._base_rows += [base] if base else []
        self._head_rows.append(head)
        symbol = self._places.of(self._head.index.node(question.id)) if question.id else Symbol(question.symbol)
        return Row(symbol, _cost([base]) if base else None, _cost([head]), None if question.id else Mark.UNRESOLVABLE)

    def aside(self, member: Node, mark: Mark) -> Row:
        question = question_about(self._head.index, member)
        base = None
        if self._contrast and _has(self._contrast.base.index, member.id):
            base = _cost([self._measure(self._contrast.base, question)])
        return Row(self._places.of(member), base, _cost([self._measure(self._head, question)]), mark)

    def aggregate(self) -> Aggregate | None:
        if not self._head_rows:
            return None
        table = results.CallersTable(self._head_rows)
        return Aggregate(
            questions=len(self._head_rows),
            base=_cost(self._base_rows) if self._base_rows else None,
            head=_cost(self._head_rows),
            median_whole_files=table.vs_whole_files.median,
            median_grep_lines=table.vs_grep_lines.median,
            every_declaration_whole_files=table.every_declaration_vs_whole_files.multiple,
            every_declaration_grep_lines=table.every_declaration_vs_grep_lines.multiple,
        )

    def _gone(self, question: Question, member_id: str, contrast: Contrast) -> Row:
        symbol = contrast.removed.places.of(contrast.base.index.node(member_id))
        base = _cost([self._measure(contrast.base, question)])
        successor = _successor(member_id, contrast)
        if successor is None:
            return Row(symbol, base, None, Mark.REMOVED)
        self.new_names.add(successor.id)
        renamed = self.aside(successor, Mark.RENAMED)
        return Row(symbol, base, renamed.head, Mark.RENAMED, renamed.symbol)

    def _measure(self, view: View, question: Question) -> results.CallersRow:
        return self._bench.callers(view, [question]).rows[0]


def _has(index: GraphIndex, member_id: str) -> bool:
    return index.declares(member_id) or bool(index.calls_to(member_id))


def _successor(member_id: str, contrast: Contrast) -> Node | None:
    """The new method that took over most of the old one's callers."""

    def callers(index: GraphIndex, target: str) -> set[str]:
        # By name alone, since the callers' own ids change when a class or a package is renamed.
        return {ids.member_name(edge.source) for edge in index.calls_to(target)}

    before = callers(contrast.base.index, member_id)
    old = contrast.base.index.node(member_id)

    def likeness(node: Node) -> tuple[float, bool, bool]:
        after = callers(contrast.added.index, node.id)
        shared = len(before & after) / (len(before | after) or 1)
        return shared, node.name == old.name, ids.parameter_types(node.id) == ids.parameter_types(member_id)

    best = max((node for node in contrast.added.nodes if node.kind == old.kind), key=likeness, default=None)
    return best if best and likeness(best)[0] >= 0.5 else None


def _touched_methods(contrast: Contrast) -> dict[Node, Mark]:
    """The changed methods, then the newly called, each with the most-called first. "Who calls it?" needs a caller."""
    index = contrast.added.index
    marks = {change.node: Mark.NEW if change.status == ADDED else Mark.CHANGED for change in contrast.changes}
    new_calls = Counter(edge.target for edge in contrast.added.calls if edge.provenance != AMBIGUOUS)
    new_calls.subtract(edge.target for edge in contrast.removed.calls)
    for target in sorted(+new_calls, key=lambda target: (-index.caller_count(target), target)):
        marks.setdefault(index.node(target), Mark.NEWLY_CALLED)
    return {
        member: mark
        for member, mark in marks.items()
        if member.kind == METHOD
        and not is_test_path(member.file)
        and any(map(index.calls_to, (member.id, *index.overridden(member.id))))
    }


def _cost(rows: Sequence[results.CallersRow]) -> Cost:
    table = results.CallersTable(rows)
    return Cost(
        files_matched=sum(row.files_matched for row in rows),
        graph_tokens=sum(row.answer_tokens + row.unresolved_tokens for row in rows),
        whole_files=_saving(table.vs_whole_files.total),
        grep_lines=_saving(table.vs_grep_lines.total),
        correct=all(row.status != results.FAILED for row in rows),
    )


def _saving(saving: results.Saving) -> Saving:
    return Saving(saving.baseline, None if saving.reduction is None else 100 * saving.reduction, saving.multiple)
