"""Make the rows of the chains between two symbols. Each says what its last member does with the target."""

import re
import textwrap
from collections.abc import Sequence
from functools import partial

from kg_action.analysis.chains import direct_user
from kg_action.analysis.effects import remoteness
from kg_action.analysis.names import plain_name
from kg_action.analysis.throwing import is_throwing_helper
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.answers.answer import Row, step_row
from kg_action.frameworks.data_nodes import TABLE
from kg_action.frameworks.values.evaluation import Term
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall
from kg_action.graph.model import Node
from kg_action.graph.references import READS, WRITES
from kg_action.store.files import grouped
from kg_action.wording import listed

CHAINS_SHOWN = 10
_LEAST_SHOWN, _MOST_SHOWN = 8, 20
_PARTICULAR, _NEAR = 5.5, 8  # These bound the remoteness and the length of a chain that belongs to its source.
_COST_OF_A_STEP = 1.5  # A long chain through classes that are named like the source is still far from it.
_USES_NAMED = 16
_LONGEST_REASON = 110
_LINES_ABOVE, _LONGEST_GUARD = 5, 600
_GUARD = re.compile(r"\b((?:if|catch) \([^{};]{1,400}\)) ?(?:\{ ?)?(?:throw|return)\b[^{};]*(?:;[ }]*(?://.*)?)?\Z")
# A message says in words that something is missing or has failed.
_SAID_BY_MESSAGE = re.compile(
    r"catch .*|if \((?:(?:[^&|]+ == null|[^&|]*\b(?:is(?:Empty|Blank)|hasText)\([^&|]*)(?: \|\| |\)\Z))+"
)


def chain_rows(view: View, trails: list[Trail], targets: Sequence[Node]) -> list[Row]:
    """Of many chains, those most particular to the source come first. So do those that write a table."""
    target_ids = {node.id for node in targets}
    if len(trails) > CHAINS_SHOWN:
        trails = sorted(trails, key=partial(_rank, view))
    rows = [_row(view, each, target_ids) for each in trails]
    firsts = {
        (Step(view, direct_user(trail)).node.name, row.note): row
        for trail, row in reversed(list(zip(trails, rows, strict=True)))
    }
    # Generated classes repeat one method many times over.
    is_first = {id(row) for row in firsts.values()}
    return sorted(rows, key=lambda row: (not row.note.startswith(WRITES), id(row) not in is_first and bool(row.note)))


def first_page_size(rows: Sequence[Row]) -> int:
    """Reasons that are particular to the source are all worth a place, and what everything may throw is not."""
    own = (
        place
        for place, row in enumerate(rows[:_MOST_SHOWN], 1)
        if row.step and remoteness(row.step) <= _PARTICULAR and row.step.trail.distance <= _NEAR
    )
    return len(rows) if len(rows) <= _MOST_SHOWN else max([_LEAST_SHOWN, *own])


def _rank(view: View, trail: Trail) -> tuple[bool, float]:
    step = Step(view, trail)
    return _translates(Step(view, direct_user(trail)).node), remoteness(step) + _COST_OF_A_STEP * trail.distance


def _translates(member: Node) -> bool:
    """What is given one exception and makes another has no reason of its own."""
    return any(each.endswith(("Exception", "Throwable")) for each in member.parameters)


def _row(view: View, trail: Trail, target_ids: set[str]) -> Row:
    """The member at the end may use other targets, or this one again."""
    step, last = Step(view, trail), Step(view, direct_user(trail))
    user, end = last.node, last.path()[-1]
    notes, others = list[str](), list[tuple[tuple[str, str], int]]()
    if end.kind == TABLE:
        own = [each for each in view.wiring.tables_touched_by(user) if each.table == end.name]
        notes += [" and ".join(use for use in (WRITES, READS) if any(each.use == use for each in own))]
        notes += [listed([f"{plain_name(each.called)}:{each.line}" for each in own if each.called])]
    flow = view.judges.program.flow(user.file) if view.sources and user.file in view.store.paths else None
    for call in map(flow.call, flow.calls_of(user.id)) if flow else ():
        if target := next((each for each in call.targets if each in target_ids), None):
            is_made = call.name == ids.CONSTRUCTOR_NAME
            message = _reason(view, user, call) if is_made or is_throwing_helper(view, view.store.node(target)) else ""
            if target == end.id and (call.line,) == last.first_line()[:1]:
                notes.append(message)
            else:
                name = f"new {ids.member_name(target)}" if is_made else call.name
                others.append((("" if ids.member_name(target) == end.name else name, message), call.line))
    said = grouped(
        (name, f":{','.join(map(str, sorted(set(lines))))} {text}".rstrip())
        for (name, text), lines in grouped(others).items()
    )
    uses = [name * (not place) + each for name, own in sorted(said.items()) for place, each in enumerate(own)]
    notes += [f"also {listed(uses, most=_USES_NAMED)}"] * bool(uses)
    return step_row(step, "; ".join(filter(None, notes)))


def _reason(view: View, member: Node, call: DescribedCall) -> str:
    """Give the condition just above a new object, and the first sentence that it is given."""
    texts = (text for each in call.arguments for text in view.wiring.code.texts(Term(member.file, each))[:1])
    words = next(
        (text.replace(UNKNOWN, "*") for text in texts if " " in text.strip(f"{UNKNOWN} ") or not text.isascii()), ""
    )
    lines = view.require_sources().lines(member.file)[max(member.line, call.line - _LINES_ABOVE) - 1 : call.line]
    guard = found[1] if (found := _GUARD.search(" ".join(map(str.strip, lines))[-_LONGEST_GUARD:])) else ""
    guard = "" if _translates(member) or (words and _SAID_BY_MESSAGE.fullmatch(guard)) else guard
    guard, words = (textwrap.shorten(each, _LONGEST_REASON, placeholder="...") for each in (guard, words))
    return " ".join(filter(None, (guard, words and f'"{words}"')))
