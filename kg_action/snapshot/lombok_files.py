"""The files from which Lombok takes its settings. They reach past a module, so paths are from the repository's top."""

import posixpath
import re
from collections.abc import Mapping

from kg_action.snapshot.inputs import LOMBOK_CONFIG

_IMPORT = rb"(?m)(?:^|(?<=\r))(?:\xef\xbb\xbf)?[ \t]*import[ \t]+([^\r\n]+)"


def configs_above(prefix: str) -> list[str]:
    """Return where a lombok.config could stand in the folders around a module."""
    folders = prefix.split("/")[:-1]
    return ["/".join([*folders[:depth], LOMBOK_CONFIG]) for depth in range(len(folders))]


def imports_of(path: str, content: bytes) -> list[str]:
    """Leave out what lies outside the repository, since the graph must be the same on every machine."""
    names = re.findall(_IMPORT, content) if b"import" in content else ()
    spelt = (name.strip().decode("utf-8", "surrogateescape").replace("\\", "/") for name in names)
    paths = (posixpath.normpath(posixpath.join(posixpath.dirname(path), name)) for name in spelt if name.isprintable())
    return [each for each in paths if not each.startswith(("/", "../"))]


def with_imports(path: str, files: Mapping[str, bytes]) -> list[bytes]:
    """Return the contents in the order in which they apply: a file's imports as it lists them, and then the file."""
    visited: dict[str, bytes] = {}
    waiting = [path]
    while waiting:
        if (current := waiting.pop()) not in visited:
            visited[current] = files[current]
            waiting += imports_of(current, files[current])
    return list(reversed(visited.values()))
