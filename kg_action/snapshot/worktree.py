"""The files on disk. In a repository git chooses them: tracked ones, and untracked ones that are not ignored."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kg_action.errors import UserError
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.base import REGULAR_FILE_MODE, Snapshot
from kg_action.snapshot.conversions import hidden_by, in_utf8, is_scrambled
from kg_action.snapshot.disk import is_inside, openable
from kg_action.snapshot.limits import Unread
from kg_action.snapshot.project import Project, Repository
from kg_action.snapshot.stored import Stored

_TYPE_CHANGED = "T"  # As when a file has taken the place of a tracked link.


class WorkTree(Snapshot):
    """A file's bytes and content id always belong together, even if it is saved again meanwhile.

    A source that this machine cannot read is an error, since the graph would silently lack it. With `tolerant` it is
    merely unread, which suits answers that name what they have not seen.
    """

    def __init__(self, project: Project, *, tolerant: bool = False) -> None:
        self.project = project
        self._tolerant = tolerant
        self._unchanged: set[str] = set()  # The index's blob stands in for each of these, which spares hashing it.
        self._in_git: Stored | None = None  # Those, and what a sparse checkout leaves out.
        self._on_disk: dict[str, tuple[str, bytes | Unread] | None] = {}  # Id and content; None defers to git.
        self.paths = self._list_with_git(project.repository) if project.repository else _walk(project.root)

    def content_id(self, path: str) -> str | None:
        self._look_at([path])
        if loaded := self._on_disk[path]:
            return loaded[0]
        return self._in_git.content_id(path) if self._in_git else None

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | Unread]:
        self._look_at(paths)
        in_git = [path for path in paths if not self._on_disk[path]]
        from_git = self._in_git.read_many(in_git) if self._in_git else iter(())
        for path in paths:
            loaded = self._on_disk[path]
            yield loaded[1] if loaded else next(from_git)

    def is_link(self, path: str) -> bool:
        return os.path.islink(self.project.root / path)

    def _list_with_git(self, repository: Repository) -> list[str]:
        prefix = self.project.prefix
        scope = ("--", f":(literal){prefix}") if prefix else ()
        records = repository.records("diff-files", "--name-status", "--ignore-submodules", "-z", *scope)
        changed = dict(zip(records[1::2], records[::2], strict=True))
        paths = repository.records("ls-files", "--others", "--exclude-standard", "-z", *scope)
        blobs = {}
        for record in repository.records("ls-files", "--stage", "-v", "-z", *scope):
            details, _, path = record.partition("\t")
            tag, mode, blob, _ = details.split(" ")
            if not mode.startswith(REGULAR_FILE_MODE) and changed.get(path) != _TYPE_CHANGED:
                continue
            paths.append(path)
            if tag == "H" and path not in changed:
                self._unchanged.add(path[len(prefix) :])
                blobs[path] = blob
            elif tag in "Ss":
                blobs[path] = blob
        if not paths and prefix:
            # A folder that git ignores whole, such as unpacked sources, was named on purpose.
            return _walk(self.project.root)
        self._in_git = Stored(self.project, repository, blobs)
        return [path[len(prefix) :] for path in dict.fromkeys(paths)]

    def _content_ids(self, paths: Sequence[str]) -> Iterable[str | None]:
        self._look_at(paths)
        return map(self.content_id, paths)

    def _look_at(self, paths: Sequence[str]) -> None:
        """Load the files for which git's blob cannot stand in. Asking git about many costs no more than about one."""
        new = [path for path in paths if path not in self._on_disk]
        if not new:
            return
        conversions = self.conversions([path for path in new if is_inside(path)])
        filters = {path: name for path, (name, _) in conversions.items() if name}
        contents = {path: self._read(path) for path in new if path not in self._unchanged or path in filters}
        files = {path: content for path, content in contents.items() if isinstance(content, bytes)}
        for encoding in {conversion.encoding for conversion in conversions.values() if conversion.encoding}:
            # The graph is left alone, since we always write it as UTF-8.
            inputs = (path for path in files.keys() & conversions.keys() if path.endswith((".java", SETTINGS_FILE)))
            if recoded := [path for path in inputs if conversions[path].encoding == encoding]:
                for path, content in zip(recoded, in_utf8(encoding, [files[path] for path in recoded]), strict=True):
                    contents[path] = self._unreadable(path, content) if isinstance(content, Unread) else content
        for path in new:
            found = contents.get(path)
            if path in filters and isinstance(found, bytes) and is_scrambled(path, found):
                found = self._unreadable(path, hidden_by(filters[path]))
            self._on_disk[path] = None if found is None else (self._id_of(found), found)

    def _read(self, path: str) -> bytes | Unread | None:
        try:
            return self._disk.read(path)
        except OSError as error:
            return self._unreadable(path, Unread(f"unreadable: {error.strerror}", "fix its permissions, or exclude it"))

    def _unreadable(self, path: str, unread: Unread) -> Unread:
        if not self._tolerant:
            raise self.refusal(path, unread)
        return unread

    def _id_of(self, content: bytes | Unread) -> str:
        return self._made_up_id(*content) if isinstance(content, Unread) else self.blob_id(content)


def _walk(root: Path) -> list[str]:
    paths = []
    top = openable(str(root))
    for folder, subfolders, names in os.walk(top, onerror=_refuse_unreadable):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        relative = Path(folder).relative_to(top).as_posix()
        paths += [name if relative == "." else f"{relative}/{name}" for name in names]
    return paths


def _refuse_unreadable(error: OSError) -> None:
    """Skipping a folder in silence would give a graph that looks complete and is not."""
    if not isinstance(error, FileNotFoundError):
        raise UserError(f"cannot read {error.filename}: {error.strerror}", "fix its permissions") from error
