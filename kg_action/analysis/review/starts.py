"""Choose the declarations at which a change's chains end. The tests must cover more, such as a type's new module."""

from collections.abc import Sequence

from kg_action.analysis.changes import EDITED, REMOVED, Change, affected_by
from kg_action.analysis.review.declarations import Revised
from kg_action.analysis.review.model import Aspect
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.model import FIELD, Node


def starts_of(changes: Sequence[Change], revised: Sequence[Revised], *, base: View, head: View) -> set[str]:
    idle = {each.change for each in revised if _leaves_members_alone(each)}
    # What a removed class extended runs for none of its objects, since there are none.
    gone = {node.id for node, status, _ in changes if node.is_type and status == REMOVED}
    acting = (each for each in changes if each not in idle and gone.isdisjoint((each.node.id, each.node.owner)))
    found = {each for change in acting for each in affected_by(change, base=base, head=head)}
    for enum in (node for node, status, _ in idle if node.kind == "enum" and status == EDITED):
        if _constants(base, enum) != _constants(head, enum):
            found.update(each.id for each in head.store.members(enum.id) if each.name == "values")
    # Any use of its class runs a static field's initializer, but only the field's readers get its value.
    return found - {ids.initializer_of(node.id) for node, _, _ in changes if node.kind == FIELD and node.is_static}


def _leaves_members_alone(revised: Revised) -> bool:
    """What Lombok adds to a class has changed by itself, and so has an enum's constant."""
    node = revised.node
    if not revised.details:
        return node.kind == "enum" and revised.change.status == EDITED
    return node.is_type and all(
        each.aspect in (Aspect.MODULE, Aspect.VISIBILITY) or revised.is_of_lombok(each) for each in revised.details
    )


def _constants(view: View, enum: Node) -> list[str]:
    fields = view.store.fields(enum.id)
    return [each.name for each in fields if each.is_static and view.store.described(each.id).type == enum.id]
