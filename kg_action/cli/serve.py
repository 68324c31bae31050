"""`serve`: the MCP server, on standard input and output."""

import argparse
import asyncio
import os
import re

from kg_action.answers.workspace import Workspace
from kg_action.cli.common import make_builder
from kg_action.cli.query import add_workspace_arguments
from kg_action.errors import OK, UserError
from kg_action.extract.builder import Builder
from kg_action.garbage import without_garbage_collection
from kg_action.server.progress import Progress
from kg_action.server.roots import Whereabouts
from kg_action.server.session import Session
from kg_action.snapshot.project import Project

_WAIT_SECONDS = 50.0  # Many clients give up on a call after 60.


def configure(parser: argparse.ArgumentParser) -> None:
    add_workspace_arguments(parser)
    parser.add_argument("--selftest", action="store_true", help="start the server, call each tool over MCP, and exit")


def run(arguments: argparse.Namespace) -> int:
    progress, wait_seconds = Progress(), _wait_seconds()

    def builder_for(project: Project) -> Builder:
        builder = make_builder(project)
        builder.progress = builder.progress if arguments.selftest else progress
        return builder

    workspace = Workspace(arguments.repo, arguments.graph, builder_for)
    if arguments.selftest:
        view = workspace.load(workspace.find_project())
        from kg_action.server.selftest import selftest

        options = [f"--{name}={value}" for name in ("repo", "graph") if (value := getattr(arguments, name))]
        print("\n".join(asyncio.run(selftest(options, view))))
        return OK

    # The SDK takes a second or more to import, which `--help` and bad usage should not wait for.
    with without_garbage_collection():
        from kg_action.server.stdio import serve
    try:
        asyncio.run(serve(Session(workspace, progress), Whereabouts(arguments.repo, arguments.graph), wait_seconds))
    except* BrokenPipeError:
        pass  # The client has left.
    return OK


def _wait_seconds() -> float:
    given = os.environ.get("KG_ACTION_WAIT_SECONDS")
    if given and not (re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", given) and float(given)):
        raise UserError(f"KG_ACTION_WAIT_SECONDS is {given!r}", "set it to a number above 0, or unset it")
    return float(given) if given else _WAIT_SECONDS
