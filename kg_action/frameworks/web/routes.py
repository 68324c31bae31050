"""Gather the HTTP routes of every framework, and link declarative clients to their handlers."""

from collections.abc import Iterator

from kg_action.frameworks.findings import Family, Finding, Gap, Link, LinkDoubt, Route
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.scopes import Scopes
from kg_action.frameworks.values.texts import shown
from kg_action.frameworks.web.functional.family import FUNCTIONAL_ROUTES
from kg_action.frameworks.web.hosts import host_of, may_host
from kg_action.frameworks.web.jax_rs import RESOURCE_ANNOTATIONS, jax_rs_routes
from kg_action.frameworks.web.micronaut import MICRONAUT_MAPPINGS, micronaut_routes
from kg_action.frameworks.web.servlets import SERVLET_METHODS, SERVLETS
from kg_action.frameworks.web.spring_web import (
    CALLBACKS,
    CONTROLLERS,
    MAPPINGS,
    ClientCall,
    Served,
    callback_links,
    spring_routes,
)
from kg_action.frameworks.web.url_patterns import RouteIndex, handlers_among
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, INFERRED
from kg_action.settings import HTTP
from kg_action.store.files import grouped
from kg_action.wording import listed

# With these, a library makes routes in ways that are not followed.
_ROUTERS = (
    "org.springframework.data.rest.core.annotation.RepositoryRestResource",
    "org.springframework.cloud.gateway.route.builder.RouteLocatorBuilder",
    "org.springframework.web.servlet.handler.SimpleUrlHandlerMapping",
    "org.springframework.web.reactive.handler.SimpleUrlHandlerMapping",
    "io.micronaut.web.router.DefaultRouteBuilder",
    "io.vertx.ext.web.Router",
    "io.javalin.Javalin",
)
_INERT_SUPERTYPES = ("java.", "javax.", "jakarta.", "org.springframework.")
_ANNOTATIONS = (*MAPPINGS, *CALLBACKS, *RESOURCE_ANNOTATIONS, *MICRONAUT_MAPPINGS)


def _find(code: Code) -> Iterator[Finding]:
    found = [*spring_routes(code), *jax_rs_routes(code), *micronaut_routes(code)]
    served = [each for each in found if type(each) is Served]
    routes = [each.route for each in served] + [each for each in found if type(each) is Route]
    yield from routes
    yield from callback_links(code, served)
    if clients := [each for each in found if type(each) is ClientCall]:
        routes += [each for each in SERVLETS.find(code) if type(each) is Route]
        # A client's query comes from its parameters, and its variables are meant for variables.
        scopes = Scopes(
            code, ((code.store.node(each.member).file, each._replace(parameters=())) for each in routes), RouteIndex
        )
        for client in clients:
            yield from _client_links(code, client, scopes.seen_from(client.method.file))
    yield from _gaps(code)


def _client_links(code: Code, client: ClientCall, routes: list[RouteIndex]) -> Iterator[Finding]:
    method, request = client.method, client.request
    hosts = [host_of(url) for url in client.urls] or [""]
    matches = [each for each in handlers_among(routes, request) if any(may_host(code, e, each.route) for e in hosts)]
    matches = [each for each in matches if each.is_certain] or matches
    provenance = INFERRED if len({each.route.member for each in matches}) == 1 and matches[0].is_certain else AMBIGUOUS
    yield from (Link(method.id, method.line, each.route.member, client.convention, provenance) for each in matches)
    if not matches:
        sentence = (
            f"It requests {request.verb} {shown(request.path)}, which no annotated handler in the project serves."
        )
        yield LinkDoubt(method.id, sentence, is_outward=True)


def _gaps(code: Code) -> Iterator[Gap]:
    store = code.store
    using = ((ids.type_name(router), path) for router in _ROUTERS for path in store.files_referring_to(router))
    for name, paths in grouped(sorted(each for each in set(using) if not code.is_test(each[1]))).items():
        yield Gap(HTTP, f"Routes that are made with {name} are not listed: {listed(paths)}.")
    # A generated OpenAPI interface, or one from another repository, holds mappings that cannot be seen.
    inheriting = [
        f"{controller.name} ({ids.type_name(edge.target)})"
        for controller in code.annotations.bearers(CONTROLLERS)
        for edge in store.above_outside(controller.id)
        if not edge.target.startswith(_INERT_SUPERTYPES) and controller.kind == "class"
    ]
    if inheriting:
        yield Gap(HTTP, f"Controllers may inherit mappings from types without sources: {listed(inheriting)}.")


ROUTE_FAMILIES = (
    Family("routes", _find, _ANNOTATIONS, tuple(SERVLET_METHODS), has_routes=True),
    SERVLETS,
    FUNCTIONAL_ROUTES,
)
