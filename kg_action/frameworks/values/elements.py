"""Find what a local collection holds, where a call is given each of its elements."""

from typing import NamedTuple

from kg_action.frameworks.values.evaluation import Site, Term
from kg_action.graph import ids
from kg_action.graph.description import (
    Element,
    FunctionParameter,
    FunctionValue,
    LocalValue,
    ParameterValue,
    Result,
    Value,
)
from kg_action.store.flows import ARGUMENT, RECEIVER, Flow, name_of
from kg_action.store.store import Store

_ADDING = ("add", "addFirst", "addLast", "offer", "push")
_ADDING_NOTHING = ("forEach", "isEmpty", "size", "contains", "clear", "remove")


class Elements(NamedTuple):
    terms: list[Term]
    are_all: bool  # The collection starts empty, and no code that may add to it lies outside the file.


def elements_given(store: Store, site: Site, value: Value) -> Elements:
    """`value` is what the call is given."""
    flow = store.flow_of(site.path)
    holders = _collections(flow, site, value)
    are_all = bool(holders) and all(_starts_empty(flow, each) for each in holders)
    holders = [each for each in holders if type(each) is LocalValue]
    found, seen = list[Term](), set(map(name_of, holders))
    for use in (use for holder in holders for use in flow.uses_of(name_of(holder)) if not use.is_of_element):
        call = flow.call(use.number) if use.kind in (RECEIVER, ARGUMENT) else None
        if call and use.kind == RECEIVER and call.name in _ADDING and call.arguments:
            found.append(Site(site.path, call, site.passed).arguments[-1])
        elif call and use.kind == ARGUMENT:
            own = [each for each in call.targets if store.declares(each) and store.node(each).file == site.path]
            are_all &= bool(own) and own == call.targets and not any(map(store.below, own))
            fresh = [one for each in own if name_of(one := ParameterValue(each, use.position)) not in seen]
            seen.update(map(name_of, fresh))
            holders.extend(fresh)
        else:
            are_all &= bool(call and call.name in _ADDING_NOTHING)
    return Elements(found, are_all)


def _starts_empty(flow: Flow, holder: Value) -> bool:
    values = flow.description.values_of(holder) if type(holder) is LocalValue else []
    made = [flow.call(each.call) for each in values if type(each) is Result]
    is_empty = all(each.name == ids.CONSTRUCTOR_NAME and not each.arguments for each in made)
    return 0 < len(values) == len(made) and is_empty and all(each.receiver.startswith("java.util.") for each in made)


def _collections(flow: Flow, site: Site, value: Value) -> list[Value]:
    if type(value) is Element:
        return [value.of]
    call = site.call
    references = (-each for each in flow.calls_at(call.source, call.name, call.line) if each < 0 and not call.arguments)
    functions = [value.function] if type(value) is FunctionParameter else references
    uses = (use for each in functions for use in flow.uses_of(name_of(FunctionValue(each))) if use.kind == ARGUMENT)
    return [loop.on for loop in (flow.call(use.number) for use in uses) if loop.name == "forEach"]
