"""Find the steps of a chain that are good enough as a lead, but not as a statement to a reviewer."""

from itertools import pairwise

from kg_action.analysis.trails import Step, Trail, trails_from
from kg_action.analysis.view import View
from kg_action.frameworks.container.conditions import exclude_each_other
from kg_action.graph import ids
from kg_action.graph.model import MEMBER_KINDS, METHOD, Node


def may_not_hold(view: View, trail: Trail) -> bool:
    path = Step(view, trail).path()
    classes = {each.owner for each in path if each.is_member and not each.is_static}
    return (
        any(_is_guessed_callback(view, each) for each in trails_from(trail))
        or _has_unseen_receiver(view, path)
        or exclude_each_other(view.wiring.code, classes)
    )


def _is_guessed_callback(view: View, trail: Trail) -> bool:
    """Say whether a member only has to do with an object that is written elsewhere, which is taken to be run."""
    if not (trail.given and trail.toward) or trail.convention:
        return False
    member, callback = trail.given.node, Step(view, trail.toward).node
    is_elsewhere = callback.kind in MEMBER_KINDS and not ids.is_within(callback.id, member)
    return is_elsewhere and member.id not in view.dispatch.callers_of(callback.id)


def _has_unseen_receiver(view: View, path: list[Node]) -> bool:
    """A static helper runs the override of whatever it is given. Someone before it must at least name that class."""
    store = view.store
    for place, (helper, method) in enumerate(pairwise(path)):
        if place and helper.is_static and method.kind == METHOD and not method.is_local and store.above(method.id):
            is_named = any(each.target == method.id for each in store.bindings_in(helper))
            has_rivals = any(len(store.below(each)) > 1 for each in view.hierarchy.all_above(method.id))
            classes = view.hierarchy.at_or_below(method.owner) if has_rivals and not is_named else ()
            knowing = {
                file for each in classes for file in (store.node(each).file, *store.files_using(store.node(each)))
            }
            if classes and knowing.isdisjoint(each.file for each in path[: place + 1]):
                return True
    return False
