"""Find the entry points among what reaches some code, and count those that lie behind an open dispatch."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from kg_action.analysis.frontier import ALL_FUNCTIONS, Arrival, OpenDispatch
from kg_action.analysis.paths.judges import IN_TESTS
from kg_action.analysis.reach import Aim, Reach, find_reach_until
from kg_action.analysis.trails import Step, Trail, node_of, trails_from
from kg_action.analysis.view import View
from kg_action.frameworks.container.conditions import Conditions
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import DOUBT, FIELD, INITIALIZER, Node
from kg_action.link.facts import ENCLOSES, EXPLAINS, IS_DECLARATION, IS_ENTRY_POINT, KIND_BITS, MAKES_OBJECT
from kg_action.settings import CALLBACK, ENTRY_KINDS, HTTP, MESSAGE, RPC


class Behind(NamedTuple):
    """These may reach the code through the dispatch, and by no chain that is sure. Each counts for the nearest."""

    dispatch: OpenDispatch
    members: int
    triggers: list[str]  # Each entry point of the wanted kinds has one.
    is_triggered: bool  # Some entry point lies behind it, of whatever kind.

    @property
    def entry_points(self) -> int:
        return len(self.triggers)


def entries_of(view: View, subject: Node) -> list[EntryPoint]:
    """A type has the entry points of its methods."""
    members = view.store.members(subject.id) if subject.is_type and subject.file else [subject]
    return [entry for member in members if member.is_member for entry in view.wiring.entry_points_of(member)]


def line_of(view: View, entry: EntryPoint) -> int:
    member = view.store.node(entry.member)
    return (
        view.store.description_of(member.file).functions[entry.function].first_line if entry.function else member.line
    )


EntryFinder = Callable[[Iterable[Arrival]], dict[EntryPoint, Trail]]


def entry_points_reached(view: View, arrivals: Iterable[Arrival]) -> dict[EntryPoint, Trail]:
    """The nearest come first. These are what the application's users would notice, so those of tests are left out."""
    found, conditions = dict[EntryPoint, Trail](), Conditions(view.wiring.code)
    for trail, function, callback, demand, idle in sorted(arrivals, key=lambda each: each.trail.distance):
        if trail.applications == IN_TESTS:
            continue
        node = node_of(view, trail.fact)
        # A class reads a constant or a key only in its annotations, such as in the start of its routes.
        if not node.is_type or (trail.toward and Step(view, trail.toward).node.kind in (FIELD, INITIALIZER, PROPERTY)):
            entries = [each for each in entries_of(view, node) if function in (each.function, ALL_FUNCTIONS)]
            for entry in entries if not callback else [callback] * (not entries):
                if not (demand and entry.served_by) or entry.served_by in demand.things:
                    own = demand.trail_for(frozenset([entry.served_by]), trail) if demand else trail
                    own = own._replace(doubt=max(own.doubt, DOUBT[entry.provenance])).in_doubt(entry.function in idle)
                    if found.setdefault(entry, own).is_doubtful and not own.is_doubtful:
                        found[entry] = own
    return {
        entry: each.in_doubt(any(map(conditions.exclude, _classes_by_process(view, each))))
        for entry, each in found.items()
    }


def _classes_by_process(view: View, trail: Trail) -> list[list[str]]:
    """List those of which the chain needs an object. A request or a message may lead to another process."""
    found, is_linked = [list[str]()], False
    for step in trails_from(trail):
        node = step.given.node if step.given else view.judges.node_of(step.fact)
        if is_linked and any(each.kind in (HTTP, RPC, MESSAGE) for each in view.wiring.entry_points_of(node)):
            found.append([])
        found[-1] += [node.owner] * (node.is_member and not node.is_static)
        is_linked = bool(step.convention)
    return found


def nearest_entry_points(
    view: View, start_ids: Iterable[str], kinds: Collection[str] = ENTRY_KINDS
) -> tuple[dict[EntryPoint, Trail], Reach]:
    """Find the nearest that reach the starts, with a bounded effort."""
    found: dict[EntryPoint, Trail] = {}

    def is_met(_: object, arrivals: list[Arrival]) -> bool:
        reached = entry_points_reached(view, arrivals)
        found.update((entry, trail) for entry, trail in reached.items() if entry.kind in kinds)
        return bool(found)

    return found, find_reach_until(view, start_ids, Aim(lambda _: True, is_met), is_quick=True)


def behind_open_dispatches(
    view: View, reach: Reach, reached: dict[EntryPoint, Trail], kinds: Collection[str] = ENTRY_KINDS
) -> list[Behind]:
    """Follow every row that may explain, without judging any. The most entry points come first."""
    columns, applications = view.graph.columns, view.judges.applications
    causes, ways, flags, starts, into = columns.causes, columns.ways, columns.flags, columns.into_starts, columns.into
    nearest = {fact: number for number, each in reversed(list(enumerate(reach.open))) for fact in each.behind}
    waiting = [fact for each in reach.open for fact in each.behind]
    ends: dict[int, set[int]] = {MAKES_OBJECT: set(), ENCLOSES: set()}
    for effect in waiting:
        for row in into[starts[effect] : starts[effect + 1]]:
            if not (way := ways[row]) & EXPLAINS:
                continue
            if (kind := way & KIND_BITS) in ends:
                ends[kind].add(effect)
            if (cause := causes[row]) not in nearest and applications[cause] != IN_TESTS and kind != MAKES_OBJECT:
                nearest[cause] = nearest[effect]
                waiting.append(cause)
    members, behind = [0] * len(reach.open), [list[tuple[str, str]]() for _ in reach.open]
    listed = {*reach.facts, *(each.fact for each in reach.starts)}
    callbacks = ends[MAKES_OBJECT] - ends[ENCLOSES] - {trail.fact for trail in reached.values()}
    for fact, number in nearest.items():
        behind[number] += [(CALLBACK, "a callback")] * (fact in callbacks and not flags[fact] & IS_ENTRY_POINT)
        members[number] += bool(flags[fact] & IS_DECLARATION) and fact not in listed
        if flags[fact] & IS_ENTRY_POINT and not (node := node_of(view, fact)).is_type:
            behind[number] += (each[1:3] for each in entries_of(view, node) if each not in reached)
    triggers = ([trigger for kind, trigger in own if kind in kinds] for own in behind)
    found = map(Behind, reach.open, members, triggers, map(bool, behind))
    return sorted(found, key=lambda each: (-each.entry_points, -each.members))
