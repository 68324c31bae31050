"""Work out in which test classes' runs each fact holds. A set of classes is an integer, with a bit for each.

Only the facts that a question depends on are solved. They are found backward, so what is solved once stays solved.
"""

from collections import deque

from kg_action.analysis.causes import Cause, Causes, Fact
from kg_action.frameworks.testing.suites import Role, Suites
from kg_action.frameworks.wiring import Wiring


class Solver:
    def __init__(self, wiring: Wiring, suites: Suites, rules: type[Causes]) -> None:
        self._wiring = wiring
        self._suites = suites
        self._rules = rules(wiring, suites)
        self._bits: dict[str, int] = {}
        self._solved: dict[Fact, int] = {}
        self._causes: dict[Fact, list[Cause]] = {}
        self._roles: dict[Fact, list[Role]] = {}

    def bit_of(self, test_class: str) -> int:
        return self._bits.setdefault(test_class, 1 << len(self._bits))

    def causes_of(self, fact: Fact) -> list[Cause]:
        if fact not in self._causes:
            self._causes[fact] = list(self._rules.of(fact))
        return self._causes[fact]

    def roles_of(self, fact: Fact) -> list[Role]:
        if fact not in self._roles:
            self._roles[fact] = self._suites.roles_of(self._wiring.node(fact)) if isinstance(fact, str) else []
        return self._roles[fact]

    def classes_of(self, fact: Fact) -> int:
        if fact not in self._solved:
            self._solve(fact)
        return self._solved[fact]

    def _solve(self, start: Fact) -> None:
        classes, facts = self._solved, [start]
        values = {start: 0}
        # Each fact lists its effects, each with the other fact that must hold for it, if any.
        effects: dict[Fact, set[tuple[Fact, Fact | None]]] = {}
        for fact in facts:
            for role in self.roles_of(fact):
                values[fact] |= self.bit_of(role.test_class)
            for cause, condition in {each[:2] for each in self.causes_of(fact)}:
                for needed, other in ((cause, condition), (condition, cause)) if condition else ((cause, None),):
                    effects.setdefault(needed, set()).add((fact, other))
                    if needed not in values:
                        values[needed] = classes.get(needed, 0)
                        facts += [] if needed in classes else [needed]
        # Tests were found last, so starting with them lets most facts be passed on only a few times.
        waiting = deque(fact for fact in reversed(values) if values[fact])
        is_waiting = set(waiting)
        while waiting:
            fact = waiting.popleft()
            is_waiting.remove(fact)
            value = values[fact]
            for effect, other in effects.get(fact, ()):
                old = values[effect]
                new = old | (value if other is None else value & values[other])
                if new != old:
                    values[effect] = new
                    if effect not in is_waiting:
                        is_waiting.add(effect)
                        waiting.append(effect)
        classes.update(values)
