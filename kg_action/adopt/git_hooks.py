"""Add the lines in `hooks/` to a hook script, alongside whatever it already runs."""

import contextlib
import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from kg_action.adopt.plan import Plan
from kg_action.adopt.release import Release
from kg_action.gate.attributes import literal_pattern
from kg_action.graph.parts import folder_of_parts
from kg_action.resources import resource_folder
from kg_action.settings import SETTINGS_FILE, Settings
from kg_action.snapshot.git import as_operand

PROGRAM_SETTING = "kg-action.path"
FIND_PROGRAM = f'"$(git config --path {PROGRAM_SETTING} || echo kg-action)"'
COMMIT, PUSH = HOOK_TYPES = ("pre-commit", "pre-push")
_BLOCK = re.compile(r"(?ms)^# >>> kg-action >>>\n.*?^# <<< kg-action <<<\n?")
_INSTALLING = re.compile(r'(?<=install it with )"pipx install [^"\n]*"[^,\n]*')
_NEW_SCRIPT = "#!/bin/sh\n"
_SHELL_SHEBANG = re.compile(r"#!.*\b(?:ba|da|k|z|a)?sh\b.*\n")


class Guarded(NamedTuple):
    """What a hook guards, and where a colleague gets the program for it."""

    module: str = ""
    graph: str = Settings().graph
    release: Release | None = None
    has_rules: bool = False


def hook_call(hook_type: str, module: str) -> str:
    """What follows `kg-action` in that hook."""
    command = "hook check" if hook_type == COMMIT else "hook pre-push"
    return f"{command} {shlex.quote(as_operand(module))}" if module else command


def active_folder(plan: Plan) -> Path:
    """Where git looks for hooks today."""
    return plan.top / os.fsdecode(plan.repository.git("rev-parse", "--git-path", "hooks")).rstrip("\n")


def script_text(file: Path) -> str:
    """The text as it is today, also of a script outside the repository."""
    with contextlib.suppress(OSError):
        return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""
    return ""


def runs_us(script: str, call: str) -> bool:
    """Only a call whose failure fails the script counts. A team that chose `update` or `stage` keeps its choice."""
    calls = re.findall(r'^[^#\n]*kg[-_]action"? (hook .*?) *(?:\|\| exit(?! 0)|\s*\Z)', script, re.MULTILINE)
    return call in map(as_check, calls)


def mentions(text: str, call: str) -> bool:
    """For a file whose language is not known: whether it has the words of the call, in a row."""
    words = re.findall(r"\w+", f"kg-action {call}")
    return re.search(r"\W+".join(words).replace("check", "(?:check|update|stage)", 1), text) is not None


def as_check(text: str) -> str:
    return re.sub(r"\bhook (?:update|stage)\b", "hook check", text, count=1)


def block_for(hook_type: str, guarded: Guarded, old: str = "") -> str:
    """Return our lines. They keep the kind of hook that the `old` ones run and, with no release, their source."""
    [block] = _BLOCK.findall((resource_folder("hooks") / hook_type).read_text(encoding="utf-8"))
    kind = re.search(r"\bhook (?:update|stage)\b", old)
    call = hook_call(hook_type, guarded.module).replace("hook check", kind[0] if kind else "hook check", 1)
    block = block.replace(_inputs(Guarded()), _inputs(guarded)).replace(hook_call(hook_type, ""), call, 1)
    if release := guarded.release:
        return _INSTALLING.sub(f'"pipx install git+{release.url}@{release.ref}"', block)
    source = _INSTALLING.search(old)
    return _INSTALLING.sub(lambda _: source[0], block) if source else block


def our_block(script: str, call: str) -> str | None:
    return next((block for block in _BLOCK.findall(script) if runs_us(block, call)), None)


def plan_script(plan: Plan, file: Path, hook_type: str, guarded: Guarded, *, must_be_executable: bool) -> str | None:
    """Returns what stands in the way and how to mend it, if the script will not run us."""
    call = hook_call(hook_type, guarded.module)
    if not plan.owns(file):
        if runs_us(script_text(file), call) and os.access(file, os.X_OK):
            return None
        return f"{plan.name(file)} is outside this repository, and others may share it: make it run `kg-action {call}`"
    if must_be_executable and file.exists() and not os.access(file, os.X_OK):
        return f"{plan.name(file)} is switched off: make it executable or remove it, then run init again"
    text = plan.read(file) or _NEW_SCRIPT
    shebang = _SHELL_SHEBANG.match(text)
    if "\0" in text or (text.startswith("#!") and not shebang):
        return (
            None if mentions(text, call) else f"{plan.name(file)} is not a shell script: make it run `kg-action {call}`"
        )
    if old := our_block(text, call):
        plan.write(file, text.replace(old, block_for(hook_type, guarded, old), 1))
    elif not runs_us(text, call):
        # Ours goes first, since a script may end in `exit` or `exec`.
        split = shebang.end() if shebang else 0
        plan.write(file, text[:split] + block_for(hook_type, guarded) + text[split:], executable=not file.exists())
    return None


def remove_from_script(plan: Plan, file: Path, hook_type: str, module: str) -> None:
    text = (plan.read(file) or "") if plan.owns(file) else ""
    if block := our_block(text, hook_call(hook_type, module)):
        rest = text.replace(block, "", 1)
        plan.write(file, None if rest == _NEW_SCRIPT else rest)


def _inputs(guarded: Guarded) -> str:
    """Return the pathspecs of what may change the graph, for a clone that has no program to ask."""
    names = (SETTINGS_FILE, guarded.graph, folder_of_parts(guarded.graph))
    folder = as_operand(literal_pattern(guarded.module)[1:]) + "/" if guarded.module else ""
    files = (as_operand(folder + literal_pattern(name)[1:]) for name in names)
    return shlex.join([f"{folder}*.java", "*lombok.config", *files])
