"""Choose among the files that declare one qualified name. No build file is read, so only the layout can tell."""

import re
from collections.abc import Iterator, Sequence

from kg_action.graph.paths import is_test_path

# Maven and Gradle copy what is in these folders, and do not compile it.
_RESOURCES = re.compile(r"(?:^|/)src/[^/]+/resources[^/]*/")


class Copies:
    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._beside: dict[str, list[str]] = {}
        # These give the copies anywhere below each folder.
        self._main: dict[str, list[str]] = {}
        self._tests: dict[str, list[str]] = {}
        self._resources: dict[str, list[str]] = {}
        for path in paths:
            self._beside.setdefault(path.rpartition("/")[0], []).append(path)
            below = self._resources if _RESOURCES.search(path) else self._tests if is_test_path(path) else self._main
            for folder in _folders_around(path):
                below.setdefault(folder, []).append(path)

    def plausible_for(self, user: str) -> Sequence[str]:
        """Return the copies that the file `user` may be compiled with. They share the most folders with it."""
        if beside := self._beside.get(user.rpartition("/")[0]):
            return beside
        folders = list(_folders_around(user))
        if resources := _RESOURCES.search(user):
            for folder in folders:
                if len(folder) + 1 >= resources.end() and folder in self._resources:
                    return self._resources[folder]
        # Main code takes a test's copy only if there is no other.
        for visible in ((self._main, self._tests) if is_test_path(user) else (self._main,), (self._tests,)):
            for folder in folders:
                for below in visible:
                    if folder in below:
                        return below[folder]
        return self._paths


def _folders_around(path: str) -> Iterator[str]:
    """Yield the folder of a file, then each folder above it. The root is the empty string."""
    while path:
        path = path.rpartition("/")[0]
        yield path
