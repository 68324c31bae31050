"""Say which calls may run a member. Every command, and the comment, takes its callers from here."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.graph import ids
from kg_action.graph.model import CALLS, EXTRACTED, OVERRIDES, Edge, weakest
from kg_action.graph.references import ON_THIS, SUPER, Binding, Places, call_edges
from kg_action.java.model.traversal import parents_first
from kg_action.store.graph_index import GraphIndex
from kg_action.store.receivers import Receivers, known_class, split_type

# A call reaches a member in one of these ways.
DIRECT = "direct"
DISPATCH = "dispatch"  # It names a method that the member overrides, on a type of the project.
OUTSIDE = "outside"  # It is made on a type of the JDK or a library, which any number of other classes have too.


class Calls(NamedTuple):
    """These are the calls that name `target`, and reach the member in one way."""

    target: str
    way: str
    found: list[tuple[Binding, Places]]
    provenance: str = EXTRACTED  # This says how sure it is that the member overrides the target.

    def edges(self, *, implicit: bool) -> list[Edge]:
        return call_edges(each for each in self.found if each[0].is_implicit is implicit)


class Dispatch:
    def __init__(self, index: GraphIndex) -> None:
        self._index = index
        self._receivers = Receivers(index)
        self._known_overridden: dict[str, dict[str, str]] = {}
        self._known_calls: dict[str, dict[str, dict[Binding, list[tuple[str, int]]]]] = {}

    def incoming(self, member_id: str, runs_on: str | None = None) -> Iterator[Calls]:
        """Yield the direct calls, and then those of each method that the member overrides.

        `runs_on` leaves out the calls whose receiver cannot be an instance of that class.
        """
        index = self._index
        yield Calls(member_id, DIRECT, self._on(runs_on, index.references_to(member_id, CALLS)))
        owner = runs_on or ids.owner_of(member_id)
        for target, provenance in self.overridden(member_id).items():
            found = self._virtual(target, provenance, owner)
            if not ids.is_library_member(target):
                yield Calls(target, DISPATCH, found, provenance)
            else:
                yield Calls(target, DISPATCH, [each for each in found if self._is_on_project_type(each[0])], provenance)
                yield Calls(
                    target, OUTSIDE, [each for each in found if not self._is_on_project_type(each[0])], provenance
                )

    def narrows(self, class_id: str, caller_id: str) -> bool:
        """Say whether an instance of the class is a special case of the objects that the caller runs on."""
        owner = ids.owner_of(caller_id)
        return class_id != owner and self._receivers.is_subtype(class_id, owner)

    def overridden(self, method_id: str) -> dict[str, str]:
        """Map the overridden methods through which this one may run, nearest first, to the provenance of that.

        A method that is only called through `super` is left out, so that a long line of overrides costs little.
        """
        index, known = self._index, self._known_overridden

        def above(method: str) -> list[Edge]:
            return sorted(edge for edge in index.above(method) if edge.relation == OVERRIDES)

        if method_id not in known:
            for method in parents_first(
                method_id, lambda each: [edge.target for edge in above(each)], known.__contains__
            ):
                edges = above(method)
                found = {edge.target: edge.provenance for edge in edges if self._virtual_calls(edge.target)}
                for edge in edges:
                    for target, provenance in known.get(edge.target, {}).items():
                        found.setdefault(target, weakest(edge.provenance, provenance))
                known[method] = found | index.overridden_outside([method])
        return known[method_id]

    def candidate_calls(self, target: str, class_id: str) -> list[tuple[Binding, Places]]:
        """Return the calls of `target` that may run an override, less some whose receiver cannot be of the class."""
        by_class = self._virtual_calls(target)
        return [each for cls in self._receivers.candidates(by_class, class_id) for each in by_class[cls].items()]

    def _virtual_calls(self, target: str) -> dict[str, dict[Binding, list[tuple[str, int]]]]:
        """Group the calls by the receiver's class and their binding, since each override asks about the same ones."""
        if target not in self._known_calls:
            by_class = self._known_calls[target] = {}
            for binding, places in self._index.references_to(target, CALLS):
                # `super.total()` runs exactly the method that it names, and never an override (JLS 15.12.4.4).
                if binding.may_run_an_override:
                    by_class.setdefault(known_class(binding.receiver), {}).setdefault(binding, []).extend(places)
        return self._known_calls[target]

    def _virtual(self, target: str, provenance: str, runs_on: str) -> list[tuple[Binding, Places]]:
        found = self._on(runs_on, self.candidate_calls(target, runs_on))
        if provenance == EXTRACTED:
            return found
        return [(each._replace(provenance=weakest(each.provenance, provenance)), places) for each, places in found]

    def _on(self, class_id: str | None, found: list[tuple[Binding, Places]]) -> list[tuple[Binding, Places]]:
        if class_id is None:
            return found
        may_be = self._receivers.may_be
        kept = []
        for binding, places in found:
            if binding.dispatch == SUPER:  # The object is the caller's own, and not just any of the superclass.
                places = [place for place in places if may_be(ids.owner_of(place[0]), class_id)]
            if places and may_be(binding.receiver, class_id):
                kept.append((binding, places))
        return kept

    def _is_on_project_type(self, binding: Binding) -> bool:
        return self._index.declares(split_type(binding.receiver)[0])


def is_on_own_object(binding: Binding) -> bool:
    return binding.dispatch in (ON_THIS, SUPER)


def callers_of(index: GraphIndex, member_id: str) -> set[str]:
    ways = (calls for calls in Dispatch(index).incoming(member_id) if calls.way != OUTSIDE)
    return {source for calls in ways for _, places in calls.found for source, _ in places}
