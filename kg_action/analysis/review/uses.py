"""Say how surely one member of a chain leads to the next."""

from kg_action.analysis.chains import Hop
from kg_action.analysis.view import View
from kg_action.graph.description import FieldValue
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node


def names_it(view: View, member: Node, used: Node) -> bool:
    """Say whether the member's own code uses that name."""
    return any(each.name == used.name for each in view.store.bindings_in(member))


def is_in_annotation(hop: Hop) -> bool:
    """What a member's annotation reads, a call of the member does not."""
    return hop.node.is_member and not hop.convention and 0 < hop.line < hop.node.line


def is_picked(view: View, caller: Node, method: Node) -> bool:
    """Say whether a step is a call of what the method overrides, which could run another."""
    calls = [each for each in view.store.bindings_in(caller) if each.name == method.name]
    if method.kind != METHOD or any(each.target == method.id for each in calls):
        return False
    program = view.judges.program
    receivers = [program.classes_of(each.receiver) for each in calls]
    is_only_one = receivers and all(each and each <= program.classes_running(method.id) for each in receivers)
    return not is_only_one and has_rivals(view, method, with_doubles=view.is_test(caller.file))


def depends_on_maker(view: View, caller: Node, method: Node) -> bool:
    """Objects that are made in several places may each hold another implementation in the field that is called."""
    if caller.file not in view.store.paths or not is_picked(view, caller, method):
        return False
    store, flow = view.store, view.judges.program.flow(caller.file)
    calls = (each for each in map(flow.call, flow.calls_of(caller.id)) if each.name == method.name)
    if not any(type(each.on) is FieldValue for each in calls):
        return False
    constructors = (each for each in store.members(caller.owner) if each.kind == CONSTRUCTOR)
    makers = {store.node(source) for each in constructors for source in view.dispatch.callers_of(each.id)}
    return sum(each.kind != CONSTRUCTOR and not view.is_test(each.file) for each in makers) > 1


def has_rivals(view: View, method: Node, *, with_doubles: bool = True) -> bool:
    """Say whether a call of what a method overrides could run another. Doubles are the overrides of the tests."""
    store = view.store

    def count(above: str) -> int:
        below = (store.node(each.source) for each in store.below(above))
        return sum(with_doubles or not view.is_test(each.file) for each in below) + (not store.node(above).is_abstract)

    return any(count(each) > 1 for each in view.hierarchy.all_above(method.id))
