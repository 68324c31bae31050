"""Say what a query, or an operation on an entity, does to which tables."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kg_action.frameworks.data.entities import CASCADE, COLLECTION, MAIN, Entities
from kg_action.frameworks.data.sql import Named, Statement, read_sql
from kg_action.frameworks.findings import TableAccess
from kg_action.frameworks.values.code import Code
from kg_action.graph.model import AMBIGUOUS, EXTRACTED, INFERRED
from kg_action.graph.references import READS, WRITES

# A member touches a table in one of these roles.
RUNS = "runs"  # It makes the call, or holds SQL for which no call was found.
DECLARES = "declares"  # It is the method of a repository or a mapper.
SPELLS = "spells"  # It only holds the text, which another member runs.

# A query is in one of these languages.
SQL, JPQL, EITHER = "SQL", "JPQL", ""


class Touch(NamedTuple):
    table: str
    use: str
    entity: str = ""
    provenance: str = INFERRED

    def by(self, member: str, line: int, role: str = RUNS, called: str = "") -> TableAccess:
        return TableAccess(member, line, *self, role, called)


class Touches:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.entities = Entities(code)
        self.read = cache(read_sql)

    def of_entity(self, cls: str, use: str, *, is_whole: bool = True) -> list[Touch]:
        """Whole objects may bring their collections with them, and may be of a subclass with a table of its own."""
        own = [each for each in self.entities.mappings(cls) if each.way != CASCADE]
        touches = {each.table: Touch(each.table, use, cls) for each in own if each.way != COLLECTION}
        below = (each for each in self.code.hierarchy.at_or_below(cls) if each in self.entities.classes)
        for mapping in (each for other in below if is_whole for each in self.entities.mappings(other)):
            if mapping.way != CASCADE:
                touches.setdefault(mapping.table, Touch(mapping.table, use, cls, AMBIGUOUS))
        return list(touches.values())

    def of_query(self, text: str, language: str, path: str) -> list[Touch]:
        """The text is known to be a query."""
        return list(self.of_statement(self.read(text), language, path))

    def of_statement(self, statement: Statement, language: str, path: str) -> Iterator[Touch]:
        aliases: dict[str, str] = {}
        for name in statement.names:
            use = WRITES if name.is_written else READS
            entity = "" if language == SQL else self.entities.called(".".join(name.parts), path)
            if name.parts[1:] and name.parts[0] in aliases:
                entity, joined = self._joined(aliases[name.parts[0]], name)
                yield from joined
            elif not entity and language != JPQL and not (aliases or _is_path(name, statement)):
                yield Touch(name.parts[-1].lower(), use, "", EXTRACTED)
            if entity:
                aliases[name.alias] = entity
                yield from self.of_entity(entity, use, is_whole=False)

    def _joined(self, entity: str, name: Named) -> tuple[str, list[Touch]]:
        """Follow a path such as `order.lines` to its entity, and give the tables on the way."""
        touches: list[Touch] = []
        for attribute in name.parts[1:]:
            if not (field := entity and self.entities.property_of(entity, attribute)):
                return "", touches
            mappings = (each for each in self.entities.mappings(entity) if each.way not in (MAIN, CASCADE))
            touches += [Touch(each.table, READS, entity) for each in mappings if each.member == field.id]
            entity = self.entities.held_in(self.code.store.described(field.id).type)
        return entity, touches


def _is_path(name: Named, statement: Statement) -> bool:
    return bool(name.parts[1:]) and any(name.parts[0] == each.alias for each in statement.names)
