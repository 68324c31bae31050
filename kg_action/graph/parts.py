"""The graph in parts, which is format 2. docs/graph-format.md has the layout.

A hash of its path places each source. So a file never moves to another part, the parts are of similar size, and their
list never changes. Two new files meet between the same dividers about once in 16,000 pairs, however alike their names.
"""

import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from typing import TypeVar
from zlib import crc32

from kg_action.graph.writer import FOOTER, GENERATOR, SECTION_SEPARATOR, SPLIT_FORMAT

_T = TypeVar("_T")
PARTS = 64
_SLOTS = 256
PART_HEADER = f'{{\n "generator": "{GENERATOR}",\n "format": {SPLIT_FORMAT},\n "files": {{\n'.encode()
# Git merges two additions only if a line that neither side touched lies between them.
_DIVIDERS = [b'  "%02x": null' % slot for slot in range(_SLOTS)]
DIVIDER_KEY = re.compile(r"[0-9a-f]{2}")


def folder_of_parts(graph_path: str) -> str:
    return f"{graph_path.removesuffix('.json')}.parts"


def part_paths(graph_path: str) -> list[str]:
    return [f"{folder_of_parts(graph_path)}/{number:02x}.json" for number in range(PARTS)]


def possible_parts(graph_path: str, paths: Iterable[str]) -> list[str]:
    """Return those of the paths that stand where parts do. Only its content says whether a file is one."""
    prefix = f"{folder_of_parts(graph_path)}/"
    inside = [path for path in paths if path.startswith(prefix)]
    return [path for path in inside if path.endswith(".json") and "/" not in path[len(prefix) :]]


def manifest(graph_path: str, extractor: int) -> bytes:
    names = part_paths(posixpath.basename(graph_path))
    document = {"generator": GENERATOR, "format": SPLIT_FORMAT, "extractor": extractor, "parts": names}
    return json.dumps(document, indent=1).encode() + b"\n"


def divided(by_path: Mapping[str, _T]) -> list[dict[str, _T]]:
    """Give what belongs to each source file to its part, which its path alone decides."""
    parts: list[dict[str, _T]] = [{} for _ in range(PARTS)]
    for path, value in by_path.items():
        parts[_hash(path) % PARTS][path] = value
    return parts


def part_pieces(sections: Mapping[str, bytes]) -> list[bytes]:
    entries = [(_hash(path) // PARTS % _SLOTS, False, path, section) for path, section in sections.items()]
    entries += [(slot, True, "", divider) for slot, divider in enumerate(_DIVIDERS)]
    entries.sort()
    return [PART_HEADER, SECTION_SEPARATOR.join([entry[3] for entry in entries]), FOOTER]


def _hash(path: str) -> int:
    return crc32(path.encode("utf-8", "surrogatepass"))
