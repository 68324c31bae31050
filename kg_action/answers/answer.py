"""An answer as data. `pages` turns it into text, and `as_json` into a document."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from kg_action.analysis.chains import hops_of
from kg_action.analysis.selection.plan import RunPlan, as_classes
from kg_action.analysis.trails import Step
from kg_action.graph.model import EXTRACTED, Node
from kg_action.project.layout import Layout
from kg_action.project.lookup import Modules

JSON_FORMAT = 1
FULL_SIZE = 26
_Item = TypeVar("_Item")

FOUND = "found"
SEVERAL = "ambiguous"
NOT_FOUND = "not_found"

# How a section's rows are laid out.
PACKED = "packed"  # A line for each file, which holds its rows.
LISTED = "listed"  # A line for each row, under its file.
FLAT = "flat"  # A line for each row, in the given order, with the full path.
NAMES = "names"  # One line for all rows, each by its class and not by its file.
CHAINS = "chains"  # A line for each row, with the members that lead on from it.
UNPRINTED = "unprinted"  # The rest of the text says as much, so only the JSON has these rows.


class Row(NamedTuple):
    node: Node
    lines: tuple[int, ...] = ()  # What the row cites in the node's file: calls that it makes, or its declaration.
    provenance: str | None = EXTRACTED  # None where no edge lies behind the row.
    note: str = ""
    step: Step | None = None
    trigger: str = ""  # What makes a framework call an entry point.
    size: int = 0  # A row that was rolled up stands for this many.


class LateRows(Sequence[Row]):
    """These rows are in file order, and those of a file are made when one is read. A page reads few of them."""

    def __init__(self, by_file: Mapping[str, Sequence[_Item]], make: Callable[[_Item], Row]) -> None:
        self._paths = sorted(by_file, key=lambda path: (path.rpartition("/")[0], path))
        self._ends = list(accumulate(len(by_file[path]) for path in self._paths))
        self._rows_in = cache(lambda path: in_file_order(map(make, by_file[path])))

    def __len__(self) -> int:
        return self._ends[-1] if self._ends else 0

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        position = range(len(self))[position]
        number = bisect(self._ends, position)
        return self._rows_in(self._paths[number])[position - self._ends[number]]

    def files_from(self, position: int) -> Counter[str]:
        spans = zip(self._paths, [0, *self._ends], self._ends, strict=False)
        return Counter({path: end - max(start, position) for path, start, end in spans if end > position})


class Section(NamedTuple):
    kind: str
    title: str
    rows: Sequence[Row]
    layout: str = PACKED
    target: str | None = None  # The id that these rows call.
    omitted: int = 0
    rest: str = ""  # How to get what was omitted.
    has_conditions: bool = False  # The last steps of its chains quote the `if` around them.
    is_abridged: bool = False  # Only its first row has a whole chain.


class Slice(NamedTuple):
    first_line: int
    lines: list[str]
    omitted: int
    skipped: frozenset[int] = frozenset()  # The text leaves out the lines with these numbers.
    is_numbered: bool = True  # Otherwise only its first line has a number.


class Brief(NamedTuple):
    """The first page has only the answer proper, unless all the rest is short."""

    rows: int  # This many of the first rows are that answer.
    rest: str  # This says what the other rows are.
    summary: Sequence[str] = ()  # These lines stand for the other rows.
    extras: Sequence[Section] = ()  # Only the first page has these.
    most: int = 0  # If this is set, the first page has no more rows.
    # If this is set, the first page has its sections in place of those rows. It takes a size up to `FULL_SIZE`.
    instead: Callable[[int], list[Section]] | None = None


class Unfinished(NamedTuple):
    """Only the first page was asked for, so the search for test methods went no further than that needs."""

    settled: int  # This many rows stand where they will in the whole answer.
    class_files: list[str]  # Each selected class that has no row yet has its file here.


class Answer(NamedTuple):
    status: str
    subject: Node | None
    headline: str
    notes: list[str]
    totals: Mapping[str, int]
    sections: list[Section]
    source: Slice | None = None
    signature: str | None = None
    plan: Callable[[], RunPlan] | None = None
    modules: Modules = Modules(Layout())  # A page that is cut says in which of these the rest are.
    unfinished: Unfinished | None = None
    is_partial: bool = False  # Only the first page was asked for, and more rows may belong among those that it has.
    gist: object = None  # A cursor is checked by this. It is needed where the headline depends on `unfinished`.
    brief: Brief | None = None
    parts: Sequence["Answer"] = ()  # Each of several symbols, or of a few overloads, has its own answer.

    @property
    def is_whole(self) -> bool:
        return not (self.unfinished or self.is_partial) and all(part.is_whole for part in self.parts)


def declaration_row(node: Node, note: str = "", provenance: str | None = None) -> Row:
    return Row(node, (node.line,) if node.line else (), provenance, note)


def step_row(step: Step, note: str = "") -> Row:
    """Give the first member of a chain, with the line on which it leads on."""
    return Row(step.node, step.first_line(), step.provenance, note, step)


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
        first_line, lines, omitted, *_ = answer.source
        document["source"] = {"first_line": first_line, "lines": lines, "omitted": omitted}
    if answer.parts:
        document["answers"] = [as_json(query, part) for part in answer.parts]
    if answer.plan:
        plan = answer.plan()
        document |= {"classes": as_classes(plan).split(), "complete": plan.is_complete}
    return document


def _node_json(node: Node) -> dict[str, Any]:
    return {"id": node.id, "kind": node.kind, "name": node.name, "file": node.file or None, "line": node.line or None}


def _row_json(row: Row) -> dict[str, Any]:
    document = {**_node_json(row.node), "lines": list(row.lines), "provenance": row.provenance}
    if row.note:
        document["note"] = row.note
    if row.trigger:
        document["trigger"] = row.trigger
    if row.size:
        document["count"] = row.size
    if row.step:
        hops = hops_of(row.step)
        document |= {"distance": row.step.trail.distance, "path": [each.node.id for each in hops]}
        document["path_lines"] = [each.line or None for each in hops[:-1]]
    return document
