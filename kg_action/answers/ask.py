"""From a request about a symbol to its answer."""

from collections.abc import Callable

from kg_action.analysis.view import View
from kg_action.answers.answer import Answer
from kg_action.answers.lookup.spelling import parse_place
from kg_action.answers.lookup.symbols import bare, look_up
from kg_action.answers.questions.callees import answer_callees
from kg_action.answers.questions.callers import answer_callers
from kg_action.answers.questions.choices import answer_miss, answer_several
from kg_action.answers.questions.entry_points import (
    answer_entry_points,
    answer_no_handler,
    answer_several_handlers,
    find_handlers,
)
from kg_action.answers.questions.explore import answer_explore, answer_lambda_route
from kg_action.answers.questions.hierarchy import answer_hierarchy
from kg_action.answers.questions.impact import answer_impact
from kg_action.answers.questions.outline import answer_outline
from kg_action.answers.questions.route_outline import sections_below
from kg_action.answers.questions.search import answer_search
from kg_action.answers.questions.tests import answer_tests
from kg_action.answers.questions.unused import answer_unused
from kg_action.answers.request import Request
from kg_action.frameworks.web.url_patterns import Match, parse_request
from kg_action.garbage import without_garbage_collection
from kg_action.graph.model import FIELD, METHOD, Node

_QUERIES: dict[str, Callable[[View, Node, Request], Answer]] = {
    "callers": answer_callers,
    "callees": answer_callees,
    "hierarchy": answer_hierarchy,
    "explore": answer_explore,
    "impact": answer_impact,
    "tests": lambda view, subject, request: answer_tests(view, [subject], request),
}
_WITHOUT_SYMBOL = {"entry-points": answer_entry_points, "search": answer_search, "unused": answer_unused}


def ask(view: View, request: Request) -> Answer:
    with without_garbage_collection():
        if request.query in _WITHOUT_SYMBOL:
            return _WITHOUT_SYMBOL[request.query](view, request)
        symbol = request.symbol or ""
        route = None if parse_place(bare(symbol)) else parse_request(bare(symbol))
        if route and (matches := find_handlers(view, route, request)):
            return _ask_of_handler(view, matches, request)
        found = [] if route else look_up(view, symbol)
        may_be_place = request.query == "explore" and not any(node.file for node in found)
        if may_be_place and (outline := answer_outline(view, bare(symbol), request)):
            return outline
        if route:
            return answer_no_handler(view, bare(symbol), route, request)
        if not found:
            return answer_miss(view, request)
        if len(found) > 1 and request.takes_all:
            return answer_tests(view, found, request)
        if len(found) > 1:
            return answer_several(view, found, request)
        answer = _QUERIES[request.query](view, found[0], request)
        return answer._replace(notes=[*answer.notes, *_namesake_field(view, symbol, found[0])])


def _ask_of_handler(view: View, matches: list[Match], request: Request) -> Answer:
    symbol = bare(request.symbol or "")
    if request.takes_all:
        return answer_tests(view, [view.store.node(match.route.member) for match in matches], request)
    if len({match.route.member for match in matches}) > 1:
        return answer_several_handlers(view, symbol, matches)
    handler = view.store.node(matches[0].route.member)
    route = matches[0].route
    is_of_lambda = route.function and request.query == "explore"
    answer = (
        answer_lambda_route(view, route.entry_point)
        if is_of_lambda
        else _QUERIES[request.query](view, handler, request)
    )
    if not any(match.is_certain for match in matches):
        answer.notes.insert(0, f"It may not serve {symbol}: part of its route could not be worked out.")
    if request.query == "explore":
        listed = {row.node.id for section in answer.sections for row in section.rows}
        answer.sections.extend(sections_below(view, route, listed))
    return answer


def _namesake_field(view: View, symbol: str, found: Node) -> list[str]:
    may_be_field = found.kind == METHOD and found.file and "(" not in symbol and view.store.fields_named(found.name)
    fields = look_up(view, f"{FIELD}:{bare(symbol)}") if may_be_field else []
    is_meant = any(node.kind == FIELD and node.file and not node.implicit for node in fields)
    return [f"A field has that name too: ask for {FIELD}:{bare(symbol)}."] if is_meant and not found.implicit else []
