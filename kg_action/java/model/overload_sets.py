"""Hold the methods that one call could mean, and find the few of very many that could take its arguments."""

from __future__ import annotations

from collections.abc import Sequence

from kg_action.graph.flags import PUBLIC, STATIC, VARARGS
from kg_action.java.model.declared import MethodSymbol
from kg_action.java.model.lazy import lazy
from kg_action.java.model.types import ClassType, Type


class OverloadSet:
    """Sets are compared by identity, so that a set of any size is a cheap key."""

    def __init__(self, methods: Sequence[MethodSymbol]) -> None:
        self.methods = methods
        self._by_count: dict[int, OverloadSet] = {}

    def taking(self, count: int) -> OverloadSet:
        found = self._by_count.get(count)
        if found is None:
            methods = [each for each in self.methods if each.arity == count or takes(each, count)]
            found = self._by_count[count] = self if len(methods) == len(self.methods) else OverloadSet(methods)
        return found

    @lazy
    def static(self) -> OverloadSet:
        return OverloadSet([each for each in self.methods if each.flags & STATIC])

    @lazy
    def are_public(self) -> bool:
        return all(each.flags & PUBLIC for each in self.methods)

    @lazy
    def by_parameters(self) -> dict[tuple[Type, ...], MethodSymbol]:
        return {each.parameters: each for each in reversed(self.methods)}

    @lazy
    def _by_parameter(self) -> dict[int, dict[str | None, list[int]]]:
        return {}

    def that_may_take(self, position: int, argument: ClassType) -> list[MethodSymbol]:
        """Leave out the methods that want, at that position, a class of the project that the argument is not."""
        if position not in self._by_parameter:
            index = self._by_parameter[position] = {}
            for place, method in enumerate(self.methods):
                wanted = None if method.flags & VARARGS else method.erased[position]
                name = wanted.cls.name if type(wanted) is ClassType and wanted.cls.is_in_project else None
                index.setdefault(name, []).append(place)
        index = self._by_parameter[position]
        names = {None, *[ancestor.name for ancestor in argument.cls.ancestors]}
        return [self.methods[place] for place in sorted([place for name in names for place in index.get(name, ())])]


def takes(method: MethodSymbol, count: int) -> bool:
    return method.arity == count or (bool(method.flags & VARARGS) and count >= method.arity - 1)
