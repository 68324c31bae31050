"""`callers`, `callees`, `hierarchy`, `explore` and `impact`: the text that the MCP tools return."""

import argparse
import gc
import json

from kg_action.cli.common import make_builder
from kg_action.errors import OK
from kg_action.query.answer import as_json
from kg_action.query.pages import render_page
from kg_action.query.request import TEST_CHOICES, Request
from kg_action.query.workspace import Workspace


def add_workspace_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repo", metavar="DIR", help="the project's folder (default: this repository)")
    parser.add_argument("--graph", metavar="FILE", help="answer from graph.json or a node-link file, without sources")


def configure(parser: argparse.ArgumentParser) -> None:
    command = parser.get_default("command")
    parser.add_argument(
        "symbol",
        metavar="SYMBOL",
        nargs="?" if command == "impact" else None,
        help="such as join, StringUtils.join, 'StringUtils#join(Iterable, String)' or File.java:120",
    )
    add_workspace_arguments(parser)
    parser.add_argument("--tests", choices=TEST_CHOICES, default="include", help="what to do with test sources")
    parser.add_argument("--path", metavar="GLOB", help="list only what is in this folder, or matches this glob")
    if command == "callers":
        parser.add_argument("--direct", action="store_true", help="leave out calls through supertypes")
    if command == "impact":
        parser.add_argument("--depth", type=int, metavar="N", help="follow at most N calls")
        parser.add_argument("--base", metavar="REV", help="instead of a symbol: all that changed since REV")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--cursor", help="continue an answer that was cut")
    output.add_argument("--all", action="store_true", help="print the whole answer, however long")
    output.add_argument("--json", action="store_true", help="print the whole answer as JSON")


def run(arguments: argparse.Namespace) -> int:
    options = {name: value for name, value in vars(arguments).items() if name in Request._fields}
    request = Request(arguments.command, **options).checked()
    workspace = Workspace(arguments.repo, arguments.graph, make_builder)
    view = workspace.load(workspace.find_project())
    gc.freeze()
    answer = workspace.answer(view, request)
    if arguments.json:
        print(json.dumps(as_json(request.query, answer), indent=1))
    else:
        print(render_page(answer, request.cursor, unlimited=arguments.all).text)
    return OK
