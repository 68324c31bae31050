"""This clone's git configuration. It holds the program's path, which must stay out of the files that are shared."""

import shutil
from functools import partial

from kg_action.adopt.git_hooks import FIND_PROGRAM, PROGRAM_SETTING
from kg_action.adopt.plan import Plan, Step
from kg_action.gate.attributes import MERGE_DRIVER
from kg_action.program import installed_script

_DRIVER = {
    f"merge.{MERGE_DRIVER}.name": "merge call graphs fact by fact",
    # Where the program is missing, too old or declines, git's own merge takes over.
    f"merge.{MERGE_DRIVER}.driver": f"{FIND_PROGRAM} merge-driver %O %A %B"
    " || git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B",
}
_ALIAS = {"alias.kg-action": f"!{FIND_PROGRAM}"}


def plan_clone(plan: Plan) -> None:
    """Git clients and MCP clients often lack the shell's PATH."""
    current = plan.repository.configuration()
    groups = {
        "register the graph's merge driver in git's configuration": _DRIVER,
        "add the alias `git kg-action`, which the MCP entry runs": _ALIAS,
    }
    if script := installed_script():
        path = script.as_posix()
        groups = {f"set {PROGRAM_SETTING} in git's configuration to {path}": {PROGRAM_SETTING: path}, **groups}
    elif not shutil.which("kg-action") and PROGRAM_SETTING not in current:
        plan.gaps.append(
            f"the hooks and the MCP entry need a `kg-action` program: install it, or set {PROGRAM_SETTING}"
        )
    for description, values in groups.items():
        if not values.items() <= current.items():
            plan.steps.append(Step(description, partial(_set, plan, values)))


def remove_from_clone(plan: Plan) -> None:
    own = plan.repository.records("config", "--local", "--list", "--name-only", "-z")
    for key in (PROGRAM_SETTING, *_DRIVER, *_ALIAS):
        if key in own:
            unset = partial(plan.repository.git, "config", "--local", "--unset-all", key)
            plan.steps.append(Step(f"unset {key} in git's configuration", unset))


def _set(plan: Plan, values: dict[str, str]) -> None:
    for key, value in values.items():
        plan.repository.git("config", "--local", "--replace-all", key, value)
