"""What every snapshot offers. Symbolic links and submodules are never among its files."""

import hashlib
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from kg_action.errors import UserError
from kg_action.graph.parts import part_paths
from kg_action.settings import SETTINGS_FILE, Settings, parse_settings
from kg_action.snapshot.conversions import Conversion, find_conversions
from kg_action.snapshot.disk import Disk
from kg_action.snapshot.inputs import LOMBOK_CONFIG, is_lombok_config
from kg_action.snapshot.limits import Unread, within_limit
from kg_action.snapshot.lombok_files import configs_above, imports_of
from kg_action.snapshot.project import Project

REGULAR_FILE_MODE = "100"
LINK_MODE = "120"


class Snapshot(ABC):
    project: Project
    paths: list[str]  # Candidates: one may turn out to have no content id, as a deleted file does.
    unmerged: frozenset[str] = frozenset()  # In conflict, and so without content. Only the index has any.
    _irregular: Sequence[str] = ()  # What is not known to be a regular file.

    @abstractmethod
    def content_ids(self, paths: Sequence[str]) -> list[str | None]:
        """For each path, a name for what `read_many` gives, usually the git blob id, or None if there is no file."""

    @abstractmethod
    def read_many(self, paths: Sequence[str]) -> Iterator[bytes | Unread]:
        """The real content of files that have a content id, in order."""

    @abstractmethod
    def is_link(self, path: str) -> bool: ...

    def content_id(self, path: str) -> str | None:
        return self.content_ids([path])[0]

    def conversions(self, paths: Sequence[str]) -> dict[str, Conversion]:
        return find_conversions(self.project, paths)

    def read(self, path: str) -> bytes | None:
        if not (content_id := self.content_id(path)):
            return None
        content = self.copy_on_disk(path, content_id) or next(self.read_many([path]))
        if isinstance(content, Unread):
            raise self.refusal(path, content)
        return content

    def read_others(self, paths: Sequence[str]) -> Iterator[bytes | Unread]:
        """Any files, whether or not they decide the graph. One that is missing is empty."""
        present = [path for path, content_id in zip(paths, self.content_ids(paths), strict=True) if content_id]
        contents = dict(zip(present, self._read_present_others(present), strict=True))
        return (contents.get(path, b"") for path in paths)

    def stamps(self, paths: Sequence[str]) -> list[str | None]:
        """Give each file a text that changes whenever what `read_others` gives does, and read as few as will do."""
        return self.content_ids(paths)

    @property
    def skipped(self) -> list[str]:
        """The nested repositories, and the links that may lead to Java files."""
        root = self.project.root
        suspects = (path.rstrip("/") for path in self._irregular)
        return sorted(
            {path for path in suspects if os.path.isdir(root / path) or (path.endswith(".java") and self.is_link(path))}
        )

    @property
    def link_targets(self) -> dict[str, str]:
        """Give each link the path that it leads to on disk. That too is from the project's root."""
        root = os.path.realpath(self.project.root)
        ends = ((path, os.path.realpath(os.path.join(root, path))) for path in self._irregular if self.is_link(path))
        return {path: os.path.relpath(end, root).replace(os.sep, "/") for path, end in ends}

    def copy_on_disk(self, path: str, content_id: str) -> bytes | None:
        """The file on disk if it holds that very content. Hashing it to be sure is quicker than asking git."""
        try:
            content = within_limit(path, self._disk.read(path) or b"")
        except OSError:
            return None
        return content if content and isinstance(content, bytes) and self.blob_id(content) == content_id else None

    def refusal(self, path: str, unread: Unread) -> UserError:
        return UserError(f"{self.project.prefix}{path} is {unread.cause}", unread.hint)

    @cached_property
    def settings(self) -> Settings:
        self._require_merged([SETTINGS_FILE] if SETTINGS_FILE in self.unmerged else [])
        if self.is_link(SETTINGS_FILE):
            raise self.refusal(SETTINGS_FILE, Unread("a symbolic link", "put a copy of the settings in its place"))
        return parse_settings(self.read(SETTINGS_FILE), self.project.root)

    @cached_property
    def sources(self) -> dict[str, str]:
        """The content id of each Java file that the settings select, sorted by path."""
        self._require_merged(self.settings.select_sources(self.unmerged))
        paths = sorted(self.settings.select_sources(self.paths))
        return {path: content_id for path, content_id in zip(paths, self.content_ids(paths), strict=True) if content_id}

    @cached_property
    def lombok_configs(self) -> dict[str, bytes]:
        return self.read_lombok_configs(lambda _: None)

    def read_lombok_configs(self, fetch: Callable[[list[str]], None]) -> dict[str, bytes]:
        """Read each lombok.config in or above the project, and what those import, by path from the repository's top.

        One that is missing is empty. `fetch` is told the content ids before they are read.
        """
        self._require_merged(list(filter(is_lombok_config, self.unmerged)))
        prefix = self.project.prefix
        files: dict[str, bytes] = {}
        likely = [path for path in self.paths if LOMBOK_CONFIG in path]  # A call for each path would slow the hook.
        wanted = {*configs_above(prefix), *(prefix + path for path in filter(is_lombok_config, likely))}
        while wanted:
            files |= dict.fromkeys(wanted, b"")
            inside = [path.removeprefix(prefix) for path in wanted if path.startswith(prefix)]
            outside = [path for path in wanted if not path.startswith(prefix)]
            for holder, paths in [(self, inside), *([(self.from_top(outside), outside)] if outside else [])]:
                # A file that git ignores is in no commit, so it must not count in the work tree either.
                listed = [path for path in paths if path in holder._listed]
                fetch(list(filter(None, holder.content_ids(listed))))
                files |= {holder.project.prefix + path: holder.read(path) or b"" for path in listed}
            wanted = {each for path in wanted for each in imports_of(path, files[path])} - files.keys()
        return dict(sorted(files.items()))

    def from_top(self, paths: Sequence[str]) -> "Snapshot":
        """Return a snapshot of these files of the whole repository, in the same state as this one."""
        return self

    def is_read_through(self, path: str, filter_name: str) -> bool:
        """Say whether a filtered file counts as a checkout has it, or only as git stores it.

        A filter may keep a source secret. The graph shows its names, so it must then be under the same filter.
        """
        return not path.endswith(".java") or self._filters_of_graph == {filter_name}

    def blob_id(self, *pieces: bytes) -> str:
        repository = self.project.repository
        digest = hashlib.new(repository.object_format if repository else "sha1", b"blob %d\0" % sum(map(len, pieces)))
        for piece in pieces:
            digest.update(piece)
        return digest.hexdigest()

    @cached_property
    def _filters_of_graph(self) -> set[str | None]:
        """`git add` obeys the attributes on disk, so those count as well as the snapshot's own."""
        paths = part_paths(self.settings.graph) if self.settings.split else [self.settings.graph]
        both = (self.conversions(paths), find_conversions(self.project, paths))
        return {conversions.get(path, Conversion()).filter for conversions in both for path in paths}

    def _read_present_others(self, paths: Sequence[str]) -> Iterator[bytes | Unread]:
        return self.read_many(paths)

    def _made_up_id(self, *parts: str) -> str:
        """A content id that is no file's blob id, for content that depends on more than one blob's bytes."""
        return "x" + self.blob_id("\0".join(parts).encode("utf-8", "surrogateescape"))

    @cached_property
    def _listed(self) -> set[str]:
        return set(self.paths)

    @cached_property
    def _disk(self) -> Disk:
        return Disk(self.project.root)

    def _require_merged(self, conflicted: list[str]) -> None:
        if conflicted:
            others = f" and {len(conflicted) - 1} more" if len(conflicted) > 1 else ""
            raise UserError(
                f"the merge conflict in {min(conflicted)}{others} is not resolved",
                "resolve and `git add` the sources first; the graph follows from them",
            )
