"""Decide whether the folder in the input `cache` can be believed.

A cache holds verdicts, so one that the commit supplies could call any graph fresh.
"""

import contextlib
import os
import re
from pathlib import Path

from kg_action.action.runner import Runner
from kg_action.action.workspace import Workspace
from kg_action.snapshot.project import Project, find_project

_CACHE_FILE = re.compile(r"cache-[^/]*\.sqlite[^/]*", re.IGNORECASE)  # With SQLite's journals.
# actions/cache saves a committed file with the rest, and restores it, untracked, after a later commit has dropped it.
# This file is saved too, and says that the folder's content is not ours.
_TAINT_MARK = "kg-action-untrusted"


def trusted_cache(folder: Path | None, project: Project, workspace: Workspace, runner: Runner) -> Path | None:
    """The folder, or None after a warning."""
    if folder is None:
        return None
    workspace.will_write(folder)
    if doubt := _doubt(folder, project):
        with contextlib.suppress(OSError):
            (folder / _TAINT_MARK).open("x").close()
        runner.annotate(
            "warning",
            f"The cache in {workspace.relative(folder)} was not used: {doubt}.",
            "Set the input `cache` to .git/kg-action, which no commit can supply.",
        )
        return None
    is_tainted = os.path.lexists(folder / _TAINT_MARK)
    try:
        for file in folder.iterdir() if folder.is_dir() else ():
            if _CACHE_FILE.fullmatch(file.name) and (is_tainted or file.is_symlink()):
                file.unlink()
        (folder / _TAINT_MARK).unlink(missing_ok=True)
    except OSError as error:
        runner.annotate("warning", f"The cache in {workspace.relative(folder)} was not used: {error.strerror}.")
        return None
    return folder


def _doubt(folder: Path, project: Project) -> str | None:
    holder = find_project(folder, may_be_absent=True)
    if holder.repository is None:
        return None if project.repository else "without git there is no telling whether the commit supplied it"
    if folder.is_relative_to(holder.repository.git_dir):
        return None
    tracked = holder.repository.records("ls-files", "-z", "--", f":(literal,icase){holder.prefix or '.'}")
    names = (path.rpartition("/")[2] for path in tracked)
    supplied = next((name for name in names if _CACHE_FILE.fullmatch(name) or name == _TAINT_MARK), None)
    return f"the commit holds {supplied} there" if supplied else None
