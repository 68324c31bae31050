"""Plain data to bytes and back. Unlike pickle, loading it never runs code."""

import contextlib
import gc
import marshal
from collections.abc import Iterator
from functools import partial
from typing import Any

from kg_action.graph.model import Edge, FileGraph, Node, Problem, UnresolvedCall

# What NamedTuple._make does, without a Python call for each of a million tuples.
_node, _edge, _unresolved = (partial(tuple.__new__, kind) for kind in (Node, Edge, UnresolvedCall))


def pack(data: Any) -> bytes:
    return marshal.dumps(data)  # Compressing it would halve the cache, and cost a tenth of a cold run.


def unpack(packed: bytes) -> Any:
    return marshal.loads(packed)


def pack_file_graph(file: FileGraph) -> bytes:
    rows = [list(map(tuple, each)) for each in (file.nodes, file.edges, file.unresolved, file.problems)]
    return pack((file.path, file.external, *rows))


def unpack_file_graph(packed: bytes) -> FileGraph:
    path, external, nodes, edges, unresolved, problems = unpack(packed)
    made: list[Any] = [list(map(_node, nodes)), list(map(_edge, edges)), list(map(_unresolved, unresolved))]
    return FileGraph(path, made[0], made[1], external, made[2], [Problem(*each) for each in problems])


@contextlib.contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Python would otherwise scan the same long-lived objects again and again while more are made."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
