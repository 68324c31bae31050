"""The answer when a symbol names several declarations, or none."""

import shlex

from kg_action.analysis.changes import parts_of
from kg_action.analysis.doubts import not_searched
from kg_action.analysis.names import unique_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FLAT, NOT_FOUND, SEVERAL, Answer, Row, Section, declaration_row
from kg_action.answers.lookup.data_names import data_name_in, near_data
from kg_action.answers.lookup.spelling import parse_place
from kg_action.answers.lookup.symbols import bare, name_asked_for, near_misses
from kg_action.answers.questions.completeness import NO_SOURCES, completeness, gaps, unread_xml, unresolved_section
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.data_nodes import TABLE, is_data
from kg_action.graph.model import AMBIGUOUS, CALLS, FIELD, METHOD, TYPE_KINDS, Node
from kg_action.graph.references import READS, USES, WRITES
from kg_action.store.store import Store
from kg_action.wording import count

_SUGGESTIONS = 8


def answer_several(view: View, found: list[Node], request: Request) -> Answer:
    rows = RowFilter(view, request)
    listed = Section("declarations", "", rows.apply(_ranked(view.store, found)), FLAT)
    headline = f"{bare(request.symbol or '')} names {count(len(found), 'declaration')}. Ask again with one of them."
    notes = [*rows.notes(), *completeness(view, found)]
    sections = [listed, unresolved_section(view, found, rows)]
    return Answer(SEVERAL, None, headline, notes, {"declarations": len(found)}, sections)


def answer_miss(view: View, request: Request) -> Answer:
    symbol = bare(request.symbol or "")
    if is_data(symbol) and view.sources:
        return _answer_data_miss(view, symbol)
    headline = f"Nothing in the graph is named {symbol}."
    name = name_asked_for(symbol)
    missing = [Node(name, METHOD, name, "")]
    caveats = [*gaps(view, missing), *not_searched(view)] if view.sources else [NO_SOURCES]
    if parse_place(symbol):
        advice = "No declaration is known at that place. Give a path in the repository, or the symbol's name."
        return Answer(NOT_FOUND, None, headline, [advice, *caveats], {}, [])

    rows = RowFilter(view, request)
    near = rows.apply(_ranked(view.store, [*near_data(view, symbol), *near_misses(view, symbol)]))
    search = f"grep -rnwF -e {shlex.quote(name or symbol)} ."
    notes = [f"{'If none of the near names below is meant' if near else 'To be sure'}: {search}"]
    suggestions = Section("suggestions", "Near names", near[:_SUGGESTIONS], FLAT, omitted=len(near[_SUGGESTIONS:]))
    suggestions = suggestions._replace(rest="ask for one of these names without its type")
    sections = [suggestions, unresolved_section(view, missing, rows)]
    return Answer(NOT_FOUND, None, headline, [*notes, *rows.notes(), *caveats], {}, sections)


def _answer_data_miss(view: View, symbol: str) -> Answer:
    from kg_action.answers.questions.data_symbols import unread_configuration

    name = data_name_in(symbol)
    if symbol.startswith(TABLE):
        headline, notes = f"No entity, mapper or SQL in the code names a table {name}.", unread_xml(view)
    else:
        headline, notes = f"No code reads a key {name}, and no file sets it.", unread_configuration(view, name)
    near = [declaration_row(node, node.id) for node in near_data(view, symbol)]
    return Answer(NOT_FOUND, None, headline, notes, {}, [Section("suggestions", "Near names", near, FLAT)])


def _ranked(store: Store, nodes: list[Node]) -> list[Row]:
    """The most used come first."""
    users = {node: _direct_users(store, node) for node in nodes}

    def row(node: Node) -> Row:
        if is_data(node.id):
            return declaration_row(node, node.id)
        noun = "direct user" if node.kind in (*TYPE_KINDS, FIELD) else "direct caller"
        return declaration_row(node, f"{unique_name(store, node.id)} {count(users[node], noun)}")

    return [row(node) for node in sorted(nodes, key=lambda node: (not is_data(node.id), -users[node], node.id))]


def _direct_users(store: Store, node: Node) -> int:
    found = (
        each
        for part in parts_of(store, node)
        for use in (CALLS, READS, WRITES, USES)
        for each in store.references_to(part, use)
    )
    certain = (places for binding, places in found if binding.provenance != AMBIGUOUS and not binding.is_implicit)
    return len({source for places in certain for source, _ in places})
