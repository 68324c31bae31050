"""An answer as data. `pages` turns it into text, and `as_json` into a document."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from kg_action.analysis.plan import Plan, as_classes
from kg_action.graph.model import EXTRACTED, Node
from kg_action.graph.steps import Step

JSON_FORMAT = 1

FOUND = "found"
SEVERAL = "ambiguous"
NOT_FOUND = "not_found"

# How a section's rows are laid out.
PACKED = "packed"  # A line for each file, which holds its rows.
LISTED = "listed"  # A line for each row, under its file.
FLAT = "flat"  # A line for each row, in the given order, with the full path.


class Row(NamedTuple):
    node: Node
    lines: tuple[int, ...] = ()  # What the row cites in the node's file: calls that it makes, or its declaration.
    provenance: str | None = EXTRACTED  # None where no edge lies behind the row.
    note: str = ""
    step: Step | None = None
    trigger: str = ""  # What makes a framework call an entry point.


class Section(NamedTuple):
    kind: str
    title: str
    rows: Sequence[Row]
    layout: str = PACKED
    target: str | None = None  # The id that these rows call.
    omitted: int = 0
    rest: str = ""  # How to get what was omitted.


class Slice(NamedTuple):
    first_line: int
    lines: list[str]
    omitted: int


class Answer(NamedTuple):
    status: str
    subject: Node | None
    headline: str
    notes: list[str]
    totals: Mapping[str, int]
    sections: list[Section]
    source: Slice | None = None
    signature: str | None = None
    plan: Plan | None = None


def declaration_row(node: Node, note: str = "", provenance: str | None = None) -> Row:
    return Row(node, (node.line,) if node.line else (), provenance, note)


def in_file_order(rows: Iterable[Row]) -> list[Row]:
    """A folder's files together, ahead of its subfolders, so that no folder is named twice."""
    return sorted(
        rows,
        key=lambda row: (
            row.node.file.rpartition("/")[0],
            row.node.file,
            row.lines,
            row.node.id,
            row.trigger,
            row.note,
        ),
    )


def as_json(query: str, answer: Answer) -> dict[str, Any]:
    """Every row of every page."""
    document: dict[str, Any] = {
        "format": JSON_FORMAT,
        "query": query,
        "status": answer.status,
        "symbol": _node_json(answer.subject) if answer.subject else None,
        "headline": answer.headline,
        "notes": answer.notes,
        "totals": dict(answer.totals),
        "sections": [
            {
                "kind": section.kind,
                "title": section.title,
                "target": section.target,
                "omitted": section.omitted,
                "rows": [_row_json(row) for row in section.rows],
            }
            for section in answer.sections
            if section.rows
        ],
    }
    if answer.source:
        document["signature"] = answer.signature
        document["source"] = answer.source._asdict()
    if answer.plan:
        document |= {"classes": as_classes(answer.plan).split(), "complete": answer.plan.is_complete}
    return document


def _node_json(node: Node) -> dict[str, Any]:
    return {"id": node.id, "kind": node.kind, "name": node.name, "file": node.file or None, "line": node.line or None}


def _row_json(row: Row) -> dict[str, Any]:
    document = {**_node_json(row.node), "lines": list(row.lines), "provenance": row.provenance}
    if row.note:
        document["note"] = row.note
    if row.trigger:
        document["trigger"] = row.trigger
    if row.step:
        document |= {"distance": row.step.distance, "path": [node.id for node in row.step.path()]}
    return document
