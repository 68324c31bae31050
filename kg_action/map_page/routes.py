"""Give each route the tree of what its handler runs, down to tables and outside calls."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kg_action.analysis.downward import Run, run_of
from kg_action.analysis.effects import OUTSIDE, Effect, effects_of, is_trivial
from kg_action.analysis.entry_points import line_of
from kg_action.analysis.names import plain_name
from kg_action.analysis.view import View
from kg_action.frameworks.findings import Route
from kg_action.graph.references import READS, WRITES
from kg_action.map_page.names import Names, visible
from kg_action.map_page.parts import Parts

_MOST_MEMBERS, _MOST_LOOK_UPS = 100, 5000  # These bound the walk below each route.
_VERBS = {WRITES: "writes", READS: "reads", OUTSIDE: "calls"}
_NO_FILE = -1


@dataclass
class _Step:
    name: str
    path: str
    line: int  # The step before leads to this one on that line of its own file.
    note: str = ""
    verb: str = ""  # Only a table or an outside call has one.
    below: "dict[tuple[str, str], _Step]" = field(default_factory=dict)


def routes_of(view: View, parts: Parts, names: Names) -> tuple[list[dict[str, object]], list[list[int]]]:
    """Return the routes whose handlers are on the map, and the steps of each."""
    shown = (route for route in view.wiring.routes() if view.store.node(route.member).file in parts.files)
    routes, chains = list[dict[str, object]](), []
    for route in sorted(shown, key=lambda each: (each.path.lower(), each)):
        first, is_whole = _chain_of(view, route)
        trigger, file = visible(route.entry_point.trigger), parts.files[first.path]
        routes.append({"trigger": trigger, "handler": visible(first.name), "file": file, "isWhole": is_whole})
        chains.append(list(_flat(first, 0, parts, names)))
    return routes, chains


def _chain_of(view: View, route: Route) -> tuple[_Step, bool]:
    start = run_of(view, route)
    first = _Step(plain_name(route.member), start.node.file, line_of(view, route.entry_point))
    runs, effects, is_whole = effects_of(view, [start], _MOST_MEMBERS, _MOST_LOOK_UPS)
    ends = {effect.target for effect in effects}
    for run in runs:
        if run.node not in ends and not is_trivial(view, run.node):
            _step_for(run, first)
    for effect in effects:
        end = _end_of(effect)
        _step_for(effect.run, first).below.setdefault((end.verb, end.name), end)
    return first, is_whole


def _step_for(run: Run, first: _Step) -> _Step:
    """Find the step of a run, and add those on the way to it."""
    way = []
    while run.before:
        # A member that runs a lambda of its own is one step.
        way += [run] * (run.node != run.before.node)
        run = run.before
    step = first
    for each in reversed(way):
        note = f"one of {each.rivals:,} implementations runs" if each.rivals else each.convention
        note = note or "inferred" * (each.before is not None and each.doubt > each.before.doubt)
        step = step.below.setdefault(
            ("", each.node.id), _Step(plain_name(each.node.id), each.node.file, each.line, note)
        )
    return step


def _end_of(effect: Effect) -> _Step:
    called, verb = plain_name(effect.target.id) if effect.target else "", _VERBS.get(effect.use, "uses")
    path = effect.target.file if effect.target else ""
    if effect.table:
        return _Step(effect.table, path, effect.line, called and f"by {called}", verb)
    return _Step(called, path, effect.line, "", verb)


def _flat(step: _Step, depth: int, parts: Parts, names: Names) -> Iterator[int]:
    """Six numbers make a step: its depth, its file, its line, and the names of itself, its note and its verb."""
    yield from (depth, parts.files.get(step.path, _NO_FILE), step.line)
    yield from map(names.number_of, (step.name, step.note, step.verb))
    for each in sorted(step.below.values(), key=lambda each: each.line):
        yield from _flat(each, depth + 1, parts, names)
