"""Divide the sources again and again, down to types, as `kg-action map` would divide each part.

Invariant: the files of a part follow each other in `Parts.files`, so a part is a range of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kg_action.analysis.architecture.codebase import Codebase
from kg_action.analysis.architecture.maps import CLASS, Map, divide, map_of
from kg_action.store.files import grouped

_WHOLE = "project"


@dataclass(eq=False)
class Part:
    number: int
    name: str
    kind: str
    parent: "Part | None"
    files: range
    inside: Map | None = None  # A type cannot be opened.
    children: "dict[str, Part]" = field(default_factory=dict)


class Parts:
    def __init__(self, code: Codebase, paths: Sequence[str], by: str | None) -> None:
        self._code = code
        self.all: list[Part] = []  # Each stands before those that it holds.
        self.files: dict[str, int] = {}  # This gives each path its number.
        self.type_in: dict[str, Part] = {}
        self.top = self._add("", _WHOLE, None, sorted(paths), by)

    def _add(self, name: str, kind: str, parent: Part | None, paths: list[str], by: str | None = None) -> Part:
        part = Part(len(self.all), name, kind, parent, range(len(self.files), len(self.files)))
        self.all.append(part)
        if kind == CLASS:
            for path in paths:
                self.files[path], self.type_in[path] = len(self.files), part
        else:
            division = divide(self._code, paths, by)
            part.inside = map_of(self._code, division)
            for child, own in sorted(grouped((each, path) for path, each in division.part_of.items()).items()):
                part.children[child] = self._add(child, division.kind, part, own)
        part.files = range(part.files.start, len(self.files))
        return part
