"""`kg-action init`: set a repository up in one go, or take that back."""

import argparse
import sys
from pathlib import Path

from kg_action.adopt.guidance import DEFAULT_FILE
from kg_action.adopt.hooks import FRAMEWORK, NO_HOOK, PLAIN_GIT
from kg_action.adopt.mcp_clients import CLIENT_FILES
from kg_action.adopt.modules import projects_in
from kg_action.adopt.origin import running_origin
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import confirm_pin, parse_release
from kg_action.adopt.removal import plan_removal
from kg_action.adopt.setup import Choices, plan_setup
from kg_action.cli.common import add_repo_argument, make_builder, warn, warn_about_sources
from kg_action.errors import BAD_INPUT, OK, UserError, printable
from kg_action.extract.builder import Builder
from kg_action.gate.cautions import cautions
from kg_action.gate.store import Rewrite, largest_file, plan_deletion, plan_rewrite
from kg_action.settings import checked_graph_path
from kg_action.snapshot.project import Project, find_project
from kg_action.snapshot.worktree import WorkTree

_SET_UP_OPTIONS = ("action", "hook", "mcp", "guidance", "stage", "split")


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
        "--guidance",
        nargs="?",
        const=DEFAULT_FILE,
        metavar="FILE",
        help="add or renew advice for agents (default: AGENTS.md)",
    )
    either = argparse.BooleanOptionalAction
    parser.add_argument(
        "--stage", action=either, help="have the hook put the graph in each commit, instead of blocking"
    )
    parser.add_argument("--split", action=either, help="keep the graph in parts, instead of one file")
    parser.add_argument("--remove", action="store_true", help="take back what init did, and nothing else")
    parser.add_argument("--dry-run", action="store_true", help="show the changes and make none")


def run(arguments: argparse.Namespace) -> int:
    if arguments.remove:
        return _remove(arguments)
    origin = None if arguments.action is None else running_origin()
    release = None if arguments.action is None else parse_release(arguments.action, origin)
    project = find_project(arguments.repo)
    repository = project.require_repository("init")
    guidance = (
        None if arguments.guidance is None else checked_graph_path(arguments.guidance, "--guidance", repository.top)
    )
    pin_notes = confirm_pin(release, origin, repository) if release else []
    choices = Choices(release, arguments.hook, guidance, arguments.mcp, arguments.stage, arguments.split)
    projects = [project] if arguments.repo or project.prefix else projects_in(project)
    gaps = []
    for each in projects:
        if projects != [project]:
            _print(f"for the graph of {each.prefix or 'the whole repository'}:")
        own = choices._replace(is_split=None) if each != project and project in projects else choices
        gaps += _set_up(each, own, pin_notes, dry_run=arguments.dry_run)
    if gaps:
        _sound_alarm(list(dict.fromkeys(gaps)))
    return BAD_INPUT if gaps else OK


def _set_up(project: Project, choices: Choices, pin_notes: list[str], *, dry_run: bool) -> list[str]:
    """Return why a stale commit may not be blocked."""
    snapshot = WorkTree(project)
    plan, snapshot.settings = plan_setup(project, snapshot.settings, choices)
    # A dry run leaves even the cache alone.
    build = (Builder(None) if dry_run else make_builder(project)).build(snapshot)
    graph = project.root / snapshot.settings.graph
    _carry_out(plan, graph, plan_rewrite(graph, build), pin_notes, dry_run=dry_run)
    warn_about_sources(snapshot, build)
    for warning in cautions(snapshot, plan.name(graph), largest_file(build)):
        warn(warning)
    return plan.gaps


def _remove(arguments: argparse.Namespace) -> int:
    if given := [name for name in _SET_UP_OPTIONS if getattr(arguments, name) not in (None, [])]:
        raise UserError(f"--remove takes everything back, so --{given[0]} has no meaning", "leave one of the two out")
    snapshot = WorkTree(find_project(arguments.repo))
    graph = snapshot.project.root / snapshot.settings.graph
    _carry_out(plan_removal(snapshot), graph, plan_deletion(graph), [], dry_run=arguments.dry_run)
    return OK


def _carry_out(plan: Plan, graph: Path, rewrite: Rewrite, pin_notes: list[str], *, dry_run: bool) -> None:
    would = "would " * dry_run

    def announce(file: Path, is_removed: bool) -> None:
        _print(f"{would}{'remove' if is_removed else 'update' if file.exists() else 'create'} {plan.name(file)}")

    graph_and_folder = {path if path == graph else path.parent: path in rewrite.removed for path in rewrite.paths}
    for path, is_removed in graph_and_folder.items():
        announce(path, is_removed)
    if not dry_run:
        rewrite.apply()
    for file, edit in plan.edits.items():
        announce(file, edit.after is None)
        if dry_run:
            _print(*(f"    {line}" for line in plan.diff(file)))
        else:
            plan.apply(file)
    for step in plan.steps:
        _print(would + step.description)
        if not dry_run:
            step.take()
    if rewrite.paths or plan.edits:
        plan.notes += [*pin_notes, *["review the changes, then `git add` and commit them"] * (not dry_run)]
    elif not plan.steps:
        _print("nothing to change")
    _print(*(f"next: {note}" for note in plan.notes))


def _sound_alarm(gaps: list[str]) -> None:
    rule = "!" * 72
    lines = ["", rule, "ERROR: A COMMIT WITH A STALE GRAPH IS NOT SURE TO BE BLOCKED.", *gaps, rule]
    print("\n".join(map(printable, lines)), file=sys.stderr)


def _print(*lines: str) -> None:
    for line in lines:
        print(printable(line))
