"""Find the folder whose sources make one graph, and the git repository around it."""

import os
from pathlib import Path
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.git import GitError, git


class Repository(NamedTuple):
    top: Path
    git_dir: Path  # Shared by linked worktrees.
    object_format: str


class Project(NamedTuple):
    """Every path in a snapshot or graph is relative to `root`, which may be one module of a repository."""

    root: Path
    repository: Repository | None

    @property
    def prefix(self) -> str:
        """The root as git spells it from the top: "" or "module/"."""
        if self.repository is None or self.root == self.repository.top:
            return ""
        return self.root.relative_to(self.repository.top).as_posix() + "/"

    @property
    def cache_folder(self) -> Path | None:
        return self.repository.git_dir / "kg-action" if self.repository else None

    def require_repository(self, purpose: str) -> Repository:
        if self.repository is None:
            raise UserError(f"{purpose} needs git, and {self.root} is not in a repository", "run `git init` there")
        return self.repository


def find_project(folder: str | Path | None, *, may_be_absent: bool = False) -> Project:
    """The given folder; with none, the nearest one above that has settings, or else the repository's top.

    A module may be absent from the disk and still be in every commit, as in a sparse checkout.
    """
    start = Path(folder or ".").resolve()
    if not start.is_dir() and (start.exists() or not may_be_absent):
        problem = "not a folder" if start.exists() else "no such folder"
        raise UserError(f"{problem}: {folder}", "give the folder that holds the Java sources")
    repository = _find_repository(start)
    if repository is None or folder:
        return Project(start, repository)
    while start != repository.top and not (start / SETTINGS_FILE).is_file():
        start = start.parent
    return Project(start, repository)


def _find_repository(folder: Path) -> Repository | None:
    # In a linked worktree a hook inherits GIT_DIR, and git then takes whichever folder it starts in for the top.
    checkout = next(filter(_is_checkout, (folder, *folder.parents)), None)
    start = checkout or next(filter(os.path.isdir, (folder, *folder.parents)))
    try:
        output = git(start, "rev-parse", "--show-object-format", "--git-common-dir", "--show-toplevel")
    except GitError:
        # Reading a repository that git refuses as a plain folder would take in its ignored files.
        if checkout:
            raise
        return None
    object_format, git_dir, top = os.fsdecode(output).rstrip("\n").split("\n", 2)
    repository = Repository(Path(top).resolve(), (start / git_dir).resolve(), object_format)
    return repository if folder.is_relative_to(repository.top) else None


def _is_checkout(folder: Path) -> bool:
    return os.path.isfile(folder / ".git") or os.path.exists(folder / ".git" / "HEAD")
