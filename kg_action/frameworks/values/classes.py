"""Ask about the hierarchy in the order, and the terms, that frameworks use."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from kg_action.graph import ids
from kg_action.graph.model import EXTENDS, METHOD, TYPE_KINDS, Node
from kg_action.store.graph_index import GraphIndex
from kg_action.store.receivers import Receivers, split_type

_PACKAGE = re.compile(r"\A(?:[a-z]\w*\.)+")


@cache
def spellings(names: tuple[str, ...]) -> frozenset[str]:
    """A file with a wildcard import knows a library's class only without its package, as in `Suite.SuiteClasses`."""
    return frozenset((*names, *map(simple_name, names), *(_PACKAGE.sub("", name) for name in names)))


def simple_name(class_id: str) -> str:
    return ids.type_name(split_type(class_id)[0])


def in_package(package: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{package}.{name}" for name in names)


def class_around(node: Node) -> str:
    """A type is its own."""
    return node.id if node.kind in TYPE_KINDS else ids.owner_of(node.id)


class Classes:
    def __init__(self, index: GraphIndex) -> None:
        self._index = index
        self.receivers = Receivers(index)
        self._lineages: dict[str, list[str]] = {}
        self._seen: set[str] = set()
        self._seen_by_name: defaultdict[str, list[str]] = defaultdict(list)

    def lineage(self, class_id: str) -> list[str]:
        """Return a class, then its interfaces with theirs, then its superclass likewise, as Spring searches them."""
        if class_id not in self._lineages:
            found: dict[str, None] = {}
            waiting = [class_id]
            while waiting:
                if (current := waiting.pop()) not in found:
                    found[current] = None
                    edges = sorted(self._index.above(current), key=lambda edge: edge.relation == EXTENDS)
                    waiting += [edge.target for edge in reversed(edges)]
            self._lineages[class_id] = list(found)
        return self._lineages[class_id]

    def at_or_below(self, node_id: str) -> list[str]:
        """Return a type with all its subtypes, or a method with all its overrides."""
        found, queue = {node_id}, [node_id]
        for current in queue:
            new = sorted({edge.source for edge in self._index.below(current)} - found)
            found.update(new)
            queue += new
        return queue

    def is_one_of(self, spelt: str, names: tuple[str, ...]) -> bool:
        """Say whether a type is one of the named classes, or is below one."""
        ancestors = self.receivers.ancestors_of(split_type(spelt)[0])
        for each in ancestors - self._seen:  # The classes of a deep hierarchy share most of their ancestors.
            self._seen.add(each)
            self._seen_by_name[ids.qualified_name(each)].append(each)
        return any(not ancestors.isdisjoint(self._seen_by_name.get(name, ())) for name in spellings(names))

    def methods(self, class_id: str, names: Collection[str] | None = None) -> list[Node]:
        """Return the methods that a class declares or inherits, without those that it overrides."""
        members = (
            member for cls in self.lineage(class_id) if self._index.declares(cls) for member in self._index.members(cls)
        )
        methods = [each for each in members if each.kind == METHOD and (names is None or each.name in names)]
        hidden = {edge.target for method in methods for edge in self._index.above(method.id)}
        return [method for method in methods if method.id not in hidden and not ids.is_library_member(method.id)]

    def declarations_of(self, method_id: str, class_id: str) -> list[str]:
        """Return a method with those that it overrides, in the order of the class's lineage."""
        places = {cls: place for place, cls in enumerate(self.lineage(class_id))}
        above = [each for each in self._index.overridden(method_id) if ids.owner_of(each) in places]
        return [method_id, *sorted(above, key=lambda each: places[ids.owner_of(each)])]
