"""Find the declarations and configuration keys that differ between two builds. Comments and layout do not count.

The order of a type's fields, initializer blocks and enum constants does count. A library's names are rebound when one
wildcard import replaces another. Where a wildcard import only replaces single ones, or the reverse, tests are selected
but no change is listed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kg_action.analysis.documentation import (
    LOGGERS,
    is_documenting,
    is_only_documentation,
    names_in_annotations,
    written_annotations,
)
from kg_action.analysis.view import View
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.graph import ids
from kg_action.graph.description import Declaration
from kg_action.graph.model import FIELD, FILE, MEMBER_KINDS, Node
from kg_action.snapshot.inputs import may_set_keys
from kg_action.store.files import File
from kg_action.store.store import Store

ADDED = "added"
REMOVED = "removed"
EDITED = "edited"
REBOUND = "rebound"  # It has the same text, but a change elsewhere made a name in it mean something else.
REWIRED = "rewired"  # The XML that it is linked to changed.
DOCUMENTED = "documented"  # Only annotations that document it changed, or a constant that only those read.
MOVED = "moved"  # The type now stands in another module or source set, with another class path.


class Change(NamedTuple):
    """`node` is the head's, unless it was removed. A field stands for its initializer too."""

    node: Node
    status: str
    is_in_body: bool = False  # What leads to the declaration is as it was.


def find_changes(*, base: View, head: View) -> list[Change]:
    """Sort them by file and line. What only moved to another file of its source set, under its id, has not changed."""
    touched = sorted(head.store.changed_since(base.store))
    old, new = _declared_in(base, touched), _declared_in(head, touched)
    changes = {node_id: Change(before.node, REMOVED) for node_id, before in old.items() if node_id not in new}
    changes |= {node_id: each for node_id, after in new.items() if (each := _compare(old.get(node_id), after))}
    changes |= {each.node.id: each for each in _rewired(base, head) if each.node.id not in changes}
    for node, status, _ in list(changes.values()):
        if (
            status == EDITED
            and node.is_constant
            and all(is_only_documentation(each.store, node.id) for each in (base, head))
        ):
            changes[node.id] = Change(node, DOCUMENTED)
    found = [*changes.values(), *_of_keys(base, head)]
    return sorted(found, key=lambda change: (change.node.file, change.node.line, change.node.id))


def parts_of(store: Store, node: Node) -> list[str]:
    """A type means itself, its members and its fields."""
    parts = [*store.members(node.id), *store.fields(node.id)] if node.is_type else []
    return [node.id, *(part.id for part in parts)]


def affected_by(change: Change, *, base: View, head: View) -> list[str]:
    """Return the head's declarations that may now behave differently."""
    node, status, _ = change
    if node.kind == PROPERTY:
        # What the tests set for themselves changes nothing in the application.
        return [] if head.is_test(node.file) else [node.id]
    if status == REMOVED:
        # Its callers show up as changed themselves. Those that reached it by dispatch now run what it overrode.
        return [member for member in base.hierarchy.all_above(node.id) if head.store.declares(member)]
    if status == DOCUMENTED or (node.is_type and status == ADDED):
        return []
    if node.kind == FIELD:
        return [node.id, *filter(head.store.declares, [ids.initializer_of(node.id)])]
    # An annotation or a supertype may matter to any member. To name a type is not to run it, so that is left out.
    return parts_of(head.store, node)[node.is_type :]


class _Declared(NamedTuple):
    node: Node
    source_set: tuple[str, str]  # These are the module's folder and the set's name.
    signature: str
    digest: int
    annotations: list[tuple[int, str, int]]  # Each has its parameter's position, its simple name and its digest.
    documentation: list[tuple[int, str, int]]
    field_order: Sequence[str]
    meanings: set[tuple[str, str]]
    meanings_in_annotations: set[str]
    wildcards: set[str]  # A name in it whose package is not known may come from one of these imports.


def _compare(before: _Declared | None, after: _Declared) -> Change | None:
    node = after.node
    if before is None:
        return Change(node, ADDED)
    if node.is_type and before.source_set != after.source_set:
        return Change(node, MOVED)
    if before.digest != after.digest or before.annotations != after.annotations or _is_reordered(before, after):
        has_same_head = (before.signature, before.annotations) == (after.signature, after.annotations)
        return Change(node, EDITED, has_same_head and node.kind != FIELD and not node.is_type)
    if before.documentation != after.documentation:
        return Change(node, DOCUMENTED)
    # A name keeps its meaning while its import stays, and does not compile once that is merely gone.
    is_swapped = before.wildcards - after.wildcards and after.wildcards - before.wildcards
    if before.meanings == after.meanings and not is_swapped:
        return None
    has_same_marks = before.meanings_in_annotations == after.meanings_in_annotations
    return Change(
        node, REBOUND, node.kind in MEMBER_KINDS and has_same_marks and not (is_swapped and after.annotations)
    )


def _is_reordered(before: _Declared, after: _Declared) -> bool:
    """Fields and blocks are initialized and serialized in their order. An enum's constants are its `values()`."""
    old, new = before.field_order, after.field_order
    if old == new or after.node.kind == "enum":
        return old != new
    kept = set(old) & set(new)
    return [each for each in old if each in kept] != [each for each in new if each in kept]


def _declared_in(view: View, paths: list[str]) -> dict[str, _Declared]:
    files = (view.store.whole_file(path) for path in paths if path in view.store.paths)
    return {each.node.id: each for file in files for each in _declarations(view, file)}


def _declarations(view: View, file: File) -> Iterator[_Declared]:
    modules, description, meanings = view.store.modules, file.description, defaultdict[str, set[tuple[str, str]]](set)
    source_set = modules.module_of(file.path).folder, found.name if (found := modules.source_set_of(file.path)) else ""
    for source, bindings in file.bindings.items():
        meant = ((each.use, each.target) for each in bindings if not each.target.startswith(LOGGERS))
        meanings[ids.field_of_initializer(source) or source].update(meant)
    for edge in (*file.outline.inheritance, *file.outline.outside):
        meanings[edge.source].add((edge.relation, edge.target))
    wildcards = set(view.store.wildcards_from_outside(file))
    for node in file.nodes.values():
        if node.kind != FILE and not ids.field_of_initializer(node.id):
            declaration = Declaration() if node.implicit else description.declaration(node.id)
            acting: list[tuple[int, str, int]] = []
            documenting: list[tuple[int, str, int]] = []
            for position, each in written_annotations(declaration):
                if not each.type.startswith(LOGGERS):
                    (documenting if is_documenting(each) else acting).append(
                        (position, ids.type_name(each.type), each.digest)
                    )
            order = description.field_order.get(node.id, ())
            named, marks = meanings[node.id], names_in_annotations(declaration)
            open_to = wildcards if wildcards and any("." not in each.partition("#")[0] for _, each in named) else set()
            yield _Declared(node, source_set, *declaration[:2], acting, documenting, order, named, marks, open_to)


def _of_keys(base: View, head: View) -> list[Change]:
    stamps = base.wiring.resources.stamps.items() ^ head.wiring.resources.stamps.items()
    if not (paths := sorted({path for path, _ in stamps if may_set_keys(path)})):
        return []
    from kg_action.analysis.key_changes import changed_keys  # Most branches need none of what this imports.

    pairs = changed_keys(paths, base=base, head=head)
    changes = ((new or old, EDITED if old and new else ADDED if new else REMOVED) for old, new in pairs)
    return [Change(node, status, is_in_body=True) for node, status in changes if node]


def _rewired(base: View, head: View) -> list[Change]:
    def digests(view: View) -> set[tuple[str, str]]:
        places = view.wiring.in_xml.outside.values()
        return {(member, place.digest) for place in places for member in view.wiring.members_linked_to(place)}

    if base.wiring.xml_digest == head.wiring.xml_digest:
        return []
    members = sorted({member for member, _ in digests(base) ^ digests(head)})
    return [
        Change(head.store.node(member), REWIRED, is_in_body=True) for member in members if head.store.declares(member)
    ]
