"""Pair the entry points of the base with those of the head: by their trigger, or else by the method that they run."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property

from kg_action.analysis.changes import Change
from kg_action.analysis.entry_points import line_of
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import Node
from kg_action.store.files import grouped

Pair = tuple[EntryPoint | None, EntryPoint | None]


class Triggers:
    def __init__(self, changes: Sequence[Change], successors: Mapping[str, Node], *, base: View, head: View) -> None:
        self._changes = changes
        self._successors = successors
        self._base = base
        self._head = head

    def pairs(self, *kinds: str) -> list[Pair]:
        """What was added has no first part, and what was removed no second."""
        return [(old, new) for old, new in self._all if (each := old or new) and each.kind in kinds]

    @property
    def differing(self) -> list[Pair]:
        return [(old, new) for old, new in self._all if not (old and new and old.trigger == new.trigger)]

    def may_differ(self, old: EntryPoint, new: EntryPoint) -> bool:
        """Say whether anything changed that the annotations of a handler may come from."""
        lineage = self._head.hierarchy.lineage(self._head.store.node(new.member).owner)
        return old.member != new.member or self._has_new_values or not self._changed_types.isdisjoint(lineage)

    @cached_property
    def _changed_types(self) -> set[str]:
        return {node.id if node.is_type else node.owner for node, _, is_in_body in self._changes if not is_in_body}

    @cached_property
    def _has_new_values(self) -> bool:
        return any(node.is_constant or node.kind == "annotation" for node, _, _ in self._changes)

    @cached_property
    def _all(self) -> list[Pair]:
        if not self._changes and self._base.wiring.xml_digest == self._head.wiring.xml_digest:
            return []
        old, new = (list(view.wiring.application_entry_points) for view in (self._base, self._head))

        def method(entry: EntryPoint) -> Hashable:
            successor = self._successors.get(entry.member)
            return entry.kind, successor.id if successor else entry.member, entry.served_by

        found = [
            *_take_pairs(old, new, lambda each: (method(each), each.trigger)),
            *_take_pairs(old, new, lambda each: (each.kind, each.trigger)),
            # A member's lambdas are numbered anew with each edit, so their numbers pair nothing.
            *_take_pairs(old, new, lambda each: id(each) if each.function else method(each)),
        ]
        return [*found, *((each, None) for each in old), *((None, each) for each in new)]


def place_of(view: View, entry: EntryPoint) -> Node:
    return view.store.node(entry.member)._replace(line=line_of(view, entry))


def _take_pairs(old: list[EntryPoint], new: list[EntryPoint], key: Callable[[EntryPoint], Hashable]) -> Iterator[Pair]:
    """Remove from both lists those that have a partner of the same key."""
    waiting, left = grouped((key(each), each) for each in reversed(new)), []
    for entry in old:
        if partners := waiting.get(key(entry)):
            yield entry, partners.pop()
        else:
            left.append(entry)
    unpaired = {id(each) for group in waiting.values() for each in group}
    old[:], new[:] = left, [each for each in new if id(each) in unpaired]
