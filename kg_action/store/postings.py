"""List the files that mention a key, from one sorted array."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from kg_action.extract import cache as tables
from kg_action.extract.packing import pack, unpack
from kg_action.extract.records import Records
from kg_action.store.saved import Edits, SavedIndex

_NAME = "postings"
_FILE = 2**32 - 1
_KEY = _FILE << 32


class Postings:
    """Each entry holds a key in its upper 32 bits, and the number of a file in its lower ones."""

    def __init__(self, paths: Sequence[str], entries: "array[int]") -> None:
        self._paths = paths
        self._entries = entries

    def has(self, key: int) -> bool:
        start = bisect_left(self._entries, key << 32)
        return start < len(self._entries) and self._entries[start] >> 32 == key

    def files_under(self, key: int) -> list[str]:
        entries, paths = self._entries, self._paths
        start = bisect_left(entries, key << 32)
        if start == len(entries) or entries[start] >> 32 != key:
            return []
        end = bisect_left(entries, key + 1 << 32, start)
        return sorted([paths[entry & _FILE] for entry in entries[start:end]])

    def after(self, edits: Edits) -> "Postings":
        numbers = {path: number for number, path in enumerate(self._paths)}
        toggled: set[int] = set()
        for path, (before, now) in edits.mentions.items():
            number = numbers.setdefault(path, len(numbers))
            toggled |= _entries_of(before, number) ^ _entries_of(now, number)
        old, entries, position = self._entries, array("Q"), 0
        for entry in sorted(toggled):
            place = bisect_left(old, entry, position)
            entries += old[position:place]
            is_there = place < len(old) and old[place] == entry
            if not is_there:
                entries.append(entry)
            position = place + is_there
        return Postings(list(numbers), entries + old[position:])

    @classmethod
    def unpacked(cls, content: bytes) -> "Postings":
        paths, entries = unpack(content)
        return cls(paths, array("Q", entries))

    def packed(self) -> bytes:
        return pack((self._paths, self._entries.tobytes()))


def postings_of(records: Records, saved: SavedIndex) -> Postings:
    piece = next(saved.find(_NAME, "", Postings.unpacked), None)
    if piece and not piece.edits.mentions:
        return saved.hold(_NAME, piece.value, "")
    postings = piece.value.after(piece.edits) if piece else _from_nothing(records)
    if not piece or piece.is_worth_saving_again:
        saved.save(_NAME, postings.packed(), kept=1)
    return saved.hold(_NAME, postings, "")


def _from_nothing(records: Records) -> Postings:
    paths, found = list(records.versions), list[int]()
    for number, mentions in enumerate(records.values(tables.MENTIONS, paths)):
        found += _entries_of(array("Q", mentions), number)
    return Postings(paths, array("Q", sorted(found)))


def _entries_of(mentions: Iterable[int], file: int) -> set[int]:
    return {mention & _KEY | file for mention in mentions}
