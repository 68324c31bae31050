"""Take the step from a callback to whoever runs it."""

from collections.abc import Container

from kg_action.analysis.call_steps import CallSteps
from kg_action.analysis.demands import Demand
from kg_action.analysis.frontier import Arrival, Frontier
from kg_action.analysis.paths.callbacks import Place, Runners
from kg_action.analysis.paths.choices import ON_ITSELF, Choice, Question
from kg_action.analysis.paths.judges import IN_TESTS
from kg_action.analysis.paths.program import OTHER_LAMBDAS, function_id, function_named
from kg_action.analysis.trails import Given, Trail
from kg_action.analysis.view import View
from kg_action.frameworks.container.callbacks import callback_at, lambda_callback
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, DOUBT, INFERRED, MEMBER_KINDS, Node
from kg_action.link.facts import (
    DOUBT_BITS,
    IS_ENTRY_POINT,
    KIND_BITS,
    LINK,
)


class CallbackSteps:
    def __init__(self, view: View, frontier: Frontier, calls: CallSteps) -> None:
        self._view = view
        self._graph = view.graph
        self._frontier = frontier
        self._program = view.judges.program
        self._choices = view.judges.choices
        self._callbacks = view.judges.callbacks
        self._applications = view.judges.applications
        self._node_of = view.judges.node_of
        self._calls = calls

    def start(self, start: Trail, idle: Container[int]) -> None:
        """A change to a member may be in any of its lambdas."""
        node = start.given.node if start.given and start.applications != IN_TESTS else None
        if node and node.file in self._view.store.paths:
            for number in self._program.flow(node.file).functions_of(node.id):
                if not self._callbacks.is_run_by_its_member(node.file, number):
                    self.expand_function(start.in_doubt(number in idle), node, number)

    def expand_function(self, trail: Trail, member: Node, number: int, demand: Demand | None = None) -> None:
        runners, function = (
            self._callbacks.of_function(member.file, number),
            self._program.function(member.file, number),
        )
        if self._graph.columns.flags[trail.fact] & IS_ENTRY_POINT:
            self._frontier.arrivals.append(Arrival(trail, number))
            self._follow_links(trail, member, number)
        if runners.is_registered:
            self._frontier.arrivals.append(Arrival(trail, number, lambda_callback(function, number)))
        for place in runners.places:
            # A lambda that its own object fires runs for that object's class.
            classes = self._program.classes_running(place.member) if demand else frozenset()
            is_own = demand and not classes.isdisjoint(demand.things) and not classes <= demand.things
            self._run_at(
                place,
                trail,
                function_id(member.file, number),
                demand._replace(approaches=()) if demand and is_own else None,
            )

    def _follow_links(self, trail: Trail, member: Node, function: int) -> None:
        """Take the requests and messages that lead to a lambda."""
        wiring, columns = self._view.wiring, self._graph.columns
        if any(each.function == function for each in wiring.entry_points_of(member)):
            links = {(each.source, each.line) for each in wiring.links_to(member) if each.function in (0, function)}
            for row in self._graph.rows_into(trail.fact):
                if (
                    columns.ways[row] & KIND_BITS == LINK
                    and (self._node_of(columns.causes[row]).id, columns.lines[row]) in links
                ):
                    doubt = max(trail.doubt, columns.ways[row] & DOUBT_BITS)
                    self._calls.take(row, trail._replace(applications=-1), doubt)

    def run_by(self, runners: Runners, toward: Trail, method: Node | None) -> None:
        is_kept = runners.is_registered or runners.is_bean
        entry = callback_at(self._program.code, method) if method and is_kept else None
        # Where it is a mere guess that a library calls the start itself, the doubts about the start say more.
        if entry and (toward.distance or entry.provenance != AMBIGUOUS):
            self._frontier.arrivals.append(Arrival(toward, 0, entry))
        for place in runners.places:
            self._run_at(place, toward, method.owner if method else "")

    def _run_at(self, place: Place, toward: Trail, thing: str, demand: Demand | None = None) -> None:
        member, fact = self._view.store.node(place.member), self._graph.number_of(place.member)
        trail = toward
        if not self._applications[fact] & toward.applications:
            return
        function = 0 if self._callbacks.is_run_by_its_member(member.file, place.function) else place.function
        choice, things = self._choices.of_receiver(place.firing) if place.firing else Choice(), frozenset([thing])
        if fact != toward.fact:
            doubt = max(toward.doubt, DOUBT[INFERRED] if place.firing else 0)
            trail = self._calls.step_to(fact, toward, doubt, 0)._replace(given=Given(member, (place.line,)))
            trail = trail.in_doubt(
                not (function_named(thing) and thing in choice.sure) and self._is_only_taken_to_run(member, toward)
            )
        if place.is_by_type or choice.leaves_open(things) or thing in choice.ruled_out:
            things |= {OTHER_LAMBDAS} if place.is_by_type else set()
            self._calls.answer(
                trail, function, Demand(Question(ON_ITSELF, choice.possible | choice.open), things), choice
            )
        else:
            self._frontier.add(trail, function, demand)

    def _is_only_taken_to_run(self, member: Node, toward: Trail) -> bool:
        """Say whether a member only has to do with a callback that is written elsewhere, and does not call it."""
        callback = toward.given.node if toward.given else self._node_of(toward.fact)
        is_elsewhere = callback.kind in MEMBER_KINDS and not ids.is_within(callback.id, member)
        return is_elsewhere and member.id not in self._view.dispatch.callers_of(callback.id)
