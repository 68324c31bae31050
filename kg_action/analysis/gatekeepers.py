"""Find what may refuse a request outside the calls of its handler: annotations, constraints and filters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.frameworks.findings import Route
from kg_action.graph import ids
from kg_action.graph.description import Annotation
from kg_action.graph.model import CALLS, Node
from kg_action.graph.references import JDK, READS
from kg_action.store.hierarchy import known_class

_AUTHORIZING = re.compile(
    r"(?:Pre|Post)Authorize|Secured|RolesAllowed|DenyAll|Authenticated|PermissionsAllowed"
    r"|Requires(?:Permissions|Roles|Authentication|User)|SaCheck\w+"
)
_CONSTRAINING = re.compile(r"\.validat(?:ion|or)\.constraints\.")
_VALIDATING = ("Valid", "Validated")
_FILTERING = ("filter", "doFilter", "doFilterInternal", "preHandle")
_FILTER = re.compile(
    r"(?:jakarta|javax|org\.springframework|io\.micronaut)\..*(?:Filter(?:Bean)?|HandlerInterceptor\w*)"
)
_REFUSING_STATUS = re.compile(
    r"(?:SC_)?(?:BAD_REQUEST|UNAUTHORIZED|PAYMENT_REQUIRED|FORBIDDEN|NOT_FOUND|METHOD_NOT_ALLOWED|NOT_ACCEPTABLE"
    r"|CONFLICT|GONE|LOCKED|PRECONDITION_\w+|\w+_TOO_LARGE|UNSUPPORTED_MEDIA_TYPE|UNPROCESSABLE_\w+|TOO_MANY_REQUESTS"
    r"|SERVICE_UNAVAILABLE)"
)
_REFUSING_CALLS = ("sendError", "abortWith", "badRequest", "notFound", "unprocessableEntity")


class Refusal(NamedTuple):
    line: int
    how: str  # This names a status, a call that sends one, or an exception.


def authorizations(view: View, handler: Node) -> list[tuple[Node, Annotation]]:
    """Those of a method override those of its class. A project's own annotation may carry one."""
    store = view.store
    methods = view.hierarchy.declarations_of(handler.id, handler.owner)
    if any(each.endswith(".PermitAll") for each in handler.annotations):
        return []
    for holders in (methods, filter(store.declares, view.hierarchy.lineage(handler.owner))):
        written = ((store.node(each), one) for each in holders for one in store.described(each).annotations)
        if found := [(holder, each) for holder, each in written if _is_authorizing(view, each)]:
            return found
    return []


def constraints(view: View, handler: Node) -> Iterator[tuple[str, list[str]]]:
    """Yield the parameters, and the fields of those that are validated, each with the names of its constraints."""
    store = view.store
    for method in view.hierarchy.declarations_of(handler.id, handler.owner):
        for parameter in store.described(method).parameters:
            checked = [(parameter.name, parameter.annotations)]
            if any(ids.type_name(each.type) in _VALIDATING for each in parameter.annotations):
                classes = filter(store.declares, view.hierarchy.lineage(known_class(parameter.type)))
                fields = (field for cls in classes for field in store.fields(cls))
                checked += ((f"{parameter.name}.{each.name}", store.described(each.id).annotations) for each in fields)
            for name, annotations in checked:
                if own := [ids.type_name(each.type) for each in annotations if _is_constraint(view, each)]:
                    yield name, own


def refusing_filters(view: View, handler: Node) -> dict[Node, list[Refusal]]:
    """Which paths a filter serves is decided in code that is not followed, so these are all of the application's."""
    store, applications_of = view.store, view.judges.program.applications_of
    methods = (each for name in _FILTERING for each in store.named(name) if store.declares(each.id))
    classes = (
        store.node(each.owner)
        for each in methods
        if not view.is_test(each.file)
        and applications_of(each.file) & applications_of(handler.file)
        and any(map(_FILTER.fullmatch, view.hierarchy.ancestors_of(each.owner)))
    )
    found = {cls: _refusals(view, cls.file, cls.line, cls.last_line, with_exceptions=True) for cls in classes}
    return {cls: own for cls, own in sorted(found.items()) if own}


def refusing_responses(view: View, route: Route) -> list[Refusal]:
    """Return the lines on which a handler itself names a status that refuses."""
    member = view.store.node(route.member)
    function = view.store.description_of(member.file).functions[route.function] if route.function else None
    first, last = (function.first_line, function.last_line) if function else (member.line, member.last_line)
    return _refusals(view, member.file, first, last, with_exceptions=False)


def _refusals(view: View, path: str, first_line: int, last_line: int, *, with_exceptions: bool) -> list[Refusal]:
    found = set[Refusal]()
    for binding, places in view.store.references_of(path).references().items():
        how, owner = binding.name, ids.type_name(ids.owner_of(binding.target))
        if binding.use == CALLS and ids.CONSTRUCTOR_NAME in binding.target:
            how, is_refusal = owner, with_exceptions and owner.endswith("Exception") and binding.origin != JDK
        elif binding.use == READS:
            is_refusal = bool(_REFUSING_STATUS.fullmatch(how)) and not view.store.declares(binding.target)
        else:
            is_refusal = binding.use == CALLS and how in _REFUSING_CALLS
        found.update(Refusal(line, how) for _, line in places if is_refusal and first_line <= line <= last_line)
    return sorted(found)


def _is_constraint(view: View, annotation: Annotation) -> bool:
    return bool(_CONSTRAINING.search(annotation.type)) or "Constraint" in _carried_by(view, annotation)


def _is_authorizing(view: View, annotation: Annotation) -> bool:
    return any(map(_AUTHORIZING.fullmatch, (ids.type_name(annotation.type), *_carried_by(view, annotation))))


def _carried_by(view: View, annotation: Annotation) -> list[str]:
    own = view.store.node(annotation.type).annotations if view.store.declares(annotation.type) else ()
    return [ids.type_name(each) for each in own]
