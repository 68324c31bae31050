"""Lay out the first page of `impact` by direct user, since an entry point's shortest chain passes only one of them.

A chain that passes `true` or `false` for the flag that bars its next step says so, and no other chain is looked for.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from kg_action.analysis.entry_points import EntryFinder, nearest_entry_points
from kg_action.analysis.frontier import OpenDispatch
from kg_action.analysis.gaps import unresolved_namesakes
from kg_action.analysis.names import plain_name
from kg_action.analysis.reach import Reach
from kg_action.analysis.trails import Step, Trail, trails_from
from kg_action.analysis.view import View
from kg_action.analysis.ways import apart_from_starters, callers_within, in_production, reach_through, side_ways
from kg_action.answers.answer import CHAINS, FULL_SIZE, Row, Section, step_row
from kg_action.answers.questions.entry_points import ENTRY_POINTS
from kg_action.answers.questions.triggers import nearest_by_turns
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.graph.model import METHOD, Node
from kg_action.settings import CALLBACK, HTTP
from kg_action.store.files import grouped
from kg_action.wording import listed

_MOST_USERS = 16
_NEAREST_OF_MANY = 10  # Each further user takes one of these places, down to the least.
_LEAST_OF_MANY = 4
_MOST_OPEN, _MOST_SIDE_WAYS = 4, 10
_CALLERS_NAMED = 12
_MOST_DESCRIBED = 6  # Each takes a walk through code that no other has judged.


class _User(NamedTuple):
    row: Row
    entries: list[Row]
    open: list[Row]
    side_ways: list[Row]
    is_whole: bool
    callers: list[str]  # These stand for a list of entry points that is not whole.

    @property
    def rows(self) -> list[Row]:
        return [*self.entries, *self.open, *self.side_ways]


def by_direct_user(
    view: View, reach: Reach, own: Sequence[Row], entry_points: EntryFinder
) -> Callable[[int], list[Section]] | None:
    """`own` are the code's own entry points.

    Below the full size, chains are abridged, and a user has at most that many rows of each sort.
    """
    trails = in_production(view, (each for each in reach.trails if each.distance == 1))
    if not reach.is_whole or not 0 < len(trails) <= _MOST_USERS:
        return None
    described = set[int]()
    users = [_user(view, reach, each, described, entry_points) for each in trails]
    return partial(_sections, own, [each for each in users if each.rows or not each.row.node.implicit])


def _user(view: View, reach: Reach, trail: Trail, described: set[int], entry_points: EntryFinder) -> _User:
    own, step = reach_through(view, reach, trail), Step(view, trail)
    arrivals = (each for each in own.arrivals if each.trail.distance)
    entries, starters = apart_from_starters(view, entry_points(arrivals))
    rows = nearest_by_turns(view, entries)
    row = Row(step.node, step.lines(), step.provenance, _lack_of_trigger(view, step.node), step)
    if not own.is_whole:
        callers = (Step(view, each).node for each in in_production(view, own.trails) if each.distance == 2)
        return _User(row, rows, [], [], False, [plain_name(each.id) for each in callers])
    # Several places may pick the same implementation.
    alike = list(grouped((each.trail.toward and each.trail.toward.fact, each) for each in own.open).values())
    opened = [_open_row(view, each[0], described, place < _MOST_OPEN) for place, each in enumerate(alike)]
    known = [*entries.values(), *starters.values(), *(each.trail for each in own.open)]
    routes = {trail.fact for entry, trail in entries.items() if entry.kind == HTTP}
    # What only sends a request for a route is no further trigger.
    ways = (each for each in side_ways(view, own, known) if routes.isdisjoint(one.fact for one in trails_from(each)))
    sides = [_side_row(view, own, each) for each in islice(ways, _MOST_SIDE_WAYS)]
    sides += [step_row(Step(view, each)) for each in ways]  # These are only counted.
    return _User(row, rows, opened, sides, True, [])


def _open_row(view: View, dispatch: OpenDispatch, described: set[int], is_shown: bool) -> Row:
    """What triggers a place is said only the first time."""
    step, note = Step(view, dispatch.trail), f"an open dispatch, to one of {dispatch.rivals:,}"
    if is_shown and dispatch.trail.fact not in described and len(described) < _MOST_DESCRIBED:
        described.add(dispatch.trail.fact)
        note += _nearest_triggers(view, step.node.id)
    return Row(step.node, step.lines(), None, note, step)


def _nearest_triggers(view: View, member: str) -> str:
    found, _ = nearest_entry_points(view, [member])
    names = (plain_name(each.member) if each.kind == CALLBACK else without_defaults(each.trigger) for each in found)
    return f"; its nearest trigger is {listed(list(names), ' or ')}" * bool(found)


def _side_row(view: View, reach: Reach, trail: Trail) -> Row:
    step = Step(view, trail)
    callers = listed([plain_name(each.id) for each in callers_within(view, reach, step.node)])
    return step_row(step, f"run by {callers}" if callers else _lack_of_trigger(view, step.node))


def _lack_of_trigger(view: View, member: Node) -> str:
    store = view.store
    is_idle = member.kind == METHOD and not (store.overrides_anything(member) or store.is_used(member.id))
    return "no known trigger" + ", and no code calls it" * (is_idle and not unresolved_namesakes(store, member))


def _sections(own: Sequence[Row], users: list[_User], size: int) -> list[Section]:
    """A chain ends in its user, so a user with a single one needs no heading."""
    single = [each for each in users if each.is_whole and len(each.rows) <= 1]
    single.sort(key=lambda each: (not each.entries, not each.open))
    rows = [*own, *(each.rows[0] if each.rows else each.row for each in single)]
    groups = [
        _group(each, size, max(_LEAST_OF_MANY, _NEAREST_OF_MANY - len(users))) for each in users if each not in single
    ]
    whom = f"each of its {len(users):,} direct users" if users[1:] else "its only direct user"
    is_all = all(each.is_whole and not each.open for each in users) and not any(each.omitted for each in groups)
    title = f"{'All' if is_all else 'The'} entry points that lead to {whom} outside the tests"
    if rows:
        return [Section(ENTRY_POINTS, title, rows, CHAINS), *groups]
    return [groups[0]._replace(title=f"{title}. {groups[0].title}"), *groups[1:]] if groups else []


def _group(user: _User, size: int, of_many: int) -> Section:
    most = size if user.is_whole else min(size, of_many)
    rows = [*user.entries[:most], *user.open[: min(most, _MOST_OPEN)], *user.side_ways[: min(most, _MOST_SIDE_WAYS)]]
    title = ":".join([f"To {plain_name(user.row.node.id)}", *map(str, user.row.lines[:1])])
    if not user.is_whole:
        callers = f" (called by {listed(user.callers, most=_CALLERS_NAMED)})" * bool(user.callers)
        title += f"{callers}, the nearest of many"
    section = Section(ENTRY_POINTS, title, rows or [user.row._replace(note="")], CHAINS, rest="ask for its impact")
    return section._replace(omitted=(len(user.rows) - len(rows)) * user.is_whole, is_abridged=size < FULL_SIZE)
