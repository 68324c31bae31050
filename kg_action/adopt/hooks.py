"""Make sure that git runs the gate: in this clone today, and after a hook manager has set its hooks up again.

The user's other hooks must run exactly when they did before. So a manager is switched on only where it would run
nothing but ours, and elsewhere the plain lines of `hooks/` do the job for this clone.
"""

import os
import shlex
import shutil
import subprocess
from functools import partial
from pathlib import Path

from kg_action.adopt import lefthook, managers, pre_commit
from kg_action.adopt.git_hooks import (
    COMMIT,
    HOOK_TYPES,
    Guarded,
    active_folder,
    hook_call,
    our_block,
    plan_script,
    remove_from_script,
    runs_us,
    script_text,
)
from kg_action.adopt.plan import Plan, Step
from kg_action.adopt.pre_commit import PRE_COMMIT, PREK, config_for, framework_of
from kg_action.errors import UserError

FRAMEWORK, PLAIN_GIT, NO_HOOK = "pre-commit", "git", "none"
NEEDS_LOCATION = "run init again with --action OWNER/kg-action"
_LEFTHOOK_SCRIPT = "call_lefthook"
_LEGACY = ".legacy"
_INSTALL_SECONDS = 60


def plan_hooks(plan: Plan, kind: str | None, guarded: Guarded) -> None:
    """With no `kind`, whichever suits the repository."""
    if kind == NO_HOOK:
        return
    folder, shared_folders, module = active_folder(plan), managers.shared_hook_folders(plan), guarded.module
    lefthook_file = lefthook.find_settings(plan)
    rewriters = {
        hook_type: managers.unsupported_manager(plan, hook_call(hook_type, module)) for hook_type in HOOK_TYPES
    }
    # The framework refuses to install itself where core.hooksPath is set.
    is_unmanaged = not (
        shared_folders
        or lefthook_file
        or any(rewriters.values())
        or "core.hookspath" in plan.repository.configuration()
    )
    is_plain = runs_us(script_text(folder / COMMIT), hook_call(COMMIT, module))
    starts_afresh = guarded.release and is_unmanaged and not is_plain
    uses_framework = kind == FRAMEWORK or (kind is None and bool(pre_commit.configs(plan) or starts_afresh))
    if uses_framework:
        _plan_framework(plan, guarded, is_required=kind == FRAMEWORK)
    installer = _installer(plan, is_required=kind == FRAMEWORK) if uses_framework and is_unmanaged else None

    for hook_type in HOOK_TYPES:
        script = folder / hook_type
        obstacles = [
            plan_script(plan, shared / hook_type, hook_type, guarded, must_be_executable=False)
            for shared in shared_folders
        ]
        if lefthook_file:
            is_own = script.exists() and _LEFTHOOK_SCRIPT not in script_text(script)
            obstacles.append(lefthook.plan_lefthook(plan, lefthook_file, hook_type, guarded, has_own_script=is_own))
        if rewriter := rewriters[hook_type]:
            obstacles.append(
                f"{rewriter} rewrites the hook scripts: make it run `kg-action {hook_call(hook_type, module)}`"
            )
        obstacles.append(_plan_for_this_clone(plan, script, guarded, installer))
        for obstacle in dict.fromkeys(filter(None, obstacles)):
            if hook_type == COMMIT:
                plan.gaps.append(obstacle)
            else:
                plan.notes.append(f"pushes are not checked, since {obstacle}")


def scripts_of(plan: Plan, hook_type: str) -> list[Path]:
    """Return every script that may hold our lines for that hook."""
    active = active_folder(plan)
    folders = [active, plan.repository.git_dir / "hooks", *managers.shared_hook_folders(plan)]
    folders += [active.parent] * (active.name == "_")
    # A manager that takes over keeps the script under another name, and puts it back when it is uninstalled.
    return [folder / (hook_type + suffix) for folder in dict.fromkeys(folders) for suffix in ("", _LEGACY, ".old")]


def remove_hooks(plan: Plan, module: str) -> None:
    had_config = bool(pre_commit.configs(plan))
    pre_commit.remove_hooks(plan, module)
    for hook_type in HOOK_TYPES:
        lefthook.remove_command(plan, hook_type, module)
        for file in scripts_of(plan, hook_type):
            remove_from_script(plan, file, hook_type, module)
        script = active_folder(plan) / hook_type
        # The framework was there for our hooks alone, and without settings it would block every commit.
        if had_config and not pre_commit.configs(plan) and plan.owns(script) and framework_of(script_text(script)):
            plan.remove(script)
            if plan.read(_legacy(script)) is not None:
                put_back = f"rename {plan.name(_legacy(script))} to {script.name}"
                plan.steps.append(Step(put_back, partial(_legacy(script).rename, script)))


def _plan_framework(plan: Plan, guarded: Guarded, *, is_required: bool) -> None:
    pre_commit.plan_single_config(plan)
    if guarded.release:
        pre_commit.plan_pre_commit(plan, guarded.release, guarded.module, has_rules=guarded.has_rules)
    elif is_required:
        raise UserError("the pre-commit framework has to know where kg-action lives", NEEDS_LOCATION)
    else:
        plan.notes.append(f"to add or pin the hooks in {config_for(plan, PREK).name}, {NEEDS_LOCATION}")


def _installer(plan: Plan, *, is_required: bool) -> str | None:
    """Return the framework that may be switched on. Whoever asks for it by name expects it to run their other hooks."""
    config = config_for(plan, PREK)
    able = [PRE_COMMIT, PREK] if config.name == pre_commit.CONFIG_FILE else [PREK]
    may_install = is_required or not pre_commit.may_run_others(config, COMMIT)
    return next(filter(shutil.which, able), None) if may_install else None


def _plan_for_this_clone(plan: Plan, script: Path, guarded: Guarded, installer: str | None) -> str | None:
    """`script` is what git runs. Returns what stands in the way, if it will not run us."""
    hook_type, text = script.name, script_text(script)
    is_switched_on, call = os.access(script, os.X_OK), hook_call(hook_type, guarded.module)
    if script.parent.parts[-2:] == (managers.HUSKY_FOLDER, "_"):
        # Husky generates this folder, and runs the scripts one level up.
        obstacle = plan_script(plan, script.parent.with_name(hook_type), hook_type, guarded, must_be_executable=False)
        return obstacle if is_switched_on else f"husky has not made {plan.name(script)}: run `npx husky`"

    def is_in_config(framework: str) -> bool:
        # A framework shows its hooks only the first branch of a push, so pushes always get the plain lines.
        return hook_type == COMMIT and pre_commit.checks_commits(config_for(plan, framework), guarded.module)

    if (framework := framework_of(text)) and is_switched_on:
        # A framework rewrites its own script, but keeps this one and runs it first.
        script = _legacy(script)
        if is_in_config(framework) and ("--config" not in text or config_for(plan, framework).name in text):
            if installer == framework and "--skip-on-missing-config" not in text:
                _plan_install(plan, framework)
            if not our_block(script_text(script), call):
                return None
    elif installer and is_in_config(installer) and not runs_us(text, call):
        _plan_install(plan, installer)
        return None
    elif _LEFTHOOK_SCRIPT in text and is_switched_on and lefthook.runs_us(plan, hook_type, guarded.module):
        return None
    return plan_script(plan, script, hook_type, guarded, must_be_executable=True)


def _legacy(script: Path) -> Path:
    return script.with_name(script.name + _LEGACY)


def _plan_install(plan: Plan, framework: str) -> None:
    # A branch from before the graph has no settings, and the framework would refuse every commit there.
    command = [framework, "install", "-t", COMMIT, "--allow-missing-config"]

    def install() -> None:
        if failure := _failure_of(command, plan.top):
            plan.gaps.append(
                f"`{shlex.join(command)}` failed ({failure}): mend that, or run init again with --hook git"
            )

    plan.steps.append(Step(f"run `{shlex.join(command)}`", install))


def _failure_of(command: list[str], folder: Path) -> str | None:
    try:
        program = shutil.which(command[0]) or command[0]
        done = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, timeout=_INSTALL_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    said = (done.stdout + done.stderr).decode(errors="replace").strip().partition("\n")[0]
    return (said or f"exit code {done.returncode}") if done.returncode else None
