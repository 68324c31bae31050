"""The files in which a snapshot stores its graph, whether that is one file or has parts."""

from collections.abc import Mapping
from functools import cached_property

from kg_action.extract.builder import Build
from kg_action.graph.parts import folder_of_parts, part_paths, possible_parts
from kg_action.snapshot.base import Snapshot


class StoredFiles:
    def __init__(self, snapshot: Snapshot, graph_path: str) -> None:
        self.snapshot = snapshot
        self.path = graph_path
        self.is_split = snapshot.settings.split

    @cached_property
    def content_ids(self) -> dict[str, str]:
        """This holds the graph, and whatever stands where its parts would."""
        wanted = part_paths(self.path) if self.is_split else []
        paths = sorted({self.path, *wanted, *possible_parts(self.path, self.snapshot.paths)})
        return {path: each for path, each in zip(paths, self.snapshot.content_ids(paths), strict=True) if each}

    @property
    def id(self) -> str | None:
        """This changes with any of the files, and with the form that the settings ask for."""
        return self._joined(self.content_ids) if self.content_ids else None

    @property
    def folder(self) -> str | None:
        """Return the folder of the parts, if there are any to stage or to remove."""
        return folder_of_parts(self.path) if self.is_split or self.content_ids.keys() - {self.path} else None

    @property
    def is_unmerged(self) -> bool:
        return self.path in self.snapshot.unmerged or bool(possible_parts(self.path, self.snapshot.unmerged))

    def read(self, path: str) -> bytes:
        return self.snapshot.read(path) or b""

    def accept_own(self, build: Build) -> dict[str, str]:
        """Return the content ids of the files that we would write, and spare later checks from assembling those."""
        own = build.file_ids(self.path)
        build.accept(self._joined(own))
        return own

    def _joined(self, content_ids: Mapping[str, str]) -> str:
        if not self.is_split and content_ids.keys() == {self.path}:
            return content_ids[self.path]
        return "x" + self.snapshot.blob_id(ascii((self.path, self.is_split, sorted(content_ids.items()))).encode())
