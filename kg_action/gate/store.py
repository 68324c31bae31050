"""The one way in which the graph reaches the disk."""

import shlex
from pathlib import Path

from kg_action.errors import UserError
from kg_action.files import write_atomically
from kg_action.gate.attributes import LFS_POINTER
from kg_action.gate.verdict import judge_content, written_by_newer_tool
from kg_action.graph.reader import ForeignFile, is_ours
from kg_action.indexer.builder import Build
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.limits import refusal_by_size


class NewerGraph(UserError):
    def __init__(self, name: str, cause: str, target: Path, build: Build) -> None:
        overwrite = shlex.join(["kg-action", "extract", str(build.project.root), f"--out={target}", "--force"])
        super().__init__(
            f"version skew: {name} {cause}, so it was left as it is",
            f"upgrade kg-action; to go back to this release on purpose, run `{overwrite}`",
        )


def write_graph(target: Path, build: Build, *, force: bool = False) -> bool:
    """Write atomically, and say whether the file changed. Only `force` replaces a foreign file or a newer graph."""
    if not needs_writing(target, build, force=force):
        return False
    write_atomically(target, *build.pieces())
    return True


def needs_writing(target: Path, build: Build, *, force: bool = False) -> bool:
    """What `write_graph` would answer or raise, without the write."""
    refuse_links(target)
    existing = read_existing(target)
    if existing is None:
        return True
    if len(existing) == build.size and existing == build.text():
        return False
    if force:
        return True
    if existing.startswith(LFS_POINTER):
        raise UserError(f"{target} is a pointer to a file in Git LFS", "run `git lfs pull`, then run again")
    if not is_ours(existing):
        raise ForeignFile(str(target))
    if cause := written_by_newer_tool(existing):
        if judge_content(existing, build, str(target)).fresh:
            return False
        raise NewerGraph(str(target), cause, target, build)
    return True


def refuse_links(target: Path) -> None:
    """A repository can hold a link that leads anywhere. Links above the project, such as /tmp, are the user's own."""
    target = target.absolute()
    for path in (target, *target.parents):
        if path.is_symlink() and (path == target or any(map(_is_project, path.parents))):
            raise UserError(
                f"will not write {target}: {path} is a symbolic link", "remove the link, or use a real path"
            )


def _is_project(folder: Path) -> bool:
    return (folder / ".git").exists() or (folder / SETTINGS_FILE).exists()


def read_existing(target: Path) -> bytes | None:
    try:
        if target.exists() and not target.is_file():
            raise UserError(f"will not write {target}: it is not a regular file", "give the graph a file's path")
        if refusal := refusal_by_size("", target.stat().st_size):
            raise UserError(f"{target} is {refusal.cause}", refusal.hint)
        return target.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UserError(f"cannot read {target}: {error.strerror}", "check the path and its permissions") from error
