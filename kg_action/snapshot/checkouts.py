"""Decide whether git's location variables, such as GIT_DIR and GIT_INDEX_FILE, are about a given checkout.

A hook inherits them, and must obey them to see what is being committed. But they stay set when the hook, or the user's
shell, turns to another repository, and obeying them there would judge one repository's graph in the other's name.
"""

import os
from pathlib import Path

from kg_action.errors import UserError
from kg_action.snapshot.git import LOCATION_VARIABLES


def checkout_around(folder: Path) -> Path | None:
    """The nearest folder, at or above this one, that has a `.git`."""
    for each in (folder, *folder.parents):
        if os.path.isfile(each / ".git") or os.path.exists(each / ".git" / "HEAD"):
            return each
    return None


def variables_for(checkout: Path | None) -> dict[str, str]:
    variables = {name: value for name in LOCATION_VARIABLES if (value := os.environ.get(name))}
    # Git reads these two from the current folder, and our commands run from the top.
    variables |= {name: os.path.realpath(variables[name]) for name in variables.keys() & {"GIT_DIR", "GIT_WORK_TREE"}}
    return variables if not variables or checkout is None or _are_about(checkout, variables) else {}


def _are_about(checkout: Path, variables: dict[str, str]) -> bool:
    if "GIT_WORK_TREE" in variables:
        return Path(variables["GIT_WORK_TREE"]) == checkout
    started_in = checkout_around(Path(os.path.realpath(".")))
    if "GIT_DIR" not in variables:
        return started_in in (None, checkout)
    if Path(variables["GIT_DIR"]) == _git_dir_of(checkout):
        return True
    if started_in == checkout:
        # Git itself would pair that repository with these files, which may or may not be what was meant.
        raise UserError(
            f"GIT_DIR is {variables['GIT_DIR']}, but {checkout} is a checkout of another repository",
            "unset GIT_DIR, or set GIT_WORK_TREE too if the two belong together",
        )
    return False


def _git_dir_of(checkout: Path) -> Path:
    entry = checkout / ".git"
    if entry.is_file():
        entry = checkout / os.fsdecode(entry.read_bytes()).removeprefix("gitdir:").strip()
    return Path(os.path.realpath(entry))
