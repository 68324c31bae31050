"""Judge the steps towards the callers that a row alone does not settle: dispatch, callbacks, and uses in lambdas."""

from collections.abc import Callable

from kg_action.analysis.frontier import Arrival, Conditional, Demand, Frontier
from kg_action.analysis.paths.callbacks import Place, Runners
from kg_action.analysis.paths.choices import ON_ITSELF, Choice, Question, Things
from kg_action.analysis.paths.judges import IN_TESTS
from kg_action.analysis.paths.program import OTHER_LAMBDAS, Spot, function_id
from kg_action.analysis.trails import Given, Trail
from kg_action.analysis.view import View
from kg_action.frameworks.container.callbacks import callback_at, lambda_callback
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, DOUBT, INFERRED, METHOD, Node
from kg_action.link.facts import (
    CALL,
    DISPATCH,
    DOUBT_BITS,
    ENCLOSES,
    EXPLAINS,
    IN_FUNCTION,
    IS_DECLARATION,
    IS_ENTRY_POINT,
    KIND_BITS,
    LINK,
    MAKES_OBJECT,
    OWN_CALL,
    OWN_DISPATCH,
)
from kg_action.settings import HTTP, MESSAGE, RPC

_MOST_HOPS = 10  # A question is put to this many levels of callers.


class Steps:
    def __init__(
        self, view: View, frontier: Frontier, through: Callable[[int, Trail, int], None], is_exact: bool
    ) -> None:
        """Unless it is exact, a walk takes every row."""
        self._is_exact = is_exact
        self._view = view
        self._graph = view.graph
        self._frontier = frontier
        self._through = through
        self._program = view.judges.program
        self._choices = view.judges.choices
        self._callbacks = view.judges.callbacks
        self._applications = view.judges.applications
        self._node_of = view.judges.node_of
        self._passed: dict[object, int] = {}

    def start(self, start: Trail) -> None:
        """A change to a member may be in any of its lambdas."""
        node = start.given.node if start.given and self._is_exact and start.applications != IN_TESTS else None
        if node and node.file in self._view.store.paths:
            for number in self._program.flow(node.file).functions_of(node.id):
                if not self._callbacks.is_run_by_its_member(node.file, number):
                    self._expand_function(start, node, number)

    def across(self, toward: Trail) -> int:
        """Return the applications from which a framework may lead to a declaration. A request may come from any."""
        if toward.applications != IN_TESTS and self._graph.columns.flags[toward.fact] & IS_ENTRY_POINT:
            entries = self._view.wiring.entry_points_of(self._node_of(toward.fact))
            return -1 if any(each.kind in (HTTP, RPC, MESSAGE) for each in entries) else toward.applications
        return toward.applications

    def expand(self, state: Conditional) -> None:
        trail, function, demand = state
        if function:
            self._expand_function(trail, self._node_of(trail.fact), function, demand)
        elif demand:
            self._expand_under(trail, demand)

    def into_override(self, row: int, toward: Trail, doubt: int, demand: Demand | None = None) -> None:
        """Take a row into a method that is found through its object: by dispatch, by a library, or by its maker."""
        columns, view = self._graph.columns, self._view
        kind, cause = columns.ways[row] & KIND_BITS, columns.causes[row]
        if toward.applications == IN_TESTS or not self._is_exact:
            if kind == ENCLOSES:
                self._frontier.add(self._trail(cause, toward, doubt, row))
            elif self._is_new((cause, toward.applications), doubt):
                self._through(cause, toward, doubt)
            return
        method = self._node_of(columns.effects[row])
        cls = view.store.node(method.owner)
        is_handed = method.kind == METHOD and self._program.is_handed_over(cls)
        if kind >= DISPATCH:
            if kind >= OWN_DISPATCH or not is_handed or self._callbacks.of_method(method.id).may_be_anywhere:
                self._dispatch(row, method, toward, doubt, demand)
        elif kind == MAKES_OBJECT and not cls.is_anonymous:
            self._run_by(self._callbacks.of_method(method.id)._replace(is_registered=True), toward, method)
        elif (
            self._program.is_handed_over(cls)
            and kind == ENCLOSES
            and (not is_handed or view.store.overrides_anything(method))
        ):
            self._run_by(self._callbacks.of_method(method.id), toward, method)

    def take(
        self, row: int, toward: Trail, doubt: int, receiver: Demand | None = None, demand: Demand | None = None
    ) -> None:
        """Take a row whose cause is a member. `receiver` says which objects its call must be made on."""
        columns = self._graph.columns
        trail = self._trail(columns.causes[row], toward, doubt, row)
        if not self._frontier.left[trail.fact] & trail.applications and not columns.ways[row] & IN_FUNCTION:
            return
        if trail.applications == IN_TESTS or not (
            self._is_exact and (receiver or demand or columns.ways[row] & IN_FUNCTION)
        ):
            self._frontier.add(trail)
            return
        for spot, function in self._view.judges.uses_in(row, self._name_of(toward)):
            self._judge(trail, spot, function, receiver, demand)

    def _expand_under(self, trail: Trail, demand: Demand) -> None:
        columns, is_settled = self._graph.columns, False
        is_of_receiver = demand.question.positions == ON_ITSELF
        for row in self._graph.rows_into(trail.fact):
            if not (way := columns.ways[row]) & EXPLAINS:
                continue
            kind, doubt = way & KIND_BITS, max(way & DOUBT_BITS, trail.doubt)
            if kind >= DISPATCH:
                self.into_override(row, trail, doubt, demand)
            elif kind >= CALL and is_of_receiver:
                label = self._graph.labels[columns.labels[row]]
                self._call(row, trail, doubt, label, kind == OWN_CALL, demand, None)
            elif kind >= CALL:
                self.take(row, trail, doubt, None, demand)
            elif is_of_receiver or demand.question.unanswered().takes(demand.things):
                is_settled = True
                if kind in (MAKES_OBJECT, ENCLOSES):
                    self.into_override(row, trail, doubt)
                elif columns.flags[columns.causes[row]] & IS_DECLARATION and (things := self._run_on(row, demand)):
                    self.take(row, demand.trail_for(things, trail)._replace(applications=self.across(trail)), doubt)
            else:
                self._leave_open(demand, trail)
        for cls in map(self._view.store.node, sorted(demand.things)) if is_of_receiver else ():
            if self._program.is_handed_over(cls):  # It is run through a method that it inherits.
                self._run_by(
                    self._callbacks.of_object(cls.id, self._name_of(trail)),
                    demand.trail_for(frozenset([cls.id]), trail),
                    None,
                )
        if columns.flags[trail.fact] & IS_ENTRY_POINT:
            if is_settled or is_of_receiver or demand.question.unanswered().takes(demand.things):
                self._frontier.arrivals.append(Arrival(trail, demand=demand if is_of_receiver else None))
            else:
                self._leave_open(demand, trail)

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
            for call in self._graph.rows_into(called):
                if (way := columns.ways[call]) & EXPLAINS:
                    self._call(call, toward, max(doubt, way & DOUBT_BITS), spelt, is_own, receiver, demand)

    def _call(
        self, row: int, toward: Trail, doubt: int, spelt: str, is_own: bool, receiver: Demand, demand: Demand | None
    ) -> None:
        """Take a call on a receiver of that type. Most are settled by the type, or by being on `this`."""
        columns, program = self._graph.columns, self._program
        cause, rivals = columns.causes[row], program.classes_of(spelt)
        if not self._frontier.left[cause] & toward.applications and not columns.ways[row] & IN_FUNCTION:
            return
        if self._applications[cause] == IN_TESTS:
            if any(program.hierarchy.may_be(spelt, each) for each in receiver.things):
                self._frontier.add(self._trail(cause, toward, doubt, row))
        elif rivals and rivals <= receiver.things:
            self.take(row, receiver.trail_for(rivals, toward), doubt, None, demand)
        elif not rivals or not rivals.isdisjoint(receiver.things):
            receiver = receiver._replace(question=Question(ON_ITSELF, rivals or receiver.question.things))
            if is_own and not (demand or columns.ways[row] & IN_FUNCTION):
                self._answer(
                    self._trail(cause, toward, doubt, row), 0, receiver, Choice(questions=(receiver.question,))
                )
            else:
                self.take(row, toward, doubt, receiver, demand)

    def _judge(
        self, trail: Trail, spot: Spot | None, function: int, receiver: Demand | None, demand: Demand | None
    ) -> None:
        """Only one question is carried on. Where there are two, that about the receiver must do with what is known."""
        if receiver and demand:
            choice = self._choice(spot, receiver)
            if not (
                choice.takes(receiver.things)
                or any(not receiver.things.isdisjoint(each) for each, _ in choice.by_owner)
                or any(each.unanswered().takes(receiver.things) for each in choice.questions)
            ):
                if choice.leaves_open(receiver.things) or choice.questions:
                    self._leave_open(receiver, trail)
                return
        if not (asked := demand or receiver):
            self._frontier.add(trail, function)
        else:
            choice = self._choice(spot, asked)
            if spot and asked.hops and choice.takes(asked.things):  # The member's other calls may supply other things.
                trail = trail._replace(given=Given(self._node_of(trail.fact), (self._program.call(spot).line,)))
            self._answer(trail, function, asked, choice)

    def _answer(self, trail: Trail, function: int, demand: Demand, choice: Choice) -> None:
        things = demand.things
        if choice.takes(things):
            taken = demand.step_for(choice.sure & things or choice.possible, trail)
            self._frontier.confirm(taken.toward)
            self._frontier.add(taken, function)
            return
        if choice.leaves_open(things):
            self._leave_open(demand, trail)
        for given, owners in (each for each in choice.by_owner if not things.isdisjoint(each[0])):
            step, classes = demand.step_for(given, trail), self._program.classes_running(self._node_of(trail.fact).id)
            own = Demand(Question(ON_ITSELF, classes), owners & classes)
            self._frontier.confirm(step.toward)
            if own.things:
                self._frontier.add(step, function, None if classes <= owners else own.passed_on(own.question, step))
        for question in (each for each in choice.questions if not things.isdisjoint(each.things)):
            step, is_of_receiver = demand.step_for(question.things, trail), question.positions == ON_ITSELF
            if (
                is_of_receiver
                and self._program.classes_running(self._node_of(trail.fact).id) <= things & question.things
            ):
                self._frontier.add(step, function)
            elif demand.hops < _MOST_HOPS and (is_of_receiver or not function):
                self._frontier.add(step, function, demand.passed_on(question, step))
            else:
                self._answer(trail, function, demand, question.unanswered())

    def _choice(self, spot: Spot | None, demand: Demand) -> Choice:
        return self._choices.at(spot, demand.question) if spot else demand.question.unanswered()

    def _leave_open(self, demand: Demand, trail: Trail) -> None:
        dispatch = (demand.dispatch or trail)._replace(doubt=DOUBT[AMBIGUOUS])
        question = demand.question
        self._frontier.leave_open(
            dispatch, len(question.table.things if question.table else question.things), trail.fact
        )

    def _expand_function(self, trail: Trail, member: Node, number: int, demand: Demand | None = None) -> None:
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
                demand._replace(trails={}) if demand and is_own else None,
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
                    self.take(row, trail._replace(applications=-1), doubt)

    def _run_by(self, runners: Runners, toward: Trail, method: Node | None) -> None:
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
        if fact != toward.fact:
            doubt = max(toward.doubt, DOUBT[INFERRED] if place.firing else 0)
            trail = self._trail(fact, toward, doubt, 0)._replace(given=Given(member, (place.line,)))
        if not self._applications[fact] & toward.applications:
            return
        function = 0 if self._callbacks.is_run_by_its_member(member.file, place.function) else place.function
        choice, things = self._choices.of_receiver(place.firing) if place.firing else Choice(), frozenset([thing])
        if place.is_by_type or choice.leaves_open(things) or thing in choice.ruled_out:
            things |= {OTHER_LAMBDAS} if place.is_by_type else set()
            self._answer(trail, function, Demand(Question(ON_ITSELF, choice.possible | choice.open), things), choice)
        else:
            self._frontier.add(trail, function, demand)

    def _trail(self, fact: int, toward: Trail, doubt: int, row: int) -> Trail:
        convention = self._graph.convention_of(row) if row and self._graph.columns.ways[row] & KIND_BITS == LINK else ""
        applications = self._applications[fact] & toward.applications | IN_TESTS
        return Trail(fact, toward.distance + 1, doubt, toward, row, convention, None, applications)

    def _name_of(self, trail: Trail) -> str:
        node = trail.given.node if trail.given else self._node_of(trail.fact)
        return ids.CONSTRUCTOR_NAME if node.kind == CONSTRUCTOR else node.name

    def _is_new(self, key: object, doubt: int) -> bool:
        if is_new := self._passed.get(key, DOUBT_BITS) > doubt:
            self._passed[key] = doubt
        return is_new
