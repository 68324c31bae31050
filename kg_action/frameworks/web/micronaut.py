"""Find the routes of Micronaut's controllers, and the requests of its clients."""

import itertools
import re
from collections.abc import Iterator

from kg_action.frameworks.findings import ANY_VERB, Route
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import shown
from kg_action.frameworks.web.spring_web import ClientCall, join
from kg_action.frameworks.web.url_patterns import VERBS, request_for
from kg_action.graph import ids
from kg_action.graph.model import Node

_HTTP = "io.micronaut.http.annotation"
MICRONAUT_MAPPINGS = in_package(_HTTP, *(verb.capitalize() for verb in VERBS), "CustomHttpMethod")
_CONTROLLER = in_package(_HTTP, "Controller")
_CLIENT = ("io.micronaut.http.client.annotation.Client",)
# Each condition is an element of the mapping, or else an annotation on the method or on its class.
_CONDITIONS = {
    "consumes": in_package(_HTTP, "Consumes"),
    "produces": in_package(_HTTP, "Produces"),
    "version": ("io.micronaut.core.version.annotation.Version",),
}
# These are the operator and the variables of an expression in a URI template (RFC 6570).
_EXPRESSION = re.compile(r"(?<!\$)\{([+#./;?&]?)((?:[^{}]|\{[^{}]*\})*)\}")
_MOST_FORMS = 16


def micronaut_routes(code: Code) -> Iterator[Route | ClientCall]:
    for controller, use in _classes_bearing(code, _CONTROLLER):
        if not code.is_abstract(controller):
            for method, mapping in _mapped_methods(code, controller):
                yield from _routes(code, controller, use, method, mapping)
    for client, use in _classes_bearing(code, _CLIENT):
        if code.is_abstract(client):
            # The value is a path, a URL, or the name of a service.
            urls = [text for text in code.texts(use.first("value")) if text.startswith("/") or "://" in text]
            roots = code.texts(use.first("path")) or [request_for("", url).path for url in urls]
            for method, mapping in _mapped_methods(code, client):
                for template in _templates(code, roots, mapping):
                    requests = (request_for(_verb(code, mapping), path) for path in _paths(template))
                    yield from (ClientCall(method, each, "the route of a @Client client", urls) for each in requests)


def _classes_bearing(code: Code, wanted: tuple[str, ...]) -> Iterator[tuple[str, Use]]:
    bearers = (node for node in code.annotations.bearers(wanted) if node.is_type and node.kind != "annotation")
    for cls in dict.fromkeys(each for node in bearers for each in code.hierarchy.at_or_below(node.id)):
        yield from ((cls, use) for use in code.annotations.nearest(code.hierarchy.lineage(cls), wanted)[:1])


def _mapped_methods(code: Code, class_id: str) -> Iterator[tuple[Node, Use]]:
    for method in code.hierarchy.methods(class_id):
        declarations = code.hierarchy.declarations_of(method.id, class_id)
        yield from ((method, use) for use in code.annotations.nearest(declarations, MICRONAUT_MAPPINGS))


def _routes(code: Code, controller: str, outer: Use, method: Node, mapping: Use) -> Iterator[Route]:
    bearers = [*code.hierarchy.declarations_of(method.id, controller), *code.hierarchy.lineage(controller)]
    conditions = []
    for name, annotation in _CONDITIONS.items():
        terms = [mapping.first(name), *(use.first("value") for use in code.annotations.nearest(bearers, annotation))]
        if text := next(filter(None, map(code.spelt, [*terms, outer.first(name)])), ""):
            conditions.append(f"{name}={text}")
    note = "; ".join([*conditions, *[f"in {ids.type_name(controller)}"] * (controller != method.owner)])
    # Like JAX-RS, Micronaut ignores a trailing slash, prefers literal text, and lets `.*` span segments.
    route = Route(method.id, _verb(code, mapping), "", note, has_other_conditions=bool(conditions), is_jax_rs=True)
    for template in _templates(code, code.texts(outer.first("value")), mapping):
        yield from (route._replace(path=shown(path)) for path in _paths(template))


def _verb(code: Code, mapping: Use) -> str:
    verb = mapping.label[1:].upper()
    return verb if verb in VERBS else code.spelt(mapping.first("method")) or ANY_VERB


def _templates(code: Code, roots: list[str], mapping: Use) -> list[str]:
    own = [text for name in ("value", "uri", "uris") for text in code.texts(mapping.first(name))]
    return list(itertools.starmap(join, itertools.product(roots or [""], own or [""])))


def _paths(template: str) -> list[str]:
    """Spell a template as plain patterns: one with each optional part, and one without."""
    pieces = _EXPRESSION.split(template)
    choices = [[pieces[0]]]
    for operator, variables, literal in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        choices += [_forms(operator, variables), [literal]]
    paths = map("".join, itertools.islice(itertools.product(*choices), _MOST_FORMS))
    return list(dict.fromkeys(re.sub("//+", "/", path).removesuffix("/") or "/" for path in paths))


def _forms(operator: str, variables: str) -> list[str]:
    if operator and operator in "#;?&":
        return [""]
    names, _, limit = variables.partition(":")
    # After a colon stands a regular expression, a greatest length, or a set of characters to leave out.
    regex = "" if limit.isdigit() or limit.startswith(("^", "?")) else limit
    regex = ".*" if operator == "+" or names.endswith("*") else regex
    spelt = [f"{{{name.strip('* ')}:{regex}}}" if regex else f"{{{name.strip()}}}" for name in names.split(",")]
    if operator in ("/", "."):
        return list(itertools.accumulate((operator + each for each in spelt), initial=""))
    return [",".join(spelt)]
