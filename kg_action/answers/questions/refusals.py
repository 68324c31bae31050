"""Say what may refuse a request, beside the exceptions that its handler comes to throw."""

import textwrap

from kg_action.analysis.gatekeepers import Refusal, authorizations, constraints, refusing_filters, refusing_responses
from kg_action.analysis.names import plain_name
from kg_action.analysis.view import View
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.findings import Route
from kg_action.store.files import grouped
from kg_action.wording import listed

_LONGEST_ANNOTATION = 120
_CONSTRAINTS_NAMED, _FILTERS_NAMED, _WAYS_NAMED = 10, 6, 2


def other_refusals(view: View, route: Route) -> list[str]:
    handler = view.store.node(route.member)
    if not view.sources or handler.file not in view.store.paths:
        return []
    # The member around a lambda may hold many routes, and its annotations guard none of them.
    own = [] if route.function else authorizations(view, handler)
    written = [without_defaults(view.sources.lines(holder.file)[each.line - 1]) for holder, each in own]
    checked = [f"{name} @{' @'.join(own)}" for name, own in (() if route.function else constraints(view, handler))]
    filters = [f"{plain_name(cls.id)} ({_first_ways(own)})" for cls, own in refusing_filters(view, handler).items()]
    lines = {
        "Filters that may refuse it, if they serve its path": listed(filters, most=_FILTERS_NAMED),
        "Authorized by": " ".join(textwrap.shorten(each, _LONGEST_ANNOTATION, placeholder="...") for each in written),
        "Validated": listed(checked, most=_CONSTRAINTS_NAMED),
        "The handler itself answers": _cited(refusing_responses(view, route)),
    }
    return [f"{title}: {text}." for title, text in lines.items() if text]


def _first_ways(refusals: list[Refusal]) -> str:
    return ", ".join(list(dict.fromkeys(each.how for each in refusals))[:_WAYS_NAMED])


def _cited(refusals: list[Refusal]) -> str:
    lines = grouped((each.how, str(each.line)) for each in refusals)
    return ", ".join(f"{how}:{','.join(own)}" for how, own in lines.items())
