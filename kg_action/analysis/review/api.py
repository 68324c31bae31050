"""Find the changes to what other code can name: public types, and their public and protected members."""

from collections.abc import Iterator, Sequence

from kg_action.analysis.changes import ADDED, MOVED, REMOVED
from kg_action.analysis.names import short_name
from kg_action.analysis.review.declarations import Revised
from kg_action.analysis.review.model import Area, Aspect, Contract, Detail, Verb, changed
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.flags import PROTECTED, PUBLIC
from kg_action.graph.model import CONSTRUCTOR, FIELD, INITIALIZER, METHOD, Node
from kg_action.store.store import Store

_INJECTED = (
    *("Component", "Service", "Repository", "Controller", "RestController", "Configuration", "AutoConfiguration"),
    *("Autowired", "Inject"),
)


def changed_api(revised: Sequence[Revised], *, base: View, head: View) -> Iterator[Contract]:
    for each in revised:
        node, name = each.node, short_name(each.node.id)
        if each.is_part or not (node.is_type or node.is_member):
            continue
        if each.status == REMOVED:
            if _is_exported(base.store, node) and not _is_override(base, node) and not _is_handler(base, node):
                yield Contract(Area.API, Verb.REMOVED, name, node, breaks=not _is_injected(base.store, node))
        elif each.status == ADDED:
            if _is_exported(head.store, node) and not _is_override(head, node) and not _is_handler(head, node):
                yield _added(head, node, name)
        elif each.before and each.details and not (_is_override(head, node) and each.status != MOVED):
            yield from _changed(each, each.before, base, head)


def is_property(store: Store, field: Node) -> bool:
    """Say whether a field is public, or has a public getter."""
    return field.is_public or any(each.is_public for each in getters_of(store, field))


def getters_of(store: Store, field: Node) -> list[Node]:
    names = {prefix + field.name.lower() for prefix in ("", "get", "is")}
    return [each for each in store.members(field.owner) if each.name.lower() in names and not each.parameters]


def _added(head: View, node: Node, name: str) -> Contract:
    if node.is_type:
        parts = (*head.store.fields(node.id), *head.store.members(node.id))
        own = (each for each in parts if each.kind in (FIELD, METHOD) and not each.implicit)
        names = dict.fromkeys(each.name for each in own if _is_exported(head.store, each))
        return Contract(Area.API, Verb.ADDED, name, node, [Detail(Aspect.MEMBER, after=", ".join(names))] * bool(names))
    has_default = head.store.node(node.owner).kind == "annotation" and head.store.described(node.id).values
    is_required = node.kind == METHOD and node.is_abstract and not has_default
    return changed(Area.API, name, node, [Detail(Aspect.MUST_IMPLEMENT, breaks=True)] * is_required, Verb.ADDED)


def _changed(revised: Revised, before: Node, base: View, head: View) -> Iterator[Contract]:
    node, details = revised.node, revised.details
    was_exported = _is_exported(base.store, before)
    if (was_exported or _is_exported(head.store, node)) and not _is_handler(head, node):
        if node.kind == FIELD and not node.is_public and not before.is_public:  # Only its getter can be named.
            details = [each for each in details if each.aspect not in (Aspect.VISIBILITY, Aspect.MODIFIER)]
        if not was_exported or _is_injected(head.store, node):
            details = [each._replace(breaks=False) for each in details]
        is_renamed = any(each.aspect is Aspect.NAME for each in details)
        verb = Verb.RENAMED if is_renamed else Verb.MOVED if revised.status == MOVED else Verb.CHANGED
        yield from [changed(Area.API, short_name(node.id), node, details, verb)] * bool(details)


def _is_exported(store: Store, node: Node) -> bool:
    if node.is_local or node.kind == INITIALIZER:
        return False
    # Where the getter is written, that is listed itself.
    has_getter = node.kind == FIELD and any(each.is_public and each.implicit for each in getters_of(store, node))
    is_enum_constructor = node.kind == CONSTRUCTOR and store.node(node.owner).kind == "enum"
    is_open = (has_getter or node.flags & (PUBLIC | PROTECTED)) and not is_enum_constructor
    if is_open and node.kind == FIELD and store.node(node.owner).is_public:
        return True  # Such a field is also read by reflection, as for an API's schema, wherever its class stands.
    return bool(is_open) and (not node.owner or _is_exported(store, store.node(node.owner)))


def _is_override(view: View, node: Node) -> bool:
    """Clients have such a method from the supertype, whatever becomes of the override."""
    return node.kind == METHOD and (bool(view.store.above(node.id)) or "java.lang.Override" in node.annotations)


def _is_handler(view: View, node: Node) -> bool:
    """A framework calls it, so its contract is its route or its topic."""
    return node.kind == METHOD and any(not each.function for each in view.wiring.entry_points_of(node))


def _is_injected(store: Store, node: Node) -> bool:
    marks = (*node.annotations, *store.node(node.owner).annotations) if node.kind == CONSTRUCTOR else ()
    return any(ids.type_name(each) in _INJECTED for each in marks)
