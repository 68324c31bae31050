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
from kg_action.snapshot.git import git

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
    runs-on: ubuntu-latest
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
    folder = plan.top / ".github" / "workflows"
    action = quoted(f"{release.name}@{release.ref}")
    covered = False
    for file in sorted([*folder.glob("*.yml"), *folder.glob("*.yaml")]):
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
    key = module_key(module)
    file = folder / (f"kg-action-{key}.yml" if module else "kg-action.yml")
    if plan.read(file) is not None:
        plan.notes.append(f"{plan.name(file)} exists and does not use {release.name}: add the step `uses: {action}`")
        return
    name = f"Call graph ({key})" if module else "Call graph"
    # Other branches have their pull request's run, which does not blame them for staleness that they inherit.
    text = _WORKFLOW.format(name=name, branch=quoted(_default_branch(plan.top)), action=action)
    plan.write(file, text + (_MODULE_INPUTS.format(module=quoted(module)) if module else ""))


def module_key(module: str) -> str:
    """The module's path as a plain name, for files and MCP servers."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda char: "-" if char[0] in "/. " else f"{ord(char[0]):x}", module)


def _default_branch(top: Path) -> str:
    """What the remote says; failing that a customary name that exists, or else the current branch."""
    refs = ("refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master")
    for ref in refs:
        if found := git(top, "for-each-ref", "--format=%(symref:lstrip=3)%0a%(refname:lstrip=2)", ref).split():
            return os.fsdecode(found[0])
    return os.fsdecode(git(top, "branch", "--show-current")).strip() or "main"


def _our_steps(workflow: Node | None, release: Release) -> Iterator[tuple[Node, Node]]:
    jobs = child(workflow, "jobs")
    seen = set()  # An alias repeats a node that stands in the text once.
    for _, job in jobs.value if isinstance(jobs, MappingNode) else ():
        for step in items(child(job, "steps")):
            uses = child(step, "uses")
            if uses and uses not in seen and scalar(uses).partition("@")[0].lower() == release.name.lower():
                seen.add(uses)
                yield step, uses
