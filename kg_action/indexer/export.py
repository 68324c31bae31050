"""The graph in the flat forms that other tools read."""

from collections.abc import Iterator
from typing import Any

from kg_action.graph import ids
from kg_action.graph.model import CALLS, METHOD, Graph

SiteRow = tuple[str, int, str, int, str, str]


def site_rows(graph: Graph) -> Iterator[SiteRow]:
    """File, line, target file, target line, target name, provenance.

    A default constructor's super() has no site, and a library's method no place, so neither has a row.
    """
    nodes = {node.id: node for node in graph.nodes()}
    for path, file in graph.files.items():
        yield from sorted(
            (path, line, target.file, target.line, target.name, edge.provenance)
            for edge in file.edges
            if edge.relation == CALLS and (target := nodes.get(edge.target)) and not nodes[edge.source].implicit
            for line in edge.lines
        )


def node_link(graph: Graph) -> dict[str, list[dict[str, Any]]]:
    nodes = {}
    for path, file in graph.files.items():
        nodes[f"file:{path}"] = ("file", path.rpartition("/")[2], path, 1)
        nodes.update({node.id: (node.kind, node.name, path, node.line) for node in file.nodes})
    edges = sorted({edge[:4] for edge in graph.edges()})
    for _, _, target, _ in edges:
        if ids.is_library_member(target) and (heir := nodes.get(ids.owner_of(target))):
            nodes[target] = (METHOD, ids.member_name(target), heir[2], heir[3])
    return {
        "nodes": [
            dict(zip(("id", "kind", "name", "file", "line"), (key, *rest), strict=True)) for key, rest in nodes.items()
        ],
        "edges": [
            {"source": source, "target": target, "type": relation, "provenance": provenance}
            for source, relation, target, provenance in edges
        ],
    }
