"""A walk keeps one chain for each member. Find the ways to some code that those chains hide."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kg_action.analysis.effects import is_one_of_many_handlers
from kg_action.analysis.entry_points import entry_points_reached
from kg_action.analysis.frontier import Arrival
from kg_action.analysis.reach import Aim, Reach, find_reach, find_reach_until
from kg_action.analysis.trails import Step, Trail, trails_from
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.settings import CALLBACK, HTTP

MOST_ENTRIES = 25
_MOST_MEMBERS = 500


class Triggers(NamedTuple):
    entries: dict[EntryPoint, Trail]  # The nearest come first.
    # Each of these only starts a loop over many handlers. Nothing says that it gives that loop the one on its chain.
    starters: dict[EntryPoint, Trail]


def apart_from_starters(view: View, reached: Mapping[EntryPoint, Trail]) -> Triggers:
    """Such a loop is an entry point itself, as a thread's `run` is."""
    loops = {
        trail.fact
        for entry, trail in reached.items()
        if entry.kind == CALLBACK and trail.toward and is_one_of_many_handlers(view, Step(view, trail.toward).node)
    }
    found = Triggers({}, {})
    for entry, trail in reached.items():
        is_starter = loops and entry.kind != HTTP and any(each.fact in loops for each in trails_from(trail.toward))
        (found.starters if is_starter else found.entries)[entry] = trail
    return found


def reach_through(view: View, reach: Reach, user: Trail) -> Reach:
    """Walk again by one direct user alone, until it has more entry points than a page would list."""
    arrived = list[Arrival]()

    def has_many(_: object, arrivals: list[Arrival]) -> bool:
        arrived.extend(arrivals)
        is_worth_counting = arrivals and len(arrived) > MOST_ENTRIES
        entries = apart_from_starters(view, entry_points_reached(view, arrived)).entries if is_worth_counting else ()
        return len(entries) > MOST_ENTRIES

    starts = (Step(view, each).node.id for each in reach.starts)
    return find_reach_until(view, starts, Aim(user.fact.__eq__, has_many), is_quick=True)


def side_ways(view: View, reach: Reach, known: Iterable[Trail]) -> Iterator[Trail]:
    """Yield the chains that begin in a class which is on none of the known ones, the shortest first."""
    if not reach.is_whole or len(reach.trails) > _MOST_MEMBERS:
        return
    classes = {_class_of(view, each) for trail in known for each in trails_from(trail)}
    trails = in_production(view, reach.trails)
    passed = {each.toward.fact for each in trails if each.toward}
    for trail in (each for each in trails if each.fact not in passed and each.distance > 1):
        if _class_of(view, trail) not in classes:
            classes.update(_class_of(view, each) for each in trails_from(trail))
            yield trail


def callers_within(view: View, reach: Reach, member: Node) -> list[Node]:
    """Return those of the reached members that lead to one of them in a single step."""
    own, reached = find_reach(view, [member.id], 1, skips_tests=True, is_quick=True, is_for_size=True), set(reach.facts)
    return [Step(view, each).node for each in in_production(view, own.trails) if each.fact in reached]


def in_production(view: View, trails: Iterable[Trail]) -> list[Trail]:
    return [each for each in trails if not view.is_test(view.graph.path_of(each.fact))]


def _class_of(view: View, trail: Trail) -> str:
    node = Step(view, trail).node
    return ids.named_type(node.id) if node.is_member else node.id
