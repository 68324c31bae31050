"""Find the methods that a library calls because they override one of its own, and that no convention explains."""

import re

from kg_action.frameworks.findings import EntryPoint
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.description import DescribedFunction
from kg_action.graph.model import AMBIGUOUS, INFERRED, METHOD, Node
from kg_action.settings import CALLBACK

# Every object has these, and no user thinks of them as a way into the application.
OF_EVERY_OBJECT = frozenset(("toString", "equals", "hashCode", "clone", "finalize"))
_ACCESSOR = re.compile("(get|set|is)[A-Z]")


def callback_at(code: Code, method: Node) -> EntryPoint | None:
    if method.kind != METHOD or method.implicit or method.is_abstract or method.name in OF_EVERY_OBJECT:
        return None
    overridden = code.hierarchy.overridden_outside(method.id)
    certain = [target for target, provenance in overridden.items() if provenance != AMBIGUOUS]
    if not certain and not (overridden and _is_likely_override(code, method)):
        return None
    owners = dict.fromkeys(ids.type_name(ids.owner_of(target)) for target in certain or overridden)
    trigger = f"{' or '.join(list(owners)[:2])}.{method.name}"
    return EntryPoint(method.id, CALLBACK, trigger, CALLBACK, INFERRED if certain else AMBIGUOUS)


def _is_likely_override(code: Code, method: Node) -> bool:
    """Judge a method without @Override. An author who writes that once writes it everywhere."""
    store = code.store
    is_marked = any(each.endswith("Override") for member in store.members(method.owner) for each in member.annotations)
    is_accessor = _ACCESSOR.match(method.name) and store.fields(method.owner)
    is_direct = any(not edge.target.startswith("java.") for edge in store.above_outside(method.owner))
    return is_direct and not (is_marked or is_accessor or store.above(method.id) or store.is_used(method.id))


def lambda_callback(function: DescribedFunction, number: int) -> EntryPoint:
    trigger = f"a lambda for {ids.type_name(function.interface)}" if function.interface else "a lambda"
    return EntryPoint(function.source, CALLBACK, trigger, CALLBACK, INFERRED, number)
