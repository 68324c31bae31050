"""Say which calls may run a member. Every command, and the comment, takes its callers from here."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.graph import ids
from kg_action.graph.model import CALLS, Edge, weakest
from kg_action.graph.references import Binding, Places, call_edges
from kg_action.store.files import grouped
from kg_action.store.hierarchy import Hierarchy, known_class, split_type
from kg_action.store.reads import InheritedMemo, Memo
from kg_action.store.store import Store

# A call reaches a member in one of these ways.
DIRECT = "direct"
DISPATCH = "dispatch"  # It names a method that the member overrides, on a type of the project.
OUTSIDE = "outside"  # It is made on a type of the JDK or a library, which any number of other classes have too.


class Calls(NamedTuple):
    """The calls in `found` all name `target`, and all reach the member in the same way."""

    target: str
    way: str
    found: list[tuple[Binding, Places]]

    def edges(self, *, implicit: bool) -> list[Edge]:
        return call_edges(each for each in self.found if each[0].is_implicit is implicit)


class Dispatch:
    def __init__(self, store: Store, hierarchy: Hierarchy) -> None:
        self._store = store
        self._hierarchy = hierarchy
        self._overridden = InheritedMemo[dict[str, str]](store.reads, self._find_overridden, hierarchy.parents, {})
        self._bindings = Memo(store.reads, self._find_bindings)

    def incoming(self, member_id: str) -> Iterator[Calls]:
        """Yield the direct calls, and then those of each method that the member overrides."""
        yield Calls(member_id, DIRECT, self._store.references_to(member_id, CALLS))
        yield from self.through_overridden(member_id)

    def through_overridden(self, member_id: str) -> Iterator[Calls]:
        store, may_be = self._store, self._hierarchy.may_be
        owner = store.node(member_id).owner
        for target, provenance in self.overridden(member_id).items():
            # `super.total()` runs exactly the method that it names, and never an override (JLS 15.12.4.4).
            found = [
                (each._replace(provenance=weakest(each.provenance, provenance)), places)
                for each, places in store.references_to(target, CALLS)
                if each.may_run_an_override and may_be(each.receiver, owner)
            ]
            if not ids.is_library_member(target):
                yield Calls(target, DISPATCH, found)
            else:
                yield Calls(target, DISPATCH, [each for each in found if self.is_on_project_type(each[0])])
                yield Calls(target, OUTSIDE, [each for each in found if not self.is_on_project_type(each[0])])

    def callers_of(self, member_id: str) -> set[str]:
        ways = (calls for calls in self.incoming(member_id) if calls.way != OUTSIDE)
        return {source for calls in ways for _, places in calls.found for source, _ in places}

    def overridden(self, method_id: str) -> dict[str, str]:
        """Map the overridden methods through which this one may run, nearest first, to the provenance of that.

        A method that is only called through `super` is left out, so that a long line of overrides costs little.
        """
        return self._overridden.of(method_id)

    def bindings_that_may_run(self, target: str, class_id: str) -> list[Binding]:
        """Return the bindings of the target's calls whose receiver may be of the class, whatever its arguments."""
        by_class, hierarchy = self._bindings.of(target), self._hierarchy
        classes = (cls for cls in hierarchy.candidates(by_class, class_id) if hierarchy.may_be(cls, class_id))
        return [binding for cls in classes for binding in by_class[cls]]

    def is_on_project_type(self, binding: Binding) -> bool:
        return self._store.declares(split_type(binding.receiver)[0])

    def _find_overridden(self, method_id: str) -> dict[str, str]:
        edges = sorted(self._store.above(method_id))
        found = {edge.target: edge.provenance for edge in edges if self._bindings.of(edge.target)}
        for edge in edges:
            for target, provenance in self._overridden.of(edge.target).items():
                found.setdefault(target, weakest(edge.provenance, provenance))
        return found | {edge.target: edge.provenance for edge in sorted(self._store.above_outside(method_id))}

    def _find_bindings(self, target: str) -> dict[str, list[Binding]]:
        return grouped((known_class(each.receiver), each) for each in sorted(self._store.dispatched_to(target)))
