"""Spell commands so that they work when pasted into the user's own shell."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from kg_action.program import launcher
from kg_action.settings import SETTINGS_FILE
from kg_action.snapshot.git import as_operand
from kg_action.snapshot.project import Project


class Shell(NamedTuple):
    folder: Path  # Where the user stands. Git runs hooks from the top, wherever that is.
    environment: Mapping[str, str]

    def check(self, project: Project, *options: str) -> str:
        return shlex.join([*launcher(self.environment), "check", *self._location(project), *options])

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
