"""Find the methods and lambdas that give the fields of a GraphQL schema their values."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kg_action.frameworks.container.beans import Beans
from kg_action.frameworks.container.builders import Builders, calls_in, files_naming
from kg_action.frameworks.container.handlers import Handler, Handlers
from kg_action.frameworks.findings import EntryPoint, Family, Finding
from kg_action.frameworks.values.annotations import Use, nested_use
from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, Term
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.graph.description import FunctionParameter, FunctionValue
from kg_action.graph.model import INFERRED, METHOD, Node
from kg_action.settings import RPC
from kg_action.store.hierarchy import simple_name, split_type

_SPRING = "org.springframework.graphql.data.method.annotation"
_DGS = "com.netflix.graphql.dgs"
_MICROPROFILE = "org.eclipse.microprofile.graphql"
_ROOTS = ("Query", "Mutation", "Subscription")
_OF_SOURCE = ""  # The type is that of the object whose field is asked for, which the method takes.


class _Mapping(NamedTuple):
    type: str
    field_elements: tuple[str, ...]
    type_element: str = ""
    drops_prefix: bool = False  # A method with the name of an accessor serves that property.


_MAPPINGS = {
    **{f"{_SPRING}.{root}Mapping": _Mapping(root, ("name", "value")) for root in _ROOTS},
    f"{_SPRING}.SchemaMapping": _Mapping(_OF_SOURCE, ("field", "value"), "typeName"),
    f"{_SPRING}.BatchMapping": _Mapping(_OF_SOURCE, ("field", "value"), "typeName"),
    "org.springframework.graphql.data.federation.EntityMapping": _Mapping("_entities", ("name", "value")),
    **{f"{_DGS}.Dgs{root}": _Mapping(root, ("field",)) for root in _ROOTS},
    f"{_DGS}.DgsData": _Mapping(UNKNOWN, ("field",), "parentType"),
    f"{_DGS}.DgsEntityFetcher": _Mapping("_entities", ("name",)),
    **{f"{_MICROPROFILE}.{root}": _Mapping(root, ("value",), drops_prefix=True) for root in _ROOTS},
    "io.smallrye.graphql.api.Subscription": _Mapping("Subscription", ("value",), drops_prefix=True),
}
_DGS_LIST = f"{_DGS}.DgsData.List"
_SOURCE, _NAME = (f"{_MICROPROFILE}.Source",), (f"{_MICROPROFILE}.Name",)
# Each public method of a class with one of these supertypes may serve the field of its name.
_RESOLVERS = {
    f"{package}.GraphQL{root}Resolver": root
    for package in ("graphql.kickstart.tools", "com.coxautodev.graphql.tools")
    for root in (*_ROOTS, _OF_SOURCE)
}
_FETCHER = ("graphql.schema.DataFetcher",)
_WIRING = (
    *in_package(
        "graphql.schema.idl", "RuntimeWiring", "RuntimeWiring.Builder", "TypeRuntimeWiring", "TypeRuntimeWiring.Builder"
    ),
    *in_package(
        "graphql.schema",
        "GraphQLCodeRegistry",
        "GraphQLCodeRegistry.Builder",
        "GraphQLFieldDefinition",
        "FieldCoordinates",
    ),
    "org.springframework.graphql.execution.RuntimeWiringConfigurer",
)
_OF_OBJECT = ("equals", "hashCode", "toString")
_PREFIX = re.compile(r"\A(?:get|is|set)([A-Z])")


def _find_mapped(code: Code) -> Iterator[Finding]:
    beans, wanted = Beans(code), (*_MAPPINGS, _DGS_LIST)
    # An interface with these annotations and no implementation is a client.
    for method in (each for each in code.annotated_methods((*wanted, *_SOURCE)) if not each.is_abstract):
        uses = code.annotations.nearest(code.declarations_of(method), wanted)
        for listed in [each for each in uses if each.name == _DGS_LIST]:
            uses += [
                each._replace(name=f"{_DGS}.DgsData") for each in map(nested_use, listed.first("value").items()) if each
            ]
        for use in (each for each in uses if each.name in _MAPPINGS):
            yield beans.entry_point(method, RPC, _mapped_trigger(code, method, use), use.name)
        for parameter in code.store.described(method.id).parameters:
            for use in code.annotations.among(method.file, parameter.annotations, _SOURCE):
                field = _text(code, use.first("name")) or _field_of(code, method)
                yield EntryPoint(method.id, RPC, _trigger(_element_name(parameter.type), field))
    for resolver, root in _RESOLVERS.items():
        classes = (cls for edge in code.store.below(resolver) for cls in code.hierarchy.at_or_below(edge.source))
        for method in (each for cls in classes for each in code.store.members(cls)):
            if _may_resolve(code, method) and (root or method.parameters):
                trigger = _trigger(root or _source_of(code, method), _field_of(code, method))
                yield EntryPoint(method.id, RPC, trigger, "if the schema has that field", INFERRED)


def _may_resolve(code: Code, method: Node) -> bool:
    is_plain = method.kind == METHOD and not (method.is_static or method.is_abstract or method.implicit)
    if not is_plain or not method.is_public or method.name in _OF_OBJECT:
        return False
    return code.hierarchy.is_one_of(method.owner, tuple(_RESOLVERS)) and code.store.described(method.id).type != "void"


def _mapped_trigger(code: Code, method: Node, use: Use) -> str:
    mapping = _MAPPINGS[use.name]
    around = code.annotations.on(method.owner, (f"{_SPRING}.SchemaMapping",)) if mapping.type == _OF_SOURCE else []
    named = (_text(code, each.first(mapping.type_element)) for each in (use, *around))
    owner = next(filter(None, named), "") or mapping.type or _source_of(code, method)
    own = _field_of(code, method) if mapping.drops_prefix else method.name
    return _trigger(owner, _text(code, use.first(*mapping.field_elements)) or own)


def _field_of(code: Code, method: Node) -> str:
    named = (_text(code, use.first("value")) for use in code.annotations.on(method.id, _NAME))
    return next(named, "") or _PREFIX.sub(lambda found: found[1].lower(), method.name)


def _source_of(code: Code, method: Node) -> str:
    parameters = code.store.described(method.id).parameters
    return next((_element_name(each.type) for each in parameters if not each.annotations), UNKNOWN)


def _element_name(spelt: str) -> str:
    """A method that loads in batches takes a list of the objects."""
    cls, arguments = split_type(spelt)
    return simple_name(arguments[0] if arguments and cls.startswith("java.util.") else cls)


def _text(code: Code, term: Term) -> str:
    return next(iter(code.texts(term)), "")


def _trigger(owner: str, field: str) -> str:
    return shown(f"GraphQL {owner}.{field}")


def _find_fetchers(code: Code) -> Iterator[Finding]:
    """A fetcher that is not seen to be wired is listed without its field."""
    builders, handlers, wired = Builders(code), Handlers(code), set[tuple[str, int]]()
    types_of_lambdas = cache(lambda path: _types_of_lambdas(code, path))

    def fetchers(evaluation: Evaluation, site: Site) -> list[tuple[str, Handler]]:
        *keys, fetcher = site.arguments
        chain = [each for chain in builders.chains_to(evaluation, site)[:1] for each in chain]
        on = chain[0].call.on
        if len(keys) == 1 and (coordinates := evaluation.site_of(keys[0])) and coordinates.call.name == "coordinates":
            keys = coordinates.arguments
        elif type(on) is FunctionParameter and len(keys) == 1:
            keys.insert(0, types_of_lambdas(chain[0].path).get(on.function, Term("", None)))
        elif len(keys) < 2:
            keys[:0] = [each.argument(0) for each in chain if each.call.name in ("newTypeWiring", "typeName", "name")]
        owner, field = ([UNKNOWN] * 2 + [(*evaluation.texts(each), UNKNOWN)[0] for each in keys])[-2:]
        leaves = builders.injection.leaves(evaluation, fetcher)
        return [(_trigger(owner, field), each) for leaf in leaves for each in handlers.of(evaluation, leaf, ("get",))]

    for site in calls_in(code, files_naming(code, (*_WIRING, *_FETCHER)), ("dataFetcher", "dataFetcherIfAbsent")):
        for _, found in code.origins(site, fetchers) if site.call.arguments else ():
            for trigger, handler in found:
                wired.add(handler[:2])
                yield from handler.findings(RPC, trigger)
    for handler in (each for each in handlers.implementing(_FETCHER, ("get",)) if each[:2] not in wired):
        yield from handler._replace(provenance=INFERRED).findings(RPC, "GraphQL DataFetcher", "of no known field")


def _types_of_lambdas(code: Code, path: str) -> dict[int, Term]:
    """In `type("Query", wiring -> ...)`, the call around a lambda names its type."""
    calls = ((site, site.argument(1).value) for site in calls_in(code, [path], ("type", "newTypeWiring")))
    return {value.number: site.argument(0) for site, value in calls if type(value) is FunctionValue}


GRAPHQL = Family("graphql", _find_mapped, (*_MAPPINGS, _DGS_LIST, *_SOURCE), may_concern=_may_resolve)
FETCHERS = Family("data fetchers", _find_fetchers)
