"""The answer when a symbol names several declarations, or none."""

from kg_action.graph.model import TYPE_KINDS, Node
from kg_action.query.answer import FLAT, NOT_FOUND, SEVERAL, Answer, Row, Section, declaration_row
from kg_action.query.completeness import NO_SOURCES, completeness, gaps, unresolved_section
from kg_action.query.impact import members_meant
from kg_action.query.index import GraphIndex
from kg_action.query.lookup import bare, near_misses
from kg_action.query.names import count, unique_name
from kg_action.query.request import Request, RowFilter
from kg_action.query.spelling import parse_place, parse_spelling
from kg_action.query.view import View

_SUGGESTIONS = 8


def answer_several(view: View, found: list[Node], request: Request) -> Answer:
    rows = RowFilter(request)
    names = {node.name for node in found}
    listed = Section("declarations", "", rows.apply(_ranked(view.index, found)), FLAT)
    headline = f"{bare(request.symbol or '')} names {count(len(found), 'declaration')}. Ask again with one of them."
    notes = [*rows.notes(), *completeness(view, names)]
    sections = [listed, unresolved_section(view, names, rows)]
    return Answer(SEVERAL, None, headline, notes, {"declarations": len(found)}, sections)


def answer_miss(view: View, request: Request) -> Answer:
    symbol = bare(request.symbol or "")
    headline = f"Nothing in the graph is named {symbol}."
    caveats = gaps(view) if view.sources else [NO_SOURCES]
    if parse_place(symbol):
        advice = "No declaration is known at that place. Give a path in the repository, or the symbol's name."
        return Answer(NOT_FOUND, None, headline, [advice, *caveats], {}, [])

    name = parse_spelling(symbol).name
    notes = []
    if external := view.index.external_calls_named(name):
        notes.append(
            f"JDK and library methods are not in the graph; {count(external, 'call')} of that name go to them."
        )
    rows = RowFilter(request)
    near = rows.apply(_ranked(view.index, near_misses(view, symbol)))
    word = name if name.replace("$", "_").isidentifier() else "NAME"
    notes.append(f"{'If none of the near names below is meant' if near else 'To be sure'}: grep -rnwF '{word}' .")
    suggestions = Section("suggestions", "Near names", near[:_SUGGESTIONS], FLAT, omitted=len(near[_SUGGESTIONS:]))
    suggestions = suggestions._replace(rest="ask for one of these names without its type")
    sections = [suggestions, unresolved_section(view, [name], rows)]
    return Answer(NOT_FOUND, None, headline, [*notes, *rows.notes(), *caveats], {}, sections)


def _ranked(index: GraphIndex, nodes: list[Node]) -> list[Row]:
    """The most called first."""
    callers = {node: _direct_callers(index, node) for node in nodes}
    return [
        declaration_row(node, f"{unique_name(index, node.id)} {count(callers[node], 'direct caller')}")
        for node in sorted(nodes, key=lambda node: (-callers[node], node.id))
    ]


def _direct_callers(index: GraphIndex, node: Node) -> int:
    if node.kind not in TYPE_KINDS:
        return index.caller_count(node.id)
    return len({edge.source for member in members_meant(index, node) for edge in index.calls_to(member)})
