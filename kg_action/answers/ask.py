"""From a request about a symbol to its answer."""

import re
from collections.abc import Callable

from kg_action.analysis.names import declared_at, short_name, unique_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, NOT_FOUND, Answer
from kg_action.answers.lookup.spelling import is_prose, parse_place
from kg_action.answers.lookup.symbols import bare, look_up, several_symbols
from kg_action.answers.questions.callees import answer_callees
from kg_action.answers.questions.callers import answer_callers
from kg_action.answers.questions.choices import answer_miss, answer_several
from kg_action.answers.questions.entry_points import (
    answer_entry_points,
    answer_no_handler,
    answer_several_handlers,
    find_handlers,
)
from kg_action.answers.questions.explore import answer_explore
from kg_action.answers.questions.explore_route import answer_route
from kg_action.answers.questions.hierarchy import answer_hierarchy
from kg_action.answers.questions.impact import answer_impact
from kg_action.answers.questions.outline import answer_outline
from kg_action.answers.questions.path import answer_path
from kg_action.answers.questions.search import answer_search
from kg_action.answers.questions.several_sources import answer_several_sources
from kg_action.answers.questions.tests import answer_tests
from kg_action.answers.questions.unused import answer_unused
from kg_action.answers.request import Request
from kg_action.errors import UserError
from kg_action.frameworks.data_nodes import DATA_KINDS
from kg_action.frameworks.web.url_patterns import Match, parse_request
from kg_action.garbage import without_garbage_collection
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node
from kg_action.wording import count, listed

_QUERIES: dict[str, Callable[[View, Node, Request], Answer]] = {
    "callers": answer_callers,
    "callees": answer_callees,
    "hierarchy": answer_hierarchy,
    "explore": answer_explore,
    "impact": answer_impact,
    "tests": lambda view, subject, request: answer_tests(view, [subject], request),
}
_WITHOUT_SYMBOL = {
    "entry-points": answer_entry_points,
    "search": answer_search,
    "unused": answer_unused,
    "path": answer_path,
}
_FEW_OVERLOADS = 5
_MOST_PARTS = 9  # A cursor has one digit for its part.


def ask(view: View, request: Request) -> Answer:
    with without_garbage_collection():
        if request.query in _WITHOUT_SYMBOL:
            return _WITHOUT_SYMBOL[request.query](view, request)
        symbol = request.symbol or ""
        if request.query == "explore" and (sources := answer_several_sources(view, symbol)):
            return sources
        route = None if parse_place(bare(symbol)) else parse_request(bare(symbol))
        if not route and request.query != "explore" and (words := several_symbols(view, symbol)):
            return _ask_of_each(view, words, request)
        if route and (matches := find_handlers(view, route, request)):
            return _ask_of_handler(view, matches, request)
        found = [] if route else look_up(view, symbol)
        if request.query == "explore" and (outline := _outline(view, found, request)):
            return outline
        if route:
            return answer_no_handler(view, bare(symbol), route, request)
        if not found:
            return _ask_of_words(view, request)
        if len(found) > 1:
            return _ask_of_several(view, found, request)
        answer = _ask_of(view, found[0], request)
        return answer._replace(notes=[*answer.notes, *_namesake_field(view, symbol, found[0])])


def _ask_of(view: View, subject: Node, request: Request) -> Answer:
    """A short answer does not repeat a class that the reader has just named."""
    if subject.kind in DATA_KINDS and request.query in ("explore", "callees", "hierarchy"):
        return answer_callers(view, subject, request)
    answer = _QUERIES[request.query](view, subject, request)
    cls, _, member = short_name(subject.id).partition("#")
    is_brief = request.query in ("explore", "impact", "tests")
    if is_brief and subject.kind == METHOD and re.match(rf"(?:.*\.)?{re.escape(cls)}[.#]", bare(request.symbol or "")):
        return answer._replace(headline=answer.headline.replace(f"{cls}#{member}", member, 1))
    return answer


def _ask_of_each(view: View, symbols: list[str], request: Request) -> Answer:
    if request.takes_all:
        found = {each: look_up(view, each) for each in symbols}
        missing = next((each for each in symbols if not found[each]), None)
        subjects = [node for own in found.values() for node in own]
        return answer_miss(view, request._replace(symbol=missing)) if missing else answer_tests(view, subjects, request)
    answers = [ask(view, request._replace(symbol=each)) for each in symbols[:_MOST_PARTS]]
    parts = [part for each in answers for part in each.parts or [each]]
    if len(symbols) > _MOST_PARTS or len(parts) > _MOST_PARTS:
        raise UserError(f"those are more than {_MOST_PARTS} declarations", "ask for fewer at once")
    status = FOUND if any(each.status == FOUND for each in parts) else parts[0].status
    return Answer(status, None, f"{count(len(parts), 'answer')}, one after the other.", [], {}, [], parts=parts)


def _ask_of_several(view: View, found: list[Node], request: Request) -> Answer:
    if request.takes_all:
        return answer_tests(view, found, request)
    answer = answer_several(view, found, request)
    kinds = {(node.owner, node.name, node.kind) for node in found}
    if len(found) > _FEW_OVERLOADS or len(kinds) > 1 or found[0].kind not in (METHOD, CONSTRUCTOR):
        return answer
    parts = [_ask_of(view, each, request) for each in found]
    # They share a file, and most of their doubts.
    for place, part in enumerate(parts[1:], 1):
        said = {note for each in parts[:place] for note in each.notes if not note.startswith("The filter")}
        own = f"Declared at line {found[place].line}" if found[place].line and not found[place].implicit else ""
        notes = (own or note if note == declared_at(found[place]) else note for note in part.notes if note not in said)
        parts[place] = part._replace(notes=list(notes))
    return answer._replace(headline=f"{count(len(found), 'overload')}, each answered in turn.", parts=parts)


def _outline(view: View, found: list[Node], request: Request) -> Answer | None:
    """A package or a folder goes before a member of its name, which has other spellings."""
    symbol = (request.symbol or "").strip()
    own = [node for node in found if node.file]
    if own and (symbol != bare(symbol) or any(node.is_type or node.name != symbol for node in own)):
        return None
    outline = answer_outline(view, bare(symbol), request, is_exact=bool(own))
    if not (outline and own):
        return outline
    namesakes = listed([unique_name(view.store, node.id) for node in own])
    return outline._replace(notes=[*outline.notes, f"Members have that name too: {namesakes}."])


def _ask_of_words(view: View, request: Request) -> Answer:
    words = bare(request.symbol or "")
    if request.query == "explore" and (is_prose(words) or (words.isalpha() and words == words.lower())):
        answer = answer_search(view, request)
        if is_prose(words) or any(section.rows for section in answer.sections):
            return answer
    if is_prose(words):
        return Answer(NOT_FOUND, None, "Those words are no symbol: search finds code by words.", [], {}, [])
    return answer_miss(view, request)


def _ask_of_handler(view: View, matches: list[Match], request: Request) -> Answer:
    symbol = bare(request.symbol or "")
    if request.takes_all:
        return answer_tests(view, [view.store.node(match.route.member) for match in matches], request)
    if len({match.route.member for match in matches}) > 1:
        return answer_several_handlers(view, symbol, matches)
    if request.query == "explore":
        answer = answer_route(view, matches[0].route, request)
        if matches[0].route.entry_point.trigger == symbol:
            answer = answer._replace(
                headline=answer.headline.replace(symbol, "It" if matches[0].route.function else "it")
            )
    else:
        answer = _QUERIES[request.query](view, view.store.node(matches[0].route.member), request)
    if not any(match.is_certain for match in matches):
        answer.notes.insert(0, f"It may not serve {symbol}: part of its route could not be worked out.")
    return answer


def _namesake_field(view: View, symbol: str, found: Node) -> list[str]:
    may_be_field = found.kind == METHOD and found.file and "(" not in symbol and view.store.fields_named(found.name)
    fields = look_up(view, f"{FIELD}:{bare(symbol)}") if may_be_field else []
    is_meant = any(node.kind == FIELD and node.file and not node.implicit for node in fields)
    return [f"A field has that name too: ask for {FIELD}:{bare(symbol)}."] if is_meant and not found.implicit else []
