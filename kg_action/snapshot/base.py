"""What every snapshot offers. Symbolic links and submodules are never among its files."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

from kg_action.errors import UserError
from kg_action.settings import SETTINGS_FILE, Settings, parse_settings
from kg_action.snapshot.project import Project

REGULAR_FILE_MODE = "100"


class Snapshot(ABC):
    project: Project
    paths: list[str]  # Candidates: one may turn out to have no content id, as a deleted file does.
    unmerged: frozenset[str] = frozenset()  # In conflict, and so without content. Only the index has any.

    @abstractmethod
    def content_id(self, path: str) -> str | None:
        """The git blob id of what `read` returns, or None where there is no such file."""

    @abstractmethod
    def read_many(self, paths: Sequence[str]) -> Iterator[bytes]:
        """The bytes of files that have a content id, in order."""

    def read(self, path: str) -> bytes | None:
        return next(self.read_many([path])) if self.content_id(path) else None

    @cached_property
    def settings(self) -> Settings:
        self._require_merged([SETTINGS_FILE] if SETTINGS_FILE in self.unmerged else [])
        return parse_settings(self.read(SETTINGS_FILE))

    @cached_property
    def sources(self) -> dict[str, str]:
        """The content id of each Java file that the settings select, sorted by path."""
        self._require_merged(self.settings.select_sources(self.unmerged))
        paths = sorted(self.settings.select_sources(self.paths))
        return {path: content_id for path in paths if (content_id := self.content_id(path))}

    def blob_id(self, content: bytes) -> str:
        repository = self.project.repository
        digest = hashlib.new(repository.object_format if repository else "sha1", b"blob %d\0" % len(content))
        digest.update(content)
        return digest.hexdigest()

    def _require_merged(self, conflicted: list[str]) -> None:
        if conflicted:
            others = f" and {len(conflicted) - 1} more" if len(conflicted) > 1 else ""
            raise UserError(
                f"the merge conflict in {min(conflicted)}{others} is not resolved",
                "resolve and `git add` the sources first; the graph follows from them",
            )
