"""Add our commands to lefthook's settings, from which it regenerates the hook scripts."""

import json
import tomllib
from pathlib import Path
from typing import Any

import yaml

from kg_action.adopt import yaml_text
from kg_action.adopt.formats import json_like, toml_table
from kg_action.adopt.git_hooks import PROGRAM_SETTING, PUSH, hook_call
from kg_action.adopt.plan import Plan
from kg_action.adopt.workflow import tool_name
from kg_action.errors import UserError

_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
_SUFFIXES = (".yml", ".yaml", ".toml", ".json", ".jsonc")
_MISSHAPEN = (AttributeError, KeyError, TypeError, ValueError, RecursionError, UserError, yaml.YAMLError)


def find_settings(plan: Plan) -> Path | None:
    return next(
        (file for suffix in _SUFFIXES for stem in _STEMS if (file := plan.top / (stem + suffix)).is_file()), None
    )


def runs_us(plan: Plan, hook_type: str, module: str) -> bool:
    file = find_settings(plan)
    try:
        return file is not None and tool_name(module) in _load(file, plan.read(file) or "")[hook_type]["commands"]
    except _MISSHAPEN:
        return False


def plan_lefthook(plan: Plan, file: Path, hook_type: str, module: str, *, has_own_script: bool) -> str | None:
    """Returns what stands in the way, if lefthook would drop the gate."""
    name = tool_name(module)
    call = hook_call(hook_type, module)
    by_hand = f"lefthook rewrites its hook scripts: add `kg-action {call}` under {hook_type} in {plan.name(file)}"
    text = plan.read(file) or ""
    try:
        hook = _load(file, text).get(hook_type) or {}
        if not hook and has_own_script:
            return None  # Lefthook leaves that script alone, but would set it aside once it had settings for the hook.
        if hook.get("skip") is True or hook.get("only"):
            return f"{plan.name(file)} skips {hook_type}: remove its `skip` or `only`, then run init again"
        if name in (hook.get("commands") or {}):
            return None
        # Lefthook skips a command when it sees no files for it, as with a push of another branch. So it is given one.
        command: dict[str, Any] = {
            "files": f"echo {plan.name(file)}",
            "run": f'"$(git config --path {PROGRAM_SETTING} || echo kg-action)" {call} # {{files}}',
            **({"use_stdin": True} if hook_type == PUSH else {}),
        }
        changed = _with_command(file, text, [hook_type, "commands", name], command)
        expected = _load(file, text) | {hook_type: hook | {"commands": (hook.get("commands") or {}) | {name: command}}}
        if _load(file, changed) != expected:
            return by_hand
    except _MISSHAPEN:
        return by_hand
    plan.write(file, changed)
    return None


def _load(file: Path, text: str) -> Any:
    if file.suffix == ".toml":
        return tomllib.loads(text)
    return (json.loads(text) if file.suffix.startswith(".json") else yaml.safe_load(text)) or {}


def _with_command(file: Path, text: str, keys: list[str], command: dict[str, Any]) -> str:
    if file.suffix == ".toml":
        return f"{text}\n{toml_table(keys, command)}"
    if file.suffix.startswith(".json"):
        document = json.loads(text)
        document.setdefault(keys[0], {}).setdefault(keys[1], {})[keys[2]] = command
        return json_like(text, document)
    return yaml_text.add_nested(text, keys, command)
