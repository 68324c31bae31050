"""Pick the command, import only its module, and turn failures into exit codes."""

import argparse
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from functools import partial

from kg_action import __version__
from kg_action.cli.streams import take_over_streams
from kg_action.errors import BAD_INPUT, INTERNAL_ERROR, OK, UserError, as_user_error, printable
from kg_action.program import error_text

_INTERRUPTED = 130
# Their result is the exit code, whatever becomes of their words.
_VERDICT_COMMANDS = ("check", "hook", "action", "rules")

# Command -> (module, summary). A module that serves several commands finds the name in `arguments.command`.
COMMANDS = {
    "init": ("init", "set a repository up: graph, hook, workflow and MCP entry"),
    "extract": ("extract", "write graph.json and print the provenance report"),
    "check": ("check", "fail if graph.json is stale"),
    "rules": ("rules", "list what breaks the project's architecture rules; with --base, only what is new"),
    "export": ("export", "print the graph in another form"),
    "callers": ("query", "who uses a method, field, type, annotation, table or configuration key"),
    "usages": ("query", "the same as callers"),
    "callees": ("query", "what a method or type calls"),
    "hierarchy": ("query", "supertypes, subtypes, implementations and overrides"),
    "explore": ("query", "a method's source and neighbours; a route's chain to its tables; a type's outline"),
    "impact": ("query", "the routes, listeners and jobs that trigger a symbol, each with its chain"),
    "tests": ("query", "the test classes to run for a symbol or a branch, also as arguments for Maven and Gradle"),
    "entry-points": ("query", "what frameworks call: routes, listeners, schedules and callbacks"),
    "path": ("query", "how one symbol comes to run another, with lines"),
    "search": ("query", "find code by what it does, in plain words"),
    "unused": ("query", "what nothing uses in some types, packages or folders, and what only tests use"),
    "map": ("map", "the modules or packages in layers, with their dependencies and cycles; also as a page"),
    "serve": ("serve", "serve the graph over MCP"),
    "bench": ("bench", "measure the tokens that the graph saves over grep"),
    "report": ("report", "print the pull request comment"),
    "action": ("action", "run as a GitHub Action"),
    "hook": ("hook", "run as a git or pre-commit hook"),
    "merge-driver": ("merge_driver", "run as git's merge driver for the graph"),
    "verify": ("verify", "score the graph against javac"),
    "synth": ("synth", "write a synthetic Java repository with known edges"),
    "live": ("live", "benchmark a real coding agent (experimental)"),
}

_QUESTIONS = """\
one command for each question:
  who calls this overload           callers 'Cart.total(List, int)' --tests exclude
  its callers, and what triggers    impact Cart.total
  which jobs or listeners reach it  impact Cart.total --kind schedule,event,message,callback
  what a route runs and writes      explore 'PUT /orders/{id}'
  a chain to a method or a table    path 'POST /orders' table:orders
  why a request may be refused      path 'POST /orders' '*Exception'
  which tests to run                tests Cart.total
  where is the code that ...        search sends the reminder mail
  a method's source and neighbours  explore Cart.total
  only the source, of up to 16      explore Cart.total Cart.add Till.close:12 Limits.MAX
  what is dead                      unused Cart Tax
  which packages use a type         callers Cart --by package --tests exclude
  implementations, by module        hierarchy Priced --by module --tests exclude
  what depends on what              map, or map shop.order
  who reads or writes               callers table:orders, or property:shop.rate

A symbol is Type.method, File.java:120, a stack frame or a route. In a chain, `A.b:12 [if x] > c`
means that line 12 of b leads to c, under that condition, and `...` repeats an earlier chain.
Names are bound as javac binds them, with overloads, static imports and method references, and
chains follow injection, callbacks and keys. An answer says itself what it may lack. At an open
dispatch, data picks the way: report it as possible. Most commands take several symbols at once.
To read code, give explore several members: that needs no paths, and is shorter than the files.
Of a long member that is given with a line, as a chain cites it, it shows the lines around that one."""


def start() -> int:
    """As a program. A short run frees everything by exiting, so the garbage collector need never walk the graph."""
    command = sys.argv[1] if sys.argv[1:] else None
    if command not in ("serve", "live"):
        gc.disable()
    output = take_over_streams()
    code = main()
    sys.stdout.flush()
    # A reader that leaves, as `| head` does, has had all that it wants.
    if output.failure and not isinstance(output.failure, BrokenPipeError):
        lost = UserError(
            f"cannot write the output: {output.failure.strerror}", "check where it goes, and the free space"
        )
        print(error_text(lost, os.environ), file=sys.stderr)
        if code == OK and command not in _VERDICT_COMMANDS:
            code = BAD_INPUT
    if command in ("check", "hook"):
        sys.stderr.flush()
        os._exit(code)  # All is saved by now, and Python's own tidying up takes several milliseconds.
    gc.freeze()
    return code


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _dispatch(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as error:
        if known := as_user_error(error):
            print(error_text(known, os.environ), file=sys.stderr)
            return BAD_INPUT
        if os.environ.get("KG_ACTION_DEBUG"):
            raise
        print(f"internal error: {printable(repr(error))}", file=sys.stderr)
        print("hint: run again with KG_ACTION_DEBUG=1, and report the traceback", file=sys.stderr)
        return INTERNAL_ERROR


def _dispatch(argv: list[str]) -> int:
    # Left to find the width itself, argparse imports shutil and three compression libraries on every run.
    layout = partial(
        argparse.RawDescriptionHelpFormatter, width=(os.get_terminal_size(1).columns if os.isatty(1) else 0) or 80
    )
    description = "A Java call graph with no build."
    parser = argparse.ArgumentParser(
        prog="kg-action", description=description, epilog=_QUESTIONS, formatter_class=layout
    )
    parser.add_argument("--version", action="version", version=f"kg-action {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    chosen = argv[0] if argv and argv[0] in COMMANDS else None
    # The other commands matter only to the help and to errors, and the hook counts milliseconds.
    for name in [chosen] if chosen else COMMANDS:
        module_name, summary = COMMANDS[name]
        command = commands.add_parser(name, help=summary, description=summary, formatter_class=layout)
        if chosen:
            module = importlib.import_module(f"kg_action.cli.{module_name}")
            command.set_defaults(command=name, run=module.run)
            module.configure(command)
    arguments = parser.parse_args(argv)
    code: int = arguments.run(arguments)
    return code
