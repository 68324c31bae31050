"""Say which files to read for a question, so that no question needs the whole graph.

Each file has a list of hashed keys: one for everything that it declares or refers to. Two keys that share a hash only
make a question read a file too many.
"""

from array import array
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import accumulate
from zlib import crc32

from kg_action.graph import ids
from kg_action.graph.model import CALLS, FileGraph

# A key starts with one of these, which says how the file mentions the rest of it.
DECLARES_TYPE = "T"
DECLARES_NAME = "N"
REFERS_TO = "R"
EXTENDS_OR_OVERRIDES = "^"
MAKES_IMPLEMENT = "I"  # The file makes a method that it only inherits implement an interface.
CALLS_INHERITED = "L"  # The file calls a method that is inherited from a library. Its name and its class are keys.
NAMES_OUTSIDE = "X"  # The file refers to a class or a member of this simple name, in the JDK or a library.
IN_PACKAGE = "P"  # The file is in this package, or in one below it.

_HASH_BYTES = array("I").itemsize
_SEARCHES_BEFORE_INDEXING = 150  # Indexing every key takes about as long as this many searches.


def mentions_of(file: FileGraph, targets: Iterable[str], outside_targets: Iterable[str] = ()) -> bytes:
    declared = {node.id for node in file.nodes}
    keys = {DECLARES_NAME + node.name for nodes in (file.nodes, file.other_nodes) for node in nodes}
    keys.update([DECLARES_TYPE + node.id for node in (*file.nodes, *file.other_nodes) if "#" not in node.id])
    package = ids.qualified_name(file.nodes[0].id) if file.nodes else ""
    while package := package.rpartition(".")[0]:
        keys.add(IN_PACKAGE + package)
    for source, relation, target, _, _ in (*file.edges, *file.outside):
        if relation != CALLS:
            keys.add(EXTENDS_OR_OVERRIDES + target)
            if source not in declared:
                keys.add(MAKES_IMPLEMENT + source)
        elif target.endswith(ids.LIBRARY_PARAMETERS):
            keys.update((CALLS_INHERITED + ids.owner_of(target), CALLS_INHERITED + ids.member_name(target)))
    keys.update([EXTENDS_OR_OVERRIDES + end for each in file.functions for end in (each.interface, each.method)])
    hashes = set(map(_hash, keys))
    # Most keys are of this kind, so their hash goes on from that of the prefix, and no key is put together.
    prefix = _hash(REFERS_TO)
    hashes.update([crc32(target.encode("utf-8", "surrogatepass"), prefix) for target in targets])
    for target in (*outside_targets, *[edge.target for edge in file.outside]):
        hashes.update(_outside_hashes(target))
    return array("I", hashes).tobytes()


@cache
def _outside_hashes(target: str) -> list[int]:
    names = [ids.type_name(ids.named_type(target)), *([ids.member_name(target)] if "#" in target else [])]
    return [_hash(NAMES_OUTSIDE + name) for name in names]


def _hash(key: str) -> int:
    return crc32(key.encode("utf-8", "surrogatepass"))


class Directory:
    """This finds the files that mention a key. It searches their lists until an index of all keys would pay."""

    def __init__(self, mentions: Mapping[str, bytes]) -> None:
        self._mentions = mentions
        self._paths = list(mentions)
        self._joined = b"".join(mentions.values())
        self._ends = list(accumulate(map(len, mentions.values())))
        self._searches = 0
        self._index: dict[int, list[str]] = defaultdict(list)

    def files_mentioning(self, key: str) -> list[str]:
        hashed = _hash(key)
        self._searches += 1
        if self._searches == _SEARCHES_BEFORE_INDEXING:
            for path, packed in self._mentions.items():
                for each in array("I", packed):
                    self._index[each].append(path)
        if self._searches >= _SEARCHES_BEFORE_INDEXING:
            return self._index.get(hashed, [])
        found, wanted, position = [], array("I", [hashed]).tobytes(), -1
        while (position := self._joined.find(wanted, position + 1)) >= 0:
            if position % _HASH_BYTES == 0:
                found.append(self._paths[bisect(self._ends, position)])
        return found
