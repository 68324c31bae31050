"""Find the changes to what other code can name: public types, and their public and protected members."""

from collections.abc import Iterator, Sequence

from kg_action.analysis.changes import ADDED, MOVED, REMOVED
from kg_action.analysis.documentation import is_documenting
from kg_action.analysis.names import short_name
from kg_action.analysis.review.compatibility import judged
from kg_action.analysis.review.declarations import Revised
from kg_action.analysis.review.model import Area, Aspect, Contract, Detail, Verb, changed
from kg_action.analysis.review.successors import overrides
from kg_action.analysis.view import View
from kg_action.frameworks.data.repositories import may_inherit
from kg_action.frameworks.values.properties import getters_of
from kg_action.graph import ids
from kg_action.graph.flags import FINAL, PROTECTED, PUBLIC
from kg_action.graph.model import CONSTRUCTOR, FIELD, INITIALIZER, METHOD, Node
from kg_action.store.store import Store

_OF_OBJECT = ("#equals(Object)", "#hashCode()", "#toString()")
_INJECTED = (
    *("Component", "Service", "Repository", "Controller", "RestController", "Configuration", "AutoConfiguration"),
    *("Autowired", "Inject"),
)


def changed_api(revised: Sequence[Revised], *, base: View, head: View) -> Iterator[Contract]:
    for each in revised:
        node, name = each.node, _name_of(each.node)
        if each.is_part or not (node.is_type or node.is_member):
            continue
        # Clients have an override from the supertype, whatever becomes of it.
        if each.status == REMOVED:
            if _is_exported(base.store, node) and not _is_override(base, node) and not _is_handler(base, node):
                yield _removed(base, head, node, name)
        elif each.status == ADDED:
            if _is_exported(head.store, node) and not _is_override(head, node) and not _is_handler(head, node):
                yield _added(head, node, name)
        elif each.before and each.details and not (overrides(head.store, node) and each.status != MOVED):
            yield from _changed(each, each.before, base, head)


def is_api(store: Store, node: Node) -> bool:
    """Say whether other code can name a declaration. Only a container calls an injected constructor."""
    return _is_exported(store, node) and not _is_injected(store, node)


def is_own_api(view: View, member: Node) -> bool:
    """A handler's contract is its route, and clients have a library's method whatever becomes of its override."""
    is_of_library = _is_override(view, member) and not view.store.above(member.id)
    return not (is_of_library or _is_handler(view, member))


def is_property(store: Store, field: Node) -> bool:
    """Say whether a field is public, or has a public getter."""
    return field.is_public or any(each.is_public for each in getters_of(store, field))


def _name_of(node: Node) -> str:
    """Others have such a field only through its accessors."""
    return "property " * (node.kind == FIELD and not node.flags & (PUBLIC | PROTECTED)) + short_name(node.id)


def _removed(base: View, head: View, node: Node, name: str) -> Contract:
    """A long name is shown without its parameters, and could be taken for all of that name."""
    siblings = head.store.members(node.owner) if node.is_member and head.store.declares(node.owner) else ()
    has_overload = any((each.kind, each.name) == (node.kind, node.name) for each in siblings)
    if _is_inherited(head, node):
        return Contract(Area.API, Verb.REMOVED, name, node, [Detail(Aspect.INHERITED)])
    breaks = not _is_injected(base.store, node)
    return Contract(Area.API, Verb.REMOVED, name, node, [Detail(Aspect.OVERLOAD_STAYS)] * has_overload, breaks)


def _added(head: View, node: Node, name: str) -> Contract:
    if node.is_type:
        parts = (*head.store.fields(node.id), *head.store.members(node.id))
        own = (each for each in parts if each.kind in (FIELD, METHOD) and not each.implicit)
        names = dict.fromkeys(each.name for each in own if _is_exported(head.store, each))
        return Contract(Area.API, Verb.ADDED, name, node, [Detail(Aspect.MEMBER, after=", ".join(names))] * bool(names))
    owner = head.store.node(node.owner)
    is_served = (
        head.store.described(node.id).values if owner.kind == "annotation" else _is_implemented_by_library(head, owner)
    )
    is_required = node.kind == METHOD and node.is_abstract and not is_served
    return changed(Area.API, name, node, [Detail(Aspect.MUST_IMPLEMENT, breaks=True)] * is_required, Verb.ADDED)


def _changed(revised: Revised, before: Node, base: View, head: View) -> Iterator[Contract]:
    node, details = revised.node, revised.details
    was_exported = _is_exported(base.store, before)
    if (was_exported or _is_exported(head.store, node)) and not _is_handler(head, node):
        if node.kind == FIELD and not node.is_public and not before.is_public:  # Only its getter can be named.
            unseen = [Aspect.VISIBILITY, Aspect.MODIFIER]
            unseen += [Aspect.NAME] * all(head.store.declares(each.id) for each in getters_of(base.store, before))
            details = [each for each in details if each.aspect not in unseen]
        if node.is_type and any(map(revised.is_of_lombok, details)):
            details = _with_generated(revised, before, base.store, head.store)
        details = [judged(each, before, node, base=base, head=head) for each in details]
        if not was_exported or _is_injected(head.store, node):
            details = [each._replace(breaks=False) for each in details]
        is_renamed = any(each.aspect is Aspect.NAME for each in details)
        verb = Verb.RENAMED if is_renamed else Verb.MOVED if revised.status == MOVED else Verb.CHANGED
        yield from [changed(Area.API, _name_of(node), node, details, verb)] * bool(details)


def _with_generated(revised: Revised, before: Node, base: Store, head: Store) -> list[Detail]:
    """Name the methods that Lombok now adds. Where it only took over what was written, nothing changed for others."""
    old, new = (
        {ids.member_key(each.id): each for each in side.members(cls.id)}
        for side, cls in ((base, before), (head, revised.node))
    )
    if old.keys() == new.keys():
        return [each for each in revised.details if not revised.is_of_lombok(each)]
    fresh = (each for key, each in new.items() if key not in old and each.kind == METHOD)
    names = ", ".join(each.name for each in fresh if each.implicit and each.is_public)
    return [*revised.details, *[Detail(Aspect.MEMBER, after=names)] * bool(names)]


def _is_override(view: View, node: Node) -> bool:
    """An interface has no supertype from which the methods of Object would come."""
    of_jdk = any(each.startswith("java.") for each in view.hierarchy.overridden_outside(node.id))
    return overrides(view.store, node) or (node.kind == METHOD and (of_jdk or node.id.endswith(_OF_OBJECT)))


def _is_exported(store: Store, node: Node) -> bool:
    if node.is_local or node.kind == INITIALIZER:
        return False
    # Where the getter is written, that is listed itself.
    has_getter = node.kind == FIELD and any(each.is_public and each.implicit for each in getters_of(store, node))
    is_enum_constructor = node.kind == CONSTRUCTOR and store.node(node.owner).kind == "enum"
    is_inheritable = node.flags & PROTECTED and not store.node(node.owner).flags & FINAL
    is_open = (has_getter or node.flags & PUBLIC or is_inheritable) and not is_enum_constructor
    if is_open and node.kind == FIELD and store.node(node.owner).is_public and _is_in_schema(store, node):
        return True  # It is read by reflection, wherever its class stands.
    return bool(is_open) and (not node.owner or _is_exported(store, store.node(node.owner)))


def _is_in_schema(store: Store, field: Node) -> bool:
    return any(is_documenting(each) for own in (field.id, field.owner) for each in store.described(own).annotations)


def _is_inherited(head: View, removed: Node) -> bool:
    """Say whether a supertype now gives the member, or the calls that are left are taken for a library's."""
    store = head.store
    if removed.kind == CONSTRUCTOR or not store.declares(removed.owner):
        return False
    if removed.kind != METHOD:
        above = filter(store.declares, head.hierarchy.ancestors_of(removed.owner))
        parts = (each for cls in above for each in (*store.fields(cls), *store.member_types(cls)))
        own = (each for each in parts if (each.kind, each.name) == (removed.kind, removed.name))
        return any(_is_exported(store, each) and (each.is_public or not removed.is_public) for each in own)
    code, from_library = head.wiring.code, f"{removed.owner}#{removed.name}{ids.LIBRARY_PARAMETERS}"
    methods = head.hierarchy.methods(removed.owner, [removed.name])
    return any(each.parameters == removed.parameters for each in methods) or bool(
        head.store.calls_to(from_library) and may_inherit(code, removed.owner, removed.name)
    )


def _is_implemented_by_library(view: View, cls: Node) -> bool:
    """A repository, a mapper or a declared client has no class in the project."""
    members = view.store.members(cls.id)
    is_known_to_library = view.store.above_outside(cls.id) or any(view.wiring.links_from(each) for each in members)
    return not view.store.below(cls.id) and bool(is_known_to_library or cls.annotations or view.store.above(cls.id))


def _is_handler(view: View, node: Node) -> bool:
    """A framework calls it, so its contract is its route or its topic."""
    return node.kind == METHOD and any(not each.function for each in view.wiring.entry_points_of(node))


def _is_injected(store: Store, node: Node) -> bool:
    marks = (*node.annotations, *store.node(node.owner).annotations) if node.kind == CONSTRUCTOR else ()
    return any(ids.type_name(each) in _INJECTED for each in marks)
