"""Find where a run ends up: in tables, repositories, outside calls, listeners and open dispatches."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, pairwise
from math import inf, log2
from typing import NamedTuple

from kg_action.analysis.chains import hops_of
from kg_action.analysis.downward import Descent, Run, calls_anything, is_run_on
from kg_action.analysis.paths.effort import EffortSpent
from kg_action.analysis.trails import Step
from kg_action.analysis.view import View
from kg_action.frameworks.data.repositories import use_of
from kg_action.frameworks.outside_calls import is_generated, is_outside_call
from kg_action.graph import ids
from kg_action.graph.model import CALLS, Node
from kg_action.graph.references import JDK, LIBRARY, WRITES

OUTSIDE = "outside"
_MANY, _SMALL = 8, 4
_BY_FRAMEWORK = 8  # Advice, listeners and exception handlers serve many callers that no reference shows.
_KINSHIP = 3
_ROLES = {"Api", "Base", "Controller", "Default", "Endpoint", "Handler", "Impl", "Resource", "Rest", "Service", "Web"}
ACCESSORS = ("get", "set", "is")
_LOGGER = re.compile(r"Log(?:ger|Utils?)?\Z")


class Effect(NamedTuple):
    run: Run
    line: int
    use: str  # This is how a table is used, or `OUTSIDE`.
    target: Node | None  # This is the method of the repository or library that is called, if there is one.
    table: str = ""
    entity: str = ""
    deeper: "tuple[Effect, ...]" = ()  # The target reaches the table by these calls of a library.

    @property
    def is_write(self) -> bool:
        return self.use == WRITES


class Effects(NamedTuple):
    runs: list[Run]  # Each member has one, and those most particular to the start come first.
    effects: list[Effect]  # These are in the same order.
    is_whole: bool


def effects_of(view: View, starts: Sequence[Run], most_members: int, effort: float = inf) -> Effects:
    runs, effects, is_whole = list[Run](), list[Effect](), False
    view.wiring.tables_touched_by(starts[0].node)  # What is worked out once for all is no part of the effort.
    with suppress(EffortSpent), view.judges.program.effort.within(effort):
        seen, visited = {run.node.id for run in starts}, set[tuple[str, int]]()
        for run in _most_particular_first(view, starts):
            if len(runs) == most_members:
                break
            runs += [run] * (run.node.id not in seen)
            seen.add(run.node.id)
            if not run.rivals and (run.node.id, run.function) not in visited:
                visited.add((run.node.id, run.function))
                effects += _effects_in(view, run)
        else:
            is_whole = True
    return Effects(runs, _down_to_libraries(effects), is_whole)


def _most_particular_first(view: View, starts: Sequence[Run]) -> Iterator[Run]:
    """Follow first what few others call. What all routes share, such as an audit log, says little about one."""
    descent, order = Descent(view, starts), count()
    waiting = [(0.0, next(order), run) for run in starts]
    subject = set[str]().union(*(_subject_words(run.node) for run in starts))
    while waiting:
        cost, _, run = heapq.heappop(waiting)
        yield run
        following = [] if run.rivals else list(descent.below(run))
        namesakes = Counter((each.line, each.node.name) for each, _ in following if not each.node.is_abstract)
        for below, is_followed in following:
            if (is_followed or below.rivals) and not _is_logger(below.node):
                # The one handler that a key picks is the start's own, however many share the way to it.
                is_alone = not below.rivals and namesakes[below.line, below.node.name] == 1
                is_akin = below.node.owner != run.node.owner and not subject.isdisjoint(_subject_words(below.node))
                own = (cost + _step_cost(view, below)) / (_KINSHIP if is_akin else 1)
                is_picked = is_alone and is_one_of_many_handlers(view, below.node)
                heapq.heappush(waiting, (0 if is_picked else own, next(order), below))


def _down_to_libraries(effects: list[Effect]) -> list[Effect]:
    """A table shows where a generic DAO is called, and the library that reaches it only further down."""
    below: dict[tuple[str, int], list[Effect]] = {}
    for effect in (each for each in effects if each.use == OUTSIDE):
        run = effect.run
        while run.before:
            below.setdefault((run.before.node.id, run.line), []).append(effect)
            run = run.before
    found, used = [], set[int]()
    for effect in effects:
        calls = below.get((effect.run.node.id, effect.line), ()) if effect.table else ()
        if fitting := tuple(each for each in calls if each.target and use_of(each.target.name) == effect.use):
            used.update(map(id, calls))
            effect = effect._replace(deeper=fitting)
        found.append(effect)
    return [each for each in found if id(each) not in used]


def is_trivial(view: View, node: Node) -> bool:
    """What calls nothing adds little if it is an accessor, or if an override or a statement stands for it."""
    if node.implicit or _is_logger(node):
        return True
    is_stand_in = view.store.below(node.id) or view.wiring.links_from(node)
    return not calls_anything(view, node) and bool(node.name.startswith(ACCESSORS) or is_stand_in)


def _is_logger(node: Node) -> bool:
    is_level = node.name in ("trace", "debug", "info", "warn", "error", "log")
    return is_level and bool(_LOGGER.search(ids.type_name(node.owner)))


def is_one_of_many_handlers(view: View, method: Node) -> bool:
    """Say whether a method is one of many that implement a small interface."""
    store, parents = view.store, map(view.store.node, view.hierarchy.parents(method.id))
    return any(len(store.members(each.owner)) <= _SMALL and len(store.below(each.id)) > _MANY for each in parents)


def remoteness(step: Step) -> float:
    """Say how little a chain has to do with its start. A class that is named like the start is its own."""
    hops, cost = hops_of(step), 0.0
    own = _subject_words(hops[0].node)
    for before, hop in pairwise(hops[:-1]):
        cost += 1 + _sharedness(step.view, hop.node) + _BY_FRAMEWORK * bool(before.convention)
        cost /= 1 if own.isdisjoint(_subject_words(hop.node)) else _KINSHIP
    return cost


def _subject_words(member: Node) -> set[str]:
    words = re.findall("[A-Z][a-z]{2,}", ids.type_name(ids.named_type(member.id)))
    return {word.removesuffix("s") for word in words} - _ROLES


def _step_cost(view: View, run: Run) -> float:
    return (
        1
        + _sharedness(view, run.node)
        + _BY_FRAMEWORK * bool(run.convention)
        + run.doubt
        - (run.before.doubt if run.before else 0)
    )


def _sharedness(view: View, member: Node) -> float:
    store, called = view.store, (member.id, *view.hierarchy.parents(member.id)[:1])
    return log2(max(1, sum(not store.is_test(path) for each in called for path in store.files_referring_to(each))))


def _effects_in(view: View, run: Run) -> Iterator[Effect]:
    store, member = view.store, run.node
    if member.file not in store.paths or is_generated(view.wiring.code, member):
        return
    calls: dict[int, list[Node]] = {}
    for binding in store.bindings_in(member):
        if binding.use == CALLS and (
            is_outside_call(binding)
            if binding.origin in (JDK, LIBRARY)
            else is_generated(view.wiring.code, store.node(binding.target))
        ):
            places = store.references_of(member.file).references()[binding]
            for line in (line for source, line in places if source == member.id):
                calls.setdefault(line, []).append(store.node(binding.target))
    accesses = view.wiring.tables_touched_by(member)
    for each in (each for each in accesses if is_run_on(view, run, each.line)):
        called = calls.get(each.line) or _called_on(view, member, each.line)
        own = (node for node in called if node.name == ids.member_name(each.called))
        yield Effect(run, each.line, each.use, next(chain(own, called), None), each.table, each.entity)
    for line in sorted(calls.keys() - {each.line for each in accesses}):
        yield from (Effect(run, line, OUTSIDE, each) for each in calls[line] if is_run_on(view, run, line))


def _called_on(view: View, member: Node, line: int) -> list[Node]:
    """Return the project's methods that a member calls on a line."""
    flow = view.judges.program.flow(member.file)
    calls = (call for call in map(flow.call, flow.calls_of(member.id)) if call.line == line)
    nodes = (view.store.node(target) for call in calls for target in call.targets if view.store.declares(target))
    return [each for each in nodes if not is_trivial(view, each) or view.store.below(each.id)]
