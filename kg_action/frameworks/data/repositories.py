"""Find what the methods of repositories and mappers do to tables, and the calls of those methods."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property

from kg_action.frameworks.data.fragments import DEFINITION, REPOSITORIES, repository_types
from kg_action.frameworks.data.mybatis import MappedStatement
from kg_action.frameworks.data.touches import DECLARES, JPQL, SPELLS, SQL, Touch, Touches
from kg_action.frameworks.data.xml_wiring import Names
from kg_action.frameworks.findings import Finding
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.assembly import Assembly, spelt
from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import class_named
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, METHOD, Node, weakest
from kg_action.graph.references import JDK, READS, USES, WRITES
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

_PLUS = "com.baomidou.mybatisplus"
# These take any class for an entity. Another repository's may as well be a document or a hash.
_RELATIONAL = (
    "org.springframework.data.r2dbc.repository.R2dbcRepository",
    *in_package(_PLUS, "core.mapper.BaseMapper", "mapper.BaseMapper", "extension.service.IService"),
    f"{_PLUS}.extension.service.impl.ServiceImpl",
)
# Spring Data's own interfaces have no other methods.
_INHERITED = re.compile(
    r"(?:save|find|exists|count|delete|insert|update)(?:All|One)?(?:ById|By)?(?:InBatch|AndFlush)?"
    r"|flush|getOne|get(?:Reference)?ById|find(?:LastChange)?Revisions?|search(?:Similar)?"
)
BASES = (
    *REPOSITORIES,
    *_RELATIONAL,
    "org.springframework.data.jpa.repository.JpaSpecificationExecutor",
    "org.springframework.data.jpa.repository.support.SimpleJpaRepository",
    "org.springframework.data.querydsl.QuerydslPredicateExecutor",
)
_JPA_QUERY = "org.springframework.data.jpa.repository.Query"
_MYBATIS = in_package("org.apache.ibatis.annotations", "Select", "Insert", "Update", "Delete")
_PROVIDERS = tuple(f"{each}Provider" for each in _MYBATIS)
_QUERIES = (
    *(_JPA_QUERY, "org.springframework.data.jpa.repository.NativeQuery"),
    *in_package("org.springframework.data", "jdbc.repository.query.Query", "r2dbc.repository.Query"),
    *in_package("org.jdbi.v3.sqlobject.statement", "SqlQuery", "SqlUpdate", "SqlBatch"),
    *(*_MYBATIS, *_PROVIDERS),
)
_FORMULAS = in_package("org.hibernate.annotations", "Formula", "Subselect")
_CLAUSES = {
    "FROM": "from",
    "UPDATE": "update",
    "INSERT_INTO": "insert into",
    "DELETE_FROM": "delete from",
    **{f"{each}JOIN": "join" for each in ("", "INNER_", "OUTER_", "LEFT_OUTER_", "RIGHT_OUTER_")},
}
_READING = re.compile(r"(?:find|read|get|query|search|stream|count|exists|select|list|page|load|lambdaQuery)(?![a-z])")
_WRITING = re.compile(r"(?:save|delete|remove|insert|update|persist|merge|upsert|lambdaUpdate)(?![a-z])")
_IDLE = frozenset(("toString", "hashCode", "equals", "getClass", "getBaseMapper", "getEntityClass", "flush", "clear"))
_TAG = re.compile(r"<(where|set)>|</?[a-zA-Z]+(?:\s+\w+\s*=\s*(?:'[^']*'|\"[^\"]*\"))*\s*/?>")


def use_of(method_name: str) -> str:
    return READS if _READING.match(method_name) else WRITES if _WRITING.match(method_name) else USES


def is_operation(method_name: str) -> bool:
    return method_name not in _IDLE


def may_inherit(code: Code, cls: str, name: str) -> bool:
    """Say no only for a class whose libraries are all Spring Data's, which have no method of that name."""
    outside = [
        each for each in code.hierarchy.ancestors_of(cls) if not (each.startswith("java.") or code.store.declares(each))
    ]
    is_known = all(each.startswith("org.springframework.data.") and each in BASES for each in outside)
    return not (outside and is_known) or bool(_INHERITED.fullmatch(name))


class Repositories:
    def __init__(self, touches: Touches, assembly: Assembly, statements: list[MappedStatement]) -> None:
        self._code = touches.code
        self._touches = touches
        self._assembly = assembly
        self._statements = statements
        self.entity_of = cache(self._find_entity)
        self._of_method = cache(self._find_touches)

    @cached_property
    def types(self) -> set[str]:
        return repository_types(self._code, BASES)

    def find(self) -> Iterator[Finding]:
        store = self._code.store
        for statement in self._statements:
            yield statement.place
            yield from (each.by(statement.place.id, statement.place.line, SPELLS) for each in self.of_xml(statement))
        annotated = (node.id for node in self._code.annotations.bearers(_QUERIES) if node.kind == METHOD)
        owners = {cls for each in self.types for cls in self._code.hierarchy.lineage(each)}
        methods = {*annotated, *self._mapped, *(each.id for cls in owners for each in store.members(cls))}
        for method in map(store.node, sorted(methods)):
            if not method.implicit:
                own = self._of_method(method, self.entity_of(method.owner))
                yield from (each.by(method.id, method.line, DECLARES) for each in own)
            yield from self._calls_of(method.id)
        for member, text in ((member, text) for member, texts in self._built.items() for text in texts):
            node = store.node(member)
            yield from (each.by(member, node.line, SPELLS) for each in self._touches.of_query(text, SQL, node.file))
        for node in self._code.annotations.bearers(_FORMULAS):
            for use in self._code.annotations.on(node.id, _FORMULAS):
                for text in self._code.texts(use.first("value")):
                    yield from (each.by(node.id, use.line) for each in self._touches.of_query(text, SQL, node.file))
        for base in BASES:
            for method in store.members(base):
                yield from self._calls_of(method.id)

    def of_xml(self, statement: MappedStatement) -> list[Touch]:
        return [each for text in statement.texts for each in self._touches.of_query(text, SQL, statement.place.file)]

    def of_named_query(self, name: str) -> list[Touch]:
        return [
            touch
            for use, cls in self._touches.entities.named_queries.get(name, ())
            for text in self._code.texts(use.first("query"))
            for touch in self._touches.of_query(text, SQL if "Native" in use.label else JPQL, self._file_of(cls))
        ]

    @cached_property
    def _plain_parents(self) -> dict[str, str]:
        """Give an entity to each interface that is no repository, but that only those of one entity extend."""
        hierarchy, found = self._code.hierarchy, dict[str, str]()
        for parent in {each for cls in self.types for each in hierarchy.all_above(cls)} - self.types:
            below = (each for each in hierarchy.at_or_below(parent)[1:] if not self._code.is_test(self._file_of(each)))
            entities = {self._entity_named_by(each) if each in self.types else "" for each in below}
            found |= {parent: entities.pop()} if len(entities) == 1 else {}
        return found

    @cached_property
    def _mapped(self) -> dict[str, list[MappedStatement]]:
        names, found = Names(self._code), dict[str, list[MappedStatement]]()
        for each in self._statements:
            for method in names.methods(names.classes(each.namespace, each.place.file), each.place.name):
                found.setdefault(method.id, []).append(each)
        return found

    @cached_property
    def _built(self) -> dict[str, list[str]]:
        """Give each method the clauses that it hands to MyBatis's builder, mostly in an anonymous subclass of that."""
        sites = (each for name in _CLAUSES for each in self._code.sites(name, lambda binding: binding.origin != JDK))
        return grouped(
            (
                ids.enclosing_member(ids.owner_of(site.call.source)) or site.call.source,
                f"{_CLAUSES[site.call.name]} {text}",
            )
            for site in sites
            for argument in site.arguments
            for text in self._code.texts(argument)
        )

    def _calls_of(self, target: str) -> Iterator[Finding]:
        method = self._code.store.node(target)
        if method.kind != METHOD or not (ids.is_library_member(target) or method.is_abstract):
            return
        for binding, places in self._code.store.references_to(target, CALLS):
            called = f"{split_type(binding.receiver)[0]}#{method.name}" if method.implicit else target
            for touch in self._of_method(method, self.entity_of(binding.receiver)):
                doubted = touch._replace(provenance=weakest(touch.provenance, binding.provenance))
                yield from (doubted.by(source, line, called=called) for source, line in places)

    def _find_touches(self, method: Node, entity: str) -> list[Touch]:
        if method.id in self._mapped:
            found = self._mapped[method.id]
            own = [each for each in found if each.namespace == ids.qualified_name(method.owner)]
            touches = [touch for each in found for touch in self.of_xml(each)]
            return touches if own or len(found) == 1 else [each._replace(provenance=AMBIGUOUS) for each in touches]
        uses = self._code.annotations.on(method.id, _QUERIES)
        if touches := [touch for use in uses for touch in self._of_annotation(method, use, entity)]:
            return touches
        is_implemented = method.kind != METHOD or not (method.is_abstract or ids.is_library_member(method.id))
        if not entity or is_implemented or not is_operation(method.name):
            return []
        named = self.of_named_query(f"{self._touches.entities.name_of(entity)}.{method.name}")
        is_whole = not method.name.startswith(("count", "exists"))
        return named or self._touches.of_entity(entity, use_of(method.name), is_whole=is_whole)

    def _of_annotation(self, method: Node, use: Use, entity: str) -> list[Touch]:
        if use.name in _PROVIDERS:
            texts = self._provided(method, use)
        elif use.name in _MYBATIS:
            script = " ".join(text for each in use.first("value").items() for text in self._code.texts(each))
            texts = [_TAG.sub(r" \1 ", script)]
        else:
            value = use.first("value")
            holder = method.id if value.path == method.file else ""
            texts = list(map(spelt, self._assembly.texts(value.path, holder, value.value)))
        is_jpql = use.name == _JPA_QUERY and "true" not in self._code.texts(use.first("nativeQuery"))
        name = self._touches.entities.name_of(entity) if entity else "#{}"
        filled = (text.replace("#{#entityName}", name) for text in texts)
        named = (touch for each in self._code.texts(use.first("name")) for touch in self.of_named_query(each))
        language = JPQL if is_jpql else SQL
        return [*named, *(touch for text in filled for touch in self._touches.of_query(text, language, method.file))]

    def _provided(self, method: Node, use: Use) -> list[str]:
        cls = class_named(use.first("type", "value").value) or ""
        names = self._code.texts(use.first("method")) or [method.name, "provideSql"]
        providers = self._code.hierarchy.methods(cls, names)
        built = [text for each in providers for text in self._built.get(each.id, ())]
        return built or [spelt(text) for each in providers for text in self._assembly.held_by(each.id)]

    def _find_entity(self, receiver: str) -> str:
        return self._entity_named_by(receiver) or self._plain_parents.get(split_type(receiver)[0], "")

    def _entity_named_by(self, receiver: str) -> str:
        """Return the entity of a repository or a DAO: the first among the type arguments of it or of a supertype."""
        store, entities = self._code.store, self._touches.entities
        cls, arguments = split_type(receiver)
        candidates = [split_type(each)[0] for each in arguments]
        for each in self._code.hierarchy.lineage(cls) if store.declares(cls) else ():
            defined = self._code.annotations.on(each, DEFINITION)
            candidates += [class_named(use.first("domainClass").value) or "" for use in defined]
            candidates += self._type_arguments_in_head(store.node(each))
        if found := next((each for each in candidates if each in entities.classes), ""):
            return found
        plain = (each for each in candidates if store.declares(each) and not self._code.is_abstract(each))
        return next(plain, "") if self._code.hierarchy.is_one_of(cls, _RELATIONAL) else ""

    def _type_arguments_in_head(self, node: Node) -> list[str]:
        """The records hold no type arguments for a library's class, so these are taken from the signature."""
        store = self._code.store
        named: Mapping[str, str] = {
            ids.type_name(each.target): each.target for each in store.bindings_in(node) if each.use == USES
        }
        words = re.findall(r"[<,]\s*(?:@[\w.]+\s+)*(?:\w+\.)*(\w+)", store.described(node.id).signature)
        return [named[word] for word in words if word in named and named[word] not in self.types]

    def _file_of(self, node_id: str) -> str:
        return self._code.store.node(node_id).file
