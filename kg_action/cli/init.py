"""`kg-action init`: set a repository up in one go."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from kg_action.adopt.attributes import DRIVER_SETTINGS
from kg_action.adopt.git_hooks import COMMIT, PROGRAM_SETTING
from kg_action.adopt.guidance import DEFAULT_FILE
from kg_action.adopt.hooks import FRAMEWORK, NO_HOOK, PLAIN_GIT
from kg_action.adopt.mcp_clients import CLIENT_FILES
from kg_action.adopt.origin import running_origin
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import confirm_pin, parse_release
from kg_action.adopt.setup import Choices, plan_setup
from kg_action.cli.common import add_repo_argument, make_builder, warn, warn_about_sources
from kg_action.errors import OK, UserError, printable
from kg_action.files import write_atomically
from kg_action.gate.cautions import cautions
from kg_action.gate.store import largest_file, plan_rewrite
from kg_action.indexer.builder import Builder
from kg_action.program import installed_script
from kg_action.settings import checked_graph_path
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree

_INSTALL_SECONDS = 60


def configure(parser: argparse.ArgumentParser) -> None:
    add_repo_argument(parser)
    parser.add_argument(
        "--action",
        metavar="OWNER/NAME[@REF]",
        help="where kg-action lives, and the pin for both hook and workflow (default REF: what is running)",
    )
    parser.add_argument(
        "--hook", choices=(FRAMEWORK, PLAIN_GIT, NO_HOOK), help="the kind of hook (default: what suits the repository)"
    )
    parser.add_argument(
        "--mcp",
        action="append",
        default=[],
        choices=CLIENT_FILES,
        help="an MCP client to set up; repeat it for more (default: claude, and those with a folder here)",
    )
    parser.add_argument(
        "--guidance", nargs="?", const=DEFAULT_FILE, metavar="FILE", help="add advice for agents (default: AGENTS.md)"
    )
    either = argparse.BooleanOptionalAction
    parser.add_argument(
        "--stage", action=either, help="have the hook put the graph in each commit, instead of blocking"
    )
    parser.add_argument("--split", action=either, help="keep the graph in parts, instead of one file")
    parser.add_argument("--dry-run", action="store_true", help="show the changes and make none")


def run(arguments: argparse.Namespace) -> int:
    origin = None if arguments.action is None else running_origin()
    release = None if arguments.action is None else parse_release(arguments.action, origin)
    project = find_project(arguments.repo)
    repository = project.require_repository("init")
    guidance = (
        None if arguments.guidance is None else checked_graph_path(arguments.guidance, "--guidance", repository.top)
    )
    pin_notes = confirm_pin(release, origin, repository) if release else []
    snapshot = WorkTree(project)
    choices = Choices(release, arguments.hook, guidance, arguments.mcp, arguments.stage, arguments.split)
    plan, snapshot.settings = plan_setup(project, snapshot.settings, choices)
    # A dry run leaves even the cache alone.
    build = (Builder(None) if arguments.dry_run else make_builder(project)).build(snapshot)
    graph = project.root / snapshot.settings.graph
    rewrite = plan_rewrite(graph, build)
    graph_changes = bool(rewrite.paths)
    for path in dict.fromkeys(path if path == graph else path.parent for path in rewrite.paths):
        _announce(plan, path, arguments.dry_run)
    if not arguments.dry_run:
        rewrite.apply()
    for file in plan.edits:
        _announce(plan, file, arguments.dry_run)
        if arguments.dry_run:
            _print(*(f"    {line}" for line in plan.diff(file)))
        else:
            plan.apply(file)
    clone_changes = [
        step(plan, arguments.dry_run)
        for step in (_remember_program, _register_driver, _bookmark_clone, _install_framework)
    ]
    if graph_changes or plan.edits:
        plan.notes += (
            pin_notes if arguments.dry_run else [*pin_notes, "review the changes, then `git add` and commit them"]
        )
    elif not any(clone_changes):
        _print("nothing to change")
    _print(*(f"next: {note}" for note in plan.notes))
    warn_about_sources(snapshot, build)
    for warning in cautions(snapshot, plan.name(graph), largest_file(build)):
        warn(warning)
    if plan.gaps:
        _sound_alarm(plan.gaps)
    return OK


def _announce(plan: Plan, file: Path, dry_run: bool) -> None:
    verb = "update" if file.exists() else "create"
    _print(f"{'would ' if dry_run else ''}{verb} {plan.name(file)}")


def _remember_program(plan: Plan, dry_run: bool) -> bool:
    """Git clients and MCP clients often lack the shell's PATH. The path stays out of files that may be shared."""
    script = installed_script()
    if script is None and not shutil.which("kg-action"):
        plan.notes.append(
            f"the hooks and the MCP entry need a `kg-action` program: install it, or set {PROGRAM_SETTING}"
        )
    if script is None or plan.repository.configuration().get(PROGRAM_SETTING) == script.as_posix():
        return False
    _print(f"{'would ' if dry_run else ''}set {PROGRAM_SETTING} in git's configuration to {script.as_posix()}")
    if not dry_run:
        plan.repository.git("config", "--local", "--replace-all", PROGRAM_SETTING, script.as_posix())
    return True


def _register_driver(plan: Plan, dry_run: bool) -> bool:
    if DRIVER_SETTINGS.items() <= plan.repository.configuration().items():
        return False
    _print(f"{'would ' if dry_run else ''}register the graph's merge driver in git's configuration")
    for key, value in () if dry_run else DRIVER_SETTINGS.items():
        plan.repository.git("config", "--local", "--replace-all", key, value)
    return True


def _bookmark_clone(plan: Plan, dry_run: bool) -> bool:
    content = os.fsencode(plan.top.as_posix()) + b"\n"
    try:
        if plan.bookmark is None or (plan.bookmark.is_file() and plan.bookmark.read_bytes() == content):
            return False
        if not dry_run:
            write_atomically(plan.bookmark, content)
    except (OSError, UserError):
        plan.notes.append(f"start MCP clients inside the repository, since {plan.bookmark} cannot be written")
        return False
    _print(f"{'would ' if dry_run else ''}bookmark this clone for the MCP entry, in {plan.bookmark.parent}")
    return True


def _install_framework(plan: Plan, dry_run: bool) -> bool:
    if not plan.installs_framework:
        return False
    command = [FRAMEWORK, "install", "-t", COMMIT]
    _print(f"{'would ' if dry_run else ''}run `{shlex.join(command)}`")
    if not dry_run and (failure := _failure_of(command, plan.top)):
        plan.gaps.append(f"`{shlex.join(command)}` failed ({failure}): mend that, or run init again with --hook git")
    return True


def _failure_of(command: list[str], folder: Path) -> str | None:
    try:
        program = shutil.which(command[0]) or command[0]
        done = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, timeout=_INSTALL_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = (done.stdout + done.stderr).decode(errors="replace").strip().partition("\n")[0]
    return (said or f"exit code {done.returncode}") if done.returncode else None


def _sound_alarm(gaps: list[str]) -> None:
    rule = "!" * 72
    lines = ["", rule, "WARNING: A COMMIT WITH A STALE GRAPH IS NOT SURE TO BE BLOCKED.", *gaps, rule]
    print("\n".join(map(printable, lines)), file=sys.stderr)


def _print(*lines: str) -> None:
    for line in lines:
        print(printable(line))
