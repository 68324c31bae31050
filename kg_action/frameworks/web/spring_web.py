"""Find the routes of Spring MVC and of WebFlux's annotations, and the requests of declarative clients."""

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from kg_action.frameworks.findings import ANY_VERB, Link, Route
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import constant_name
from kg_action.frameworks.values.scopes import Scopes
from kg_action.frameworks.values.texts import fits_pieces, shown
from kg_action.frameworks.web.path_prefixes import PathPrefixes
from kg_action.frameworks.web.url_patterns import VERBS, HttpRequest, request_for
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, EXTRACTED, INFERRED, Node

_MVC = "org.springframework.web.bind.annotation."
_EXCHANGE = "org.springframework.web.service.annotation."
_SHORTCUTS = ("Get", "Post", "Put", "Patch", "Delete")

# Each mapping annotation has the verb that it implies, if any.
_VERB_OF = {
    f"{_MVC}RequestMapping": None,
    f"{_EXCHANGE}HttpExchange": None,
    **{f"{_MVC}{verb}Mapping": verb.upper() for verb in _SHORTCUTS},
    **{f"{_EXCHANGE}{verb}Exchange": verb.upper() for verb in _SHORTCUTS},
}
MAPPINGS = tuple(_VERB_OF)
CONTROLLERS = ("org.springframework.stereotype.Controller", f"{_MVC}RestController")
_FEIGN_CLIENTS = (
    "org.springframework.cloud.openfeign.FeignClient",
    "org.springframework.cloud.netflix.feign.FeignClient",
)
# Spring runs these around the handlers of their controller, or of all controllers.
CALLBACKS = (f"{_MVC}ModelAttribute", f"{_MVC}InitBinder", f"{_MVC}ExceptionHandler")
_CONTROLLER_ADVICE = (f"{_MVC}ControllerAdvice", f"{_MVC}RestControllerAdvice")


class Served(NamedTuple):
    route: Route
    controller: str


class ClientCall(NamedTuple):
    method: Node
    request: HttpRequest
    convention: str
    urls: Sequence[str] = ()  # These are the roots that the client is given, if any.


class _Mapping(NamedTuple):
    paths: list[str]
    verbs: list[str]
    parameters: list[str]
    others: list[str]
    version: str = ""


def spring_routes(code: Code) -> Iterator[Served | ClientCall]:
    below = cache(code.hierarchy.at_or_below)
    is_controller = cache(lambda cls: _is_controller(code, cls) and not code.is_abstract(cls))
    mapping_of = cache(partial(_class_mapping, code))
    prefixes_of = cache(PathPrefixes(code).of)
    for method in code.annotated_methods(MAPPINGS):
        owner = method.owner
        overriders = {ids.owner_of(each) for each in code.hierarchy.at_or_below(method.id)[1:]}
        classes = [each for each in below(owner) if overriders.isdisjoint(code.hierarchy.lineage(each))]
        controllers = list(filter(is_controller, classes))
        for controller in controllers:
            for route, _ in _served(code, method, controller, mapping_of(controller), EXTRACTED, ""):
                yield from (Served(_prefixed(route, prefix), controller) for prefix in prefixes_of(controller))
        if not controllers and not overriders and not any(_client_calls(code, method, each) for each in classes):
            remark = "no concrete @Controller is known to serve it"
            yield from _served(code, method, owner, mapping_of(owner), INFERRED, remark)
    for method in (node for node in code.annotations.bearers(MAPPINGS) if node.is_member):
        for cls in below(method.owner):
            yield from _client_calls(code, method, cls)


def callback_links(code: Code, served: list[Served]) -> Iterator[Link]:
    by_controller: dict[str, list[Node]] = {}
    for route, controller in served:
        by_controller.setdefault(controller, []).append(code.store.node(route.member))
    everyone = Scopes(code, ((each.file, each) for handlers in by_controller.values() for each in handlers), list)
    for method in code.annotated_methods(CALLBACKS):
        declarations, owner = code.declarations_of(method), method.owner
        uses = code.annotations.nearest(declarations, CALLBACKS)
        if not uses or code.annotations.nearest(declarations, MAPPINGS):
            continue
        classes = code.hierarchy.at_or_below(owner)
        advice = [use for cls in classes for use in code.annotations.on(cls, _CONTROLLER_ADVICE)]
        groups = everyone.seeing(method.file) if advice else [by_controller.get(cls, []) for cls in classes]
        # A test's advice is no part of the application, and selectors such as `basePackages` are not worked out.
        provenance = AMBIGUOUS if any(use.elements for use in advice) else INFERRED
        for handler in itertools.chain(*groups):
            if code.is_visible_from(handler.file, method.file):
                yield Link(handler.id, handler.line, method.id, f"{uses[0].label} of a controller", provenance)


def _is_controller(code: Code, class_id: str) -> bool:
    """Spring 6 needs @Controller. Earlier versions also took a bean with a mapping on its class."""
    lineage = code.hierarchy.lineage(class_id)
    return bool(code.annotations.nearest(lineage, (*CONTROLLERS, f"{_MVC}RequestMapping")))


def _served(
    code: Code, method: Node, controller: str, outer: _Mapping, provenance: str, remark: str
) -> Iterator[Served]:
    own = code.annotations.nearest(code.hierarchy.declarations_of(method.id, controller), MAPPINGS)
    if not own:
        return
    mapping = _combined(code, outer, own[0])
    remarks = [f"params={','.join(mapping.parameters)}"] if mapping.parameters else []
    others = [*mapping.others, f"version={mapping.version}"] if mapping.version else mapping.others
    remarks += [*others, remark] if remark else others
    remarks += [f"in {ids.type_name(controller)}"] if controller != method.owner else []
    for verb, path in itertools.product(mapping.verbs, mapping.paths):
        conditions = tuple(mapping.parameters), bool(others)
        route = Route(method.id, verb, shown(path), "; ".join(remarks), provenance, *conditions)
        yield Served(route._replace(served_by=controller) if controller != method.owner else route, controller)


def _prefixed(route: Route, prefix: str) -> Route:
    """A test that sets a controller up alone has no configuration, so its requests lack the prefix."""
    if not (mount := shown(join(prefix).removesuffix("/"))):
        return route
    return route._replace(path=mount + ("" if route.path == "/" else route.path), mount=mount)


def _client_calls(code: Code, method: Node, interface: str) -> list[ClientCall]:
    if code.store.node(interface).kind != "interface" or not (own := code.annotations.on(method.id, MAPPINGS)):
        return []
    feign = code.annotations.on(interface, _FEIGN_CLIENTS)
    if not feign and not own[0].name.startswith(_EXCHANGE):
        return []
    mapping = _combined(code, _class_mapping(code, interface), own[0])
    urls = [url for use in feign for url in code.texts(use.first("url")) if "://" in url]
    roots = [request_for("", url).path for url in urls]
    prefixes = [text for use in feign for text in code.texts(use.first("path"))]
    convention = f"the route of a {(feign or own)[0].label} client"
    return [
        ClientCall(
            method,
            request_for("GET" if feign and verb == ANY_VERB else verb, join(root, prefix, path)),
            convention,
            urls,
        )
        for verb, root, prefix, path in itertools.product(mapping.verbs, roots or [""], prefixes or [""], mapping.paths)
    ]


def _class_mapping(code: Code, class_id: str) -> _Mapping:
    uses = code.annotations.nearest(code.hierarchy.lineage(class_id), MAPPINGS)
    return _mapping(code, uses[0]) if uses else _Mapping([""], [], [], [])


def _combined(code: Code, outer: _Mapping, of_method: Use) -> _Mapping:
    """Paths combine as a cross product, and verbs as a union. A method's version replaces its class's."""
    inner = _mapping(code, of_method)
    paths = [_combined_path(above, below) for above, below in itertools.product(outer.paths, inner.paths)]
    verbs = list(dict.fromkeys(outer.verbs + inner.verbs)) or [ANY_VERB]
    conditions = outer.parameters + inner.parameters, outer.others + inner.others
    return _Mapping(paths, verbs, *conditions, inner.version or outer.version)


def _mapping(code: Code, use: Use) -> _Mapping:
    written = (constant_name(each.value) or each.value for each in use.first("method").items())
    verbs = [verb] if (verb := _VERB_OF[use.name]) else [str(each) for each in written if each in VERBS]
    others = [f"{name}={text}" for name in ("headers", "consumes", "produces") if (text := code.spelt(use.first(name)))]
    paths = [text for name in ("value", "path", "url") for text in code.texts(use.first(name))]
    paths = [request_for("", path).path if re.match("https?://", path) else path for path in paths]
    parameters, version = code.texts(use.first("params")), code.spelt(use.first("version"))
    return _Mapping(list(dict.fromkeys(paths)) or [""], verbs, parameters, others, version)


def _combined_path(above: str, below: str) -> str:
    above, below = (join(each) if each else "" for each in (above, below))
    if below and "*" in above and "{" not in above:
        if above != below and above.count("/") == below.count("/") and fits_pieces(above.split("*"), below):
            return below
        above = above.removesuffix("/*")
    return join(above, below)


def join(*parts: str) -> str:
    """Join paths with one slash between them. The last one's trailing slash stays."""
    joined = ""
    for part in filter(None, parts):
        joined = f"{joined.removesuffix('/')}/{part.removeprefix('/')}"
    return joined or "/"
