"""Find the calls on entity managers, sessions and templates, and those on DAOs that a generic class makes for them."""

from collections.abc import Iterator
from functools import cache

from kg_action.frameworks.data.mybatis import MappedStatement
from kg_action.frameworks.data.repositories import BASES, Repositories, is_operation, use_of
from kg_action.frameworks.data.touches import Touch, Touches
from kg_action.frameworks.findings import Finding
from kg_action.frameworks.values.classes import in_jakarta, in_package
from kg_action.frameworks.values.evaluation import Site, class_named
from kg_action.graph import ids
from kg_action.graph.model import CALLS, EXTRACTED, METHOD, Node
from kg_action.graph.references import ON_THIS, READS, SUPER, WRITES
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

_SESSIONS = (
    *in_jakarta("persistence.EntityManager"),
    *in_package("org.hibernate", "Session", "StatelessSession"),
    "org.springframework.orm.hibernate5.HibernateTemplate",
    "org.springframework.boot.test.autoconfigure.orm.jpa.TestEntityManager",
    *in_package("org.springframework.data.r2dbc.core", "R2dbcEntityTemplate", "R2dbcEntityOperations"),
    *in_package("org.springframework.data.jdbc.core", "JdbcAggregateTemplate", "JdbcAggregateOperations"),
)
_CRITERIA = in_jakarta(*in_package("persistence.criteria", "CriteriaBuilder", "CriteriaQuery", "Subquery"))
_READING = "find findAll findById get getReference load loadAll refresh select selectOne count exists existsById"
_WRITING = "persist persistAndFlush merge remove save saveAll saveOrUpdate insert insertAll update delete deleteById"
_USES = {
    **dict.fromkeys((*_READING.split(), "from", "createCriteria"), READS),
    **dict.fromkeys((*_WRITING.split(), "deleteAll", "createCriteriaUpdate", "createCriteriaDelete"), WRITES),
}
_STATEMENT_CALLS = ("selectOne", "selectList", "selectMap", "selectCursor", "select", "insert", "update", "delete")
_SQL_SESSIONS = ("org.apache.ibatis.session.SqlSession", "org.mybatis.spring.SqlSessionTemplate")


class Sessions:
    def __init__(self, touches: Touches, repositories: Repositories, statements: list[MappedStatement]) -> None:
        self._code = touches.code
        self._touches = touches
        self._repositories = repositories
        self._statements = statements
        self._entities_below = cache(self._find_entities_below)
        self._entities_for = cache(self._find_entities_for)

    def find(self) -> Iterator[Finding]:
        generic: set[tuple[str, str]] = set()  # Each is a member with what it does to an entity that varies.
        for site, use in self._operations():
            if entity := self._entity_in(site):
                yield from _at(site, self._touches.of_entity(entity, use))
            else:
                generic.add((site.call.source, use))
        yield from self._through_generic_classes(generic | set(self._on_generic_repositories()))
        yield from self._by_name()

    def _operations(self) -> Iterator[tuple[Site, str]]:
        for name, use in _USES.items():
            classes = _CRITERIA if name == "from" or name.startswith("createCriteria") else ()
            yield from ((site, use) for site in self._code.sites_on((*_SESSIONS, *classes), name))
        # A query that a builder has just made has a class that only the library knows.
        for site in self._code.sites("from", lambda binding: binding.receiver == "?"):
            yield from [(site, READS)] if self._entity_in(site) else ()

    def _entity_in(self, site: Site) -> str:
        entities = self._touches.entities
        literals = (
            class_named(each.value) or "" for argument in site.arguments for each in self._code.leaves(argument)
        )
        found = next(filter(None, map(entities.held_in, (*site.call.types[:1], *literals))), "")
        return found or (self._entity_of_reference(site) if not site.call.types else "")

    def _entity_of_reference(self, site: Site) -> str:
        """In `orders.forEach(manager::persist)`, the call that takes the method reference shows the entity."""
        calls = self._code.store.description_of(site.path).calls_at("forEach", site.call.line)
        return next(filter(None, (self._touches.entities.held_in(call.receiver) for call in calls)), "")

    def _by_name(self) -> Iterator[Finding]:
        """Find the calls that name a query, a statement or a table."""
        code, repositories = self._code, self._repositories
        for site in (each for name in ("createNamedQuery", "getNamedQuery") for each in code.sites(name, bool)):
            for origin, name in self._names_given(site):
                yield from _at(origin, repositories.of_named_query(name))
        statements = grouped(
            (name, each)
            for each in self._statements
            for name in (f"{each.namespace}.{each.place.name}", each.place.name)
        )
        for site in (each for name in _STATEMENT_CALLS if statements for each in code.sites_on(_SQL_SESSIONS, name)):
            for origin, name in self._names_given(site):
                yield from _at(
                    origin, [touch for each in statements.get(name, ()) for touch in repositories.of_xml(each)]
                )
        for site in code.sites("withTableName", lambda binding: binding.receiver.endswith(("SimpleJdbcInsert", "?"))):
            names = filter(str.isidentifier, code.texts(site.argument(0)))
            yield from _at(site, [Touch(name.lower(), WRITES, "", EXTRACTED) for name in names])

    def _names_given(self, site: Site) -> Iterator[tuple[Site, str]]:
        origins = self._code.origins(site, lambda evaluation, inner: evaluation.texts(inner.argument(0)))
        return ((origin, name) for origin, names in origins for name in names)

    def _on_generic_repositories(self) -> Iterator[tuple[str, str]]:
        store, repositories = self._code.store, self._repositories
        open_types = (*BASES, *sorted(each for each in repositories.types if not repositories.entity_of(each)))
        for method in (each for cls in open_types for each in store.members(cls) if is_operation(each.name)):
            for binding, places in store.references_to(method.id, CALLS) if method.kind == METHOD else ():
                if not repositories.entity_of(binding.receiver):
                    yield from ((source, use_of(method.name)) for source, _ in places)

    def _through_generic_classes(self, generic: set[tuple[str, str]]) -> Iterator[Finding]:
        """A call of such a member touches a table if its receiver's type leaves only one entity."""
        waiting, of_entity = sorted(generic), self._touches.of_entity
        for member, use in waiting:
            method = self._code.store.node(ids.enclosing_member(ids.owner_of(member)) or member)
            if method.kind != METHOD or not self._entities_below(method.owner):
                continue
            for binding, places in (each for calls in self._code.dispatch.incoming(method.id) for each in calls.found):
                for source, line in places:
                    is_own = binding.dispatch in (SUPER, ON_THIS)
                    receiver = ids.named_type(source) if is_own else binding.receiver
                    entities = self._entities_for(method, receiver, binding.dispatch == SUPER)
                    if len(entities) == 1:
                        called = f"{split_type(receiver)[0]}#{method.name}"
                        yield from (each.by(source, line, called=called) for each in of_entity(entities[0], use))
                    elif entities and (source, use) not in generic:
                        generic.add((source, use))
                        waiting.append((source, use))

    def _find_entities_for(self, method: Node, receiver: str, is_super: bool) -> list[str]:
        """Return the entities of the classes on whose objects a call may run the method."""
        hierarchy, named = self._code.hierarchy, split_type(receiver)[0]
        overriding = {ids.owner_of(each) for each in hierarchy.at_or_below(method.id)[1:] if not is_super}
        found = (
            entity
            for cls, entity in self._entities_below(method.owner)
            if hierarchy.is_subtype(cls, named) and hierarchy.may_be(receiver, cls)
            if overriding.isdisjoint(hierarchy.ancestors_of(cls))
        )
        return sorted(set(found))

    def _find_entities_below(self, generic_class: str) -> list[tuple[str, str]]:
        below = self._code.hierarchy.at_or_below(generic_class)
        return [(cls, entity) for cls in below if (entity := self._repositories.entity_of(cls))]


def _at(site: Site, touches: list[Touch]) -> Iterator[Finding]:
    return (each.by(site.call.source, site.call.line) for each in touches)
