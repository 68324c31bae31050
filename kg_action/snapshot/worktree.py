"""The files on disk. In a repository git chooses them: tracked ones, and untracked ones that are not ignored."""

import copy
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from kg_action.errors import UserError
from kg_action.snapshot.base import REGULAR_FILE_MODE, Snapshot
from kg_action.snapshot.conversions import Conversion, hidden_by, in_utf8, is_scrambled, kept_out_by, stored_forms
from kg_action.snapshot.disk import openable
from kg_action.snapshot.git import GitError
from kg_action.snapshot.inputs import is_input
from kg_action.snapshot.limits import Unread, within_limit
from kg_action.snapshot.project import Project, Repository
from kg_action.snapshot.stored import Stored

_TYPE_CHANGED = "T"  # As when a file has taken the place of a tracked link.


class WorkTree(Snapshot):
    """A file's bytes and content id always belong together, even if it is saved again meanwhile.

    A source that this machine cannot read is an error, since the graph would silently lack it. With `tolerant` it is
    merely unread, which suits answers that name what they have not seen. `only` limits the listing to those paths.
    """

    def __init__(self, project: Project, *, tolerant: bool = False, only: Sequence[str] = ()) -> None:
        self.project = project
        self._tolerant = tolerant
        self._unchanged: dict[str, str] = {}  # The index's blob stands in for each of these, which spares hashing it.
        self._in_git: Stored | None = None  # Those, and what a sparse checkout leaves out.
        self._looked_at: set[str] = set()
        self._on_disk: dict[str, tuple[str, bytes | Unread]] = {}  # The id and content of what git does not supply.
        self._irregular: list[str] = []
        self.paths = self._list_with_git(project.repository, only) if project.repository else self._walk()

    def after_edits_to(self, paths: Sequence[str]) -> "WorkTree":
        """Return the tree as it is now, given that nothing but the text of these files has changed."""
        tree, edited = copy.copy(self), set(paths)
        tree._unchanged, tree._looked_at = self._unchanged.copy(), self._looked_at - edited
        for path in edited:
            tree._unchanged.pop(path, None)
        tree._on_disk = {path: loaded for path, loaded in self._on_disk.items() if path not in edited}
        del tree.sources
        return tree

    def content_ids(self, paths: Sequence[str]) -> list[str | None]:
        self._look_at(paths)
        in_git = self._in_git.content_ids(paths) if self._in_git else [None] * len(paths)
        loaded = map(self._on_disk.get, paths)
        return [on_disk[0] if on_disk else blob for on_disk, blob in zip(loaded, in_git, strict=True)]

    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | Unread]:
        self._look_at(paths)
        in_git = [path for path in paths if path not in self._on_disk]
        from_git = self._in_git.read_many(in_git) if self._in_git else iter(())
        for path in paths:
            loaded = self._on_disk.get(path)
            yield loaded[1] if loaded else next(from_git)

    def is_link(self, path: str) -> bool:
        return os.path.islink(self.project.root / path)

    def read_others(self, paths: Sequence[str]) -> Iterator[bytes | Unread]:
        """These come from the disk as it is now, because a server does not watch them all."""
        for path in paths:
            try:
                yield within_limit(path, self._disk.read(path, is_searched=True) or b"", is_searched=True)
            except OSError as error:
                yield _not_permitted(error)

    def stamps(self, paths: Sequence[str]) -> list[str | None]:
        changed = [path for path in paths if path not in self._unchanged]
        found: dict[str, str | None] = {
            path: content.cause if isinstance(content, Unread) else self.blob_id(content)
            for path, content in zip(changed, self.read_others(changed), strict=True)
        }
        return [found.get(path) or self._unchanged[path] for path in paths]

    def from_top(self, paths: Sequence[str]) -> Snapshot:
        return WorkTree(self.project.whole, tolerant=self._tolerant, only=paths)

    def _list_with_git(self, repository: Repository, only: Sequence[str]) -> list[str]:
        from concurrent.futures import ThreadPoolExecutor  # The hook imports this module, and lists no work tree.

        prefix = self.project.prefix
        scope = ["--", *(f":(literal){prefix}{path}" for path in only or [""] if prefix + path)]
        listings = (
            ("diff-files", "--name-status", "--ignore-submodules"),
            ("ls-files", "--others", "--exclude-standard"),
            ("ls-files", "--stage", "-v"),
        )
        with ThreadPoolExecutor() as pool:  # Two of these visit every file, and every question waits for them.
            records, paths, staged = pool.map(lambda listing: repository.records(*listing, "-z", *scope), listings)
        changed = dict(zip(records[1::2], records[::2], strict=True))
        self._irregular = [path[len(prefix) :] for path in (*paths, *changed)]
        blobs = {}
        for record in staged:
            details, _, path = record.partition("\t")
            tag, mode, blob, _ = details.split(" ")
            if not mode.startswith(REGULAR_FILE_MODE) and changed.get(path) != _TYPE_CHANGED:
                self._irregular.append(path[len(prefix) :])
                continue
            paths.append(path)
            if tag == "H" and path not in changed:
                blobs[path] = self._unchanged[path[len(prefix) :]] = blob
            elif tag in "Ss":
                blobs[path] = blob
        if not paths and prefix:
            # A folder that git ignores whole, such as unpacked sources, was named on purpose.
            return self._walk()
        self._in_git = Stored(self.project, repository, blobs, owner=self)
        return [path[len(prefix) :] for path in dict.fromkeys(paths)]

    def _walk(self) -> list[str]:
        paths = []
        top = openable(str(self.project.root))
        for folder, subfolders, names in os.walk(top, onerror=_refuse_unreadable):
            subfolders[:] = [name for name in subfolders if name != ".git"]
            prefix = f"{Path(folder).relative_to(top).as_posix()}/".removeprefix("./")
            paths += [prefix + name for name in names]
            self._irregular += [prefix + name for name in subfolders if os.path.islink(os.path.join(folder, name))]
        self._irregular += paths
        return paths

    def _look_at(self, paths: Sequence[str]) -> None:
        """Load the files for which git's blob cannot stand in. Asking git about many costs no more than about one."""
        new = [path for path in paths if path not in self._looked_at]
        contents = {path: self._read(path) for path in new if path not in self._unchanged}
        conversions = self.conversions([path for path in new if contents.get(path, b"") is not None])
        filters = {path: name for path, (name, _) in conversions.items() if name}
        as_stored = {path: name for path, name in filters.items() if not self.is_read_through(path, name)}
        self._load_as_stored({path: name for path, name in as_stored.items() if isinstance(contents.get(path), bytes)})
        contents |= {path: self._read(path) for path in filters if path not in contents and path not in as_stored}
        contents = {path: content for path, content in contents.items() if path not in self._on_disk}
        contents |= self._recoded(contents, conversions)
        for path, content in contents.items():
            if path in filters and isinstance(content, bytes) and is_scrambled(path, content):
                content = self._unreadable(path, hidden_by(filters[path]))
            if content is not None:
                self._load(path, content)
        self._looked_at.update(new)

    def _load(self, path: str, content: bytes | Unread) -> None:
        content = within_limit(path, content)
        self._on_disk[path] = (
            self._made_up_id(*content) if isinstance(content, Unread) else self.blob_id(content),
            content,
        )

    def _load_as_stored(self, filters: dict[str, str]) -> None:
        try:
            stored = stored_forms(self.project, list(filters)) if filters else []
        except GitError as error:
            for path, name in filters.items():
                cause = f"under the git filter `{name}`, and {error.message}"
                self._load(path, self._unreadable(path, Unread(cause, "unlock or set up the filter, or exclude it")))
            return
        for (path, name), content in zip(filters.items(), stored, strict=True):
            if is_scrambled(path, content):
                self._on_disk[path] = self.blob_id(content), kept_out_by(name)
            else:
                self._load(path, content)

    def _recoded(
        self, contents: dict[str, bytes | Unread | None], conversions: dict[str, Conversion]
    ) -> Iterator[tuple[str, bytes | Unread]]:
        """The graph is left alone, since we always write it as UTF-8."""
        by_encoding: dict[str, dict[str, bytes]] = {}
        for path, (_, encoding) in conversions.items():
            if encoding and is_input(path) and isinstance(found := contents.get(path), bytes):
                by_encoding.setdefault(encoding, {})[path] = found
        for encoding, files in by_encoding.items():
            for path, content in zip(files, in_utf8(encoding, list(files.values())), strict=True):
                yield path, self._unreadable(path, content) if isinstance(content, Unread) else content

    def _read(self, path: str) -> bytes | Unread | None:
        try:
            return self._disk.read(path)
        except OSError as error:
            return self._unreadable(path, _not_permitted(error))

    def _unreadable(self, path: str, unread: Unread) -> Unread:
        if not self._tolerant:
            raise self.refusal(path, unread)
        return unread


def _not_permitted(error: OSError) -> Unread:
    return Unread(f"unreadable: {error.strerror}", "fix its permissions, or exclude it")


def _refuse_unreadable(error: OSError) -> None:
    """Skipping a folder in silence would give a graph that looks complete and is not."""
    if not isinstance(error, FileNotFoundError):
        raise UserError(f"cannot read {error.filename}: {error.strerror}", "fix its permissions") from error
