"""Gather the rows of one file, and turn them into plain numbers."""

from array import array
from collections import defaultdict
from itertools import count
from typing import NamedTuple

from kg_action.graph.model import DOUBT, EXTRACTED
from kg_action.link.facts import IS_LABELLED, hash_of

# The cause leads to the effect in those runs in which the condition holds too, if there is one. Then come the way,
# the line in the cause's file, and the label.
RowFields = tuple[str, str, str, int, int, str]


class Unit(NamedTuple):
    """A unit holds the rows of one file, by column. Facts and labels are numbered within the file, and 0 is none."""

    hashes: bytes
    labels: list[str]
    # Each is a fact, its flags, and either a label or its place among the file's declarations in the order of ids.
    declared: list[tuple[int, int, int]]
    columns: list[bytes]  # They are in the order of `RowFields`.
    first_id: str  # Ties between equally short chains are broken in the order of ids.
    reads: bytes = b""


class Rows:
    def __init__(self) -> None:
        self.rows: list[RowFields] = []
        self._facts: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._labels: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._declared: list[tuple[int, int, int]] = []

    def add(
        self,
        cause: str,
        effect: str,
        way: int,
        provenance: str = EXTRACTED,
        *,
        condition: str = "",
        line: int = 0,
        label: str = "",
    ) -> None:
        self.rows.append((cause, effect, condition, way | DOUBT[provenance], line, label))

    def declare(self, fact: str, flags: int, place: int) -> None:
        self._declared.append((self._facts[fact], flags, place))

    def declare_by_label(self, fact: str, flags: int, node_id: str) -> None:
        self.declare(fact, flags | IS_LABELLED, self._labels[node_id])

    def unit(self, first_id: str, hashes: "Hashes") -> Unit:
        causes, effects, conditions, ways, lines, labels = zip(*self.rows, strict=True) if self.rows else [()] * 6
        columns = [
            *(array("I", map(self._facts.__getitem__, facts)) for facts in (causes, effects, conditions)),
            array("H", ways),
            array("I", lines),
            array("I", map(self._labels.__getitem__, labels)),
        ]
        hashed = array("Q", map(hashes.__getitem__, self._facts)).tobytes()
        return Unit(hashed, list(self._labels), self._declared, [each.tobytes() for each in columns], first_id)


class Hashes(dict[str, int]):
    """Many files name the same facts, so each is hashed once."""

    def __missing__(self, fact: str) -> int:
        return self.setdefault(fact, hash_of(fact))
