"""Keep the entries in SQLite, where FTS5 lists those that have a token.

Most tokens are a term with its band of levels, so a question can read the strongest lists and leave out the rest.
FTS5's own ranking would visit every entry that has a common word. The tokens of tests have a prefix, so that they cost
nothing where production code gives enough.

Entries and paths have checksums and FTS5's lists have none, so some damage goes unseen and can lose a row.
"""

import marshal
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from zlib import crc32

from msgspec import json

from kg_action.analysis.search.entries import TOP_LEVEL, Entry
from kg_action.extract.cache import CacheFailure

FILE_BITS = 18  # An entry's number is that of its file, followed by this many bits.
_BAND = 3  # This many levels share a list.
_BANDS = [level // _BAND * _BAND + 1 for level in range(TOP_LEVEL + 1)]  # Each goes by its middle level.
_LOCK_WAIT_SECONDS = 5.0  # Long enough for another run to index an edit.
_NUMBERS = json.Decoder(list[int])
_SCHEMA = """
PRAGMA page_size = 8192;
PRAGMA cache_size = -16000;
CREATE TABLE IF NOT EXISTS state (digest TEXT, size INTEGER);
CREATE TABLE IF NOT EXISTS files (number INTEGER PRIMARY KEY, path BLOB UNIQUE, checksum, version, is_test);
CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY, checksum INTEGER, entry BLOB);
CREATE TABLE IF NOT EXISTS counts (is_test, term, band, entries, PRIMARY KEY (is_test, term, band)) WITHOUT ROWID;
CREATE VIRTUAL TABLE IF NOT EXISTS tokens
    USING fts5(text, content='', columnsize=0, detail=none, tokenize="ascii tokenchars '_'");
"""
# These stand in a token where a band would.
_NAMED, _PHRASED, _ABSTRACT, _OVERRIDING = "n", "p", "a", "o"


class Database:
    """Any method may raise `sqlite3.Error` or `CacheFailure`."""

    def __init__(self, file: Path | None) -> None:
        name = file or ":memory:"
        self._sql = sqlite3.connect(name, _LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            self._sql.executescript(_SCHEMA)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._sql.close()

    @contextmanager
    def transaction(self, *, writes: bool) -> Iterator[None]:
        with self._sql:
            self._sql.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    # Writing.

    def digest(self) -> str:
        return str(self._sql.execute("SELECT max(digest) FROM state").fetchone()[0])

    def versions(self) -> dict[str, str]:
        rows = self._sql.execute("SELECT path, checksum, version FROM files")
        return {_text(_checked(path, checksum)): version for path, checksum, version in rows}

    def update(self, removed: Iterable[str], added: Iterable[tuple[str, str, bool, list[Entry]]], digest: str) -> None:
        """Each added file has its path and version, says whether it is a test's, and lists its entries."""
        lost, gained = ({False: Counter[tuple[str, int]](), True: Counter[tuple[str, int]]()} for _ in range(2))
        for path in removed:
            is_test, entries = self._remove(path)
            lost[is_test].update(_banded(entries))
        for path, version, is_test, entries in added:
            self._add(path, version, is_test, entries)
            gained[is_test].update(_banded(entries))
        for is_test, changes in gained.items():
            changes.subtract(lost[is_test])
            self._sql.executemany(
                "INSERT INTO counts VALUES (?, ?, ?, ?) ON CONFLICT (is_test, term, band)"
                " DO UPDATE SET entries = entries + excluded.entries",
                sorted((is_test, *key, change) for key, change in changes.items() if change),
            )
        self._sql.execute("REPLACE INTO state (rowid, digest, size) SELECT 1, ?, count(*) FROM entries", (digest,))

    def compact(self) -> None:
        self._sql.execute("INSERT INTO tokens (tokens) VALUES ('optimize')")

    def _add(self, path: str, version: str, is_test: bool, entries: Sequence[Entry]) -> None:
        file = _bytes(path), crc32(_bytes(path)), version, is_test
        added = self._sql.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", file)
        numbers = _numbers_in(added.lastrowid or 0)
        packed = zip(numbers, (marshal.dumps(tuple(entry)) for entry in entries), strict=False)
        self._sql.executemany("INSERT INTO entries VALUES (?, ?, ?)", [(n, crc32(each), each) for n, each in packed])
        tokens = zip(numbers, (_tokens_of(entry, is_test) for entry in entries), strict=False)
        self._sql.executemany("INSERT INTO tokens (rowid, text) VALUES (?, ?)", tokens)

    def _remove(self, path: str) -> tuple[bool, Iterable[Entry]]:
        """FTS5 keeps no copy of the tokens, so it must be told them again."""
        found = self._sql.execute("SELECT number, is_test FROM files WHERE path = ?", (_bytes(path),)).fetchone()
        if found is None:
            raise CacheFailure("files")
        numbers, is_test = _numbers_in(found[0]), bool(found[1])
        within = f"number BETWEEN {numbers[0]} AND {numbers[-1]}"
        entries = self._entries(within)
        tokens = [(number, _tokens_of(entry, is_test)) for number, entry in entries.items()]
        self._sql.executemany("INSERT INTO tokens (tokens, rowid, text) VALUES ('delete', ?, ?)", tokens)
        self._sql.execute(f"DELETE FROM entries WHERE {within}")
        self._sql.execute("DELETE FROM files WHERE number = ?", found[:1])
        return is_test, entries.values()

    # Reading.

    def paths(self, files: Iterable[int] | None = None) -> dict[int, str]:
        among = "" if files is None else f"WHERE number IN ({','.join(map(str, files))})"
        rows = self._sql.execute(f"SELECT number, path, checksum FROM files {among}")
        return {number: _text(_checked(path, checksum)) for number, path, checksum in rows}

    def size(self) -> int:
        return int(self._sql.execute("SELECT total(size) FROM state").fetchone()[0])

    def entries(self, numbers: Iterable[int]) -> dict[int, Entry]:
        wanted = set(numbers)
        found = self._entries(f"number IN ({','.join(map(str, wanted))})")
        if found.keys() != wanted:
            raise CacheFailure("entries")
        return found

    def counts(self, terms: Iterable[str], is_test: bool) -> Mapping[str, Mapping[int, int]]:
        """Count the entries that have each term in each band."""
        counts: dict[str, dict[int, int]] = {term: {} for term in terms}
        query = f"SELECT term, band, entries FROM counts WHERE is_test = ? AND term IN ({','.join('?' * len(counts))})"
        for term, band, entries in self._sql.execute(f"{query} AND entries > 0", (is_test, *counts)):
            counts[term][band] = entries
        return counts

    def with_term(self, term: str, band: int, is_test: bool, count: int) -> list[int]:
        """FTS5's lists have no checksum, so a damaged one shows only by differing from its count."""
        if len(numbers := self._with(_token(term, band, is_test))) != count:
            raise CacheFailure("tokens")
        return numbers

    def named(self, name: str, is_test: bool) -> list[int]:
        return self._with(_token(_key(name.casefold()), _NAMED, is_test))

    def with_neighbours(self, words: tuple[str, str], is_test: bool) -> list[int]:
        """List the entries in whose phrases one word follows the other."""
        return self._with(_token(_key(" ".join(words)), _PHRASED, is_test))

    def abstract(self, method_id: str, is_test: bool) -> list[int]:
        return self._with(_token(_key(method_id), _ABSTRACT, is_test))

    def overriding(self, method_id: str, is_test: bool) -> list[int]:
        return self._with(_token(_key(method_id), _OVERRIDING, is_test))

    def _with(self, token: str) -> list[int]:
        """A token has only the characters of words, so in quotes it is never syntax."""
        (found,) = self._sql.execute("SELECT group_concat(rowid) FROM tokens(?)", (f'"{token}"',)).fetchone()
        return _NUMBERS.decode(f"[{found}]") if found else []

    def _entries(self, condition: str) -> dict[int, Entry]:
        rows = self._sql.execute(f"SELECT number, entry, checksum FROM entries WHERE {condition}")
        return {number: Entry._make(marshal.loads(_checked(entry, checksum))) for number, entry, checksum in rows}


def _numbers_in(file: int) -> range:
    return range(file << FILE_BITS, (file + 1) << FILE_BITS)


def _banded(entries: Iterable[Entry]) -> list[tuple[str, int]]:
    return [(term, _BANDS[level]) for entry in entries for term, level in entry.levels.items()]


def _tokens_of(entry: Entry, is_test: bool) -> str:
    prefix = "_" * is_test
    tokens = [f"{prefix}{term}_{_BANDS[level]}" for term, level in entry.levels.items()]
    neighbours = {" ".join(words) for phrase in entry.phrases for words in pairwise(phrase.split())}
    keyed = [(each, _PHRASED) for each in neighbours] + [(entry.name.casefold(), _NAMED)]
    keyed += [(entry.id, _ABSTRACT)] * entry.is_abstract + [(entry.overridden, _OVERRIDING)] * bool(entry.overridden)
    return " ".join(tokens + [_token(_key(text), suffix, is_test) for text, suffix in keyed])


def _token(term: str, suffix: int | str, is_test: bool) -> str:
    return f"{'_' * is_test}{term}_{suffix}"


def _key(text: str) -> str:
    """Two texts may share a key, so whoever looks one up compares the entry."""
    return f"{crc32(_bytes(text)):x}"


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _text(content: bytes) -> str:
    return content.decode("utf-8", "surrogatepass")


def _checked(content: object, checksum: object) -> bytes:
    if not isinstance(content, bytes) or crc32(content) != checksum:
        raise CacheFailure("words")
    return content
