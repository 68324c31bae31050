"""Decide what `init --remove` will take back. It goes by what `init` writes, so it works in any clone."""

import shutil
from functools import partial
from pathlib import Path

from kg_action.adopt import lefthook, pre_commit
from kg_action.adopt.attributes import remove_attributes
from kg_action.adopt.choices import SPLIT_LINE
from kg_action.adopt.clone import remove_from_clone
from kg_action.adopt.exclusions import remove_exclusions
from kg_action.adopt.git_hooks import HOOK_TYPES
from kg_action.adopt.guidance import remove_guidance
from kg_action.adopt.hooks import remove_hooks, scripts_of
from kg_action.adopt.mcp_clients import CLIENT_FILES, remove_mcp_entries
from kg_action.adopt.modules import modules_in
from kg_action.adopt.plan import Plan, Step
from kg_action.adopt.setup import MODULE_LINE
from kg_action.adopt.workflow import remove_workflow, workflow_files
from kg_action.gate.attributes import ATTRIBUTES_FILE, MERGED
from kg_action.graph.parts import folder_of_parts
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.base import Snapshot


def plan_removal(snapshot: Snapshot) -> Plan:
    project, settings = snapshot.project, snapshot.settings
    plan = Plan(project.require_repository("init"))
    module = project.prefix.removesuffix("/")
    for path in (f"{project.prefix}{folder_of_parts(settings.graph)}/", project.prefix + settings.graph):
        remove_attributes(plan, path)
        remove_exclusions(plan, path)
    for line in (SPLIT_LINE, MODULE_LINE):
        if (plan.read(project.root / SETTINGS_FILE) or "").startswith(line):
            plan.take_back(project.root / SETTINGS_FILE, line)
    remove_hooks(plan, module)
    remove_workflow(plan, module)
    remove_mcp_entries(plan, module)
    for each in () if module else modules_in(snapshot):
        plan.notes.append(f"{each.prefix} keeps its own graph: to take that back too, run `init --remove` there")
    # The rest serves every graph in the repository, and so goes with the last.
    if MERGED not in (plan.read(plan.top / ATTRIBUTES_FILE) or ""):
        remove_from_clone(plan)
        if (cache := project.cache_folder) and cache.is_dir():
            plan.steps.append(Step(f"remove the cache {plan.name(cache)}", partial(shutil.rmtree, cache)))
        _note_what_is_left(plan, remove_guidance(plan))
    return plan


def _note_what_is_left(plan: Plan, guidance_files: list[Path]) -> None:
    files = [
        *(script for hook_type in HOOK_TYPES for script in scripts_of(plan, hook_type)),
        *(config.file for config in pre_commit.configs(plan)),
        *filter(None, [lefthook.find_settings(plan)]),
        *workflow_files(plan),
        *(plan.top / name for name in CLIENT_FILES.values()),
        *guidance_files,
    ]
    for file in dict.fromkeys(files):
        if plan.holds(file, "kg-action"):
            plan.notes.append(f"{plan.name(file)} still names kg-action, in lines that are not as init writes them")
