"""Follow a class's literals, such as `Cart.class`, to the code that may look through its members."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from kg_action.analysis.annotation_roles import LISTING_METHODS, AnnotationRoles
from kg_action.frameworks.libraries import Conduct, conduct_of
from kg_action.graph import ids
from kg_action.graph.description import Annotation, Array, ClassValue, Value
from kg_action.graph.model import CONSTRUCTOR, FIELD, METHOD
from kg_action.graph.references import LITERAL
from kg_action.store.store import Store

_LISTING = {
    METHOD: LISTING_METHODS,
    FIELD: ("java.lang.Class#getFields(?)", "java.lang.Class#getDeclaredFields(?)"),
}
_LISTING_HELPERS = {
    METHOD: ("doWithMethods", "doWithLocalMethods", "getAllDeclaredMethods", "getMethods", "getDeclaredMethods"),
    FIELD: ("doWithFields", "doWithLocalFields", "getAllFields", "getAllFieldsList", "getFields", "getDeclaredFields"),
}
_LOGGING = ("getLogger", "getLog", "getName", "getSimpleName", "getResource", "getResourceAsStream", "getClassLoader")


class Handing(NamedTuple):
    """At this place a class is handed to code that may use any of its members of that kind."""

    kind: str
    path: str
    line: int


def handings_of(
    store: Store, roles: AnnotationRoles, class_id: str, counts: Callable[[str], bool]
) -> Iterator[Handing]:
    """Whoever has a class can create it. Only some code goes through its methods or its static fields."""
    for path in filter(counts, store.files_referring_to(class_id)):
        table = store.references_of(path)
        if not any(each.dispatch == LITERAL for each in table.bindings_to(class_id)):
            continue
        literals = (places for binding, places in table.to(class_id) if binding.dispatch == LITERAL)
        for source, line in sorted({place for places in literals for place in places}):
            yield from (Handing(kind, path, line) for kind in _kinds_reached(store, roles, class_id, source, path))


def kinds_listed_in(store: Store, path: str) -> list[str]:
    """Say whether a file asks some class for all its methods, or for all its fields."""
    targets = store.references_of(path).targets
    return [kind for kind, listings in _LISTING.items() if any(each in targets for each in listings)]


def _kinds_listed_by(store: Store, member_id: str) -> list[str]:
    """Follow a method's calls within its file. A constructor or a field may keep the class for any other member."""
    member = store.node(member_id)
    if not (kinds := kinds_listed_in(store, member.file)) or member.kind != METHOD:
        return kinds
    bindings, reached = store.whole_file(member.file).bindings, [member_id]
    for current in reached:
        reached += {each.target for each in bindings.get(current, ())}.difference(reached)
    return [kind for kind in kinds if any(each in reached for each in _LISTING[kind])]


def _kinds_reached(store: Store, roles: AnnotationRoles, class_id: str, source: str, path: str) -> set[str]:
    literal, description = ClassValue(class_id), store.description_of(path)
    numbers = store.flow_of(path).calls_of(source)
    calls = [call for call in map(description.call, numbers) if _holds(Array([call.on, *call.arguments]), literal)]
    if calls and all(call.name in _LOGGING for call in calls):
        return set()
    kinds = {CONSTRUCTOR, *_kinds_listed_by(store, source)}
    for annotation in description.declaration(source).annotations:
        is_calling = roles.calls_any_method(annotation.type, path) and _holds(annotation, literal)
        if is_calling or _holds(annotation.elements.get("builder"), literal):
            kinds.add(METHOD)
    for call in calls:
        kinds.update(kind for kind, names in _LISTING_HELPERS.items() if call.name in names)
        for target in call.targets:
            if store.declares(ids.named_type(target)):
                kinds.update(_kinds_listed_by(store, target))
            elif conduct_of(target) == Conduct.UNKNOWN:
                kinds.update((METHOD, FIELD))
    return kinds


def _holds(value: Value, literal: ClassValue) -> bool:
    match value:
        case Annotation():
            return any(_holds(each, literal) for each in value.elements.values())
        case Array():
            return any(_holds(each, literal) for each in value.values)
    return type(value) is ClassValue and value == literal
