"""Find the types, members and fields that differ between two builds. Comments and layout do not count."""

from collections import defaultdict
from typing import NamedTuple

from kg_action.analysis.fingerprints import LOGGERS, Fingerprint, fingerprints_in, without_documentation
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import CALLS, FIELD, FILE, INITIALIZER, TYPE_KINDS, Node
from kg_action.graph.references import READS
from kg_action.store.code_text import tokens_by_line
from kg_action.store.graph_index import GraphIndex

ADDED = "added"
REMOVED = "removed"
EDITED = "edited"
REBOUND = "rebound"  # It has the same text, but a change elsewhere made a name in it mean something else.
REWIRED = "rewired"  # The XML that it is linked to changed.
DOCUMENTED = "documented"  # Only annotations that document it changed, or a constant that only those read.

_UNEDITED = Fingerprint(0, 0, 0)


class Change(NamedTuple):
    """`node` is the head's, unless it was removed. A field stands for its initializer too."""

    node: Node
    status: str
    is_in_body: bool = False  # What leads to the declaration is as it was.


def find_changes(*, base: View, head: View) -> list[Change]:
    """Sort them by file and line. A member that only moved to another file, under the same id, has not changed."""
    old_files, new_files = base.index.files, head.index.files
    old_blobs, new_blobs = base.require_sources().snapshot.sources, head.require_sources().snapshot.sources
    edited = {path for path in old_files.keys() | new_files.keys() if old_blobs.get(path) != new_blobs.get(path)}
    touched = edited | new_files.changed_since(old_files)
    old, new = _describe(base, touched, edited), _describe(head, touched, edited)

    changes = {node_id: Change(before.node, REMOVED) for node_id, before in old.items() if node_id not in new}
    changes |= {node_id: each for node_id, after in new.items() if (each := _compare(old.get(node_id), after))}
    changes |= {each.node.id: each for each in _rewired(base, head) if each.node.id not in changes}
    in_base, in_head = _Documentation(base), _Documentation(head)
    for node, status, _ in list(changes.values()):
        if status == EDITED and all(side.is_only_use_of(side.index.node(node.id)) for side in (in_base, in_head)):
            changes[node.id] = Change(node, DOCUMENTED)
    return sorted(changes.values(), key=lambda change: (change.node.file, change.node.line, change.node.id))


def parts_of(index: GraphIndex, node: Node) -> list[str]:
    """A type means itself, its members and its fields."""
    parts = [*index.members(node.id), *index.fields(node.id)] if node.kind in TYPE_KINDS else []
    return [node.id, *(part.id for part in parts)]


def affected_by(change: Change, *, base: View, head: View) -> list[str]:
    """Return the head's declarations that may now behave differently."""
    node, status, _ = change
    if status == REMOVED:
        # Its callers show up as changed themselves. Those that reached it by dispatch now run what it overrode.
        return [member for member in base.index.overridden(node.id) if head.index.declares(member)]
    if status == DOCUMENTED or (node.kind in TYPE_KINDS and status == ADDED):
        return []
    if node.kind == FIELD:
        return [node.id, *filter(head.index.declares, [f"{node.id}="])]
    # An annotation or a supertype may matter to any member. To name a type is not to run it, so that is left out.
    return parts_of(head.index, node)[node.kind in TYPE_KINDS :]


class _Description(NamedTuple):
    node: Node
    fingerprint: Fingerprint
    meanings: set[tuple[str, str]]


def _compare(before: _Description | None, after: _Description) -> Change | None:
    if before is None:
        return Change(after.node, ADDED)
    old, new = before.fingerprint, after.fingerprint
    if old.code != new.code:
        return Change(after.node, EDITED, old.header == new.header and after.node.kind not in (FIELD, *TYPE_KINDS))
    if old.text != new.text:
        return Change(after.node, DOCUMENTED)
    return Change(after.node, REBOUND) if before.meanings != after.meanings else None


def _describe(view: View, touched: set[str], edited: set[str]) -> dict[str, _Description]:
    files = view.index.files
    paths = sorted(touched & files.keys())
    view.require_sources().load(edited & files.keys())
    described = {}
    for path, file, table in zip(paths, files.indexed(paths), files.reference_tables(paths), strict=True):
        nodes = [node for node in file.nodes.values() if node.kind != FILE and not node.id.endswith("=")]
        fingerprints = fingerprints_in(view, path, nodes) if path in edited and nodes else {}
        meanings = defaultdict(set)
        for binding, places in table.references().items():
            for source, _ in () if binding.target.startswith(LOGGERS) else places:
                meanings[source.removesuffix("=")].add((binding.use, binding.target))
        for edge in (*file.graph.edges, *file.graph.outside):
            if edge.relation != CALLS:
                meanings[edge.source].add((edge.relation, edge.target))
        for node in nodes:
            described[node.id] = _Description(node, fingerprints.get(node.id, _UNEDITED), meanings[node.id])
    return described


def _rewired(base: View, head: View) -> list[Change]:
    def digests(view: View) -> set[tuple[str, str]]:
        places = view.wiring.in_xml.outside.values()
        return {(member, place.digest) for place in places for member in view.wiring.members_linked_to(place)}

    if base.wiring.xml_digest == head.wiring.xml_digest:
        return []
    members = sorted({member for member, _ in digests(base) ^ digests(head)})
    return [Change(head.index.node(member), REWIRED) for member in members if head.index.declares(member)]


class _Documentation:
    """This finds the constants whose value ends up only in annotations that document."""

    def __init__(self, view: View) -> None:
        self.index = view.index
        self._view = view
        self._code: dict[str, list[list[str]]] = {}

    def is_only_use_of(self, field: Node) -> bool:
        constants, is_read = [field], False
        for constant in constants:
            if not constant.is_constant:
                return False
            for source, line in (place for _, found in self.index.references_to(constant.id, READS) for place in found):
                reader = self.index.node(source)
                if constant.name not in self._code_of(reader.file)[line - 1]:
                    is_read = True
                elif reader.kind != INITIALIZER or not ids.member_key(source).endswith("="):
                    return False
                elif (following := self.index.node(source[:-1])) not in constants:
                    constants.append(following)
        return is_read

    def _code_of(self, path: str) -> list[list[str]]:
        if path not in self._code:
            tokens = tokens_by_line(self._view.require_sources().text(path))
            self._code[path] = without_documentation(self._view, path, tokens)
        return self._code[path]
