"""Say which entry points and callers a change reaches, each by which chain."""

from collections.abc import Mapping
from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.chains import hops_of
from kg_action.analysis.entry_points import behind_open_dispatches, entry_points_reached, line_of
from kg_action.analysis.names import plain_name
from kg_action.analysis.review.weak_links import may_not_hold
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.analysis.ways import apart_from_starters, in_production
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, DOUBT
from kg_action.report.changes.diagram import draw_chains
from kg_action.report.model import Caller, Diagram, Entry, Listing, Symbol
from kg_action.report.places import Places, Sides
from kg_action.settings import CALLBACK, EVENT, HTTP, LIFECYCLE, MESSAGE, RPC, SCHEDULE
from kg_action.store.files import grouped

_LONGEST_CHAIN = 12


class Reached(NamedTuple):
    added: Listing[Entry]
    removed: Listing[Entry]
    routes: Listing[Entry]
    listeners: Listing[Entry]
    jobs: Listing[Entry]
    lifecycle: Listing[Entry]
    callbacks: Listing[Entry]
    open_dispatches: Listing[Symbol]
    entry_points_behind: int
    doubtful: int
    is_partial: bool
    callers: Listing[Caller]
    diagram: Diagram | None


def describe_reached(branch: Branch, sides: Sides) -> Reached:
    head, added = branch.head, set(branch.added_entry_points)
    everything = {
        entry: _judged(head, trail) for entry, trail in entry_points_reached(head, branch.reach.arrivals).items()
    }
    opened = [] if branch.reach.is_partial else behind_open_dispatches(head, branch.reach, everything)
    behind = [each for each in opened if each.entry_points]
    certain_first = sorted(
        apart_from_starters(head, everything).entries.items(), key=lambda each: _is_doubtful(each[1])
    )
    # A trigger may hold the default of a key, and no value of a changed key is shown.
    spelt = without_defaults if any(change.node.kind == PROPERTY for change in branch.changes) else str
    trails = {
        entry._replace(trigger=spelt(entry.trigger)): trail for entry, trail in certain_first if entry not in added
    }

    def place_of(trail: Trail) -> Symbol:
        step = Step(head, trail)
        return sides.head.of(step.node, min(step.lines(), default=0))

    def reached(*kinds: str) -> Listing[Entry]:
        # Callbacks are shown by their member, which may have many lambdas.
        own = grouped((each.member if each.kind == CALLBACK else each, each) for each in trails if each.kind in kinds)
        return _entries(head, sides.head, [first for first, *_ in own.values()], trails)

    drawn = {each: trail for each, trail in certain_first if each in added} | trails
    return Reached(
        added=_entries(head, sides.head, branch.added_entry_points, everything),
        removed=_entries(branch.base, sides.base, branch.removed_entry_points, {}),
        routes=reached(HTTP, RPC),
        listeners=reached(EVENT, MESSAGE),
        jobs=reached(SCHEDULE),
        lifecycle=reached(LIFECYCLE),
        callbacks=reached(CALLBACK),
        open_dispatches=Listing.of(behind).map(lambda each: place_of(each.dispatch.trail)),
        entry_points_behind=sum(each.entry_points for each in behind),
        doubtful=sum(_is_doubtful(trail) for each, trail in trails.items() if each.kind not in (LIFECYCLE, CALLBACK)),
        is_partial=branch.reach.is_partial,
        callers=Listing.of(in_production(head, branch.reach.trails)).map(
            lambda each: Caller(place_of(each), each.distance, _is_doubtful(_judged(head, each)))
        ),
        diagram=draw_chains(branch, {each: trail for each, trail in drawn.items() if not _is_doubtful(trail)}),
    )


def _judged(view: View, trail: Trail) -> Trail:
    """Another chain may hold where this one does not, so the entry point stays."""
    return trail._replace(doubt=DOUBT[AMBIGUOUS]) if may_not_hold(view, trail) else trail


def _is_doubtful(trail: Trail) -> bool:
    return trail.doubt == DOUBT[AMBIGUOUS]


def _entries(
    view: View, places: Places, entries: list[EntryPoint], trails: Mapping[EntryPoint, Trail]
) -> Listing[Entry]:
    def describe(entry: EntryPoint) -> Entry:
        node, trail = view.store.node(entry.member), trails.get(entry)
        trigger = places.at(node.file, line_of(view, entry), entry.trigger)
        return Entry(
            trigger, places.of(node), _chain(view, entry, trail) if trail else [], bool(trail and _is_doubtful(trail))
        )

    return Listing.of(entries).map(describe)


def _chain(view: View, entry: EntryPoint, trail: Trail) -> list[str]:
    """Give each member with the line on which it leads on. A link for each would leave no room for the chains."""
    hops = hops_of(Step(view, trail))
    if entry.function and len(hops) > 1:  # The member's other lambdas may use the next one too.
        function = view.store.description_of(hops[0].node.file).functions[entry.function]
        own = (each for each in Step(view, trail).lines() if function.first_line <= each <= function.last_line)
        hops[0] = hops[0]._replace(line=next(own, 0))
    names, before = [], ""
    for node, line, *_ in hops:
        name, cls = node.name if ids.is_place(node.id) else plain_name(node.id), ids.named_type(node.id)
        names.append(
            name.removeprefix(plain_name(cls) if cls == before and node.is_member else "") + f":{line}" * bool(line)
        )
        before = cls
    if len(names) > _LONGEST_CHAIN:
        half = _LONGEST_CHAIN // 2
        names[half:-half] = [f"({len(names) - _LONGEST_CHAIN:,} more)"]
        names[-half] = plain_name(hops[-half].node.id) + f":{hops[-half].line}"
    return names
