"""Say which entry points and callers a change reaches, each by which chain."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple

from kg_action.analysis.branch import Branch
from kg_action.analysis.entry_points import behind_open_dispatches, line_of
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.unresolved import unresolved_ends
from kg_action.analysis.view import View
from kg_action.analysis.ways import apart_from_starters, in_production
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.container.batch import is_part_of_job
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.frameworks.findings import EntryPoint
from kg_action.link.facts import IS_IMPLICIT
from kg_action.report.changes.chains import Chains
from kg_action.report.changes.diagram import draw_chains
from kg_action.report.model import Caller, Diagram, Doubtful, Entry, Listing, Symbol
from kg_action.report.places import Places, Sides
from kg_action.settings import CALLBACK, EVENT, HTTP, LIFECYCLE, MESSAGE, RPC, SCHEDULE
from kg_action.store.files import grouped

_KINDS_BY_LIST = ((HTTP, RPC), (EVENT, MESSAGE), (SCHEDULE,), (LIFECYCLE,), (CALLBACK,))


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
    unresolved_ends: Listing[Symbol]
    doubtful: Doubtful
    is_partial: bool
    callers: Listing[Caller]
    diagram: Diagram | None


def describe_reached(branch: Branch, sides: Sides) -> Reached:
    head, added = branch.head, set(branch.added_entry_points)
    # A trigger or a condition may hold the value of a key, and no value of a changed key is shown.
    has_keys = any(change.node.kind == PROPERTY for change in branch.changes)
    chains = Chains(head, branch.weigher, quotes_conditions=not has_keys)
    everything = branch.weigher.entry_points(branch.reach.arrivals)
    opened = [] if branch.reach.is_partial else behind_open_dispatches(head, branch.reach, everything)
    behind = [each for each in opened if each.entry_points]
    certain_first = sorted(apart_from_starters(head, everything).entries.items(), key=lambda each: each[1].is_doubtful)

    def spelt(entry: EntryPoint) -> EntryPoint:
        return entry._replace(trigger=without_defaults(entry.trigger)) if has_keys else entry

    trails = {spelt(entry): trail for entry, trail in certain_first if entry not in added}
    of_added = {spelt(entry): trail for entry, trail in everything.items() if entry in added}

    def place_of(trail: Trail) -> Symbol:
        step = Step(head, trail)
        return sides.head.of(step.node, min(step.lines(), default=0))

    firsts = [first for first, *_ in grouped((_shown_as(each), each) for each in trails).values()]
    lists = [[each for each in firsts if each.kind in kinds] for kinds in _KINDS_BY_LIST]
    routes, listeners, jobs, lifecycle, callbacks = (_entries(head, sides.head, each, trails, chains) for each in lists)
    flags = head.graph.columns.flags
    callers = [each for each in in_production(head, branch.reach.trails) if not flags[each.fact] & IS_IMPLICIT]
    drawn = of_added | trails
    return Reached(
        added=_entries(head, sides.head, list(map(spelt, branch.added_entry_points)), of_added, chains),
        removed=_entries(branch.base, sides.base, list(map(spelt, branch.removed_entry_points)), {}, chains),
        routes=routes,
        listeners=listeners,
        jobs=jobs,
        lifecycle=lifecycle,
        callbacks=callbacks,
        open_dispatches=Listing.of(behind).map(lambda each: place_of(each.dispatch.trail)),
        entry_points_behind=sum(each.entry_points for each in behind),
        unresolved_ends=Listing.of([node for node, _ in unresolved_ends(head, branch.reach)]).map(sides.head.of),
        doubtful=Doubtful(*(sum(trails[each].is_doubtful for each in own) for own in lists)),
        is_partial=branch.reach.is_partial,
        callers=Listing.of(callers).map(
            lambda each: Caller(place_of(each), each.distance, branch.weigher.judged(each).is_doubtful)
        ),
        diagram=draw_chains(branch, {each: trail for each, trail in drawn.items() if not trail.is_doubtful}),
    )


def _shown_as(entry: EntryPoint) -> Hashable:
    """A member counts once, whatever its callbacks, and so does a job, whatever its steps."""
    return entry.member if entry.kind == CALLBACK else entry.trigger if is_part_of_job(entry) else entry


def _entries(
    view: View, places: Places, entries: list[EntryPoint], trails: Mapping[EntryPoint, Trail], chains: Chains
) -> Listing[Entry]:
    def describe(entry: EntryPoint) -> Entry:
        node, trail = view.store.node(entry.member), trails.get(entry)
        trigger = places.at(node.file, line_of(view, entry), entry.trigger)
        chain = chains.spelt(entry, trail) if trail else []
        handler = places.of(node)
        if entry.function and entry.kind == CALLBACK:
            is_reference = view.store.description_of(node.file).functions[entry.function].name
            handler = replace(trigger, name=f"a {'method reference' if is_reference else 'lambda'} in {handler.name}")
        return Entry(trigger, handler, chain, bool(trail and trail.is_doubtful))

    return Listing.of(entries).map(describe)
