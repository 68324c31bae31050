"""Weigh the branches that a chain passes, and doubt one that may not hold."""

import re
from collections.abc import Iterable
from functools import cache, partial
from itertools import pairwise

from kg_action.analysis.chains import Hop, hops_of
from kg_action.analysis.entry_points import entry_points_reached
from kg_action.analysis.frontier import Arrival
from kg_action.analysis.guards import is_case_label, is_guarded, is_in_branch, unmet_flag
from kg_action.analysis.review.uses import depends_on_maker, is_in_annotation, is_picked
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD, INITIALIZER, METHOD, Node
from kg_action.settings import CALLBACK, EVENT, LIFECYCLE
from kg_action.store.hierarchy import known_class

# A caller can mostly choose one branch. Several must agree with each other, and nothing checks that they can.
_MOST_BRANCHES = 1
_ON_FAILURE = re.compile(r"ExceptionHandler|Recover|AfterThrowing|fallback", re.IGNORECASE)


class Weigher:
    def __init__(self, view: View) -> None:
        self._view = view
        self._is_in_branch = cache(partial(is_in_branch, view))
        self._depends_on_maker = cache(partial(depends_on_maker, view))
        self._is_guarded = cache(partial(is_guarded, view))
        self._is_unregistered = cache(self._find_whether_unregistered)

    def entry_points(self, arrivals: Iterable[Arrival]) -> dict[EntryPoint, Trail]:
        return {entry: self.judged(trail, entry) for entry, trail in entry_points_reached(self._view, arrivals).items()}

    def judged(self, trail: Trail, entry: EntryPoint | None = None) -> Trail:
        """Another chain may hold where this one does not, so its entry point stays."""
        if trail.is_doubtful:
            return trail
        hops = hops_of(Step(self._view, trail))
        if any(map(self._is_weak_step, hops, hops[1:])) or any(map(is_in_annotation, hops[1:])):
            return trail.in_doubt()
        if entry and not entry.function and self._is_unregistered(hops[0].node, entry.kind):
            return trail.in_doubt()
        if entry and self._sets_up(entry) and any(map(self._is_in_kept_function, hops)):
            return trail.in_doubt()
        branches = len(self.branching(hops)) + sum(map(self._weight_of_link, hops, hops[1:]))
        if any(map(self._is_guarded, hops)):  # The words that it admits may pick another implementation.
            branches += 1 + any(is_picked(self._view, hop.node, following.node) for hop, following in pairwise(hops))
        return trail.in_doubt(branches > _MOST_BRANCHES or bool(unmet_flag(self._view, hops)))

    def branching(self, hops: list[Hop]) -> list[int]:
        return [
            place for place, (hop, called) in enumerate(pairwise(hops)) if self._is_in_branch(hop, called.node.name)
        ]

    def _is_weak_step(self, hop: Hop, following: Hop) -> bool:
        return (
            self._only_loads(hop, following)
            or self._makes_while_loading(hop, following)
            or self.only_compares(hop, following)
            or self._depends_on_maker(hop.node, following.node)
        )

    def only_compares(self, hop: Hop, following: Hop) -> bool:
        return following.node.kind == FIELD and is_case_label(self._view, hop, following.node.name)

    def _only_loads(self, hop: Hop, following: Hop) -> bool:
        """Only the first use of a class runs its static initializers. A field's reader gets that value in any case."""
        store, node = self._view.store, following.node
        if node.kind != INITIALIZER or hop.node.file not in store.paths:
            return False
        if field := ids.field_of_initializer(node.id):
            return store.node(field).is_static and all(each.target != field for each in store.bindings_in(hop.node))
        return ids.member_key(node.id) == ids.STATIC_BLOCK

    def _makes_while_loading(self, hop: Hop, following: Hop) -> bool:
        """The object is made once, and its readers need not use the changed part. A lambda may run for each."""
        node = hop.node
        if node.kind != INITIALIZER or not node.is_static or following.node.kind != CONSTRUCTOR:
            return False
        return self._view.store.flow_of(node.file).functions_on(node.id, hop.line) == [0]

    def _find_whether_unregistered(self, method: Node, kind: str) -> bool:
        """No library calls an object that it never gets. A call of another name may hand it over, or start a thread."""
        calls = (
            self._view.judges.callbacks.own_calls(method) if method.kind == METHOD and not method.is_static else None
        )
        return calls is not None and all(
            each.name == method.name or (kind != CALLBACK and not each.arguments) for each in calls
        )

    def _is_in_kept_function(self, hop: Hop) -> bool:
        """A request mostly waits for a callback that it hands over. What sets an application up only wires it."""
        view, node = self._view, hop.node
        numbers = view.store.flow_of(node.file).functions_on(node.id, hop.line) if node.file in view.store.paths else []
        return any(view.judges.callbacks.of_function(node.file, each).is_presumed for each in numbers if each)

    def _weight_of_link(self, hop: Hop, following: Hop) -> int:
        """A listener mostly picks among its events, and one that takes a library's type of event leaves out most."""
        listener = following.node
        if _ON_FAILURE.search(hop.convention):
            return _MOST_BRANCHES + 1
        if not hop.convention or all(each.kind != EVENT for each in self._view.wiring.entry_points_of(listener)):
            return 0
        is_plain = all(self._takes_own_types(listener.id)) and not self._is_unregistered(listener, EVENT)
        return 1 if is_plain else _MOST_BRANCHES + 1

    def _sets_up(self, entry: EntryPoint) -> bool:
        """A listener that takes no event of the project's mostly waits for the application to start."""
        return entry.kind == LIFECYCLE or (entry.kind == EVENT and not any(self._takes_own_types(entry.member)))

    def _takes_own_types(self, listener: str) -> list[bool]:
        store = self._view.store
        return [store.declares(known_class(each.type)) for each in store.described(listener).parameters]
