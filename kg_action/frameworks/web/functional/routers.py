"""Act out Spring's `RouterFunctions`, its builder and `RequestPredicates`, and springdoc's builder around them."""

from collections.abc import Iterator
from dataclasses import replace

from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.texts import UNKNOWN, shown
from kg_action.frameworks.web.functional.things import (
    MOST_ALTERNATIVES,
    Branch,
    Call,
    Constant,
    Function,
    Instance,
    Predicate,
    Router,
    Runner,
    Thing,
)
from kg_action.frameworks.web.url_patterns import VERBS
from kg_action.store.hierarchy import simple_name, spellings, split_type

PACKAGES = ("org.springframework.web.reactive.function.server", "org.springframework.web.servlet.function")


def _of_spring(*names: str) -> tuple[str, ...]:
    return tuple(name for package in PACKAGES for name in in_package(package, *names))


ROUTER_FUNCTION, PREDICATES = _of_spring("RouterFunction"), _of_spring("RequestPredicates")
_SPRINGDOC = tuple(f"org.springdoc.{stack}.core.fn.SpringdocRouteBuilder" for stack in ("webflux", "webmvc"))
_GATEWAY = ("org.springframework.cloud.gateway.server.mvc.handler.GatewayRouterFunctions",)
FACTORIES = (*_of_spring("RouterFunctions"), *_SPRINGDOC, *_GATEWAY)
_BUILDERS = spellings(_SPRINGDOC) | {*_of_spring("RouterFunctions.Builder"), "RouterFunctions.Builder"}
ROUTER_CLASSES = (*ROUTER_FUNCTION, *FACTORIES, *_of_spring("RouterFunctions.Builder", "HandlerFunction"))
DECLARING = (*VERBS, "route", "andRoute")
SERVING = ("toHttpHandler", "toWebHandler", "RouterFunctionMapping", "setRouterFunction", "registerBean")
_CONDITIONS = {"accept": "produces", "contentType": "consumes", "version": "version", "pathExtension": "extension"}
_ON_QUERY = ("queryParam", "param")
FACTORY_METHODS = ("route", "nest", "resource", "resources", *SERVING)
PREDICATE_METHODS = (*VERBS, *_CONDITIONS, *_ON_QUERY, "path", "method", "methods", "headers", "all")
_ANY, _OWN = Predicate(), Predicate(conditions=("a predicate in code",), may_test_path=True)
_UNREAD = Predicate(conditions=("a predicate that is not known",), may_test_path=True, is_unread=True)


class Routers:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.made: list[Router] = []

    def for_type(self, spelt: str) -> Router | None:
        """Stand in for a builder that comes from code which is not followed."""
        cls = split_type(spelt)[0]
        return self._new(is_documented=cls in spellings(_SPRINGDOC)) if cls in _BUILDERS else None

    def from_factory(self, cls: str, call: Call) -> list[Thing]:
        name = call.written.name
        if name in SERVING:
            return self.serve(call.argument(0))
        router = self._new(is_documented=cls in spellings(_SPRINGDOC))
        return self.on_router(router, call) if len(call.arguments) > 1 and name in ("route", "nest") else [router]

    def serve(self, things: list[Thing]) -> list[Thing]:
        for router in things:
            if type(router) is Router:
                router.is_served = True
        return [UNKNOWN]

    def on_router(self, router: Router, call: Call) -> list[Thing]:
        name, count = call.written.name, len(call.arguments)
        if name == "route" and count == 1:  # Code that asks a router for a request's handler serves it.
            return self.serve([router])
        if name in ("and", "andOther", "andRoute", "andNest"):  # These leave their receiver as it is.
            router, before = self._new(), router
            self._nest(router, [_ANY], [before], call)
        if name in DECLARING and count:
            self._declare(router, call)
        elif name in ("and", "andOther", "add"):
            self._nest(router, [_ANY], call.argument(0), call)
        elif name in ("nest", "andNest", "path") and count > 1:
            predicates = _of_paths(call.texts(0)) if name == "path" else self.predicates(call.argument(0))
            inner = self._new(is_documented=router.is_documented)
            given = call.argument(1)
            results = self._runner.apply([each for each in given if type(each) is not Router], [inner])
            self._nest(router, predicates, [inner, *given, *results], call)
        return [router]

    def new_predicate(self, call: Call) -> list[Thing]:
        name = call.written.name
        if name in VERBS or name == "path":
            return [replace(each, verb="" if name == "path" else name) for each in _of_paths(call.texts(0))]
        if name in ("method", "methods"):
            verbs = [each.name if type(each) is Constant else "" for each in call.spread()]
            return [Predicate(verb) if verb in VERBS else Predicate(conditions=("method=<?>",)) for verb in verbs]
        values = [
            each.name if type(each) is Constant else each if type(each) is str else UNKNOWN for each in call.spread()
        ]
        if name in _ON_QUERY and len(values) == len(call.arguments) and UNKNOWN not in "".join(values):
            return [Predicate(parameters=("=".join(values),))]
        return [
            _ANY
            if name == "all"
            else Predicate(conditions=(f"{_CONDITIONS.get(name, name)}={shown(','.join(values))}",))
        ]

    def on_predicate(self, predicate: Thing, call: Call) -> list[Thing]:
        name, own = call.written.name, self.predicates([predicate])
        if name == "and":
            return list(_both(own, self.predicates(call.argument(0))))
        if name == "or":
            return [*own, *self.predicates(call.argument(0))]
        return [_OWN if name == "negate" else _UNREAD]

    def predicates(self, things: list[Thing]) -> list[Predicate]:
        found = []
        for thing in things:
            if type(thing) is Predicate:
                found.append(thing)
            elif type(thing) is not Function or self._runner.apply([thing]) != ["false"]:
                found.append(_OWN if isinstance(thing, Function | Instance) else _UNREAD)
        return found

    def _new(self, *, is_documented: bool = False) -> Router:
        self.made.append(Router(is_documented=is_documented))
        return self.made[-1]

    def _nest(self, outer: Router, predicates: list[Predicate], things: list[Thing], call: Call) -> None:
        routers = [each for each in dict.fromkeys(things) if type(each) is Router and each is not outer]
        for router in routers:
            router.is_nested = True
        outer.branches.append(Branch(predicates, list(routers), self._runner.turns, call))

    def _declare(self, router: Router, call: Call) -> None:
        """The arguments are a pattern, a predicate, or both or neither, and then the handler."""
        name, last = call.written.name, len(call.arguments) - 1
        if router.is_documented and last and not self._selects(call, last - 1):
            last -= 1
        predicates = [Predicate(name if name in VERBS else "")]
        for place in range(last):
            is_pattern = name in VERBS and place == 0 and (last > 1 or not self._is_predicate(call, place))
            own = _of_paths(call.texts(place)) if is_pattern else self.predicates(call.argument(place))
            predicates = list(_both(predicates, own))
        router.branches.append(Branch(predicates, call.argument(last), self._runner.turns, call, is_route=True))

    def _selects(self, call: Call, place: int) -> bool:
        return all(type(each) is Predicate or (type(each) is str and each != UNKNOWN) for each in call.argument(place))

    def _is_predicate(self, call: Call, place: int) -> bool:
        is_typed = "RequestPredicate" in map(simple_name, call.written.types[place : place + 1])
        return is_typed or any(type(each) is not str for each in call.argument(place))


def _of_paths(paths: list[str]) -> list[Predicate]:
    return [Predicate(paths=(path,), is_guess=len(paths) > 1) for path in paths or [UNKNOWN]]


def _both(firsts: list[Predicate], seconds: list[Predicate]) -> Iterator[Predicate]:
    if min(len(firsts), len(seconds)) > 1 and len(firsts) * len(seconds) > MOST_ALTERNATIVES:
        seconds = [_UNREAD]
    return (both for first in firsts for second in seconds if (both := conjunction(first, second)))


def conjunction(first: Predicate, second: Predicate) -> Predicate | None:
    if first.verb and second.verb and first.verb != second.verb:
        return None
    return Predicate(
        first.verb or second.verb,
        first.paths + second.paths,
        tuple(dict.fromkeys(first.parameters + second.parameters)),
        tuple(dict.fromkeys(first.conditions + second.conditions)),
        first.may_test_path or second.may_test_path,
        first.is_unread or second.is_unread,
        first.is_guess or second.is_guess,
    )
