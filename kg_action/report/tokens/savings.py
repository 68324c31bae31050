"""The token table. Both sides answer the same questions, chosen on the base, so that a delta means something."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import ADDED, REBOUND
from kg_action.analysis.view import View
from kg_action.answers.text.pages import BYTES_PER_TOKEN
from kg_action.answers.tools import standing_bytes
from kg_action.bench import results
from kg_action.bench.measure import Bench
from kg_action.bench.questions import Question, most_called, named_questions, question_about
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, METHOD, Node
from kg_action.report.changes.declarations import changed_methods
from kg_action.report.changes.structure import OnlyInOne
from kg_action.report.model import Aggregate, Cost, Listing, Mark, QuestionRow, Savings, Share, Symbol
from kg_action.report.places import Places
from kg_action.report.tokens.deltas import Pair, find_dominance, find_moves, judge_budget
from kg_action.report.tokens.own_cost import MOST_MEASURED, as_saving, measure_own_cost, touched_by
from kg_action.store.store import Store

_TOUCHED_ROWS = 5


class QuestionChoice(NamedTuple):
    number: int
    symbols: Sequence[str] = ()
    budget: float | None = None

    def on(self, view: View) -> list[Question]:
        return named_questions(view, self.symbols) if self.symbols else most_called(view, self.number)


class Contrast(NamedTuple):
    """The base, and how the head differs from it."""

    branch: Branch
    added: OnlyInOne
    removed: OnlyInOne

    @property
    def base(self) -> View:
        return self.branch.base


class _Plan(NamedTuple):
    """A row before it is measured."""

    symbol: Symbol
    on_base: Question | None
    on_head: Question | None
    mark: Mark | None = None
    renamed_to: Symbol | None = None


_Answers = dict[Question | None, results.CallersRow]


def measure_savings(head: View, places: Places, selection: QuestionChoice, contrast: Contrast | None) -> Savings:
    chosen = selection.on(contrast.base) if contrast else []
    if contrast and any(question.id for question in chosen):
        asked = [_plan_for_both(question, head, contrast) for question in chosen]
    else:  # A base without Java, or without any method that the user named, leaves the choice to the head.
        asked = [_plan(question, None, head.store, places) for question in selection.on(head)]
    listed = {plan.on_head.id for plan in asked if plan.on_head}
    others = [pair for pair in _touched_methods(contrast).items() if pair[0].id not in listed] if contrast else []
    touched = [_plan_aside(member, mark, contrast) for member, mark in others[:_TOUCHED_ROWS] if contrast]
    own = touched_by(contrast.branch) if contrast else []

    bench, names = Bench(), [plan.on_head.name for plan in asked + touched if plan.on_head]
    bench.prepare(head, names + [node.name for node in own[:MOST_MEASURED] if node.kind in (METHOD, CONSTRUCTOR)])
    at_head = _answer(bench, head, [plan.on_head for plan in touched])
    at_head |= _answer(bench, head, [plan.on_head for plan in asked], namesakes=True)
    at_base = _answer(bench, contrast.base, [plan.on_base for plan in asked + touched]) if contrast else {}

    def row(plan: _Plan) -> QuestionRow:
        base_cost = _cost([at_base[plan.on_base]]) if plan.on_base else None
        head_cost = _cost([at_head[plan.on_head]]) if plan.on_head else None
        return QuestionRow(plan.symbol, base_cost, head_cost, plan.mark, plan.renamed_to)

    # Only a question that means the same on both sides enters the sums.
    summed = [plan for plan in asked if plan.mark in (None, Mark.UNRESOLVABLE)]
    pairs = [Pair(plan.symbol, at_base[plan.on_base], at_head[plan.on_head]) for plan in summed if plan.on_base]
    moves = find_moves(pairs, lambda: _growth_by_file(bench, contrast, pairs)) if contrast else ()
    unmeasured = [plan.symbol for plan in asked if plan.mark is Mark.UNRESOLVABLE]
    return Savings(
        questions=Listing.of(asked).map(row),
        aggregate=_aggregate(summed, at_base, at_head) if summed else None,
        touched=Listing(len(others), list(map(row, touched))),
        named_by_user=bool(selection.symbols),
        standing_tokens=results.tokens(standing_bytes()),
        moves=Listing.of(list(moves)),
        dominant=find_dominance(
            [plan.symbol for plan in summed], results.CallersTable([at_head[plan.on_head] for plan in summed])
        ),
        this_change=measure_own_cost(bench, head, own, places) if own else None,
        budget=None if selection.budget is None else judge_budget(selection.budget, pairs, unmeasured),
    )


def _growth_by_file(bench: Bench, contrast: Contrast, pairs: Sequence[Pair]) -> list[Share]:
    questions, head = [pair.head.question for pair in pairs], contrast.branch.head
    sizes = bench.bytes_by_file(head, questions)
    sizes.subtract(bench.bytes_by_file(contrast.base, questions))
    shares = []
    for path, size in sorted(sizes.items()):
        if tokens := round(size / BYTES_PER_TOKEN):
            only = contrast.added if path in head.store.paths else contrast.removed
            shares.append(Share(only.places.at(path, 0, path.rpartition("/")[2]), tokens))
    return shares


def _plan(question: Question, on_base: Question | None, store: Store, places: Places) -> _Plan:
    if question.id is None:
        return _Plan(Symbol(question.symbol), on_base, question, Mark.UNRESOLVABLE)
    return _Plan(places.of(store.node(question.id)), on_base, question)


def _plan_for_both(question: Question, head: View, contrast: Contrast) -> _Plan:
    places = contrast.added.places
    if question.id is None and (new := named_questions(head, [question.symbol])[0].id):
        return _plan_aside(head.store.node(new), Mark.NEW, contrast)
    if question.id is None or _has(head.store, question.id):
        return _plan(question, question, head.store, places)
    symbol = contrast.removed.places.of(contrast.base.store.node(question.id))
    if successor := _successor(question.id, contrast):
        return _Plan(symbol, question, question_about(head.store, successor), Mark.RENAMED, places.of(successor))
    return _Plan(symbol, question, None, Mark.REMOVED)


def _plan_aside(member: Node, mark: Mark, contrast: Contrast) -> _Plan:
    question = question_about(contrast.added.store, member)
    on_base = question if _has(contrast.base.store, member.id) else None
    return _Plan(contrast.added.places.of(member), on_base, question, mark)


def _answer(bench: Bench, view: View, questions: Sequence[Question | None], *, namesakes: bool = False) -> _Answers:
    return {row.question: row for row in bench.callers(view, list(filter(None, questions)), namesakes=namesakes).rows}


def _aggregate(plans: Sequence[_Plan], at_base: _Answers, at_head: _Answers) -> Aggregate:
    base_rows = [at_base[plan.on_base] for plan in plans if plan.on_base]
    table = results.CallersTable([at_head[plan.on_head] for plan in plans])
    return Aggregate(
        questions=len(plans),
        base=_cost(base_rows) if base_rows else None,
        head=_cost(table.rows),
        median_whole_files=table.vs_whole_files.median,
        median_grep_lines=table.vs_grep_lines.median,
        every_declaration_whole_files=table.every_declaration_vs_whole_files.multiple,
        every_declaration_grep_lines=table.every_declaration_vs_grep_lines.multiple,
    )


def _has(store: Store, member_id: str) -> bool:
    return store.declares(member_id) or bool(store.calls_to(member_id))


def _successor(member_id: str, contrast: Contrast) -> Node | None:
    """The new method that took over most of the old one's callers."""

    def callers(store: Store, target: str) -> set[str]:
        # By name alone, since the callers' own ids change when a class or a package is renamed.
        return {ids.member_name(edge.source) for edge in store.calls_to(target)}

    before = callers(contrast.base.store, member_id)
    old = contrast.base.store.node(member_id)

    def likeness(node: Node) -> tuple[float, bool, bool]:
        after = callers(contrast.added.store, node.id)
        shared = len(before & after) / (len(before | after) or 1)
        return shared, node.name == old.name, node.parameters == old.parameters

    best = max((node for node in contrast.added.nodes if node.kind == old.kind), key=likeness, default=None)
    return best if best and likeness(best)[0] >= 0.5 else None


def _touched_methods(contrast: Contrast) -> dict[Node, Mark]:
    """The changed methods, then the newly called, each with the most-called first. "Who calls it?" needs a caller."""
    store = contrast.added.store
    written = (each for each in changed_methods(contrast.branch) if each.status != REBOUND)
    marks = {each.node: Mark.NEW if each.status == ADDED else Mark.CHANGED for each in written}
    new_calls = Counter(edge.target for edge in contrast.added.calls if edge.provenance != AMBIGUOUS)
    new_calls.subtract(edge.target for edge in contrast.removed.calls)
    for target in sorted(+new_calls, key=lambda target: (-store.caller_count(target), target)):
        marks.setdefault(store.node(target), Mark.NEWLY_CALLED)
    return {
        member: mark
        for member, mark in marks.items()
        if member.kind == METHOD
        and not store.is_test(member.file)
        and contrast.branch.head.dispatch.callers_of(member.id)
    }


def _cost(rows: Sequence[results.CallersRow]) -> Cost:
    table = results.CallersTable(rows)
    return Cost(
        files_matched=sum(row.files_matched for row in rows),
        graph_tokens=sum(row.graph_tokens for row in rows),
        whole_files=as_saving(table.vs_whole_files.total),
        grep_lines=as_saving(table.vs_grep_lines.total),
        correct=all(row.status != results.FAILED for row in rows),
    )
