"""Find all that touches each database table, and look it up by table, by member and by entity."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from kg_action.frameworks.data.entities import CASCADE, COLLECTION, MAIN, PART, bare_table, snake_case
from kg_action.frameworks.data.mybatis import mapped_statements
from kg_action.frameworks.data.repositories import Repositories
from kg_action.frameworks.data.sessions import Sessions
from kg_action.frameworks.data.sql_strings import SqlStrings
from kg_action.frameworks.data.touches import SPELLS, Touches
from kg_action.frameworks.findings import Finding, Findings, TableAccess, TableMapping, TableSpelling
from kg_action.frameworks.values.assembly import Assembly
from kg_action.frameworks.values.code import Code
from kg_action.graph.model import AMBIGUOUS
from kg_action.snapshot.limits import Unread
from kg_action.store.files import grouped


def find_tables(code: Code, with_keywords: list[str], xml: Mapping[str, bytes | Unread]) -> Iterator[Finding]:
    touches, assembly, statements = Touches(code), Assembly(code), list(mapped_statements(xml))
    repositories, strings = Repositories(touches, assembly, statements), SqlStrings(touches, assembly)
    found = [*repositories.find(), *Sessions(touches, repositories, statements).find(), *strings.find(with_keywords)]
    entities = {*touches.entities.classes, *filter(None, map(repositories.entity_of, sorted(repositories.types)))}
    mappings = [mapping for cls in sorted(entities) for mapping in touches.entities.mappings(cls)]
    spellings = {each.table.lower(): snake_case(each.table) for each in mappings}
    yield from (TableSpelling(*each) for each in spellings.items() if each[0] != each[1])

    def named(table: str) -> str:
        return spellings.get(table.lower(), table.lower())

    known = {named(each.table) for each in (*found, *mappings) if isinstance(each, TableAccess | TableMapping)}
    for each in (*found, *mappings, *(each for each in strings.doubtful if named(each.table) in known)):
        yield each._replace(table=named(each.table)) if isinstance(each, TableAccess | TableMapping) else each


class Tables:
    def __init__(self, findings: Findings) -> None:
        self.findings = findings

    @cached_property
    def accesses(self) -> dict[str, list[TableAccess]]:
        return grouped((each.table, each) for each in self.findings.of_kind(TableAccess))

    @cached_property
    def mappings(self) -> dict[str, list[TableMapping]]:
        return grouped((each.table, each) for each in self.findings.of_kind(TableMapping))

    @cached_property
    def names(self) -> set[str]:
        return {*self.accesses, *self.mappings}

    def named(self, written: str) -> str | None:
        """Neither case, quotes nor a schema count."""
        name = bare_table(written)
        spellings = dict(self.findings.of_kind(TableSpelling))
        return next(
            (each for each in (spellings.get(name.lower()), name.lower(), snake_case(name)) if each in self.names), None
        )

    def touched_by(self, member: str) -> list[TableAccess]:
        """Leave out the tables that may or may not be loaded along with an entity."""
        return self._by_member.get(member, [])

    def entities_in(self, table: str) -> list[str]:
        return sorted({each.entity for each in self.mappings.get(table, ()) if each.way != CASCADE})

    def of_entity(self, cls: str) -> list[str]:
        ways = (MAIN, PART, COLLECTION)
        ordered = sorted(self._by_entity.get(cls, ()), key=lambda each: (ways.index(each.way), each.line))
        return list(dict.fromkeys(each.table for each in ordered))

    @cached_property
    def _by_member(self) -> dict[str, list[TableAccess]]:
        accesses = self.findings.of_kind(TableAccess)
        return grouped((each.member, each) for each in accesses if each.role != SPELLS and each.provenance != AMBIGUOUS)

    @cached_property
    def _by_entity(self) -> dict[str, list[TableMapping]]:
        return grouped((each.entity, each) for each in self.findings.of_kind(TableMapping) if each.way != CASCADE)
