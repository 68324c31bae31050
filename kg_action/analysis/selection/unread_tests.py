"""Name the test classes that are not read, and that no search can therefore find."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from kg_action.analysis.view import View

_PACKAGE = re.compile(rb"(?m)^\W*package\s+([\w.`\x80-\xff]+)")
_TOP_LEVEL_CLASS = re.compile(rb"(?m)^(?:@[\w.]+(?:\([^\n]*\))?\s+|[a-z]+\s+)*?(?:class|object)\s+([\w\x80-\xff]+)")
_SOURCE_ROOT = re.compile(r"\A.*?(?:^|/)(?:java|kotlin|groovy|scala)/")


def unread_tests(view: View) -> list[str]:
    """List the files of the tests' sources that are not read. Nothing says which of them a runner takes."""
    paths = (*view.require_sources().other_code, *sorted(view.store.unread_files))
    return [path for path in paths if view.is_test(path) and not view.store.modules.is_resource(path)]


def classes_in_unread(view: View, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each file with the qualified names of its classes. If it shows none, as when encrypted, its path does."""
    for path, content in zip(paths, view.require_sources().snapshot.read_others(paths), strict=True):
        text = content.replace(b"\0", b"").removeprefix(b"\xef\xbb\xbf") if isinstance(content, bytes) else b""
        declared, (folder, file_name) = _PACKAGE.search(text), posixpath.split(_SOURCE_ROOT.sub("", path))
        package = declared[1].decode(errors="replace").replace("`", "") if declared else folder.replace("/", ".")
        names = [each.decode(errors="replace") for each in _TOP_LEVEL_CLASS.findall(text)]
        for name in dict.fromkeys(names or [file_name.rpartition(".")[0]]):
            yield path, f"{package}.{name}".lstrip(".")
