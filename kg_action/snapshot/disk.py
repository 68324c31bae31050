"""Read a project's files from the disk, never through a link and never far past a limit."""

import ntpath
import os
import stat
from pathlib import Path

from kg_action.snapshot.limits import Unread, refusal_before_reading


class Disk:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder_is_real: dict[str, bool] = {"": True}

    def read(self, path: str, *, is_searched: bool = False) -> bytes | Unread | None:
        """None where there is no regular file. Raises OSError."""
        if os.path.isabs(path) or not self._is_real_folder(path.rpartition("/")[0]):
            return None
        file = openable(os.path.join(self._root, path))
        try:
            found = os.lstat(file)
            if not stat.S_ISREG(found.st_mode):
                return None
            if refusal := refusal_before_reading(path, found.st_size, is_searched=is_searched):
                return refusal
            with open(file, "rb", buffering=0) as stream:
                return stream.read()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _is_real_folder(self, folder: str) -> bool:
        """A link anywhere along a path could lead out of the project."""
        if folder not in self._folder_is_real:
            parent, _, name = folder.rpartition("/")
            location = os.path.join(self._root, folder)
            if os.name == "nt":  # There a junction leads elsewhere too, and is no link.
                self._folder_is_real[folder] = Path(os.path.realpath(location)) == Path(location)
            else:
                self._folder_is_real[folder] = (
                    name != ".." and self._is_real_folder(parent) and not os.path.islink(location)
                )
        return self._folder_is_real[folder]


def openable(path: str) -> str:
    """Windows reports a path of over 260 characters as missing, unless it is written in the extended form."""
    return extended_form(path) if os.name == "nt" else path


def extended_form(path: str) -> str:
    path = ntpath.normpath(path)
    if path.startswith("\\\\?\\"):
        return path
    return "\\\\?\\UNC" + path[1:] if path.startswith("\\\\") else "\\\\?\\" + path
