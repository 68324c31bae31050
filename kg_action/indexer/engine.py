"""The two phases of extraction, on bytes in and bytes out, so that they run the same in a worker and in-process."""

import gc
import os
import sys
from array import array
from collections.abc import Callable, Mapping, Sequence
from hashlib import sha1

from kg_action.graph.writer import file_section
from kg_action.indexer.cache import CacheFailure
from kg_action.indexer.packing import pack, pack_file_graph, unpack, without_garbage_collection
from kg_action.java.resolve.index import Index
from kg_action.java.resolve.resolver import resolve_file
from kg_action.java.syntax.model import FileDecl
from kg_action.java.syntax.reader import SourceFile, read_source, unread_source

# Enough for the deepest nesting that the reader accepts.
_RECURSION_LIMIT = 10_000

Reason = tuple[str, str]  # Why a file is not read, and what to do about it.
Content = bytes | Reason
Parsed = tuple[bytes, bytes, bytes]  # Outline (package, top-level names, problems), declarations, bodies.
Result = tuple[str, bytes, bytes, bytes, bytes]  # Key, section, details, dependencies, offers.


class Engine:
    index: Index

    def __init__(self) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))

    def parse(self, contents: Sequence[Content], encoding: str | None) -> list[Parsed]:
        with without_garbage_collection():
            return [_packed(self._read(content, encoding)) for content in contents]

    def prepare(self, locations: Mapping[str, Sequence[str]], declarations: Mapping[str, bytes]) -> None:
        self.prepare_lazily(locations, declarations.__getitem__)

    def prepare_lazily(self, locations: Mapping[str, Sequence[str]], declarations_of: Callable[[str], bytes]) -> None:
        self.index = Index(locations, lambda path: FileDecl(*unpack(declarations_of(path))))

    def resolve(self, files: Sequence[tuple[str, bytes]]) -> list[Result | Reason]:
        with without_garbage_collection():
            results = [self._resolve(path, bodies) for path, bodies in files]
            gc.collect(0)  # Inference leaves cycles behind. Only the youngest objects are scanned, each only once.
        return results

    def _read(self, content: Content, encoding: str | None) -> SourceFile:
        try:
            return read_source(content, encoding) if isinstance(content, bytes) else unread_source(*content)
        except Exception as error:
            return unread_source(*_our_fault(error))

    def _resolve(self, path: str, bodies: bytes) -> Result | Reason:
        try:
            resolved = resolve_file(self.index, path, unpack(bodies))
        except Exception as error:
            return _our_fault(error)
        section, details = file_section(resolved.graph), pack_file_graph(resolved.graph)
        dependencies, offers = array("I", resolved.dependencies).tobytes(), b"".join(resolved.offers)
        key = sha1(b"".join((details, dependencies, offers))).hexdigest()[:24]
        return key, section, details, dependencies, offers


def _packed(source: SourceFile) -> Parsed:
    file, bodies = source
    outline = file.package, [packed[0] for packed in file.classes], file.problems
    return pack(outline), pack(tuple(file)), pack(bodies)


def _our_fault(error: Exception) -> Reason:
    """A file that trips us up is left out and named. Trouble that is not the file's must not become a result."""
    if isinstance(error, MemoryError | OSError | CacheFailure) or os.environ.get("KG_ACTION_DEBUG"):
        raise error
    # The failure is cached like any result, so only a run without that cache meets it again.
    hint = "run again with KG_ACTION_DEBUG=1 and a new folder as KG_ACTION_CACHE, and report the traceback"
    return f"kg-action failed on it ({type(error).__name__})", hint
