"""From a request about a symbol to its answer."""

from kg_action.indexer.packing import without_garbage_collection
from kg_action.query.answer import Answer
from kg_action.query.callees import answer_callees
from kg_action.query.callers import answer_callers
from kg_action.query.choices import answer_miss, answer_several
from kg_action.query.explore import answer_explore
from kg_action.query.hierarchy import answer_hierarchy
from kg_action.query.impact import answer_impact
from kg_action.query.lookup import look_up
from kg_action.query.request import Request
from kg_action.query.view import View

_QUERIES = {
    "callers": answer_callers,
    "callees": answer_callees,
    "hierarchy": answer_hierarchy,
    "explore": answer_explore,
    "impact": answer_impact,
}


def ask(view: View, request: Request) -> Answer:
    with without_garbage_collection():
        found = look_up(view, request.symbol or "")
        if not found:
            return answer_miss(view, request)
        if len(found) > 1:
            return answer_several(view, found, request)
        return _QUERIES[request.query](view, found[0], request)
