"""Answer what nothing uses."""

from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, Answer, Section, declaration_row, in_file_order
from kg_action.answers.lookup.symbols import look_up
from kg_action.answers.questions.callers import answer_callers
from kg_action.answers.request import Request
from kg_action.wording import count


def answer_unused(view: View, request: Request) -> Answer:
    members = (member for cls in look_up(view, request.symbol or "") for member in view.store.members(cls.id))
    asked = ((each, answer_callers(view, each, Request("callers"))) for each in members if not each.implicit)
    rows = in_file_order(declaration_row(each) for each, answer in asked if answer.headline.endswith(": 0 callers."))
    headline = f"{count(len(rows), 'member')} that nothing uses."
    return Answer(FOUND, None, headline, [], {"unused": len(rows)}, [Section("unused", "", rows)])
