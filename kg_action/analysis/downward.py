"""Follow what a member runs: its calls, their implementations, and the links of frameworks."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.analysis.trails import node_of
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.link.facts import CALL, DISPATCH, DOUBT_BITS, ENCLOSES, EXPLAINS, IS_DECLARATION, KIND_BITS, LINK


class Run(NamedTuple):
    node: Node
    doubt: int  # This is the rank of the weakest provenance on the way.
    convention: str
    fact: int


def levels_below(view: View, member: Node) -> Iterator[list[Run]]:
    """Yield what is one call away, then two, and so on. Production code is not followed into the tests."""
    level, seen = [Run(member, 0, "", view.graph.number_of(member.id))], {member.id}
    while True:
        following = []
        for run in (each for above in level if not ids.is_place(above.node.id) for each in _run_by(view, above)):
            if run.node.id not in seen and (view.is_test(member.file) or not view.is_test(run.node.file)):
                seen.add(run.node.id)
                following.append(run)
        if not (level := following):
            return
        yield level


def calls_anything(view: View, run: Run) -> bool:
    return any(view.graph.columns.ways[row] & KIND_BITS >= CALL for row in _rows_of(view, run.fact))


def _run_by(view: View, above: Run) -> list[Run]:
    graph, found = view.graph, []
    effects, ways, flags = graph.columns.effects, graph.columns.ways, graph.columns.flags
    for row in _rows_of(view, above.fact):
        is_direct = flags[effects[row]] & IS_DECLARATION
        for last in [row] if is_direct else graph.rows_out_of(effects[row]):
            kind = ways[last] & KIND_BITS
            if (kind >= CALL or kind == LINK) if is_direct else (kind >= DISPATCH and ways[last] & EXPLAINS):
                doubt = max(above.doubt, ways[row] & DOUBT_BITS, ways[last] & DOUBT_BITS)
                run = Run(node_of(view, effects[last]), doubt, graph.convention_of(last), effects[last])
                found.append((kind == LINK, run.node.name, not is_direct, run))
    return [each[-1] for each in sorted(found)]


def _rows_of(view: View, fact: int) -> list[int]:
    """The calls in a member's anonymous classes count as its own."""
    columns, rows = view.graph.columns, view.graph.rows_out_of(fact)
    for row in rows:
        if columns.ways[row] & KIND_BITS == ENCLOSES:
            rows += view.graph.rows_out_of(columns.effects[row])
    return rows
