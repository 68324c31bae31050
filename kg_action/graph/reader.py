"""Read `graph.json`, telling a damaged graph of ours from someone else's file."""

import codecs
import json
import re
import shlex
from collections import Counter
from typing import Any, NamedTuple

from kg_action.errors import UserError
from kg_action.graph import ids
from kg_action.graph.model import EXTRACTED, PROVENANCES, RELATIONS, TYPE_KINDS, Edge, FileGraph, Graph
from kg_action.graph.parts import DIVIDER_KEY
from kg_action.graph.writer import FORMAT, GENERATOR, INHERITED_KEY, SPLIT_FORMAT, SUPERTYPES_KEY, header

_OUR_MARK = re.compile(rb'"generator"\s*:\s*"%s"' % GENERATOR.encode())
_HEADER_KEYS = ("generator", "format")
_MISSHAPEN = (AttributeError, KeyError, TypeError, ValueError)
_CONFLICT = re.compile(rb"^(?:<{7}|>{7})", re.MULTILINE)


class DamagedGraph(UserError):
    """Ours, but truncated, conflicted or edited out of shape. Safe to regenerate."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"{name} {cause}", f"in its project, run `kg-action extract {shlex.quote(f'--out={name}')}`")
        self.cause = cause


class NotJson(DamagedGraph):
    """Damage that no later format could account for."""


class RepeatedKey(ValueError):
    pass


class ForeignFile(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is not a kg-action graph",
            'move it away, or choose another path with `graph = "..."` in .kg-action.toml',
        )


class NewerFormat(UserError):
    def __init__(self, name: str, found: int) -> None:
        super().__init__(
            f"{name} has format {found}, and this kg-action reads up to {SPLIT_FORMAT}", "upgrade kg-action"
        )


class StoredGraph(NamedTuple):
    graph: Graph
    extractor: int
    parts: list[str] | None = None  # A graph in parts has only their paths here, from its own folder.


def is_ours(content: bytes) -> bool:
    """Whether we wrote the file, however damaged it is since. An empty file has nothing to lose."""
    return has_our_mark(content) or header(0).startswith(normalized(content).strip())


def has_our_mark(content: bytes) -> bool:
    return _OUR_MARK.search(normalized(content)) is not None


def normalized(content: bytes) -> bytes:
    """The bytes as we wrote them, after a Windows checkout or editor."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    content = content.removeprefix(codecs.BOM_UTF8)
    return content.replace(b"\r\n", b"\n") if b"\r" in content else content


def read_graph(content: bytes, name: str) -> StoredGraph:
    document = _read_document(content, name)
    try:
        numbers = document["format"], document["extractor"]
        body = {FORMAT: "files", SPLIT_FORMAT: "parts"}[numbers[0]]
        if document.keys() != {*_HEADER_KEYS, "extractor", body} or set(map(type, numbers)) != {int}:
            raise ValueError(numbers)
        if body == "parts":
            return StoredGraph(Graph({}), numbers[1], [_checked_part(each) for each in _facts(document[body])])
        return StoredGraph(Graph(_read_files(document[body])), numbers[1])
    except _MISSHAPEN as error:
        raise DamagedGraph(name, "does not follow the graph format") from error


def read_part(content: bytes, name: str) -> dict[str, FileGraph]:
    document = _read_document(content, name)
    try:
        if document.keys() != {*_HEADER_KEYS, "files"} or document["format"] != SPLIT_FORMAT:
            raise ValueError(name)
        entries = document["files"].items()
        return _read_files({key: each for key, each in entries if each is not None or not DIVIDER_KEY.fullmatch(key)})
    except _MISSHAPEN as error:
        raise DamagedGraph(name, "does not follow the graph format") from error


def _read_files(sections: dict[str, Any]) -> dict[str, FileGraph]:
    return {path: read_file_section(path, section) for path, section in sorted(sections.items())}


def _checked_part(path: str) -> str:
    """A graph may be anyone's, and must not make us read a file elsewhere."""
    if not re.fullmatch(r"[^/\\:\0]*\.parts/\w+\.json", path):
        raise ValueError(path)
    return path


def _read_document(content: bytes, name: str) -> dict[str, Any]:
    content = normalized(content)
    if not is_ours(content):
        raise ForeignFile(name)
    try:
        document = parse_strictly(content)
    except RepeatedKey as error:
        raise NotJson(name, f"lists {error} twice, as a conflict resolved by hand can leave it") from error
    except (ValueError, RecursionError) as error:
        cause = "has merge conflict markers" if _CONFLICT.search(content) else "is truncated or not valid JSON"
        raise NotJson(name, cause) from error
    if not isinstance(document, dict) or document.get("generator") != GENERATOR:
        raise ForeignFile(name)
    if isinstance(document.get("format"), int) and document["format"] > SPLIT_FORMAT:
        raise NewerFormat(name, document["format"])
    return document


def parse_strictly(content: bytes) -> Any:
    """Raises RepeatedKey where JSON parsers keep only the last value, and so would hide the others."""
    return json.loads(content, object_pairs_hook=_without_repeats)


def read_file_section(path: str, section: dict[str, Any]) -> FileGraph:
    nodes, edges, types = [], [], set()
    for type_key, members in section.items():
        if type_key == INHERITED_KEY:
            edges += [_edge(*fact.split(" ", 1)) for fact in _facts(members)]
            continue
        kind, type_id = type_key.split(" ")
        if kind not in TYPE_KINDS:
            raise ValueError(kind)
        types.add(type_id)
        outer = ids.declaring_type(type_id)
        nodes.append(ids.type_node(type_id, kind, path, owner=outer if outer in types else ""))
        for key, facts in members.items():
            source = type_id
            if key != SUPERTYPES_KEY:
                source = f"{type_id}#{key}"
                nodes.append(ids.member_node(source, path))
            edges += [_edge(source, fact) for fact in _facts(facts)]
    return FileGraph(path, nodes, edges)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise RepeatedKey(json.dumps(key, ensure_ascii=False))
    return members


def _facts(value: Any) -> list[str]:
    """A string or an object could be iterated too, and whatever else it held would go unseen."""
    if not isinstance(value, list):
        raise TypeError(value)
    return value


def _edge(source: str, fact: str) -> Edge:
    relation, _, rest = fact.partition(" ")
    target, _, provenance = rest.partition(" ")
    if relation not in RELATIONS or not target or (provenance and provenance not in PROVENANCES):
        raise ValueError(fact)
    if target[0] == "#":
        target = ids.owner_of(source) + target
    return Edge(source, relation, target, provenance or EXTRACTED)
