"""Add our commands to lefthook's settings, from which it regenerates the hook scripts."""

import contextlib
from pathlib import Path

from kg_action.adopt.documents import Document
from kg_action.adopt.git_hooks import FIND_PROGRAM, PUSH, Guarded, as_check, block_for, hook_call, mentions, our_block
from kg_action.adopt.plan import Plan
from kg_action.adopt.workflow import tool_name
from kg_action.errors import UserError

_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
_SUFFIXES = (".yml", ".yaml", ".toml", ".json", ".jsonc")
_USE_OF_FILES = "# {files}"


def find_settings(plan: Plan) -> Path | None:
    return next(
        (file for suffix in _SUFFIXES for stem in _STEMS if (file := plan.top / (stem + suffix)).is_file()), None
    )


def runs_us(plan: Plan, hook_type: str, module: str) -> bool:
    if (file := find_settings(plan)) is None:
        return False
    try:
        return Document(plan, file).get(*_keys(hook_type, module)) is not None
    except UserError:
        return mentions(plan.read(file) or "", hook_call(hook_type, module))


def plan_lefthook(plan: Plan, file: Path, hook_type: str, guarded: Guarded, *, has_own_script: bool) -> str | None:
    """Returns what stands in the way, if lefthook would drop the gate."""
    settings, keys = Document(plan, file), _keys(hook_type, guarded.module)
    call = hook_call(hook_type, guarded.module)
    try:
        if not settings.get(hook_type) and has_own_script:
            return None  # Lefthook leaves that script alone, but would set it aside once it had settings for the hook.
        if settings.get(*keys) is None:
            # Lefthook skips a command when it sees no files for it, as with a push of another branch. So it gets one.
            command = {"files": f"echo {settings.name}", "run": block_for(hook_type, guarded) + _USE_OF_FILES}
            settings.set(keys, {**command, **({"use_stdin": True} if hook_type == PUSH else {})})
        elif old := _our_lines(settings, hook_type, guarded.module):
            new = block_for(hook_type, guarded, old) + _USE_OF_FILES * old.endswith(_USE_OF_FILES)
            settings.set([*keys, "run"], settings.get(*keys, "run").replace(old, new, 1))
        if _may_skip(settings, hook_type):
            return f"{settings.name} skips {hook_type}: move its `skip` or `only` to your own commands"
    except UserError:
        if not runs_us(plan, hook_type, guarded.module):
            return f"lefthook rewrites its hook scripts: add `kg-action {call}` under {hook_type} in {settings.name}"
    return None


def remove_command(plan: Plan, hook_type: str, module: str) -> None:
    if file := find_settings(plan):
        with contextlib.suppress(UserError):  # The user is told of whatever is left.
            if _our_lines(settings := Document(plan, file), hook_type, module):
                settings.prune(_keys(hook_type, module))


def _may_skip(settings: Document, hook_type: str) -> bool:
    """Git itself makes most commits of a merge or a rebase with no hook, so to skip those opens no new gap."""
    skip = settings.get(hook_type, "skip") or []
    conditions = skip if isinstance(skip, list) else [skip]
    return bool(settings.get(hook_type, "only")) or any(each not in ("merge", "rebase") for each in conditions)


def _keys(hook_type: str, module: str) -> list[str]:
    return [hook_type, "commands", tool_name(module)]


def _our_lines(settings: Document, hook_type: str, module: str) -> str | None:
    """Return what `init` wrote of the command. A bare call is from a release that stopped all who lacked kg-action."""
    run, call = str(settings.get(*_keys(hook_type, module), "run")), hook_call(hook_type, module)
    return run if as_check(run) == f"{FIND_PROGRAM} {call} {_USE_OF_FILES}" else our_block(run, call)
