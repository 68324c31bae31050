"""`bench`: what the graph's answers cost in tokens, beside grep's."""

import argparse
import gc
import json
from pathlib import Path

from kg_action.analysis.view import view_of
from kg_action.bench import questions as choose
from kg_action.bench.document import as_json
from kg_action.bench.measure import Bench
from kg_action.bench.tables import as_markdown, as_text
from kg_action.cli.common import add_repo_argument, make_builder, warn
from kg_action.errors import OK, UserError
from kg_action.files import write_atomically
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

_MOST_QUESTIONS = 1000
_SELECTIONS = {"callers": choose.most_called, "grep-cost": choose.dearest_for_grep}
_FORMATS = {"table": as_text, "markdown": as_markdown}


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument(
        "--questions",
        type=int,
        default=choose.DEFAULT_QUESTIONS,
        metavar="N",
        help="how many methods to choose (default: %(default)s)",
    )
    selection = parser.add_mutually_exclusive_group()
    selection.add_argument("--symbols", metavar="A,B", help="ask about these instead")
    selection.add_argument(
        "--select",
        choices=_SELECTIONS,
        default="callers",
        help="by caller count (default), or by grep's cost, to show how a biased choice inflates the result",
    )
    parser.add_argument("--format", choices=_FORMATS, default="table", help="of standard output (default: table)")
    parser.add_argument(
        "--json", nargs="?", const="-", metavar="FILE", help="also write JSON to FILE; with no FILE, print only JSON"
    )


def run(arguments: argparse.Namespace) -> int:
    symbols = None if arguments.symbols is None else choose.split_symbols(arguments.symbols)
    number = arguments.questions if symbols is None else len(symbols)
    if not 1 <= number <= _MOST_QUESTIONS:
        option = "--questions" if symbols is None else "--symbols"
        raise UserError(f"{option} asks for {number:,} questions", f"ask for 1 to {_MOST_QUESTIONS:,}")
    if arguments.json and Path(arguments.json).is_dir():
        raise UserError(f"--json needs a file, and {arguments.json} is a folder", "put REPO before --json")

    project = find_project(arguments.repo)
    tree = WorkTree(project)
    if not tree.sources:
        warn(f"no Java files in {project.root}")
    view = view_of(tree, make_builder(project).build(tree))
    gc.freeze()
    questions = choose.named_questions(view, symbols) if symbols else _SELECTIONS[arguments.select](view, number)
    sample = choose.ordinary_sample(view, leave_out=choose.most_called(view))
    results = Bench().run(view, questions, sample, "symbols" if symbols else arguments.select)

    document = json.dumps(as_json(results), indent=1) + "\n"
    if arguments.json and arguments.json != "-":
        write_atomically(Path(arguments.json), document.encode())
    print(document if arguments.json == "-" else _FORMATS[arguments.format](results), end="")
    return OK
