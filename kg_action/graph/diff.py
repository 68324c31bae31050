"""What differs between two graphs. Order and lines play no part."""

from typing import NamedTuple

from kg_action.graph.model import Edge, FileGraph, Graph, Node


class FileChange(NamedTuple):
    path: str
    status: str  # "added", "removed" or "changed"
    added_nodes: list[Node]
    removed_nodes: list[Node]
    added_edges: list[Edge]
    removed_edges: list[Edge]


def diff_graphs(*, old: Graph, new: Graph) -> list[FileChange]:
    paths = sorted(old.files.keys() | new.files.keys())
    changes = (diff_file(path, old=old.files.get(path), new=new.files.get(path)) for path in paths)
    return [change for change in changes if change]


def diff_file(path: str, *, old: FileGraph | None, new: FileGraph | None) -> FileChange | None:
    if old is new:
        return None
    status = "added" if old is None else "removed" if new is None else "changed"
    old, new = old or FileGraph(path, (), ()), new or FileGraph(path, (), ())
    differences = _nodes_only_in(new, old), _nodes_only_in(old, new), _edges_only_in(new, old), _edges_only_in(old, new)
    return FileChange(path, status, *differences) if status != "changed" or any(differences) else None


def _nodes_only_in(file: FileGraph, other: FileGraph) -> list[Node]:
    known = {(node.id, node.kind) for node in other.nodes}
    return [node for node in file.nodes if (node.id, node.kind) not in known]


def _edges_only_in(file: FileGraph, other: FileGraph) -> list[Edge]:
    known = {edge[:4] for edge in other.edges}
    return [edge for edge in file.edges if edge[:4] not in known]
