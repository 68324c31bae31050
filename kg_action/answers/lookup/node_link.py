"""Read the flat form that `export --format node-link` and other graph tools write."""

import re
from collections import defaultdict
from typing import Any

from kg_action.answers.lookup.spelling import UNKNOWN_PARAMETERS
from kg_action.graph import ids
from kg_action.graph.model import (
    CONSTRUCTOR,
    EXTRACTED,
    INFERRED,
    MEMBER_KINDS,
    METHOD,
    PROVENANCES,
    RELATIONS,
    TYPE_KINDS,
    Edge,
    FileGraph,
    Graph,
    Node,
)

_KIND_PREFIX = re.compile(r"([a-z_]+):(?!:)(.*)", re.DOTALL)
_KIND_ALIASES = {"function": METHOD, "ctor": CONSTRUCTOR, "type": "class"}


def is_node_link(document: object) -> bool:
    return isinstance(document, dict) and "nodes" in document and ("edges" in document or "links" in document)


def read_node_link(document: dict[str, Any]) -> Graph:
    """Other kinds of node and edge, such as files and imports, are left out. Raises ValueError on a bad shape."""
    entries, links = document["nodes"], document.get("edges", document.get("links"))
    if not isinstance(entries, list) or not isinstance(links, list):
        raise ValueError("`nodes` and `edges` must be lists")
    nodes = _read_nodes(entries)
    known = {node.id: node for node in nodes.values()}
    for member in [node for node in nodes.values() if node.kind in MEMBER_KINDS]:
        owner = ids.owner_of(member.id)
        known.setdefault(owner, ids.type_node(owner, "class", member.file))
    for cls in [node for node in known.values() if node.is_type and ids.declaring_type(node.id) in known]:
        known[cls.id] = cls._replace(owner=ids.declaring_type(cls.id))
    edges: dict[Edge, None] = {}
    for number, link in enumerate(links):
        if not isinstance(link, dict) or not {"source", "target"} <= link.keys():
            raise ValueError(f"edge {number} lacks a source or a target")
        relation = str(link.get("type") or link.get("relation") or "").lower()
        if relation in RELATIONS:
            source, target = (_end(str(link[end]), nodes) for end in ("source", "target"))
            provenance = str(link.get("provenance") or EXTRACTED).upper()
            edges[Edge(source, relation, target, provenance if provenance in PROVENANCES else INFERRED)] = None

    nodes_in, edges_in = defaultdict(list), defaultdict(list)
    for node in known.values():
        nodes_in[node.file].append(node)
    for edge in edges:
        edges_in[known[edge.source].file if edge.source in known else ""].append(edge)
    paths = sorted(nodes_in.keys() | edges_in.keys())
    return Graph({path: FileGraph(path, _with_spans(nodes_in[path]), edges_in[path]) for path in paths})


def _read_nodes(entries: list[Any]) -> dict[str, Node]:
    """By the id that the file uses."""
    nodes: dict[str, Node] = {}
    owners: dict[str, str] = {}
    for number, entry in enumerate(entries):
        if not isinstance(entry, dict) or "id" not in entry:
            raise ValueError(f"node {number} has no id")
        written = str(entry["id"])
        prefix, body = _split_prefix(written)
        kind = str(entry.get("kind") or prefix).lower()
        kind = _KIND_ALIASES.get(kind, kind)
        if kind not in (*TYPE_KINDS, *MEMBER_KINDS):
            continue
        file = str(entry.get("file") or "").replace("\\", "/")
        name = str(entry.get("name") or "").partition("(")[0].rpartition(".")[2]
        if name and not re.search("[.#]", body):
            # An opaque id, such as a number.
            body = name if kind in TYPE_KINDS else f"{file.rpartition('/')[2].removesuffix('.java')}.{name}"
        node_id = body if kind in TYPE_KINDS else _member_id(body, kind)
        if owners.setdefault(node_id, written) != written:
            node_id += f"~{number}"
        written_line = re.fullmatch(r"L?([0-9]{1,9})(?:\.0)?", str(entry.get("line")))
        line = int(written_line[1]) if written_line else 0
        if kind in TYPE_KINDS:
            nodes.setdefault(written, ids.type_node(node_id, kind, file, line))
        else:
            nodes.setdefault(written, ids.member_node(node_id, file, line))
    return nodes


def _split_prefix(written: str) -> tuple[str, str]:
    match = _KIND_PREFIX.fullmatch(written)
    return (match[1], match[2]) if match else ("", written)


def _member_id(body: str, kind: str) -> str:
    """`pkg.Type.name` becomes `pkg.Type#name(...)`. One of our own ids stays as it is."""
    if ids.is_member(body) and not ids.member_key(body).isdigit():
        is_complete = "(" in body or kind not in (METHOD, CONSTRUCTOR)
        return body if is_complete else f"{body}({UNKNOWN_PARAMETERS})"
    path, bracket, parameters = body.partition("(")
    owner, _, name = path.replace("::", ".").rpartition(".")
    name = re.split("[/#@:]", name)[0]  # Some tools number overloads.
    if kind == CONSTRUCTOR or name == owner.rpartition(".")[2]:
        name = ids.CONSTRUCTOR_NAME
    listed = parameters.partition(")")[0].replace(" ", "") if bracket else UNKNOWN_PARAMETERS
    return f"{owner}#{name}({listed})"


def _end(written: str, nodes: dict[str, Node]) -> str:
    if written in nodes:
        return nodes[written].id
    prefix, body = _split_prefix(written)
    kind = _KIND_ALIASES.get(prefix, prefix)
    return _member_id(body, kind) if kind in MEMBER_KINDS else body


def _with_spans(nodes: list[Node]) -> list[Node]:
    """The form has no last lines, so a declaration is taken to run up to the next one."""
    starts = sorted({node.line for node in nodes if node.line})
    ends = dict(zip(starts, [*(start - 1 for start in starts[1:]), 10**9], strict=False))
    return [node._replace(first_line=node.line, last_line=ends.get(node.line, 0)) for node in nodes]
