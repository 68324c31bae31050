"""Read a graph file in either form: `graph.json`, or node-link."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path

from kg_action.answers.lookup.node_link import is_node_link, read_node_link
from kg_action.errors import UserError
from kg_action.graph.model import Graph
from kg_action.graph.reader import DamagedGraph, is_ours, normalized, read_graph, read_part
from kg_action.snapshot.limits import MOST_GRAPH_BYTES

_LARGEST_MANIFEST = 100_000
_HINT = "give a file written by `kg-action extract`, or one in the form of `kg-action export --format node-link`"


def read_graph_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            extract = f"kg-action extract {shlex.quote(f'--out={path}')}"
            raise UserError(f"no graph at {path}", f"run `{extract}`, or give --repo to answer from the sources")
        if path.stat().st_size > MOST_GRAPH_BYTES:
            raise UserError(f"{path} is larger than 1 GiB", _HINT)
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}", "check its permissions") from error


def parts_named_by(content: bytes, name: str) -> list[str]:
    """Return their paths, from the graph's folder. A file that names parts is small, so a large one is not parsed."""
    is_manifest = len(content) < _LARGEST_MANIFEST and is_ours(content)
    return (read_graph(content, name).parts or []) if is_manifest else []


def parse_graph(content: bytes, name: str, parts: Mapping[str, bytes | None] | None = None) -> Graph:
    """`parts` holds the content of each part that the graph names, or None for one that is missing."""
    if is_ours(content):
        stored = read_graph(content, name)
        files = dict(stored.graph.files)
        for part in stored.parts or ():
            if (found := (parts or {}).get(part)) is None:
                raise DamagedGraph(name, f"lacks the part {part}")
            try:
                files |= read_part(found, part)
            except DamagedGraph as error:
                raise DamagedGraph(name, f"has the part {part}, which {error.cause}") from error
        return Graph(dict(sorted(files.items())))
    try:
        document = json.loads(normalized(content))
    except (ValueError, RecursionError) as error:
        place = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise UserError(f"{name} is truncated or not valid JSON{place}", _HINT) from error
    if not is_node_link(document):
        raise UserError(f"{name} is not a call graph", _HINT)
    try:
        graph = read_node_link(document)
    except ValueError as error:
        raise UserError(f"{name} is not a valid node-link graph: {error}", _HINT) from error
    if document["nodes"] and not any(graph.nodes()):
        raise UserError(f"{name} has no node whose `kind` is a type or a method", _HINT)
    return graph
