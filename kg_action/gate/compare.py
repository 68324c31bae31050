"""Compare stored bytes with a build, parsing as little as the bytes allow."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg_action.graph.diff import FileChange, diff_file, diff_graphs
from kg_action.graph.model import FileGraph
from kg_action.graph.reader import normalized, parse_strictly, read_file_section, read_graph
from kg_action.graph.writer import FOOTER, SECTION_SEPARATOR, header
from kg_action.indexer.builder import Build

_REVISION = re.compile(rb'"extractor": (\d{1,9}),')
# As we lay the file out, only the key of a source file stands at this indentation.
_NEXT_SECTION = SECTION_SEPARATOR + b'  "'


class Comparison(NamedTuple):
    extractor: int
    changes: list[FileChange]


def compare(content: bytes, build: Build, name: str) -> Comparison:
    """Raises what `read_graph` raises."""
    content = normalized(content)
    try:
        return _compare_sections(content, build)
    except (AttributeError, TypeError, ValueError, RecursionError):
        # Reformatted, damaged or foreign. The full reader tells which.
        stored = read_graph(content, name)
        return Comparison(stored.extractor, diff_graphs(old=stored.graph, new=build.graph()))


def _compare_sections(content: bytes, build: Build) -> Comparison:
    """A large graph is tens of megabytes, and a commit changes a few sections: parse only those."""
    revision = _REVISION.search(content, 0, 200)
    extractor = int(revision[1]) if revision else 0
    if not content.startswith(header(extractor)) or not content.endswith(FOOTER):
        raise ValueError("not our layout")
    current = build.sections()
    identical: set[str] = set()
    differing: dict[str, FileGraph] = {}
    for path, parsed in _walk_sections(content, len(header(extractor)), len(content) - len(FOOTER), current):
        if path in identical or path in differing:
            raise ValueError("a file is listed twice")
        if parsed:
            differing[path] = parsed
        else:
            identical.add(path)
    changes = (
        diff_file(path, old=differing.get(path), new=build.file_graph(path) if path in current else None)
        for path in sorted((current.keys() - identical) | differing.keys())
    )
    return Comparison(extractor, [change for change in changes if change])


def _walk_sections(
    content: bytes, start: int, stop: int, current: dict[str, bytes]
) -> Iterator[tuple[str, FileGraph | None]]:
    """Each stored section's path, with its content unless its bytes are those of the current section."""
    path_by_first_line = {_line_at(section, 0): path for path, section in current.items()}
    while start < stop:
        path = path_by_first_line.get(_line_at(content, start))
        if path is not None and content.startswith(current[path], start, stop):
            end = start + len(current[path])
            yield path, None
        else:
            found = content.find(_NEXT_SECTION, start, stop)
            end = stop if found < 0 else found
            [(key, types)] = parse_strictly(b"{" + content[start:end] + b"}").items()
            yield key, read_file_section(key, types)
        if end < stop and not content.startswith(_NEXT_SECTION, end, stop):
            raise ValueError("not our layout")
        start = end + len(SECTION_SEPARATOR)


def _line_at(content: bytes, start: int) -> bytes:
    return content[start : content.find(b"\n", start)]
