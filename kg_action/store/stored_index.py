"""Index a stored graph without parsing it whole: a search of its text says which sections a question needs."""

import re
from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate

from kg_action.extract import mentions
from kg_action.graph.model import FileGraph, Graph
from kg_action.graph.sections import parse_section
from kg_action.store.files import GraphStore

_TYPE = re.compile(rb'\n   "\w+ ([^\n]+)": \{')


class SectionStore(GraphStore):
    def __init__(self, sections: Mapping[str, bytes]) -> None:
        super().__init__(Graph({}))
        self.versions = self._sections = sections
        self._paths = list(sections)
        self._text = b"".join(sections.values())
        self._ends = list(accumulate(map(len, sections.values())))
        self._parsed: dict[str, FileGraph] = {}
        self._found: dict[bytes, list[str]] = {}
        self._declaring: dict[bytes, list[str]] = {}
        for match in _TYPE.finditer(self._text):
            self._declaring.setdefault(match[1], []).append(self._paths[bisect(self._ends, match.start())])

    def file_graphs(self, paths: Sequence[str]) -> list[FileGraph]:
        self._parsed.update({path: parse_section(self._sections[path]) for path in paths if path not in self._parsed})
        return [self._parsed[path] for path in paths]

    def types(self) -> list[tuple[str, str]]:
        """Return the id and the file of every type."""
        return [(type_id.decode(), path) for type_id, paths in self._declaring.items() for path in paths]

    def search(self, key: str) -> list[str]:
        """Return the files that may mention a key. One too many does no harm."""
        kind, subject = key[0], key[1:].encode("utf-8", "backslashreplace")
        if kind in (mentions.NAMES_OUTSIDE, mentions.IN_PACKAGE):
            return []
        if kind == mentions.DECLARES_TYPE:
            return self._declaring.get(subject, [])
        if kind == mentions.DECLARES_NAME:
            spellings = (b'"%s(', b'"%s=', b'.%s": {', b' %s": {', b".%s@", b'/%s": {')
            return sorted({path for each in spellings for path in self._holding(each % subject)})
        if kind == mentions.CALLS_INHERITED:
            return [path for path in self._holding(b"(?)") if subject in self._sections[path]]
        # Within its own class, a member is written without the class.
        own = self.search(mentions.DECLARES_TYPE + key[1:].partition("#")[0]) if "#" in key else []
        return sorted({*self._holding(subject), *own})

    def _holding(self, text: bytes) -> list[str]:
        if text not in self._found:
            numbers = {bisect(self._ends, match.start()) for match in re.finditer(re.escape(text), self._text)}
            self._found[text] = [self._paths[number] for number in sorted(numbers)]
        return self._found[text]
