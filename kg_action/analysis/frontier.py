"""Keep what a walk towards the callers has reached, what it takes next, and where its chains end."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from kg_action.analysis.demands import Demand, joined
from kg_action.analysis.paths.choices import Question, Things
from kg_action.analysis.paths.judges import IN_TESTS
from kg_action.analysis.trails import Trail
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.link.facts import IS_ENTRY_POINT

ALL_FUNCTIONS = -1


class Conditional(NamedTuple):
    """What leads to the start is one of the member's lambdas, or the member under a demand."""

    trail: Trail
    function: int = 0
    demand: Demand | None = None


class Arrival(NamedTuple):
    """A chain starts at the entry points of a declaration or of one of its lambdas, or else at this callback."""

    trail: Trail
    function: int = 0
    callback: EntryPoint | None = None
    demand: Demand | None = None  # The chain holds only on objects of its classes.
    idle: Sequence[int] = ()  # For these of its lambdas, the chain is doubtful.


class OpenDispatch(NamedTuple):
    """The call runs one of many implementations, and nothing says which. Those facts are not followed."""

    trail: Trail
    rivals: int
    behind: list[int]


class Level(NamedTuple):
    new: list[Trail]  # These declarations are reached for the first time.
    plain: list[Trail]
    conditional: list[Conditional]


def _is_sure(state: Conditional) -> bool:
    """A member that is run on its own object, or makes the dispatch itself, is named in any case."""
    demand = state.demand
    if not demand or (demand.dispatch and demand.dispatch.fact == state.trail.fact):
        return True
    return demand.is_met_by_any()


class _Left(dict[int, int]):
    """Map each fact to the applications for which it has not been followed yet."""

    def __init__(self, applications: Sequence[int]) -> None:
        self._applications = applications

    def __missing__(self, fact: int) -> int:
        return self._applications[fact]


class Frontier:
    def __init__(self, view: View, skipped: int) -> None:
        self._graph = view.graph
        self._skipped = skipped
        self.left = _Left(view.judges.applications)
        self.following: dict[int, Trail] = {}
        self.arrivals: list[Arrival] = []
        self._conditional: dict[int, list[Conditional]] = {}
        self._followed: dict[tuple[int, int, Question | None, int], Things] = {}
        self._listed: set[int] = set()
        self.unconfirmed: set[int] = set()  # These were reached only under demands that nothing has met.
        self._mentioned: dict[int, Trail] = {}
        self._open: dict[int, OpenDispatch] = {}

    @property
    def has_more(self) -> bool:
        return bool(self.following or self._conditional or self._mentioned)

    @property
    def open(self) -> list[OpenDispatch]:
        return list(self._open.values())

    def start(self, starts: list[Trail]) -> None:
        for start in starts:
            self.left[start.fact] = 0
            self._listed.add(start.fact)

    def arrive_at_start(self, start: Trail, idle: Sequence[int]) -> None:
        if self._graph.columns.flags[start.fact] & IS_ENTRY_POINT:
            self.arrivals.append(Arrival(start, ALL_FUNCTIONS, idle=idle))

    def add(self, trail: Trail, function: int = 0, demand: Demand | None = None) -> None:
        if self._graph.columns.flags[trail.fact] & self._skipped:
            return
        if not function and not self.left[trail.fact] & trail.applications:
            return
        if function or demand:
            key = trail.fact, function, demand.question if demand else None, trail.applications
            things, followed = demand.things if demand else frozenset([""]), self._followed.get(key, frozenset())
            if not things <= followed:
                self._followed[key] = followed | things if followed else things
                self._add_conditional(Conditional(trail, function, demand))
        elif (known := self.following.get(trail.fact)) is None:
            self.following[trail.fact] = trail
        elif trail.applications == known.applications:
            self.following[trail.fact] = trail if trail.doubt < known.doubt else known
        elif trail.applications & ~known.applications:
            # Each application needs a chain of its own.
            self._conditional.setdefault(trail.fact, []).append(Conditional(trail))

    def _add_conditional(self, state: Conditional) -> None:
        known, demand = self._conditional.setdefault(state.trail.fact, []), state.demand
        for place, (trail, function, other) in enumerate(known):
            is_alike = (trail.applications, function) == (state.trail.applications, state.function)
            if demand and other and is_alike and other.question == demand.question:
                both = joined([(other, trail), (demand, state.trail)])
                known[place] = Conditional(min(trail, state.trail, key=attrgetter("doubt")), function, both)
                return
        known.append(state)

    def keep_only(self, is_kept: Callable[[int], bool]) -> None:
        """Take the other facts out of the next level. A later one may come to them again."""
        for waiting in (self.following, self._conditional, self._mentioned, self._open):
            for fact in [each for each in waiting if not is_kept(each)]:
                del waiting[fact]
        self._followed = {key: things for key, things in self._followed.items() if is_kept(key[0])}

    def confirm(self, trail: Trail | None) -> None:
        """A demand was met, so the members that passed it on are on a real chain."""
        while trail and trail.fact in self.unconfirmed:
            self.unconfirmed.remove(trail.fact)
            trail = trail.toward

    def leave_open(self, dispatch: Trail, rivals: int, behind: int) -> None:
        """The member that makes the call is still named."""
        if self.left[behind] & ~IN_TESTS:
            self._open.setdefault(dispatch.fact, OpenDispatch(dispatch, rivals, [])).behind.append(behind)
            self.unconfirmed.discard(dispatch.fact)
            self.mention(dispatch)

    def mention(self, trail: Trail) -> None:
        """Name a member without going on from it."""
        if trail.fact not in self._listed:
            self._mentioned.setdefault(trail.fact, trail)

    def next_level(self) -> Level:
        following, conditional, mentioned, left = self.following, self._conditional, self._mentioned, self.left
        self._conditional, self._mentioned, listed, level = {}, {}, self._listed, Level([], [], [])
        for fact in self._graph.in_order(following | conditional | mentioned):
            if trail := following.get(fact):
                left[fact] &= ~trail.applications
                level.plain.append(trail)
            for each in sorted(conditional[fact], key=lambda each: each.trail.doubt) if fact in conditional else ():
                trail = trail or each.trail
                if each.function or (each.demand and left[fact] & each.trail.applications):
                    level.conditional.append(each)
                elif left[fact] & each.trail.applications:
                    left[fact] &= ~each.trail.applications
                    level.plain.append(each.trail)
            is_sure = fact in following or fact in mentioned or any(map(_is_sure, conditional[fact]))
            if fact not in listed:
                listed.add(fact)
                level.new.append(trail or mentioned[fact])
                self.unconfirmed.update(() if is_sure else [fact])
            elif is_sure:
                self.unconfirmed.discard(fact)
        following.clear()
        return level

    def note_arrivals(self, trails: list[Trail]) -> None:
        flags = self._graph.columns.flags
        self.arrivals += [Arrival(each) for each in trails if flags[each[0]] & IS_ENTRY_POINT]
