"""Follow what a member runs: its calls, the implementations that they pick, its callbacks, and frameworks' links."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from kg_action.analysis.paths.callbacks import Runners
from kg_action.analysis.paths.choices import ON_ITSELF, Choice, Question, Things
from kg_action.analysis.paths.library_calls import LOOKING, is_container
from kg_action.analysis.paths.program import Spot, function_named
from kg_action.analysis.trails import Given, Trail
from kg_action.analysis.view import View
from kg_action.cancellation import stop_if_cancelled
from kg_action.frameworks.container.callbacks import callback_at
from kg_action.frameworks.findings import Route
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall, FieldValue, Result
from kg_action.graph.model import CALLS, DOUBT, INFERRED, METHOD, Node
from kg_action.graph.references import DIRECT, ON_THIS, SUPER
from kg_action.settings import MESSAGE
from kg_action.store.hierarchy import split_type

_MOST_VISITS = 4  # Each way into a member may give it other objects.


class Run(NamedTuple):
    node: Node
    doubt: int  # This is the rank of the weakest provenance on the way.
    convention: str = ""
    function: int = 0  # If this is set, only that lambda of the member runs.
    calls: tuple[Spot, ...] = ()  # These led here, the last one first.
    rivals: int = 0  # If this is set, the member is abstract or overridden, and one of so many runs in its place.
    handler: str = ""  # This is the class of the object at the start of the calls, if that is known.
    before: "Run | None" = None
    line: int = 0  # The member before leads to this one on that line.


def run_of(view: View, route: Route) -> Run:
    return Run(view.store.node(route.member), 0, "", route.function, handler=route.served_by)


class Descent:
    """Follow runs in any order. Production code is not followed into the tests, nor into another application."""

    def __init__(self, view: View, starts: Sequence[Run]) -> None:
        self._view = view
        self._visits = Counter((each.node.id, each.function) for each in starts)
        self._applications_of = view.judges.program.applications_of
        self._applications = reduce(or_, (self._applications_of(each.node.file) for each in starts), 0)
        self._is_from_tests = any(view.is_test(each.node.file) for each in starts)

    def below(self, above: Run) -> Iterator[tuple[Run, bool]]:
        """Yield what a run leads to, each with whether it is worth following."""
        stop_if_cancelled()
        view = self._view
        for run in _run_by(view, above) if above.node.file in view.store.paths else ():
            is_near = run.convention or self._applications_of(run.node.file) & self._applications
            if is_near and (self._is_from_tests or not view.is_test(run.node.file)):
                self._visits[run.node.id, run.function] += 1
                yield run, self._visits[run.node.id, run.function] <= _MOST_VISITS and not run.rivals


def trail_through(view: View, run: Run, last: Given | None = None) -> Trail:
    """Give the way to a run as a trail, which leads from the first caller. `last` is what the run goes on to use."""
    steps: list[tuple[Node, tuple[int, ...], str]] = [(last.node, (), "")] if last else []
    lines, convention, is_lambda = last.lines if last else (), "", False
    current: Run | None = run
    while current:
        # A member that runs a lambda of its own is one step.
        if not (is_lambda and steps[-1][0] == current.node):
            steps.append((current.node, lines, convention))
        lines, convention, is_lambda = (current.line,), current.convention, bool(current.function)
        current = current.before
    trail: Trail | None = None
    for distance, (node, cited, through) in enumerate(steps):
        trail = Trail(view.graph.number_of(node.id), distance, run.doubt, trail, 0, through, Given(node, cited))
    assert trail
    return trail


def is_run_on(view: View, run: Run, line: int) -> bool:
    """Say whether a line of the member is part of the run, and not of a lambda that others run."""
    if run.node.file not in view.store.paths:
        return True
    functions = view.judges.program.flow(run.node.file).functions_on(run.node.id, line)
    return any(_is_run(view, run, each) for each in functions)


def calls_anything(view: View, member: Node) -> bool:
    return any(each.use == CALLS and view.store.declares(each.target) for each in view.store.bindings_in(member))


def _run_by(view: View, above: Run) -> list[Run]:
    member, flow = above.node, view.judges.program.flow(above.node.file)
    found = list[Run]()
    for spot in (Spot(member.file, number) for number in flow.calls_of(member.id)):
        if _is_run(view, above, flow.function_around(spot.number)):
            called = (each._replace(handler=above.handler * bool(each.calls)) for each in _called(view, above, spot))
            line = flow.call(spot.number).line
            found += (each._replace(before=above, line=line) for each in (*called, *_handed_over(view, above, spot)))
    for link in view.wiring.links_from(member):
        if is_run_on(view, above, link.line):
            doubt = max(above.doubt, DOUBT[link.provenance])
            target = view.wiring.node(link.target)
            own = [each.function for each in view.wiring.entry_points_of(target) if each.kind == MESSAGE]
            function = link.function or max(own, default=0)
            found.append(Run(target, doubt, link.convention, function, before=above, line=link.line))
    return sorted(found, key=lambda run: (bool(run.convention), run.node.name))


def _is_run(view: View, above: Run, function: int) -> bool:
    """Say whether a lambda of the member runs as a part of the member, or of the lambda that is followed."""
    judges, member = view.judges, above.node
    while function and function != above.function:
        if not any(each.member == member.id for each in judges.callbacks.of_function(member.file, function).places):
            return False
        function = judges.program.function(member.file, function).around
    return function == above.function


def _called(view: View, above: Run, spot: Spot) -> Iterator[Run]:
    program, store = view.judges.program, view.store
    call, calls = program.call(spot), (spot, *above.calls)
    for binding in {
        each.target: each for each in store.bindings_in(above.node) if each.target in call.targets
    }.values():
        target, doubt = store.node(binding.target), max(above.doubt, DOUBT[binding.provenance])
        is_in_project = bool(target.file)
        if binding.dispatch in (DIRECT, SUPER) or (not is_in_project and _only_holds(call)):
            yield from [Run(target, doubt, "", 0, calls)] * is_in_project
            continue
        if is_in_project and (methods := _without_choice(view, spot, target)):
            yield from (Run(each, doubt, "", 0, calls) for each in methods)
            continue
        taken, rivals = _taken(view, view.judges.choices.of_receiver(spot), above, target)
        for thing in sorted(taken):
            if named := function_named(thing):
                if _is_run_at(view, view.judges.callbacks.of_function(*named), calls):
                    # A lambda sees the parameters of the member that made it, if that is among the calls.
                    maker, sources = program.function(*named).source, [program.call(each).source for each in calls]
                    outer = calls[sources.index(maker) + 1 :] if maker in sources else ()
                    yield Run(store.node(maker), max(doubt, DOUBT[INFERRED]), "", named[1], outer)
            elif store.declares(thing) and (method := program.method_of(thing, target.id)):
                is_callback = program.is_handed_over(store.node(method.owner)) and binding.dispatch != ON_THIS
                if not is_callback or _is_run_at(view, view.judges.callbacks.of_method(method.id), calls):
                    yield Run(method, doubt, "", 0, calls)
        yield from [Run(target, doubt, rivals=rivals)] * bool(rivals and is_in_project)


def _without_choice(view: View, spot: Spot, target: Node) -> list[Node]:
    """Return the target with what runs in its place, if that is the same on every object that the call may be on."""
    program, methods = view.judges.program, set[Node | None]()
    for cls in sorted(program.receivers_of(spot)):
        if not view.store.declares(cls):
            return []
        methods.add(program.method_of(cls, target.id))
        if len(methods) > 1:
            return []
    return list(dict.fromkeys(filter(None, (target, *methods))))


def _only_holds(call: DescribedCall) -> bool:
    """A call on a collection runs none of its elements itself."""
    return is_container(call.receiver) or call.name in LOOKING


def _is_run_at(view: View, runners: Runners, calls: tuple[Spot, ...]) -> bool:
    """A wrapper's field or parameter may hold the callbacks of all its callers, so ask each who runs it."""
    places = {(call.source, call.line) for call in map(view.judges.program.call, calls)}
    return runners.may_be_anywhere or any((each.member, each.line) in places for each in runners.places)


def _taken(view: View, choice: Choice, above: Run, target: Node) -> tuple[set[str], int]:
    """Return what a call is known to run, and the number of implementations among which it stays open."""
    program, taken, undecided = view.judges.program, set[str](), set[object]()
    for current, outer in _answers(view, choice, above.calls, above.handler):
        by_method: dict[object, Things] = {}
        # Any number of classes that are not the project's implement an interface of the JDK.
        for thing in current.sure | current.possible | current.open if target.file else current.sure:
            method = program.method_of(thing, target.id) if view.store.declares(thing) else thing
            by_method[method] = by_method.get(method, frozenset()) | {thing}
        for implementation, things in by_method.items():
            if current.takes(things):
                taken |= things
            else:
                undecided.add(implementation)
        if current.by_owner:
            itself = Choice(questions=(Question(ON_ITSELF, Things().union(*(own for _, own in current.by_owner))),))
            answers = [each for each, _ in _answers(view, itself, outer, above.handler)]
            taken.update(*(given for given, own in current.by_owner if any(each.takes(own) for each in answers)))
    return taken, len(undecided)


def _answers(
    view: View, choice: Choice, calls: tuple[Spot, ...], handler: str
) -> list[tuple[Choice, tuple[Spot, ...]]]:
    """Put each question to the calls that led to it. Each answer comes with those that led to its own member."""
    found = [(choice, calls)]
    for current, outer in found:
        for question in current.questions:
            if outer:
                found.append((view.judges.choices.at(outer[0], question), outer[1:]))
            else:
                is_known = handler and question.positions == ON_ITSELF
                found.append((Choice(frozenset([handler])) if is_known else question.unanswered(), ()))
    return found


def _handed_over(view: View, above: Run, spot: Spot) -> Iterator[Run]:
    """Yield what a library runs for the member: the object that the call makes, or what the call gives to it."""
    judges, store, call = view.judges, view.store, view.judges.program.call(spot)
    things = {judges.program.flow(spot.path).anonymous_classes.get(spot.number, "")}
    if call.name == ids.CONSTRUCTOR_NAME:
        things.add(split_type(call.receiver)[0])
    if not any(map(judges.program.is_written, call.targets)):
        site = judges.program.site(spot)
        given = (
            site.argument(each) for each, value in enumerate(call.arguments) if isinstance(value, FieldValue | Result)
        )
        things.update(*(each.things for term in given for each in judges.origins.of(term, call.source)))
    for thing in sorted(things - {""}):
        if (named := function_named(thing)) and _runs_in(judges.callbacks.of_function(*named), above):
            yield Run(
                store.node(judges.program.function(*named).source), max(above.doubt, DOUBT[INFERRED]), "", named[1]
            )
        for method in store.members(thing) if store.declares(thing) else ():
            is_anonymous = store.node(thing).is_anonymous
            is_callback = (
                store.overrides_anything(method) or method.kind != METHOD
                if is_anonymous
                else callback_at(judges.program.code, method)
            )
            if is_callback and _runs_in(judges.callbacks.of_method(method.id), above):
                yield Run(method, above.doubt)


def _runs_in(runners: Runners, above: Run) -> bool:
    return any(each.member == above.node.id for each in runners.places)
