"""A disposable key-value store in SQLite. Whatever goes wrong with it costs time, never a wrong answer.

Every value carries a checksum. New values wait in memory until `flush`, and stay there if the disk refuses them.
"""

import contextlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from zlib import crc32

# Each kind of value has a table, so that reading all of one kind touches no pages of another.
HEADERS, DECLARATIONS, BODIES = BY_CONTENT = ("headers", "declarations", "bodies")
OUTLINES, REFERENCES, DESCRIPTIONS, STRINGS = RECORD = ("outlines", "refs", "descriptions", "strings")
SECTIONS, MENTIONS, TALLIES, CALLED = VIEWS = ("sections", "mentions", "tallies", "called")
DEPENDENCIES, FINGERPRINTS = "dependencies", "fingerprints"
BY_RESULT = (*RECORD, *VIEWS, DEPENDENCIES, FINGERPRINTS)
TYPES_USED = "types_used"  # This too is by result, but only rules and maps fill it, when they first need a value.
STATES, NOTES, PART_IDS, INDEX = "states", "notes", "part_ids", "linked"
TABLES = (*BY_CONTENT, *BY_RESULT, TYPES_USED, STATES, NOTES, PART_IDS, INDEX)

_KEYS_PER_QUERY = 900
_LOCK_WAIT_SECONDS = 1.0  # Long enough for another run to save a large build. It is waited for only once.


class CacheFailure(Exception):
    """A value that should be there is missing or damaged."""


class Cache:
    def __init__(self, file: Path | None) -> None:
        self._file = file
        self.folder = file.parent if file else None
        self._unsaved: dict[str, dict[str, bytes]] = {table: {} for table in TABLES}
        self._inherited: list[sqlite3.Connection] = []
        self._database = self._open()

    @property
    def is_on_disk(self) -> bool:
        return self._database is not None

    def get(self, table: str, key: str) -> bytes | None:
        if key in self._unsaved[table]:
            return self._unsaved[table][key]
        rows = self._select(f"SELECT checksum, value FROM {table} WHERE key = ?", (key,))
        return _checked(table, key, *rows[0]) if rows else None

    def find(self, table: str, keys: Iterable[str]) -> dict[str, bytes]:
        unsaved = self._unsaved[table]
        wanted = dict.fromkeys(keys)  # Neighbours stay together, as they are on the disk.
        found = {key: unsaved[key] for key in wanted if key in unsaved}
        for key, checksum, value in self._rows_including(table, [key for key in wanted if key not in found]):
            if key in wanted and key not in found:
                found[key] = _checked(table, key, checksum, value)
        return found

    def require(self, table: str, keys: Sequence[str]) -> list[bytes]:
        found = self.find(table, keys)
        try:
            return [found[key] for key in keys]
        except KeyError as error:
            raise CacheFailure(table) from error

    def put(self, table: str, key: str, value: bytes) -> None:
        self._unsaved[table][key] = value

    def flush(self) -> None:
        """One transaction, so that a kill leaves all of a build or none of it."""
        if self._database is None or self._inherited:
            return
        with self._writing(self._database):
            with self._database:
                for table, values in self._unsaved.items():
                    rows = ((key, _checksum(key, value), value) for key, value in values.items())
                    if values:
                        self._database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", rows)
            self._unsaved = {table: {} for table in TABLES}

    def keep_only(self, table: str, keys: set[str]) -> None:
        self._unsaved[table] = {key: value for key, value in self._unsaved[table].items() if key in keys}
        unwanted = [row for row in self._select(f"SELECT key FROM {table}", ()) if row[0] not in keys]
        if self._database and not self._inherited:
            with self._writing(self._database), self._database:
                self._database.executemany(f"DELETE FROM {table} WHERE key = ?", unwanted)

    def start_over(self) -> None:
        """Forget everything. If the file cannot be replaced, go on in memory."""
        self._unsaved = {table: {} for table in TABLES}
        if self._database:
            self._database.close()
            self._database = self._open() if self._remove() else None

    def detach(self) -> None:
        """Go on in memory alone."""
        self._unsaved = {table: {} for table in TABLES}
        self.close()

    def keep_to_itself(self) -> None:
        """In a forked process, only read the file. SQLite forbids using or closing the parent's connection."""
        if self._database:
            self._inherited.append(self._database)
            self._database = self._open(may_replace=False)

    def close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    @contextlib.contextmanager
    def _writing(self, database: sqlite3.Connection) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if _is_busy(error):
                database.execute("PRAGMA busy_timeout = 0")

    def _rows_including(self, table: str, keys: list[str]) -> list[tuple[Any, ...]]:
        """Reading a table from end to end takes about half as long as looking up each of its keys."""
        everything = f"SELECT key, checksum, value FROM {table}"
        counted = self._select(f"SELECT count(*) FROM {table}", ()) if len(keys) > _KEYS_PER_QUERY else []
        if counted and counted[0][0] < 2 * len(keys):
            return self._select(everything, ())
        batches = (keys[start : start + _KEYS_PER_QUERY] for start in range(0, len(keys), _KEYS_PER_QUERY))
        return [
            row
            for batch in batches
            for row in self._select(f"{everything} WHERE key IN ({','.join('?' * len(batch))})", batch)
        ]

    def _select(self, query: str, parameters: Sequence[str]) -> list[tuple[Any, ...]]:
        try:
            return self._database.execute(query, parameters).fetchall() if self._database else []
        except (sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
            if not _is_busy(error):
                raise CacheFailure(str(error)) from error
        self.close()
        self._database = self._open_despite_lock()
        return self._select(query, parameters)

    def _open(self, *, may_replace: bool = True) -> sqlite3.Connection | None:
        if self._file is None:
            return None
        database = None
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            database = sqlite3.connect(self._file, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False)
            database.executescript(_SCHEMA)
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            if database:
                database.close()
            if _is_busy(error):
                return self._open_despite_lock()
            damaged = not isinstance(error, OSError)
            return self._open(may_replace=False) if damaged and may_replace and self._remove() else None
        return database

    def _open_despite_lock(self) -> sqlite3.Connection | None:
        """For reading only. A value that is being written fails its checksum, and the rest spare a cold build."""
        file, self._file = self._file, None  # The file is another run's, so it must not be replaced.
        with contextlib.suppress(sqlite3.Error):
            if file:
                return sqlite3.connect(f"{file.absolute().as_uri()}?immutable=1", uri=True, check_same_thread=False)
        return None

    def _remove(self) -> bool:
        try:
            if self._file and not self._inherited:
                self._file.unlink(missing_ok=True)
        except OSError:
            return False
        return True


# The checksums make waiting for the disk unnecessary.
_SCHEMA = "PRAGMA synchronous = OFF; PRAGMA page_size = 65536;" + "".join(
    f"CREATE TABLE IF NOT EXISTS {table} (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB);" for table in TABLES
)


def _is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def _checked(table: str, key: str, checksum: object, value: object) -> bytes:
    if not isinstance(value, bytes) or checksum != _checksum(key, value):
        raise CacheFailure(table)
    return value


def _checksum(key: str, value: bytes) -> int:
    return crc32(value, crc32(key.encode()))
