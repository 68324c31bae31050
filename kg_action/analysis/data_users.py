"""Find the declarations from which a walk for a table or a configuration key goes on."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.frameworks.configuration.readers import SETS
from kg_action.frameworks.data.entities import CASCADE, COLLECTION
from kg_action.frameworks.data.touches import DECLARES, SPELLS
from kg_action.frameworks.data_nodes import TABLE
from kg_action.frameworks.findings import KeyUse
from kg_action.graph import ids
from kg_action.graph.model import DOUBT, INFERRED, Node
from kg_action.store.files import grouped


class DataUser(NamedTuple):
    member: str
    lines: tuple[int, ...]
    provenance: str
    way: str  # This completes "through ...", or is empty.


def users_of(view: View, subject: Node) -> list[DataUser]:
    found = _of_table(view, subject.name) if subject.kind == TABLE else _of_key(view, subject.name)
    return [
        min(own, key=lambda each: DOUBT[each.provenance])._replace(lines=tuple(sorted({e.lines[0] for e in own})))
        for own in grouped((each.member, each) for each in found).values()
    ]


def readers_of(view: View, name: str) -> list[tuple[KeyUse, str]]:
    """Give each use the key that it reads, if that only refers to the named one."""
    keys = view.wiring.keys
    referring = dict.fromkeys(each.key for each in keys.referring_to(keys.asked(name)))
    uses = ((use, key) for key in ("", *referring) for use in keys.uses_of(keys.asked(key or name)))
    return [(use, key) for use, key in uses if use.way != SETS]


def _of_table(view: View, name: str) -> Iterator[DataUser]:
    tables = view.wiring.tables
    accesses = [each for each in tables.accesses.get(name, ()) if each.role != SPELLS]
    # The graph leads from a repository's own method to its callers, which makes the chain whole.
    declared = {each.member for each in accesses if each.role == DECLARES}
    for member, line, _, _, _, provenance, _, called in accesses:
        if called not in declared:
            way = called and f"{ids.type_name(ids.owner_of(called))}.{ids.member_name(called)}"
            yield DataUser(member, (line,), provenance, way)
    for each in tables.mappings.get(name, ()):
        if each.way in (COLLECTION, CASCADE):
            yield DataUser(each.member, (each.line,), INFERRED, "an association of its entity")


def _of_key(view: View, name: str) -> Iterator[DataUser]:
    for use, key in readers_of(view, name):
        way = f"{use.way} of {key}" if key else use.way
        yield DataUser(use.member, (use.line,), use.provenance, way)
        # An annotation of a class decides whether its members run, or how.
        if (node := view.store.node(use.member)).is_type:
            for member in (each for each in view.store.members(node.id) if not each.implicit):
                yield DataUser(member.id, (member.line,), use.provenance, f"{way} on its class")
