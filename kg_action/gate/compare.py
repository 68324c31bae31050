"""Compare stored bytes with a build, parsing as little as the bytes allow."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from kg_action.build.builder import Build
from kg_action.graph.diff import FileChange, diff_file, diff_graphs
from kg_action.graph.model import FileGraph
from kg_action.graph.reader import normalized, read_file_section, read_graph
from kg_action.graph.writer import FOOTER, SECTION_SEPARATOR, header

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
    path_by_first_line = {_first_line(section): path for path, section in current.items()}
    identical: set[str] = set()
    differing: dict[str, FileGraph] = {}
    for section in _split(content, len(header(extractor)), len(content) - len(FOOTER)):
        path = path_by_first_line.get(_first_line(section))
        parsed = None if path is not None and section == current[path] else _parse(section)
        path = parsed.path if parsed else path
        if path is None or path in identical or path in differing:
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


def _split(content: bytes, start: int, stop: int) -> Iterator[bytes]:
    while start < stop:
        end = content.find(_NEXT_SECTION, start, stop)
        end = stop if end < 0 else end
        yield content[start:end]
        start = end + len(SECTION_SEPARATOR)


def _first_line(section: bytes) -> bytes:
    return section[: section.find(b"\n")]


def _parse(section: bytes) -> FileGraph:
    [(path, types)] = json.loads(b"{" + section + b"}").items()
    return read_file_section(path, types)
