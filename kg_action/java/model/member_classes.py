"""Hold the member classes of a class by name, sharing with its supertypes what it inherits from them (JLS 8.5).

A few classes are one dictionary. More are a tree, divided by the hashes of their names, of which a subclass copies only
the branches that it changes. So a class costs time and memory for what it declares, and not for what it inherits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar
from zlib import crc32

from kg_action.graph.flags import PRIVATE, PROTECTED, PUBLIC
from kg_action.java.model.lazy import lazy

_MOST_UNDIVIDED = 32
_BITS = 4  # Each level of the tree is divided by this many bits of the hash.
_BRANCHES = 1 << _BITS
_LEVELS = 32 // _BITS


class _Flagged(Protocol):
    flags: int


_Class = TypeVar("_Class", bound=_Flagged)


class MemberClasses(Generic[_Class]):
    """This never changes. It has either entries or branches."""

    def __init__(self, entries: Mapping[str, _Class], branches: Sequence[MemberClasses[_Class]] = ()) -> None:
        self._entries = entries
        self._branches = branches
        # Most look-ups are of a few classes, and are spared a call in Python.
        self.get: Callable[[str], _Class | None] = self._search if branches else entries.get

    def names_outside(self, seen: set[object]) -> Iterator[str]:
        """Yield the names, except those in parts that are shared with what an earlier call has added to `seen`."""
        if self not in seen:
            seen.add(self)
            yield from self._entries
            for branch in self._branches:
                yield from branch.names_outside(seen)

    def hiding(self, others: MemberClasses[_Class], level: int = 0) -> MemberClasses[_Class]:
        """Return these classes, and those of the others whose names are not among them."""
        if others is NO_CLASSES or others is self:
            return self
        if self is NO_CLASSES:
            return others
        if not self._branches and not others._branches:
            return index_classes({**others._entries, **self._entries}, level)
        if others not in self._unions:
            pairs = zip(self._divided(level), others._divided(level), strict=True)
            self._unions[others] = MemberClasses({}, [own.hiding(other, level + 1) for own, other in pairs])
        return self._unions[others]

    @lazy
    def inherited_in_package(self) -> MemberClasses[_Class]:
        kept = {name: cls for name, cls in self._entries.items() if not cls.flags & PRIVATE}
        return self._reduced_to(kept, [branch.inherited_in_package for branch in self._branches])

    @lazy
    def inherited_elsewhere(self) -> MemberClasses[_Class]:
        kept = {name: cls for name, cls in self._entries.items() if cls.flags & (PUBLIC | PROTECTED)}
        return self._reduced_to(kept, [branch.inherited_elsewhere for branch in self._branches])

    @lazy
    def _unions(self) -> dict[MemberClasses[_Class], MemberClasses[_Class]]:
        """Remember the answers of `hiding`, since many classes may have the same two large supertypes."""
        return {}

    def _reduced_to(self, entries: dict[str, _Class], branches: list[MemberClasses[_Class]]) -> MemberClasses[_Class]:
        if len(entries) == len(self._entries) and branches == list(self._branches):
            return self
        return MemberClasses(entries, branches) if entries or branches else NO_CLASSES

    def _divided(self, level: int) -> Sequence[MemberClasses[_Class]]:
        return self._branches or _divide(self._entries, level)

    def _search(self, name: str) -> _Class | None:
        part, bits = self, _hash(name)
        while part._branches:
            part, bits = part._branches[bits % _BRANCHES], bits >> _BITS
        return part._entries.get(name)


NO_CLASSES: MemberClasses[Any] = MemberClasses({})


def index_classes(classes: Mapping[str, _Class], level: int = 0) -> MemberClasses[_Class]:
    if len(classes) > _MOST_UNDIVIDED and level < _LEVELS:
        return MemberClasses({}, _divide(classes, level))
    return MemberClasses(classes) if classes else NO_CLASSES


def _divide(classes: Mapping[str, _Class], level: int) -> list[MemberClasses[_Class]]:
    shares: list[dict[str, _Class]] = [{} for _ in range(_BRANCHES)]
    for name, cls in classes.items():
        shares[(_hash(name) >> level * _BITS) % _BRANCHES][name] = cls
    return [index_classes(share, level + 1) for share in shares]


def _hash(name: str) -> int:
    """Unlike Python's own hash, this makes every run do the same work."""
    return crc32(name.encode(errors="replace"))
