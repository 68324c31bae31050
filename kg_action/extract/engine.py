"""The two phases of extraction, on bytes in and bytes out, so that they run the same in a worker and in-process."""

import os
import sys
from array import array
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha1

from msgspec import msgpack

from kg_action.extract.cache import CacheFailure
from kg_action.extract.packing import compressed, decompressed, pack
from kg_action.extract.records import packed_record
from kg_action.garbage import without_garbage_collection
from kg_action.graph.flaws import Flaw
from kg_action.java.resolver import Resolver
from kg_action.java.syntax import tree
from kg_action.java.syntax.lombok.config import Config
from kg_action.java.syntax.reader import read_source, unread_source

# This is enough for the deepest nesting that the reader accepts.
_RECURSION_LIMIT = 10_000
_DECLARATIONS, _BODIES = msgpack.Decoder(tree.Declarations), msgpack.Decoder(tree.Bodies)

Reason = tuple[str, str]  # Why a file is not read, and what to do about it.
Content = bytes | Reason
Problems = tuple[tuple[int, str], ...]
Parsed = tuple[bytes, ...]  # A value for each table of `cache.BY_CONTENT`.
Result = tuple[str, Problems, tuple[bytes, ...]]  # The key, the problems, and a value for each of `cache.BY_RESULT`.


class Engine:
    _resolver: Resolver

    def __init__(self) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    def parse(self, contents: Sequence[Content], encoding: str | None, configs: Sequence[Config]) -> list[Parsed]:
        with without_garbage_collection():
            return [
                _packed(self._read(content, encoding, config))
                for content, config in zip(contents, configs, strict=True)
            ]

    def prepare(self, locations: Mapping[str, Sequence[str]], declarations: Mapping[str, bytes]) -> None:
        self.prepare_lazily(locations, declarations.__getitem__)

    def prepare_lazily(self, locations: Mapping[str, Sequence[str]], declarations_of: Callable[[str], bytes]) -> None:
        self._resolver = Resolver(locations, lambda path: _DECLARATIONS.decode(decompressed(declarations_of(path))))

    def resolve(self, files: Sequence[tuple[str, bytes]]) -> list[Result | Reason]:
        # Inference leaves cycles behind, about 7 kB a file. Collecting them as we go would add a seventh to the time.
        with without_garbage_collection():
            return [self._resolve(path, bodies) for path, bodies in files]

    def check(self, files: Sequence[tuple[str, bytes]]) -> list[list[Flaw]]:
        with without_garbage_collection():
            return [self._check(path, bodies) for path, bodies in files]

    def _check(self, path: str, bodies: bytes) -> list[Flaw]:
        try:
            return self._resolver.check(path, _BODIES.decode(decompressed(bodies)))
        except Exception as error:
            _our_fault(error)
            return []  # Nothing is certain about a file that trips us up, and the rest of the report still holds.

    def _read(self, content: Content, encoding: str | None, config: Config) -> tree.SourceFile:
        try:
            return read_source(content, encoding, config) if isinstance(content, bytes) else unread_source(*content)
        except Exception as error:
            return unread_source(*_our_fault(error))

    def _resolve(self, path: str, bodies: bytes) -> Result | Reason:
        try:
            record, interface = self._resolver.resolve(path, _BODIES.decode(decompressed(bodies)))
        except Exception as error:
            return _our_fault(error)
        # The same facts must give the same key, and a set's order follows addresses in memory.
        links = array("I", sorted(interface.dependencies)).tobytes(), interface.fingerprints
        parts, views = packed_record(record)
        problems = tuple([(line, message) for line, message in record.problems])
        key = sha1(pack((path, problems, parts, links))).hexdigest()[:24]
        return key, problems, (*parts, *views, *links)


def _packed(source: tree.SourceFile) -> Parsed:
    file = source.declarations
    header = file.package, [cls.name for cls in file.classes], file.module.name if file.module else None
    return pack(header), compressed(msgpack.encode(file)), compressed(msgpack.encode(source.bodies))


def _our_fault(error: Exception) -> Reason:
    """A file that trips us up is left out and named. Trouble that is not the file's must not become a result."""
    if isinstance(error, MemoryError | OSError | CacheFailure) or os.environ.get("KG_ACTION_DEBUG"):
        raise error
    # The failure is cached like any result, so only a run without that cache meets it again.
    hint = "run again with KG_ACTION_DEBUG=1 and a new folder as KG_ACTION_CACHE, and report the traceback"
    return f"kg-action failed on it ({type(error).__name__})", hint
