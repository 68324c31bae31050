"""Everything that may run a member: its callers, theirs, and so on, through dispatch."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, EXTRACTED, INFERRED, INITIALIZER, Node
from kg_action.graph.paths import is_test_path
from kg_action.indexer.packing import without_garbage_collection
from kg_action.query.index import GraphIndex

_DOUBT = {EXTRACTED: 0, INFERRED: 1, AMBIGUOUS: 2}
_OBJECT_METHODS = {"clone()", "equals(Object)", "finalize()", "hashCode()", "toString()"}


class Step(NamedTuple):
    """A member on a shortest path to one of the starting members, which are at distance 0."""

    node: Node
    distance: int = 0
    toward: "Step | None" = None
    lines: tuple[int, ...] = ()  # Where it calls the next step.
    provenance: str = EXTRACTED  # The weakest on the path.

    def path(self) -> list[Node]:
        """From this member to the starting member."""
        nodes = []
        step: Step | None = self
        while step:
            nodes.append(step.node)
            step = step.toward
        return nodes


class Reach(NamedTuple):
    steps: list[Step]  # Nearest first, without the starting members.
    tests: list[Step]  # Those of `steps` that are tests.
    exhausted: bool  # False when a depth limit left callers out.


def find_reach(index: GraphIndex, member_ids: Iterable[str], depth: int | None = None) -> Reach:
    starts = set(member_ids)
    with without_garbage_collection():
        steps = list(walk_callers(index, starts, depth))
        seen = starts | {step.node.id for step in steps}
        farthest = (step.node for step in steps if step.distance == depth)
        exhausted = all(caller in seen for node in farthest for caller, _, _ in _runners(index, node, set()))
        test_files = set(filter(is_test_path, {step.node.file for step in steps}))
        tests = [step for step in steps if step.node.file in test_files and _is_entry_point(index, step.node)]
    return Reach(steps, tests, exhausted)


def nearest_test(index: GraphIndex, member_id: str) -> Step | None:
    """Stops at the first test, so it is far cheaper than `find_reach`."""
    return next((step for step in walk_callers(index, [member_id]) if is_test(index, step.node)), None)


def is_test(index: GraphIndex, node: Node) -> bool:
    """The graph holds no annotations, so a test is a member of the test sources that nothing calls."""
    return is_test_path(node.file) and _is_entry_point(index, node)


def walk_callers(index: GraphIndex, member_ids: Iterable[str], depth: int | None = None) -> Iterator[Step]:
    """Breadth first. The same graph gives the same steps, however its index was made."""
    level = {member_id: Step(index.node(member_id)) for member_id in sorted(member_ids)}
    seen = set(level)
    expanded: set[str] = set()
    distance = 0
    while level and distance != depth:
        distance += 1
        following: dict[str, Step] = {}
        for step in level.values():
            for caller, lines, provenance in _runners(index, step.node, expanded):
                if caller in seen:
                    continue
                if step.provenance != EXTRACTED:
                    provenance = max(provenance, step.provenance, key=_DOUBT.__getitem__)
                known = following.get(caller)
                if known is None or _DOUBT[provenance] < _DOUBT[known.provenance]:
                    following[caller] = Step(index.node(caller), distance, step, lines, provenance)
        level = {caller: following[caller] for caller in sorted(following)}
        seen.update(level)
        yield from level.values()


def _runners(index: GraphIndex, member: Node, expanded: set[str]) -> Iterator[tuple[str, tuple[int, ...], str]]:
    for target in (member.id, *index.overridden(member.id)):
        if target not in expanded:
            expanded.add(target)
            for edge in index.calls_to(target):
                yield edge.source, edge.lines, edge.provenance
    # An anonymous class is mostly run by library code, to which the member around it hands it.
    if "/" in member.id and (enclosing := ids.enclosing_member(ids.owner_of(member.id))):
        yield enclosing, (member.line,) if member.line else (), EXTRACTED
    elif member.kind == INITIALIZER:
        for sibling in index.members(ids.owner_of(member.id)):
            if sibling.kind == CONSTRUCTOR:
                yield sibling.id, (), EXTRACTED


def _is_entry_point(index: GraphIndex, node: Node) -> bool:
    if node.implicit or index.calls_to(node.id) or ids.enclosing_member(ids.owner_of(node.id)):
        return False
    # A fixture's overrides look uncalled, because the JDK or production code runs them. A test may override a test.
    return ids.member_key(node.id) not in _OBJECT_METHODS and not any(
        index.calls_to(overridden) or not is_test_path(index.node(overridden).file)
        for overridden in index.overridden(node.id)
    )
