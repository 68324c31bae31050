"""Link the application's own HTTP requests to the handlers that surely serve them.

These links explain, so none is a guess. `requests` has the wider rules by which tests are selected.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property, partial
from typing import NamedTuple

from kg_action.frameworks.container.builders import (
    Builders,
    Chain,
    calls_in,
    files_naming,
    is_on,
    name_of,
)
from kg_action.frameworks.findings import ANY_VERB, Finding, Link, Route
from kg_action.frameworks.values.classes import in_jakarta, in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, constant_name
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.client_urls import ORIGIN, Urls, against
from kg_action.frameworks.web.hosts import host_of, may_host, module_name
from kg_action.frameworks.web.url_patterns import VERBS, HttpRequest, RouteIndex, handlers_of, request_for
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, INFERRED


class _Client(NamedTuple):
    classes: tuple[str, ...]
    ends: tuple[str, ...]  # By a call of one of these names, the verb and the URL are decided.
    takes_url: bool = False  # That call has the URL among its own arguments.
    is_mutable: bool = False
    default_verb: str = ANY_VERB
    after: str = ""  # That call counts only in a chain with one of this name.


_VERB_NAMES = tuple(verb.lower() for verb in VERBS)
_TEMPLATE_METHODS = (
    *("getForObject", "getForEntity", "postForObject", "postForEntity", "postForLocation", "patchForObject"),
    *("headForHeaders", "optionsForAllow", "put", "delete", "exchange", "execute"),
)
_CLIENTS = (
    _Client(in_package("org.springframework.web.client", "RestTemplate", "RestOperations"), _TEMPLATE_METHODS, True),
    _Client(("org.springframework.http.RequestEntity",), (*_VERB_NAMES, "method", ids.CONSTRUCTOR_NAME), True),
    _Client(
        tuple(
            f"org.springframework.web.{name}{inner}"
            for name in ("reactive.function.client.WebClient", "client.RestClient")
            for inner in ("", ".Builder")
        ),
        ("uri", "retrieve", "exchange", "exchangeToMono", "exchangeToFlux"),
    ),
    _Client(in_package("java.net.http", "HttpRequest", "HttpRequest.Builder"), ("build",), False, True, "GET"),
    _Client(("okhttp3.Request", "okhttp3.Request.Builder"), ("build",), False, True, "GET"),
    _Client(
        in_jakarta(*(f"ws.rs.client.{name}" for name in ("Client", "ClientBuilder", "WebTarget"))),
        (*_VERB_NAMES, "method", "build", "buildGet", "buildPost", "buildPut", "buildDelete"),
        after="request",
    ),
    _Client(
        tuple(
            f"org.apache.{package}.methods.Http{verb.title()}"
            for package in ("http.client", "hc.client5.http.classic")
            for verb in VERBS
        ),
        (ids.CONSTRUCTOR_NAME,),
        takes_url=True,
    ),
)
_VERB_IN_NAME = re.compile(rf"(?:Http|build)?((?i:{'|'.join(VERBS)}))(?:For[A-Z]\w+)?")
_TAKING_VERB = ("method", "exchange", "execute", "build", "RequestEntity")
_URL_TYPES = ("String", "URI", "?")

_CATCH_ALL = re.compile(r"\*\*|\{\*|/\*\Z")
_JAX_RS_CATCH_ALL = re.compile(r":\s*\(?\.[*+]")
_LITERAL_SEGMENT = re.compile(r"/[^/{}*]+(?:/|\Z)")


def find_client_links(code: Code, routes: list[Route]) -> Iterator[Finding]:
    search = _Search(code, routes)
    for client in _CLIENTS if routes else ():
        paths = [path for path in files_naming(code, client.classes) if not code.is_test(path)]
        for site in calls_in(code, paths, client.ends):
            for origin, served in code.origins(site, partial(search.routes_for, client)):
                for route, provenance in served if not code.is_test(origin.path) else ():
                    convention = f"a request for {route.verb} {route.path}"
                    source, line = origin.call[:2]
                    yield Link(source, line, route.member, convention, provenance, function=route.function)


class _Search:
    def __init__(self, code: Code, routes: list[Route]) -> None:
        self._code = code
        self._routes = routes
        self._builders = Builders(code)
        self._calls_of = cache(self._find_calls_of)

    def routes_for(self, client: _Client, evaluation: Evaluation, site: Site) -> list[tuple[Route, str]]:
        requests = self._requests(client, evaluation, site)
        served = [self._serving(verb, url) for verb, url in requests]
        # Callers are asked only for what is missing. Otherwise each that passes an id would seem to send the request.
        if all(served) and all(verb != ANY_VERB for verb, _ in requests):
            members = sorted(evaluation.open_members) if any(url.startswith(UNKNOWN) for _, url in requests) else []
            evaluation.open_members.clear()
            if any(self._is_sent_elsewhere(client, site, member) for member in members):
                return []
        return [each for found in served for each in found]

    def _requests(self, client: _Client, evaluation: Evaluation, site: Site) -> list[tuple[str, str]]:
        urls = Urls(self._builders, evaluation)
        return [
            (verb, url)
            for chain in self._chains(client, evaluation, site)
            for verb in _verbs(evaluation, chain) or [client.default_verb]
            for url in (_given(urls, site) if client.takes_url else urls.after(chain))
        ]

    def _is_sent_elsewhere(self, client: _Client, site: Site, member: str) -> bool:
        """An origin that is unknown at the request may be known to all who call its method, or make its object."""
        calls = self._calls_of(member)
        informed = (site._replace(passed={**site.passed, member: call}) for call in calls)
        requests = (request for each in informed for request in self._requests(client, self._code.evaluation(), each))
        return bool(calls) and not any(url.startswith(UNKNOWN) or self._serving(verb, url) for verb, url in requests)

    def _find_calls_of(self, member: str) -> list[Site]:
        code = self._code
        name = code.store.node(member).name
        return code.sites(name, lambda binding: binding.target == member, lambda path: not code.is_test(path))

    def _chains(self, client: _Client, evaluation: Evaluation, site: Site) -> list[Chain]:
        if client.takes_url:
            return [[site]] if is_on(self._code, [site], client.classes) else []
        found = []
        for chain in self._builders.chains_to(evaluation, site, is_mutable=client.is_mutable):
            # What a request returns has methods of the same names. A client's own `build` sends nothing.
            ends = [each for each in chain[:-1] if each.call.name in client.ends and each.call.name != "build"]
            is_sent = not client.after or client.after in map(name_of, chain)
            if is_on(self._code, chain, client.classes) and is_sent and not ends:
                found.append(chain)
        return found

    def _serving(self, verb: str, url: str) -> list[tuple[Route, str]]:
        origin = ORIGIN.match(url)
        host, rest = host_of(url), url[origin.end() :] if origin else url
        routes = [each for each in self._winners(request_for(verb, rest)) if _is_specific(each)]
        routes = [each for each in routes if may_host(self._code, host, each)]
        routes = [each for each in routes if module_name(self._code, each) == host.partition(".")[0]] or routes
        is_sure = len({each.member for each in routes}) == 1 and not routes[0].function
        return [(each, INFERRED if is_sure else AMBIGUOUS) for each in routes]

    def _winners(self, request: HttpRequest) -> list[Route]:
        """Headers and the unknown part of a query are taken to meet the conditions of the path that fits best."""
        candidates = self._index.candidates(request)
        if UNKNOWN in (request.query or ""):
            best = handlers_of([each._replace(parameters=()) for each in candidates], request)
            candidates = [each for each in candidates if any(each.path == match.route.path for match in best)]
        routes = [route for route, is_certain in handlers_of(candidates, request) if is_certain]
        return [each for each in routes if each.path.count("{") == routes[0].path.count("{")]

    @cached_property
    def _index(self) -> RouteIndex:
        return RouteIndex(
            each for each in self._routes if not self._code.is_test(self._code.store.node(each.member).file)
        )


def _given(urls: Urls, site: Site) -> list[str]:
    """The URL is the first argument that can be one. RequestEntity's constructor takes a body before it."""
    given = [each for each in site.arguments if constant_name(each.value) not in VERBS]
    given = given[-1:] if name_of(site) == "RequestEntity" else given[:1]
    found = [url for each in given if ids.type_name(each.type) in _URL_TYPES for url in urls.of(each)]
    bases = urls.of(site.receiver) if site.call.on and not all(map(ORIGIN.match, found)) else [UNKNOWN]
    return [against(base, url) for base in bases or [UNKNOWN] for url in found]


def _verbs(evaluation: Evaluation, chain: Chain) -> list[str]:
    """The last call that names a verb, or is given one, decides."""
    for site in reversed(chain):
        if named := _VERB_IN_NAME.fullmatch(name_of(site)):
            return [named[1].upper()]
        if name_of(site) in _TAKING_VERB and site.call.arguments:
            for argument in site.arguments[: 1 if name_of(site) in ("method", "build") else 3]:
                leaves = evaluation.leaves(argument)
                spelt = [constant_name(leaf.value) or leaf.value for leaf in leaves]
                if verbs := [each for each in VERBS if each in spelt]:
                    return verbs
            return [ANY_VERB]
    return []


def _is_specific(route: Route) -> bool:
    """A route that takes nearly any URL says nothing about where a request goes."""
    catch_all = _JAX_RS_CATCH_ALL if route.is_jax_rs else _CATCH_ALL
    return bool(_LITERAL_SEGMENT.search(route.path)) and not catch_all.search(route.path)
