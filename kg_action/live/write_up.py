"""Write a campaign's report as Markdown, JSON and a chart."""

import json
from collections.abc import Iterable, Sequence

from kg_action.errors import UserError
from kg_action.files import write_atomically
from kg_action.live.chart import draw_chart
from kg_action.live.comparison import WINNING_GAP
from kg_action.live.store import Store
from kg_action.live.summary import Json, summarize_campaign
from kg_action.report.text.markdown import code

_CHART_FILE = "chart.svg"
_METHOD = (
    "Cells give the median, and the interquartile range in brackets. A run is charged for all its attempts, and a"
    " failed one counts as wrong. Content tokens are the total less the arm's empty run. An arm wins only if every"
    f" rival's median is {WINNING_GAP}x its own or more, the ranges do not overlap, and it is right as often and fails"
    " no more often. Questions from `kg-action live questions` come from the graph, and so favour it."
)


def write_report(store: Store) -> str:
    """Returns the Markdown."""
    plan = store.read_plan()
    if plan is None:
        raise UserError(f"no campaign in {store.folder}", "give the folder that `kg-action live run` had as --out")
    summary = summarize_campaign(plan, store.read_rows())
    markdown = as_markdown(summary)
    files = {
        "report.md": markdown,
        "report.json": json.dumps(summary, indent=1) + "\n",
        _CHART_FILE: draw_chart(summary),
    }
    for name, text in files.items():
        write_atomically(store.folder / name, text.encode())
    return markdown


def as_markdown(summary: Json) -> str:
    models = ", ".join(map(code, summary["models"])) or "unknown"
    parts = [
        "# Live benchmark (experimental)",
        f"Model: {models}. Question runs: {summary['finished_runs']:,} of {summary['planned_runs']:,}."
        f" Repetitions: {summary['reps']}. Cost of all {summary['agent_starts']:,} agent starts, as the agent"
        f" estimates it: ${summary['cost_usd']:,.2f}.",
        *(f"> **Warning:** {warning}" for warning in summary["warnings"]),
        "## All questions",
        *_comparison(summary["overall"]),
        _effort(summary["overall"]),
        f"![Total tokens by class and arm]({_CHART_FILE})",
        _METHOD,
    ]
    for category, group in summary["classes"].items():
        parts += [f"## Class {code(category)}", *_comparison(group)]
    for name, repository in summary["repositories"].items():
        parts += [f"## Repository {code(name)}", *_comparison(repository), _fixed_costs(repository)]
    parts += _routing(summary["routing"])
    if summary["failures"]:
        failures = (failure.values() for failure in summary["failures"])
        parts += ["## Failed and stopped attempts", _table(["Arm", "Kind", "Exit reason", "Attempts"], failures)]
    return "\n\n".join(parts) + "\n"


def _comparison(group: Json) -> list[str]:
    heads = ["Arm", "Runs", "Right", "Retried", "Hard failures", "Total tokens", "Content tokens", "Cost, $"]
    rows = [
        [
            arm,
            figures["runs"],
            *(f"{figures[rate]:.0%}" for rate in ("correct_rate", "retry_rate", "hard_failure_rate")),
            _spread(figures["total_tokens"]),
            _spread(figures["content_tokens"]),
            _spread(figures["cost_usd"], decimals=3),
            figures["against_baseline"] or "",
        ]
        for arm, figures in group["arms"].items()
    ]
    verdict = f"Winner on total tokens: **{group['winner']}**. On content tokens: **{group['content_winner']}**."
    return [verdict, _table([*heads, "Winner against baseline"], rows)]


def _effort(group: Json) -> str:
    measures = ("seconds", "turns", "tool_calls", "graph_calls", "file_reads")
    rows = ([arm, *(_spread(figures[name], decimals=1) for name in measures)] for arm, figures in group["arms"].items())
    return _table(["Arm", *(name.replace("_", " ").capitalize() for name in measures)], rows)


def _fixed_costs(repository: Json) -> str:
    standing = ", ".join(
        f"{arm} {'unknown' if tokens is None else format(tokens, ',.0f')}"
        for arm, tokens in repository["standing_tokens"].items()
    )
    lines = [f"Commit: {code(repository['commit'])}"] if repository["commit"] else []
    lines.append(f"Standing cost, in tokens of an empty run: {standing}")
    if repository["index_seconds"] is not None:
        lines.append(f"Indexing, which no run's time includes: {repository['index_seconds']:.1f} s")
    if (setup := repository["init_setup"])["modules"]:
        lines.append(
            f"One-time cost of the init arm's CLAUDE.md files ({setup['modules']:,}): {setup['tokens']:,} tokens,"
            f" ${setup['cost_usd']:,.3f}, {setup['seconds']:,.0f} s"
        )
    present = repository["context_files"]
    named = f" (about {repository['context_tokens']:,} tokens): {', '.join(map(code, present))}" if present else ""
    lines.append(f"Context files already present: {len(present)}{named}")
    return "\n".join(f"- {line}" for line in lines)


def _routing(routing: Json) -> list[str]:
    if not routing["classes"]:
        return []
    choices = ", ".join(f"{code(category)} to {route['arm']}" for category, route in routing["classes"].items())
    options = [{**routing, "arm": "routed"}, *routing["single_arms"]]
    rows = ([option["arm"], f"{option['cost_usd']:,.3f}", f"{option['right']:,.1f}"] for option in options)
    return [
        "## Routing",
        f"Each class goes to the cheapest of the arms most often right: {choices}. The choice is made with hindsight,"
        " so this is a best case. One-time costs are left out.",
        _table(["Arm", "Cost of asking each question once, $", "Right answers"], rows),
    ]


def _spread(spread: Json | None, decimals: int = 0) -> str:
    if spread is None:
        return "unknown"
    median, q1, q3 = (f"{spread[key]:,.{decimals}f}" for key in ("median", "q1", "q3"))
    return f"{median} ({q1} to {q3})"


def _table(heads: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (heads, ["---"] * len(heads), *rows))
