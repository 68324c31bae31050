"""Say which unresolved uses of a name may mean a declaration."""

from collections.abc import Iterator
from itertools import islice

from kg_action.analysis.gaps import unresolved_namesakes
from kg_action.analysis.reach import Reach
from kg_action.analysis.trails import node_of
from kg_action.analysis.view import View
from kg_action.analysis.ways import in_production
from kg_action.graph import ids
from kg_action.graph.description import DescribedCall, Result, Value
from kg_action.graph.model import AMBIGUOUS, Node, UnresolvedCall
from kg_action.link.facts import IS_ENTRY_POINT, IS_METHOD
from kg_action.store.hierarchy import known_class, simple_name

# Mockito gives back an object of the mock's own type from these, which shows in no signature that we know.
_GIVING_THE_MOCK = ("verify", "when", "given", "then")
_MOCKING = ("Mockito", "BDDMockito", "InOrder")
_MOST_ENDS = 40


def unresolved_ends(view: View, reach: Reach) -> Iterator[tuple[Node, UnresolvedCall]]:
    """Yield the nearest members that have no known caller, each with an unresolved call that may mean it."""
    if reach.is_partial or not view.sources:
        return
    store, flags = view.store, view.graph.columns.flags
    trails = in_production(view, reach.trails)
    passed = {each.toward.fact for each in trails if each.toward}
    facts = (each.fact for each in trails if each.distance and each.fact not in passed)
    ends = (node_of(view, each) for each in facts if flags[each] & (IS_METHOD | IS_ENTRY_POINT) == IS_METHOD)
    for node in (each for each in islice(ends, _MOST_ENDS) if not (each.implicit or _has_known_caller(view, each))):
        uses = view.unresolved_uses.of(node)
        if use := next((each for each in uses if not view.is_test(store.node(each.caller).file)), None):
            yield node, use


def _has_known_caller(view: View, method: Node) -> bool:
    """A test is no such caller, and a library may call what overrides its method."""
    store, called = view.store, (method.id, *view.hierarchy.all_above(method.id))
    is_used = any(store.is_used(each, lambda path: not view.is_test(path)) for each in called)
    return is_used or any(edge.provenance != AMBIGUOUS for each in called for edge in store.above_outside(each))


def uses_that_may_mean(view: View, subject: Node) -> list[UnresolvedCall]:
    return [each for each in unresolved_namesakes(view.store, subject) if _may_mean(view, each, subject)]


def _may_mean(view: View, use: UnresolvedCall, subject: Node) -> bool:
    store, path = view.store, view.store.node(use.caller).file
    if not subject.file or path not in store.paths:
        return True
    # Code that cannot see a method may still run it, through one that it overrides.
    declaring = [subject, *map(store.node, view.hierarchy.all_above(subject.id))]
    if not (
        view.hierarchy.overridden_outside(subject.id) or any(store.modules.can_see(path, e.file) for e in declaring)
    ):
        return False
    if subject.is_type:
        return True
    calls = [each for each in store.description_of(path).calls_at(use.name, use.line) if each.source == use.caller]
    mocked = [_mocked_class(view, path, each) for each in calls]
    return not mocked or any(not store.declares(each) or view.hierarchy.may_be(each, subject.owner) for each in mocked)


def _mocked_class(view: View, path: str, call: DescribedCall) -> str:
    """Return the class of the mock in `verify(mock).call()` and the like, or nothing."""
    description = view.store.description_of(path)
    before = description.call(call.on.call) if type(call.on) is Result else None
    if before and before.name == "should" and type(before.on) is Result:
        before = description.call(before.on.call)
    if not before or before.name not in _GIVING_THE_MOCK or not before.types:
        return ""
    root = before
    while type(root.on) is Result:
        root = description.call(root.on.call)
    owners = {simple_name(root.receiver), *(ids.type_name(ids.owner_of(each)) for each in root.targets)}
    is_imported = not root.receiver and any(each.startswith("org.mockito.") for each in description.wildcard_imports)
    return known_class(before.types[0]) if is_imported or not owners.isdisjoint(_MOCKING) else ""


def is_named_for(view: View, use: UnresolvedCall, method: Node) -> bool:
    """Generated code has no source, but its getters are named for what they give, as in `handle(msg.getPing())`."""
    path = view.store.node(use.caller).file
    if path not in view.store.paths or not method.parameters:
        return False
    description = view.store.description_of(path)

    def fits(value: Value, spelt: str, parameter: str) -> bool:
        name = description.call(value.call).name if type(value) is Result else ""
        return simple_name(spelt) == parameter if known_class(spelt) else name.endswith(parameter)

    calls = (each for each in description.calls_at(use.name, use.line) if len(each.types) == len(method.parameters))
    unknown = (each for each in calls if not all(map(known_class, each.types)))
    return any(all(map(fits, each.arguments, each.types, method.parameters)) for each in unknown)
