"""Find the routes of JAX-RS resources."""

import itertools
from collections.abc import Iterator

from kg_action.frameworks.findings import ANY_VERB, Route
from kg_action.frameworks.values.classes import in_jakarta
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import shown
from kg_action.frameworks.web.applications import Configurations
from kg_action.frameworks.web.spring_web import ClientCall, join
from kg_action.frameworks.web.url_patterns import request_for
from kg_action.graph.model import EXTRACTED, INFERRED, Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

_VERBS = in_jakarta(
    *(f"ws.rs.{verb}" for verb in ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "HttpMethod"))
)
_PATH = in_jakarta("ws.rs.Path")
_MEDIA_TYPES = in_jakarta("ws.rs.Consumes", "ws.rs.Produces")
RESOURCE_ANNOTATIONS = (*_VERBS, *_PATH)
_APPLICATION_PATH = in_jakarta("ws.rs.ApplicationPath")
_REST_CLIENT = ("org.eclipse.microprofile.rest.client.inject.RegisterRestClient",)
_DEEPEST_LOCATOR = 4


def jax_rs_routes(code: Code) -> Iterator[Route | ClientCall]:
    served = set()
    mounts = _Mounts(code)
    for root in (node for node in code.annotations.bearers(_PATH) if not node.is_member):
        paths = (text for use in code.annotations.on(root.id, _PATH) for text in code.texts(use.first("value")))
        for path, mount in itertools.product(paths, mounts.of(root)):
            base = Route("", "", shown(join(mount, path)), is_jax_rs=True, mount=mount, class_path=path)
            is_client = bool(code.annotations.on(root.id, _REST_CLIENT))
            for route in (
                each for cls in _serving(code, root.id) for each in _resource_routes(code, cls, base, (cls,))
            ):
                served.add(route.member)
                if is_client:
                    request = request_for(route.verb, route.path.removeprefix(mount))
                    yield ClientCall(
                        code.store.node(route.member), request, "the route of a @RegisterRestClient client"
                    )
                else:
                    yield route
    for method in code.annotated_methods(_VERBS):
        if method.id not in served and not code.store.below(method.id):
            unknown = Route("", "", "/<?>", "no class with @Path is known to lead to it", INFERRED, is_jax_rs=True)
            yield from _method_routes(code, method, method.owner, unknown, ())


class _Mounts:
    """Find the @ApplicationPath under which a resource is served."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._by_file = grouped(
            (application.file, shown(join(text).removesuffix("*").removesuffix("/")))
            for application in code.annotations.bearers(_APPLICATION_PATH)
            for use in code.annotations.on(application.id, _APPLICATION_PATH)
            for text in code.texts(use.first("value"))
        )
        self._applications = Configurations(code, self._by_file)

    def of(self, resource: Node) -> list[str]:
        """Each module that may serve it gives a path, which is unknown if that module has several."""
        if not (nearest := next(self._applications.around(resource.file), [])):
            return [""]
        naming = self._code.store.files_referring_to(resource.id) if len(self._by_file) > 1 else []
        registering = (path for path in naming if self._code.is_test(resource.file) or not self._code.is_test(path))
        if registered := {mount for path in registering for mount in self._by_file.get(path, ())}:
            return sorted(registered)
        by_module = grouped((self._code.module_of(path), mount) for path in nearest for mount in self._by_file[path])
        return sorted({mounts[0] if len(set(mounts)) == 1 else "/<?>" for mounts in by_module.values()})


def _serving(code: Code, class_id: str) -> list[str]:
    """A class's @Path is never inherited. Yet the implementations accept one on an interface, for its classes."""
    if code.store.node(class_id).kind != "interface":
        return [class_id]
    below = [cls for cls in code.hierarchy.at_or_below(class_id) if not code.is_abstract(cls)]
    return [cls for cls in below if not code.annotations.on(cls, _PATH)] if below else [class_id]


def _resource_routes(code: Code, class_id: str, base: Route, trail: tuple[str, ...]) -> Iterator[Route]:
    for method in code.hierarchy.methods(class_id):
        yield from _method_routes(code, method, class_id, base, trail)


def _method_routes(code: Code, method: Node, class_id: str, base: Route, trail: tuple[str, ...]) -> Iterator[Route]:
    # Any JAX-RS annotation on an override discards all the inherited ones.
    declarations = code.hierarchy.declarations_of(method.id, class_id)
    bearer = next((each for each in declarations if _has_own_annotations(code, each)), method.id)
    paths = [text for use in code.annotations.on(bearer, _PATH) for text in code.texts(use.first("value"))]
    verbs = [
        verb
        for use in code.annotations.on(bearer, _VERBS)
        for verb in code.texts(use.first("value")) or [use.label[1:]]
    ]
    media = [
        f"{use.label[1:].lower()}={code.spelt(use.first('value'))}" for use in code.annotations.on(bearer, _MEDIA_TYPES)
    ]
    for path in paths or [""]:
        here = base._replace(member=method.id, path=shown(join(base.path, path)).removesuffix("/") or "/")
        here = here._replace(served_by=class_id if class_id != method.owner else "")
        for verb in verbs:
            note = "; ".join(filter(None, (*media, base.note)))
            yield here._replace(verb=shown(verb), note=note, has_other_conditions=bool(media))
        if paths and not verbs:
            yield from _through_locator(code, method, here, trail)


def _through_locator(code: Code, locator: Node, base: Route, trail: tuple[str, ...]) -> Iterator[Route]:
    """A method with a path and no verb returns the resource that serves the rest of the path."""
    yield base._replace(verb=ANY_VERB, path=join(base.path, "{rest:.*}"), note="locates a sub-resource", class_path="")
    returned = split_type(code.store.described(locator.id).type)[0]
    if code.store.declares(returned) and len(trail) <= _DEEPEST_LOCATOR:
        classes = [
            cls for cls in code.hierarchy.at_or_below(returned) if not code.is_abstract(cls) and cls not in trail
        ]
        provenance = EXTRACTED if len(classes) == 1 else INFERRED
        for cls in classes:
            yield from _resource_routes(code, cls, base._replace(provenance=provenance), (*trail, cls))


def _has_own_annotations(code: Code, method_id: str) -> bool:
    method = code.store.node(method_id)
    is_of_jax_rs = any(".ws.rs." in each for each in method.annotations)
    return is_of_jax_rs or code.annotations.may_bear(method, (*RESOURCE_ANNOTATIONS, *_MEDIA_TYPES))
