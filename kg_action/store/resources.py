"""List the files that may name classes and members to a library. They are read only once they have changed."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cached_property

from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.inputs import is_resource
from kg_action.snapshot.limits import Unread


class Resources:
    """Without a snapshot there are none."""

    def __init__(self, snapshot: Snapshot | None) -> None:
        self._snapshot = snapshot

    @cached_property
    def stamps(self) -> dict[str, str]:
        """Give each path, in order, a text that changes with its content."""
        if (snapshot := self._snapshot) is None:
            return {}
        paths = snapshot.settings.not_excluded(sorted(filter(is_resource, snapshot.paths)))
        return {path: stamp for path, stamp in zip(paths, snapshot.stamps(paths), strict=True) if stamp}

    @cached_property
    def digest(self) -> str:
        return self.digest_of(bool)

    def digest_of(self, is_wanted: Callable[[str], bool]) -> str:
        return hashlib.sha1(ascii([each for each in self.stamps.items() if is_wanted(each[0])]).encode()).hexdigest()

    def read(self, paths: Sequence[str]) -> dict[str, bytes | Unread]:
        return dict(zip(paths, self._snapshot.read_others(paths), strict=True)) if self._snapshot and paths else {}
