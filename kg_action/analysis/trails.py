"""Record a walk's way from a fact back to its start in numbers, and spell it out only for what an answer shows."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.frameworks.data_nodes import DATA_KINDS
from kg_action.graph.model import AMBIGUOUS, CALLS, DOUBT, FIELD, PROVENANCES, Node
from kg_action.graph.references import READS, SETS, USES, WRITES, call_edges
from kg_action.link.facts import EXPLAINS, EXPLAINS_START, IS_DECLARATION, IS_LABELLED


class Given(NamedTuple):
    node: Node
    lines: tuple[int, ...] = ()


class Trail(NamedTuple):
    """A declaration with its shortest way to a start, as a linked list. The starts are at distance 0."""

    fact: int
    distance: int = 0
    doubt: int = 0  # This is the rank of the weakest provenance on the way.
    toward: "Trail | None" = None
    row: int = 0  # This row has the fact for its cause.
    convention: str = ""
    given: Given | None = None  # This is set for a start, and for a step that rests on no row.
    applications: int = -1  # Each of these holds all the code on the way.

    def in_doubt(self, is_so: bool = True) -> "Trail":
        return self._replace(doubt=DOUBT[AMBIGUOUS]) if is_so else self

    @property
    def is_doubtful(self) -> bool:
        return self.doubt == DOUBT[AMBIGUOUS]


new_trail = partial(tuple.__new__, Trail)  # This spares a call in Python for each of many thousands.


def start_at(view: View, node_id: str) -> Trail:
    return Trail(view.graph.number_of(node_id), given=Given(view.wiring.node(node_id)))


def step_to(
    view: View, start: Trail, source: str, lines: tuple[int, ...], provenance: str, convention: str = ""
) -> Trail:
    given = Given(view.store.node(source), lines)
    return Trail(view.graph.number_of(source), 1, PROVENANCES.index(provenance), start, 0, convention, given)


def users_outside_graph(view: View, start: Trail) -> Iterator[Trail]:
    """Yield the first steps to a table, a key, or something of the JDK or a library. No row holds those."""
    if start.given and start.given.node.kind in DATA_KINDS:
        from kg_action.analysis.data_users import users_of  # Few questions need all that this imports.

        yield from (step_to(view, start, *each) for each in users_of(view, start.given.node))
    elif start.given and not (node := start.given.node).file:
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


def trails_from(trail: Trail | None) -> Iterator[Trail]:
    while trail:
        yield trail
        trail = trail.toward


class Step(NamedTuple):
    """A trail as an answer shows it. Each part is looked up when it is read, since a page shows few."""

    view: View
    trail: Trail

    @property
    def node(self) -> Node:
        return self._node_of(self.trail)

    @property
    def provenance(self) -> str:
        """Give the weakest on the way."""
        return PROVENANCES[self.trail.doubt]

    def path(self) -> list[Node]:
        """Return the declarations from this one to the start."""
        return list(map(self._node_of, trails_from(self.trail)))

    def first_convention(self) -> str:
        """Name the first convention by which a framework, and no call, leads on."""
        return next((each.convention for each in trails_from(self.trail) if each.convention), "")

    def first_line(self) -> tuple[int, ...]:
        """Return the line on which it uses the next declaration, if there is one."""
        trail = self.trail
        return trail.given.lines if trail.given else tuple(filter(None, [self.view.graph.columns.lines[trail.row]]))

    def lines(self) -> tuple[int, ...]:
        """Return every line on which it uses the next declaration."""
        graph, trail = self.view.graph, self.trail
        if trail.given:
            return trail.given.lines
        effects, ways, flags = graph.columns.effects, graph.columns.ways, graph.columns.flags
        effect, toward = effects[trail.row], trail.toward.fact if trail.toward else 0

        def leads_there(row: int) -> bool:
            """Calls on receivers of several types may dispatch to one override."""
            if effects[row] == effect or (flags[effect] | flags[effects[row]]) & IS_DECLARATION:
                return effects[row] == effect
            return any(effects[each] == toward and ways[each] & EXPLAINS for each in graph.rows_out_of(effects[row]))

        rows = (row for row in graph.rows_out_of(trail.fact) if ways[row] & (EXPLAINS | EXPLAINS_START))
        return tuple(sorted({line for row in rows if leads_there(row) for line in graph.lines_of(row)} - {0}))

    def _node_of(self, trail: Trail) -> Node:
        return trail.given.node if trail.given else node_of(self.view, trail.fact)
