"""The text of the files that a graph was built from. Nothing but a snapshot's own sources can be read through it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from kg_action.java.syntax.decoding import decode_source
from kg_action.snapshot.base import Snapshot

_OTHER_LANGUAGES = {"kt": "Kotlin", "groovy": "Groovy", "scala": "Scala"}


class Sources:
    def __init__(self, snapshot: Snapshot, previous: "Sources | None" = None) -> None:
        """Files that `previous` has read, and that are the same here, are not read again."""
        self.snapshot = snapshot
        known = previous._contents if previous else {}
        self._contents: dict[str, bytes] = {blob: known[blob] for blob in snapshot.sources.values() if blob in known}

    def content(self, path: str) -> bytes:
        blob = self.snapshot.sources[path]
        if blob not in self._contents:
            self.load([path])
        return self._contents[blob]

    def contents(self, paths: Sequence[str]) -> list[bytes]:
        self.load(paths)
        blobs = self.snapshot.sources
        return [self._contents[blobs[path]] for path in paths]

    def text(self, path: str) -> str:
        return decode_source(self.content(path), self.snapshot.settings.encoding)

    def lines(self, path: str) -> list[str]:
        """Line n of the graph is item n - 1."""
        return self.text(path).split("\n")

    def load(self, paths: Iterable[str]) -> None:
        """Read many files at once. The disk is several times quicker than git, where it holds the same bytes."""
        blobs = self.snapshot.sources
        differing = []
        for path in paths:
            if blobs[path] in self._contents:
                continue
            if (content := self.snapshot.copy_on_disk(path, blobs[path])) is not None:
                self._contents[blobs[path]] = content
            else:
                differing.append(path)
        for path, stored in zip(differing, self.snapshot.read_many(differing), strict=True):
            self._contents[blobs[path]] = stored if isinstance(stored, bytes) else b""

    @cached_property
    def unseen(self) -> Counter[str]:
        """How many files of each kind could call Java code without the graph knowing."""
        extensions = Counter(path.rpartition(".")[2] for path in self.snapshot.paths)
        unseen = Counter({language: extensions[extension] for extension, language in _OTHER_LANGUAGES.items()})
        unseen["excluded Java"] = sum(path.endswith(".java") for path in self.snapshot.paths) - len(
            self.snapshot.settings.select_sources(self.snapshot.paths)
        )
        return +unseen
