"""Find the ancestors of a class that declare a member, without asking each one of a deep hierarchy in turn."""

from collections import defaultdict
from collections.abc import Set
from itertools import filterfalse
from typing import cast

from kg_action.java.model.declared import DeclaredClass
from kg_action.java.model.types import ClassSymbol

_NONE: Set[DeclaredClass] = frozenset()


class Declarers:
    """Each answer is in the order of the class's ancestors, which starts with the class itself."""

    def __init__(self) -> None:
        self._indexed: set[ClassSymbol] = set()
        self._of_method: defaultdict[str, set[DeclaredClass]] = defaultdict(set)
        self._of_field: defaultdict[str, set[DeclaredClass]] = defaultdict(set)
        self._of_delegates: set[DeclaredClass] = set()

    def of_method(self, cls: ClassSymbol, name: str) -> list[DeclaredClass]:
        self._index(cls)
        return _among_ancestors(cls, self._of_method.get(name, _NONE))

    def of_field(self, cls: ClassSymbol, name: str) -> list[DeclaredClass]:
        self._index(cls)
        return _among_ancestors(cls, self._of_field.get(name, _NONE))

    def of_delegates(self, cls: ClassSymbol) -> list[DeclaredClass]:
        self._index(cls)
        return _among_ancestors(cls, self._of_delegates)

    def _index(self, cls: ClassSymbol) -> None:
        if cls in self._indexed:
            return
        new = list(filterfalse(self._indexed.__contains__, cls.ancestors))
        for owner in new:
            if type(owner) is DeclaredClass:
                for name in owner.methods:
                    self._of_method[name].add(owner)
                for name in owner.fields:
                    self._of_field[name].add(owner)
                if owner.delegates:
                    self._of_delegates.add(owner)
        self._indexed.update(new)


def _among_ancestors(cls: ClassSymbol, declarers: Set[DeclaredClass]) -> list[DeclaredClass]:
    if len(declarers) < 2:
        return list(filter(cls.ancestors.__contains__, declarers))
    return cast("list[DeclaredClass]", list(filter(declarers.__contains__, cls.ancestors)))
