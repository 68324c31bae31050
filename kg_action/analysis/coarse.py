"""Rules for a large project, in which it would take minutes to work out what each test class instantiates.

Where the full rules need two facts to hold in one run, these ask for only one of them. So they select every test that
the full rules do, and need no solver.
"""

from collections.abc import Iterable, Iterator

from kg_action.analysis.causes import APPLICATION, BY_CONTAINER, CONTAINER, EXISTS, Cause, Causes, Fact
from kg_action.frameworks.container.advice import ADVICE
from kg_action.frameworks.findings import EntryPoint, Link
from kg_action.frameworks.testing import containers
from kg_action.frameworks.web.requests import possible_senders
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, Node
from kg_action.graph.paths import is_test_path

_BY_OBJECT = "an object of its class"
_REQUESTED = "requested"


def is_request(fact: Fact) -> bool:
    """To find the requests for one route is to work out every URL in the tests, so a wide search does without."""
    return isinstance(fact, tuple) and fact[0] == _REQUESTED


class CoarseCauses(Causes):
    def of(self, fact: Fact) -> Iterable[Cause]:
        if fact == APPLICATION:
            return [
                Cause(CONTAINER),
                *(Cause(each, convention=BY_CONTAINER) for each in sorted(set(possible_senders(self._code)))),
            ]
        if is_request(fact):
            return super()._requests_to(self._index.node(fact[1]))
        return dict.fromkeys(self._with_one_fact(cause, fact) for cause in super().of(fact))

    def _with_one_fact(self, cause: Cause, effect: Fact) -> Cause:
        """Few runs have an object of a given class, unless a container makes it. So that is the better fact to keep."""
        condition = cause.condition
        if condition == APPLICATION and isinstance(effect, str) and ids.CONSTRUCTOR_NAME not in effect:
            condition = EXISTS, ids.owner_of(effect)
        if isinstance(condition, tuple) and len(condition) > 1 and not self._is_bean(condition[1]):
            return Cause(condition, provenance=AMBIGUOUS, convention=_BY_OBJECT)
        return cause._replace(condition=None)

    def _of_override(self, method: Node, owner: str, *, is_called: bool) -> Iterator[Cause]:
        if self._is_bean(owner) or not self._index.above(method.id):
            yield from super()._of_override(method, owner, is_called=is_called)
        else:
            yield Cause((EXISTS, owner), provenance=AMBIGUOUS, convention=_BY_OBJECT)

    def _of_entry_point(self, method: Node, exists: Fact) -> Iterator[Cause]:
        annotations, is_in_tests = self._code.annotations, is_test_path(method.file)
        written = annotations.inherited_by(method.id)
        if not is_in_tests:
            yield from super()._of_entry_point(method, exists)
        # Advice may also run around the beans of a test.
        if annotations.may_mean(written, ADVICE.annotations) or (
            is_in_tests and written and not self._suites.is_test(method)
        ):
            yield Cause(exists, provenance=AMBIGUOUS, convention=_BY_OBJECT)

    def _requests_to(self, handler: Node) -> Iterator[Cause]:
        yield Cause((_REQUESTED, handler.id))

    def _entry_points_of(self, method: Node) -> list[EntryPoint]:
        return self._wiring.of_application.entry_points_of(method)

    def _is_led_to(self, listener: Node) -> bool:
        return False  # A test may publish its event, and those links are not looked for.

    def _links_to(self, node: Node) -> list[Link]:
        """An annotated method of the tests runs for any object of its class, so there only links by name matter."""
        links = self._wiring.links_by_name(node)
        return links if is_test_path(node.file) else links + self._wiring.of_application.links_to(node)

    def _is_bean(self, class_id: str) -> bool:
        cls = self._index.node(class_id)
        return not is_test_path(cls.file) and containers.is_managed(self._code, cls)


class CausesInCode(CoarseCauses):
    """These leave out the links of frameworks, which take seconds to find."""

    def _links_to(self, node: Node) -> list[Link]:
        return []
