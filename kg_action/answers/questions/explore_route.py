"""Explore a route: its handler, and what that goes on to run."""

import re

from kg_action.analysis.downward import run_of
from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.view import View
from kg_action.answers.answer import CHAINS, FOUND, UNPRINTED, Answer, Section, Slice
from kg_action.answers.questions.callees import outward_doubts
from kg_action.answers.questions.entry_points import ENTRY_POINTS, entry_row
from kg_action.answers.questions.explore import answer_explore
from kg_action.answers.questions.route_outline import sections_below
from kg_action.answers.questions.source_slices import (
    SLICE_LINES,
    constants_read_by,
    lines_of_annotations,
    only_documents,
    tidied,
)
from kg_action.answers.request import Request
from kg_action.frameworks.findings import Route
from kg_action.graph import ids
from kg_action.graph.description import Annotation

_MAPPING = re.compile(r"\w*Mapping|GET|PUT|POST|DELETE|PATCH|Path|Consumes|Produces|ResponseBody")


def answer_route(view: View, route: Route, request: Request) -> Answer:
    """The member around a lambda may hold many routes, so nothing else of it is shown."""
    member, entry = view.store.node(route.member), route.entry_point
    if route.function:
        function = view.store.description_of(member.file).functions[route.function]
        lines = view.require_sources().lines(member.file)[function.first_line - 1 : function.last_line]
        source = Slice(function.first_line, tidied(lines[:SLICE_LINES]), len(lines[SLICE_LINES:]))
        headline = f"{entry.trigger} is served by a lambda in {short_name(member.id)}."
        own = Section(ENTRY_POINTS, "A framework calls it for", [entry_row(view, entry)], CHAINS)
        signature = view.store.described(member.id).signature
        answer = Answer(FOUND, member, headline, [declared_at(member)], {ENTRY_POINTS: 1}, [own], source, signature)
    else:
        answer = answer_explore(view, member, request)
        doubts = outward_doubts(view, member)
        skipped = lines_of_annotations(member, view.store.described(member.id).annotations, _says_nothing_new)
        answer = answer._replace(
            source=answer.source and answer.source._replace(skipped=skipped),
            headline=f"{short_name(member.id)} serves {entry.trigger}.",
            notes=[declared_at(member), *doubts, *constants_read_by(view, member)],
        )
    # The first page has the chains in their place.
    kept = [
        each._replace(layout=UNPRINTED) if each.kind in (ENTRY_POINTS, "callees", "external") else each
        for each in answer.sections
    ]
    (chains, *others), brief = sections_below(
        view, run_of(view, route), {r.node.id for each in kept if each.layout != UNPRINTED for r in each.rows}
    )
    return answer._replace(sections=[chains, *kept, *others], brief=brief)


def _says_nothing_new(annotation: Annotation) -> bool:
    """Whoever asks for a route knows how it is mapped."""
    return only_documents(annotation) or bool(_MAPPING.fullmatch(ids.type_name(annotation.type)))
