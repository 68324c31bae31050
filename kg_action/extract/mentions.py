"""List what a file mentions, as hashed keys. They say which files a question must read, and what an edit changed.

A mention is a key in its upper 32 bits, and in its lower ones a hash of what the file says under that key. Two keys
that share a hash only cause a file too many to be read, or some work to be done again.
"""

from array import array
from functools import lru_cache
from operator import itemgetter
from zlib import crc32

from kg_action.extract.packing import pack
from kg_action.graph import ids
from kg_action.graph.model import CALLS, TYPE_KINDS
from kg_action.graph.record import Outline
from kg_action.graph.references import JDK, LIBRARY, PROJECT, Binding, References

# A key starts with one of these, which says how the file mentions the rest of it.
DECLARES_TYPE = "T"
DECLARES_NAME = "N"
REFERS_TO = "R"
DISPATCHES = "D"  # The file calls the method in a way that may run one of the project's overrides.
EXTENDS_OR_OVERRIDES = "^"
MAKES_IMPLEMENT = "I"  # The file makes a method that it only inherits from this class implement an interface.
CALLS_INHERITED = "L"  # The file calls a method that is inherited from a library. Its name and its class are keys.
NAMES_OUTSIDE = "X"  # The file refers to a class or a member of this simple name, in the JDK or a library.
IN_PACKAGE = "P"  # The file is in this package, or in one below it.
OF_PACKAGE = "Q"  # The file is in this very package.
OUTLINE = "O"  # This is the file's own path. What it says is its outline, without the lines.
WHOLE = "W"  # This is the file's own path. It is not listed, since it changes with every edit.

_WITHOUT_LINES = itemgetter(0, 1, 7, 10)  # These are a node's id, kind, flags and annotations.


def key_of(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


def is_dispatched(binding: Binding) -> bool:
    """A call on one of the JDK's own types could be on any object, so no override is linked to it."""
    return binding.may_run_an_override and (binding.origin != JDK or not binding.receiver.startswith("java."))


def mentions_of(path: str, outline: Outline, references: References) -> bytes:
    """A mention may be listed more than once."""
    nodes, edges = [*outline.nodes, *outline.other_nodes], [*outline.inheritance, *outline.outside]
    keys = {DECLARES_NAME + node.name for node in nodes}
    keys.update([DECLARES_TYPE + node.id for node in outline.nodes if node.kind in TYPE_KINDS and not node.is_local])
    package = outline.package if outline.nodes else ""
    keys.add(OF_PACKAGE + package)
    while package:
        keys.add(IN_PACKAGE + package)
        package = package.rpartition(".")[0]
    declared = {node.id for node in outline.nodes} if edges else ()
    for edge in edges:
        keys.add(EXTENDS_OR_OVERRIDES + edge.target)
        if edge.source not in declared:
            keys.add(MAKES_IMPLEMENT + ids.named_type(edge.source))
    keys.update(
        [EXTENDS_OR_OVERRIDES + end for each in outline.functions for end in (each.interface, each.method) if end]
    )
    keys.update([NAMES_OUTSIDE + name for edge in outline.outside for name in _simple_names(edge.target)])
    mentions = [crc32(key.encode("utf-8", "surrogatepass")) << 32 for key in keys]
    shape = pack((list(map(_WITHOUT_LINES, nodes)), list(map(tuple, edges)), outline.views))
    mentions.append(key_of(OUTLINE + path) << 32 | crc32(shape))
    return b"".join([array("Q", mentions).tobytes(), *map(_of_binding, references)])


@lru_cache(maxsize=2**16)
def _of_binding(binding: Binding) -> bytes:
    use, name, target, origin = binding[:4]
    keys = [REFERS_TO + target]
    if origin in (JDK, LIBRARY):
        keys += [NAMES_OUTSIDE + each for each in _simple_names(target)]
    if use == CALLS and is_dispatched(binding):
        keys.append(DISPATCHES + target)
    if use == CALLS and origin == PROJECT and ids.is_library_member(target):
        keys += [CALLS_INHERITED + ids.owner_of(target), CALLS_INHERITED + name]
    said = crc32(pack(tuple(binding))) if use == CALLS else 0
    return array("Q", [crc32(key.encode("utf-8", "surrogatepass")) << 32 | said for key in keys]).tobytes()


@lru_cache(maxsize=2**14)
def _simple_names(target: str) -> list[str]:
    return [ids.type_name(ids.named_type(target)), *([ids.member_name(target)] if ids.is_member(target) else [])]
