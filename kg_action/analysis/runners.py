"""Say what runs or uses a declaration, one step away. Besides calls, these are the ways of Java and of frameworks."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import (
    AMBIGUOUS,
    CONSTRUCTOR,
    EXTRACTED,
    FIELD,
    INFERRED,
    INITIALIZER,
    METHOD,
    TYPE_KINDS,
    Node,
    weakest,
)
from kg_action.graph.references import READS, SETS, USES, WRITES, Binding, call_edges
from kg_action.graph.steps import Step
from kg_action.store.dispatch import DIRECT, OUTSIDE, is_on_own_object


class Runner(NamedTuple):
    id: str
    lines: tuple[int, ...] = ()
    provenance: str = EXTRACTED
    runs_on: str | None = None  # The runner leads here only when its own object is an instance of this class.
    convention: str = ""


class Runners:
    """One of these serves one walk. What holds for a whole class or interface is yielded only once."""

    def __init__(self, view: View) -> None:
        self._index = view.index
        self._wiring = view.wiring
        self._dispatch = view.dispatch
        self._done: set[tuple[str, str | Binding]] = set()

    def of(self, step: Step, runs_on: str | None) -> Iterator[Runner]:
        for runner in self._direct(step, runs_on):
            yield runner
            yield from self._through_lambdas(runner)

    def _direct(self, step: Step, runs_on: str | None) -> Iterator[Runner]:
        node, is_start = step.node, step.distance == 0
        if node.kind in TYPE_KINDS:
            # Going on from every class that merely names the start would reach most of a project.
            yield from self._users(node.id, USES) if is_start else ()
        elif node.kind == FIELD:
            yield from self._users(node.id, *((READS, WRITES) if is_start else (READS,)))
        elif node.kind == INITIALIZER:
            yield from self._of_initializer(node)
        elif node.kind in (METHOD, CONSTRUCTOR):
            yield from self._of_method(node, runs_on, step.provenance)
            yield from self._users(node.id, SETS) if is_start else ()
        if node.kind in (METHOD, CONSTRUCTOR) or is_start:
            for link in self._wiring.links_to(node):
                yield Runner(link.source, (link.line,), link.provenance, convention=link.convention)
        # An anonymous class is mostly run by library code, to which the member around it hands it.
        if "/" in node.id and ids.is_member(node.id) and (enclosing := ids.enclosing_member(ids.owner_of(node.id))):
            yield Runner(enclosing, (node.line,) if node.line else ())

    def _users(self, target: str, *uses: str) -> Iterator[Runner]:
        for edge in call_edges(each for use in uses for each in self._index.references_to(target, use)):
            yield Runner(edge.source, edge.lines, edge.provenance)

    def _of_method(self, method: Node, runs_on: str | None, reached: str) -> Iterator[Runner]:
        is_called, outside = False, []
        for calls in self._dispatch.incoming(method.id, runs_on):
            if calls.way == OUTSIDE:
                outside.append(calls.provenance)
                continue
            is_called |= bool(calls.found)
            known = runs_on or (None if calls.way == DIRECT else ids.owner_of(method.id))
            own = [each for each in calls.found if is_on_own_object(each[0])] if known else []
            others = [each for each in calls.found if not is_on_own_object(each[0])] if own else calls.found
            if (
                calls.way != DIRECT
            ):  # All overrides of a method share these calls, and only a firmer path adds anything.
                others = [each for each in others if self._is_first(reached, each[0])]
            for edge in call_edges(others):
                yield Runner(edge.source, edge.lines, edge.provenance)
            for edge in call_edges(own):
                is_narrower = known and self._dispatch.narrows(known, edge.source)
                yield Runner(edge.source, edge.lines, edge.provenance, known if is_narrower else None)
        # Code outside the project runs an override on the objects that it is given, so whoever makes one may run it.
        if not method.implicit and any(provenance != AMBIGUOUS or not is_called for provenance in outside):
            provenance = weakest(INFERRED, min(outside, key=lambda each: each == AMBIGUOUS))
            yield from self._constructors(runs_on or ids.owner_of(method.id), provenance)

    def _of_initializer(self, initializer: Node) -> Iterator[Runner]:
        index, owner = self._index, ids.owner_of(initializer.id)
        if initializer.id.endswith("="):
            yield from self._users(initializer.id[:-1], READS)
            if index.node(initializer.id[:-1]).is_constant:
                return
        yield from self._constructors(owner, EXTRACTED)
        # A class is initialized by its first static call or use of a static field, too (JLS 12.4.1).
        if initializer.is_static and self._is_first("initialization", owner):
            yield from (
                Runner(member.id) for member in index.members(owner) if member.is_static and member.kind == METHOD
            )
            for field in index.fields(owner):
                if field.is_static and not field.is_constant:
                    yield from self._users(field.id, READS, WRITES)

    def _constructors(self, class_id: str, provenance: str) -> Iterable[Runner]:
        if not self._is_first(provenance, class_id):
            return ()
        members = self._index.members(class_id)
        return [Runner(member.id, (), provenance) for member in members if member.kind == CONSTRUCTOR]

    def _through_lambdas(self, runner: Runner) -> Iterator[Runner]:
        """A use inside a lambda or a method reference also runs when its interface's method is called."""
        for function in self._index.functions_around(runner.id, runner.lines):
            if self._index.declares(function.method) and self._is_first(function.interface, function.method):
                for calls in self._dispatch.incoming(function.method, function.interface):
                    for edge in call_edges(calls.found if calls.way != OUTSIDE else ()):
                        yield Runner(edge.source, edge.lines, weakest(edge.provenance, runner.provenance))

    def _is_first(self, rule: str, subject: str | Binding) -> bool:
        is_first = (rule, subject) not in self._done
        self._done.add((rule, subject))
        return is_first
