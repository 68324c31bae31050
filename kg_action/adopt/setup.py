"""Decide what `init` will do to a project."""

from collections.abc import Collection
from typing import NamedTuple

from kg_action.adopt.attributes import plan_attributes, plan_search_ignore
from kg_action.adopt.choices import plan_split, plan_staging
from kg_action.adopt.clone import plan_clone
from kg_action.adopt.exclusions import plan_exclusions
from kg_action.adopt.git_hooks import Guarded
from kg_action.adopt.guidance import plan_guidance
from kg_action.adopt.hooks import NEEDS_LOCATION, NO_HOOK, plan_hooks
from kg_action.adopt.mcp_clients import plan_mcp_entries
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import Release
from kg_action.adopt.workflow import plan_workflow
from kg_action.graph.parts import folder_of_parts, part_paths
from kg_action.settings import SETTINGS_FILE, Settings
from kg_action.snapshot.conversions import Conversion, find_conversions
from kg_action.snapshot.project import Project

MODULE_LINE = "# This folder has a call graph of its own.\n"


class Choices(NamedTuple):
    release: Release | None
    hook: str | None  # None: whichever suits the repository.
    guidance_file: str | None
    mcp_clients: Collection[str] = ()  # Empty: those that the repository shows signs of.
    stages: bool | None = None  # None leaves this as it is, and so it does for the next.
    is_split: bool | None = None


def plan_setup(project: Project, settings: Settings, choices: Choices) -> tuple[Plan, Settings]:
    """Also return the settings as they will be."""
    plan = Plan(project.require_repository("init"))
    module = project.prefix.removesuffix("/")
    if module and plan.read(project.root / SETTINGS_FILE) is None:
        plan.write(project.root / SETTINGS_FILE, MODULE_LINE)
    settings = plan_split(plan, project.root, settings, choices.is_split)
    # Each is a path as patterns name it, with one file that it covers.
    stored = {settings.graph: settings.graph}
    if settings.split:
        stored[f"{folder_of_parts(settings.graph)}/"] = part_paths(settings.graph)[0]
    conversions = find_conversions(project, list(stored.values()))
    for path, file in stored.items():
        plan_attributes(plan, project.prefix + path, conversions.get(file, Conversion()))
        plan_search_ignore(plan, project.prefix + path)
    plan_clone(plan)
    plan_hooks(plan, choices.hook, Guarded(module, settings.graph, choices.release, bool(settings.rules)))
    if choices.hook != NO_HOOK:
        plan_staging(plan, module, choices.stages)
    for path in stored:
        plan_exclusions(plan, project.prefix + path)
    if choices.release:
        plan_workflow(plan, choices.release, module)
    else:
        plan.notes.append(f"to add or pin the GitHub workflow, {NEEDS_LOCATION}")
    plan_mcp_entries(plan, module, choices.mcp_clients)
    if choices.guidance_file:
        plan_guidance(plan, choices.guidance_file)
    stored |= {SETTINGS_FILE: SETTINGS_FILE} if plan.read(project.root / SETTINGS_FILE) is not None else {}
    ignored = (path for path, file in stored.items() if plan.repository.ignores(project.prefix + file))
    for path in (project.prefix + each + "*" * each.endswith("/") for each in ignored):
        plan.notes.append(f"git ignores {path}, and it has to be committed: add `!/{path}` to .gitignore")
    return plan, settings
