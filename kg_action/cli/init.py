"""`kg-action init`: set a repository up in one go."""

import argparse
import shutil
import subprocess
from pathlib import Path

from kg_action.adopt import git_hooks
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import parse_release
from kg_action.adopt.setup import FRAMEWORK, NO_HOOK, PLAIN_GIT, Choices, plan_setup
from kg_action.cli.common import add_repo_argument, make_builder, warn
from kg_action.errors import OK, printable
from kg_action.gate.cautions import cautions
from kg_action.gate.store import needs_writing, write_graph
from kg_action.indexer.builder import Builder
from kg_action.program import installed_script
from kg_action.settings import checked_graph_path
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

_INSTALL = ("pre-commit", "install", "-t", "pre-commit", "-t", "pre-push")


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument(
        "--action",
        metavar="OWNER/NAME[@REF]",
        help="where kg-action lives, and the release for both hook and workflow (default REF: this version)",
    )
    parser.add_argument(
        "--hook", choices=(FRAMEWORK, PLAIN_GIT, NO_HOOK), help="the kind of hook (default: what suits the repository)"
    )
    parser.add_argument(
        "--guidance", nargs="?", const="AGENTS.md", metavar="FILE", help="add advice for agents (default: AGENTS.md)"
    )
    parser.add_argument("--dry-run", action="store_true", help="show the changes and make none")


def run(arguments: argparse.Namespace) -> int:
    release = None if arguments.action is None else parse_release(arguments.action)
    guidance = None if arguments.guidance is None else checked_graph_path(arguments.guidance, "--guidance", Path())
    project = find_project(arguments.repo)
    snapshot = WorkTree(project)
    plan, hook = plan_setup(project, snapshot.settings.graph, Choices(release, arguments.hook, guidance))
    if not snapshot.sources:
        warn("found no Java files, so the graph is empty")
    # A dry run leaves even the cache alone.
    build = (Builder(None) if arguments.dry_run else make_builder(project)).build(snapshot)
    graph = project.root / snapshot.settings.graph
    graph_changes = needs_writing(graph, build)
    if graph_changes:
        _announce(plan, graph, arguments.dry_run)
        if not arguments.dry_run:
            write_graph(graph, build)
    for file in plan.edits:
        _announce(plan, file, arguments.dry_run)
        if arguments.dry_run:
            _print(*(f"    {line}" for line in plan.diff(file)))
        else:
            plan.apply(file)
    hook_changes = _activate_hook(plan, hook, arguments.dry_run)
    if not (graph_changes or plan.edits or hook_changes):
        _print("nothing to change")
    elif not arguments.dry_run:
        plan.notes.append("review the changes, then `git add` and commit them")
    _print(*(f"next: {note}" for note in plan.notes))
    for warning in cautions(snapshot, plan.name(graph), len(build.text())):
        warn(warning)
    return OK


def _announce(plan: Plan, file: Path, dry_run: bool) -> None:
    verb = "update" if file.exists() else "create"
    _print(f"{'would ' if dry_run else ''}{verb} {plan.name(file)}")


def _activate_hook(plan: Plan, hook: str, dry_run: bool) -> bool:
    """The part of a hook that belongs to this clone alone. Says whether there was anything to do."""
    would = "would " if dry_run else ""
    script = installed_script()
    if hook == PLAIN_GIT and script and git_hooks.setting(plan.top, git_hooks.PROGRAM_SETTING) != script.as_posix():
        _print(f"{would}set {git_hooks.PROGRAM_SETTING} in git's configuration to {script.as_posix()}")
        if not dry_run:
            git_hooks.remember_program(plan.top, script.as_posix())
        return True
    if hook != FRAMEWORK or git_hooks.framework_is_installed(plan.top):
        return False
    command = " ".join(_INSTALL)
    program = shutil.which(_INSTALL[0])
    if program is None:
        plan.notes.append(f"install pre-commit, then run `{command}`")
        return False
    _print(f"{would}run `{command}`")
    if not dry_run:
        done = subprocess.run([program, *_INSTALL[1:]], cwd=plan.top, capture_output=True, check=False)
        if done.returncode:
            reason = (done.stdout + done.stderr).decode(errors="replace").strip().partition("\n")[0]
            plan.notes.append(f"run `{command}` again, since it failed: {reason}")
    return True


def _print(*lines: str) -> None:
    for line in lines:
        print(printable(line))
