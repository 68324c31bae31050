"""Where no chain leads from a source to a target, say where the trail ends on each side."""

from collections.abc import Callable, Sequence
from itertools import islice
from math import inf

from kg_action.analysis.between import Source
from kg_action.analysis.downward import Run, trail_through
from kg_action.analysis.effects import OUTSIDE, effects_of
from kg_action.analysis.entry_points import entry_points_reached
from kg_action.analysis.reach import Reach, quick_effort
from kg_action.analysis.trails import Step, Trail, trails_from
from kg_action.analysis.vicinity import vicinity_of
from kg_action.analysis.view import View
from kg_action.answers.answer import CHAINS, Row, Section, step_row
from kg_action.answers.questions.completeness import likely_callers
from kg_action.answers.questions.entry_points import chain_row
from kg_action.answers.questions.route_outline import effect_row
from kg_action.frameworks.libraries import maker_of
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.link.facts import DISPATCH, IS_EXIT, KIND_BITS
from kg_action.settings import CALLBACK, HTTP
from kg_action.store.hierarchy import simple_name, split_type

_ENDS_SHOWN = 2
_MEMBERS_BELOW = 150
_MEMBERS_ABOVE = 2000
# Most trails have no end to show, so a first page spends only this share of its effort where none is in sight.
_GLANCE = 0.05
_FACTS_IN_SIGHT, _LOOK_UPS_PER_FACT = 500, 4  # A descent with more effort gets further, and so must the sight.
_USERS_PER_STEP = 4  # The best lead is a rare type that is taken far from the target.
_RARE = 30  # A type that more files use says nothing about who gets an object of it.


def trail_ends(
    view: View, source: Source, reach: Reach | None, onward: Callable[[Node], list[Row]], *, is_quick: bool
) -> tuple[list[Section], list[str]]:
    """Return the sections and their notes. `onward` gives the chains from a member that say more than the shortest."""
    behind = [each.trail.toward for each in (reach.open if reach else ()) if each.trail.toward]
    effort = quick_effort(view)
    is_glance = is_quick and effort < inf and not _is_end_in_sight(view, source, behind, effort)
    runs, effects, is_whole = effects_of(view, source.runs, _MEMBERS_BELOW, effort * _GLANCE if is_glance else effort)
    further = "Where its trail ends was looked for only nearby: ask again with cursor 0 to look further."
    notes = [further] * (is_glance and not is_whole)
    leaving = list(
        {
            each.target and _library_of(each.target.id): each
            for each in reversed(effects)
            if each.use == OUTSIDE or each.is_write
        }.values()
    )
    leaving.sort(key=effects.index)
    decisive = _open_towards(view, runs, behind)
    sections = [
        Section("open", "The trail goes into an open dispatch, which may lead there", decisive[:_ENDS_SHOWN], CHAINS),
        Section(
            "outside",
            "The trail goes into libraries",
            [effect_row(view, [each]) for each in leaving[:_ENDS_SHOWN]],
            CHAINS,
        ),
    ]
    if not reach or decisive:
        return sections, notes
    libraries = {_library_of(each.target.id) for each in leaving if each.target}
    return sections + _beyond(view, [*source.runs, *runs], reach, libraries, onward), notes


def _is_end_in_sight(view: View, source: Source, behind: Sequence[Trail], effort: float) -> bool:
    """Say whether the rows show a library below the source, or a call that may run what is behind an open dispatch."""
    graph, columns = view.graph, view.graph.columns
    rows = (row for each in behind for row in graph.rows_into(each.fact))
    calls = {columns.causes[row] for row in rows if columns.ways[row] & KIND_BITS >= DISPATCH}
    near = vicinity_of(view, (run.node.id for run in source.runs), max(_FACTS_IN_SIGHT, effort / _LOOK_UPS_PER_FACT))
    return any(columns.flags[each] & IS_EXIT or each in calls for each in near)


def _open_towards(view: View, runs: Sequence[Run], behind: Sequence[Trail]) -> list[Row]:
    """Give the open dispatches of which some implementation leads to the target."""
    if not (undecided := [run for run in runs if run.rivals]):
        return []
    names = {run.node.name for run in undecided}
    nodes = (node for each in behind if (node := Step(view, each).node).name in names)
    parents = {each for node in nodes for each in (node.id, *view.hierarchy.all_above(node.id))}
    decisive = (run for run in undecided if run.node.id in parents)
    return [step_row(Step(view, trail_through(view, run)), f"one of {run.rivals:,}") for run in decisive]


def _beyond(
    view: View, runs: Sequence[Run], reach: Reach, libraries: set[str], onward: Callable[[Node], list[Row]]
) -> list[Section]:
    """What a library or a broker runs is the likeliest other end of the trail."""
    reached = entry_points_reached(view, reach.arrivals)
    overridden = view.hierarchy.overridden_outside
    if entries := [each for each in reached if libraries & set(map(_library_of, overridden(each.member)))]:
        title = "That library calls back, and comes to the target"
    elif shared := _by_shared_type(view, runs, reach, onward):
        return [shared]
    else:
        title = "The target is reached from"
        entries = sorted(reached, key=lambda entry: (entry.kind == HTTP, entry.kind != CALLBACK))
    rows = [chain_row(view, entry, reached[entry]) for entry in entries[:_ENDS_SHOWN]]
    return [Section("entry_points", title, rows, CHAINS, omitted=len(entries[_ENDS_SHOWN:]), rest="ask for its impact")]


def _by_shared_type(
    view: View, runs: Sequence[Run], reach: Reach, onward: Callable[[Node], list[Row]]
) -> Section | None:
    """An object may be put in a queue or a store on one side, and be taken from it on the other."""
    store = view.store
    takers: dict[str, Trail] = {}
    for trail in reach.trails[:_MEMBERS_ABOVE]:
        if not view.is_test((node := Step(view, trail).node).file):
            takers |= dict.fromkeys(node.parameters, trail)  # The furthest from the target wins.
    givers: dict[str, Run] = {}
    for run in (each for each in runs if each.node.file in store.paths and not (each.node.is_abstract or each.doubt)):
        for spelt in _types_handled(view, run.node):
            if simple_name(spelt) in takers and _is_own(view, split_type(spelt)[0], run.node):
                givers.setdefault(split_type(spelt)[0], run)
    users = {cls: sum(not view.is_test(path) for path in store.files_referring_to(cls)) for cls in givers}
    if not (rare := [cls for cls in givers if 0 < users[cls] <= _RARE]):
        return None
    cls = min(rare, key=lambda each: users[each] / _USERS_PER_STEP - takers[simple_name(each)].distance)
    taker = takers[simple_name(cls)]
    ways = (
        each
        for each in entry_points_reached(view, reach.arrivals).items()
        if any(step.fact == taker.fact for step in trails_from(each[1]))
    )
    rows = [
        step_row(Step(view, trail_through(view, givers[cls]))),
        *[chain_row(view, *each) for each in islice(ways, 1)],
    ]
    if len(rows) == 1:
        callers = likely_callers(view, Step(view, taker).node)
        rows.append(step_row(Step(view, taker), f"probably called by {callers}" * bool(callers)))
    rows += onward(Step(view, taker).node)[:_ENDS_SHOWN]
    return Section("shared_type", f"A lead, as both sides handle a {simple_name(cls)}", rows, CHAINS)


def _is_own(view: View, cls: str, member: Node) -> bool:
    """A generated class has no source, but shares the start of the project's packages."""
    return view.store.declares(cls) or maker_of(cls) == maker_of(member.id)


def _types_handled(view: View, member: Node) -> list[str]:
    made = (ids.owner_of(each.target) for each in view.store.bindings_in(member) if ids.CONSTRUCTOR_NAME in each.target)
    return [*(each.type for each in view.store.described(member.id).parameters), *made]


def _library_of(member_id: str) -> str:
    return ".".join(ids.package_of(member_id).split(".")[:3])
