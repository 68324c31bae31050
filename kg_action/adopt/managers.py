"""Hook managers that may take this clone's hooks over later, as `npm install` does for husky."""

import json
import re
from pathlib import Path

from kg_action.adopt.git_hooks import mentions, script_text
from kg_action.adopt.plan import Plan

HUSKY_FOLDER = ".husky"
_SHARED_FOLDERS = (HUSKY_FOLDER, ".githooks")
# These rewrite .git/hooks from settings that `init` does not edit.
_REWRITERS = {
    "husky 4": (".huskyrc*", "husky.config.*"),
    "simple-git-hooks": (".simple-git-hooks.*", "simple-git-hooks.*"),
    "overcommit": (".overcommit.yml",),
}


def shared_hook_folders(plan: Plan) -> list[Path]:
    """The committed folders that a set-up step points `core.hooksPath` at. A web module often holds one."""
    tracked = plan.repository.records("ls-files", "-z", "--", *(f":(glob)**/{name}/*" for name in _SHARED_FOLDERS))
    folders = {(plan.top / path).parent for path in tracked} | {plan.top / name for name in _SHARED_FOLDERS}
    existing = sorted(folder for folder in folders if folder.is_dir())
    # Husky switches .git/hooks off even when it has no hooks of its own.
    installs_husky = re.search(r"\bhusky\b", str(_package(plan).get("scripts")))
    if installs_husky and not any(folder.name == HUSKY_FOLDER for folder in existing):
        existing.append(plan.top / HUSKY_FOLDER)
    return existing


def unsupported_manager(plan: Plan, call: str) -> str | None:
    """Return the manager that would drop our lines, unless its settings already make that call."""
    package = _package(plan)
    for name, patterns in _REWRITERS.items():
        files = [file for pattern in patterns for file in plan.top.glob(pattern)]
        if name.split()[0] in package or files:
            texts = [str(package.get(name.split()[0])), *map(script_text, files)]
            return None if any(mentions(text, call) for text in texts) else name
    return None


def _package(plan: Plan) -> dict[str, object]:
    try:
        package = json.loads((plan.top / "package.json").read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return package if isinstance(package, dict) else {}
