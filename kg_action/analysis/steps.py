"""Judge the rows that lead into an override, and those into a member that is followed under a demand."""

from collections.abc import Callable
from typing import NamedTuple

from kg_action.analysis.call_steps import CallSteps
from kg_action.analysis.callback_steps import CallbackSteps
from kg_action.analysis.demands import Demand, joined
from kg_action.analysis.frontier import Arrival, Conditional, Frontier
from kg_action.analysis.paths.choices import ON_ITSELF, Question, Things
from kg_action.analysis.paths.judges import IN_TESTS
from kg_action.analysis.trails import Trail
from kg_action.analysis.view import View
from kg_action.frameworks.container.callbacks import callback_at
from kg_action.graph.model import AMBIGUOUS, DOUBT, METHOD, Node
from kg_action.link.facts import (
    CALL,
    DISPATCH,
    DOUBT_BITS,
    ENCLOSES,
    EXPLAINS,
    IS_DECLARATION,
    IS_ENTRY_POINT,
    KIND_BITS,
    MAKES_OBJECT,
    OWN_CALL,
    OWN_DISPATCH,
)
from kg_action.settings import HTTP, MESSAGE, RPC


class _Dispatch(NamedTuple):
    """The overrides that a level comes to alike are judged together, so each call of their parent is read once."""

    called: int
    spelt: str
    is_own: bool
    doubt: int
    distance: int
    applications: int
    hops: int


class Steps:
    def __init__(
        self, view: View, frontier: Frontier, through: Callable[[int, Trail, int], None], is_exact: bool
    ) -> None:
        """Unless it is exact, a walk takes every row."""
        self._view = view
        self._graph = view.graph
        self._frontier = frontier
        self._is_exact = is_exact
        self._through = through
        self._program = view.judges.program
        self._runners = view.judges.callbacks
        self._node_of = view.judges.node_of
        self._passed: dict[object, int] = {}
        self._waiting: dict[_Dispatch, list[tuple[Demand, Trail]]] = {}
        self.calls = CallSteps(view, frontier, is_exact)
        self.callbacks = CallbackSteps(view, frontier, self.calls)

    def across(self, toward: Trail) -> int:
        """Return the applications from which a framework may lead to a declaration. A request may come from any."""
        if toward.applications != IN_TESTS and self._graph.columns.flags[toward.fact] & IS_ENTRY_POINT:
            entries = self._view.wiring.entry_points_of(self._node_of(toward.fact))
            return -1 if any(each.kind in (HTTP, RPC, MESSAGE) for each in entries) else toward.applications
        return toward.applications

    def expand(self, state: Conditional) -> None:
        trail, function, demand = state
        if function:
            self.callbacks.expand_function(trail, self._node_of(trail.fact), function, demand)
        elif demand:
            self._expand_under(trail, demand)

    def into_override(self, row: int, toward: Trail, doubt: int, demand: Demand | None = None) -> None:
        """Take a row into a method that is found through its object: by dispatch, by a library, or by its maker."""
        columns, view = self._graph.columns, self._view
        kind, cause = columns.ways[row] & KIND_BITS, columns.causes[row]
        if toward.applications == IN_TESTS or not self._is_exact:
            if kind == ENCLOSES:
                self._frontier.add(self.calls.step_to(cause, toward, doubt, row))
            elif self._is_new((cause, toward.applications), doubt):
                self._through(cause, toward, doubt)
            return
        self._program.effort.check()
        method = self._node_of(columns.effects[row])
        cls = view.store.node(method.owner)
        is_handed = method.kind == METHOD and self._program.is_handed_over(cls)
        if kind >= DISPATCH:
            if kind >= OWN_DISPATCH or not is_handed or self._runners.of_method(method.id).may_be_anywhere:
                self._dispatch(row, method, toward, doubt, demand)
        elif kind == MAKES_OBJECT and not cls.is_anonymous and callback_at(self._program.code, method):
            self.callbacks.run_by(self._runners.of_method(method.id)._replace(is_registered=True), toward, method)
        elif (
            self._program.is_handed_over(cls)
            and kind == ENCLOSES
            and (not is_handed or view.store.overrides_anything(method))
        ):
            self.callbacks.run_by(self._runners.of_method(method.id), toward, method)

    def end_level(self) -> None:
        """Take the calls that may run the overrides which this level came to."""
        waiting, self._waiting = self._waiting, {}
        for at, receivers in waiting.items():
            among = frozenset[str]().union(*(each.question.things for each, _ in receivers))
            receiver = joined(receivers)._replace(question=Question(ON_ITSELF, among))
            self._take_calls(at, receivers[0][1], receiver, None)

    def _expand_under(self, trail: Trail, demand: Demand) -> None:
        columns = self._graph.columns
        is_of_receiver = demand.question.positions == ON_ITSELF
        # A framework's call brings no answer to a question about the arguments.
        is_guess = not is_of_receiver and demand.question.unanswered().is_guess(demand.things)
        for row in self._graph.rows_into(trail.fact):
            if not (way := columns.ways[row]) & EXPLAINS:
                continue
            kind, doubt = way & KIND_BITS, max(way & DOUBT_BITS, trail.doubt)
            if kind >= DISPATCH:
                self.into_override(row, trail, doubt, demand)
            elif kind >= CALL and is_of_receiver:
                label = self._graph.labels[columns.labels[row]]
                self.calls.take_call(row, trail, doubt, label, kind == OWN_CALL, demand, None)
            elif kind >= CALL:
                self.calls.take(row, trail, doubt, None, demand)
            elif is_of_receiver or demand.question.unanswered().takes(demand.things):
                doubt = DOUBT[AMBIGUOUS] if is_guess else doubt
                if kind in (MAKES_OBJECT, ENCLOSES):
                    self.into_override(row, trail, doubt)
                elif columns.flags[columns.causes[row]] & IS_DECLARATION and (things := self._run_on(row, demand)):
                    self.calls.take(
                        row, demand.trail_for(things, trail)._replace(applications=self.across(trail)), doubt
                    )
            else:
                self.calls.leave_open(demand, trail)
        for cls in map(self._view.store.node, sorted(demand.things)) if is_of_receiver else ():
            if self._program.is_handed_over(cls):  # It is run through a method that it inherits.
                self.callbacks.run_by(
                    self._runners.of_object(cls.id, self.calls.name_of(trail)),
                    demand.trail_for(frozenset([cls.id]), trail),
                    None,
                )
        if columns.flags[trail.fact] & IS_ENTRY_POINT:
            if is_of_receiver or demand.question.unanswered().takes(demand.things):
                self._frontier.arrivals.append(
                    Arrival(trail.in_doubt(is_guess), demand=demand if is_of_receiver else None)
                )
            else:
                self.calls.leave_open(demand, trail)

    def _run_on(self, row: int, demand: Demand) -> Things:
        """Listeners that share a method of their superclass each take events of their own."""
        columns = self._graph.columns
        source, method = (self._node_of(each[row]) for each in (columns.causes, columns.effects))
        links = [each for each in self._view.wiring.links_to(method) if each.source == source.id]
        spared = set.intersection(*(set(each.spares) for each in links)) if links else set()
        return demand.things - spared

    def _dispatch(self, row: int, method: Node, toward: Trail, doubt: int, demand: Demand | None) -> None:
        columns, things = self._graph.columns, self._program.classes_running(method.id)
        called, spelt = columns.causes[row], self._graph.labels[columns.labels[row]]
        if demand and demand.question.positions == ON_ITSELF:
            receiver, demand = demand, None
        else:
            receiver = Demand(Question(ON_ITSELF, things), things)
        if not demand and self._program.classes_of(spelt) <= receiver.things:
            if self._is_new((called, toward.applications), doubt):
                self._through(called, receiver.trail_for(self._program.classes_of(spelt), toward), doubt)
        elif self._is_new((called, toward.applications, receiver.things, demand and demand[:2]), doubt):
            is_own = columns.ways[row] & KIND_BITS >= OWN_DISPATCH
            at = _Dispatch(called, spelt, is_own, doubt, toward.distance, toward.applications, receiver.hops)
            if demand:
                self._take_calls(at, toward, receiver, demand)
            else:
                self._waiting.setdefault(at, []).append((receiver, toward))

    def _take_calls(self, at: _Dispatch, toward: Trail, receiver: Demand, demand: Demand | None) -> None:
        for call in self._graph.rows_into(at.called):
            if (way := self._graph.columns.ways[call]) & EXPLAINS:
                doubt = max(at.doubt, way & DOUBT_BITS)
                self.calls.take_call(call, toward, doubt, at.spelt, at.is_own, receiver, demand)

    def _is_new(self, key: object, doubt: int) -> bool:
        if is_new := self._passed.get(key, DOUBT_BITS) > doubt:
            self._passed[key] = doubt
        return is_new
