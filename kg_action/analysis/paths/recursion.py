"""Remember work that may lead back to itself, so that no answer depends on which question came first."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")
_DEEPEST = 24


class Recursion(Generic[_Value]):
    """A result for which a cycle or the depth cut something off holds only until the outermost work ends."""

    def __init__(self, cut_off: _Value) -> None:
        self._cut_off = cut_off
        self._whole: dict[Hashable, _Value] = {}
        self._partial: dict[Hashable, _Value] = {}
        self._depth = self._cuts = 0

    def of(self, key: Hashable, work: Callable[[], _Value]) -> _Value:
        if key in self._whole:
            return self._whole[key]
        if key in self._partial or self._depth == _DEEPEST:
            self._cuts += 1
            return self._partial.get(key, self._cut_off)
        cuts, self._partial[key] = self._cuts, self._cut_off
        self._depth += 1
        try:
            value = self._partial[key] = work()
        finally:
            self._depth -= 1
            if not self._depth:
                self._partial.clear()
        if cuts == self._cuts:
            self._whole[key] = value
        return value
