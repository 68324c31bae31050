"""The members and types that differ between two builds. Body edits count; comments and layout do not."""

from collections import defaultdict
from typing import NamedTuple

from kg_action.graph.model import TYPE_KINDS, FileGraph, Node
from kg_action.query.code_text import tokens_by_line
from kg_action.query.view import View

ADDED = "added"
REMOVED = "removed"
EDITED = "edited"
REBOUND = "rebound"  # The same text, but a change elsewhere gave it other edges.


class Change(NamedTuple):
    """`node` is the head's, unless it was removed. A type is edited when its text outside all members is."""

    node: Node
    status: str


def changed_members(*, base: View, head: View) -> list[Change]:
    return [change for change in find_changes(base=base, head=head) if change.node.kind not in TYPE_KINDS]


def find_changes(*, base: View, head: View) -> list[Change]:
    """By file and line. A member that only moved to another file, under the same id, has not changed."""
    old_files, new_files = base.index.graph.files, head.index.graph.files
    old_blobs, new_blobs = base.require_sources().snapshot.sources, head.require_sources().snapshot.sources
    paths = old_files.keys() | new_files.keys()
    edited = {path for path in paths if old_blobs.get(path) != new_blobs.get(path)}
    touched = edited | {path for path in paths if old_files.get(path) != new_files.get(path)}
    old, new = _describe(base, touched, edited), _describe(head, touched, edited)

    changes = [Change(before.node, REMOVED) for node_id, before in old.items() if node_id not in new]
    for node_id, after in new.items():
        before = old.get(node_id)
        if before is None:
            changes.append(Change(after.node, ADDED))
        elif before.tokens != after.tokens:
            changes.append(Change(after.node, EDITED))
        elif before.edges != after.edges:
            changes.append(Change(after.node, REBOUND))
    return sorted(changes, key=lambda change: (change.node.file, change.node.line, change.node.id))


class _Description(NamedTuple):
    node: Node
    tokens: list[str]
    edges: set[tuple[str, str]]


def _describe(view: View, touched: set[str], edited: set[str]) -> dict[str, _Description]:
    files, sources = view.index.graph.files, view.require_sources()
    sources.load(edited & files.keys())
    described = {}
    for path in touched & files.keys():
        file = files[path]
        tokens = _tokens_of_nodes(file, sources.text(path)) if path in edited and file.nodes else {}
        edges = defaultdict(set)
        for edge in file.edges:
            edges[edge.source].add((edge.relation, edge.target))
        for node in file.nodes:
            described[node.id] = _Description(node, tokens.get(node.id, []), edges[node.id])
    return described


def _tokens_of_nodes(file: FileGraph, text: str) -> dict[str, list[str]]:
    """The graph knows lines and not columns, so declarations that share a line share its tokens."""
    lines = tokens_by_line(text)
    written = [node for node in file.nodes if not node.implicit]
    tokens = {}
    for node in written:
        numbers = set(range(node.first_line, min(node.last_line, len(lines)) + 1))
        if node.kind in TYPE_KINDS:
            for inner in written:
                if inner.id.startswith((node.id + "#", node.id + ".")):
                    numbers.difference_update(range(inner.first_line, inner.last_line + 1))
        tokens[node.id] = [token for number in sorted(numbers) for token in lines[number - 1]]
    return tokens
