"""Find the public declarations and the routes that a change removed or altered, where a `stable` rule covers them."""

from collections.abc import Iterator

from kg_action.analysis.branch import Branch
from kg_action.analysis.review.api import is_api
from kg_action.analysis.review.model import Area, Aspect, Contract, Verb
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.patterns import Scope
from kg_action.analysis.rules.version import Version
from kg_action.graph.model import Node
from kg_action.rule_settings import Rule

# A wider parameter still compiles, but no class that was compiled before finds the method.
_SIGNATURE = (Aspect.NAME, Aspect.PARAMETER, Aspect.RESULT, Aspect.TYPE, Aspect.PACKAGE)


def unstable(rule: Rule, branch: Branch, base: Version) -> Iterator[Violation]:
    """What counts is where a declaration stood in the base, so moving it away is no way out."""
    scope, old, new = Scope(rule, rule.names, base.code), branch.base.store, branch.head.store
    former = {node.id: old_id for old_id, node in branch.successors.items()}
    for contract in branch.contracts:
        if contract.area not in (Area.API, Area.ROUTE) or contract.verb is Verb.ADDED:
            continue
        place = contract.place
        before = old.node(former.get(place.id, place.id))
        if contract.area is Area.ROUTE and contract.verb is not Verb.REMOVED:
            before = _former_handler(branch, contract) or before
        if not (scope.files_among([before.file]) and scope.holds(before.id, before.file)):
            continue
        is_altered = contract.area is Area.API and any(each.aspect in _SIGNATURE for each in contract.details)
        if contract.breaks or (is_altered and is_api(old, before)):
            if contract.verb is Verb.REMOVED:  # Its own line is gone.
                owner = branch.successors.get(place.owner) or new.node(place.owner)
                place = next((each for each in (new.node(place.id), owner) if new.declares(each.id)), place)
            yield Violation(rule, place.file, place.line, contract.name, contract=contract)


def _former_handler(branch: Branch, contract: Contract) -> Node | None:
    """A route may have passed to another class."""
    trigger = next((each.before for each in contract.details if each.aspect is Aspect.NAME), contract.name)
    entries = branch.base.wiring.application_entry_points
    return next((branch.base.store.node(each.member) for each in entries if each.trigger == trigger), None)
