"""Make names short enough for a line or a table cell, and keep what tells each from the others in the report."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterator

from kg_action.report.model import Report, Symbol

_WIDEST = 38


class Names:
    def __init__(self, report: Report) -> None:
        """The graph's changes are named in full. One that was removed is no overload of its successor."""
        self._overloads: dict[str, set[str]] = defaultdict(set)
        self._paths: dict[str, set[str]] = defaultdict(set)
        for symbol in _symbols_in(dataclasses.replace(report, structure=None)):
            self._overloads[_without_parameters(symbol.name)].add(symbol.name)
            self._paths[symbol.name].update(filter(None, [symbol.path]))

    def short(self, symbol: Symbol) -> str:
        """Only parameters are ever left out, and only where no overload is named too."""
        bare = _without_parameters(symbol.name)
        name = bare if len(symbol.name) > _WIDEST and len(self._overloads[bare]) == 1 else symbol.name
        return f"{name} in {folder}" if (folder := self._own_folder(symbol)) else name

    def _own_folder(self, symbol: Symbol) -> str | None:
        """Return the first part of its path that no namesake's has."""
        others = [path.split("/") for path in self._paths[symbol.name] - {symbol.path}]
        if not others or not symbol.path:
            return None
        taken = {part for path in others for part in path}
        return next((part for part in symbol.path.split("/") if part not in taken), symbol.path.rpartition("/")[0])


def _without_parameters(name: str) -> str:
    return re.sub(r"\([^()]+\)", "(…)", name) if "#" in name else name


def _symbols_in(value: object) -> Iterator[Symbol]:
    if isinstance(value, Symbol):
        yield value
    elif isinstance(value, list) or dataclasses.is_dataclass(value):
        for part in value if isinstance(value, list) else vars(value).values():
            yield from _symbols_in(part)
