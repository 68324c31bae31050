"""Answer which declarations and routes fit some words, best first."""

from typing import TYPE_CHECKING

from kg_action.analysis.names import short_name, unique_name
from kg_action.analysis.view import View
from kg_action.answers.answer import FLAT, FOUND, NOT_FOUND, Answer, Row, Section
from kg_action.answers.request import Request, RowFilter
from kg_action.extract.mentions import DECLARES_NAME
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD, Node

if TYPE_CHECKING:
    from kg_action.analysis.search.ranking import Match

_FIRST_ROWS = 8
_MOST_ROWS = 24
_NEXT_PAGE = "0"  # `render_page` takes this cursor to mean the start of the answer that it is given.
_TESTS = {"include": (False, True), "exclude": (False,), "only": (True,)}
_BY_NAMES = "A graph file holds only names: give --repo to search comments, strings and routes too."


def answer_search(view: View, request: Request) -> Answer:
    # No other question should pay for these imports.
    from kg_action.analysis.search.question import question_of
    from kg_action.analysis.search.quotes import quote_from, route_of
    from kg_action.analysis.search.ranking import best_matches

    question = question_of(request.symbol or "")
    shows = RowFilter(view, request).shows if request.path else None
    matches = view.words.read(lambda index: best_matches(index, question, _TESTS[request.tests], shows, _MOST_ROWS))
    notes = [] if view.sources else [_BY_NAMES]
    if not matches:
        narrowed = " that the filter shows" if request.path or request.tests != "include" else ""
        headline = f"No declaration{narrowed} has those words. Try others, or grep for files that are not Java."
        return Answer(NOT_FOUND, None, headline, notes, {"matches": 0}, [])

    def row_of(match: "Match") -> Row:
        entry = match.entry
        node = Node(entry.id, entry.kind, entry.name, match.path, entry.line)
        note = " ".join(filter(None, (_symbol_of(view, match), quote_from(entry, question))))
        return Row(node, (entry.line,) if entry.line else (), None, note, trigger=route_of(entry, question))

    shown = matches[_FIRST_ROWS:] if request.cursor else matches[:_FIRST_ROWS] if request.is_first_page else matches
    omitted = len(matches) - len(shown) if request.is_first_page else 0
    rest = f"ask again with cursor {_NEXT_PAGE}"
    section = Section("matches", "", list(map(row_of, shown)), FLAT, omitted=omitted, rest=rest)
    headline = "Next best matches:" if request.cursor else "Best matches first:"
    return Answer(FOUND, None, headline, notes, {"matches": len(matches)}, [section])


def _symbol_of(view: View, match: "Match") -> str:
    """Return a short spelling that means this declaration alone. Most need no file to be read."""
    entry, owner = match.entry, ids.named_type(match.entry.id)
    is_alone = view.store.files_mentioning(DECLARES_NAME + ids.type_name(owner)) == [match.path]
    type_name = short_name(owner) if is_alone else unique_name(view.store, owner)
    if entry.id == owner:
        return type_name
    if entry.kind == CONSTRUCTOR or (entry.kind == METHOD and entry.is_namesake) or ids.is_copy(type_name):
        return f"{type_name}#{ids.member_key(entry.id)}"
    return f"{FIELD}:" * (entry.kind == FIELD and not entry.name.isupper()) + f"{type_name}.{entry.name}"
