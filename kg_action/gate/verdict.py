"""Is the stored graph fresh? The hook, `check` and the Action all ask here.

Fresh means the same nodes and edges as extracting again. Order, layout and the header play no part.
"""

import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from kg_action.gate.attributes import refuse_hidden_graph
from kg_action.gate.compare import compare
from kg_action.graph.diff import FileChange
from kg_action.graph.reader import DamagedGraph, ForeignFile, NewerFormat, NotJson, normalized
from kg_action.graph.writer import FORMAT
from kg_action.indexer.builder import Build
from kg_action.java import EXTRACTOR_REVISION
from kg_action.snapshot.base import Snapshot

_STAMP = re.compile(rb'"(format|extractor)"\s*:\s*(\d{1,9})')
_HEADER_BYTES = 1024  # Read at both ends: a formatter that sorts keys moves "format" behind "files".


class State(Enum):
    FRESH = "fresh"
    STALE = "stale"
    MISSING = "missing"
    DAMAGED = "damaged"
    SKEW = "skew"  # Other content, written under another extractor revision or in a later format.


class Verdict(NamedTuple):
    state: State
    graph_path: str
    changes: Sequence[FileChange] = ()  # From the stored graph to the true one.
    cause: str = ""  # Completes "graph.json ..." for a damaged graph, and for version skew.
    newer: bool = False  # A later release wrote the graph, so this one must not rewrite it.

    @property
    def fresh(self) -> bool:
        return self.state is State.FRESH


def judge(snapshot: Snapshot, build: Build, graph_path: str) -> Verdict:
    """Judge the snapshot's own copy of the graph. Raises ForeignFile if that is someone else's file."""
    content_id = snapshot.content_id(graph_path)
    if graph_path in snapshot.unmerged:
        return Verdict(State.DAMAGED, graph_path, cause="has a merge conflict")
    if content_id is None:
        return Verdict(State.MISSING, graph_path)
    if build.accepts(content_id):
        return Verdict(State.FRESH, graph_path)
    content = snapshot.copy_on_disk(graph_path, content_id) or snapshot.read(graph_path) or b""
    try:
        verdict = judge_content(content, build, graph_path)
    except ForeignFile:
        refuse_hidden_graph(snapshot, graph_path, content)
        raise
    if verdict.fresh:
        build.accept(content_id)
    return verdict


def judge_content(content: bytes, build: Build, graph_path: str) -> Verdict:
    try:
        extractor, changes = compare(content, build, graph_path)
    except NewerFormat as error:
        cause = written_by_newer_tool(content) or error.message.removeprefix(f"{graph_path} ")
        return Verdict(State.SKEW, graph_path, cause=cause, newer=True)
    except DamagedGraph as error:
        skew = written_by_newer_tool(content)
        # Valid JSON that looks out of shape to this release may be sound to a later one.
        if skew and not isinstance(error, NotJson):
            return Verdict(State.SKEW, graph_path, cause=skew, newer=True)
        return Verdict(State.DAMAGED, graph_path, cause=error.cause, newer=skew is not None)
    if not changes:
        return Verdict(State.FRESH, graph_path)
    if extractor == EXTRACTOR_REVISION:
        return Verdict(State.STALE, graph_path, changes)
    return Verdict(State.SKEW, graph_path, changes, _skew(extractor), newer=extractor > EXTRACTOR_REVISION)


def written_by_newer_tool(content: bytes) -> str | None:
    """The cause to report if a header says so. The rest need not parse, and a conflict may hold two headers."""
    content = normalized(content)
    stamps = _STAMP.findall(content[:_HEADER_BYTES]) + _STAMP.findall(content[-_HEADER_BYTES:])
    extractor = max((int(number) for key, number in stamps if key == b"extractor"), default=0)
    file_format = max((int(number) for key, number in stamps if key == b"format"), default=0)
    if file_format > FORMAT:
        return (
            f"has format {file_format} and extractor revision {extractor}, "
            f"and this kg-action has format {FORMAT} and revision {EXTRACTOR_REVISION}"
        )
    return _skew(extractor) if extractor > EXTRACTOR_REVISION else None


def _skew(extractor: int) -> str:
    return f"was written by extractor revision {extractor}, and this kg-action has revision {EXTRACTOR_REVISION}"
