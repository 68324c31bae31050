"""The folder that the runner shares with the container: stay inside it, and leave nothing there to root."""

import contextlib
import os
import sys
from pathlib import Path

from kg_action.errors import UserError


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._written: list[Path] = []

    def locate(self, value: str, origin: str) -> Path:
        """A pull request can commit a link that leads anywhere, so the place is judged after following links."""
        hint = "give a path relative to the workspace"
        try:
            path = (self.root / value).resolve()
            path.exists()
        except (OSError, RuntimeError, ValueError) as error:
            raise UserError(f"{origin} is not a usable path: {value!r}", hint) from error
        if not path.is_relative_to(self.root):
            raise UserError(f"{origin} leads outside the workspace: {value!r}", hint)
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
        if sys.platform == "win32" or os.geteuid() != 0:
            return
        owner = self.root.stat()
        for top in self._written:
            for path in (top, *(() if top.is_symlink() else top.rglob("*"))):
                with contextlib.suppress(OSError):  # Never written, or on a file system without owners.
                    os.lchown(path, owner.st_uid, owner.st_gid)
