"""Answer which declarations fit some words."""

from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, LISTED, Answer, Section, declaration_row, in_file_order
from kg_action.answers.request import Request, RowFilter
from kg_action.wording import count


def answer_search(view: View, request: Request) -> Answer:
    words = (request.symbol or "").lower().split()
    names = (name for name in view.store.names() if all(word in name.lower() for word in words))
    rows = RowFilter(view, request).apply(declaration_row(node) for name in names for node in view.store.named(name))
    section = Section("matches", "", in_file_order(rows), LISTED)
    return Answer(FOUND, None, f"{count(len(rows), 'name')} with those words.", [], {"matches": len(rows)}, [section])
