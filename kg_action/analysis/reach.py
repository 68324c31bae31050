"""Find all that may run or use a symbol: its users, theirs, and so on. `runners` has the rules for one step."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from kg_action.analysis.runners import Runners
from kg_action.analysis.view import View
from kg_action.extract.packing import without_garbage_collection
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, DOUBT, METHOD, Node, weakest
from kg_action.graph.paths import is_test_path
from kg_action.graph.steps import Step
from kg_action.store.dispatch import callers_of
from kg_action.store.graph_index import GraphIndex

_OBJECT_METHODS = {"clone()", "equals(Object)", "finalize()", "hashCode()", "toString()"}
# A member is followed for this many classes of its object, and after that for any object.
_MOST_CLASSES_PER_MEMBER = 8
_ANY_CLASS = ""


class Reach(NamedTuple):
    steps: list[Step]  # The nearest come first, and the starting declarations are left out.
    exhausted: bool  # This is false when a limit on depth left users out.


def find_reach(
    view: View, start_ids: Iterable[str], depth: int | None = None, goes_on: Callable[[Node], bool] = bool
) -> Reach:
    with without_garbage_collection():
        steps = list(walk_users(view, start_ids, depth, goes_on))
        exhausted = not steps or depth is None or steps[-1].distance <= depth
        steps = steps if exhausted else steps[:-1]
    return Reach(steps, exhausted)


def is_test(view: View, node: Node) -> bool:
    """A graph file has no annotations, so there a test is any member of the test sources that nothing calls."""
    if view.sources:
        return view.selector.suites.is_test(node)
    return is_test_path(node.file) and _is_entry_point(view.index, node)


def walk_users(
    view: View, start_ids: Iterable[str], depth: int | None = None, goes_on: Callable[[Node], bool] = bool
) -> Iterator[Step]:
    """Walk breadth first. Past `depth`, yield one more step if there is any, and stop.

    A member that runs the start only on instances of some class is followed with that class, so that callers with
    another kind of receiver are left out. It may be followed again with another class, but is yielded once.
    """
    index, runners = view.index, Runners(view)
    level = {(start, _ANY_CLASS): Step(index.node(start)) for start in sorted(start_ids)}
    followed = set(level)
    visits = Counter(start for start, _ in level)
    while level:
        following: dict[tuple[str, str], Step] = {}
        for (_, runs_on), step in level.items():
            for runner in runners.of(step, runs_on or None) if goes_on(step.node) else ():
                key = runner.id, runner.runs_on or _ANY_CLASS
                if key in followed or (runner.id, _ANY_CLASS) in followed:
                    continue
                provenance = weakest(runner.provenance, step.provenance)
                if key not in following or DOUBT[provenance] < DOUBT[following[key].provenance]:
                    following[key] = Step(
                        view.wiring.node(runner.id),
                        step.distance + 1,
                        step,
                        runner.lines,
                        provenance,
                        runner.convention,
                    )
                if depth is not None and step.distance >= depth and not visits[runner.id]:
                    yield following[key]
                    return
        level = {}
        # Sorting makes the same graph give the same steps, however its index was made.
        for node_id, runs_on in sorted(following, key=lambda key: (key[0], DOUBT[following[key].provenance], key[1])):
            step = following[node_id, runs_on]
            if not visits[node_id]:
                yield step
            visits[node_id] += 1
            is_general = (node_id, _ANY_CLASS) in following or visits[node_id] > _MOST_CLASSES_PER_MEMBER
            level.setdefault((node_id, _ANY_CLASS if is_general else runs_on), step)
        followed.update(level)


def _is_entry_point(index: GraphIndex, node: Node) -> bool:
    if node.implicit or node.kind not in (METHOD, CONSTRUCTOR) or ids.enclosing_member(ids.owner_of(node.id)):
        return False
    # A fixture's overrides look uncalled, because the JDK or production code runs them. A test may override a test.
    return (
        ids.member_key(node.id) not in _OBJECT_METHODS
        and all(is_test_path(index.node(overridden).file) for overridden in index.overridden(node.id))
        and not any(edge.provenance != AMBIGUOUS for edge in index.above_outside(node.id))
        and not callers_of(index, node.id)
    )
