"""Link the code that sends an HTTP request to the handler that serves it. Only the selection of tests asks."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial

from kg_action.frameworks.findings import ANY_VERB, Finding, Link, Route, UnreadRequest
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Evaluation, Site, constant_name
from kg_action.frameworks.values.scopes import Scopes
from kg_action.frameworks.values.texts import UNKNOWN, TextIndex, with_defaults
from kg_action.frameworks.web.url_patterns import VERBS, HttpRequest, RouteIndex, handlers_among, request_for
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, INFERRED
from kg_action.graph.references import JDK, UNKNOWN_CLASS, Binding
from kg_action.store.hierarchy import simple_name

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
    *("MockMvcRequestBuilders", "RestTemplate", "TestRestTemplate", "RestOperations", "RestAssured", "HttpRequest"),
    *("RequestEntity", "WebTestClient", "WebClient", "RestClient", "RestTestClient", "MockMvcTester"),
    *("RequestSpecification", "RequestSender", "RestAssuredMockMvc", "RestAssuredWebTestClient"),
)
_IN_PROCESS = ("MockMvcRequestBuilders", "MockMvcTester", "RestAssuredMockMvc")
_STARTING_CHAINS = ("given", "when", "with")  # These are REST Assured's.
_SENDING = (
    "exchange",
    "retrieve",
    "then",
    "perform",
    "send",
    "getFor",
    "postFor",
    "patchFor",
    "extract",
    "jsonPath",
)
_WITHOUT_URL = ("exchange", "execute", "newBuilder", "request")  # These may end a chain, or start one.
# Such an object is mostly given to the one class under test, and seldom routed.
_STAND_IN = re.compile(r"Mock\w*Request")
_URL = re.compile(f"{UNKNOWN}?/|https?://")
_LONGEST_CHAIN = 30

_Target = tuple[str, str, str]  # These are the target of a link, its convention and its provenance.


def find_requests(code: Code, routes: list[Route]) -> Iterator[Finding]:
    if not routes:
        return
    handlers, has_urls = _Handlers(code, routes), _has_urls(code)
    for site in (each for name in _SENDERS for each in code.sites(name, _may_send, has_urls)):
        client = _client_of(code, site)
        for origin, requests in code.origins(site, partial(_requests_of, is_client=bool(client))):
            source, line, is_test = origin.call.source, origin.call.line, code.is_test(origin.path)
            known = [request for request in requests if request.path != UNKNOWN]
            matches = [handlers.of(request, origin.path, client in _IN_PROCESS) for request in known]
            found = [each for matched in matches for each in matched]
            if client and is_test:
                unknown = (request for request in requests if request.path == UNKNOWN)
                found += [each for request in unknown for each in handlers.all_for(request.verb, origin.path)]
                yield from [UnreadRequest(source, line, client in _IN_PROCESS)] * (not all(matches))
            links = (Link(source, line, *each) for each in found)
            is_stand_in = not client and _STAND_IN.fullmatch(simple_name(site.call.receiver))
            yield from (each._replace(provenance=AMBIGUOUS) if is_stand_in else each for each in links)


def _client_of(code: Code, site: Site) -> str:
    """Return the known client on which the chain of calls starts, if there is one."""
    evaluation, chain = code.evaluation(), [site]
    for current in chain:
        call = current.call
        names = [simple_name(each) for each in (call.receiver, *call.targets)]
        if call.on is None and not call.receiver and call.name in (*_STARTING_CHAINS, *_VERB_NAMES, "request"):
            names += map(simple_name, code.store.description_of(current.path).wildcard_imports)
        if client := next((name for name in names if name in _CLIENTS), ""):
            return client
        before = evaluation.site_of(current.receiver)
        # What a request returns is no client, and its `get` is another.
        is_sent = before and before.call.name.startswith(_SENDING)
        chain += [before] if before and not is_sent and len(chain) < _LONGEST_CHAIN else []
    return ""


def _has_urls(code: Code) -> Callable[[str], bool]:
    """Any test may send a request, but of other code only that which names a client is taken to."""
    with_clients = {path for client in _CLIENTS for path in code.store.files_naming_outside(client)}
    return lambda path: code.is_test(path) or path in with_clients


def _may_send(binding: Binding) -> bool:
    if binding.origin == JDK:
        return binding.target.startswith("java.net.http.")
    return (
        ids.is_library_member(binding.target)
        or binding.target.startswith(UNKNOWN_CLASS)
        or simple_name(binding.target) in _CLIENTS
    )


def _requests_of(evaluation: Evaluation, site: Site, *, is_client: bool) -> list[HttpRequest]:
    """A path of `UNKNOWN` alone says that there may be a URL, of which nothing is known."""
    spelt = site.call.types[:2]
    positions = [place for place, each in enumerate(spelt) if simple_name(each) in ("String", "URI", UNKNOWN_CLASS)]
    texts = [text for position in positions for text in _urls(evaluation, site, position)]
    urls = [text.removeprefix(UNKNOWN) for text in texts if _URL.match(text)]
    if not (urls or is_client) or (not urls and not _takes_url(evaluation, site)):
        return []
    verb = _verb(evaluation, site)
    # Of the first two arguments only one is the URL, but each value that it may have counts.
    own = next((found for each in positions if any(map(_URL.match, found := _urls(evaluation, site, each)))), texts)
    relative = [f"/{text}" for text in own if is_client and not _URL.match(text) and not text.startswith(UNKNOWN)]
    is_open = not own or any(text.startswith(UNKNOWN) and not _URL.match(text) for text in own)
    return [*(request_for(verb, url) for url in (*urls, *relative)), *[HttpRequest(verb, UNKNOWN)] * is_open]


def _takes_url(evaluation: Evaluation, site: Site) -> bool:
    """Say whether a client's call decides the URL. `get()` leaves that to a later `uri`, if there is one."""
    if site.call.name in _WITHOUT_URL:
        return any(simple_name(each) in ("String", "URI") for each in site.call.types[:1])
    return bool(site.call.arguments) or not evaluation.is_followed_by(site, "uri")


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


class _Routes:
    """Index the routes of one scope. Most requests need only the first of their indexes."""

    def __init__(self, routes: list[Route]) -> None:
        self._routes = routes

    @cached_property
    def as_written(self) -> RouteIndex:
        return RouteIndex(self._routes)

    @cached_property
    def mounted(self) -> RouteIndex:
        return RouteIndex(route._replace(mount=start) for route in self._routes for start in _starts(route.path))

    @cached_property
    def by_text(self) -> TextIndex[Route]:
        return TextIndex(((route.verb, route.path), route) for route in self._routes)


class _Handlers:
    def __init__(self, code: Code, routes: list[Route]) -> None:
        # A test gives its parameters in further calls, so a route's conditions on them cannot be judged.
        placed = [(code.store.node(route.member).file, route._replace(parameters=())) for route in routes]
        by_module: dict[str, list[tuple[str, Route]]] = {}
        for file, route in placed:
            by_module.setdefault(code.module_of(file), []).append((file, route))
        self._code = code
        self._everywhere = Scopes(code, placed, _Routes)
        self._by_module = {module: Scopes(code, each, _Routes) for module, each in by_module.items()}
        self._visible: dict[str, tuple[tuple[_Routes, ...], tuple[_Routes, ...]]] = {}
        self._match = cache(_match)
        self._all_for = cache(_all_for)

    def of(self, request: HttpRequest, path: str, is_in_process: bool) -> list[_Target]:
        own, everywhere = self._visible_from(path)
        request = request._replace(query=None)
        return self._match(own, request) or self._nearest(self._match(everywhere, request), path, is_in_process)

    def all_for(self, verb: str, path: str) -> list[_Target]:
        return self._nearest(self._all_for(self._visible_from(path)[1], verb), path, False)

    def _nearest(self, targets: list[_Target], path: str, is_in_process: bool) -> list[_Target]:
        """Only a request over the network can reach an application that is not on the class path."""
        store = self._code.store
        seen = [each for each in targets if store.modules.can_see(path, store.node(each[0]).file)]
        return seen if seen or is_in_process else targets

    def _visible_from(self, path: str) -> tuple[tuple[_Routes, ...], tuple[_Routes, ...]]:
        """Return the scopes in the file's own module, and then those in the whole project."""
        if path not in self._visible:
            own = self._by_module.get(self._code.module_of(path))
            self._visible[path] = tuple(own.seen_from(path) if own else ()), tuple(self._everywhere.seen_from(path))
        return self._visible[path]


def _match(scopes: tuple[_Routes, ...], request: HttpRequest) -> list[_Target]:
    as_written = [each.as_written for each in scopes]
    if matches := handlers_among(as_written, request):
        certain = [route for route, is_certain in matches if is_certain]
        targets = [(route.member, f"a request for {route.verb} {route.path}", INFERRED) for route in certain]
        return targets or _guessed(each.route for each in matches)
    # The client may add a base path, the server may have a context path, and an unknown end may hold slashes.
    shorter = request._replace(path="/" + request.path[1:].partition("/")[2])
    guesses = [each.route for each in handlers_among((each.mounted for each in scopes), request)]
    guesses += [each.route for each in handlers_among(as_written, shorter)] if shorter.path != "/" else []
    if request.path.endswith(UNKNOWN) and (known_start := request.path.partition(UNKNOWN)[0]):
        key = UNKNOWN if request.verb == ANY_VERB else request.verb, known_start + UNKNOWN
        guesses += [route for each in scopes for route in each.by_text.find(key)]
    return _guessed(guesses)


def _all_for(scopes: tuple[_Routes, ...], verb: str) -> list[_Target]:
    verbs = (UNKNOWN,) if verb == ANY_VERB else (verb, ANY_VERB)
    return _guessed(route for scope in scopes for route in scope.by_text.find(*((each, UNKNOWN) for each in verbs)))


def _guessed(routes: Iterable[Route]) -> list[_Target]:
    return [
        (member, "a request that may be for it", AMBIGUOUS) for member in dict.fromkeys(each.member for each in routes)
    ]


def _starts(path: str) -> list[str]:
    """Return the first one and the first two segments of a path, where they are literal."""
    segments = path.split("/")
    return [start for length in (2, 3) if len(segments) >= length and "{" not in (start := "/".join(segments[:length]))]
