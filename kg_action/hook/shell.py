"""Spell commands so that they work when pasted into the user's own shell."""

import os
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.git import as_operand
from kg_action.snapshot.project import Project

_PROGRAM = "kg-action"
# These put the tool on PATH for one run only: the user's shell does not have it.
_LENDERS = ("PRE_COMMIT", "UV")


class Shell(NamedTuple):
    folder: Path  # Where the user stands. Git runs hooks from the top, wherever that is.
    environment: Mapping[str, str]

    def check(self, project: Project, *options: str) -> str:
        return shlex.join([*self._launcher(), "check", *self._location(project), *options])

    def git(self, project: Project, *arguments: str) -> str:
        location = self._location(project)
        return shlex.join(["git", *(["-C", *location] if location else []), *arguments])

    def _location(self, project: Project) -> list[str]:
        is_default = not project.prefix or (project.root / SETTINGS_FILE).is_file()
        if self.folder == project.root and is_default:
            return []
        if project.repository and self.folder.is_relative_to(project.repository.top):
            return [as_operand(Path(os.path.relpath(project.root, self.folder)).as_posix())]
        return [project.root.as_posix()]

    def _launcher(self) -> list[str]:
        script = installed_script()
        if script is None:
            return [Path(sys.executable).as_posix(), "-P", "-m", "kg_action"]
        on_path = shutil.which(_PROGRAM, path=self.environment.get("PATH"))
        lent = any(name in self.environment for name in _LENDERS)
        return [_PROGRAM if on_path and not lent and script.samefile(on_path) else script.as_posix()]


def installed_script() -> Path | None:
    """The `kg-action` program of the running installation."""
    started_as = Path(sys.argv[0]).absolute()
    folder = started_as.parent if started_as.stem == _PROGRAM else Path(sys.executable).parent
    script = folder / (f"{_PROGRAM}.exe" if os.name == "nt" else _PROGRAM)
    return script if script.is_file() else None
