"""Put a verdict into words. The lines hold repository text: make them printable before showing them."""

from collections.abc import Sequence

from kg_action.gate.verdict import State, Verdict
from kg_action.graph.diff import FileChange
from kg_action.graph.model import EXTRACTED, Edge

_FILES_SHOWN = 5
_FACTS_SHOWN = 4


def headline(verdict: Verdict, subject: str) -> str:
    """One line about `subject`, such as "the staged graph.json"."""
    match verdict.state:
        case State.FRESH:
            return f"{subject} is fresh"
        case State.MISSING:
            return f"{subject} is stale: it is missing"
        case State.DAMAGED:
            return f"{subject} is stale: it {verdict.cause}"
        case State.SKEW:
            return f"version skew: {subject} {verdict.cause}"
        case State.STALE:
            return f"{subject} is stale: {count_changes(verdict.changes)}" + (verdict.cause and f"; it {verdict.cause}")


def count_changes(changes: Sequence[FileChange]) -> str:
    counts = [
        (sum(len(change.added_edges) for change in changes), "edge", "added"),
        (sum(len(change.removed_edges) for change in changes), "edge", "removed"),
        (sum(len(change.added_nodes) for change in changes), "declaration", "added"),
        (sum(len(change.removed_nodes) for change in changes), "declaration", "removed"),
    ]
    parts = [f"{_counted(number, noun)} {verb}" for number, noun, verb in counts if number]
    return f"{', '.join(parts) or 'changes'} in {_counted(len(changes), 'file')}"


def list_changes(changes: Sequence[FileChange]) -> list[str]:
    """A few differences from each of a few files."""
    lines = []
    for change in changes[:_FILES_SHOWN]:
        lines.append(f"  {change.path}" + ("" if change.status == "changed" else f" ({change.status})"))
        added = [*map(_describe, change.added_edges), *(f"{node.kind} {node.id}" for node in change.added_nodes)]
        removed = [*map(_describe, change.removed_edges), *(f"{node.kind} {node.id}" for node in change.removed_nodes)]
        shown = [f"    + {fact}" for fact in added[:_FACTS_SHOWN]] + [
            f"    - {fact}" for fact in removed[:_FACTS_SHOWN]
        ]
        lines += shown
        if hidden := len(added) + len(removed) - len(shown):
            lines.append(f"    and {hidden:,} more")
    if len(changes) > _FILES_SHOWN:
        lines.append(f"  and {_counted(len(changes) - _FILES_SHOWN, 'more file')}")
    return lines


def _describe(edge: Edge) -> str:
    fact = f"{edge.source} {edge.relation} {edge.target}"
    return fact if edge.provenance == EXTRACTED else f"{fact} ({edge.provenance})"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
