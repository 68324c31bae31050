"""Take the step to a caller if its call may be made on the right object, or pass the question on to its callers."""

from kg_action.analysis.demands import Demand
from kg_action.analysis.frontier import Frontier
from kg_action.analysis.paths.choices import ON_ITSELF, Choice, Question, Things
from kg_action.analysis.paths.judges import IN_TESTS
from kg_action.analysis.paths.program import Spot
from kg_action.analysis.trails import Given, Trail
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR
from kg_action.link.facts import (
    IN_FUNCTION,
    KIND_BITS,
    LINK,
)

_MOST_HOPS = 10  # A question is put to this many levels of callers.


class CallSteps:
    def __init__(self, view: View, frontier: Frontier, is_exact: bool) -> None:
        self._view = view
        self._graph = view.graph
        self._frontier = frontier
        self._is_exact = is_exact
        self._program = view.judges.program
        self._choices = view.judges.choices
        self._applications = view.judges.applications
        self._node_of = view.judges.node_of
        self._fitting: dict[tuple[str, Things], Things] = {}

    def take(
        self, row: int, toward: Trail, doubt: int, receiver: Demand | None = None, demand: Demand | None = None
    ) -> None:
        """Take a row whose cause is a member. `receiver` says which objects its call must be made on."""
        columns = self._graph.columns
        trail = self.step_to(columns.causes[row], toward, doubt, row)
        if not self._frontier.left[trail.fact] & trail.applications and not columns.ways[row] & IN_FUNCTION:
            return
        if trail.applications == IN_TESTS or not (
            self._is_exact and (receiver or demand or columns.ways[row] & IN_FUNCTION)
        ):
            self._frontier.add(trail)
            return
        for spot, function in self._view.judges.uses_in(row, self.name_of(toward)):
            self._judge(trail, spot, function, receiver, demand)

    def take_call(
        self, row: int, toward: Trail, doubt: int, spelt: str, is_own: bool, receiver: Demand, demand: Demand | None
    ) -> None:
        """Take a call on a receiver of that type. Most are settled by the type, or by being on `this`."""
        columns, program = self._graph.columns, self._program
        cause, rivals = columns.causes[row], program.classes_of(spelt)
        if not self._frontier.left[cause] & toward.applications and not columns.ways[row] & IN_FUNCTION:
            return
        if self._applications[cause] == IN_TESTS:
            if fitting := self._that_fit(spelt, receiver.things):
                self._frontier.add(receiver.step_for(fitting, self.step_to(cause, toward, doubt, row)))
        elif rivals and rivals <= receiver.things:
            self.take(row, receiver.trail_for(rivals, toward), doubt, None, demand)
        elif not rivals or not rivals.isdisjoint(receiver.things):
            receiver = receiver._replace(question=Question(ON_ITSELF, rivals or receiver.question.things))
            if is_own and not (demand or columns.ways[row] & IN_FUNCTION):
                self.answer(
                    self.step_to(cause, toward, doubt, row), 0, receiver, Choice(questions=(receiver.question,))
                )
            else:
                self.take(row, toward, doubt, receiver, demand)

    def _that_fit(self, spelt: str, classes: Things) -> Things:
        if (spelt, classes) not in self._fitting:
            may_be = self._program.hierarchy.may_be
            self._fitting[spelt, classes] = frozenset(each for each in classes if may_be(spelt, each))
        return self._fitting[spelt, classes]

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
                    self.leave_open(receiver, trail)
                return
            trail = trail.in_doubt(choice.is_guess(receiver.things) and not choice.by_owner)
        if not (asked := demand or receiver):
            self._frontier.add(trail, function)
        else:
            choice = self._choice(spot, asked)
            if spot and asked.hops and choice.takes(asked.things):  # The member's other calls may supply other things.
                trail = trail._replace(given=Given(self._node_of(trail.fact), (self._program.call(spot).line,)))
            self.answer(trail, function, asked, choice)

    def answer(self, trail: Trail, function: int, demand: Demand, choice: Choice) -> None:
        things = demand.things
        if choice.takes(things):
            taken = demand.step_for(choice.sure & things or choice.possible, trail)
            self._frontier.confirm(taken.toward)
            self._frontier.add(taken.in_doubt(choice.is_guess(things)), function)
            return
        if choice.leaves_open(things):
            self.leave_open(demand, demand.step_for(choice.possible | choice.open, trail))
        for given, owners in (each for each in choice.by_owner if not things.isdisjoint(each[0])):
            step, classes = demand.step_for(given, trail), self._program.classes_running(self._node_of(trail.fact).id)
            own = Demand(Question(ON_ITSELF, classes), owners & classes)
            self._frontier.confirm(step.toward)
            if own.things:
                self._frontier.add(step, function, None if classes <= owners else own.passed_on(own.question, step))
        for question in (each for each in choice.questions if not things.isdisjoint(each.things)):
            step, is_of_receiver = demand.step_for(question.things, trail), question.positions == ON_ITSELF
            member = self._node_of(trail.fact)
            if is_of_receiver and not self._program.may_run_on(member, things & question.things):
                continue
            if is_of_receiver and self._program.classes_running(member.id) <= things & question.things:
                self._frontier.add(step, function)
            elif demand.hops < _MOST_HOPS and (is_of_receiver or not function):
                self._frontier.add(step, function, demand.passed_on(question, step))
            else:
                self.answer(trail, function, demand, question.unanswered())

    def _choice(self, spot: Spot | None, demand: Demand) -> Choice:
        return self._choices.at(spot, demand.question) if spot else demand.question.unanswered()

    def leave_open(self, demand: Demand, trail: Trail) -> None:
        dispatch = (demand.dispatch or trail).in_doubt()
        question = demand.question
        self._frontier.leave_open(
            dispatch, len(question.table.things if question.table else question.things), trail.fact
        )

    def step_to(self, fact: int, toward: Trail, doubt: int, row: int) -> Trail:
        convention = self._graph.convention_of(row) if row and self._graph.columns.ways[row] & KIND_BITS == LINK else ""
        applications = self._applications[fact] & toward.applications | IN_TESTS
        return Trail(fact, toward.distance + 1, doubt, toward, row, convention, None, applications)

    def name_of(self, trail: Trail) -> str:
        node = trail.given.node if trail.given else self._node_of(trail.fact)
        return ids.CONSTRUCTOR_NAME if node.kind == CONSTRUCTOR else node.name
