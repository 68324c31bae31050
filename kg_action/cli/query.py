"""The commands that ask the graph. They print the text that the MCP tools return."""

import argparse
import gc
import json
from collections.abc import Callable

from kg_action.analysis.selection.formats import FORMATS
from kg_action.analysis.selection.plan import RunPlan
from kg_action.answers.answer import Answer, as_json
from kg_action.answers.request import BY_CHOICES, TEST_CHOICES, Request
from kg_action.answers.text.pages import render_page
from kg_action.answers.workspace import Workspace
from kg_action.cli.common import MOST_WARNINGS, make_builder, warn
from kg_action.errors import OK, UserError
from kg_action.settings import ENTRY_KINDS


def add_workspace_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repo", metavar="DIR", help="the project's folder (default: this repository)")
    parser.add_argument("--graph", metavar="FILE", help="answer from graph.json or a node-link file, without sources")


def configure(parser: argparse.ArgumentParser) -> None:
    command = parser.get_default("command")
    if command in ("entry-points", "impact"):
        kinds = f"list only the entry points of this kind, or of several with commas between: {', '.join(ENTRY_KINDS)}"
        parser.add_argument("--kind", action="append", help=kinds)
    if command == "path":
        parser.add_argument("symbol", metavar="FROM", help="a route such as 'POST /orders', or any other symbol")
        parser.add_argument("target", metavar="TO", help="a symbol; * may stand in a name, as in '*Repository.save*'")
    elif command == "search":
        parser.add_argument("words", metavar="WORD", nargs="+", help="plain words, such as: token for two-factor login")
    elif command == "unused":
        parser.add_argument("words", metavar="SCOPE", nargs="*", help="a type, a package or a folder (default: all)")
    elif command == "explore":
        parser.add_argument("words", metavar="SYMBOL", nargs="+", help="a symbol; or several, for their sources alone")
    elif command != "entry-points":
        parser.add_argument(
            "words",
            metavar="SYMBOL",
            nargs="*" if command in ("impact", "tests") else "+",
            help="such as Cart.total, 'StringUtils#join(Iterable, String)', File.java:120 or 'GET /orders/7'",
        )
    add_workspace_arguments(parser)
    if command != "tests":
        parser.add_argument("--tests", choices=TEST_CHOICES, default="include", help="what to do with test sources")
    parser.add_argument("--path", metavar="GLOB", help="list only what is in this folder, or matches this glob")
    if command in ("callers", "usages"):
        parser.add_argument("--direct", action="store_true", help="leave out calls through supertypes")
    if command == "impact":
        parser.add_argument("--depth", type=int, metavar="N", help="follow at most N calls")
    if command in ("impact", "tests"):
        parser.add_argument("--base", metavar="REV", help="instead of a symbol: all that changed since REV")
    parser.add_argument("--by", choices=BY_CHOICES, help="roll the lists up, with counts")
    output = parser.add_mutually_exclusive_group()
    if command == "tests":
        output.add_argument("--format", choices=("text", *FORMATS), help="print class names, or a runner's arguments")
    output.add_argument("--cursor", help="continue an answer that was cut")
    output.add_argument("--json", action="store_true", help="print the whole answer as JSON")
    parser.add_argument("--all", action="store_true", help="print the whole answer, however long")


def run(arguments: argparse.Namespace) -> int:
    options = {name: value for name, value in vars(arguments).items() if name in Request._fields}
    options["kind"] = ",".join(options.get("kind") or ()) or None
    if "words" in arguments:
        options["symbol"] = " ".join(arguments.words) or None
    spell = FORMATS.get(getattr(arguments, "format", None) or "text")
    query = "callers" if arguments.command == "usages" else arguments.command
    is_first_page = not (arguments.cursor or arguments.all or arguments.json)
    request = Request(query, **options, takes_all=spell is not None, is_first_page=is_first_page).checked()
    workspace = Workspace(arguments.repo, arguments.graph, make_builder)
    view = workspace.load(workspace.find_project())
    gc.freeze()
    answer = workspace.answer(view, request)
    # Tests keep broken XML on purpose.
    for path, cause in [each for each in view.wiring.unreadable() if not view.is_test(each.file)][:MOST_WARNINGS]:
        warn(f"{path} is {cause}, so its beans and statements are left out; mend it, or exclude it")
    for path, cause, hint in view.store.modules.layout.problems[:MOST_WARNINGS]:
        warn(f"{path} is {cause}, so what its module depends on is unknown; {hint}")
    if spell:
        _print_plan(answer, spell)
    elif arguments.json:
        print(json.dumps(as_json(request.query, answer), indent=1))
    else:
        print(render_page(answer, request.cursor, unlimited=arguments.all).text)
    return OK


def _print_plan(answer: Answer, spell: Callable[[RunPlan], str]) -> None:
    """A script reads the output, so all else goes to the error stream, and a miss must not pass for no tests."""
    if answer.plan is None:
        raise UserError(answer.headline.removesuffix("."), "ask without --format for more")
    if not (plan := answer.plan()).is_complete:
        warn(" ".join(answer.notes))
    if text := spell(plan):
        print(text)
