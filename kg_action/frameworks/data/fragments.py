"""Link the calls on a Spring Data repository to the classes that implement its methods without being one."""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from kg_action.frameworks.container.builders import files_naming
from kg_action.frameworks.findings import Family, Finding, Link
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import class_named
from kg_action.frameworks.values.lookups import methods_by_name
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, INFERRED, METHOD, Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

_DATA = "org.springframework.data"
_STORES = ("Jpa", "Mongo", "Cassandra", "Elasticsearch", "Neo4j", "Couchbase", "R2dbc", "Ldap", "KeyValue")
REPOSITORIES = (
    *(
        f"{_DATA}.repository.{kind}Repository"
        for kind in ("", "Crud", "ListCrud", "PagingAndSorting", "ListPagingAndSorting")
    ),
    *(f"{_DATA}.repository.reactive.{kind}Repository" for kind in ("ReactiveCrud", "ReactiveSorting", "RxJava3Crud")),
    *(f"{_DATA}.{each.lower()}.repository.{kind}{each}Repository" for each in _STORES for kind in ("", "Reactive")),
    f"{_DATA}.jpa.repository.support.JpaRepositoryImplementation",
)
DEFINITION = (f"{_DATA}.repository.RepositoryDefinition",)
_ENABLING = tuple(
    f"Enable{kind}{each}Repositories"
    for each in (*_STORES, "Jdbc", "Redis", "Envers", "Map")
    for kind in ("", "Reactive")
)
_POSTFIX = "Impl"
_CONVENTION = "a Spring Data repository"

_Implementation = tuple[str, str]  # These are a class and the provenance of its being used.


def repository_types(code: Code, bases: Iterable[str]) -> set[str]:
    """Return the types below one of these, or below a type that an annotation makes a repository."""
    tops = [edge.source for name in bases for edge in code.store.below(name)]
    tops += [node.id for node in code.annotations.bearers(DEFINITION)]
    return {each for top in tops for each in code.hierarchy.at_or_below(top)}


def _find(code: Code) -> Iterator[Finding]:
    store, hierarchy = code.store, code.hierarchy
    repositories = {each for each in repository_types(code, REPOSITORIES) if store.node(each).kind == "interface"}
    if not repositories:
        return
    postfixes, bases = _settings(code)
    implementing = cache(partial(_implementations, code, repositories, postfixes))
    methods = methods_by_name(code)
    calls_to = cache(
        lambda target: grouped(
            (split_type(each.receiver)[0], places) for each, places in store.references_to(target, CALLS)
        )
    )
    for repository in sorted(repositories):
        lineage = hierarchy.lineage(repository)
        classes = [each for interface in lineage for each in implementing(interface)] + bases
        declared = (each for cls in lineage for each in store.members(cls)) if classes else ()
        for called in (each for each in declared if each.is_abstract or ids.is_library_member(each.id)):
            fitting = (([m for m in methods(cls, called.name) if _fits(code, m, called)], how) for cls, how in classes)
            found = [
                (target, cls, how)
                for (targets, how), (cls, _) in zip(fitting, classes, strict=True)
                for target in targets
            ]
            # The first that has the method gets the call, unless it is not sure to be used.
            for target, cls, how in [each for each in found if found[0][2] == AMBIGUOUS or each[1] == found[0][1]]:
                if not hierarchy.is_subtype(cls, repository):  # Otherwise it is an override like any other.
                    for source, line in (
                        place for places in calls_to(called.id).get(repository, ()) for place in places
                    ):
                        yield Link(source, line, target.id, _CONVENTION, how, made_with=repository)


def _settings(code: Code) -> tuple[set[str], list[_Implementation]]:
    """Return the postfixes that name an implementation, and the classes that replace the library's own."""
    postfixes, bases = {_POSTFIX}, []
    for path in files_naming(code, _ENABLING):
        for node in code.store.file(path).annotated:
            written = code.store.described(node.id).annotations
            wanted = tuple(each.type for each in written if ids.type_name(each.type) in _ENABLING)
            for use in code.annotations.among(path, written, wanted):
                postfixes.update(code.texts(use.first("repositoryImplementationPostfix")))
                if (base := class_named(use.first("repositoryBaseClass").value)) and code.store.declares(base):
                    bases.append((base, INFERRED))
    return postfixes, bases


def _implementations(code: Code, repositories: set[str], postfixes: set[str], interface: str) -> list[_Implementation]:
    store, own = code.store, code.store.node(interface)
    below = [each for each in map(store.node, code.hierarchy.at_or_below(interface)) if _is_concrete(each)]
    named = [each for postfix in sorted(postfixes) for each in store.named(own.name + postfix) if _is_concrete(each)]
    # A repository's own class need not implement it, but is looked for only in its package and below.
    package = ids.package_of(interface)
    found = [each for each in named if each in below or (interface in repositories and each.id.startswith(package))]
    if found := [each for each in found if code.is_visible_from(own.file, each.file)]:
        return [(each.id, INFERRED if len(found) == 1 else AMBIGUOUS) for each in found]
    # XML may give another postfix, and `spring.factories` may name any class.
    others = [] if interface in repositories else [each for each in below if not code.is_test(each.file)]
    return [(each.id, AMBIGUOUS) for each in others if repositories.isdisjoint(code.hierarchy.ancestors_of(each.id))]


def _is_concrete(node: Node) -> bool:
    return node.kind in ("class", "record") and not node.is_abstract and not node.is_local


def _fits(code: Code, method: Node, called: Node) -> bool:
    """The parameters of a method that the repository inherits from the library are unknown."""
    if not _may_implement(code, method):
        return False
    if ids.is_library_member(called.id) or called.id in code.hierarchy.all_above(method.id):
        return True
    return method.parameters == called.parameters


def _may_implement(code: Code, method: Node) -> bool:
    is_open = method.kind == METHOD and method.is_public and not (method.is_static or method.is_abstract)
    return is_open and code.store.node(method.owner).kind != "interface"


FRAGMENTS = Family("fragments", _find, may_concern=_may_implement)
