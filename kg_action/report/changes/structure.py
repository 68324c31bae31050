"""What a change did to the graph: declarations and calls."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap

from kg_action.graph import ids
from kg_action.graph.diff import diff_graphs
from kg_action.graph.model import AMBIGUOUS, CALLS, INITIALIZER, Edge, Graph, Node
from kg_action.graph.summary import summarize
from kg_action.report.changes.packages import new_dependencies
from kg_action.report.model import Listing, Members, ReportedCall, Structure
from kg_action.report.places import Places
from kg_action.store.store import Store

_Ends = tuple[str, str]


@dataclass(frozen=True)
class OnlyInOne:
    """What one graph has and the other lacks. Edges come with their files."""

    store: Store
    places: Places
    nodes: list[Node]
    edges: list[tuple[str, Edge]]

    @cached_property
    def calls(self) -> list[Edge]:
        return [edge for _, edge in self.edges if edge.relation == CALLS]


def find_added_and_removed(
    *, base: Store, head: Store, base_places: Places, head_places: Places
) -> tuple[OnlyInOne, OnlyInOne]:
    """A move to another file under the same id is no change, and neither is a change of provenance alone."""
    paths = head.changed_since(base)
    old, new = (
        Graph({path: store.records.file_graph(path) for path in paths if path in store.paths}) for store in (base, head)
    )
    changes = diff_graphs(old=old, new=new)
    added_nodes = [node for change in changes for node in change.added_nodes if not base.declares(node.id)]
    removed_nodes = [node for change in changes for node in change.removed_nodes if not head.declares(node.id)]
    added_edges = [(change.path, edge) for change in changes for edge in change.added_edges]
    removed_edges = [(change.path, edge) for change in changes for edge in change.removed_edges]
    kept = {edge[:3] for _, edge in added_edges} & {edge[:3] for _, edge in removed_edges}
    added = OnlyInOne(head, head_places, added_nodes, [pair for pair in added_edges if pair[1][:3] not in kept])
    removed = OnlyInOne(base, base_places, removed_nodes, [pair for pair in removed_edges if pair[1][:3] not in kept])
    return _less(added, removed), _less(removed, added)


def _less(one: OnlyInOne, other: OnlyInOne) -> OnlyInOne:
    """A class gets a new id when another file starts or stops declaring its name, and that is no change to it."""

    def key(path: str, edge: Edge) -> tuple[str, ...]:
        return path, ids.without_file(edge.source), ids.without_file(edge.target), edge.relation

    nodes, edges = {(each.file, ids.without_file(each.id)) for each in other.nodes}, set(starmap(key, other.edges))
    return replace(
        one,
        nodes=[each for each in one.nodes if (each.file, ids.without_file(each.id)) not in nodes],
        edges=[each for each in one.edges if key(*each) not in edges],
    )


def describe_structure(added: OnlyInOne, removed: OnlyInOne, successors: Mapping[str, Node]) -> Structure:
    """A call stays the same call when one of its ends only gets another name or signature."""

    def as_now(call: Edge) -> _Ends:
        source, target = (successors[each].id if each in successors else each for each in _ends(call))
        return source, target

    new_calls = set(map(_ends, added.calls))
    kept = {each for call in removed.calls if as_now(call) in new_calls for each in (_ends(call), as_now(call))}
    predecessors = {new.id: old for old, new in successors.items()}
    kept |= {_ends(each) for each in removed.calls if _is_unsure_in(added.store, as_now(each)[0], each.target)}
    for call in added.calls:
        if _is_unsure_in(removed.store, predecessors.get(call.source, call.source), call.target):
            kept.add(_ends(call))
    # A generated member is listed only where it takes the place of a written one.
    replacing = {new.id for old, new in successors.items() if not removed.store.node(old).implicit}
    following = {each for old, new in successors.items() if new.is_local for each in (old, new.id)}
    added, removed = (
        replace(side, nodes=[each for each in side.nodes if each.id not in following]) for side in (added, removed)
    )
    return Structure(
        added=_members(added, kept, replacing),
        removed=_members(removed, kept, ()),
        new_dependencies=new_dependencies(base=removed.store, head=added.store, places=added.places),
        resolved_percent_base=_resolved_percent(removed.store),
        resolved_percent=_resolved_percent(added.store),
    )


def _is_unsure_in(store: Store, caller: str, callee: str) -> bool:
    """A call of that name that is unresolved or ambiguous on the other side may be the very same."""
    own = store.bindings_in(store.node(caller)) if store.declares(caller) else ()
    return any(each.provenance == AMBIGUOUS and each.name == ids.member_name(callee) for each in own)


def _ends(call: Edge) -> _Ends:
    return call.source, call.target


def _members(only: OnlyInOne, kept: Container[_Ends], replacing: Container[str]) -> Members:
    # Production code comes first, so that a shortened list loses tests.
    declared = (each for each in only.nodes if each.kind != INITIALIZER and (not each.implicit or each.id in replacing))
    nodes = sorted(declared, key=lambda node: only.store.is_test(node.file))
    # An ambiguous call has an edge to each overload, and takes only one.
    certain = (each for each in only.calls if each.provenance != AMBIGUOUS and _ends(each) not in kept)
    written = [each for each in certain if not only.store.node(each.source).implicit]
    calls = sorted(written, key=lambda edge: (only.store.is_test(only.store.node(edge.source).file), edge.source))
    return Members(
        types=Listing.of([node for node in nodes if node.is_type]).map(only.places.of),
        methods=Listing.of([node for node in nodes if not node.is_type]).map(only.places.of),
        calls=Listing.of(calls).map(lambda edge: _call(only, edge)),
    )


def _call(only: OnlyInOne, edge: Edge) -> ReportedCall:
    return ReportedCall(
        caller=only.places.of(only.store.node(edge.source)), callee=only.places.of(only.store.node(edge.target))
    )


def _resolved_percent(store: Store) -> float | None:
    """Of all call sites, those bound to the project or known to go to the JDK or a library."""
    summary = summarize(store.records.tallies())
    resolved = summary.linked_calls + summary.external.total()
    calls = resolved + summary.unresolved.total()
    return 100 * resolved / calls if calls else None
