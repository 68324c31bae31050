"""Answer what frameworks call: all entry points, those of one symbol, and the handlers of a route."""

import difflib
from functools import partial

from kg_action.analysis.callbacks import entry_points_by_file
from kg_action.analysis.doubts import not_searched
from kg_action.analysis.entry_points import entries_of, line_of
from kg_action.analysis.names import unique_name
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.answers.answer import (
    FLAT,
    FOUND,
    LISTED,
    NOT_FOUND,
    SEVERAL,
    Answer,
    LateRows,
    Row,
    Section,
    in_file_order,
)
from kg_action.answers.questions.completeness import unread_xml
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.findings import ANY_VERB, EntryPoint, Route
from kg_action.frameworks.web.url_patterns import HttpRequest, Match, handlers_of, spelt_alike
from kg_action.graph.model import Node
from kg_action.settings import ENTRY_KINDS, HTTP
from kg_action.wording import count, listed

ENTRY_POINTS = "entry_points"
_NO_ANNOTATIONS = "A graph file holds no annotations, so entry points are unknown: give --repo with the sources."
_TITLES = (
    "HTTP routes",
    "gRPC and GraphQL handlers",
    "Event listeners",
    "Message listeners",
    "Schedules",
    "Lifecycle methods",
    "Methods that a library calls",
)
_SUGGESTIONS = 8


def answer_entry_points(view: View, request: Request) -> Answer:
    if view.sources is None:
        return Answer(NOT_FOUND, None, _NO_ANNOTATIONS, [], {}, [])
    rows = RowFilter(view, request)

    def rows_of(kind: str) -> LateRows:
        return LateRows(rows.of_groups(entry_points_by_file(view.wiring, kind)), partial(entry_row, view))

    kinds = zip(ENTRY_KINDS, _TITLES, strict=True)
    sections = [Section(kind, title, rows_of(kind), LISTED) for kind, title in kinds if kind in request.kinds]
    totals = {section.kind: len(section.rows) for section in sections}
    total = sum(totals.values())
    by_kind = ", ".join(f"{number:,} {kind}" for kind, number in totals.items() if number)
    headline = (
        f"{count(total, 'entry point')} ({by_kind})." if total else "No entry point of a known convention was found."
    )
    notes = [*rows.notes(), *view.wiring.gaps(request.kinds), *unread_xml(view), *_unread_code(view)]
    return Answer(FOUND, None, headline, notes, {ENTRY_POINTS: total, **totals}, sections)


def entry_section(view: View, subject: Node) -> Section:
    rows = in_file_order(entry_row(view, entry) for entry in entries_of(view, subject))
    return Section(ENTRY_POINTS, "Entry points, which a framework calls", rows, LISTED)


def entry_row(view: View, entry: EntryPoint) -> Row:
    return Row(
        view.store.node(entry.member), (line_of(view, entry),), entry.provenance, entry.note, trigger=entry.trigger
    )


def chain_row(view: View, entry: EntryPoint, trail: Trail) -> Row:
    """Give an entry point with its way to the start of a walk."""
    step = Step(view, trail)
    return entry_row(view, entry)._replace(provenance=step.provenance, step=step)


def find_handlers(view: View, wanted: HttpRequest, request: Request) -> list[Match]:
    """The controllers of tests count only where the application has no such route."""
    for routes in _routes_by_preference(view, request):
        found = [Match(route, True) for route in spelt_alike(routes, wanted)] or handlers_of(routes, wanted)
        # A variable and a placeholder may match anything, so together they would make every typing error a route.
        if found := [match for match in found if match.is_certain or "{" not in wanted.path]:
            return found
    return []


def answer_several_handlers(view: View, symbol: str, matches: list[Match]) -> Answer:
    rows = [_route_row(view, match.route) for match in matches]
    headline = f"{symbol} may go to {count(len({row.node.id for row in rows}), 'handler')}. Ask again with one of them."
    return Answer(SEVERAL, None, headline, [], {"declarations": len(rows)}, [Section("declarations", "", rows, FLAT)])


def answer_no_handler(view: View, symbol: str, wanted: HttpRequest, request: Request) -> Answer:
    if view.sources is None:
        return Answer(NOT_FOUND, None, _NO_ANNOTATIONS, [], {}, [])
    _, of_application, of_tests = _routes_by_preference(view, request)
    routes = of_application or of_tests
    near = [_route_row(view, route) for route in _near_routes(routes, wanted)[:_SUGGESTIONS]]
    notes = [f"There are {count(len(routes), 'route')}; entry-points lists them. A context path is no part of one."]
    notes += [*view.wiring.gaps([HTTP]), *_unread_code(view)]
    return Answer(
        NOT_FOUND,
        None,
        f"No known route matches {symbol}.",
        notes,
        {},
        [Section("suggestions", "Near routes", near, FLAT)],
    )


def _routes_by_preference(view: View, request: Request) -> list[list[Route]]:
    shows = RowFilter(view, request._replace(tests="include")).shows
    files = {route: view.store.node(route.member).file for route in view.wiring.routes()}
    # Where several applications have the route, `path` picks one.
    chosen = [route for route, file in files.items() if shows(file)] if request.path else []
    return [chosen, *([route for route in files if view.is_test(files[route]) is wants] for wants in (False, True))]


def _near_routes(routes: list[Route], wanted: HttpRequest) -> list[Route]:
    """Try other verbs, no trailing slash, and the path without its first segments, before similar spellings."""
    segments = wanted.path.rstrip("/").split("/")[1:]
    shorter = (HttpRequest(ANY_VERB, "/" + "/".join(segments[start:])) for start in range(min(3, len(segments))))
    found = [match.route for request in shorter for match in handlers_of(routes, request)]
    found += [route for route in routes if wanted.path in route.path]
    similar = difflib.get_close_matches(wanted.path[:200], sorted({route.path for route in routes}), n=_SUGGESTIONS)
    return list(dict.fromkeys(found + [route for path in similar for route in routes if route.path == path]))


def _route_row(view: View, route: Route) -> Row:
    row = entry_row(view, route.entry_point)
    return row._replace(note=" ".join(filter(None, (unique_name(view.store, route.member), route.note))))


def _unread_code(view: View) -> list[str]:
    unread = [path for path in (*view.require_sources().other_code, *view.store.problems) if not view.is_test(path)]
    return (
        [f"Code that is not read, or not fully, may hold more: {listed(unread)}."] if unread else []
    ) + not_searched(view)
