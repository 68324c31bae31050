"""Find the public declarations and the routes that a change removed or altered, where a `stable` rule covers them."""

from collections.abc import Iterator

from kg_action.analysis.branch import Branch
from kg_action.analysis.names import short_name
from kg_action.analysis.review.api import is_api
from kg_action.analysis.review.model import Area, Aspect, Contract, Verb
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.patterns import Scope
from kg_action.analysis.rules.surface import altered_parts
from kg_action.analysis.rules.version import Version
from kg_action.graph import ids
from kg_action.graph.flags import PROTECTED, PUBLIC
from kg_action.graph.model import FIELD, Node
from kg_action.rule_settings import Rule

# A wider parameter still compiles, but no class that was compiled before finds the method.
_SIGNATURE = (Aspect.NAME, Aspect.PARAMETER, Aspect.RESULT, Aspect.TYPE, Aspect.PACKAGE)


def unstable(rule: Rule, branch: Branch, base: Version, changed: list[str]) -> Iterator[Violation]:
    """What counts is where a declaration stood in the base, so moving it away is no way out."""
    scope, new, told = Scope(rule, rule.names, base.code), branch.head.store, set[str]()
    for before, contract in (*_breaking_contracts(branch), *_altered_surfaces(branch, changed, scope)):
        is_covered = scope.files_among([before.file]) and scope.holds(before.id, before.file)
        # The review says best what became of a declaration, and a type stands for its members.
        if not is_covered or (contract.area is Area.API and not told.isdisjoint(_lineage(before.id))):
            continue
        if contract.area is Area.API and (contract.verb is not Verb.CHANGED or not before.is_type):
            told.add(before.id)
        place = contract.place
        if contract.verb is Verb.REMOVED:  # Its own line may be gone.
            owner = branch.successors.get(place.owner) or new.node(place.owner)
            place = next((each for each in (new.node(place.id), owner) if new.declares(each.id)), place)
        yield Violation(rule, place.file, place.line, contract.name, contract=contract)


def _lineage(node_id: str) -> Iterator[str]:
    while node_id:
        yield node_id
        node_id = ids.declaring_type(ids.without_file(node_id))


def _breaking_contracts(branch: Branch) -> Iterator[tuple[Node, Contract]]:
    old = branch.base.store
    former = {node.id: old_id for old_id, node in branch.successors.items()}
    for contract in branch.contracts:
        if contract.area in (Area.API, Area.ROUTE) and contract.verb is not Verb.ADDED:
            before = old.node(former.get(contract.place.id, contract.place.id))
            if contract.area is Area.ROUTE and contract.verb is not Verb.REMOVED:
                before = _former_handler(branch, contract) or before
            is_altered = contract.area is Area.API and any(each.aspect in _SIGNATURE for each in contract.details)
            # The accessors that Lombok makes for a hidden field are compared themselves.
            is_hidden = before.kind == FIELD and not before.flags & (PUBLIC | PROTECTED)
            if not is_hidden and (contract.breaks or (is_altered and is_api(old, before))):
                yield before, contract


def _altered_surfaces(branch: Branch, changed: list[str], scope: Scope) -> Iterator[tuple[Node, Contract]]:
    base, head = branch.base, branch.head
    edited = (node for path in changed if path in base.store.paths for node in base.store.file(path).outline.nodes)
    heirs = {each for node in edited if node.is_type for each in base.hierarchy.at_or_below(node.id)}
    for cls in map(base.store.node, sorted(heirs)):
        if scope.files_among([cls.file]) and is_api(base.store, cls):
            for part, details in altered_parts(cls, base=base, head=head):
                if part.is_member and part.owner != cls.id:
                    part = part._replace(id=f"{cls.id}#{ids.member_key(part.id)}", owner=cls.id, file=cls.file)
                place = next((head.store.node(each) for each in (part.id, cls.id) if head.store.declares(each)), cls)
                verb = Verb.REMOVED if details is None else Verb.CHANGED
                yield part, Contract(Area.API, verb, short_name(part.id), place, details or (), breaks=True)


def _former_handler(branch: Branch, contract: Contract) -> Node | None:
    """A route may have passed to another class."""
    trigger = next((each.before for each in contract.details if each.aspect is Aspect.NAME), contract.name)
    entries = branch.base.wiring.application_entry_points
    return next((branch.base.store.node(each.member) for each in entries if each.trigger == trigger), None)
