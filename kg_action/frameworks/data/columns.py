"""Work out the columns in which an entity keeps its fields."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.data.entities import bare_table, snake_case
from kg_action.frameworks.data.migrations.steps import NOT_NULL
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.properties import arguments_by_annotation
from kg_action.graph import ids
from kg_action.graph.flags import TRANSIENT
from kg_action.graph.model import Node
from kg_action.store.hierarchy import known_class

_NAMING = ("Column", "JoinColumn", "TableField", "TableId")
_ELSEWHERE = ("Transient", "OneToMany", "ManyToMany", "ElementCollection", "JoinTable", "MappedCollection", "Formula")
_TO_ONE = ("ManyToOne", "OneToOne")
_MAPPED = ("Entity", "MappedSuperclass", "Embeddable")
_DEEPEST = 4


class Column(NamedTuple):
    name: str
    type: str  # This is the field's.
    limits: str


def is_embeddable(code: Code, cls: str) -> bool:
    return code.store.declares(cls) and "Embeddable" in _names(code.store.node(cls))


def columns_of(code: Code, cls: str, depth: int = _DEEPEST) -> Iterator[Column]:
    store = code.store
    owners = [store.node(each) for each in code.hierarchy.lineage(cls) if store.declares(each)]
    is_jpa = not _names(owners[0]).isdisjoint(_MAPPED)
    for owner in (each for each in owners if not is_jpa or not _names(each).isdisjoint(_MAPPED)):
        for field in (each for each in store.fields(owner.id) if not each.is_static and not each.flags & TRANSIENT):
            marks, spelt = arguments_by_annotation(code, field), store.described(field.id).type
            said = {key: value for name in (*_NAMING, *_TO_ONE) for key, value in marks.get(name, {}).items()}
            if not marks.keys().isdisjoint(_ELSEWHERE) or "mappedBy" in said or said.get("exist") == "false":
                continue
            if is_embeddable(code, known_class(spelt)):
                # An override renames columns, in a form that is not read.
                is_plain = depth and marks.keys().isdisjoint(("AttributeOverride", "AttributeOverrides"))
                yield from columns_of(code, known_class(spelt), depth - 1) if is_plain else ()
                continue
            implied = snake_case(field.name) + ("" if marks.keys().isdisjoint(_TO_ONE) else "_id")
            limits = [f"{key} {said[key]}" for key in ("length", "precision", "scale") if key in said]
            limits += ["unique"] * (said.get("unique") == "true")
            limits += [NOT_NULL] * ("false" in (said.get("nullable"), said.get("optional")))
            yield Column(
                snake_case(bare_table(said.get("name") or said.get("value") or implied)), spelt, " ".join(limits)
            )


def join_columns_of_collections(code: Code, cls: str) -> Iterator[str]:
    """These stand in the table of the elements."""
    for field in code.store.fields(cls):
        if "OneToMany" in (marks := arguments_by_annotation(code, field)) and (
            name := marks.get("JoinColumn", {}).get("name")
        ):
            yield snake_case(bare_table(name))


def _names(node: Node) -> set[str]:
    return set(map(ids.type_name, node.annotations))
