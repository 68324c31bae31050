"""Find the project of a server that was started outside any repository, from the folders that its client has open."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from kg_action.errors import UserError
from kg_action.snapshot.checkouts import checkout_around
from kg_action.snapshot.project import current_folder, find_project, is_home_or_root
from kg_action.snapshot.worktree import WorkTree
from kg_action.wording import listed

_HINT = "add --repo with the project's whole path to the server's arguments, or start the client in the repository"


class Whereabouts:
    def __init__(self, repo: str | None, graph: str | None) -> None:
        self._repo = repo
        self._is_told = bool(os.path.isdir(repo) or os.path.isabs(repo) if repo else graph)
        self._chosen: dict[frozenset[str], Path] = {}

    def is_outside(self) -> bool:
        """Say whether neither the options nor the current folder name a repository."""
        return not self._is_told and "GIT_DIR" not in os.environ and checkout_around(current_folder()) is None

    def folder_among(self, roots: Iterable[str]) -> Path:
        """`roots` are URIs. With none, the current folder serves if it is one project."""
        key = frozenset(roots)
        if key not in self._chosen:
            folders = [_path_of(uri) for uri in sorted(key) if uri.startswith("file:")]
            self._chosen[key] = self._choose(list(filter(os.path.isdir, folders)) or [current_folder()])
        return self._chosen[key]

    def _choose(self, folders: list[Path]) -> Path:
        if self._repo:  # A module's path starts at its repository's top.
            tops = (checkout_around(folder) or folder for folder in folders)
            folders = [top for top in tops if (top / self._repo).is_dir()]
        projects = {find_project(self._repo, seen_from=folder).root: folder for folder in folders}
        if len(projects) > 1:
            projects = {root: folder for root, folder in projects.items() if _has_java(root)} or projects
        if len(projects) != 1:
            found = f"several projects: {listed(list(map(str, projects)))}" if projects else f"no folder {self._repo}"
            raise UserError(f"the server was started outside a repository, and finds {found}", _HINT)
        [(root, folder)] = projects.items()
        if _is_too_wide(root):
            raise UserError(f"the server was started outside a repository, and {root} is not one project", _HINT)
        return folder


def _path_of(uri: str) -> Path:
    return Path(os.path.realpath(url2pathname(urlsplit(uri).path)))


def _has_java(root: Path) -> bool:
    return not _is_too_wide(root) and any(path.endswith(".java") for path in WorkTree(find_project(root)).paths)


def _is_too_wide(root: Path) -> bool:
    """A folder that holds repositories would give answers about all of them at once."""
    if checkout_around(root):
        return False
    return is_home_or_root(root) or any(".git" in (*subfolders, *names) for _, subfolders, names in os.walk(root))
