"""Tell where only the graph's knowledge of a name changed. The tests are still selected for that, to be safe."""

from kg_action.analysis.changes import REBOUND, Change
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.store.store import Store


def only_seems_rebound(change: Change, *, base: Store, head: Store) -> bool:
    if change.status != REBOUND:
        return False
    nodes = base.node(change.node.id), change.node
    old, new = _meanings(base, nodes[0]), _meanings(head, nodes[1])
    old_packages, new_packages = _wildcards(base, nodes[0]), _wildcards(head, nodes[1])
    if old_packages - new_packages and new_packages - old_packages:
        return False
    if old == new:
        return _has_new_guesses(change.node, base, head)
    gone, fresh = old - new, new - old
    return _are_alike(_without(gone, new_packages), fresh) or _are_alike(gone, _without(fresh, old_packages))


def _are_alike(one: set[str], other: set[str]) -> bool:
    """A qualifier that a wildcard import gives is not recorded as a use of its own."""
    qualifiers = {each.partition("#")[0] for each in one & other}
    return one - qualifiers == other - qualifiers


def _has_new_guesses(node: Node, base: Store, head: Store) -> bool:
    """An override may be of any of its class's supertypes in libraries, so one more of those changes the guess."""
    old, new = ({each.target for each in store.above_outside(node.id)} for store in (base, head))
    return old != new and bool(old & new)


def _meanings(store: Store, node: Node) -> set[str]:
    bindings = store.whole_file(node.file).bindings
    used = (each.target for source in (node.id, ids.initializer_of(node.id)) for each in bindings.get(source, ()))
    edges = (*store.above(node.id), *(store.above_outside(node.id) if node.is_type else ()))
    return {*used, *(each.target for each in edges)}


def _wildcards(store: Store, node: Node) -> set[str]:
    return set(store.wildcards_from_outside(store.whole_file(node.file)))


def _without(names: set[str], packages: set[str]) -> set[str]:
    """Spell each name as a file does that imports all of those packages."""
    return {each.removeprefix(f"{own}.") if (own := ids.package_of(each)) in packages else each for each in names}
