"""`kg-action hook`: what the pre-commit framework and the plain git hooks run."""

import argparse
import os
import sys

from kg_action.cli.common import add_repo_argument, make_builder, warn
from kg_action.errors import OK, UserError
from kg_action.hook import outcomes, targets
from kg_action.hook.push import pushed_tips
from kg_action.hook.shell import Shell
from kg_action.snapshot.project import Project, find_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hook",
        choices=("check", "update", "stage", "pre-push"),
        help="block a stale commit; rewrite the graph, then block; rewrite and stage it; or block a stale push",
    )
    add_repo_argument(parser)


def run(arguments: argparse.Namespace) -> int:
    project = find_project(arguments.repo, may_be_absent=True)
    repository = project.require_repository("a hook")
    # Git runs hooks from the top, and tells them where the user stands.
    shell = Shell((repository.top / os.environ.get("GIT_PREFIX", "")).resolve(), os.environ)
    if arguments.hook == "pre-push":
        return _pre_push(project, shell)
    target = targets.staged(project, shell)
    if not target.snapshot.paths and not project.root.is_dir():
        raise UserError(
            f"no such folder: {arguments.repo}", "correct the folder that the hook names, or remove that hook"
        )
    build = make_builder(project).build(target.snapshot)
    if arguments.hook == "stage":
        return outcomes.stage(target, build, os.environ)
    return outcomes.update(target, build) if arguments.hook == "update" else outcomes.check(target, build, quiet=True)


def _pre_push(project: Project, shell: Shell) -> int:
    builder = make_builder(project)
    code = OK
    for tip in pushed_tips(os.environ, () if sys.stdin.isatty() else map(os.fsdecode, sys.stdin.buffer)):
        target = targets.pushed(project, shell, tip)
        snapshot = target.snapshot
        if snapshot.content_id(snapshot.settings.graph):
            code = max(code, outcomes.check(target, builder.build(snapshot), quiet=True))
        elif snapshot.sources:
            # A maintenance branch may be older than the graph, and must stay pushable.
            warn(f"there is no {target.subject}, so it was not checked")
    return code
