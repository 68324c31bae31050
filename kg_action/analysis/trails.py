"""Record a walk's way from a fact back to its start in numbers, and spell it out only for what an answer shows."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.graph.model import CALLS, FIELD, PROVENANCES, Node
from kg_action.graph.references import READS, SETS, USES, WRITES, call_edges
from kg_action.graph.steps import Step
from kg_action.link.facts import EXPLAINS, EXPLAINS_START, IS_DECLARATION, IS_LABELLED


class Trail(NamedTuple):
    """This is a declaration on a shortest way to one of the starting ones, which are at distance 0."""

    fact: int
    distance: int = 0
    doubt: int = 0  # This is the rank of the weakest provenance on the way.
    toward: "Trail | None" = None
    row: int = 0  # This row has the fact for its cause.
    convention: str = ""
    given: Step | None = None  # This is set for a start, and for a step that rests on no row.


new_trail = partial(tuple.__new__, Trail)  # This spares a call in Python for each of many thousands.


def start_at(view: View, node_id: str) -> Trail:
    return Trail(view.graph.number_of(node_id), given=Step(view.wiring.node(node_id)))


def step_to(
    view: View, start: Trail, source: str, lines: tuple[int, ...], provenance: str, convention: str = ""
) -> Trail:
    step = Step(view.store.node(source), 1, start.given, lines, provenance, convention)
    return Trail(view.graph.number_of(source), 1, PROVENANCES.index(provenance), start, 0, convention, step)


def users_outside_graph(view: View, start: Trail) -> Iterator[Trail]:
    """Yield the first steps to something of the JDK or a library. Few questions need those, so no row holds them."""
    if start.given and not (node := start.given.node).file:
        uses = (USES,) if node.is_type else (READS, WRITES) if node.kind == FIELD else (CALLS, SETS)
        for edge in call_edges(each for use in uses for each in view.store.references_to(node.id, use)):
            yield step_to(view, start, edge.source, edge.lines, edge.provenance)


def node_of(view: View, fact: int) -> Node:
    """Return the declaration that a fact is about."""
    graph = view.graph
    place = graph.columns.places[fact]
    if graph.columns.flags[fact] & IS_LABELLED:
        return view.wiring.node(graph.labels[place])
    return view.store.file(graph.path_of(fact)).nodes_in_order[place]


class Steps:
    """This turns trails into steps. The trails of one walk share most of their way, and so do their steps."""

    def __init__(self, view: View, *, with_every_line: bool) -> None:
        self._view = view
        self._with_every_line = with_every_line
        self._known: dict[int, tuple[Trail, Step]] = {}  # The trail is kept, so that no other gets its identity.

    def of(self, trail: Trail) -> Step:
        missing, each = [], trail
        while not (step := each.given or self._known.get(id(each), (None, None))[1]):
            missing.append(each)
            assert each.toward
            each = each.toward
        for each in reversed(missing):
            node, provenance = node_of(self._view, each.fact), PROVENANCES[each.doubt]
            step = Step(node, each.distance, step, self._lines(each), provenance, each.convention)
            self._known[id(each)] = each, step
        return step

    def _lines(self, trail: Trail) -> tuple[int, ...]:
        graph = self._view.graph
        if not self._with_every_line:
            return tuple(filter(None, [graph.columns.lines[trail.row]]))
        effects, ways, flags = graph.columns.effects, graph.columns.ways, graph.columns.flags
        effect, toward = effects[trail.row], trail.toward.fact if trail.toward else 0

        def leads_there(row: int) -> bool:
            """Calls on receivers of several types may dispatch to one override."""
            if effects[row] == effect or (flags[effect] | flags[effects[row]]) & IS_DECLARATION:
                return effects[row] == effect
            return any(effects[each] == toward and ways[each] & EXPLAINS for each in graph.rows_out_of(effects[row]))

        rows = (row for row in graph.rows_out_of(trail.fact) if ways[row] & (EXPLAINS | EXPLAINS_START))
        return tuple(sorted({line for row in rows if leads_there(row) for line in graph.lines_of(row)} - {0}))
