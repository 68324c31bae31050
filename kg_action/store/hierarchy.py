"""Relate types and methods to those above and below them, and say what the receiver of a call can be."""

import re
from collections.abc import Collection
from functools import cache
from typing import Literal, NamedTuple

from kg_action.graph import ids
from kg_action.graph.model import EXTENDS, EXTRACTED, METHOD, Node, weakest
from kg_action.graph.references import UNKNOWN_CLASS
from kg_action.store.reads import InheritedMemo, Memo
from kg_action.store.store import Store

OBJECT = "java.lang.Object"
UPPER_BOUND = "? extends "
_ANY_CLASS = ""
_PACKAGE = re.compile(r"\A(?:[a-z]\w*\.)+")
# Trying this many classes one by one is quicker than looking up a class's subclasses.
_FEW_CLASSES = 32


@cache
def split_type(spelt: str) -> tuple[str, tuple[str, ...]]:
    """Split a spelt type into its class and its own type arguments. The id of a local class may hold `<init>`."""
    if "<" not in spelt:
        return spelt, ()
    pieces, depth = [""], 0
    for part in re.split(r"(<init>|[<>(),])", spelt):
        depth -= part in (">", ")")
        if (part in ("<", ">") and depth == 0) or (part == "," and depth == 1 and len(pieces) > 1):
            pieces.append("")
        else:
            pieces[-1] += part
        depth += part in ("<", "(")
    return pieces[0], tuple(pieces[1:-1])


def known_class(receiver: str) -> str:
    """Return the class of a receiver's type, or an empty name if it rules nothing out."""
    cls = split_type(receiver)[0]
    return _ANY_CLASS if cls in (UNKNOWN_CLASS, OBJECT) or "&" in cls or ids.is_copy(cls) else cls


def simple_name(spelt: str) -> str:
    return ids.type_name(split_type(spelt)[0])


@cache
def spellings(names: tuple[str, ...]) -> frozenset[str]:
    """A file with a wildcard import knows a library's class only without its package, as in `Suite.SuiteClasses`."""
    return frozenset((*names, *map(simple_name, names), *(_PACKAGE.sub("", name) for name in names)))


class Relative(NamedTuple):
    id: str
    via: str  # This is the relative before it on the way.
    provenance: str  # This is the weakest on the way.


class Hierarchy:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._ancestors = InheritedMemo(store.reads, self._find_ancestors, self.parents, frozenset[str]())
        self._names = InheritedMemo(store.reads, self._find_names, self.parents, frozenset[str]())
        self._outside = InheritedMemo(store.reads, self._find_overridden_outside, self.parents, dict[str, str]())
        self._lineages = Memo(store.reads, self._find_lineage)
        self._descendants = Memo[str, list[str]](
            store.reads, lambda top: [top, *(each.id for each in self.relatives(top, "below"))]
        )
        self._instance_types = Memo(store.reads, self._find_instance_types)
        self._verdicts = Memo(store.reads, self._may_be)

    def parents(self, node_id: str) -> list[str]:
        return [edge.target for edge in self._store.above(node_id)]

    def relatives(self, node_id: str, direction: Literal["above", "above and outside", "below"]) -> list[Relative]:
        """Return the types or methods that are above or below one, nearest first."""
        store, found, seen = self._store, [Relative(node_id, "", EXTRACTED)], {node_id}
        for current, _, so_far in found:
            edges = sorted(store.below(current) if direction == "below" else store.above(current))
            for edge in [*edges, *store.above_outside(current)] if direction == "above and outside" else edges:
                if (relative := edge.source if direction == "below" else edge.target) not in seen:
                    seen.add(relative)
                    found.append(Relative(relative, current, weakest(so_far, edge.provenance)))
        return found[1:]

    def all_above(self, node_id: str) -> list[str]:
        """Return the project's supertypes of a type, or the methods that a method overrides, nearest first."""
        return [each.id for each in self.relatives(node_id, "above")]

    def at_or_below(self, node_id: str) -> list[str]:
        """Return a type with all its subtypes, or a method with all its overrides."""
        return self._descendants.of(node_id)

    def ancestors_of(self, class_id: str) -> frozenset[str]:
        """Return a class with all its supertypes, in the project and outside it."""
        return self._ancestors.of(class_id)

    def lineage(self, class_id: str) -> list[str]:
        """Return a class, then its interfaces with theirs, then its superclass likewise, as Spring searches them."""
        return self._lineages.of(class_id)

    def is_subtype(self, class_id: str, other: str) -> bool:
        return other in self._ancestors.of(class_id)

    def is_below(self, class_id: str, other: str) -> bool:
        return class_id != other and other in self._ancestors.of(class_id)

    def is_one_of(self, spelt: str, names: tuple[str, ...]) -> bool:
        """Say whether a type is one of the named classes, or is below one."""
        return not self._names.of(split_type(spelt)[0]).isdisjoint(spellings(names))

    def overridden_outside(self, method_id: str) -> dict[str, str]:
        """Map the JDK's and libraries' methods that one overrides, also through its parents, to their provenance."""
        return self._outside.of(method_id)

    def methods(self, class_id: str, names: Collection[str] | None = None) -> list[Node]:
        """Return the methods that a class declares or inherits, without those that it overrides."""
        store = self._store
        methods = [
            each
            for cls in self.lineage(class_id)
            if store.declares(cls)
            for each in store.members(cls)
            if (names is None or each.name in names) and each.kind == METHOD
        ]
        hidden = {parent for method in methods for parent in self.parents(method.id)}
        return [method for method in methods if method.id not in hidden and not ids.is_library_member(method.id)]

    def declarations_of(self, method_id: str, class_id: str) -> list[str]:
        """Return a method with those that it overrides, in the order of the class's lineage."""
        if not (above := self.all_above(method_id)):
            return [method_id]
        places = {cls: place for place, cls in enumerate(self.lineage(class_id))}
        known = {each: places[owner] for each in above if (owner := self._store.node(each).owner) in places}
        return [method_id, *sorted(known, key=known.__getitem__)]

    def may_be(self, receiver: str, class_id: str) -> bool:
        """Say no only where the static type `receiver` rules the class and all its subclasses out."""
        return self._verdicts.of((receiver, class_id))

    def candidates(self, classes: Collection[str], class_id: str) -> Collection[str]:
        """Narrow many receivers' known classes down to those for which `may_be` can say yes."""
        if len(classes) <= _FEW_CLASSES or ids.is_copy(class_id):
            return classes
        return sorted(cls for cls in (_ANY_CLASS, *self._instance_types.of(class_id)) if cls in classes)

    def are_distinct(self, wanted: str, given: str) -> bool:
        """Compare type arguments among the project's classes and the JDK's. A library's has several spellings."""
        wanted_class, given_class = split_type(wanted.removeprefix(UPPER_BOUND))[0], split_type(given)[0]
        if not all(self._is_known(each) for each in (wanted_class, given_class)):
            return False
        # Code that is generic in a part of an argument mostly got its object by an unchecked cast.
        if UPPER_BOUND in wanted:
            return self._store.declares(wanted_class) and not self.is_subtype(given_class, wanted_class)
        return wanted_class != given_class

    def _may_be(self, question: tuple[str, str]) -> bool:
        receiver, class_id = question
        cls, arguments = split_type(receiver)
        # The copies of a class stand in for each other, so nothing can be concluded from one.
        if known_class(receiver) == _ANY_CLASS or ids.is_copy(class_id):
            return True
        if not self.is_subtype(class_id, cls):
            return self.is_subtype(cls, class_id) or cls in self._instance_types.of(class_id)
        views = map(split_type, self._store.views_of(class_id) if arguments else ())
        given = next((own for ancestor, own in views if ancestor == cls), ())
        # `Object` is what a cast or a free type variable gives, whatever the object's own argument is.
        return not any(self.are_distinct(one, own) for one, own in zip(arguments, given, strict=False) if one != OBJECT)

    def _is_known(self, class_id: str) -> bool:
        return not ids.is_copy(class_id) and (class_id.startswith("java.") or self._store.declares(class_id))

    def _find_ancestors(self, class_id: str) -> frozenset[str]:
        own = [class_id, *(edge.target for edge in self._store.above_outside(class_id))]
        return frozenset(own).union(*map(self._ancestors.of, self.parents(class_id)))

    def _find_names(self, class_id: str) -> frozenset[str]:
        """Return the ancestors by qualified name, which all copies of a class share."""
        own = [ids.qualified_name(class_id) if ids.is_copy(class_id) else class_id]
        own += [edge.target for edge in self._store.above_outside(class_id)]
        return frozenset(own).union(*map(self._names.of, self.parents(class_id)))

    def _find_overridden_outside(self, method_id: str) -> dict[str, str]:
        found = {edge.target: edge.provenance for edge in sorted(self._store.above_outside(method_id))}
        for parent in sorted(self.parents(method_id)):
            found |= self._outside.of(parent)
        return found

    def _find_lineage(self, class_id: str) -> list[str]:
        found: dict[str, None] = {}
        waiting = [class_id]
        while waiting:
            if (current := waiting.pop()) not in found:
                found[current] = None
                edges = sorted(self._store.above(current), key=lambda edge: edge.relation == EXTENDS)
                waiting += [edge.target for edge in reversed(edges)]
        return list(found)

    def _find_instance_types(self, class_id: str) -> set[str]:
        """Return every type that an instance of the class may have, through a subclass that adds an interface."""
        return set().union(*map(self._ancestors.of, self.at_or_below(class_id)))
