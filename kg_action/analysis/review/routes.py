"""Find the routes that were added, removed or renamed, and those whose parameters, bodies or authorization changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg_action.analysis.gatekeepers import authorizations
from kg_action.analysis.review.bodies import Bodies, is_number, is_reshaped
from kg_action.analysis.review.declarations import plain_type
from kg_action.analysis.review.model import REQUIRED, Area, Aspect, Contract, Detail, Verb, changed, differences
from kg_action.analysis.review.triggers import Triggers, place_of
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.frameworks.values.evaluation import Term
from kg_action.graph import ids
from kg_action.graph.description import Annotation, Parameter
from kg_action.settings import HTTP, RPC
from kg_action.store.hierarchy import simple_name

_PLACES = {
    **dict.fromkeys(("RequestParam", "RequestPart", "PathVariable", "QueryValue", "Argument"), Aspect.PARAMETER),
    **dict.fromkeys(("QueryParam", "FormParam", "FormDataParam", "MatrixParam", "PathParam"), Aspect.PARAMETER),
    **dict.fromkeys(("RequestHeader", "HeaderParam", "Header"), Aspect.HEADER),
    **dict.fromkeys(("CookieValue", "CookieParam"), Aspect.COOKIE),
    **dict.fromkeys(("RequestBody", "Body"), Aspect.BODY),
}
_REQUIRED_UNLESS_SAID = ("RequestParam", "RequestPart", "RequestHeader", "CookieValue", "QueryValue", "Header")
_IN_PATH = ("PathVariable", "PathParam")  # The route itself shows these.
_SUPPLIED = ("Context", "Suspended", "Auth", "BeanParam")
_WRAPPER = re.compile(r"(?:ResponseEntity|HttpEntity|Mono|DeferredResult|CompletableFuture|Callable|Optional)<(.*)>")
_VARIABLE = re.compile(r"\{\w+\}")


class _Handler(NamedTuple):
    shape: dict[tuple[Aspect, str], str]
    body: str  # These two are types as the records spell them.
    response: str


def changed_routes(triggers: Triggers, bodies: Bodies, *, base: View, head: View) -> Iterator[Contract]:
    for old, new in triggers.pairs(HTTP, RPC):
        if old and new:
            if old.trigger != new.trigger or bodies.may_differ or triggers.may_differ(old, new):
                yield from _compared(old, new, bodies, base, head)
        elif new:
            parts = _handler(head, new).shape.items()
            details = [Detail(aspect, after=text) for (aspect, _), text in parts if aspect is not Aspect.RESPONSE]
            yield Contract(Area.ROUTE, Verb.ADDED, new.trigger, place_of(head, new), details)
        elif old:
            yield Contract(Area.ROUTE, Verb.REMOVED, old.trigger, place_of(base, old), breaks=True)


def _compared(old: EntryPoint, new: EntryPoint, bodies: Bodies, base: View, head: View) -> Iterator[Contract]:
    before, after = _handler(base, old), _handler(head, new)
    # A functional route shows nothing of what it takes.
    details = [] if old.function or new.function else list(differences(before.shape, after.shape, _breaks))
    details += bodies.differences(Aspect.BODY_FIELD, before.body, after.body)
    details += bodies.differences(Aspect.RESPONSE_FIELD, before.response, after.response)
    if old.trigger != new.trigger:
        verbs, paths = zip(*(_VARIABLE.sub("*", each.trigger).partition(" ")[::2] for each in (old, new)), strict=True)
        breaks = paths[0] != paths[1] or verbs[1] not in (verbs[0], "ANY")
        details.insert(0, Detail(Aspect.NAME, old.trigger, new.trigger, breaks))
    verb = Verb.CHANGED if old.trigger == new.trigger else Verb.RENAMED
    yield from [changed(Area.ROUTE, new.trigger, place_of(head, new), details, verb)] * bool(details)


def _handler(view: View, entry: EntryPoint) -> _Handler:
    store, node = view.store, view.store.node(entry.member)
    if entry.function or not node.is_member:
        return _Handler({}, "", "")
    shape, body = dict[tuple[Aspect, str], str](), ""
    if guards := sorted(_spelt(view, holder.file, each) for holder, each in authorizations(view, node)):
        shape[Aspect.AUTHORIZATION, ""] = " ".join(guards)
    methods = [store.node(each) for each in view.hierarchy.declarations_of(node.id, node.owner)]
    is_jax_rs = any(".ws.rs." in each for method in methods for each in method.annotations)
    for position, parameter in enumerate(store.described(node.id).parameters):
        versions = ((each.file, store.described(each.id).parameters[position : position + 1]) for each in methods)
        marks = [(path, each) for path, own in versions for version in own for each in version.annotations]
        by_name = {ids.type_name(each.type): (path, each) for path, each in marks if "swagger" not in each.type}
        name = next((each for each in by_name if each in _PLACES), "")
        if _PLACES.get(name) is Aspect.BODY or (is_jax_rs and not name and by_name.keys().isdisjoint(_SUPPLIED)):
            shape[Aspect.BODY, ""], body = _unwrapped(parameter.type), parameter.type
        elif name and name not in _IN_PATH:
            written, text = _parameter(view, parameter, name, by_name)
            shape[_PLACES[name], written] = text
    response = store.described(node.id).type
    return _Handler(shape | {(Aspect.RESPONSE, ""): _unwrapped(response)}, body, response)


def _parameter(
    view: View, parameter: Parameter, mark: str, marks: dict[str, tuple[str, Annotation]]
) -> tuple[str, str]:
    """Return the name that a client uses, and the text."""
    path, annotation = marks[mark]
    said = {key: view.wiring.code.spelt(Term(path, value)) for key, value in annotation.elements.items()}
    name, plain = said.get("name") or said.get("value") or parameter.name, _unwrapped(parameter.type)
    is_optional = said.get("required") == "false" or "defaultValue" in said or "Nullable" in marks
    is_optional |= simple_name(parameter.type) in ("Optional", "Map", "MultiValueMap", "HttpHeaders")
    name = name.title() if _PLACES[mark] is Aspect.HEADER else name  # Its case means nothing.
    is_required = (mark in _REQUIRED_UNLESS_SAID and not is_optional) or "NotNull" in marks
    return name, f"{plain} {name}{REQUIRED * is_required}"


def _unwrapped(spelt: str) -> str:
    plain = plain_type(spelt)
    while inner := _WRAPPER.fullmatch(plain):
        plain = inner[1]
    return "void" if plain == "Void" else plain


def _spelt(view: View, path: str, annotation: Annotation) -> str:
    arguments = ", ".join(view.wiring.code.spelt(Term(path, each)) for each in annotation.elements.values())
    return f"@{ids.type_name(annotation.type)}" + (f"({arguments})" if arguments else "")


def _breaks(detail: Detail) -> bool:
    """A request may hold more than is read, and a response more than is expected."""
    aspect, before, after, _ = detail
    if aspect is Aspect.AUTHORIZATION:
        return bool(after) and "permitAll" not in after and not (before and _admits_all_of(before, after))
    if aspect in (Aspect.BODY, Aspect.RESPONSE):
        is_needed_or_gone = bool(after) and not before if aspect is Aspect.BODY else after == "void"
        return is_needed_or_gone or is_reshaped(before, after)
    is_narrower = before.startswith("String ") and is_number(after.partition(" ")[0])
    return is_narrower or (after.endswith(REQUIRED) and not before.endswith(REQUIRED))


def _admits_all_of(before: str, after: str) -> bool:
    old, new = _authorities(before), _authorities(after)
    if new == {"isAuthenticated"}:
        return old.isdisjoint(("permitAll", "isAnonymous"))
    offers_choice = len(new) == 1 or re.search(r"Any|Secured|RolesAllowed| or ", after)
    return old <= new and bool(offers_choice) and " and " not in after and ("!" in before) == ("!" in after)


def _authorities(text: str) -> set[str]:
    """Spring puts `ROLE_` before the name of a role."""
    words = set(re.findall(r"\w+", re.sub(r"@\w+\(|has(?:Any)?(?:Role|Authority)| or ", " ", text)))
    return {f"ROLE_{each.removeprefix('ROLE_')}" for each in words} if "Role" in text else words
