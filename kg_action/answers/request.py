"""A question's options, the same from the command line and from MCP."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import NamedTuple, TypeVar

from kg_action.analysis.view import View
from kg_action.answers.answer import Row
from kg_action.errors import UserError
from kg_action.settings import ENTRY_KINDS, compile_globs
from kg_action.store.files import grouped

TEST_CHOICES = ("include", "exclude", "only")
BY_CHOICES = ("class", "package", "module")
_Item = TypeVar("_Item")
_LONGEST_TEXT = 2000
_MOST_WILDCARDS = 8


class Request(NamedTuple):
    query: str  # This is a command's name.
    symbol: str | None = None  # For `search` these are the words, and for `unused` the scope.
    tests: str = "include"
    path: str | None = None
    direct: bool = False
    depth: int | None = None
    base: str | None = None
    cursor: str | None = None
    kind: str | None = None  # Commas part several.
    target: str | None = None  # `path` leads from the symbol to this one.
    by: str | None = None
    all: bool = False  # What is only counted by default is listed too.
    takes_all: bool = False  # A runner cannot choose among several declarations, so it gets the tests of them all.
    is_first_page: bool = False  # Nothing will be read of the answer but its first page.

    @property
    def kinds(self) -> Collection[str]:
        return ENTRY_KINDS if self.kind is None else [each.strip() for each in self.kind.split(",")]

    def checked(self) -> "Request":
        for name in ("symbol", "target", "path", "base", "cursor"):
            if len(getattr(self, name) or "") > _LONGEST_TEXT:
                raise UserError(f"{name} is longer than {_LONGEST_TEXT:,} characters", "give a single one")
            if re.search("[\0\ud800-\udc7f\udd00-\udfff]", getattr(self, name) or ""):
                raise UserError(f"{name} holds a NUL or half of a surrogate pair", "give plain text")
        if self.base and self.symbol:
            raise UserError("both a symbol and a base were given", "give one of them")
        if self.query == "search" and not (self.symbol or "").strip():
            raise UserError("no words were given", "say what the code does, as in `sends the reminder mail`")
        if not self.base and not (self.symbol or "").strip() and self.query not in ("entry-points", "unused"):
            alternative = ", or a base revision" if self.query in ("impact", "tests") else ""
            raise UserError("no symbol was given", f"give one such as `Cart.total` or `Cart.java:120`{alternative}")
        if self.query == "path" and not (self.target or "").strip():
            raise UserError(
                "no end of the path was given", "give `from` and `to`, such as `POST /orders` and `Cart.total`"
            )
        if self.by not in (None, *BY_CHOICES):
            raise UserError(f"by is {str(self.by)[:80]!r}", f"choose from {', '.join(BY_CHOICES)}")
        if self.tests not in TEST_CHOICES:
            raise UserError(f"tests is {self.tests!r}", f"choose from {', '.join(TEST_CHOICES)}")
        if not set(ENTRY_KINDS).issuperset(self.kinds):
            raise UserError(f"kind is {str(self.kind)[:80]!r}", f"choose from {', '.join(ENTRY_KINDS)}")
        if self.depth is not None and self.depth < 1:
            raise UserError(f"depth is {self.depth}", "give 1 or more, or leave it out to follow every call")
        if (self.path or "").count("*") > _MOST_WILDCARDS:
            raise UserError(f"path has more than {_MOST_WILDCARDS} stars", "give a folder or a simpler glob")
        return self


class RowFilter:
    """Applies `tests` and `path`, and counts what they hide so that the answer can say so."""

    def __init__(self, view: View, request: Request) -> None:
        self._is_test = view.is_test
        self._request = request
        self._pattern = compile_globs([request.path, f"**/{request.path}"]) if request.path else None
        self._is_active = self._pattern is not None or request.tests != "include"
        self.shows: Callable[[str], bool] = cache(self._decide) if self._is_active else lambda _: True
        self.hidden = 0

    def apply(self, rows: Iterable[Row]) -> list[Row]:
        rows = list(rows)
        if not self._is_active:
            return rows
        shown = [row for row in rows if self.shows(row.node.file)]
        self.hidden += len(rows) - len(shown)
        return shown

    def by_file(self, pairs: Iterable[tuple[str, _Item]]) -> dict[str, list[_Item]]:
        """Group what is yet to become rows under the files that are shown."""
        return self.of_groups(grouped(pairs))

    def of_groups(self, groups: dict[str, list[_Item]]) -> dict[str, list[_Item]]:
        if not self._is_active:
            return groups
        self.hidden += sum(len(group) for path, group in groups.items() if not self.shows(path))
        return {path: group for path, group in groups.items() if self.shows(path)}

    def notes(self) -> list[str]:
        return [f"The filter hides {self.hidden:,} more."] if self.hidden else []

    def _decide(self, path: str) -> bool:
        if self._pattern and not self._pattern.match(path):
            return False
        return self._request.tests == "include" or self._is_test(path) == (self._request.tests == "only")
