"""Say what a route's handler goes on to run: its chains down to tables, repositories and outside calls."""

from collections.abc import Iterable

from kg_action.analysis.chains import hops_of
from kg_action.analysis.downward import Run, trail_through
from kg_action.analysis.effects import ACCESSORS, OUTSIDE, Effect, effects_of, is_trivial
from kg_action.analysis.names import plain_name
from kg_action.analysis.trails import Given, Step
from kg_action.analysis.view import View
from kg_action.answers.answer import (
    CHAINS,
    LISTED,
    PACKED,
    Brief,
    Row,
    Section,
    declaration_row,
    in_file_order,
    step_row,
)
from kg_action.graph import ids
from kg_action.graph.model import PROVENANCES, Node
from kg_action.graph.references import READS, WRITES
from kg_action.store.files import grouped
from kg_action.wording import listed

_MOST_MEMBERS = 500
_ROWS_SHOWN = 25
_CHAINS_SHOWN = 4
_NAMES_SHOWN = 5
_WRITE_WEIGHT = 4  # A write goes ahead of the other effects that are up to this many times as near the top.
_USES = {WRITES: "writes", READS: "reads"}


def sections_below(view: View, start: Run, known: set[str]) -> tuple[list[Section], Brief]:
    """Return the chains, and then the members that are not listed already."""
    runs, effects, is_whole = effects_of(view, [start], _MOST_MEMBERS)
    groups = _distinct(effects)
    chains = [effect_row(view, group) for group in groups]
    beyond = [run for run in runs if run.node.id not in known]
    members = [run for run in beyond if not (run.convention or run.rivals or is_trivial(view, run.node))]
    linked = [run for run in beyond if run.convention]
    undecided = [run._replace(convention=f"one of {run.rivals:,}") for run in runs if run.rivals]
    extent = "in all" if is_whole else f"of its {len(runs):,} nearest members"
    sections = [
        Section("chains", "Chains to tables, repositories and outside calls", chains, CHAINS),
        _section("runs", f"It goes on to run, {extent}", members, PACKED),
        _section("runs_linked", f"Through frameworks, {extent}", linked, LISTED),
        _section("open", "Open dispatches, which are not followed", undecided, LISTED),
    ]
    on_chains = {hop.node.id for row in chains[:_CHAINS_SHOWN] if row.step for hop in hops_of(row.step)}
    others = (
        run
        for run in runs * (len(chains) < _CHAINS_SHOWN)
        if not (run.convention or run.rivals or run.node.id in on_chains)
    )
    further = grouped((each.use, _name_of(each)) for group in groups[_CHAINS_SHOWN:] for each in group)
    summary = [
        *_line("It also runs", (plain_name(run.node.id) for run in others if _is_notable(view, run.node))),
        *_line("Through frameworks", (plain_name(run.node.id) for run in linked if not ids.is_place(run.node.id))),
        *(line for use, names in further.items() for line in _line(f"Further on, it {_verb(use)}", names)),
        *_line(
            "Open dispatches", (plain_name(run.node.id) for run in undecided if not run.node.name.startswith(ACCESSORS))
        ),
    ]
    return sections, Brief(min(len(chains), _CHAINS_SHOWN), "the other chains and members", summary)


def effect_row(view: View, group: list[Effect]) -> Row:
    """The effects of a group are those of one call."""
    (run, line, _, target, *_), *alternatives = group[0].deeper or group[:1]
    trail = trail_through(view, run, target and Given(target, (line,)))
    tables = grouped((each.use, each) for each in group if each.table)
    notes = [f"{_verb(use)} {', '.join(each.table for each in own)}" for use, own in tables.items()]
    for entity in dict.fromkeys(each.entity for each in group if each.entity and each.is_write):
        others = [
            each for each in view.wiring.tables_of(view.store.node(entity)) if all(each != e.table for e in group)
        ]
        notes.append(f"entity {ids.type_name(entity)}" + f", which also maps {listed(others)}" * bool(others))
    notes += [f"or by {listed([_name_of(each) for each in alternatives])}"] * bool(alternatives)
    return step_row(Step(view, trail), "; ".join(notes))


def _distinct(effects: list[Effect]) -> list[list[Effect]]:
    """Keep the first that uses each table in each way, and the first call of each outside class."""
    firsts: dict[object, Effect] = {}
    for each in effects:
        is_own_write = each.is_write and each.target and effects.index(each) < _CHAINS_SHOWN * _WRITE_WEIGHT
        key = (each.run.node, each.target) if is_own_write else each.table or (each.target and each.target.owner)
        firsts.setdefault((each.use, each.table, key), each)
    groups = list(grouped(((each.run.node.id, each.line, each.target), each) for each in firsts.values()).values())
    places = [place / (_WRITE_WEIGHT if any(e.is_write for e in own) else 1) for place, own in enumerate(groups, 1)]
    return [groups[number] for number in sorted(range(len(groups)), key=places.__getitem__)]


def _is_notable(view: View, node: Node) -> bool:
    return node.kind == "method" and not node.is_abstract and not is_trivial(view, node)


def _name_of(effect: Effect) -> str:
    return effect.table or (plain_name(effect.target.id) if effect.target else "")


def _verb(use: str) -> str:
    return "calls" if use == OUTSIDE else _USES.get(use, "uses")


def _line(title: str, names: Iterable[str]) -> list[str]:
    return [f"{title}: {text}."] if (text := listed(list(names), most=_NAMES_SHOWN)) else []


def _section(kind: str, title: str, runs: list[Run], layout: str) -> Section:
    rows = (declaration_row(run.node, run.convention, PROVENANCES[run.doubt]) for run in runs[:_ROWS_SHOWN])
    omitted = len(runs[_ROWS_SHOWN:])
    return Section(kind, title, in_file_order(rows), layout, omitted=omitted, rest="ask for the callees of these")
