"""Decide what `init` will do to a project."""

import json
from typing import NamedTuple

from kg_action.adopt import git_hooks, pre_commit
from kg_action.adopt.agents import plan_guidance, plan_mcp_entry
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import Release
from kg_action.adopt.rivals import literal_pattern, plan_rivals
from kg_action.adopt.workflow import plan_workflow
from kg_action.errors import UserError
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.git import GitError, git
from kg_action.snapshot.project import Project

FRAMEWORK, PLAIN_GIT, NO_HOOK = "pre-commit", "git", "none"
_NEEDS_LOCATION = "run init again with --action OWNER/kg-action"


class Choices(NamedTuple):
    release: Release | None
    hook: str | None  # None: whichever suits the repository.
    guidance_file: str | None


def plan_setup(project: Project, graph_path: str, choices: Choices) -> tuple[Plan, str]:
    """The plan, and the kind of hook that it sets up."""
    repository = project.require_repository("init")
    plan = Plan(repository.top, also_within=repository.git_dir)
    module = project.prefix.removesuffix("/")
    graph = project.prefix + graph_path
    if module and plan.read(project.root / SETTINGS_FILE) is None:
        plan.write(project.root / SETTINGS_FILE, "# This folder has a call graph of its own.\n")
    _plan_attributes(plan, graph)
    hook = _plan_hook(plan, choices, module)
    plan_rivals(plan, graph)
    if choices.release:
        plan_workflow(plan, choices.release, module)
    else:
        plan.notes.append(f"to add or pin the GitHub workflow, {_NEEDS_LOCATION}")
    plan_mcp_entry(plan, module)
    if choices.guidance_file:
        plan_guidance(plan, plan.top / choices.guidance_file)
    if _is_ignored(plan, graph):
        plan.notes.append(f"git ignores {graph}, and it has to be committed: add `!/{graph}` to .gitignore")
    return plan, hook


def _plan_hook(plan: Plan, choices: Choices, module: str) -> str:
    hook = choices.hook or _suitable_hook(plan, choices.release)
    if hook == PLAIN_GIT:
        return hook if git_hooks.plan_git_hooks(plan, module) else NO_HOOK
    if hook == FRAMEWORK and choices.release:
        pre_commit.plan_pre_commit(plan, choices.release, module)
    elif hook == FRAMEWORK and choices.hook:
        raise UserError("the pre-commit framework has to know where kg-action lives", _NEEDS_LOCATION)
    elif hook == FRAMEWORK:
        plan.notes.append(f"to add or pin the hooks in {pre_commit.CONFIG_FILE}, {_NEEDS_LOCATION}")
        return NO_HOOK
    return hook


def _suitable_hook(plan: Plan, release: Release | None) -> str:
    if git_hooks.has_our_hook(plan):
        return PLAIN_GIT
    if (plan.top / pre_commit.CONFIG_FILE).exists():
        return FRAMEWORK
    # The framework refuses to install itself where core.hooksPath is set.
    return FRAMEWORK if release and git_hooks.setting(plan.top, "core.hooksPath") is None else PLAIN_GIT


def _plan_attributes(plan: Plan, graph: str) -> None:
    """GitHub then folds the graph's diff away, and every checkout has the bytes that we write."""
    file = plan.top / ".gitattributes"
    pattern = literal_pattern(graph)
    if " " in pattern or '"' in pattern:
        pattern = json.dumps(pattern, ensure_ascii=False)
    lines = (plan.read(file) or "").splitlines()
    if not any(line.startswith((f"{pattern} ", f"{graph} ")) and "linguist-generated" in line for line in lines):
        plan.append(file, f"{pattern} linguist-generated=true text eol=lf\n")


def _is_ignored(plan: Plan, graph: str) -> bool:
    try:
        return bool(git(plan.top, "check-ignore", "--", f"./{graph}"))
    except GitError:  # Exit code 1 means that it is not.
        return False
