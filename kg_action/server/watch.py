"""Notice any change that could alter the graph, far more quickly than git could be asked.

A watch may report a change where there was none.
"""

import os
import stat
import time
from collections import defaultdict
from collections.abc import Iterable
from itertools import compress
from operator import ne
from pathlib import Path

from kg_action.project.inputs import is_build_file
from kg_action.server.git_set_up import set_up_files
from kg_action.server.notifier import Notifier, open_notifier
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.disk import openable
from kg_action.snapshot.inputs import is_code, is_input, is_resource
from kg_action.snapshot.project import Project, Repository

Signature = tuple[int, int, int, int, int] | None  # Two times, the size, the inode and a file's links.

# File systems stamp with a clock that ticks this rarely, so a second edit within one tick looks like none.
_FINE_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_100_000_000
_INODE = 3
_CAN_OPEN_FOLDERS = os.stat in os.supports_dir_fd


def is_watched(path: str) -> bool:
    return is_input(path) or is_code(path) or is_resource(path) or is_build_file(path)


class Watch:
    """Make one just before reading the files, so that an edit during the read counts as a change."""

    def __init__(self) -> None:
        self._started = time.time_ns()
        self._signatures: dict[str, dict[str, Signature]] = defaultdict(dict)  # By folder, then name.
        self._listings: dict[str, int] = {}  # Each folder of the project has a hash of the names in it.
        self._changed: set[tuple[str, str]] = set()  # Each is a folder and a name.
        self._notifier: Notifier | None = None
        self._notified: set[str] = set()  # The folders for which the notifier's silence is enough.

    def changed(self) -> bool:
        # Looking at every file of a large repository takes tens of milliseconds, and asking the notifier none.
        stirred = self._notifier.stirred_folders() if self._notifier else set()
        around = map(os.path.dirname, stirred)  # A folder's own signature is kept with the one that holds it.
        for folder in (self._signatures.keys() - self._notified) | self._signatures.keys() & {*stirred, *around}:
            known = self._signatures[folder]
            if (now := _signatures(folder, known)) != list(known.values()):
                self._changed.update((folder, name) for name in compress(known, map(ne, now, known.values())))
        return bool(self._changed)

    def take_edits(self) -> list[str] | None:
        """If only the text of code has changed, return those and go on watching. Else this watch is spent."""
        changed, self._changed, self._started = self._changed, set(), time.time_ns()
        edited = []
        for folder, name in changed:
            path, before = os.path.join(folder, name), self._signatures[folder].pop(name)
            self.add([path])
            if not (before and (now := self._signatures[folder][name])):
                return None
            if is_code(name) and before[-1] and now[-1]:
                edited.append(path)
            # An editor may save by way of another file, which changes the folder's times and leaves its names.
            elif before[_INODE] != now[_INODE] or not self._has_same_names(path):
                return None
        return edited

    def add(self, paths: Iterable[str | Path]) -> None:
        """A path need not exist: its arrival is then the change."""
        new = defaultdict(list)
        for path in paths:
            folder, name = os.path.split(path)
            if name not in self._signatures.get(folder, ()):
                new[folder].append(name)
        for folder, names in new.items():
            signatures = _signatures(folder, names)
            self._signatures[folder].update(zip(names, signatures, strict=True))
            self._changed.update((folder, name) for name in compress(names, map(self._is_too_recent, signatures)))
            if any(signature and signature[-1] > 1 for signature in signatures):
                self._notified.discard(folder)  # A hard link lets a file be written from another folder.

    def add_project(self, project: Project) -> None:
        """The code and XML files, the folders in which one could appear, and all that decides which of them count."""
        ignored: set[str] = set()
        paths = [str(project.root / SETTINGS_FILE)]
        self.add(set_up_files(project))
        if project.repository:
            ignored = _ignored_folders(project.repository)
        if any(str(folder) in ignored for folder in (project.root, *project.root.parents)):
            ignored = set()  # The project itself is ignored, and then all its files count.
        folders = []
        for folder, subfolders, names in os.walk(project.root):
            folders.append(folder)
            self._listings[folder] = _listing(subfolders, names)
            if project.repository and folder != str(project.root) and ".git" in (*subfolders, *names):
                subfolders.clear()
                continue
            subfolders[:] = [
                name for name in subfolders if name != ".git" and os.path.join(folder, name) not in ignored
            ]
            paths += [
                os.path.join(folder, name)
                for name in names
                if is_watched(name) or name in (".gitignore", ".gitattributes")
            ]
        notifier = open_notifier(project.root)
        if notifier and all(map(notifier.watch, folders)):
            self._notifier, self._notified = notifier, set(folders)
        self.add(folders + paths)

    def _has_same_names(self, folder: str) -> bool:
        found = next(os.walk(folder), None)
        return found is not None and self._listings.get(folder) == _listing(*found[1:])

    def _is_too_recent(self, signature: Signature) -> bool:
        if signature is None:
            return False
        now = time.time_ns()
        for stamp in signature[:2]:
            tick = _FINE_TICK_NS if stamp % 10**9 else _COARSE_TICK_NS
            if self._started - tick <= stamp <= now + tick:
                return True
        return False


def _listing(subfolders: Iterable[str], names: Iterable[str]) -> int:
    return hash((frozenset(subfolders), frozenset(names)))


def _signatures(folder: str, names: Iterable[str]) -> list[Signature]:
    # Looking names up in an open folder spares the system a walk down a deep path for each.
    try:
        handle = os.open(folder or ".", os.O_RDONLY | os.O_DIRECTORY) if _CAN_OPEN_FOLDERS else None
    except OSError:
        handle = None
    signatures: list[Signature] = []
    for name in names:
        try:
            found = os.stat(
                openable(os.path.join(folder, name)) if handle is None else name, dir_fd=handle, follow_symlinks=False
            )
            links = found.st_nlink if stat.S_ISREG(found.st_mode) else 0
            signatures.append((found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino, links))
        except OSError:
            signatures.append(None)
    if handle is not None:
        os.close(handle)
    return signatures


def _ignored_folders(repository: Repository) -> set[str]:
    """Only those that a pattern matches. A folder that merely holds nothing but ignored files may gain a source."""
    options = ("--porcelain", "-z", "--ignored=matching", "--untracked-files=all", "--ignore-submodules")
    records = repository.records("--no-optional-locks", "status", *options)
    return {str(repository.top / record[3:]) for record in records if record.startswith("!! ") and record.endswith("/")}
