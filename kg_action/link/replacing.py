"""Make a new graph in which some files have new rows. The old graph stays as it is."""

import sys
from array import array
from bisect import bisect, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, chain, compress, count, filterfalse, repeat
from typing import Any

from kg_action.link.facts import IS_LABELLED, REPEAT, SAFE
from kg_action.link.graph import TYPE_CODES, Column, Columns, LinkedFile, LinkedGraph
from kg_action.link.rows import Unit
from kg_action.link.solver import solved

# These pick rows by the low byte of their ways, without a step in Python for each of a million.
_INDEXED, _SAFE = bytes(not way & REPEAT for way in range(256)), bytes(way & SAFE for way in range(256))
_MOST_INSERTIONS = 1000  # Past this many new facts, sorting them all is quicker.


def with_units(old: LinkedGraph, units: Mapping[str, tuple[Unit, int]]) -> LinkedGraph:
    """Each path has its unit and the digest of its wiring. A file that is gone has an empty unit."""
    draft = _Draft(old)
    draft.forget_declarations(units)
    for path in sorted(units):
        draft.put(path, *units[path])
    return draft.finished()


class _Draft:
    def __init__(self, old: LinkedGraph) -> None:
        self._old = old
        columns: Any = Columns(*map(_copied, TYPE_CODES, old.columns))
        self._columns = columns
        self._files = list(old.files)
        self._file_numbers = {file.path: number for number, file in enumerate(old.files) if number}
        self._facts = _Numbers(old, columns.hashes)
        self._labels = defaultdict(count(len(old.labels)).__next__, zip(old.labels, count()))
        self._removed: list[range] = []

    def forget_declarations(self, paths: Iterable[str]) -> None:
        """Call this before any file is put, since a declaration may have moved from one to another."""
        numbers, columns = {self._file_numbers.get(path) for path in paths}, self._columns
        for fact in list(compress(count(), map(numbers.__contains__, columns.files))):
            columns.flags[fact] = columns.files[fact] = columns.places[fact] = 0

    def put(self, path: str, unit: Unit, wiring: int) -> None:
        columns = self._columns
        facts = list(map(self._facts.__getitem__, array("Q", unit.hashes)))
        labels = list(map(self._labels.__getitem__, unit.labels))
        for column in (columns.flags, columns.files, columns.places, columns.runs):
            column.extend(repeat(0, len(columns.hashes) - len(column)))
        number = self._file_numbers.setdefault(path, len(self._files))
        if number == len(self._files):
            self._files.append(LinkedFile(path, "", 0, 0, 0, b""))
        for local, flags, place in unit.declared:
            fact = facts[local]
            columns.flags[fact], columns.files[fact] = flags, number
            columns.places[fact] = labels[place] if flags & IS_LABELLED else place

        causes, effects, conditions, ways, lines, own_labels = unit.columns
        rows = [
            *(array("I", map(facts.__getitem__, array("I", each))) for each in (causes, effects, conditions)),
            array("H", ways),
            array("I", map(labels.__getitem__, array("I", own_labels))),
        ]
        targets = (columns.causes, columns.effects, columns.conditions, columns.ways, columns.labels)
        first, end = self._files[number].first_row, self._files[number].end_row
        if all(target[first:end] == column for target, column in zip(targets, rows, strict=True)):
            columns.lines[first:end] = array("I", lines)  # Most edits only move lines, and leave the indexes alone.
        else:
            self._removed.append(range(first, end))
            first, end = len(columns.ways), len(columns.ways) + len(rows[0])
            for target, column in zip((*targets, columns.lines), (*rows, array("I", lines)), strict=True):
                target += column
            columns.supports.frombytes(bytes(end - first))
        self._files[number] = LinkedFile(path, unit.first_id, first, end, wiring, unit.reads)

    def finished(self) -> LinkedGraph:
        columns, old = self._columns, self._old
        ways, causes, effects, conditions = columns.ways, columns.causes, columns.effects, columns.conditions
        first = len(old.columns.ways)
        low_bytes = ways[first:].tobytes()[sys.byteorder == "big" :: ways.itemsize]
        added, safe = (array("I", compress(count(first), low_bytes.translate(each))) for each in (_INDEXED, _SAFE))
        removed = array("I", [row for row in chain.from_iterable(self._removed) if not ways[row] & REPEAT])
        live = sorted((file.first_row, file.path) for file in self._files if file.first_row < file.end_row)
        first_rows = [first for first, _ in live]

        def path_of(row: int) -> str:
            return live[bisect(first_rows, row) - 1][1]

        def with_conditions(rows: "array[int]") -> tuple[Column, Column]:
            conditional = array("I", [row for row in rows if conditions[row] and conditions[row] != causes[row]])
            return rows + conditional, _picked(causes, rows) + _picked(conditions, conditional)

        size = len(columns.hashes)
        gained, lost = ((rows, _picked(effects, rows)) for rows in (added, removed))
        into = _indexed(columns.into_starts, columns.into, size, gained, lost, order=path_of)
        out = _indexed(columns.out_starts, columns.out, size, with_conditions(added), with_conditions(removed))
        columns = Columns._make([*columns[:-4], *into, *out])._replace(by_hash=_by_hash(columns))
        graph = LinkedGraph(columns, self._files, list(self._labels), old.test_classes, old.class_sets)
        return solved(graph, safe, [row for row in removed if ways[row] & SAFE])


class _Numbers(dict[int, int]):
    """Map each hash to the number of its fact. The hash of a new fact is appended to `hashes`."""

    def __init__(self, old: LinkedGraph, hashes: "array[int]") -> None:
        super().__init__({hashes[0]: 0})
        self._in_old = old.number_by_hash if len(hashes) > 1 else None
        self._hashes = hashes

    def __missing__(self, hashed: int) -> int:
        number = self[hashed] = (self._in_old and self._in_old(hashed)) or len(self._hashes)
        if number == len(self._hashes):
            self._hashes.append(hashed)
        return number


def _by_hash(columns: Any) -> Column:
    by_hash, key = columns.by_hash, columns.hashes.__getitem__
    new = range(len(by_hash), len(columns.hashes))
    if len(new) > _MOST_INSERTIONS:
        return array("I", sorted([*by_hash, *new], key=key))
    for fact in new:
        insort(by_hash, fact, key=key)
    return array("I", by_hash)


def _picked(column: Column, rows: Iterable[int]) -> "array[int]":
    return array("I", map(column.__getitem__, rows))


def _copied(code: Any, column: Any) -> "array[int]":
    copy = array(code)
    copy.frombytes(memoryview(column).cast("B"))
    return copy


def _indexed(
    starts: Column,
    index: "array[int]",
    size: int,
    added: tuple[Sequence[int], Sequence[int]],
    removed: tuple[Sequence[int], Sequence[int]],
    order: Callable[[int], str] | None = None,
) -> tuple[Column, Column]:
    """Bring an index up to date. `added` and `removed` each hold rows, and the fact under which each is listed."""
    rows, facts = added
    if not index:
        return _first_index(rows, facts, size)
    in_order = array("I", map(rows.__getitem__, sorted(range(len(rows)), key=facts.__getitem__)))
    gains = Counter(facts)
    starts = _copied("I", starts) + array("I", [len(index)]) * (size + 1 - len(starts))
    gone, shifts = set(removed[0]), array("I")
    result, copied, taken = array("I"), 0, 0
    for fact in sorted({*gains, *removed[1]}):
        first, end = starts[fact], starts[fact + 1]
        listed = list(filterfalse(gone.__contains__, index[first:end]))
        for row in in_order[taken : taken + gains[fact]]:
            insort(listed, row, key=order) if order else listed.append(row)
        shifts += array("I", [len(index) + len(result) - copied]) * (fact + 1 - len(shifts))
        result += index[copied:first]
        result.fromlist(listed)
        copied, taken = end, taken + gains[fact]
    shifts += array("I", [len(index) + len(result) - copied]) * (len(starts) - len(shifts))
    result += index[copied:]
    return _shifted(starts, shifts, len(index)), result


def _first_index(rows: Sequence[int], facts: Sequence[int], size: int) -> tuple[Column, Column]:
    """This is a counting sort, which needs no object for each of a million rows."""
    counts = [0] * size
    for fact in facts:
        counts[fact] += 1
    starts = array("I", accumulate(counts, initial=0))
    index, free = array("I", rows), starts[:]
    for row, fact in zip(rows, facts, strict=True):
        index[place := free[fact]] = row
        free[fact] = place + 1
    return starts, index


def _shifted(starts: "array[int]", shifts: "array[int]", bias: int) -> "array[int]":
    """Add each shift less the bias. No sum leaves its word, so all are made at once, as long numbers."""
    one, other, excess = (
        int.from_bytes(each, sys.byteorder) for each in (starts, shifts, array("I", [bias]) * len(starts))
    )
    return array("I", (one + other - excess).to_bytes(len(starts) * starts.itemsize, sys.byteorder))
