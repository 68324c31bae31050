"""Say whether a change to the head of a public declaration can stop a caller or a subclass from compiling."""

from collections.abc import Iterator

from kg_action.analysis.review.model import Aspect, Detail
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.description import Parameter
from kg_action.graph.flags import FINAL
from kg_action.graph.flaws import UNCHECKED
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node
from kg_action.graph.references import USES
from kg_action.java.model.jdk import find_class
from kg_action.java.syntax.tree import NamedType
from kg_action.store.hierarchy import known_class

_WIDER_AND_WIDER = ("byte", "short", "int", "long", "float", "double")


def judged(detail: Detail, before: Node, after: Node, *, base: View, head: View) -> Detail:
    """A detail comes marked by its text alone. This weighs the types that the text names."""
    match detail.aspect:
        case Aspect.EXCEPTION:  # Whoever catches a checked one that is no longer thrown is refused too.
            view, node = (head, after) if detail.after else (base, before)
            breaks = _is_checked(view, node, detail.after or detail.before)
            breaks &= bool(detail.after) or detail.before not in ("Exception", "Throwable")
        case Aspect.SUPERTYPES:
            breaks = detail.breaks and _loses_supertype(base, head, before, after)
        case Aspect.OWNER:
            breaks = not (head.store.declares(before.owner) and head.hierarchy.is_subtype(before.owner, after.owner))
        case Aspect.PARAMETER:
            old, new = base.store.described(before.id).parameters, head.store.described(after.id).parameters
            is_wider = len(old) == len(new) and all(_accepts(head, *each) for each in zip(new, old, strict=True))
            breaks = detail.breaks and not (is_wider and not _may_be_overridden(base, before))
        case Aspect.MODIFIER if detail.after == "final" and after.kind == METHOD:
            breaks = _may_be_overridden(base, before)
        case _:
            breaks = detail.breaks
    return detail._replace(breaks=breaks)


def _loses_supertype(base: View, head: View, before: Node, after: Node) -> bool:
    """A library's new supertype may extend the old one."""
    old, new = base.hierarchy.ancestors_of(before.id) - {before.id}, head.hierarchy.ancestors_of(after.id) - {after.id}
    return bool(old - new) and all(each.startswith("java.") or head.store.declares(each) for each in new - old)


def _may_be_overridden(view: View, member: Node) -> bool:
    is_final = (member.flags | view.store.node(member.owner).flags) & FINAL
    return not (is_final or member.is_static or member.kind == CONSTRUCTOR)


def _accepts(view: View, new: Parameter, old: Parameter) -> bool:
    if new.type in _WIDER_AND_WIDER and old.type in _WIDER_AND_WIDER:
        return _WIDER_AND_WIDER.index(new.type) >= _WIDER_AND_WIDER.index(old.type)
    has_same_arguments = new.type.partition("<")[2] == old.type.partition("<")[2]
    is_above = has_same_arguments and known_class(new.type) in _ancestors(view, known_class(old.type))
    return is_above or new.type in (old.type, "java.lang.Object")


def _is_checked(view: View, member: Node, name: str) -> bool:
    """A library's exception is not known to be."""
    named = (each.target for each in view.store.bindings_in(member) if each.use == USES)
    above = {each for cls in named if ids.type_name(cls) == name for each in _ancestors(view, cls)}
    return "java.lang.Throwable" in above and above.isdisjoint(UNCHECKED)


def _ancestors(view: View, cls: str) -> set[str]:
    return {each for own in view.hierarchy.ancestors_of(cls) for each in _in_jdk(own)} if cls else set()


def _in_jdk(cls: str) -> Iterator[str]:
    yield cls
    if declaration := find_class(ids.package_of(cls), ids.type_name(cls)):
        for each in (declaration.superclass, *declaration.interfaces):
            yield from _in_jdk(each.name) if type(each) is NamedType else ()
