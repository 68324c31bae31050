"""Decide whether the receiver of a call can be an instance of a given class."""

import re
from collections.abc import Collection
from functools import cache

from kg_action.graph.references import UNKNOWN_CLASS
from kg_action.store.graph_index import GraphIndex

OBJECT = "java.lang.Object"
_UPPER_BOUND = "? extends "
_ANY_CLASS = ""
# Trying this many classes one by one is quicker than looking up a class's subclasses.
_FEW_CLASSES = 32


@cache
def split_type(spelt: str) -> tuple[str, tuple[str, ...]]:
    """Split a spelt type into its class and its own type arguments. The id of a local class may hold `<init>`."""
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
    # The copies of a class stand in for each other, so nothing can be concluded from one.
    return _ANY_CLASS if cls in (UNKNOWN_CLASS, OBJECT) or "&" in cls or "@" in cls else cls


class Receivers:
    def __init__(self, index: GraphIndex) -> None:
        self._index = index
        self._verdicts: dict[tuple[str, str], bool] = {}
        self._ancestors: dict[str, set[str]] = {}
        self._possible: dict[str, set[str]] = {}

    def may_be(self, receiver: str, class_id: str) -> bool:
        """Say no only where the static type `receiver` rules the class and all its subclasses out."""
        if (receiver, class_id) not in self._verdicts:
            self._verdicts[receiver, class_id] = self._may_be(receiver, class_id)
        return self._verdicts[receiver, class_id]

    def candidates(self, classes: Collection[str], class_id: str) -> Collection[str]:
        """Narrow many receivers' known classes down to those for which `may_be` can say yes."""
        if len(classes) <= _FEW_CLASSES or "@" in class_id:
            return classes
        return sorted(cls for cls in (_ANY_CLASS, *self._types_of_instances(class_id)) if cls in classes)

    def is_subtype(self, class_id: str, other: str) -> bool:
        return other in self.ancestors_of(class_id)

    def _may_be(self, receiver: str, class_id: str) -> bool:
        cls, arguments = split_type(receiver)
        if known_class(receiver) == _ANY_CLASS or "@" in class_id:
            return True
        if not self.is_subtype(class_id, cls):
            return self.is_subtype(cls, class_id) or cls in self._types_of_instances(class_id)
        views = (split_type(view) for view in self._index.views_of(class_id))
        given = next((own for ancestor, own in views if ancestor == cls), ())
        return not any(map(self.are_distinct, arguments, given))

    def are_distinct(self, wanted: str, given: str) -> bool:
        """Compare the project's classes and the JDK's. A library's may be spelt in more than one way."""
        wanted_class, given_class = split_type(wanted.removeprefix(_UPPER_BOUND))[0], split_type(given)[0]
        if not all(self._is_known(each) for each in (wanted_class, given_class)):
            return False
        if wanted.startswith(_UPPER_BOUND):
            return self._index.declares(wanted_class) and not self.is_subtype(given_class, wanted_class)
        return wanted_class != given_class

    def _is_known(self, class_id: str) -> bool:
        return "@" not in class_id and (class_id.startswith("java.") or self._index.declares(class_id))

    def ancestors_of(self, class_id: str) -> set[str]:
        if class_id not in self._ancestors:
            found, queue = {class_id}, [class_id]
            for current in queue:
                found.update([edge.target for edge in self._index.above_outside(current)])
                for edge in self._index.above(current):
                    if edge.target in self._ancestors:
                        found |= self._ancestors[edge.target]
                    elif edge.target not in found:
                        found.add(edge.target)
                        queue.append(edge.target)
            self._ancestors[class_id] = found
        return self._ancestors[class_id]

    def _types_of_instances(self, class_id: str) -> set[str]:
        """Return every type that an instance of the class may have, through a subclass that adds an interface."""
        if class_id not in self._possible:
            below, queue = {class_id}, [class_id]
            for current in queue:
                new = {edge.source for edge in self._index.below(current)} - below
                below |= new
                queue += new
            self._possible[class_id] = set().union(*map(self.ancestors_of, queue))
        return self._possible[class_id]
