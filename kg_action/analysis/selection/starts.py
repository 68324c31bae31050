"""Name the facts from which a search for tests begins, each with the test classes that it concerns."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from kg_action.analysis.trails import Given, Trail, node_of, start_at, step_to, users_outside_graph
from kg_action.analysis.view import View
from kg_action.frameworks.data_nodes import TABLE
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, DOUBT, FIELD, INITIALIZER, METHOD, Node
from kg_action.link.facts import EXPOSED, IS_DECLARATION, NAMED, SEES


class FirstStep(NamedTuple):
    fact: int
    classes: int
    trail: Trail


class Starts:
    """The declarations that tests are selected for, with any further steps that the caller has found."""

    def __init__(self, view: View, start_ids: Iterable[str], further: Sequence[FirstStep] = ()) -> None:
        self.view = view
        self._further = further
        self._trails = [start_at(view, each) for each in sorted(start_ids)]
        self.nodes = [each.given.node for each in self._trails if each.given]

    @cached_property
    def classes(self) -> int:
        """Give the test classes that can run one of them."""
        return reduce(or_, (step.classes for step in self.first_steps), 0)

    @cached_property
    def first_steps(self) -> list[FirstStep]:
        pairs = zip(self._trails, self.nodes, strict=True)
        steps = (
            FirstStep(fact, self.view.graph.classes_running(fact) & classes_seeing(self.view, node.file), trail)
            for start, node in pairs
            for fact, trail in self._of(start, node)
        )
        return [step for step in (*steps, *self._further) if step.classes]

    def _of(self, start: Trail, node: Node) -> Iterator[tuple[int, Trail]]:
        view, graph = self.view, self.view.graph
        yield start.fact, start
        # Whoever names a type depends on it, and whoever reads a field on its initializer.
        if node.is_type:
            yield graph.number_of(NAMED + node.id), start
        elif node.kind == INITIALIZER and (field := ids.field_of_initializer(node.id)):
            yield graph.number_of(field), start_at(view, field)
        elif node.kind == FIELD:
            yield graph.number_of(EXPOSED + node.owner), start._replace(doubt=DOUBT[AMBIGUOUS])
        others = list(users_outside_graph(view, start))
        if not node.file and node.kind == METHOD:
            calls = (*view.store.unresolved_named(node.name), *view.store.calls_on_unknown_classes(node.name))
            others += [step_to(view, start, call.caller, (call.line,), AMBIGUOUS) for call in calls]
        yield from ((trail.fact, trail) for trail in others)
        # Whoever has an entity's object may have its row read or written, with no call that shows it.
        for entity in view.wiring.tables.entities_in(node.name) if node.kind == TABLE else ():
            for member in (each.id for each in view.store.members(entity) if each.kind == CONSTRUCTOR):
                yield graph.number_of(member), step_to(view, start, member, (), AMBIGUOUS, "its entity")


def steps_of_key(view: View, key: Node) -> list[FirstStep]:
    """A changed key concerns only the tests that have its file, if that is on a class path."""
    seeing = classes_seeing(view, key.file if view.store.modules.source_set_of(key.file) else "")
    return [step._replace(classes=step.classes & seeing) for step in Starts(view, [key.id]).first_steps]


def classes_seeing(view: View, path: str) -> int:
    """Return the test classes that have a file on their class path. With no path, that is all of them."""
    scopes = view.store.modules.scopes_of(path)
    return reduce(or_, (view.graph.classes_with(f"{SEES}{scope}") for scope in scopes)) if path else -1


def step_for_safety(view: View, fact: int, classes: int, subject: Node, convention: str) -> FirstStep:
    """Make a step from a fact to a declaration, which the view need not have."""
    start = Trail(0, doubt=DOUBT[AMBIGUOUS], convention=convention, given=Given(subject))
    if not view.graph.columns.flags[fact] & IS_DECLARATION:
        return FirstStep(fact, classes, start)
    return FirstStep(fact, classes, Trail(fact, 1, start.doubt, start, given=Given(node_of(view, fact))))
