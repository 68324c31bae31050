"""`kg-action merge-driver`: what git runs to merge two versions of the graph, or of one part."""

import argparse
from pathlib import Path

from kg_action.errors import OK, UserError
from kg_action.files import write_atomically
from kg_action.gate.store import read_existing
from kg_action.gate.verdict import written_by_newer_tool
from kg_action.graph.merge import merge_graphs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("base", type=Path, metavar="BASE")
    parser.add_argument("ours", type=Path, metavar="OURS", help="this file gets the result")
    parser.add_argument("theirs", type=Path, metavar="THEIRS")


def run(arguments: argparse.Namespace) -> int:
    versions = [read_existing(path) or b"" for path in (arguments.base, arguments.ours, arguments.theirs)]
    hint = "if git reports a conflict in it, merge the sources, then run `kg-action check --staged --fix`"
    if cause := next(filter(None, map(written_by_newer_tool, versions)), None):
        raise UserError(f"the graph is left to git's own merge, since one version {cause}", hint)
    try:
        write_atomically(arguments.ours, *merge_graphs(*versions))
    except ValueError as error:
        raise UserError(
            "the graph is left to git's own merge, since its versions are not laid out alike", hint
        ) from error
    return OK
