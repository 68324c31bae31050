"""Cut a stored graph or part into the sections of its source files, without parsing them."""

import json
import re
from typing import NamedTuple

from kg_action.graph.model import FileGraph
from kg_action.graph.parts import PART_HEADER
from kg_action.graph.reader import normalized, parse_strictly, read_file_section
from kg_action.graph.writer import FOOTER, SECTION_SEPARATOR, header

_REVISION = re.compile(rb'"extractor": (\d{1,9}),')
# As we lay the file out, only the key of a source file or a divider stands at this indentation.
_KEY_START = b'  "'
NEXT_SECTION = SECTION_SEPARATOR + _KEY_START


class Sections(NamedTuple):
    extractor: int | None  # A part has none.
    by_path: dict[str, bytes]


def cut_into_sections(content: bytes) -> Sections:
    """Raises ValueError unless the text is laid out as we write it."""
    content = normalized(content)
    extractor = extractor_of(content)
    start = PART_HEADER if extractor is None else header(extractor)
    body = content[len(start) : len(content) - len(FOOTER)]
    if not content.startswith(start) or not content.endswith(FOOTER) or body[:3] not in (b"", _KEY_START):
        raise ValueError("not our layout")
    pieces = body[len(_KEY_START) :].split(NEXT_SECTION) if body else []
    sections = [_KEY_START + piece for piece in pieces if not piece.endswith(b": null")]
    by_path = {json.loads(section[: section.index(b": {\n")]): section for section in sections}
    if len(by_path) < len(sections):
        raise ValueError("a file is listed twice")
    return Sections(extractor, by_path)


def extractor_of(content: bytes) -> int | None:
    revision = _REVISION.search(content, 0, 200)
    return int(revision[1]) if revision else None


def parse_section(section: bytes) -> FileGraph:
    [(path, types)] = parse_strictly(b"{" + section + b"}").items()
    return read_file_section(path, types)
