"""`kg-action check`: the freshness gate."""

import argparse
import os

from kg_action.cli.common import add_repo_argument, make_builder
from kg_action.hook import outcomes, targets
from kg_action.hook.shell import Shell
from kg_action.snapshot.project import current_folder, find_project


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    snapshot = parser.add_mutually_exclusive_group()
    snapshot.add_argument("--staged", action="store_true", help="judge the index instead of the work tree")
    snapshot.add_argument("--rev", metavar="REV", help="judge a commit or tree instead of the work tree")
    parser.add_argument("--fix", action="store_true", help="write the graph of those sources to the work tree")


def run(arguments: argparse.Namespace) -> int:
    project = find_project(arguments.repo)
    shell = Shell(current_folder(), os.environ)
    if arguments.staged:
        target = targets.staged(project, shell)
    elif arguments.rev is not None:
        target = targets.revision(project, shell, arguments.rev)
    else:
        target = targets.work_tree(project, shell)
    build = make_builder(project).build(target.snapshot)
    return outcomes.fix(target, build) if arguments.fix else outcomes.check(target, build)
