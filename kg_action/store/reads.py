"""Note which keys some work reads. Its result holds until an edit changes one of them."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

from kg_action.java.model.traversal import parents_first

_Argument = TypeVar("_Argument", bound=Hashable)
_Value = TypeVar("_Value")


class Keys(tuple[int, ...]):
    """A tuple of keys that is hashed by identity, so that noting it again takes no time however long it is."""

    __slots__ = ()
    __hash__ = object.__hash__
    __eq__ = object.__eq__


class Reads:
    def __init__(self) -> None:
        self.keys: set[int] = set()
        self.shared: set[Keys] = set()  # These were read by work that is remembered.

    @property
    def count(self) -> int:
        return len(self.keys) + len(self.shared)

    def forget(self) -> None:
        """Call this only outside `during`."""
        self.keys, self.shared = set(), set()

    def during(self, work: Callable[[_Argument], _Value], argument: _Argument) -> tuple[_Value, Keys]:
        """Return the result of some work with the keys that it read. Those do not count for the work around it."""
        around = self.keys, self.shared
        self.keys, self.shared = set(), set()
        try:
            value = work(argument)
            self.keys.update(*self.shared)
            return value, Keys(self.keys)
        finally:
            self.keys, self.shared = around

    def into(self, other: "Reads", work: Callable[[], _Value]) -> _Value:
        """Like `during`, for work that is done in many steps. Each adds its keys to `other`."""
        around = self.keys, self.shared
        self.keys, self.shared = other.keys, other.shared
        try:
            return work()
        finally:
            self.keys, self.shared = around

    def cache(self, work: Callable[..., _Value]) -> Callable[..., _Value]:
        """Give a function of any number of arguments a `Memo`."""
        of = Memo[tuple[Any, ...], _Value](self, lambda arguments: work(*arguments)).of
        return lambda *arguments: of(arguments)


class Memo(Generic[_Argument, _Value]):
    """A memo keeps a function's results, and notes for each caller the keys that the function read.

    Whatever is worked out from the store and then shared must be kept in one of these, or later work would miss keys.
    """

    def __init__(self, reads: Reads, work: Callable[[_Argument], _Value]) -> None:
        self._reads = reads
        self._work = work
        self._known: dict[_Argument, tuple[_Value, Keys]] = {}

    def of(self, argument: _Argument) -> _Value:
        value, keys = self._known.get(argument) or self._find(argument)
        self._reads.shared.add(keys)
        return value

    def _find(self, argument: _Argument) -> tuple[_Value, Keys]:
        found = self._known[argument] = self._reads.during(self._work, argument)
        return found


class InheritedMemo(Memo[str, _Value]):
    """A memo for a function whose result for a type or a method is built from its results for the parents.

    It starts at the top, so a deep hierarchy needs no deep recursion. In a cycle, a parent gives `in_cycle`.
    """

    def __init__(
        self, reads: Reads, work: Callable[[str], _Value], parents: Callable[[str], Iterable[str]], in_cycle: _Value
    ) -> None:
        super().__init__(reads, work)
        self._parents = parents
        self._in_cycle = in_cycle, Keys()
        self._is_filling = False

    def _find(self, argument: str) -> tuple[_Value, Keys]:
        if self._is_filling:
            return self._in_cycle
        self._is_filling = True
        try:
            is_known = self._known.__contains__
            is_next = all(map(is_known, self._parents(argument)))
            for each in [argument] if is_next else parents_first(argument, self._parents, is_known):
                super()._find(each)
        finally:
            self._is_filling = False
        return self._known[argument]
