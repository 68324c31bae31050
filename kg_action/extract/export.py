"""The graph in the flat forms that other tools read."""

from collections.abc import Iterator
from typing import Any

from kg_action.graph import ids
from kg_action.graph.model import CALLS, METHOD, Graph
from kg_action.graph.references import UNKNOWN_CLASS, UNRESOLVED, Binding, References

SiteRow = tuple[str, int, str, int, str, str]
ReferenceRow = tuple[str, int, str, str, str]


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


def reference_rows(path: str, references: References) -> list[ReferenceRow]:
    """File, line, use, target, provenance. A method is spelt without parameters, and a copy without its path."""
    return sorted(
        {
            (path, line, binding.use, _flat_name(declared_target(binding)), binding.provenance)
            for binding, places in references.items()
            if binding.origin != UNRESOLVED and not binding.is_implicit and not binding.target.startswith(UNKNOWN_CLASS)
            for _, line in places
        }
    )


def declared_target(binding: Binding) -> str:
    """The compiler gives each record its own `equals`, `hashCode` and `toString` (JLS 8.10.3)."""
    owner, mark, key = binding.target.partition("#")
    is_generated = owner == "java.lang.Record" and binding.may_run_an_override
    return binding.receiver.partition("<")[0] + mark + key if is_generated else binding.target


def _flat_name(target: str) -> str:
    if target.endswith(")"):
        target = target.rpartition("(")[0]
    named, mark, rest = target.partition("#")
    return named.partition("@")[0] + mark + rest.replace("/", ".")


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
