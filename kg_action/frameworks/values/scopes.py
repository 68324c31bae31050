"""Find what is visible from a file, as `code.is_visible_from` defines it, without looking at what is not."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from kg_action.frameworks.values.code import Code

_Index = TypeVar("_Index")
_Item = TypeVar("_Item")
_Scope = tuple[str, str]
_EVERYTHING: _Scope = ("everything", "")
_APPLICATION: _Scope = ("application", "")


class Scopes(Generic[_Index]):
    """A scope is the application, the tests in a folder, or the tests below one. Each is indexed when first needed."""

    def __init__(
        self, code: Code, items_by_file: Iterable[tuple[str, _Item]], make_index: Callable[[list[_Item]], _Index]
    ) -> None:
        self._code = code
        items: defaultdict[_Scope, list[_Item]] = defaultdict(list)
        for path, item in items_by_file:
            for scope in _scopes_holding(folder_of_test(code, path)):
                items[scope].append(item)
        self._filled = set(items)
        self._index_of = lru_cache(maxsize=None)(lambda scope: make_index(items[scope]))

    def seen_from(self, source: str) -> list[_Index]:
        """Return the indexes of the items to which a framework may lead from the file."""
        return self._indexes((_APPLICATION, *_tests_around(folder_of_test(self._code, source))))

    def seeing(self, target: str) -> list[_Index]:
        """Return the indexes of the items from which a framework may lead to the file."""
        return self._indexes(_tests_around(folder_of_test(self._code, target)) or (_EVERYTHING,))

    def _indexes(self, scopes: Iterable[_Scope]) -> list[_Index]:
        return [self._index_of(scope) for scope in scopes if scope in self._filled]


def folder_of_test(code: Code, path: str) -> str:
    """Return a test's folder with a final slash, and nothing for other files. It alone decides what is visible."""
    return path.rpartition("/")[0] + "/" if code.is_test(path) else ""


@lru_cache(maxsize=2**12)
def _scopes_holding(folder: str) -> tuple[_Scope, ...]:
    if not folder:
        return _EVERYTHING, _APPLICATION
    return _EVERYTHING, ("in", folder), *(("below", each) for each in _down_to(folder)[:-1])


@lru_cache(maxsize=2**12)
def _tests_around(folder: str) -> tuple[_Scope, ...]:
    return (("below", folder), *(("in", each) for each in _down_to(folder))) if folder else ()


def _down_to(folder: str) -> list[str]:
    return [folder[: place + 1] for place, character in enumerate(folder) if character == "/"]
