"""Link the code that sends an HTTP request to the handler that serves it. Only the selection of tests asks."""

import re
from collections.abc import Callable, Iterator

from kg_action.frameworks.findings import ANY_VERB, Finding, Link, Route
from kg_action.frameworks.values.classes import simple_name
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, constant_name
from kg_action.frameworks.values.texts import UNKNOWN, with_defaults
from kg_action.frameworks.web.url_patterns import VERBS, Request, handlers_of, request_for
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, INFERRED
from kg_action.graph.paths import is_test_path, is_visible_from, module_of
from kg_action.graph.references import JDK, UNKNOWN_CLASS, Binding

_VERB_NAMES = tuple(verb.lower() for verb in VERBS)
# These methods of MockMvc, WebTestClient, REST Assured, RestTemplate and the like take a URL, first or second.
_SENDERS = (
    *_VERB_NAMES,
    *("request", "multipart", "fileUpload", "uri", "exchange", "execute", "newBuilder", "target"),
    *("getForObject", "getForEntity", "postForObject", "postForEntity", "postForLocation", "patchForObject"),
    *("headForHeaders", "optionsForAllow", "HttpGet", "HttpPost", "HttpPut", "HttpDelete", "RequestEntity"),
)
_IMPLIED_VERBS = {"multipart": ANY_VERB, "fileUpload": "POST"}
# A call on one of these is a request whatever its argument is. On any other class, only a URL makes it one.
_CLIENTS = (
    "MockMvcRequestBuilders",
    "RestTemplate",
    "TestRestTemplate",
    "RestOperations",
    "RestAssured",
    "HttpRequest",
)
_OTHER_CLIENTS = ("MockMvc", "WebTestClient", "WebClient", "RestClient", "ClientBuilder", "HttpGet", "HttpPost")
_URL = re.compile(f"{UNKNOWN}?/|https?://")
_LONGEST_CHAIN = 30


def find_requests(code: Code, routes: list[Route]) -> Iterator[Finding]:
    if not routes:
        return
    handlers = _Handlers(code, routes)
    for site in (each for name in _SENDERS for each in code.sites(name, _may_send, _has_urls(code))):
        is_client = any(simple_name(each) in _CLIENTS for each in (site.call.receiver, *site.call.targets))
        for origin, requests in code.origins(site, _requests_of):
            found = [
                each for request in requests if request.path != UNKNOWN for each in handlers.of(request, origin.path)
            ]
            if not found and is_client and is_test_path(origin.path):
                unknown = (request for request in requests if request.path == UNKNOWN)
                found = [each for request in unknown for each in handlers.all_for(request.verb, origin.path)]
            for route, provenance in found:
                convention = (
                    f"a request for {route.verb} {route.path}"
                    if provenance == INFERRED
                    else "a request that may be for it"
                )
                yield Link(origin.call.source, origin.call.line, route.member, convention, provenance)


def possible_senders(code: Code) -> Iterator[str]:
    """Yield the test code that calls an HTTP client. No URL is worked out, so this is quick."""
    paths = {path for client in (*_CLIENTS, *_OTHER_CLIENTS) for path in code.index.files_naming_outside(client)}
    for client in (node for name in (*_CLIENTS, *_OTHER_CLIENTS) for node in code.index.named(name)):
        paths.update(code.index.files_referring_to(client.id))
    for table in code.index.files.reference_tables(sorted(filter(is_test_path, paths))):
        for target in table.by_target:
            if ids.is_member(target) and ids.member_name(target) in _SENDERS:
                calls = table.to(target)
                yield from (source for binding, places in calls if _may_send(binding) for source, _ in places)


def _has_urls(code: Code) -> Callable[[str], bool]:
    """Any test may send a request, but of other code only that which names a client is taken to."""
    with_clients = {path for client in _CLIENTS for path in code.index.files_naming_outside(client)}
    return lambda path: is_test_path(path) or path in with_clients


def _may_send(binding: Binding) -> bool:
    if binding.origin == JDK:
        return binding.target.startswith("java.net.http.")
    return (
        ids.is_library_member(binding.target)
        or binding.target.startswith(UNKNOWN_CLASS)
        or simple_name(binding.target) in _CLIENTS
    )


def _requests_of(evaluation: Evaluation, site: Site) -> list[Request]:
    """A path of `UNKNOWN` alone says that there may be a URL, of which nothing is known."""
    spelt = site.call.types[:2]
    positions = [place for place, each in enumerate(spelt) if simple_name(each) in ("String", "URI", UNKNOWN_CLASS)]
    texts = [text for position in positions for text in _urls(evaluation, site, position)]
    verb = _verb(evaluation, site)
    urls = [request_for(verb, text.removeprefix(UNKNOWN)) for text in texts if _URL.match(text)]
    return urls or [Request(verb, UNKNOWN) for text in texts[:1] if text.startswith(UNKNOWN)]


def _urls(evaluation: Evaluation, site: Site, position: int) -> list[str]:
    return [with_defaults(text) if "${" in text else text for text in evaluation.texts(site.argument(position))]


def _verb(evaluation: Evaluation, site: Site) -> str:
    """The verb is in the name of the call or of one before it in the chain, or else it is an argument."""
    chain = [site]
    for current in chain:
        name = (
            simple_name(current.call.receiver)[4:].lower()
            if current.call.name == ids.CONSTRUCTOR_NAME
            else current.call.name
        )
        if verb := _IMPLIED_VERBS.get(name) or next(
            (each for each in _VERB_NAMES if re.match(f"{each}(?:For|$)", name)), None
        ):
            return verb.upper()
        arguments = (
            leaf
            for position in range(min(3, len(current.call.arguments)))
            for leaf in evaluation.leaves(current.argument(position))
        )
        if len(named := {verb for leaf in arguments if (verb := constant_name(leaf.value)) in VERBS}) == 1:
            return str(named.pop())
        before = evaluation.site_of(current.receiver)
        chain += [before] if before and len(chain) < _LONGEST_CHAIN else []
    return ANY_VERB


class _Handlers:
    def __init__(self, code: Code, routes: list[Route]) -> None:
        # A test gives its parameters in further calls, so a route's conditions on them cannot be judged.
        self._files = {route._replace(parameters=()): code.index.node(route.member).file for route in routes}
        self._visible: dict[str, list[Route]] = {}
        self._found: dict[tuple[Request, str], list[tuple[Route, str]]] = {}

    def of(self, request: Request, path: str) -> list[tuple[Route, str]]:
        key = request._replace(query=None), path.rpartition("/")[0]
        if key not in self._found:
            own = [route for route in self._visible_from(path) if module_of(self._files[route]) == module_of(path)]
            self._found[key] = self._match(own, key[0]) or self._match(self._visible_from(path), key[0])
        return self._found[key]

    def all_for(self, verb: str, path: str) -> list[tuple[Route, str]]:
        return [
            (route, AMBIGUOUS)
            for route in self._visible_from(path)
            if ANY_VERB in (verb, route.verb) or route.verb == verb
        ]

    def _match(self, routes: list[Route], request: Request) -> list[tuple[Route, str]]:
        if matches := handlers_of(routes, request):
            certain = [(each.route, INFERRED) for each in matches if each.is_certain]
            return certain or [(each.route, AMBIGUOUS) for each in matches]
        # The client may add a base path, the server may have a context path, and an unknown end may hold slashes.
        shorter = request._replace(path="/" + request.path[1:].partition("/")[2])
        known_start = request.path.partition(UNKNOWN)[0] if request.path.endswith(UNKNOWN) else None
        mounted = [route._replace(mount=start) for route in routes for start in _starts(route.path)]
        guesses = [each.route for each in handlers_of(mounted, request)]
        guesses += [each.route for each in handlers_of(routes, shorter)] if shorter.path != "/" else []
        guesses += [
            route
            for route in routes
            if known_start and route.path.startswith(known_start) and request.verb in (ANY_VERB, route.verb)
        ]
        return [(route, AMBIGUOUS) for route in guesses]

    def _visible_from(self, path: str) -> list[Route]:
        folder = path.rpartition("/")[0]
        if folder not in self._visible:
            self._visible[folder] = [route for route, file in self._files.items() if is_visible_from(path, file)]
        return self._visible[folder]


def _starts(path: str) -> list[str]:
    """Return the first one and the first two segments of a path, where they are literal."""
    segments = path.split("/")
    return [start for length in (2, 3) if len(segments) >= length and "{" not in (start := "/".join(segments[:length]))]
