"""Resolve one file's bodies against every file's declarations."""

from typing import NamedTuple

from kg_action.graph.model import FileGraph, Problem
from kg_action.java.resolve.classes import walk_class
from kg_action.java.resolve.dependencies import dependencies_of, offers_of
from kg_action.java.resolve.index import Index
from kg_action.java.resolve.scope import ClassContext, Resolution
from kg_action.java.syntax.model import Statement

_MAX_REMEMBERED_CALLS = 50_000


class Resolved(NamedTuple):
    graph: FileGraph
    offers: list[bytes]
    dependencies: set[int]


def resolve_file(index: Index, path: str, bodies: list[Statement]) -> Resolved:
    if len(index.calls) > _MAX_REMEMBERED_CALLS:
        index.calls.clear()
    file = index.file(path)
    resolution = Resolution(file, bodies)
    for cls in file.classes:
        walk_class(ClassContext(resolution, cls, None, {}))
    graph = resolution.findings.file_graph([Problem(*problem) for problem in file.decl.problems])
    offers = offers_of(file)
    return Resolved(graph, offers, dependencies_of(resolution))
