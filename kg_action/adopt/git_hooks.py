"""Add the lines in `hooks/` to a hook script, alongside whatever it already runs."""

import os
import re
import shlex
from pathlib import Path

from kg_action.adopt.plan import Plan
from kg_action.resources import resource_folder
from kg_action.snapshot.git import as_operand

PROGRAM_SETTING = "kg-action.path"
COMMIT, PUSH = HOOK_TYPES = ("pre-commit", "pre-push")
_START = "# >>> kg-action"
_SHELL_SHEBANG = re.compile(r"#!.*\b(?:ba|da|k|z|a)?sh\b.*\n")


def hook_call(hook_type: str, module: str) -> str:
    """What follows `kg-action` in that hook."""
    command = "hook check" if hook_type == COMMIT else "hook pre-push"
    return f"{command} {shlex.quote(as_operand(module))}" if module else command


def active_folder(plan: Plan) -> Path:
    """Where git looks for hooks today."""
    return plan.top / os.fsdecode(plan.repository.git("rev-parse", "--git-path", "hooks")).rstrip("\n")


def script_text(plan: Plan, file: Path) -> str:
    return (plan.read(file) or "") if plan.owns(file) else ""


def runs_us(plan: Plan, file: Path, call: str) -> bool:
    """Only a call whose failure fails the script counts. A team that chose `update` or `stage` keeps its choice."""
    pattern = r'^[^#\n]*kg[-_]action"? (hook .*?) *(?:\|\| exit(?! 0)|\s*\Z)'
    calls = re.findall(pattern, script_text(plan, file), re.MULTILINE)
    return call in [re.sub(r"\Ahook (?:update|stage)", "hook check", found) for found in calls]


def plan_script(plan: Plan, file: Path, hook_type: str, module: str, *, must_be_executable: bool) -> str | None:
    """Returns what stands in the way and how to mend it, if the script will not run us."""
    call = hook_call(hook_type, module)
    if not plan.owns(file):
        return f"{plan.name(file)} is outside this repository, and others may share it: make it run `kg-action {call}`"
    if must_be_executable and file.exists() and not os.access(file, os.X_OK):
        return f"{plan.name(file)} is switched off: make it executable or remove it, then run init again"
    if runs_us(plan, file, call):
        return None
    text = plan.read(file) or "#!/bin/sh\n"
    shebang = _SHELL_SHEBANG.match(text)
    if "\0" in text or (text.startswith("#!") and not shebang):
        return f"{plan.name(file)} is not a shell script: make it run `kg-action {call}`"
    shipped = (resource_folder("hooks") / hook_type).read_text(encoding="utf-8")
    block = shipped[shipped.index(_START) :].replace(hook_call(hook_type, ""), call)
    # Ours goes first, since a script may end in `exit` or `exec`.
    split = shebang.end() if shebang else 0
    plan.write(file, text[:split] + block + text[split:], executable=not file.exists())
    return None
