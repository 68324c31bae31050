"""What the calls really bind to, as pairs of (outermost calling member, target declaration).

Members and declarations are known by their lines, so any tool's edges can be compared whatever its ids.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from kg_action.errors import UserError
from kg_action.verify.tables import read_table

UNKNOWN = "unknown"
EXTERNAL = "external"
_EVERY_NAME = "*"  # The one call of a file that javac could not parse.

Row = Sequence[str]  # CallOracle.java describes the rows.
Span = TypeVar("Span", bound=tuple[int, ...])


class Caller(NamedTuple):
    file: str
    lines: tuple[int, int] | None


class Target(NamedTuple):
    file: str
    name: str
    lines: tuple[int, int, int] | None  # Its first and last, and the first of its owner.


Pair = tuple[Caller, Target]


class Truth:
    def __init__(self, rows: Iterable[Row]) -> None:
        self._declarations: dict[tuple[str, str], list[tuple[int, int, int]]] = defaultdict(list)
        members: dict[str, list[tuple[int, int]]] = defaultdict(list)
        calls = []
        for tag, file, *cells in rows:
            if tag == "decl":
                self._declarations[file, cells[2]].append((int(cells[0]), int(cells[1]), int(cells[3])))
            elif tag == "member":
                members[file].append((int(cells[0]), int(cells[1])))
            elif tag == "call":
                calls.append((file, *cells))
            else:
                raise ValueError(f"unknown row {tag!r}")
        self._members = {file: _merged(spans) for file, spans in members.items()}

        self.pairs: dict[Pair, int] = {}  # With the line of the first call.
        self.calls = 0
        self.unjudged_calls = 0
        self.unparsed_files: list[str] = []
        self._unjudged: set[tuple[Caller, str]] = set()
        for file, line, name, _kind, target_file, target_line in calls:
            self._add_call(self.caller(file, int(line)), int(line), name, target_file, int(target_line))

    def caller(self, file: str, line: int) -> Caller:
        return Caller(file, _innermost(self._members.get(file, ()), line))

    def target(self, file: str, line: int, name: str) -> Target:
        return Target(file, name, _innermost(self._declarations.get((file, name), ()), line))

    def judges(self, pair: Pair) -> bool:
        """False where the caller has a call of that name which javac could not bind, and which may be this one."""
        caller, target = pair
        return pair in self.pairs or self._unjudged.isdisjoint([(caller, target.name), (caller, _EVERY_NAME)])

    def _add_call(self, caller: Caller, line: int, name: str, target_file: str, target_line: int) -> None:
        if target_file == UNKNOWN:
            self._unjudged.add((caller, name))
        elif target_file != EXTERNAL:
            self.pairs.setdefault((caller, self.target(target_file, target_line, name)), line)
        if name == _EVERY_NAME:
            self.unparsed_files.append(caller.file)
        else:
            self.calls += 1
            self.unjudged_calls += target_file == UNKNOWN


def read_truth(path: Path) -> Truth:
    """The truth in a file of the oracle's rows."""
    try:
        truth = Truth(_rows(path))
    except (IndexError, ValueError) as error:
        raise UserError(f"{path} is not the oracle's output: {error}", "run the oracle again") from error
    if not truth.calls:
        raise UserError(f"{path} holds no calls", "run the oracle on a folder of Java sources")
    return truth


def _rows(path: Path) -> Iterator[Row]:
    return (cells for _, cells in read_table(path))


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Members that share a line count as one, since a line cannot tell them apart."""
    result: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if result and first <= result[-1][1]:
            first, end = result.pop()
            last = max(last, end)
        result.append((first, last))
    return result


def _innermost(spans: Sequence[Span], line: int) -> Span | None:
    holding = [span for span in spans if span[0] <= line <= span[1]]
    return min(holding, key=lambda span: span[1] - span[0], default=None)
