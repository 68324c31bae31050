"""The one way in which the graph reaches the disk."""

import contextlib
import shlex
from pathlib import Path
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.extract.builder import Build
from kg_action.files import write_atomically
from kg_action.gate.attributes import LFS_POINTER
from kg_action.gate.verdict import judge_content, written_by_newer_tool
from kg_action.graph.parts import folder_of_parts, part_paths
from kg_action.graph.reader import ForeignFile, has_our_mark, is_ours
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.limits import refusal_by_size


class NewerGraph(UserError):
    def __init__(self, name: str, cause: str, target: Path, build: Build) -> None:
        overwrite = shlex.join(["kg-action", "extract", str(build.project.root), f"--out={target}", "--force"])
        super().__init__(
            f"version skew: {name} {cause}, so it was left as it is",
            f"upgrade kg-action; to go back to this release on purpose, run `{overwrite}`",
        )


class Rewrite(NamedTuple):
    written: dict[Path, list[bytes]]
    removed: list[Path]

    @property
    def paths(self) -> list[Path]:
        return [*self.written, *self.removed]

    def apply(self) -> None:
        """Each file is written atomically. Until all are, the graph is stale, because the gate looks at every one."""
        for path, pieces in self.written.items():
            write_atomically(path, *pieces)
        for path in self.removed:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise UserError(f"cannot remove {path}: {error.strerror}", "check the folder's permissions") from error
        for path in self.removed[:1]:
            with contextlib.suppress(OSError):  # It may hold other files.
                path.parent.rmdir()


def write_graph(target: Path, build: Build, *, force: bool = False) -> bool:
    """Say whether any file changed. Only `force` replaces a foreign file or a newer graph."""
    rewrite = plan_rewrite(target, build, force=force)
    rewrite.apply()
    return bool(rewrite.paths)


def plan_rewrite(target: Path, build: Build, *, force: bool = False) -> Rewrite:
    """Whatever is refused is refused here, before anything is written."""
    wanted = {target.parent / name: pieces for name, pieces in build.files(target.name).items()}
    folder = target.parent / folder_of_parts(target.name)
    refuse_links(target)
    if len(wanted) > 1:
        refuse_links(folder)
    written = {}
    for path, pieces in wanted.items():
        if path.is_symlink():
            refuse_links(path)
        existing = read_existing(path)
        if existing is not None and len(existing) == sum(map(len, pieces)) and existing == b"".join(pieces):
            continue
        if existing is None or force or _may_replace(path, existing, build):
            written[path] = pieces
    others = [] if folder.is_symlink() else [path for path in sorted(folder.glob("*.json")) if path not in wanted]
    return Rewrite(written, _ours_among(others))


def plan_deletion(target: Path) -> Rewrite:
    refuse_links(target)
    parts = [target.parent / name for name in part_paths(target.name)]
    return Rewrite({}, _ours_among([*(() if parts[0].parent.is_symlink() else parts), target]))


def _ours_among(paths: list[Path]) -> list[Path]:
    regular = (path for path in paths if path.is_file() and not path.is_symlink())
    return [path for path in regular if has_our_mark(read_existing(path) or b"")]


def _may_replace(path: Path, existing: bytes, build: Build) -> bool:
    if existing.startswith(LFS_POINTER):
        raise UserError(f"{path} is a pointer to a file in Git LFS", "run `git lfs pull`, then run again")
    if not is_ours(existing):
        raise ForeignFile(str(path))
    if cause := written_by_newer_tool(existing):
        if judge_content(existing, build, str(path)).fresh:
            return False
        raise NewerGraph(str(path), cause, path, build)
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


def largest_file(build: Build) -> int:
    return max(sum(map(len, pieces)) for pieces in build.files("").values())
