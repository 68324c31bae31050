"""The folder that the runner shares with the container: stay inside it, and leave nothing there to root."""

import contextlib
import os
import sys
from pathlib import Path

from kg_action.errors import UserError
from kg_action.files import from_root


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self._written: list[Path] = []

    def locate(self, value: str, origin: str) -> Path:
        """A pull request can commit a link that leads anywhere, `.git/config` included, so none is followed."""
        hint = "give a path relative to the workspace"
        if "\0" in value:
            raise UserError(f"{origin} is not a usable path: {value!r}", hint)
        written = self.root / from_root(value, self.root)
        path = Path(os.path.normpath(written))
        if not path.is_relative_to(self.root) or not Path(os.path.realpath(written)).is_relative_to(self.root):
            raise UserError(f"{origin} leads outside the workspace: {value!r}", hint)
        inside = (each for each in (path, *path.parents) if each.is_relative_to(self.root))
        try:
            link = next(filter(Path.is_symlink, inside), None)
        except OSError as error:
            raise UserError(f"{origin} is not a usable path: {value!r}", hint) from error
        if link:
            raise UserError(
                f"{origin} goes through the symbolic link {self.relative(link)}",
                "give the real path, or remove the link",
            )
        return path

    def relative(self, path: Path) -> str:
        """The path as later steps can use it: the workspace has another name outside the container."""
        return path.relative_to(self.root).as_posix()

    def will_write(self, path: Path) -> None:
        """Note a file or folder for `hand_back`, with the folders that writing it will create."""
        while not path.parent.exists():
            path = path.parent
        self._written.append(path)

    def hand_back(self) -> None:
        """The container runs as root, and what root leaves behind breaks a self-hosted runner's next checkout."""
        if sys.platform == "win32" or os.geteuid() != 0 or not self._written:
            return
        owner = self.root.stat()
        for top in self._written:
            for path in (top, *(() if top.is_symlink() else top.rglob("*"))):
                with contextlib.suppress(OSError):  # Never written, or on a file system without owners.
                    os.lchown(path, owner.st_uid, owner.st_gid)
