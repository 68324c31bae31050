"""Find how some code comes to run some other: one shortest chain for each member that uses the other directly."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from kg_action.analysis.chains import direct_user
from kg_action.analysis.downward import Descent, Run, is_run_on, trail_through
from kg_action.analysis.entry_points import entry_points_reached
from kg_action.analysis.frontier import Arrival, Level
from kg_action.analysis.paths.effort import EffortSpent
from kg_action.analysis.reach import Aim, Reach, find_reach, find_reach_until, quick_effort
from kg_action.analysis.trails import Given, Step, Trail
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import Node

_FEW_USERS = 6  # Up to here, a walk from each user costs less than one through all that the source runs.


class Source(NamedTuple):
    """Where chains begin. A route begins only in the lambda, or on the object, that serves it."""

    runs: Sequence[Run]
    entries: frozenset[EntryPoint] = frozenset()


class Chains(NamedTuple):
    trails: list[Trail]  # The shortest come first.
    is_partial: bool
    last_reach: Reach | None  # This walk from the target found no further chain.


def chains_between(view: View, source: Source, targets: Sequence[Node], *, is_quick: bool) -> Chains:
    """A walk from the target judges each step as `impact` does, but finds only one chain.

    So where the target has many users, one walk from the source first settles most of them.
    """
    target_ids = [node.id for node in targets]
    ends_in_tests = not any(view.is_test(run.node.file) for run in source.runs)
    uses = find_reach(view, target_ids, 1, ends_in_tests=ends_in_tests, is_rough=True, is_for_size=True).trails
    users = {each.fact: each for each in uses if not (ends_in_tests and view.is_test(view.graph.path_of(each.fact)))}
    found: dict[int, Trail] = {}
    # No walk from a target comes back to one.
    is_circular = not {run.node.id for run in source.runs}.isdisjoint(target_ids)
    if (len(users) > _FEW_USERS or is_circular) and view.sources:
        try:
            with view.judges.program.effort.within(quick_effort(view) if is_quick else inf):
                for each in _from_source(view, source, set(target_ids), users):
                    found.setdefault(direct_user(each).fact, each)
                    if found.keys() >= users.keys() and not is_circular:
                        break
        except EffortSpent:
            return Chains(_shortest_first(found), True, None)

    def walk(is_first_step: Callable[[int], bool]) -> tuple[Trail | None, Reach]:
        goal = _Goal(view, source)
        aim = Aim(is_first_step, goal.is_met)
        reach = find_reach_until(view, target_ids, aim, ends_in_tests=ends_in_tests, is_quick=is_quick)
        return goal.trail, reach

    settled, reach, is_partial = set(found), None, False
    while not found or users.keys() - settled:
        trail, reach = walk(lambda fact: fact not in settled)
        is_partial |= reach.is_partial
        if not trail or (user := direct_user(trail).fact) in settled:
            break
        # Where every implementation leads to some user, a walk does not ask which of them the source picks.
        if users.keys() - settled - {user}:
            trail, reach = walk(user.__eq__)
            is_partial |= reach.is_partial
        settled.add(user)
        found |= {user: trail} if trail else {}
    return Chains(_shortest_first(found), is_partial, reach)


def _shortest_first(found: dict[int, Trail]) -> list[Trail]:
    return sorted(found.values(), key=lambda trail: (trail.distance, trail.doubt))


class _Goal:
    def __init__(self, view: View, source: Source) -> None:
        self._view = view
        self._entries = source.entries
        self._facts = {view.graph.number_of(run.node.id) for run in source.runs}
        self.trail: Trail | None = None

    def is_met(self, level: Level, arrivals: list[Arrival]) -> bool:
        if self._entries:
            own = (each for each in arrivals if each.trail.fact in self._facts)
            trails = [trail for entry, trail in entry_points_reached(self._view, own).items() if entry in self._entries]
        else:
            # A demand that nothing here can meet is an open dispatch, and no chain.
            sure = (each.trail for each in level.conditional if not each.demand or each.demand.is_met_by_any())
            trails = [each for each in (*level.plain, *sure) if each.fact in self._facts]
        self.trail = min(trails, key=lambda trail: (trail.distance, trail.doubt), default=None)
        return bool(self.trail)


def _from_source(view: View, source: Source, target_ids: set[str], users: dict[int, Trail]) -> Iterator[Trail]:
    """Yield the chains, the shortest first. One through a target says nothing new, so none is followed."""
    descent, waiting, effects = Descent(view, source.runs), list(source.runs), view.graph.columns.effects
    for run in waiting:
        use = users.get(view.graph.number_of(run.node.id))
        if use and use.toward and (use.given or effects[use.row] == use.toward.fact):  # No dispatch lies between.
            lines = tuple(each for each in Step(view, use).lines() if is_run_on(view, run, each))
            yield from [trail_through(view, run, Given(Step(view, use.toward).node, lines))] if lines else []
        for below, is_followed in descent.below(run):
            if below.node.id not in target_ids:
                waiting += [below] * is_followed
            elif not below.rivals:
                yield trail_through(view, below)
