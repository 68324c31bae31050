"""Find what a local collection holds, where a call is given each of its elements."""

from kg_action.frameworks.values.evaluation import Site, Term
from kg_action.graph.description import Element, FunctionParameter, FunctionValue, LocalValue, ParameterValue, Value
from kg_action.store.flows import ARGUMENT, RECEIVER, Flow, name_of
from kg_action.store.store import Store

_ADDING = ("add", "addFirst", "addLast", "offer", "push")


def elements_given(store: Store, site: Site, value: Value) -> list[Term]:
    """`value` is what the call is given. Only what its own file adds is found, so there may be more."""
    flow = store.flow_of(site.path)
    holders: list[Value] = [each for each in _collections(flow, site, value) if type(each) is LocalValue]
    found, seen = list[Term](), set(map(name_of, holders))
    for holder in holders:
        for use in flow.uses_of(name_of(holder)):
            call = flow.call(use.number) if use.kind in (RECEIVER, ARGUMENT) and not use.is_of_element else None
            if call and use.kind == RECEIVER and call.name in _ADDING and call.arguments:
                found.append(Site(site.path, call).arguments[-1])
            elif call and use.kind == ARGUMENT:
                passed = (ParameterValue(each, use.position) for each in call.targets)
                holders += (fresh := [each for each in passed if name_of(each) not in seen])
                seen.update(map(name_of, fresh))
    return found


def _collections(flow: Flow, site: Site, value: Value) -> list[Value]:
    if type(value) is Element:
        return [value.of]
    call = site.call
    references = (-each for each in flow.calls_at(call.source, call.name, call.line) if each < 0 and not call.arguments)
    functions = [value.function] if type(value) is FunctionParameter else references
    uses = (use for each in functions for use in flow.uses_of(name_of(FunctionValue(each))) if use.kind == ARGUMENT)
    return [loop.on for loop in (flow.call(use.number) for use in uses) if loop.name == "forEach"]
