"""Add the GitHub workflow, or move the steps that already use the Action to the release."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from yaml import MappingNode, Node

from kg_action.adopt import yaml_text
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import Release
from kg_action.adopt.yaml_text import child, items, quoted, scalar
from kg_action.snapshot.project import Repository

_FOLDER = ".github/workflows"
_WORKFLOW = """\
name: {name}

on:
  push:
    branches: [{branch}]
  pull_request:
  merge_group:

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: ${{{{ github.workflow }}}}-${{{{ github.ref }}}}
  cancel-in-progress: true

jobs:
  graph:
    runs-on: {runner}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # The base of a pull request is then at hand.
          persist-credentials: false
      - uses: {action}
"""
_MODULE_INPUTS = """\
        with:
          path: {module}
"""


def plan_workflow(plan: Plan, release: Release, module: str) -> None:
    action = quoted(f"{release.name}@{release.ref}")
    covered = False
    for file in workflow_files(plan):
        text = plan.read(file) or ""
        if release.name.lower() not in text.lower():
            continue
        # From the end, so that each change leaves the earlier positions true.
        for step, uses in reversed(list(_our_steps(yaml_text.parse(text, plan.name(file)), release))):
            if scalar(uses).partition("@")[2] != release.ref:
                text = yaml_text.replace(text, uses, action)
            path = scalar(child(child(step, "with"), "path"))
            covered |= "${{" in path or path.removeprefix("./").rstrip("/") in (module, module or ".")
        plan.write(file, text)
    if covered:
        return
    file = _own_file(plan, module)
    if plan.read(file) is not None:
        plan.notes.append(f"{plan.name(file)} exists and does not use {release.name}: add the step `uses: {action}`")
        return
    # Other branches have their pull request's run, which does not blame them for staleness that they inherit.
    runner = "[self-hosted, linux]" if release.is_on_enterprise_server else "ubuntu-latest"
    plan.write(file, _workflow(module, branch=quoted(_default_branch(plan.repository)), action=action, runner=runner))


def remove_workflow(plan: Plan, module: str) -> None:
    """A workflow that has been edited, other than in its branch, its runner or its pin, is the user's."""
    file, anything = _own_file(plan, module), "ANYTHING"
    written = re.escape(_workflow(module, branch=anything, action=anything, runner=anything)).replace(anything, ".+")
    if plan.owns(file) and re.fullmatch(written, plan.read(file) or ""):
        plan.remove(file)


def workflow_files(plan: Plan) -> list[Path]:
    return sorted(file for suffix in ("yml", "yaml") for file in (plan.top / _FOLDER).glob(f"*.{suffix}"))


def tool_name(module: str) -> str:
    """A plain name for the module's workflow file, MCP server and lefthook command."""
    return f"kg-action-{_module_key(module)}" if module else "kg-action"


def _own_file(plan: Plan, module: str) -> Path:
    return plan.top / _FOLDER / f"{tool_name(module)}.yml"


def _workflow(module: str, *, branch: str, action: str, runner: str) -> str:
    name = f"Call graph ({_module_key(module)})" if module else "Call graph"
    text = _WORKFLOW.format(name=name, branch=branch, action=action, runner=runner)
    return text + (_MODULE_INPUTS.format(module=quoted(module)) if module else "")


def _module_key(module: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", lambda char: "-" if char[0] in "/. " else f"{ord(char[0]):x}", module)


def _default_branch(repository: Repository) -> str:
    """What the remote says; failing that a customary name that exists, or else the current branch."""
    refs = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
    for ref in refs:
        if found := repository.git("for-each-ref", "--format=%(symref:lstrip=3)%0a%(refname:lstrip=2)", ref).split():
            return os.fsdecode(found[0])
    return os.fsdecode(repository.git("branch", "--show-current")).strip() or "main"


def _our_steps(workflow: Node | None, release: Release) -> Iterator[tuple[Node, Node]]:
    jobs = child(workflow, "jobs")
    seen = set()  # An alias repeats a node that stands in the text once.
    for _, job in jobs.value if isinstance(jobs, MappingNode) else ():
        for step in items(child(job, "steps")):
            uses = child(step, "uses")
            if uses and uses not in seen and scalar(uses).partition("@")[0].lower() == release.name.lower():
                seen.add(uses)
                yield step, uses
