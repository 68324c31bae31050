"""The files on disk. In a repository git chooses them: tracked ones, and untracked ones that are not ignored."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from kg_action.errors import UserError
from kg_action.snapshot.base import REGULAR_FILE_MODE, Snapshot
from kg_action.snapshot.git import git_records, read_objects
from kg_action.snapshot.project import Project, Repository

_TYPE_CHANGED = "T"  # As when a file has taken the place of a tracked link.


class WorkTree(Snapshot):
    """A file's bytes and content id always belong together, even if it is saved again meanwhile."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._unchanged: dict[str, str] = {}  # Path -> the index's blob, which spares hashing the file.
        self._not_checked_out: dict[str, str] = {}  # Left out by a sparse checkout, yet part of every commit.
        self._loaded: dict[str, tuple[str, bytes] | None] = {}
        self._folder_is_real: dict[str, bool] = {"": True}
        self.paths = self._list_with_git(project.repository) if project.repository else _walk(project.root)

    def content_id(self, path: str) -> str | None:
        if blob := self._unchanged.get(path):
            return blob
        if path not in self._loaded:
            content = self._read_from_disk(path)
            self._loaded[path] = None if content is None else (self.blob_id(content), content)
        loaded = self._loaded[path]
        return loaded[0] if loaded else self._not_checked_out.get(path)

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes]:
        blobs = [self.content_id(path) or "" for path in paths]
        top = self.project.repository.top if self.project.repository else self.project.root
        in_git = [blob for path, blob in zip(paths, blobs, strict=True) if not self._loaded.get(path)]
        from_git = read_objects(top, in_git)
        for path in paths:
            loaded = self._loaded.get(path)
            yield loaded[1] if loaded else next(from_git)

    def _list_with_git(self, repository: Repository) -> list[str]:
        top, prefix = repository.top, self.project.prefix
        scope = ("--", f":(literal){prefix}") if prefix else ()
        records = git_records(top, "diff-files", "--name-status", "--ignore-submodules", "-z", *scope)
        changed = dict(zip(records[1::2], records[::2], strict=True))
        paths = git_records(top, "ls-files", "--others", "--exclude-standard", "-z", *scope)
        for record in git_records(top, "ls-files", "--stage", "-v", "-z", *scope):
            details, _, path = record.partition("\t")
            tag, mode, blob, _ = details.split(" ")
            if not mode.startswith(REGULAR_FILE_MODE) and changed.get(path) != _TYPE_CHANGED:
                continue
            paths.append(path)
            if tag == "H" and path not in changed:
                self._unchanged[path[len(prefix) :]] = blob
            elif tag in "Ss":
                self._not_checked_out[path[len(prefix) :]] = blob
        if not paths and prefix:
            # A folder that git ignores whole, such as unpacked sources, was named on purpose.
            return _walk(self.project.root)
        return [path[len(prefix) :] for path in dict.fromkeys(paths)]

    def _read_from_disk(self, path: str) -> bytes | None:
        if os.path.isabs(path):
            return None
        file = os.path.join(self.project.root, path)
        try:
            if not self._is_real_folder(path.rpartition("/")[0]) or not stat.S_ISREG(os.lstat(file).st_mode):
                return None
            with open(file, "rb") as stream:
                return stream.read()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UserError(f"cannot read {file}: {error.strerror}", "fix its permissions, or exclude it") from error

    def _is_real_folder(self, folder: str) -> bool:
        """A link anywhere along a path could lead out of the project."""
        if folder not in self._folder_is_real:
            location = self.project.root / folder
            self._folder_is_real[folder] = Path(os.path.realpath(location)) == location
        return self._folder_is_real[folder]


def _walk(root: Path) -> list[str]:
    paths = []
    for folder, subfolders, names in os.walk(root, onerror=_refuse_unreadable):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        relative = Path(folder).relative_to(root).as_posix()
        paths += [name if relative == "." else f"{relative}/{name}" for name in names]
    return paths


def _refuse_unreadable(error: OSError) -> None:
    """Skipping a folder in silence would give a graph that looks complete and is not."""
    if not isinstance(error, FileNotFoundError):
        raise UserError(f"cannot read {error.filename}: {error.strerror}", "fix its permissions") from error
