"""Pick the command, import only its module, and turn failures into exit codes."""

import argparse
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from kg_action import __version__
from kg_action.errors import BAD_INPUT, INTERNAL_ERROR, OK, UserError, printable

_INTERRUPTED = 130

# Command -> (module, summary). A module that serves several commands finds the name in `arguments.command`.
COMMANDS = {
    "init": ("init", "set a repository up: graph, hook, workflow and MCP entry"),
    "extract": ("extract", "write graph.json and print the provenance report"),
    "check": ("check", "fail if graph.json is stale"),
    "export": ("export", "print the graph in another form"),
    "callers": ("query", "who calls a method or type"),
    "callees": ("query", "what a method or type calls"),
    "hierarchy": ("query", "supertypes, subtypes, implementations and overrides"),
    "explore": ("query", "a symbol's source, callers, callees and blast radius"),
    "impact": ("query", "transitive callers, and the tests that reach a symbol"),
    "serve": ("serve", "serve the graph over MCP"),
    "bench": ("bench", "measure the tokens that the graph saves over grep"),
    "report": ("report", "print the pull request comment"),
    "action": ("action", "run as a GitHub Action"),
    "hook": ("hook", "run as a git or pre-commit hook"),
    "verify": ("verify", "score the graph against javac"),
    "synth": ("synth", "write a synthetic Java repository with known edges"),
    "live": ("live", "benchmark a real coding agent (experimental)"),
}


def start() -> int:
    """As a program. A short run frees everything by exiting, so the garbage collector need never walk the graph."""
    if sys.argv[1:2] not in (["serve"], ["live"]):
        gc.disable()
    code = main()
    gc.freeze()
    return code


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        code = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return code
    except UserError as error:
        print(f"error: {printable(error.message)}\nhint: {printable(error.hint)}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader left, as `| head` does. Without this, Python complains as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return OK
    except Exception as error:
        if os.environ.get("KG_ACTION_DEBUG"):
            raise
        cause = " ".join([repr(error), *getattr(error, "__notes__", ())])
        print(f"internal error: {printable(cause)}", file=sys.stderr)
        print("hint: run again with KG_ACTION_DEBUG=1, and report the traceback", file=sys.stderr)
        return INTERNAL_ERROR


def _dispatch(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="kg-action", description="A Java call graph with no build.")
    parser.add_argument("--version", action="version", version=f"kg-action {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            module = importlib.import_module(f"kg_action.cli.{module_name}")
            command.set_defaults(command=name, run=module.run)
            module.configure(command)
    arguments = parser.parse_args(argv)
    code: int = arguments.run(arguments)
    return code
