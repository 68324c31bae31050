"""Turn plain data into bytes and back. Unlike with pickle, loading it never runs code."""

import contextlib
import gc
import marshal
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from kg_action.graph.model import Edge, FileGraph, Function, Node, Problem, UnresolvedCall
from kg_action.graph.references import Binding, Places, References

# These do what NamedTuple._make does, without a Python call for each of a million tuples.
_ROW_MAKERS = {
    name: partial(tuple.__new__, kind)
    for name, kind in {
        "nodes": Node,
        "edges": Edge,
        "unresolved": UnresolvedCall,
        "problems": Problem,
        "other_nodes": Node,
        "outside": Edge,
        "functions": Function,
    }.items()
}


def pack(data: Any) -> bytes:
    return marshal.dumps(data)  # Compressing it would halve the cache, and cost a tenth of a cold run.


def unpack(packed: bytes) -> Any:
    return marshal.loads(packed)


def canonical(data: Any) -> bytes:
    """Give equal data equal bytes. Those of `pack` also depend on which of its objects happen to be shared."""
    return marshal.dumps(data, 2)


def plain_file_graph(file: FileGraph) -> list[Any]:
    parts = zip(file._fields, file, strict=True)
    return [list(map(tuple, part)) if name in _ROW_MAKERS else part for name, part in parts]


def unpack_file_graph(packed: bytes) -> FileGraph:
    parts = zip(FileGraph._fields, unpack(packed), strict=True)
    return FileGraph._make(list(map(_ROW_MAKERS[name], part)) if name in _ROW_MAKERS else part for name, part in parts)


class ReferenceTable:
    """This holds one file's references by target. They stay plain tuples until they are asked for."""

    def __init__(self, by_target: dict[str, list[tuple[Sequence[object], Places]]]) -> None:
        self.by_target = by_target

    @classmethod
    def of(cls, references: References) -> "ReferenceTable":
        by_target: dict[str, list[tuple[Sequence[object], Places]]] = {}
        for binding, places in references.items():
            by_target.setdefault(binding.target, []).append((tuple(binding), places))
        return cls(by_target)

    def to(self, target: str) -> list[tuple[Binding, Places]]:
        return [(Binding._make(binding), places) for binding, places in self.by_target.get(target, ())]

    def references(self) -> References:
        return {binding: places for target in self.by_target for binding, places in self.to(target)}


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


def leave_to_collector(*objects: object) -> None:
    """Tie the objects into a cycle. A short run never collects, so it exits without freeing them one by one."""
    cycle = list(objects)
    cycle.append(cycle)
