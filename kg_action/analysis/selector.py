"""Follow the ways from some declarations back to the tests that can run them, nearest first."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from kg_action.analysis.causes import APPLICATION, EXISTS, NAMED, Cause, Causes, Fact
from kg_action.analysis.coarse import CausesInCode, CoarseCauses, is_request
from kg_action.analysis.solver import Solver
from kg_action.frameworks.testing.mocks import Mocks
from kg_action.frameworks.testing.suites import Suites
from kg_action.frameworks.wiring import Wiring
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, DOUBT, FIELD, INITIALIZER, METHOD, TYPE_KINDS, Node, weakest
from kg_action.graph.paths import is_test_path
from kg_action.graph.steps import Step
from kg_action.store.sources import Sources

LARGE_PROJECT_FILES = 5000
MOST_FOLLOWED = 8000  # In a large project, a search ends after so many facts.
_MOST_FOR_REQUESTS = 1000
_ANY_REQUEST = Cause(APPLICATION, provenance=AMBIGUOUS, convention="a request that may be for it")
_EVERY_CLASS = -1


class Found(NamedTuple):
    """A runner calls the step's declaration when it runs the class: as a test, or else to set the tests up."""

    step: Step
    test_class: str
    is_test: bool


class _Way(NamedTuple):
    """In the runs of these classes, the cause leads to the effect and on to the start. A start has no effect."""

    cause: Cause
    classes: int
    effect: Fact | None


class Selector:
    """One of these serves all the questions about one build, which share what the solver has worked out."""

    def __init__(self, wiring: Wiring, sources: Sources) -> None:
        self.wiring = wiring
        self._sources = sources
        self._tests_naming: dict[str, list[str]] = {}
        self.suites = Suites(wiring.code)
        self.is_coarse = len(sources.snapshot.sources) > LARGE_PROJECT_FILES
        self._solver = Solver(wiring, self.suites, CoarseCauses if self.is_coarse else Causes)
        self._quick_solver = Solver(wiring, self.suites, CausesInCode)

    @cached_property
    def mocks(self) -> Mocks:
        return Mocks(self.wiring.code)

    def reflective_uses(self, member: Node) -> Iterator[Cause]:
        """Find the test code that names a member's class, and has the member's name for a whole string."""
        index, owner = self.wiring.code.index, ids.owner_of(member.id)
        if owner not in self._tests_naming:
            self._tests_naming[owner] = list(filter(is_test_path, index.files_referring_to(owner)))
        for path, line in self._sources.strings_equal_to(member.name, self._tests_naming[owner]):
            around = (
                node
                for node in index.files.indexed([path])[0].nodes.values()
                if node.first_line <= line <= node.last_line
            )
            if innermost := max(around, key=lambda node: (node.first_line, not node.implicit, node.id), default=None):
                yield Cause(innermost.id, None, line, AMBIGUOUS, "its name in a string")

    def search(self, start_ids: Iterable[str]) -> "Search":
        return Search(self, self._solver, [self.wiring.node(start) for start in sorted(start_ids)])

    def quick_search(self, start_ids: Iterable[str]) -> "Search":
        """In a large project, this finds some of the tests without any work on frameworks."""
        return Search(self, self._quick_solver, [self.wiring.node(start) for start in sorted(start_ids)])


class Search:
    """This walks breadth first, and takes the ambiguous ways last. A fact is followed again only for more classes."""

    def __init__(self, selector: Selector, solver: Solver, starts: list[Node]) -> None:
        self._selector = selector
        self._solver = solver
        self._node = selector.wiring.node
        self.starts = starts
        self._reached: dict[Fact, int] = {}
        self._ways: dict[Fact, list[_Way]] = {}
        self._unmet: dict[Fact, None] = {}
        self.was_cut_short = False
        self._steps: dict[tuple[int, int], Step] = {}

    def tests(self) -> Iterator[Found]:
        ways = [way for start in self.starts for way in self._starting_ways(start)]
        ambiguous = [way for way in ways if way.cause.provenance == AMBIGUOUS]
        yield from self._walk([way for way in ways if way.cause.provenance != AMBIGUOUS], ambiguous)
        yield from self._walk(ambiguous, None)

    def declarations(self) -> list[Node]:
        """Return what the walk has passed so far, nearest first."""
        return [self._node(fact) for fact in self._reached if isinstance(fact, str)]

    def dead_ends(self) -> list[Node]:
        """Return the declarations on the way that no runner calls, and to which nothing is sure to lead."""
        solver = self._solver
        return [
            node
            for node in self.declarations()
            if not solver.roles_of(node.id)
            and all(cause.provenance == AMBIGUOUS or cause.fact == node.id for cause in solver.causes_of(node.id))
        ]

    def classes_never_made(self) -> list[Node]:
        """Return the classes of which an object would have opened a further way."""
        facts = (*self._unmet, *self._reached)
        return [self._node(fact[1]) for fact in facts if not isinstance(fact, str) and fact[0] == EXISTS]

    def _starting_ways(self, start: Node) -> Iterator[_Way]:
        yield _Way(Cause(start.id), _EVERY_CLASS, None)
        # Whoever names a type depends on it, and whoever reads a field on its initializer.
        if start.kind in TYPE_KINDS:
            yield _Way(Cause((NAMED, start.id)), _EVERY_CLASS, start.id)
        elif start.kind == INITIALIZER and self._node(start.id.removesuffix("=")).kind == FIELD:
            yield _Way(Cause(start.id[:-1]), _EVERY_CLASS, None)
        elif start.kind in (METHOD, FIELD):
            yield from (_Way(cause, _EVERY_CLASS, start.id) for cause in self._selector.reflective_uses(start))

    def _walk(self, ways: list[_Way], put_off: list[_Way] | None) -> Iterator[Found]:
        solver = self._solver
        while ways:
            level: dict[Fact, int] = {}
            # The other facts are passed within a level, so that only declarations count toward a distance.
            while ways:
                taken = self._take(ways)
                ways = self._ways_to({fact: each for fact, each in taken.items() if not isinstance(fact, str)}, put_off)
                level.update({fact: level.get(fact, 0) | each for fact, each in taken.items() if isinstance(fact, str)})
            for fact, classes in level.items():
                for role in solver.roles_of(fact):
                    if (bit := solver.bit_of(role.test_class)) & classes:
                        yield Found(self._step(fact, bit), *role)
            ways = self._ways_to(level, put_off)

    def _ways_to(self, effects: dict[Fact, int], put_off: list[_Way] | None) -> list[_Way]:
        ways: list[_Way] = []
        doubtful = ways if put_off is None else put_off
        for effect, classes in effects.items():
            if self._selector.is_coarse and len(self._reached) > MOST_FOLLOWED:
                self.was_cut_short = True
                break
            is_wide = len(self._reached) > _MOST_FOR_REQUESTS
            for cause in [_ANY_REQUEST] if is_wide and is_request(effect) else self._solver.causes_of(effect):
                if classes & ~self._reached.get(cause.fact, 0):
                    (doubtful if cause.provenance == AMBIGUOUS else ways).append(_Way(cause, classes, effect))
        return ways

    def _take(self, ways: list[_Way]) -> dict[Fact, int]:
        """Record the ways that lead somewhere new, and return the classes that each fact has gained."""
        taken: dict[Fact, int] = {}
        ways = self._without_stubs(ways)
        # Sorting makes the same sources give the same paths, however their index was made.
        for way in sorted(ways, key=lambda way: (DOUBT[way.cause.provenance], str(way.effect), str(way.cause))):
            fact, condition = way.cause.fact, way.cause.condition
            classes = way.classes & ~self._reached.get(fact, 0)
            if classes and condition:
                classes &= self._solver.classes_of(condition)
                self._unmet.update({} if classes else {condition: None})
            if classes:
                self._reached[fact] = self._reached.get(fact, 0) | classes
                self._ways.setdefault(fact, []).append(way._replace(classes=classes))
                taken[fact] = taken.get(fact, 0) | classes
        return taken

    def _without_stubs(self, ways: list[_Way]) -> list[_Way]:
        files = {
            fact: self._node(fact).file for way in ways if way.cause.called and isinstance(fact := way.cause.fact, str)
        }
        in_tests: dict[Fact, str] = {fact: path for fact, path in files.items() if is_test_path(path)}
        if not in_tests:
            return ways
        mocks = self._selector.mocks
        mocks.load(set(in_tests.values()))

        def is_stub(cause: Cause) -> bool:
            path = in_tests.get(cause.fact) if cause.called else None
            return path is not None and mocks.only_stubs(path, str(cause.fact), cause.line, cause.called)

        return [way for way in ways if not is_stub(way.cause)]

    def _step(self, fact: Fact, bit: int) -> Step:
        """Return the path that the class with this bit takes from a declaration to a start."""
        path: list[_Way] = []
        following: Fact | None = fact
        while following is not None:
            path.append(next(way for way in self._ways[following] if way.classes & bit))
            following = path[-1].effect
        step, passed = None, []
        for way in reversed(path):
            passed.append(way.cause)
            if isinstance(way.cause.fact, str):
                key = id(way), id(step)
                if key not in self._steps:
                    self._steps[key] = _step_by(self._node(way.cause.fact), passed, step)
                step, passed = self._steps[key], []
        assert step
        return step


def _step_by(node: Node, causes: list[Cause], toward: Step | None) -> Step:
    """The last cause is the declaration's own, and those before it are the facts between it and the next step."""
    if toward is None:
        return Step(node)
    provenance = toward.provenance
    for cause in causes:
        provenance = weakest(provenance, cause.provenance)
    convention = next((cause.convention for cause in causes if cause.convention), "")
    lines = (causes[-1].line,) if causes[-1].line else ()
    return Step(node, toward.distance + 1, toward, lines, provenance, convention)
