"""Find the folder whose sources make one graph, and the git repository around it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.checkouts import checkout_around, variables_for
from kg_action.snapshot.git import LOCAL_SECONDS, GitError, git, records_of


class Repository(NamedTuple):
    top: Path
    git_dir: Path  # Shared by linked worktrees.
    object_format: str
    variables: Mapping[str, str]  # For every git command, such as the GIT_INDEX_FILE that a hook was given.
    runs_filters: bool = True  # A filter's command may be a script that the commit supplies.

    def git(self, *arguments: str, stdin: bytes = b"", seconds: float = LOCAL_SECONDS) -> bytes:
        return git(self.top, *arguments, stdin=stdin, variables=self.variables, seconds=seconds)

    def records(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        return records_of(self.git(*arguments, stdin=stdin))

    def configuration(self) -> dict[str, str]:
        """The last value of each key. Git spells section and variable names in lower case."""
        entries = (record.partition("\n") for record in self.records("config", "--list", "-z"))
        return {key: value if has_value else "true" for key, has_value, value in entries}

    def head(self) -> str:
        """Return the commit that is checked out, or "" before the branch's first."""
        return self.git("rev-parse", "--revs-only", "HEAD").decode().strip()

    def ignores(self, path: str) -> bool:
        """Whether a pattern matches the path or a folder above it, even if the file is tracked."""
        try:
            return bool(self.git("check-ignore", "--no-index", "--", f"./{path}"))
        except GitError:  # Exit code 1 means that none does.
            return False

    def with_variables(self, **variables: str) -> "Repository":
        return self._replace(variables={**self.variables, **variables})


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
    def whole(self) -> "Project":
        """The project that starts at the repository's top."""
        return self._replace(root=self.repository.top) if self.repository else self

    @property
    def cache_folder(self) -> Path | None:
        return self.repository.git_dir / "kg-action" if self.repository else None

    def require_repository(self, purpose: str) -> Repository:
        if self.repository is None:
            raise UserError(f"{purpose} needs git, and {self.root} is not in a repository", "run `git init` there")
        return self.repository


def is_home_or_root(folder: Path) -> bool:
    """Some MCP clients start servers in such a folder, and walking it would take minutes."""
    return folder in (Path(folder.anchor), Path(os.path.expanduser("~")))


def find_project(folder: str | Path | None, *, may_be_absent: bool = False, seen_from: Path | None = None) -> Project:
    """The given folder; with none, the nearest one above that has settings, or else the repository's top.

    A module may be absent from the disk and still be in every commit, as in a sparse checkout. `seen_from`
    takes the place of the current folder.
    """
    given = folder if folder and os.path.isabs(folder) else (seen_from or current_folder()) / (folder or "")
    start = Path(os.path.realpath(given))
    if not os.path.isdir(start) and (os.path.lexists(start) or not may_be_absent):
        problem = "not a folder" if os.path.lexists(start) else "no such folder"
        raise UserError(f"{problem}: {folder}", "give the folder that holds the Java sources")
    repository = _find_repository(start)
    if folder:
        return Project(start, repository)
    around = (each for each in (start, *start.parents) if not repository or each.is_relative_to(repository.top))
    with_settings = next((each for each in around if os.path.lexists(each / SETTINGS_FILE)), None)
    return Project(with_settings or (repository.top if repository else start), repository)


def current_folder() -> Path:
    try:
        return Path.cwd().resolve()
    except FileNotFoundError as error:
        raise UserError("the current folder has been deleted", "change to the project's folder") from error


def _find_repository(folder: Path) -> Repository | None:
    checkout = checkout_around(folder)
    variables = variables_for(checkout)
    if checkout is None and "GIT_DIR" not in variables:
        return None
    # Given only GIT_DIR, as a hook in a linked worktree is, git takes whichever folder it starts in for the top.
    start = checkout or next(filter(os.path.isdir, (folder, *folder.parents)))
    output = git(start, "rev-parse", "--show-object-format", "--git-common-dir", "--show-toplevel", variables=variables)
    object_format, git_dir, top = os.fsdecode(output).rstrip("\n").split("\n", 2)
    repository = Repository(Path(top).resolve(), (start / git_dir).resolve(), object_format, variables)
    return repository if folder.is_relative_to(repository.top) else None
