"""Order classes after their supertypes, without the recursion that a deep hierarchy would overflow."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_T = TypeVar("_T")


def parents_first(start: _T, parents_of: Callable[[_T], Iterable[_T]], is_done: Callable[[_T], bool]) -> Iterator[_T]:
    """Yield `start` and all above it that is not done. Only in a cycle does anything come before one of its parents."""
    seen = {start}
    stack = [(start, iter(parents_of(start)))]
    while stack:
        for parent in stack[-1][1]:
            if parent not in seen and not is_done(parent):
                seen.add(parent)
                stack.append((parent, iter(parents_of(parent))))
                break
        else:
            yield stack.pop()[0]
