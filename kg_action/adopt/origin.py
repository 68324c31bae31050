"""Which commit of kg-action is running. A checkout asks git, and a package has a stamp from `hatch_build.py`."""

import json
from pathlib import Path
from typing import NamedTuple

from kg_action import __version__
from kg_action.snapshot.git import GitError, git

STAMP = "kg_action/origin.json"


class Origin(NamedTuple):
    commit: str
    tag: str | None  # This version's release tag, if it is on that very commit.
    is_modified: bool  # Tracked files differed from the commit.


def running_origin() -> Origin | None:
    root = Path(__file__).parents[2]
    return Origin(**json.loads((root / STAMP).read_bytes())) if (root / STAMP).is_file() else origin_of_checkout(root)


def origin_of_checkout(root: Path) -> Origin | None:
    # A copy of the sources may lie inside someone else's repository, whose commits are not ours.
    if not (root / ".git").exists():
        return None
    try:
        commit = git(root, "rev-parse", "--verify", "HEAD").decode().strip()
        tag = git(root, "tag", "--points-at", commit, "--list", "--no-column", f"v{__version__}").decode().strip()
        changes = git(root, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no")
    except GitError:
        return None
    return Origin(commit, tag or None, bool(changes))
