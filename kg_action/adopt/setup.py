"""Decide what `init` will do to a project."""

from collections.abc import Collection
from typing import NamedTuple

from kg_action.adopt.guidance import plan_guidance
from kg_action.adopt.hooks import NEEDS_LOCATION, plan_hooks
from kg_action.adopt.mcp_clients import plan_mcp_entries
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import Release
from kg_action.adopt.rivals import plan_rivals
from kg_action.adopt.workflow import plan_workflow
from kg_action.gate.attributes import attribute_pattern, lifting_line
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.conversions import LFS, Conversion, find_conversions
from kg_action.snapshot.project import Project


class Choices(NamedTuple):
    release: Release | None
    hook: str | None  # None: whichever suits the repository.
    guidance_file: str | None
    mcp_clients: Collection[str] = ()  # Empty: those that the repository shows signs of.


def plan_setup(project: Project, graph_path: str, choices: Choices) -> Plan:
    plan = Plan(project.require_repository("init"))
    module = project.prefix.removesuffix("/")
    graph = project.prefix + graph_path
    if module and plan.read(project.root / SETTINGS_FILE) is None:
        plan.write(project.root / SETTINGS_FILE, "# This folder has a call graph of its own.\n")
    _plan_attributes(plan, graph, find_conversions(project, [graph_path]).get(graph_path, Conversion()))
    plan_hooks(plan, choices.hook, choices.release, module)
    plan_rivals(plan, graph)
    if choices.release:
        plan_workflow(plan, choices.release, module)
    else:
        plan.notes.append(f"to add or pin the GitHub workflow, {NEEDS_LOCATION}")
    plan_mcp_entries(plan, module, choices.mcp_clients)
    if choices.guidance_file:
        plan_guidance(plan, choices.guidance_file)
    settings = [project.prefix + SETTINGS_FILE] if plan.read(project.root / SETTINGS_FILE) is not None else []
    for path in filter(plan.repository.ignores, [graph, *settings]):
        plan.notes.append(f"git ignores {path}, and it has to be committed: add `!/{path}` to .gitignore")
    return plan


def _plan_attributes(plan: Plan, graph: str, conversion: Conversion) -> None:
    """GitHub then folds the graph's diff away, and every checkout has the bytes that we write."""
    file, pattern = plan.top / ".gitattributes", attribute_pattern(graph)
    lines = (plan.read(file) or "").splitlines()
    if not any(line.startswith((f"{pattern} ", f"{graph} ")) and "linguist-generated" in line for line in lines):
        plan.append(file, f"{pattern} linguist-generated=true text eol=lf\n")
    # Any other filter stays: it may be what keeps the graph secret.
    unwanted = conversion._replace(filter=LFS if conversion.filter == LFS else None)
    if any(unwanted):
        line = lifting_line(graph, unwanted)
        cause = "Git LFS" if unwanted.filter else "its working-tree-encoding"
        if line in lines:
            plan.notes.append(
                f"a later attribute overrides `{line}`: take {graph} out of {cause}, or commits will fail"
            )
        else:
            plan.append(file, line + "\n")
            plan.notes.append(f"{graph} is kept out of {cause}, through which the gate cannot read it")
