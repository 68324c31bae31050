"""Is the stored graph fresh? The hook, `check` and the Action all ask here.

Fresh means the same nodes and edges as extracting again. Order, layout and the header play no part.
"""

import re
from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from kg_action.extract.builder import Build
from kg_action.gate.attributes import refuse_hidden_graph
from kg_action.gate.compare import Comparison, compare, compare_parts, refuse_extra_parts
from kg_action.gate.stored import StoredFiles
from kg_action.graph.diff import FileChange
from kg_action.graph.reader import DamagedGraph, ForeignFile, NewerFormat, NotJson, normalized
from kg_action.graph.writer import SPLIT_FORMAT
from kg_action.java import EXTRACTOR_REVISION
from kg_action.snapshot.base import Snapshot

_STAMP = re.compile(rb'"(format|extractor)"\s*:\s*(\d{1,9})')
_HEADER_BYTES = 1024  # Read at both ends: a formatter that sorts keys moves "format" behind "files".


class State(Enum):
    FRESH = "fresh"
    STALE = "stale"
    MISSING = "missing"
    DAMAGED = "damaged"
    SKEW = "skew"  # A later release wrote other content, and this one cannot tell whether that is right.


class Verdict(NamedTuple):
    state: State
    graph_path: str
    changes: Sequence[FileChange] = ()  # From the stored graph to the true one.
    cause: str = ""  # Completes "graph.json ..." for a damaged graph, and for one of another revision.
    newer: bool = False  # A later release wrote the graph, so this one must not rewrite it.

    @property
    def fresh(self) -> bool:
        return self.state is State.FRESH


def judge(snapshot: Snapshot, build: Build, graph_path: str) -> Verdict:
    """Judge the snapshot's own copy of the graph. Raises ForeignFile if that is someone else's file."""
    files = StoredFiles(snapshot, graph_path)
    if files.is_unmerged:
        return Verdict(State.DAMAGED, graph_path, cause="has a merge conflict")
    if files.id is None or graph_path not in files.content_ids:
        return Verdict(State.MISSING, graph_path)
    if build.accepts(files.id) or files.content_ids == (own_ids := files.accept_own(build)):
        return Verdict(State.FRESH, graph_path)
    content = files.read(graph_path)

    def compare_files() -> Comparison:
        comparison = compare_parts(files, own_ids, build) if files.is_split else compare(content, build, graph_path)
        refuse_extra_parts(files, own_ids)
        return comparison

    try:
        verdict = _judge(content, compare_files, graph_path)
    except ForeignFile:
        refuse_hidden_graph(snapshot, graph_path, content)
        raise
    if verdict.fresh:
        build.accept(files.id)
    return verdict


def judge_content(content: bytes, build: Build, graph_path: str) -> Verdict:
    """Judge a graph in one file."""
    return _judge(content, lambda: compare(content, build, graph_path), graph_path)


def _judge(content: bytes, compare_files: Callable[[], Comparison], graph_path: str) -> Verdict:
    try:
        extractor, changes = compare_files()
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
    if extractor > EXTRACTOR_REVISION:
        return Verdict(State.SKEW, graph_path, changes, _skew(extractor), newer=True)
    return Verdict(State.STALE, graph_path, changes, _skew(extractor) if extractor < EXTRACTOR_REVISION else "")


def written_by_newer_tool(content: bytes) -> str | None:
    """The cause to report if a header says so. The rest need not parse, and a conflict may hold two headers."""
    content = normalized(content)
    stamps = _STAMP.findall(content[:_HEADER_BYTES]) + _STAMP.findall(content[-_HEADER_BYTES:])
    extractor = max((int(number) for key, number in stamps if key == b"extractor"), default=0)
    file_format = max((int(number) for key, number in stamps if key == b"format"), default=0)
    if file_format > SPLIT_FORMAT:
        return (
            f"has format {file_format} and extractor revision {extractor}, "
            f"and this kg-action has format {SPLIT_FORMAT} and revision {EXTRACTOR_REVISION}"
        )
    return _skew(extractor) if extractor > EXTRACTOR_REVISION else None


def _skew(extractor: int) -> str:
    return f"was written by extractor revision {extractor}, and this kg-action has revision {EXTRACTOR_REVISION}"
