"""Hold the rows of all files as columns of integers, indexed both ways."""

from array import array
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

from kg_action.extract.packing import compressed, decompressed, pack, unpack, unpack_compressed
from kg_action.link.facts import CALL, IS_LABELLED, KIND_BITS, REPEAT, hash_of

Column = Sequence[int]


class Columns(NamedTuple):
    # These are by fact. Fact 0 is none.
    hashes: Column
    flags: Column
    files: Column
    places: Column
    runs: Column  # This is an index into `LinkedGraph.class_sets`.
    by_hash: Column  # This lists the facts in the order of their hashes.
    # These are by row. Those that an edit replaced stay, and are in no index.
    causes: Column
    effects: Column
    conditions: Column
    ways: Column
    lines: Column
    labels: Column
    supports: Column  # This is 1 where the row was the first to bring some class to its effect.
    # Each index lists rows by fact, and has the position at which each fact's list starts.
    into_starts: Column
    into: Column  # It has the rows of which the fact is the effect, in the order of their files' paths.
    out_starts: Column
    out: Column  # It has the rows of which the fact is the cause or the condition.


TYPE_CODES = "QHIIII" + "IIIHIIB" + "IIII"  # Each column is an array of this type.


class LinkedFile(NamedTuple):
    path: str
    first_id: str
    first_row: int
    end_row: int
    wiring: int  # This is a digest of what frameworks were found to do with its declarations, and of a resource.
    reads: bytes  # Its rows rest on these keys of the store.


class LinkedGraph:
    """A set of test classes is an integer with a bit for each of `test_classes`."""

    def __init__(
        self,
        columns: Columns,
        files: Sequence[LinkedFile],
        labels: Sequence[str],
        test_classes: Sequence[str],
        class_sets: Sequence[int],
        wired_for: str = "",
    ) -> None:
        self.columns = columns
        self.files = files
        self.labels = labels
        self.test_classes = test_classes
        self.class_sets = class_sets
        self.wired_for = wired_for  # This is the digest of the resources, which are no part of a build.

    @classmethod
    def empty(cls) -> "LinkedGraph":
        by_fact = ([hash_of("")], [0], [0], [0], [0], [0])
        values = (*by_fact, *[[]] * 7, [0, 0], [], [0, 0], [])
        columns = Columns(*map(array, TYPE_CODES, values))
        return cls(columns, [LinkedFile("", "", 0, 0, 0, b"")], [""], [], [0])

    @classmethod
    def unpacked(cls, content: bytes) -> "LinkedGraph":
        packed_columns, rest = unpack(content)
        codes: Any = TYPE_CODES
        columns = (memoryview(decompressed(each)).cast(code) for each, code in zip(packed_columns, codes, strict=True))
        files, labels, test_classes, class_sets, wired_for = unpack_compressed(rest)
        files, class_sets = list(map(LinkedFile._make, files)), list(map(int.from_bytes, class_sets))
        return cls(Columns(*columns), files, labels, test_classes, class_sets, wired_for)

    def packed(self) -> bytes:
        columns: Any = self.columns
        class_sets = [each.to_bytes(each.bit_length() // 8 + 1) for each in self.class_sets]
        rest = list(map(tuple, self.files)), self.labels, self.test_classes, class_sets, self.wired_for
        return pack((list(map(compressed, columns)), compressed(pack(rest))))

    def number_of(self, fact: str) -> int:
        """Return 0 for a fact that no row has."""
        return self.number_by_hash(hash_of(fact))

    def number_by_hash(self, hashed: int) -> int:
        hashes, by_hash = self.columns.hashes, self.columns.by_hash
        number = by_hash[bisect(by_hash, hashed, key=hashes.__getitem__) - 1]
        return number if hashes[number] == hashed else 0

    def rows_into(self, fact: int) -> Column:
        starts = self.columns.into_starts
        return self.columns.into[starts[fact] : starts[fact + 1]]

    def rows_out_of(self, fact: int) -> list[int]:
        starts, causes = self.columns.out_starts, self.columns.causes
        return [row for row in self.columns.out[starts[fact] : starts[fact + 1]] if causes[row] == fact]

    def lines_of(self, row: int) -> Iterator[int]:
        ways, lines = self.columns.ways, self.columns.lines
        yield lines[row]
        while (row := row + 1) < len(ways) and ways[row] & REPEAT:
            yield lines[row]

    def convention_of(self, row: int) -> str:
        return self.labels[self.columns.labels[row]] if self.columns.ways[row] & KIND_BITS < CALL else ""

    def path_of(self, fact: int) -> str:
        return self.files[self.columns.files[fact]].path

    def classes_running(self, fact: int) -> int:
        """Return the test classes in whose runs the fact may hold."""
        return self.class_sets[self.columns.runs[fact]]

    def classes_with(self, fact: str) -> int:
        return self.classes_running(self.number_of(fact))

    def ids_of(self, classes: int) -> list[str]:
        return with_bits(self.test_classes, classes)

    def in_order(self, facts: Iterable[int]) -> list[int]:
        """Order declarations about as their ids do. Others keep their order, so no number of a fact plays a part."""
        ranks, files, places, flags = self._file_ranks, self.columns.files, self.columns.places, self.columns.flags
        return sorted(facts, key=lambda fact: ranks[files[fact]] + (0 if flags[fact] & IS_LABELLED else places[fact]))

    @cached_property
    def test_class_files(self) -> list[str]:
        return [self.path_of(self.number_of(cls)) for cls in self.test_classes]

    @cached_property
    def _file_ranks(self) -> list[int]:
        ranks = [0] * len(self.files)
        for rank, number in enumerate(sorted(range(len(ranks)), key=lambda each: self.files[each][1::-1])):
            ranks[number] = rank << 32
        return ranks


def with_bits(values: Iterable[str], classes: int) -> list[str]:
    """Given a value for each of a graph's test classes, return those of some classes."""
    return list(compress(values, f"{classes:b}".encode()[::-1].replace(b"0", b"\0")))
