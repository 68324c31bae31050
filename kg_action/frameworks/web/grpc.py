"""Find the methods of gRPC services. Their base classes are generated, and mostly not among the sources."""

import re
from collections.abc import Iterator

from kg_action.frameworks.container.builders import files_naming
from kg_action.frameworks.findings import EntryPoint, Family, Finding
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.model import EXTRACTED, INFERRED, METHOD, Node
from kg_action.settings import RPC
from kg_action.store.hierarchy import simple_name

_MARKS = (
    *("org.springframework.grpc.server.service.GrpcService", "net.devh.boot.grpc.server.service.GrpcService"),
    *("io.quarkus.grpc.GrpcService", "org.lognet.springboot.grpc.GRpcService"),
)
_OBSERVER = "StreamObserver"
# The reactive generators give a method one parameter, and one of these results.
_RESULTS = ("Mono", "Flux", "Uni", "Multi", "Single", "Flowable")
_BASE = re.compile(r"\b(?:(?P<outer>\w+)Grpc\.(?:AsyncService|(?P<inner>\w+)ImplBase)|(?P<bare>\w+)ImplBase)\Z")
_GENERATED_BY_QUARKUS = ("io.quarkus.grpc.MutinyBean",)
_NO_SERVICES = ("java.", "javax.", "jakarta.", "org.springframework.", "io.grpc.", "io.quarkus.")


def _find(code: Code) -> Iterator[Finding]:
    store = code.store
    marked = [node.id for node in code.annotations.bearers(_MARKS) if node.kind == "class"]
    # No index has the ends of names, so the bases are looked for in the files that name a part of a signature.
    files = map(store.file, files_naming(code, (_OBSERVER, "AsyncService", "BindableService", *_RESULTS)))
    edges = (edge for file in files for edge in (*file.outline.outside, *file.outline.inheritance))
    bases = {edge.target for edge in edges if _is_base(edge.target)}
    classes = {cls for base in bases for cls in code.hierarchy.at_or_below(base)}.union(marked)
    observing = map(store.file, files_naming(code, (_OBSERVER,)))
    classes.update(node.id for file in observing for node in file.outline.nodes if node.is_type)
    for cls in sorted(filter(store.declares, classes)):
        if not _is_base(cls) and not code.hierarchy.is_one_of(cls, _GENERATED_BY_QUARKUS):
            for method in (each for each in store.members(cls) if each.kind == METHOD and _may_serve(code, each)):
                yield from _entry_points(code, method)


def _is_base(class_id: str) -> bool:
    is_named_so = "ImplBase" in class_id or "AsyncService" in class_id
    return is_named_so and not ids.is_in_member(class_id) and bool(_BASE.search(ids.qualified_name(class_id)))


def _may_serve(code: Code, method: Node) -> bool:
    if method.kind != METHOD or not method.is_public or not code.store.overrides_anything(method):
        return False
    is_marked = code.annotations.may_bear(code.store.node(method.owner), _MARKS)
    return not method.is_abstract and (is_marked or any(map(_is_base, code.hierarchy.ancestors_of(method.owner))))


def _entry_points(code: Code, method: Node) -> Iterator[EntryPoint]:
    """Any public method may override one of a class without sources, so the signature tells which do."""
    hierarchy, result = code.hierarchy, simple_name(code.store.described(method.id).type)
    observes = simple_name((*method.parameters[-1:], "")[0]) == _OBSERVER and (len(method.parameters), result) in (
        (2, "void"),
        (1, _OBSERVER),
    )
    has_signature = observes or (len(method.parameters) == 1 and result in _RESULTS)
    is_marked = code.annotations.may_bear(code.store.node(method.owner), _MARKS)
    above = {each.id: each.provenance for each in hierarchy.relatives(method.id, "above and outside")}
    found = []
    for overridden, provenance in above.items() if method.name != "bindService" else ():
        owner = ids.qualified_name(overridden)
        base, is_certain = _BASE.search(owner), provenance == EXTRACTED
        if base and (observes or ((base["outer"] or is_marked) and (has_signature or is_certain))):
            service = (base["inner"] or base["outer"] or base["bare"]).removesuffix("Vertx")
            found.append((service, is_certain))
    if not found and is_marked and has_signature:
        # Quarkus generates an interface with the name of the service.
        owners = {ids.qualified_name(each): how for each, how in above.items() if not each.startswith(_NO_SERVICES)}
        found = [(ids.type_name(owner), how == EXTRACTED) for owner, how in owners.items()]
    for service, is_certain in found[:1]:
        yield EntryPoint(method.id, RPC, f"gRPC {service}/{method.name}", "", EXTRACTED if is_certain else INFERRED)


GRPC = Family("grpc", _find, may_concern=_may_serve)
