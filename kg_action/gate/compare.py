"""Compare stored bytes with a build, parsing as little as the bytes allow."""

import contextlib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from kg_action.extract.builder import Build
from kg_action.gate.stored import StoredFiles
from kg_action.graph.diff import FileChange, diff_file, diff_graphs
from kg_action.graph.model import FileGraph
from kg_action.graph.parts import folder_of_parts, part_paths, part_pieces
from kg_action.graph.reader import (
    DamagedGraph,
    ForeignFile,
    NewerFormat,
    has_our_mark,
    normalized,
    read_graph,
    read_part,
)
from kg_action.graph.sections import NEXT_SECTION, cut_into_sections, extractor_of, parse_section
from kg_action.graph.writer import FOOTER, SECTION_SEPARATOR, header
from kg_action.settings import SETTINGS_FILE


class Comparison(NamedTuple):
    extractor: int
    changes: list[FileChange]


def compare(content: bytes, build: Build, name: str) -> Comparison:
    """Compare a graph in one file. Raises what `read_graph` raises."""
    try:
        return _compare_sections(normalized(content), build)
    except (AttributeError, TypeError, ValueError, RecursionError):
        # Reformatted, damaged or foreign. The full reader tells which.
        stored = read_graph(content, name)
    if stored.parts is not None:
        raise DamagedGraph(name, f"is in parts, but {SETTINGS_FILE} does not say `split = true`")
    return Comparison(stored.extractor, diff_graphs(old=stored.graph, new=build.graph()))


def compare_parts(files: StoredFiles, own_ids: Mapping[str, str], build: Build) -> Comparison:
    """Only the parts whose bytes are not ours are read."""
    name = files.path
    stored = read_graph(files.read(name), name)
    if stored.parts is None:
        raise DamagedGraph(name, f"is one file, but {SETTINGS_FILE} says `split = true`")
    if stored.parts != part_paths(name.rpartition("/")[2]):
        raise DamagedGraph(name, f"does not name the parts in {folder_of_parts(name)}")
    changes: list[FileChange] = []
    for number, part in enumerate(part_paths(name)):
        if part not in files.content_ids:
            raise DamagedGraph(name, f"lacks the part {part}")
        if files.content_ids[part] != own_ids[part]:
            sections = build.sections_in_part(number)
            old, identical = _read_differing(files, part, sections)
            changes += _differences(build, sections, old, (old.keys() | sections.keys()) - identical)
    return Comparison(stored.extractor, sorted(changes, key=lambda change: change.path))


def refuse_extra_parts(files: StoredFiles, own_ids: Mapping[str, str]) -> None:
    for path in sorted(files.content_ids.keys() - own_ids.keys()):
        if has_our_mark(files.read(path)):
            raise DamagedGraph(files.path, f"has the extra part {path}")


def _read_differing(
    files: StoredFiles, part: str, current: Mapping[str, bytes]
) -> tuple[dict[str, FileGraph], set[str]]:
    """Return what a part says of the files that may differ, and the paths of those that do not."""
    content = files.read(part)
    with contextlib.suppress(AttributeError, TypeError, ValueError, RecursionError):
        stored = cut_into_sections(content).by_path
        if b"".join(part_pieces(stored)) == content:
            identical = {path for path, section in stored.items() if section == current.get(path)}
            return {path: parse_section(stored[path]) for path in stored.keys() - identical}, identical
    try:
        return read_part(content, part), set()
    except DamagedGraph as error:
        raise type(error)(files.path, f"has the part {part}, which {error.cause}") from error
    except (ForeignFile, NewerFormat) as error:
        raise DamagedGraph(files.path, f"has the part {part}, which is not one of ours") from error


def _compare_sections(content: bytes, build: Build) -> Comparison:
    """A large graph is tens of megabytes, and a commit changes a few sections: parse only those."""
    extractor = extractor_of(content) or 0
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
    paths = (current.keys() - identical) | differing.keys()
    return Comparison(extractor, list(_differences(build, current, differing, paths)))


def _walk_sections(
    content: bytes, start: int, stop: int, current: dict[str, bytes]
) -> Iterator[tuple[str, FileGraph | None]]:
    """Each stored section's path, with its content unless its bytes are those that the build has in that place."""
    following = dict(pairwise(current))
    path = next(iter(current), None)
    while start < stop:
        if path is not None and content.startswith(current[path], start, stop):
            end = start + len(current[path])
            yield path, None
        else:
            found = content.find(NEXT_SECTION, start, stop)
            end = stop if found < 0 else found
            parsed = parse_section(content[start:end])
            path = parsed.path
            yield path, parsed
        if end < stop and not content.startswith(NEXT_SECTION, end, stop):
            raise ValueError("not our layout")
        start, path = end + len(SECTION_SEPARATOR), following.get(path)


def _differences(
    build: Build, current: Mapping[str, bytes], old: Mapping[str, FileGraph], paths: set[str]
) -> Iterator[FileChange]:
    for path in sorted(paths):
        if change := diff_file(path, old=old.get(path), new=build.file_graph(path) if path in current else None):
            yield change
