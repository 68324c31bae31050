"""Make records of a graph file, which holds fewer facts than sources do."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate

from kg_action.extract import cache as tables
from kg_action.extract import mentions
from kg_action.extract.packing import ReferenceTable, pack, pack_references
from kg_action.extract.records import Records, called_in
from kg_action.graph import ids
from kg_action.graph.description import PlainDescription
from kg_action.graph.model import CALLS, EXTRACTED, FileGraph, Graph, Problem
from kg_action.graph.record import Outline
from kg_action.graph.references import LIBRARY, PROJECT, UNRESOLVED, VIRTUAL, Binding, References, unresolved_target
from kg_action.graph.sections import parse_section
from kg_action.graph.summary import tally
from kg_action.project.layout import Layout
from kg_action.project.lookup import Modules
from kg_action.store.saved import SavedIndex
from kg_action.store.store import Store, on_unknown_class

_TYPE = re.compile(rb'\n   "\w+ ([^\n]+)": \{')


def store_of_graph(graph: "Graph | GraphRecords") -> Store:
    records = GraphRecords(graph) if isinstance(graph, Graph) else graph
    return Store(records, SavedIndex(None), Modules(Layout()))


class GraphRecords(Records):
    """A graph alone says only who calls whom, so every call is taken to be one that may run an override."""

    has_annotations = False

    def __init__(self, graph: Graph) -> None:
        self._files = graph.files

    @property
    def versions(self) -> Mapping[str, str]:
        return self._versions

    @property
    def problems(self) -> Mapping[str, Sequence[Problem]]:
        return {path: file.problems for path, file in self._files.items() if file.problems}

    def file_graph(self, path: str) -> FileGraph:
        return self._files[path]

    def outline(self, path: str) -> Outline:
        file = self.file_graph(path)
        package = ids.qualified_name(file.nodes[0].id).rpartition(".")[0] if file.nodes else ""
        return Outline(package, file.nodes, (), [edge for edge in file.edges if edge.relation != CALLS])

    def references(self, path: str) -> ReferenceTable:
        return ReferenceTable(pack_references(_references_behind(self.file_graph(path))))

    def description(self, path: str) -> PlainDescription:
        return PlainDescription()

    def value(self, table: str, path: str) -> bytes:
        file = self.file_graph(path)
        if table == tables.MENTIONS:
            return mentions.mentions_of(path, self.outline(path), _references_behind(file))
        if table == tables.CALLED:
            return called_in(file)
        return pack(tuple(tally(file))) if table == tables.TALLIES else b""

    @cached_property
    def _versions(self) -> dict[str, str]:
        return dict.fromkeys(self._files, "")


def _references_behind(file: FileGraph) -> References:
    references: defaultdict[Binding, list[tuple[str, int]]] = defaultdict(list)
    for source, relation, target, provenance, lines in file.edges:
        if relation == CALLS:
            binding = Binding(CALLS, ids.member_name(target), target, PROJECT, provenance, dispatch=VIRTUAL)
            references[binding] += [(source, line) for line in lines or (0,)]
    for caller, name, line, reason in file.unresolved:
        binding = Binding(CALLS, name, unresolved_target(name), UNRESOLVED, EXTRACTED, reason=reason)
        references[binding].append((caller, line))
    for name, lines_of_calls in file.external.items():
        references[Binding(CALLS, name, on_unknown_class(name), LIBRARY)] += [("", line) for line in lines_of_calls]
    return references


class SectionRecords(GraphRecords):
    """Records from a stored graph that is not parsed whole. A search of its text finds the sections to parse."""

    def __init__(self, sections: Mapping[str, bytes]) -> None:
        super().__init__(Graph({}))
        self.search = self._search
        self._versions = dict.fromkeys(sections, "")
        self._sections = sections
        self._paths = list(sections)
        self._text = b"".join(sections.values())
        self._ends = list(accumulate(map(len, sections.values())))
        self._parsed: dict[str, FileGraph] = {}
        self._found: dict[bytes, list[str]] = {}
        self._declaring: dict[bytes, list[str]] = {}
        for match in _TYPE.finditer(self._text):
            self._declaring.setdefault(match[1], []).append(self._paths[bisect(self._ends, match.start())])

    def file_graph(self, path: str) -> FileGraph:
        if path not in self._parsed:
            self._parsed[path] = parse_section(self._sections[path])
        return self._parsed[path]

    def types(self) -> list[tuple[str, str]]:
        """Return the id and the file of every type."""
        return [(type_id.decode(), path) for type_id, paths in self._declaring.items() for path in paths]

    def _search(self, key: str) -> list[str]:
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
        own = self._search(mentions.DECLARES_TYPE + ids.named_type(key[1:])) if ids.is_in_member(key) else []
        return sorted({*self._holding(subject), *own})

    def _holding(self, text: bytes) -> list[str]:
        if text not in self._found:
            numbers = {bisect(self._ends, match.start()) for match in re.finditer(re.escape(text), self._text)}
            self._found[text] = [self._paths[number] for number in sorted(numbers)]
        return self._found[text]
