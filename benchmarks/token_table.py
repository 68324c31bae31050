"""Regenerate the tables and the plot in docs/benchmark.md.

    python benchmarks/token_table.py commons-lang=CHECKOUT "Spring Framework=CHECKOUT"

Four synthetic repositories are always measured. Nothing is timed, so any machine gives the same bytes.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from token_plot import Point, plot

from kg_action.analysis.view import view_of
from kg_action.bench.measure import Bench
from kg_action.bench.questions import most_called, ordinary_sample
from kg_action.bench.results import CORRECT, CallersTable, DefinitionsTable, Results, Spread
from kg_action.bench.tables import marked_multiple, multiple_text
from kg_action.cli.common import make_builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.synth.repository import write_repository

DOCS = Path(__file__).parent.parent / "docs"
START, END = "<!-- token_table.py writes from here -->\n", "<!-- to here -->\n"
SYNTHETIC_FILES = (100, 1500)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", nargs="+", metavar="NAME=CHECKOUT")
    projects = [project.partition("=") for project in parser.parse_args().projects]
    if not all(name and Path(checkout).is_dir() and checkout for name, _, checkout in projects):
        parser.error("give each project as NAME=CHECKOUT, where CHECKOUT is a folder")

    measured = {}
    for files in SYNTHETIC_FILES:
        for noise in (False, True):
            with tempfile.TemporaryDirectory(prefix="kg-benchmark-") as folder:
                write_repository(Path(folder), files, noise=noise)
                measured[f"synthetic {files:,}{', noise' if noise else ''}"] = run_bench(folder)
    measured |= {name: run_bench(checkout) for name, _, checkout in projects}

    page = DOCS / "benchmark.md"
    before, rest = page.read_text(encoding="utf-8").split(START)
    page.write_bytes((before + START + tables(measured) + END + rest.split(END)[1]).encode())
    (DOCS / "files-opened.svg").write_bytes(plot([point(*item) for item in measured.items()]).encode())
    print(tables(measured))
    return 0


def run_bench(folder: str) -> Results:
    project = find_project(folder)
    tree = WorkTree(project)
    view = view_of(tree, make_builder(project).build(tree))
    questions = most_called(view)
    return Bench().run(view, questions, ordinary_sample(view, questions))


def tables(measured: dict[str, Results]) -> str:
    callers = ["correct", "vs whole files", "vs grep lines", "median", "range", "every declaration", "break-even"]
    groups = {
        "Who calls X, for the eight most-called methods": (
            callers,
            lambda results: callers_cells(results.callers, results.standing_tokens),
        ),
        "Who calls X, for the ordinary sample": (
            callers,
            lambda results: callers_cells(results.sample_callers, results.standing_tokens),
        ),
        "Where is X defined": (
            ["correct", "most called", "median", "range", "correct", "ordinary", "median", "range"],
            lambda results: definition_cells(results.definitions) + definition_cells(results.sample_definitions),
        ),
        "What the eight most-called methods cost": (
            [
                "Java files",
                "whole files",
                "grep lines",
                "graph",
                "bytes per caller",
                "files grep matches",
                "files left",
            ],
            cost_cells,
        ),
    }
    text = ""
    for title, (header, cells) in groups.items():
        rows = [["", *header], ["---", *["---:"] * len(header)]]
        rows += [[name, *cells(results)] for name, results in measured.items()]
        text += f"\n### {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return text + f"\nThe standing cost is {next(iter(measured.values())).standing_tokens} tokens.\n\n"


def callers_cells(table: CallersTable, standing_tokens: int) -> list[str]:
    return [
        correct(table),
        marked_multiple(table.vs_whole_files.total.multiple),
        *spread_cells(table.vs_grep_lines),
        marked_multiple(table.every_declaration_vs_grep_lines.multiple),
        str(table.vs_grep_lines.questions_to_repay(standing_tokens) or "never"),
    ]


def definition_cells(table: DefinitionsTable) -> list[str]:
    return [correct(table), *spread_cells(table.saving)]


def spread_cells(spread: Spread) -> list[str]:
    extremes = f"{multiple_text(spread.lowest)} to {multiple_text(spread.highest)}"
    return [marked_multiple(spread.total.multiple), marked_multiple(spread.median), extremes]


def correct(table: CallersTable | DefinitionsTable) -> str:
    return f"{sum(row.status == CORRECT for row in table.rows)} of {len(table.rows)}"


def cost_cells(results: Results) -> list[str]:
    table, opened = results.callers, point("", results)
    whole_files, grep_lines = table.vs_whole_files.total, table.vs_grep_lines.total
    per_caller = sum(row.answer_bytes for row in table.rows) / sum(row.callers for row in table.rows)
    counts = (results.files, whole_files.baseline, grep_lines.baseline, whole_files.graph)
    return [*(f"{count:,}" for count in counts), *(f"{mean:,.1f}" for mean in (per_caller, opened.grep, opened.graph))]


def point(name: str, results: Results) -> Point:
    rows = results.callers.rows
    matched, opened = sum(row.files_matched for row in rows), sum(row.files_opened for row in rows)
    return Point(name, results.files, matched / len(rows), opened / len(rows))


if __name__ == "__main__":
    sys.exit(main())
