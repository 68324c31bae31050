"""Work out the tables in which JPA, Spring Data JDBC and R2DBC, and MyBatis-Plus keep the objects of a class."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from kg_action.frameworks.findings import TableMapping
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.classes import in_jakarta
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import class_named, constant_name
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import UPPER_BOUND, split_type

# A class is mapped to a table in one of these ways.
MAIN = "main"
PART = "part"  # A secondary table, or a superclass's, holds some of each object's columns.
COLLECTION = "collection"  # A join table or a collection table is read only when its field is.
CASCADE = "cascade"  # The table is another entity's, whose objects are saved along with this one's.

_ENTITY = in_jakarta("persistence.Entity")
_TABLE = (
    *in_jakarta("persistence.Table"),
    "org.springframework.data.relational.core.mapping.Table",
    "com.baomidou.mybatisplus.annotation.TableName",
    "com.baomidou.mybatisplus.annotations.TableName",
)
_SECONDARY = in_jakarta("persistence.SecondaryTable")
_INHERITANCE = in_jakarta("persistence.Inheritance")
_NAMED_TABLES = in_jakarta("persistence.JoinTable", "persistence.CollectionTable")
_JOIN_COLUMN = in_jakarta("persistence.JoinColumn")
_ASSOCIATIONS = (
    *in_jakarta(*(f"persistence.{each}" for each in ("OneToOne", "OneToMany", "ManyToOne", "ManyToMany"))),
    *in_jakarta("persistence.ElementCollection"),
    "org.springframework.data.relational.core.mapping.MappedCollection",
)
_NAMED_QUERIES = in_jakarta("persistence.NamedQuery", "persistence.NamedNativeQuery")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z0-9])")


def snake_case(name: str) -> str:
    """Spring Boot's naming strategy does this to every name, given or implied."""
    return _WORD_START.sub("_", name).lower()


def bare_table(written: str) -> str:
    """Leave out the schema and the quotes."""
    return written.rpartition(".")[2].strip('"`[] ')


class Entities:
    """Names of tables are as they are written or implied, in either case."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self.mappings = cache(lambda cls: list(self._mappings(cls)))

    @cached_property
    def classes(self) -> dict[str, Node]:
        bearers = self._code.annotations.bearers((*_ENTITY, *_TABLE))
        return {node.id: node for node in bearers if node.is_type and self._uses(node.id, (*_ENTITY, *_TABLE))}

    @cached_property
    def named_queries(self) -> dict[str, list[tuple[Use, str]]]:
        """List each with the class that bears it."""
        bearers = self._code.annotations.bearers(_NAMED_QUERIES)
        uses = ((use, node.id) for node in bearers for use in self._uses(node.id, _NAMED_QUERIES))
        return grouped((name, (use, cls)) for use, cls in uses for name in self._code.texts(use.first("name")))

    def called(self, name: str, path: str) -> str:
        """Return the entity that JPQL means by a name. Of several, that is the one nearest to the file."""
        found, module = self._by_name.get(name, []), self._code.module_of(path)
        return min(found, key=lambda cls: self._code.module_of(self.classes[cls].file) != module, default="")

    def name_of(self, cls: str) -> str:
        return self._name_in(self._uses(cls, _ENTITY)) or ids.type_name(cls)

    def held_in(self, spelt: str) -> str:
        """Return the entity that a type is, or is a collection of."""
        cls, arguments = split_type(spelt.removeprefix(UPPER_BOUND).removesuffix("[]"))
        return cls if cls in self.classes else self.held_in(arguments[-1]) if arguments else ""

    def property_of(self, cls: str, name: str) -> Node | None:
        fields = (field for each in self._code.hierarchy.lineage(cls) for field in self._code.store.fields(each))
        return next((field for field in fields if field.name == name), None)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped((name, cls) for cls in self.classes for name in (self.name_of(cls), ids.qualified_name(cls)))

    def _mappings(self, cls: str) -> Iterator[TableMapping]:
        store, lineage = self._code.store, self._code.hierarchy.lineage(cls)
        owners = self._owners(cls)
        for owner in owners:
            if table := self._table_of(owner):
                yield TableMapping(cls, store.node(cls).line, table, cls, MAIN if owner == owners[0] else PART)
        for use in (use for each in lineage for use in self._uses(each, _SECONDARY)):
            if table := self._name_in([use]):
                yield TableMapping(cls, store.node(cls).line, table, cls, PART)
        for member in (each for owner in lineage for each in (*store.fields(owner), *store.members(owner))):
            if not member.implicit and (uses := self._uses(member.id, (*_ASSOCIATIONS, *_NAMED_TABLES))):
                yield from self._of_association(cls, member, uses)

    def _owners(self, cls: str) -> list[str]:
        """Return the classes whose tables hold an object's columns, by the strategy of the topmost entity."""
        lineage = self._code.hierarchy.lineage(cls)
        entities = [each for each in lineage if self._uses(each, _ENTITY)]
        if not entities:
            return [next((each for each in lineage if each in self.classes), cls)]
        uses = self._code.annotations.nearest(lineage, _INHERITANCE)
        strategy = constant_name(uses[0].first("strategy").value) if uses else None
        return entities if strategy == "JOINED" else entities[:1] if strategy == "TABLE_PER_CLASS" else entities[-1:]

    def _table_of(self, owner: str) -> str:
        uses = self._uses(owner, _TABLE)
        is_named = any(use.first("name", "value").items() for use in uses)
        return self._name_in(uses) if is_named else self.name_of(owner)

    def _of_association(self, cls: str, member: Node, uses: list[Use]) -> Iterator[TableMapping]:
        association = next((use for use in uses if use.name in _ASSOCIATIONS), uses[0])
        attribute = member.name if member.kind == "field" else re.sub("^get", "", member.name)
        table = self._name_in([use for use in uses if use.name in _NAMED_TABLES])
        is_owning = "mappedBy" not in association.elements and not self._uses(member.id, _JOIN_COLUMN)
        if not table and association.label == "@ElementCollection":
            table = f"{self.name_of(member.owner if member.owner in self.classes else cls)}_{attribute}"
        elif not table and is_owning and association.label.endswith("ToMany"):
            table = f"{self._table_of(self._owners(cls)[0])}_{attribute}"
        if table:
            yield TableMapping(member.id, member.line, table, cls, COLLECTION)
        target = class_named(association.first("targetEntity").value) or self._code.store.described(member.id).type
        cascades = association.first("cascade").items() or association.label == "@MappedCollection"
        if cascades and (other := self.held_in(target)) and (table := self._table_of(self._owners(other)[0])):
            yield TableMapping(member.id, member.line, table, cls, CASCADE)

    def _name_in(self, uses: list[Use]) -> str:
        names = (bare_table(text) for use in uses for text in self._code.texts(use.first("name", "value")))
        return next((name for name in names if name and UNKNOWN not in name and "{" not in name), "")

    def _uses(self, node_id: str, wanted: tuple[str, ...]) -> list[Use]:
        return self._code.annotations.on(node_id, wanted)
