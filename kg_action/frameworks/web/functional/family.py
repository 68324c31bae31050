"""Run the code that builds routers, starting from the beans, and say which of their routes are served."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.frameworks.container.beans import BEAN
from kg_action.frameworks.findings import Family, Finding, Gap, Route
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import UNKNOWN
from kg_action.frameworks.web.functional.interpreter import Interpreter
from kg_action.frameworks.web.functional.listing import Declared, Listing
from kg_action.frameworks.web.functional.routers import DECLARING, PACKAGES, ROUTER_CLASSES, ROUTER_FUNCTION, SERVING
from kg_action.frameworks.web.functional.things import Router
from kg_action.frameworks.web.url_patterns import RouteIndex, handlers_of, has_literal, request_for
from kg_action.graph.model import INFERRED, METHOD, Node, weakest
from kg_action.settings import HTTP
from kg_action.store.hierarchy import spellings, split_type
from kg_action.wording import listed

_UNSERVED = "no bean is known to serve it"


class _Run(NamedTuple):
    start: Node
    routers: list[Router]


def _find(code: Code) -> Iterator[Finding]:
    store = code.store
    paths = {path for cls in spellings(ROUTER_CLASSES) - {"Builder"} for path in store.files_referring_to(cls)}
    paths = {path for path in paths if code.is_test(path) or not store.file(path).outline.package.startswith(PACKAGES)}
    files = map(store.file, sorted(sorted(paths), key=code.is_test))
    beans = [node for file in files for node in file.annotated if _is_router_bean(code, node)]
    # Of the tests' routers only the beans count. A test runs the others itself.
    paths = {path for path in paths if not code.is_test(path)} | {bean.file for bean in beans}
    if not paths:
        return
    size = sum(len(each) for path in paths for each in store.description_of(path).call_numbers.values())
    interpreter, cut_short = Interpreter(code, paths, size), set()
    runs, entered, bean_ids = [], set[str](), {bean.id for bean in beans}
    for start in dict.fromkeys((*beans, *_builders(code, sorted(paths)))):
        if start.id in bean_ids or start.id not in entered:
            runs.append(_run(interpreter, start, is_bean=start.id in bean_ids))
            entered |= interpreter.entered - {start.id} if not code.is_test(start.file) else set()
            cut_short.update([start.file] * interpreter.is_cut_short)
    runs = [run for run in runs if run.start.id in bean_ids or run.start.id not in entered]
    interpreter.start_afresh()
    yield from _findings(code, Listing(code, interpreter), runs)
    if cut_short:
        yield Gap(
            HTTP, f"Code that builds routes is too deep or too long to follow in full: {listed(sorted(cut_short))}."
        )


def _is_router_bean(code: Code, node: Node) -> bool:
    return node.kind == METHOD and bool(code.annotations.on(node.id, BEAN)) and _returns_router(code, node)


def _returns_router(code: Code, method: Node) -> bool:
    return split_type(code.store.described(method.id).type)[0] in spellings(ROUTER_FUNCTION)


def _builders(code: Code, paths: list[str]) -> Iterator[Node]:
    """Yield the members that may build or serve a router."""
    for path in (each for each in paths if not code.is_test(each)):
        description, nodes = code.store.description_of(path), code.store.file(path).nodes
        named = (numbers for (name, _), numbers in description.call_numbers.items() if name in (*DECLARING, *SERVING))
        sources = {description.call(number).source for numbers in named for number in numbers}
        for node in nodes.values():
            if node.id in sources or (node.kind == METHOD and not node.is_abstract and _returns_router(code, node)):
                yield node


def _run(interpreter: Interpreter, start: Node, *, is_bean: bool) -> _Run:
    objects, routers = interpreter.calls.objects, interpreter.calls.routers
    interpreter.start_afresh()
    first = len(routers.made)
    if is_bean:
        routers.serve(objects.made_by(start))
    else:
        objects.run_alone(start)
    return _Run(start, routers.made[first:])


def _findings(code: Code, listing: Listing, runs: list[_Run]) -> Iterator[Finding]:
    places: set[tuple[object, ...]] = set()
    for run in runs:
        for router in (each for each in run.routers if each.is_served):
            found = [each for each in listing.of(router) if code.is_test(each.place[0]) == code.is_test(run.start.file)]
            places.update((each.place, each.route.member, each.route.function) for each in found)
            yield from _in_order(found)
    unused = set()
    for run in (each for each in runs if not code.is_test(each.start.file)):
        for router in (each for each in run.routers if not each.is_served and not each.is_nested):
            # Whatever takes a router out of sight may nest it.
            found = [
                each._replace(route=_doubted(each.route))
                for each in listing.of(router, UNKNOWN)
                if (each.place, each.route.member, each.route.function) not in places
                if each.taken or each.route.member != run.start.id or has_literal(each.route.path)
            ]
            if found and _may_be_called(code, run.start):
                yield from _in_order(found)
            elif found:
                unused.add(run.start.file)
    if unused:
        yield Gap(HTTP, f"Routers that the application is not seen to use are not listed: {listed(sorted(unused))}.")


def _may_be_called(code: Code, member: Node) -> bool:
    store = code.store
    is_used = not all(map(store.is_test, store.files_referring_to(member.id)))
    return (
        is_used
        or member.kind != METHOD
        or member.name == "main"
        or bool(member.annotations)
        or store.overrides_anything(member)
    )


def _doubted(route: Route) -> Route:
    note = "; ".join(filter(None, (route.note, _UNSERVED)))
    return route._replace(note=note, provenance=weakest(route.provenance, INFERRED))


def _in_order(found: list[Declared]) -> Iterator[Finding]:
    """Spring takes the first route that fits and not the best, so one that an earlier may hide is not sure to win."""
    routes = list(dict.fromkeys(each.route for each in found))
    # A path of which nothing is known would match every request, and so hide the routes that are known.
    order = {route: place for place, route in enumerate(routes) if "<?>" not in route.path or has_literal(route.path)}
    index = RouteIndex(order)
    for route in routes:
        if route not in order:
            yield route.entry_point
            continue
        request = request_for(route.verb, route.path)
        earlier = (each._replace(mount="") for each in index.candidates(request) if order[each] < order[route])
        is_hidden = any(match.is_certain for each in earlier for match in handlers_of([each], request))
        yield route._replace(has_other_conditions=route.has_other_conditions or is_hidden)
    yield from (each.taken for each in found if each.taken)


FUNCTIONAL_ROUTES = Family("functional routes", _find, has_routes=True)
