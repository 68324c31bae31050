"""List what a route's handler goes on to run."""

from kg_action.analysis.downward import Run, calls_anything, levels_below
from kg_action.analysis.view import View
from kg_action.answers.answer import LISTED, PACKED, Section, declaration_row, in_file_order
from kg_action.frameworks.findings import Route
from kg_action.graph.model import PROVENANCES

_DEEPEST = 5
_MOST_MEMBERS = 400
_ROWS_SHOWN = 25
_ACCESSORS = ("get", "set", "is")


def sections_below(view: View, route: Route, listed: set[str]) -> list[Section]:
    """List the nearest members beyond those that are listed already, and apart from them all that a framework runs."""
    runs: list[Run] = []
    extent = "in all"
    for depth, level in enumerate(levels_below(view, route), 1):
        runs += level
        if depth == _DEEPEST or len(runs) + 1 >= _MOST_MEMBERS:
            extent = f"within {depth} calls"
            break
    beyond = [run for run in runs if run.node.id not in listed]
    members = [run for run in beyond if not (run.convention or run.rivals or _is_trivial(view, run))]
    undecided = [run._replace(convention=f"one of {run.rivals:,}") for run in runs if run.rivals]
    return [
        _section("runs", f"It goes on to run, {extent}", members, PACKED),
        _section("runs_linked", f"Through frameworks, {extent}", [run for run in beyond if run.convention], LISTED),
        _section("open", "Open dispatches, which are not followed", undecided, LISTED),
    ]


def _section(kind: str, title: str, runs: list[Run], layout: str) -> Section:
    rows = (declaration_row(run.node, run.convention, PROVENANCES[run.doubt]) for run in runs[:_ROWS_SHOWN])
    omitted = len(runs[_ROWS_SHOWN:])
    return Section(kind, title, in_file_order(rows), layout, omitted=omitted, rest="ask for the callees of these")


def _is_trivial(view: View, run: Run) -> bool:
    """What calls nothing adds little if it is an accessor, or if an override or a statement stands for it."""
    node = run.node
    is_stand_in = view.store.below(node.id) or view.wiring.links_from(node)
    return node.implicit or (not calls_anything(view, node) and bool(node.name.startswith(_ACCESSORS) or is_stand_in))
