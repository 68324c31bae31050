"""`kg-action hook`: what the pre-commit framework and the plain git hooks run."""

import argparse
import os
import sys
from collections.abc import Callable
from functools import cache

from kg_action.cli.common import add_repo_argument, make_builder, warn
from kg_action.errors import OK, UserError
from kg_action.extract.builder import Build, Builder
from kg_action.gate.attributes import is_set_up
from kg_action.hook import branches, outcomes, targets
from kg_action.hook.changes import is_committing, pushed_paths, staged_paths, touches_graph
from kg_action.hook.push import pushed_tips
from kg_action.hook.shell import Shell
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.project import Project, find_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hook",
        choices=("check", "update", "stage", "rules", "pre-push"),
        help="block a stale commit; rewrite the graph, then block; rewrite and stage it; "
        "only block a commit that breaks a rule, as those three also do; or block a stale push",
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
    snapshot = target.snapshot
    builder = cache(lambda: make_builder(project))
    build = cache(lambda: builder().build(snapshot))
    code = OK if arguments.hook == "rules" else _judge_graph(arguments, target, build)
    if snapshot.settings.rules:
        from kg_action.hook import rules  # Without rules, the hook pays nothing for them.

        if arguments.hook == "rules" or not rules.has_own_hook(snapshot, os.environ):
            return max(code, rules.check_rules(snapshot, build(), builder(), os.environ))
    return code


def _judge_graph(arguments: argparse.Namespace, target: targets.Target, build: Callable[[], Build]) -> int:
    snapshot = target.snapshot
    project = snapshot.project
    repository = project.require_repository("a hook")
    if not branches.has_graph(snapshot):
        is_needed = branches.needs_graph(snapshot)
        if not snapshot.paths and not project.root.is_dir() and (is_needed or not branches.is_on_any_branch(project)):
            raise UserError(
                f"no such folder: {arguments.repo}", "correct the folder that the hook names, or remove that hook"
            )
        if not is_needed:
            return _leave_alone(snapshot)

    def leaves_graph_alone() -> bool:
        return is_committing(repository, os.environ) and not touches_graph(snapshot, staged_paths(repository))

    target = target._replace(leaves_graph_alone=leaves_graph_alone)
    if arguments.hook == "check":
        return outcomes.check(target, build(), quiet=True)
    return (outcomes.stage if arguments.hook == "stage" else outcomes.update)(target, build(), os.environ)


def _pre_push(project: Project, shell: Shell) -> int:
    builder = make_builder(project)
    tips = pushed_tips(os.environ, () if sys.stdin.isatty() else map(os.fsdecode, sys.stdin.buffer))
    return max((_judge_push(project, shell, builder, *each) for each in tips.items()), default=OK)


def _judge_push(project: Project, shell: Shell, builder: Builder, tip: str, remote_tip: str) -> int:
    repository, target = project.require_repository("a hook"), targets.pushed(project, shell, tip)
    snapshot = target.snapshot
    if not branches.has_graph(snapshot) and not is_set_up(snapshot):
        return _leave_alone(snapshot)

    def leaves_graph_alone() -> bool:
        return not touches_graph(snapshot, pushed_paths(repository, tip, remote_tip))

    return outcomes.check(target._replace(leaves_graph_alone=leaves_graph_alone), builder.build(snapshot), quiet=True)


def _leave_alone(snapshot: Snapshot) -> int:
    if snapshot.sources:
        warn(f"this branch has no {snapshot.project.prefix}{snapshot.settings.graph}, so it was not checked")
    return OK
